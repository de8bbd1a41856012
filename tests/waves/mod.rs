//! Waveforms, `why`, and the report of a failing test.

mod designs;
mod report;
mod support;
