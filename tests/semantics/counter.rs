//! A counter, its testbench and a chain of counters: the everyday spelling of everything.

use deltacycle::prelude::*;

#[module]
struct Counter {
    clk: Input<bool>,
    rst_n: Input<bool>,
    en: Input<bool>,
    count: Output<u8>,
    full: Output<bool>,
}

#[module]
impl Counter {
    #[process(posedge(clk), reset_low(rst_n))]
    fn tick(&self) {
        if !self.rst_n.get() {
            self.count.set(0);
        } else if self.en.get() {
            self.count.set(self.count.get().wrapping_add(1));
        }
    }

    #[process(comb)] // no sensitivity list to get wrong
    fn decode(&self) {
        self.full.set(self.count.get() == u8::MAX);
    }
}

#[task]
async fn release_reset(clk: &Input<bool>, rst_n: &Input<bool>) {
    clk.cycles(2).await;
    rst_n.set(true);
}

#[deltacycle::test]
async fn counts(dut: &Instance<Counter>) {
    Clock::new(&dut.clk, 10).start();
    spawn(release_reset(&dut.clk, &dut.rst_n)).await.unwrap();
    dut.en.set(true);
    dut.clk.cycles(5).await;
    assert_eq!(dut.count.get(), 5); // settled, after the edge
    assert_eq!(dut.count.prev(), 4); // just before the edge
}

#[module]
struct Chain {
    clk: Input<bool>,
    rst_n: Input<bool>,
    stage: [Instance<Counter>; 4],
}

#[module]
impl Chain {
    #[connect] // runs once, at elaboration; ordinary Rust, so loops and conditions work
    fn wire(&self) {
        self.stage[0].en.tie(true);
        for (i, stage) in self.stage.iter().enumerate() {
            stage.clk.connect(&self.clk);
            stage.rst_n.connect(&self.rst_n);
            if i > 0 {
                stage.en.connect(&self.stage[i - 1].full);
            }
        }
    }
}

#[deltacycle::test]
async fn a_stage_counts_while_the_one_before_is_full(dut: &Instance<Chain>) {
    Clock::new(&dut.clk, 10).start();
    release_reset(&dut.clk, &dut.rst_n).await;
    dut.clk.cycles(3 * 256 + 7).await;
    assert_eq!(dut.stage.each_ref().map(|stage| stage.count.get()), [7, 3, 0, 0]);
}
