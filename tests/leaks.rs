//! Runs that end in each way while everything that can wait is waiting. `.ci/leaks` runs them under valgrind.

use std::panic::catch_unwind;

use deltacycle::KernelState;
use deltacycle::prelude::*;
use deltacycle::sim_model::{Context, Message, Model, ModelResult, PeriodicTask, SimModel, SysProcess};

const NEVER: u64 = 1 << 40;

#[module]
struct Store {
    clk: Input<bool>,
    address: Output<u8>,
    #[init(Memory::new(256))]
    words: Memory<Bits<100>>,
    word: Output<Bits<100>>,
    #[init(Opaque(String::new()))]
    note: Signal<Opaque<String>>,
}

#[module]
impl Store {
    #[process(posedge(clk))]
    fn write(&self) {
        self.address.set(self.address.get().wrapping_add(1));
        self.words.set(self.address.get(), self.word.get() + 1);
    }

    #[process(comb)]
    fn read(&self) {
        self.word.set(self.words.get(self.address.get().wrapping_sub(1)));
    }

    #[process]
    async fn annotate(&self) {
        loop {
            self.clk.posedge().await;
            self.note.set_after(NEVER, Opaque(format!("at {}", now())));
        }
    }
}

#[module]
struct Board {
    clk: Signal<bool>,
    stores: [Instance<Store>; 2],
}

#[module]
impl Board {
    #[connect]
    fn wire(&self) {
        self.stores.iter().for_each(|store| store.clk.connect(&self.clk));
    }

    #[task]
    async fn clock(&self) {
        Clock::new(&self.clk, 10).start();
    }
}

#[task(yields = String)]
async fn words(store: &Instance<Store>) {
    loop {
        yield_!(store.clk.sample(&store.word).await.to_string());
    }
}

/// Leaves tasks blocked on things that hold those tasks in turn.
async fn tangle(dut: &Instance<Board>) {
    words(&dut.stores[0]).spawn_into(&Queue::bounded(2));
    spawn(dut.stores[1].address.until(|_| false));
    spawn(async {
        let (_kernel, tasks) = (Kernel::current(), Queue::bounded(1));
        loop {
            tasks.put(current_task()).await;
        }
    });
    let lock = Lock::new();
    for lock in [lock.clone(), lock] {
        spawn(async move {
            let _held = lock.acquire().await;
            let (event, credits) = (Event::new(), Semaphore::new(0));
            _ = interruptible(any_of((event.wait(), credits.get(), sleep(NEVER)))).await;
        });
    }
    spawn(TaskGroup::scope(async |group| {
        let child = group.spawn(sleep(NEVER));
        _ = timeout(NEVER, child).await;
        Ok(())
    }));
    dut.clk.cycles(20).await;
    assert_eq!(dut.stores[0].word.get(), 20);
}

#[deltacycle::test]
async fn a_test_that_passes(dut: &Instance<Board>) {
    tangle(dut).await;
}

mod subjects {
    use super::*;

    #[deltacycle::test]
    #[ignore = "fails on purpose"]
    pub(super) async fn panics(dut: &Instance<Board>) {
        tangle(dut).await;
        assert_eq!(dut.stores[1].address.get(), 0, "on purpose");
    }

    #[deltacycle::test(timeout = 300)]
    #[ignore = "fails on purpose"]
    pub(super) async fn times_out(dut: &Instance<Board>) {
        tangle(dut).await;
        sleep(NEVER).await;
    }
}

#[test]
fn a_test_that_fails_and_is_replayed_for_its_report() {
    for (test, cause) in [(subjects::panics as fn(), "on purpose"), (subjects::times_out, "within 300 ticks")] {
        let report: Box<String> = catch_unwind(test).unwrap_err().downcast().unwrap();
        assert!(report.contains(cause) && report.contains(".vcd"), "{report}");
    }
}

#[test]
fn a_run_that_a_task_finishes() {
    let (kernel, dut) = (Kernel::new(), Instance::<Board>::default());
    kernel.elaborate("dut", &dut).unwrap();
    kernel.spawn_main(async move {
        tangle(&dut).await;
        finish()
    });
    assert_eq!(kernel.run().unwrap(), KernelState::Finished);
}

struct Diary {
    page: Message<Opaque<String>>,
    lines_left: u32,
}

impl Model for Diary {
    fn update(&mut self, cx: &mut Context<'_>) -> ModelResult {
        self.lines_left = self.lines_left.checked_sub(1).expect("on purpose");
        Ok(cx.write(&self.page, Opaque(format!("{} left", self.lines_left)))?)
    }
}

#[test]
fn a_threaded_system_that_runs_and_then_fails() {
    let mut sim = SimModel::new("system");
    sim.reset_threads(2).unwrap();
    for name in ["a", "b"] {
        let process = sim.add_process(SysProcess::new(name));
        let task = sim.add_task(process, PeriodicTask::new(format!("{name}_task"), 10)).unwrap();
        let page = sim.add_message(process, "page", Opaque(String::new()));
        sim.add_model(task, "diary", Diary { page, lines_left: 5 });
    }
    sim.step_until(30).unwrap();
    assert!(sim.step_until(100).unwrap_err().to_string().contains("on purpose"));
}
