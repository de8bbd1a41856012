//! The arithmetic that all workloads share, and the way they are run.

use std::path::Path;

use deltacycle::prelude::*;
use deltacycle::{Error, Field, WaveOptions};

pub const FIRST_HASH: u64 = 0xcbf2_9ce4_8422_2325;

pub fn seed(index: usize) -> u32 {
    (index as u32 + 1).wrapping_mul(0x9e37_79b9)
}

pub fn xs32(mut x: u32) -> u32 {
    x ^= x << 13;
    x ^= x >> 17;
    x ^ x << 5
}

pub fn xs64(mut x: u64) -> u64 {
    x ^= x << 13;
    x ^= x >> 7;
    x ^ x << 17
}

pub fn fold(hash: u64, value: impl Into<u64>) -> u64 {
    let mixed = (hash ^ value.into()).wrapping_mul(0x100_0000_01b3);
    mixed ^ mixed >> 32
}

/// Runs `design` until `testbench` has the checksum.
pub fn simulate(
    design: &impl Field,
    vcd: Option<&Path>,
    testbench: impl Future<Output = u64> + 'static,
) -> Result<u64, Error> {
    let (kernel, checksum) = (Kernel::new(), Signal::new(0));
    kernel.elaborate("top", design)?;
    if let Some(path) = vcd {
        kernel.record_vcd(path, WaveOptions::new())?;
    }
    let result = checksum.clone();
    kernel.spawn_main(async move {
        result.set(testbench.await);
        finish()
    });
    kernel.run()?;
    Ok(checksum.get())
}
