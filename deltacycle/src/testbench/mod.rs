//! What `#[deltacycle::test]` runs, and what testbenches are built from.

mod harness;
mod report;

pub use harness::Test;
