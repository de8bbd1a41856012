//! Combinational processes.

use std::cell::Cell;

use deltacycle::prelude::*;

use super::parts::{Increment, changes};

#[module]
struct Glitchy {
    a: Input<u8>,
    /// Always true, by default and then override.
    steady: Signal<bool>,
    inverse: Signal<u8>,
    /// Always false once `inverse` has caught up.
    hazard: Signal<bool>,
    edges: Output<u8>,
    #[state]
    reader_runs: Cell<u8>,
}

#[module]
impl Glitchy {
    #[process(comb)]
    fn read(&self) {
        self.reader_runs.set(self.reader_runs.get() + u8::from(self.steady.get()));
    }

    #[process(comb)]
    fn compare(&self) {
        self.hazard.set(self.a.get() != !self.inverse.get());
    }

    #[process(comb)]
    fn invert(&self) {
        self.inverse.set(!self.a.get());
    }

    #[process(comb)]
    fn default_then_override(&self) {
        self.steady.set(false);
        if self.a.get() < 100 {
            self.steady.set(true);
        }
    }

    #[process(posedge(steady), negedge(steady), posedge(hazard), negedge(hazard))]
    fn count(&self) {
        self.edges.set(self.edges.get() + 1);
    }
}

#[deltacycle::test]
async fn a_glitch_is_neither_a_change_nor_an_edge(dut: &Instance<Glitchy>) {
    let (steady, hazard) = (changes(&dut.steady), changes(&dut.hazard));
    for value in 1..5 {
        sleep(1).await;
        dut.a.set(value);
    }
    sleep(1).await;
    assert_eq!((dut.edges.get(), dut.reader_runs.get()), (0, 1));
    assert_eq!((steady.take(), hazard.take()), (vec![], vec![]));
}

#[deltacycle::test]
async fn start_values_settle_before_any_task_and_are_not_edges(dut: &Instance<Glitchy>) {
    assert_eq!((dut.steady.get(), dut.inverse.get()), (true, 0xff));
    sleep(1).await;
    assert_eq!(dut.edges.get(), 0);
    dut.a.set(100);
    sleep(1).await;
    assert_eq!(dut.edges.get(), 1);
}

#[module]
struct Mux {
    select: Input<usize>,
    inputs: [Input<u8>; 3],
    y: Output<u8>,
}

#[module]
impl Mux {
    fn chosen(&self) -> u8 {
        self.inputs.get(self.select.get()).map_or(0, |input| input.get())
    }

    #[process(comb)]
    fn route(&self) {
        self.y.set(self.chosen());
    }
}

#[deltacycle::test]
async fn sensitivity_follows_reads_through_helpers_and_branches(dut: &Instance<Mux>) {
    for (select, value) in [(2, 5), (0, 6), (1, 7), (2, 8)] {
        dut.select.set(select);
        sleep(1).await;
        dut.inputs[select].set(value);
        assert_eq!(dut.y.get(), value);
    }
}

/// Feedback that counts up to `limit` and stays there.
#[module]
struct Converging {
    limit: Input<u8>,
    x: Signal<u8>,
    y: Signal<u8>,
}

#[module]
impl Converging {
    #[process(comb)]
    fn forward(&self) {
        self.y.set((self.x.get() + 1).min(self.limit.get()));
    }

    #[process(comb)]
    fn back(&self) {
        self.x.set(self.y.get());
    }
}

#[deltacycle::test]
async fn feedback_that_settles_is_legal(dut: &Instance<Converging>) {
    dut.limit.set(50);
    assert_eq!((dut.x.get(), dut.y.get()), (50, 50));
}

#[module]
struct Chain {
    #[param]
    depth: usize,
    #[param]
    backwards: bool,
    a: Input<u32>,
    y: Output<u32>,
    #[init(len = depth)]
    links: Vec<Instance<Increment>>,
}

#[module]
impl Chain {
    #[connect]
    fn wire(&self) {
        let mut wire: &Signal<u32> = &self.a;
        for position in 0..self.depth {
            let link = &self.links[if self.backwards { self.depth - 1 - position } else { position }];
            link.a.connect(wire);
            wire = &link.y;
        }
        self.y.connect(wire);
    }
}

#[task]
async fn ripple(dut: &Instance<Chain>) {
    assert_eq!(dut.y.get(), 100_000);
    dut.a.set(5);
    assert_eq!(dut.y.get(), 100_005);
}

#[deltacycle::test(dut = Chain::new(100_000, false))]
async fn a_deep_chain_is_not_a_loop(dut: &Instance<Chain>) {
    ripple(dut).await;
}

#[deltacycle::test(dut = Chain::new(100_000, true))]
async fn nor_is_one_declared_from_its_end(dut: &Instance<Chain>) {
    ripple(dut).await;
}
