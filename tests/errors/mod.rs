//! The message of each mistake that fails a run.

mod drivers;
mod progress;
mod snapshot;
mod wiring;
