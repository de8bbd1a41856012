//! What `#[deltacycle::test]` runs, and what testbenches are built from.

mod bench;
mod check;
mod coverage;
mod environment;
mod harness;
mod logging;
mod plan;
mod random;
mod ready_valid;
mod report;
mod scoreboard;

pub use bench::at_end;
pub use check::{Check, Property, Purpose, Temporal, fell, next, past, property, rose, stable, throughout, within};
pub use coverage::{Bins, CoverPoint, Coverage, CoverageBin, CoverageKind};
pub use harness::Test;
pub use logging::start_logging;
pub use random::{SimRng, rng};
pub use ready_valid::{ReadyValid, Sink, Source};
pub use scoreboard::Scoreboard;
