//! Dense clocked logic: a ring of 256 shift registers.

use std::path::Path;

use deltacycle::prelude::*;

use super::common::{FIRST_HASH, fold, seed, simulate};

const COUNT: usize = 256;

#[module]
struct Lfsr {
    #[param]
    seed: u32,
    clk: Input<bool>,
    rst: Input<bool>,
    left: Input<u32>,
    q: Output<u32>,
}

#[module]
impl Lfsr {
    #[process(posedge(clk))]
    fn step(&self) {
        if self.rst.get() {
            self.q.set(self.seed);
        } else {
            let q = self.q.get();
            let taps = if q & 1 == 1 { 0x8020_0003 } else { 0 };
            self.q.set(q >> 1 ^ taps ^ self.left.get());
        }
    }
}

#[module]
struct Bank {
    clk: Input<bool>,
    rst: Input<bool>,
    #[init(std::array::from_fn(|i| Lfsr::new(seed(i))))]
    lfsr: [Instance<Lfsr>; COUNT],
}

#[module]
impl Bank {
    #[connect]
    fn wire(&self) {
        for (i, lfsr) in self.lfsr.iter().enumerate() {
            lfsr.clk.connect(&self.clk);
            lfsr.rst.connect(&self.rst);
            lfsr.left.connect(&self.lfsr[(i + COUNT - 1) % COUNT].q);
        }
    }
}

#[task]
async fn testbench(bank: &Instance<Bank>, n: u64) -> u64 {
    Clock::new(&bank.clk, 2).start();
    bank.rst.set(true);
    sleep(2).await;
    bank.rst.set(false);
    sleep(2 * n).await;
    bank.lfsr.iter().fold(FIRST_HASH, |hash, lfsr| fold(hash, lfsr.q.get()))
}

pub fn run(n: u64, vcd: Option<&Path>) -> Result<u64, deltacycle::Error> {
    let bank = Instance::default();
    simulate(&bank, vcd, testbench(&bank, n))
}
