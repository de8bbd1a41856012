//! A kernel that is used from outside, between runs.

use deltacycle::prelude::*;

use super::parts::{Increment, Register};

/// A kernel that has run `dut` for a while, and has more to do.
fn paused(dut: &impl deltacycle::Field) -> Kernel {
    let kernel = Kernel::new();
    kernel.elaborate("dut", dut).unwrap();
    kernel.call_later(3, sleep(100));
    kernel.run_to(Limit::until(10)).unwrap();
    kernel
}

#[test]
fn comb_logic_follows_a_write_whether_or_not_the_kernel_was_entered() {
    let dut = Instance::<Increment>::default();
    let kernel = paused(&dut);
    dut.a.set(1);
    assert_eq!(dut.y.get(), 2);
    let entered = kernel.enter();
    dut.a.set(2);
    drop(entered);
    assert_eq!(dut.y.get(), 3);
}

#[test]
fn registers_move_in_the_next_run() {
    let dut = Instance::<Register>::default();
    let kernel = paused(&dut);
    dut.d.set(4);
    dut.clk.set(true);
    assert_eq!((dut.q.get(), kernel.next_time()), (0, Some(3)));
    kernel.run_to(Limit::ticks(1)).unwrap();
    assert_eq!((dut.q.get(), dut.double.get()), (4, 8));
}

#[test]
fn a_memory_keeps_prev_as_a_signal_does() {
    let dut = (Signal::new(0u8), Memory::filled(2, 0u8));
    let kernel = paused(&());
    let entered = kernel.enter();
    dut.0.set(1);
    dut.1.set(0, 1);
    dut.1.set(1, 1);
    drop(entered);
    let seen = kernel.call_soon(async move { [dut.0.prev(), dut.1.prev(0), dut.1.prev(1)] });
    kernel.run().unwrap();
    assert_eq!(seen.result().unwrap(), [0; 3]);
}
