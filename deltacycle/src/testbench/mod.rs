//! What `#[deltacycle::test]` runs, and what testbenches are built from.

mod harness;

pub use harness::Test;
