//! Asynchronous resets.

use deltacycle::prelude::*;

use super::harness::{check, clock, row};

#[module]
struct ResetSynchroniser {
    clk: Signal<bool>,
    #[init(true)]
    arst_n: Signal<bool>,
    #[init(true)]
    meta: Signal<bool>,
    #[init(true)]
    rst_n: Signal<bool>,
    count: Signal<u8>,
}

#[module]
impl ResetSynchroniser {
    #[process(posedge(clk), reset_low(arst_n))]
    fn synchronise(&self) {
        if self.arst_n.get() {
            self.meta.set(true);
            self.rst_n.set(self.meta.get());
        } else {
            self.meta.set(false);
            self.rst_n.set(false);
        }
    }

    #[process(posedge(clk), reset_low(rst_n))]
    fn advance(&self) {
        self.count.set(if self.rst_n.get() { self.count.get() + 1 } else { 0 });
    }

    #[process]
    async fn stimulus(&self) {
        sleep(18).await;
        self.arst_n.set(false);
        self.clk.cycles(2).await;
        self.arst_n.set(true);
    }
}

#[test]
fn reset_synchroniser() {
    check::<ResetSynchroniser>(
        "reset_synchroniser",
        |dut| clock(&dut.clk, 10),
        |dut| row!(dut.clk, dut.arst_n, dut.meta, dut.rst_n, dut.count),
    );
}

/// With two states `rst_n` never falls, for it starts low. The ring is reset because that counts as asserted.
#[module]
struct ResetFromPowerUp {
    clk: Signal<bool>,
    #[init(true)]
    arst_n: Signal<bool>,
    meta: Signal<bool>,
    rst_n: Signal<bool>,
    div: Signal<bool>,
    ring: Signal<u8>,
}

#[module]
impl ResetFromPowerUp {
    #[process(posedge(clk), reset_low(arst_n))]
    fn synchronise(&self) {
        if self.arst_n.get() {
            self.meta.set(true);
            self.rst_n.set(self.meta.get());
        } else {
            self.meta.set(false);
            self.rst_n.set(false);
        }
    }

    #[process(posedge(clk), reset_low(rst_n))]
    fn divide(&self) {
        self.div.set(self.rst_n.get() && !self.div.get());
    }

    #[process(posedge(div), reset_low(rst_n))]
    fn rotate(&self) {
        let ring = self.ring.get();
        self.ring.set(if self.rst_n.get() { (ring << 1 | ring >> 2) & 0b111 } else { 0b001 });
    }

    #[process]
    async fn stimulus(&self) {
        sleep(2).await;
        self.arst_n.set(false);
        sleep(20).await;
        self.arst_n.set(true);
    }
}

#[test]
fn reset_from_power_up() {
    check::<ResetFromPowerUp>(
        "reset_from_power_up",
        |dut| clock(&dut.clk, 10),
        |dut| row!(dut.arst_n, dut.rst_n, dut.div, dut.ring),
    );
}
