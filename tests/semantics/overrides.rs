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
