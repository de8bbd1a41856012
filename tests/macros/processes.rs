//! `#[module]` on an impl.

use std::cell::{Cell, RefCell};

use deltacycle::prelude::*;

#[module]
struct Divider {
    clk: Input<bool>,
    half: Output<bool>,
}

#[module]
impl Divider {
    #[process(posedge(self.clk))]
    fn toggle(&self) {
        self.half.update(|half| *half ^= true);
    }
}

#[module]
struct Edges {
    #[param]
    chosen: usize,
    clks: [Input<bool>; 2],
    divider: Instance<Divider>,
    counts: [Output<u8>; 3],
}

#[module]
impl Edges {
    #[connect]
    fn wire(&self) {
        self.divider.clk.connect(&self.clks[0]);
    }

    #[process(posedge(divider.half))]
    fn on_a_child(&self) {
        self.counts[0].set(self.counts[0].get() + 1);
    }

    #[process(negedge(clks[self.chosen]))]
    fn on_an_element(&self) {
        self.counts[1].set(self.counts[1].get() + 1);
    }

    #[process(posedge(clks[0]), negedge(clks[0]))]
    fn on_both_edges(&self) {
        self.count(2);
    }

    fn count(&self, which: usize) {
        self.counts[which].update(|count| *count += 1);
    }

    #[cfg(any())]
    #[process(posedge(missing))]
    fn configured_out(&self) {}

    #[cfg(any())]
    #[connect]
    fn also_configured_out(&self) {}
}

#[deltacycle::test(dut = Edges::new(1))]
async fn an_edge_is_any_path_from_self(dut: &Instance<Edges>) {
    Clock::new(&dut.clks[0], 10).start();
    Clock::new(&dut.clks[1], 30).start();
    sleep(100).await;
    assert_eq!(dut.counts.each_ref().map(|count| count.get()), [5, 3, 20]);
}

struct Lookalike;

impl Lookalike {
    #[expect(clippy::unused_self)]
    fn get(&self) -> u8 {
        40
    }
}

#[module]
struct Accesses {
    a: Input<u8>,
    y: Output<u8>,
    #[state]
    runs: Cell<u8>,
    #[state]
    #[init(Lookalike)]
    offset: Lookalike,
    #[state]
    #[init(vec![1, 2])]
    table: Vec<u8>,
}

#[module]
impl Accesses {
    #[process(comb)]
    fn mix(&self) {
        struct Nested(Cell<u8>);
        impl Nested {
            fn read(&self) -> u8 {
                self.0.get()
            }
        }
        self.runs.set(self.runs.get() + 1);
        assert!(self.a.get() < 100);
        let in_closure = move || self.a.get();
        self.y.set(in_closure() + self.offset.get() + self.table.get(1).unwrap() + Nested(Cell::new(100)).read());
    }
}

#[deltacycle::test]
async fn get_and_set_keep_their_meaning_on_other_types(dut: &Instance<Accesses>) {
    dut.a.set(3);
    assert_eq!((dut.y.get(), dut.runs.get()), (145, 2));
}

#[module]
struct Starters {
    #[param]
    urgency: i32,
    pulse: Output<bool>,
    #[state]
    log: RefCell<Vec<String>>,
}

#[module]
impl Starters {
    #[process]
    async fn one_shot(&self) {
        sleep(3).await;
        self.pulse.set(true);
    }

    #[task]
    async fn r#loop(&self) {
        self.note().await;
    }

    #[task(name = "early", priority = -self.urgency)]
    async fn renamed(&self) -> Result<(), std::num::ParseIntError> {
        "1".parse::<u8>()?;
        self.note().await;
        Ok(())
    }

    async fn note(&self) {
        self.pulse.posedge().await;
        self.log.borrow_mut().push(format!("{} at {}", current_task().name(), now()));
    }
}

#[deltacycle::test(dut = Starters::new(5))]
async fn async_methods_start_with_the_module(dut: &Instance<Starters>) {
    sleep(10).await;
    assert_eq!(*dut.log.borrow(), ["dut.early at 3", "dut.loop at 3"]);
}
