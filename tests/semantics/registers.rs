//! Edge-triggered and async processes. tests/circuits has gated, copied and divided clocks.

use deltacycle::prelude::*;

#[module]
struct Writes {
    clk: Input<bool>,
    #[init(1)]
    q: Output<u8>,
    seen: Output<u8>,
    lanes: Output<[u8; 4]>,
    wide: Output<[u64; 3]>,
}

#[module]
impl Writes {
    #[process(posedge(clk))]
    fn write(&self) {
        self.q.set(2);
        self.q.set(self.q.get() + 10);
        self.seen.set(self.q.get());
        for lane in [0, 2] {
            self.lanes.update(|lanes| lanes[lane] += 1);
            self.wide.update(|words| words[lane] += 1);
        }
    }
}

#[deltacycle::test]
async fn the_last_set_wins_and_get_gives_the_old_value(dut: &Instance<Writes>) {
    Clock::new(&dut.clk, 10).start();
    dut.clk.posedge().await;
    assert_eq!((dut.q.get(), dut.seen.get()), (11, 1));
}

#[deltacycle::test]
async fn update_edits_the_pending_value(dut: &Instance<Writes>) {
    Clock::new(&dut.clk, 10).start();
    dut.clk.cycles(3).await;
    assert_eq!((dut.lanes.get(), dut.wide.get()), ([3, 0, 3, 0], [3, 0, 3]));
    assert_eq!((dut.lanes.prev(), dut.wide.prev()), ([2, 0, 2, 0], [2, 0, 2]));
}

#[module]
struct Exchange {
    clk: Input<bool>,
    #[init([1, 2, 3])]
    ring: [Output<u8>; 3],
}

#[module]
impl Exchange {
    #[process]
    async fn by_edge(&self) {
        loop {
            self.clk.posedge().await;
            self.ring[0].set(self.ring[1].get());
        }
    }

    #[process(posedge(clk))]
    fn by_flop(&self) {
        self.ring[1].set(self.ring[2].get());
    }

    #[process]
    async fn by_timer(&self) {
        sleep(5).await;
        loop {
            self.ring[2].set(self.ring[0].get());
            sleep(10).await;
        }
    }
}

#[deltacycle::test]
async fn processes_woken_by_an_edge_or_a_timer_read_the_same_values(dut: &Instance<Exchange>) {
    Clock::new(&dut.clk, 10).start();
    for expected in [[2, 3, 1], [3, 1, 2], [1, 2, 3]] {
        dut.clk.posedge().await;
        assert_eq!(dut.ring.each_ref().map(|q| q.get()), expected);
    }
}

#[module]
struct Resettable {
    #[param]
    asserted: bool,
    clk: Input<bool>,
    #[init(asserted)]
    rst: Input<bool>,
    runs: Output<u8>,
}

#[module]
impl Resettable {
    #[process(posedge(clk), reset_high(rst))]
    fn tick(&self) {
        self.runs.set(self.runs.get() + 1);
    }
}

#[deltacycle::test(dut = [Resettable::new(true), Resettable::new(false)])]
async fn a_reset_fires_at_the_start_if_asserted_and_on_each_assertion(duts: &[Instance<Resettable>; 2]) {
    assert_eq!((duts[0].runs.get(), duts[1].runs.get()), (1, 0));
    for (level, runs) in [(false, 1), (true, 2), (true, 2), (false, 2)] {
        duts[0].rst.set(level);
        sleep(1).await;
        assert_eq!(duts[0].runs.get(), runs);
    }
}

#[module]
struct Guarded {
    clk: Input<bool>,
    q: Output<u8>,
}

#[module]
impl Guarded {
    #[process(posedge(clk))]
    fn active(&self) {
        self.q.set(self.q.get() + 1);
    }

    #[process(posedge(clk))]
    fn dormant(&self) {
        if self.q.get() > 100 {
            self.q.set(0);
        }
    }
}

#[deltacycle::test]
async fn only_an_executed_write_makes_a_driver(dut: &Instance<Guarded>) {
    Clock::new(&dut.clk, 10).start();
    dut.clk.cycles(4).await;
    assert_eq!(dut.q.get(), 4);
}
