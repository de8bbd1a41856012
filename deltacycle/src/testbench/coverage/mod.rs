//! Functional and toggle coverage: counting during a run, and results that merge across runs.

mod bins;
mod counters;
mod file;
#[cfg(feature = "read-coverage")]
mod load;
mod point;
mod report;
mod results;
mod toggle;

pub use bins::Bins;
pub use point::CoverPoint;
pub use results::{Coverage, CoverageBin, CoverageKind};

pub(super) use counters::{Counters, design_name};
