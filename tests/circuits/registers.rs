//! Flops and latches that feed each other.

use deltacycle::prelude::*;

use super::harness::{check, clock, row};

#[module]
struct RegisterSwap {
    clk: Signal<bool>,
    #[init(1)]
    a: Signal<u8>,
    #[init(2)]
    b: Signal<u8>,
}

#[module]
impl RegisterSwap {
    #[process(posedge(clk))]
    fn load_a(&self) {
        self.a.set(self.b.get());
    }

    #[process(posedge(clk))]
    fn load_b(&self) {
        self.b.set(self.a.get());
    }
}

#[test]
fn register_swap() {
    check::<RegisterSwap>("register_swap", |dut| clock(&dut.clk, 10), |dut| row!(dut.clk, dut.a, dut.b));
}

#[module]
struct DdrPair {
    clk: Signal<bool>,
    rise: Signal<u8>,
    fall: Signal<u8>,
    out: Signal<u8>,
}

#[module]
impl DdrPair {
    #[process(posedge(clk))]
    fn rising(&self) {
        self.rise.set(self.fall.get() + 1);
    }

    #[process(negedge(clk))]
    fn falling(&self) {
        self.fall.set(self.rise.get() + 10);
    }

    #[process(comb)]
    fn select(&self) {
        self.out.set(if self.clk.get() { self.rise.get() } else { self.fall.get() });
    }
}

#[test]
fn ddr_pair() {
    check::<DdrPair>("ddr_pair", |dut| clock(&dut.clk, 10), |dut| row!(dut.clk, dut.rise, dut.fall, dut.out));
}

#[module]
struct SrLatch {
    s: Signal<bool>,
    #[init(true)]
    r: Signal<bool>,
    q: Signal<bool>,
    q_n: Signal<bool>,
}

#[module]
impl SrLatch {
    #[process(comb)]
    fn upper(&self) {
        self.q.set(!(self.r.get() | self.q_n.get()));
    }

    #[process(comb)]
    fn lower(&self) {
        self.q_n.set(!(self.s.get() | self.q.get()));
    }

    #[process]
    async fn stimulus(&self) {
        sleep(10).await;
        for (s, r) in [(0, 0), (1, 0), (0, 0), (1, 1), (1, 0), (0, 0), (0, 1), (0, 0)] {
            sleep(10).await;
            self.s.set(s == 1);
            self.r.set(r == 1);
        }
    }
}

#[test]
fn sr_latch() {
    check::<SrLatch>("sr_latch", |_| {}, |dut| row!(dut.s, dut.r, dut.q, dut.q_n));
}
