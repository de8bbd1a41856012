//! Connected ports are one signal.

use deltacycle::prelude::*;

use super::parts::Register;

#[module]
struct Middle {
    clk: Input<bool>,
    d: Input<u8>,
    q: Output<u8>,
    inner: Instance<Register>,
}

#[module]
impl Middle {
    #[connect]
    fn wire(&self) {
        self.inner.clk.connect(&self.clk);
        self.d.connect(&self.inner.d);
        self.inner.q.connect(&self.q);
    }

    #[connect]
    fn tie_off(&self) {
        self.inner.hold.tie(false);
    }
}

#[module]
struct Top {
    clk: Input<bool>,
    #[init(9)]
    d: Input<u8>,
    q: [Output<u8>; 2],
    middle: [Instance<Middle>; 2],
}

#[module]
impl Top {
    #[connect]
    fn wire(&self) {
        for (middle, (d, q)) in self.middle.iter().zip([(&*self.d, &self.q[0]), (&*self.q[0], &self.q[1])]) {
            middle.clk.connect(&self.clk);
            middle.d.connect(d);
            middle.q.connect(q);
        }
    }
}

#[deltacycle::test]
async fn a_grandchild_has_no_copy_and_no_delta(dut: &Instance<Top>) {
    assert_eq!(dut.middle[0].inner.d.get(), 9);
    dut.d.set(4);
    assert_eq!(dut.middle[0].inner.d.get(), 4);
    Clock::new(&dut.clk, 10).start();
    for expected in [[4, 0], [4, 4]] {
        dut.middle[1].inner.clk.posedge().await;
        assert_eq!(dut.q.each_ref().map(|q| q.get()), expected);
    }
}

#[test]
fn a_clone_from_before_the_connection_is_the_same_signal() {
    let (kernel, dut) = (Kernel::new(), Instance::<Top>::default());
    let (clk, q) = (dut.middle[0].inner.clk.clone(), dut.middle[1].inner.q.clone());
    kernel.elaborate("top", &dut).unwrap();
    kernel.spawn_main(async move {
        Clock::new(&clk, 10).start();
    });
    kernel.run_to(Limit::until(16)).unwrap();
    assert_eq!((q.get(), dut.q[1].get()), (9, 9));
}

#[test]
fn equal_start_values_do_not_conflict() {
    let (a, b) = (Signal::new(3_u8), Signal::new(3));
    a.connect(&b);
    a.connect(&b);
    b.set(4);
    assert_eq!(a.get(), 4);
}

#[module]
struct Parent {
    clk: Input<bool>,
    child: Instance<Register>,
}

#[module]
impl Parent {
    #[connect]
    fn wire(&self) {
        self.child.clk.connect(&self.clk);
        self.child.hold.tie(false);
    }

    #[process(comb)]
    fn feed(&self) {
        self.child.d.set(self.child.q.get() + 2);
    }
}

#[deltacycle::test]
async fn a_parent_may_drive_a_childs_input_directly(dut: &Instance<Parent>) {
    Clock::new(&dut.clk, 10).start();
    dut.clk.cycles(3).await;
    assert_eq!(dut.child.q.get(), 6);
}
