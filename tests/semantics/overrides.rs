//! `deposit`, `force`, `release` and `set_after`.

use deltacycle::prelude::*;

use super::parts::{Increment, Register, changes};

#[task]
async fn load(dut: &Instance<Register>, value: u8) {
    Clock::new(&dut.clk, 10).start();
    dut.d.set(value);
    dut.clk.posedge().await;
}

#[deltacycle::test]
async fn a_deposit_lasts_until_the_next_write(dut: &Instance<Register>) {
    load(dut, 1).await;
    dut.hold.set(true);
    dut.q.deposit(50);
    assert_eq!(dut.double.get(), 100);
    dut.clk.cycles(2).await;
    assert_eq!(dut.q.get(), 50);
    dut.hold.set(false);
    dut.clk.posedge().await;
    assert_eq!((dut.q.get(), dut.double.get()), (1, 2));
}

#[deltacycle::test]
async fn a_deposit_before_the_first_write_does_not_make_a_driver(dut: &Instance<Register>) {
    dut.q.deposit(50);
    load(dut, 1).await;
    assert_eq!((dut.q.prev(), dut.q.get()), (50, 1));
}

#[deltacycle::test]
async fn a_released_register_holds_until_next_written(dut: &Instance<Register>) {
    load(dut, 1).await;
    dut.q.force(50);
    dut.q.deposit(60);
    dut.clk.cycles(2).await;
    assert_eq!((dut.q.get(), dut.double.get()), (50, 100));
    dut.q.release();
    dut.hold.set(true);
    dut.clk.cycles(2).await;
    assert_eq!(dut.q.get(), 50);
    dut.hold.set(false);
    dut.clk.posedge().await;
    assert_eq!(dut.q.get(), 1);
}

#[deltacycle::test]
async fn a_register_can_be_forced_before_its_first_write(dut: &Instance<Register>) {
    dut.q.force(50);
    load(dut, 1).await;
    assert_eq!(dut.q.get(), 50);
    dut.q.release();
    dut.clk.posedge().await;
    assert_eq!(dut.q.get(), 1);
}

#[deltacycle::test]
async fn comb_logic_reruns_on_release(dut: &Instance<Increment>) {
    dut.y.force(50);
    dut.a.set(7);
    sleep(1).await;
    assert_eq!(dut.y.get(), 50);
    dut.y.release();
    assert_eq!(dut.y.get(), 8);
    dut.a.set(8);
    assert_eq!(dut.y.get(), 9);
}

#[deltacycle::test]
async fn a_force_masks_tasks(dut: &Instance<Increment>) {
    dut.a.set(1);
    dut.a.force(50);
    dut.a.set(2);
    assert_eq!(dut.y.get(), 51);
    dut.a.release();
    dut.a.set(3);
    assert_eq!(dut.y.get(), 4);
}

#[deltacycle::test]
async fn a_force_masks_a_clock(clk: &Signal<bool>) {
    Clock::new(clk, 10).start();
    clk.force(false);
    sleep(22).await;
    assert!(!clk.get());
    clk.release();
    clk.posedge().await;
    assert_eq!(now(), 25);
}

#[module]
struct Tied {
    child: Instance<Increment>,
}

#[module]
impl Tied {
    #[connect]
    fn wire(&self) {
        self.child.a.tie(4);
    }
}

#[deltacycle::test]
async fn a_tie_returns_on_release(dut: &Instance<Tied>) {
    dut.child.a.force(50);
    assert_eq!(dut.child.y.get(), 51);
    dut.child.a.release();
    assert_eq!(dut.child.y.get(), 5);
}

#[deltacycle::test]
async fn delayed_writes_all_arrive_and_miss_an_edge_at_their_time(dut: &Instance<Register>) {
    let (d, q) = (changes(&dut.d), changes(&dut.q));
    Clock::new(&dut.clk, 10).start();
    dut.d.set_after(15, 2);
    dut.d.set_after(3, 1);
    sleep(30).await;
    assert_eq!(d.take(), [(3, 1), (15, 2)]);
    assert_eq!(q.take(), [(5, 1), (25, 2)]);
}

/// Each edge starts a pulse that is to end exactly at the next.
#[module]
struct Retriggered {
    clk: Input<bool>,
    pulse: Output<bool>,
    lanes: Output<[u64; 2]>,
}

#[module]
impl Retriggered {
    #[process(posedge(clk))]
    fn fire(&self) {
        self.pulse.set(true);
        self.pulse.set_after(10, false);
        self.lanes.update(|lanes| lanes[0] = now());
        self.lanes.set_after(10, [0, now()]);
    }
}

#[deltacycle::test]
async fn a_write_overtakes_a_delayed_one_that_falls_due_with_it(dut: &Instance<Retriggered>) {
    let pulse = changes(&dut.pulse);
    let clock = Clock::new(&dut.clk, 10).start();
    dut.clk.cycles(3).await;
    assert_eq!(dut.lanes.get(), [25, 15]);
    clock.stop();
    sleep(20).await;
    assert_eq!(pulse.take(), [(5, true), (35, false)]);
}

#[deltacycle::test]
async fn a_force_masks_a_delayed_write_only_if_it_holds_when_that_falls_due(wide: &Signal<u128>) {
    wide.set_after(5, 1 << 100);
    wide.set_after(10, 2 << 100);
    wide.force(7);
    sleep(5).await;
    wide.release();
    assert_eq!(wide.get(), 7);
    sleep(5).await;
    assert_eq!((wide.prev(), wide.get()), (7, 2 << 100));
}

#[deltacycle::test]
async fn an_inout_outside_any_design_is_resolved_again_on_release() {
    let line = Inout::<Logic>::default();
    line.force(Logic::Zero);
    line.drive(Logic::One);
    assert_eq!(line.get(), Logic::Zero);
    line.release();
    assert_eq!(line.get(), Logic::One);
}

#[test]
#[should_panic(expected = "needs a running kernel")]
fn a_force_that_no_kernel_would_hold_is_refused() {
    Signal::new(0u8).force(1);
}
