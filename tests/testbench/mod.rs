//! Assertions, handshakes, scoreboards, randomness and coverage.

mod assertions;
mod coverage;
mod coverage_files;
mod environment;
mod handshakes;
mod properties;
mod random;
mod scoreboards;
mod support;
