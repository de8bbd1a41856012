//! What a task sees of the design, and the design of a task.

use deltacycle::prelude::*;

use super::parts::{Increment, Register, changes};

#[deltacycle::test]
async fn after_an_edge_get_is_settled_and_prev_is_the_slot_before(dut: &Instance<Register>) {
    Clock::new(&dut.clk, 10).start();
    dut.d.set(3);
    dut.clk.posedge().await;
    assert_eq!((dut.q.get(), dut.double.get()), (3, 6));
    assert_eq!((dut.q.prev(), dut.double.prev()), (0, 0));
    sleep(1).await;
    assert_eq!((dut.q.prev(), dut.double.prev()), (3, 6));
}

#[deltacycle::test]
async fn a_write_after_an_edge_misses_it(dut: &Instance<Register>) {
    Clock::new(&dut.clk, 10).start();
    dut.clk.posedge().await;
    dut.d.set(3);
    dut.clk.negedge().await;
    assert_eq!(dut.q.get(), 0);
    dut.clk.posedge().await;
    assert_eq!(dut.q.get(), 3);
}

#[deltacycle::test]
async fn so_does_a_write_from_a_timer_at_the_time_of_the_edge(dut: &Instance<Register>) {
    let d = dut.d.clone();
    spawn(async move {
        sleep(5).await;
        d.set(3);
    });
    // The task's timer is now older than the clock's.
    sleep(0).await;
    Clock::new(&dut.clk, 10).start();
    sleep(6).await;
    assert_eq!((dut.d.get(), dut.q.get()), (3, 0));
}

#[deltacycle::test]
async fn a_task_sees_comb_results_at_once(dut: &Instance<Increment>) {
    for value in [4, 9] {
        dut.a.set(value);
        assert_eq!(dut.y.get(), value + 1);
    }
}

#[deltacycle::test]
async fn registers_move_only_once_the_task_awaits(dut: &Instance<Register>) {
    dut.d.set(3);
    dut.clk.set(true);
    assert_eq!(dut.q.get(), 0);
    sleep(0).await;
    assert_eq!((now(), dut.q.get()), (0, 3));
}

#[deltacycle::test]
async fn a_pulse_between_two_awaits_clocks_nothing(dut: &Instance<Register>) {
    dut.d.set(3);
    dut.clk.set(true);
    dut.clk.set(false);
    sleep(1).await;
    assert_eq!(dut.q.get(), 0);
}

/// The second register's clock is the first's `tick` flop, so it rises a delta cycle after `clk`.
#[module]
struct Derived {
    clk: Input<bool>,
    tick: Signal<bool>,
    count: Signal<u8>,
    register: Instance<Register>,
}

#[module]
impl Derived {
    #[connect]
    fn wire(&self) {
        self.register.clk.connect(&self.tick);
        self.register.d.connect(&self.count);
        self.register.hold.tie(false);
    }

    #[process(posedge(clk))]
    fn divide(&self) {
        self.tick.set(!self.tick.get());
        self.count.set(self.count.get() + 1);
    }
}

#[deltacycle::test]
async fn sample_gives_what_flops_saw_on_a_clock_and_on_a_derived_one(dut: &Instance<Derived>) {
    Clock::new(&dut.clk, 10).start();
    assert_eq!(dut.clk.sample((&dut.count, &dut.tick)).await, (0, false));
    assert_eq!(dut.tick.sample((&dut.count, &dut.register.q)).await, (3, 1));
    assert_eq!((dut.register.q.get(), dut.count.prev()), (3, 2));
}

#[deltacycle::test]
async fn sample_gives_what_flops_saw_on_a_clock_driven_by_hand(dut: &Instance<Register>) {
    let sample = spawn(dut.clk.sample([&dut.d]));
    sleep(1).await;
    dut.clk.set(true);
    dut.d.set(3);
    assert_eq!(sample.await.unwrap(), [3]);
    assert_eq!(dut.q.get(), 3);
}

#[module]
struct Pipeline {
    stages: [Instance<Register>; 2],
}

#[module]
impl Pipeline {
    #[connect]
    fn wire(&self) {
        self.stages[0].d.tie(3);
        self.stages[1].d.connect(&self.stages[0].q);
        self.stages.iter().for_each(|stage| stage.hold.tie(false));
    }
}

#[task]
async fn raise(clk: &Signal<bool>) {
    clk.set(true);
}

#[deltacycle::test]
async fn clocks_driven_from_different_tasks_move_one_after_the_other(dut: &Instance<Pipeline>) {
    spawn(raise(&dut.stages[0].clk));
    spawn(raise(&dut.stages[1].clk));
    sleep(1).await;
    assert_eq!(dut.stages[1].q.get(), 3);
}

#[deltacycle::test]
async fn clocks_driven_from_one_task_move_together(dut: &Instance<Pipeline>) {
    dut.stages.iter().for_each(|stage| stage.clk.set(true));
    sleep(1).await;
    assert_eq!((dut.stages[0].q.get(), dut.stages[1].q.get()), (3, 0));
}

#[deltacycle::test]
async fn a_wait_is_checked_inside_a_tasks_write_and_after_a_process_has_settled(dut: &Instance<Increment>) {
    let (on_input, on_output) = (spawn(dut.a.until(|&a| a == 7)), spawn(dut.y.until(|&y| y == 8)));
    let output_changes = changes(&dut.y);
    sleep(1).await;
    dut.a.set(7);
    assert_eq!(dut.y.get(), 8);
    dut.a.set(0);
    sleep(1).await;
    assert_eq!((on_input.is_done(), on_output.is_done()), (true, false));
    assert_eq!(output_changes.take(), []);
    dut.a.set(7);
    on_output.await.unwrap();
}

#[deltacycle::test]
async fn until_passes_at_once_and_pred_waits_for_a_write(dut: &Instance<Increment>) {
    let other = spawn(async {});
    dut.a.set(1);
    dut.y.until(|&y| y == 2).await;
    assert!(!other.is_done());

    let pred = spawn(dut.y.pred(|y| y.get() >= 2));
    sleep(1).await;
    assert!(!pred.is_done());
    dut.a.set(2);
    pred.await.unwrap();
}

#[deltacycle::test]
async fn debug_shows_what_get_would_give(dut: &Instance<Increment>) {
    dut.a.set(6);
    assert_eq!(format!("{:?}", dut.y), "Output(Signal(7))");
}
