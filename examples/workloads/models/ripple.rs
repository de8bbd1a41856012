//! Deep combinational logic: a 64-bit ripple-carry adder.

use std::path::Path;

use deltacycle::prelude::*;

use super::common::{FIRST_HASH, fold, simulate, xs64};

const WIDTH: usize = 64;

#[module]
struct FullAdder {
    a: Input<bool>,
    b: Input<bool>,
    carry_in: Input<bool>,
    sum: Output<bool>,
    carry_out: Output<bool>,
}

#[module]
impl FullAdder {
    #[process(comb)]
    fn add(&self) {
        let (a, b, carry) = (self.a.get(), self.b.get(), self.carry_in.get());
        self.sum.set(a ^ b ^ carry);
        self.carry_out.set((a & b) | (carry & (a ^ b)));
    }
}

#[module]
struct Adder {
    a: Input<u64>,
    b: Input<u64>,
    sum: Output<u64>,
    abit: [Signal<bool>; WIDTH],
    bbit: [Signal<bool>; WIDTH],
    sbit: [Signal<bool>; WIDTH],
    carry: [Signal<bool>; WIDTH + 1],
    stage: [Instance<FullAdder>; WIDTH],
}

#[module]
impl Adder {
    #[connect]
    fn wire(&self) {
        for (i, stage) in self.stage.iter().enumerate() {
            stage.a.connect(&self.abit[i]);
            stage.b.connect(&self.bbit[i]);
            stage.carry_in.connect(&self.carry[i]);
            stage.sum.connect(&self.sbit[i]);
            stage.carry_out.connect(&self.carry[i + 1]);
        }
    }

    #[process(comb)]
    fn split(&self) {
        let (a, b) = (self.a.get(), self.b.get());
        for i in 0..WIDTH {
            self.abit[i].set(a >> i & 1 == 1);
            self.bbit[i].set(b >> i & 1 == 1);
        }
    }

    #[process(comb)]
    fn join(&self) {
        self.sum.set((0..WIDTH).fold(0, |sum, i| sum | u64::from(self.sbit[i].get()) << i));
    }
}

#[task]
async fn testbench(adder: &Instance<Adder>, n: u64) -> u64 {
    let (mut x, mut hash) = (0x9e37_79b9_7f4a_7c15, FIRST_HASH);
    for k in 0..n {
        let u = xs64(x);
        x = xs64(u);
        adder.a.set(u);
        adder.b.set(if k % 4 == 3 { u.wrapping_neg() } else { x });
        sleep(1).await;
        hash = fold(fold(hash, adder.sum.get()), adder.carry[WIDTH].get());
    }
    hash
}

pub fn run(n: u64, vcd: Option<&Path>) -> Result<u64, deltacycle::Error> {
    let adder = Instance::default();
    simulate(&adder, vcd, testbench(&adder, n))
}
