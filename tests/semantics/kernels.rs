//! Kernels share nothing, and leave nothing behind.

use std::rc::Rc;
use std::sync::Barrier;

use deltacycle::prelude::*;

/// Has every kind of process, each of which holds the module, and a value that shows when its net is freed.
#[module]
struct Busy {
    #[param]
    token: Rc<()>,
    #[param]
    period: u64,
    #[init(Opaque(token.clone()))]
    payload: Signal<Opaque<Rc<()>>>,
    #[init(Opaque(token.clone()))]
    delayed: Signal<Opaque<Rc<()>>>,
    clk: Signal<bool>,
    count: Output<u64>,
    next: Signal<u64>,
}

#[module]
impl Busy {
    #[process(comb)]
    fn increment(&self) {
        self.next.set(self.count.get() + 1);
    }

    #[process(posedge(clk))]
    fn tick(&self) {
        self.count.set(self.next.get());
        self.payload.set(Opaque(self.token.clone()));
    }

    #[process]
    async fn never_satisfied(&self) {
        self.delayed.set_after(1 << 40, Opaque(self.token.clone()));
        self.payload.pred(|_| false).await;
    }

    #[task]
    async fn clock(&self) {
        Clock::new(&self.clk, self.period).start();
        spawn(self.payload.until(|_| false));
        loop {
            self.clk.sample(&self.payload).await;
        }
    }
}

fn busy(token: &Rc<()>, period: u64) -> (Kernel, Instance<Busy>) {
    let (kernel, dut) = (Kernel::new(), Instance::new(Busy::new(token.clone(), period)));
    kernel.elaborate("dut", &dut).unwrap();
    (kernel, dut)
}

#[test]
fn two_kernels_take_turns_on_one_thread() {
    let simulations = [2, 10].map(|period| busy(&Rc::default(), period));
    for step in 1..=20 {
        for (kernel, dut) in &simulations {
            kernel.run_to(Limit::until(10 * step)).unwrap();
            assert_eq!(dut.count.get(), 10 * step / dut.period);
        }
    }
}

#[test]
fn two_kernels_run_in_parallel() {
    let barrier = Barrier::new(2);
    let simulate = |period| {
        let (kernel, dut) = busy(&Rc::default(), period);
        barrier.wait();
        kernel.run_to(Limit::until(20_000)).unwrap();
        dut.count.get()
    };
    let counts = std::thread::scope(|scope| {
        [2, 4].map(|period| scope.spawn(move || simulate(period))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(counts, [10_000, 5_000]);
}

#[deltacycle::test]
async fn a_kernel_can_run_inside_a_task_of_another(outer: &Signal<u64>) {
    sleep(3).await;
    let (kernel, dut) = busy(&Rc::default(), 2);
    kernel.run_to(Limit::until(100)).unwrap();
    drop(kernel);
    outer.set(now());
    assert_eq!(outer.get(), 3);
    drop(dut);
}

#[deltacycle::test]
async fn a_task_can_build_a_design_with_an_inout_for_another_kernel() {
    #[module]
    struct Pad {
        line: Inout<Logic>,
    }

    #[module]
    impl Pad {}

    let (kernel, dut) = (Kernel::new(), Instance::<Pad>::default());
    kernel.elaborate("dut", &dut).unwrap();
    kernel.run().unwrap();
    assert_eq!(dut.line.get(), Logic::Z);
}

#[test]
fn dropping_a_kernel_frees_everything() {
    type Ending = fn(&Kernel);
    let endings: [(&str, Ending); 4] = [
        ("never run", |_| {}),
        ("paused", |kernel| assert!(kernel.run_to(Limit::until(50)).is_ok())),
        ("finished", |kernel| {
            kernel.call_later(50, async { finish() });
            assert!(kernel.run().is_ok());
        }),
        ("failed", |kernel| {
            kernel.call_later(50, async { panic!("on purpose") });
            assert!(kernel.run().is_err());
        }),
    ];
    for (name, end) in endings {
        let token = Rc::default();
        let (kernel, _) = busy(&token, 10);
        end(&kernel);
        assert!(Rc::strong_count(&token) > 1);
        drop(kernel);
        assert_eq!(Rc::strong_count(&token), 1, "{name}");
    }
}
