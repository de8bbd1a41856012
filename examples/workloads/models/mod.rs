//! The models, shared with the criterion benchmarks.

mod common;
mod fifo_chain;
mod lfsr_bank;
mod ripple;
mod sparse;
mod timers;

/// Runs with size N, perhaps into a VCD, and gives the checksum.
pub type Workload = fn(u64, Option<&std::path::Path>) -> Result<u64, deltacycle::Error>;

pub const WORKLOADS: [(&str, Workload); 5] = [
    ("lfsr_bank", lfsr_bank::run),
    ("ripple", ripple::run),
    ("fifo_chain", fifo_chain::run),
    ("sparse", sparse::run),
    ("timers", timers::run),
];
