//! Sends a little random traffic through a round-robin arbiter, and prints what that covered.
//!
//! `cargo run --example arbiter`, with `DELTACYCLE_SEED` for other traffic. `cargo test --example arbiter` is the
//! whole regression.

mod arbiter;
mod testbench;
#[cfg(test)]
mod tests;

use deltacycle::Coverage;
use deltacycle::prelude::*;

use crate::arbiter::{Arbiter, PORTS};
use crate::testbench::{Traffic, exercise};

fn main() -> Result<(), deltacycle::Error> {
    let (kernel, dut) = (Kernel::new(), Instance::<Arbiter>::default());
    kernel.elaborate("arbiter", &dut)?;
    kernel.cover_toggles();
    kernel.spawn_main(async move {
        exercise(&dut, Traffic { bytes: [4; PORTS], idle: 0.5, stall: 0.5 }).await;
        print!("{}", Coverage::current());
        finish()
    });
    kernel.run().map(drop)
}
