//! Kernels: their states, stepping, tasks given from outside, and the order within a slot.

use std::cell::RefCell;
use std::rc::Rc;

use deltacycle::prelude::*;
use deltacycle::{ErrorKind, KernelState, ReadyTask, TaskError, TaskQueue, step};

use super::support::Log;

#[test]
fn a_kernel_reports_its_state_time_and_tasks() {
    let kernel = Kernel::new();
    let main = kernel.spawn_main(async {
        let kernel = Kernel::current().unwrap();
        assert_eq!((kernel.state(), kernel.time()), (KernelState::Running, Some(0)));
        assert_eq!(kernel.current_task(), Some(current_task()));
        sleep(4).await;
        "value"
    });
    assert_eq!((kernel.state(), kernel.time(), kernel.current_task()), (KernelState::Init, None, None));
    assert_eq!(kernel.main(), Some(main.to_ref()));
    assert_eq!(kernel.run_to(Limit::ticks(0)).unwrap(), KernelState::Running);
    assert_eq!((kernel.time(), kernel.is_done()), (None, false));
    assert_eq!(kernel.run().unwrap(), KernelState::Completed);
    assert_eq!((kernel.time(), kernel.is_done(), main.result().unwrap()), (Some(4), true, "value"));
    assert!(Kernel::current().is_none());
}

#[test]
fn run_gives_the_value_of_main_if_it_returned() {
    assert_eq!(run(async { Err::<(), _>("no") }).unwrap(), Some(Err("no")));
    assert_eq!(run(Event::new().wait()).unwrap(), None);
    let returns_before_the_finish = async {
        spawn(async { finish() });
        7
    };
    assert_eq!(run(returns_before_the_finish).unwrap(), Some(7));
}

#[test]
fn step_gives_each_time_before_its_slot_runs() {
    let log = Log::default();
    let inner = log.clone();
    let mut steps = step(async move {
        sleep(3).await;
        inner.note("woke");
        5
    });
    assert_eq!((steps.next().unwrap().unwrap(), steps.kernel().time()), (0, None));
    assert_eq!((steps.next().unwrap().unwrap(), log.take().as_str()), (3, ""));
    assert!(steps.next().is_none());
    assert_eq!((log.take().as_str(), steps.kernel().state()), ("woke@3", KernelState::Completed));
    assert_eq!(steps.into_value(), Some(5));
}

#[test]
fn finish_ends_the_steps() {
    let mut steps = step(async {
        spawn(sleep(100));
        sleep(3).await;
        spawn(async { unreachable!("the rest of the slot is skipped") });
        finish()
    });
    assert_eq!(steps.by_ref().map(Result::unwrap).collect::<Vec<_>>(), [0, 3]);
    assert_eq!((steps.kernel().state(), steps.kernel().time()), (KernelState::Finished, Some(3)));
    assert!(steps.next().is_none() && steps.into_value().is_none());
}

#[test]
fn a_failure_is_the_last_step() {
    let steps = step(async { drop(try_spawn(super::support::fail_after(2, "no"))) });
    let steps: Vec<_> = steps.map(|step| step.map_err(|error| error.kind())).collect();
    assert_eq!(steps, [Ok(0), Ok(2), Err(ErrorKind::UnobservedFailure)]);
}

#[test]
fn steps_and_runs_take_turns_on_one_kernel() {
    let kernel = Kernel::new();
    kernel.spawn_main(async {
        for _ in 0..5 {
            sleep(10).await;
        }
    });
    kernel.run_to(Limit::until(15)).unwrap();
    assert_eq!(kernel.step().take(2).map(Result::unwrap).collect::<Vec<_>>(), [20, 30]);
    assert_eq!(kernel.time(), Some(20));
    assert_eq!((kernel.run().unwrap(), kernel.time()), (KernelState::Completed, Some(50)));
    assert_eq!(kernel.step().next().unwrap().unwrap_err().kind(), ErrorKind::Misuse);
}

#[task]
async fn note(log: &Log, what: &'static str) {
    log.note(what);
}

#[test]
fn tasks_are_given_to_a_kernel_from_outside() {
    let (kernel, log) = (Kernel::new(), Log::default());
    kernel.call_at(9, note(&log, "at"));
    kernel.call_later(4, note(&log, "first"));
    kernel.call_later(50, note(&log, "killed")).kill();
    kernel.run_to(Limit::until(5)).unwrap();
    kernel.call_later(3, note(&log, "later"));
    kernel.call_soon(note(&log, "soon"));
    kernel.run().unwrap();
    assert_eq!((log.take().as_str(), kernel.time()), ("first@4 soon@4 later@7 at@9", Some(9)));
}

#[test]
fn clear_drops_every_task_and_returns_their_credits() {
    let (kernel, lock) = (Kernel::new(), Lock::new());
    let tasks = [lock.acquire(), lock.acquire()].map(|request| {
        kernel.call_soon(async move {
            let _held = request.await;
            sleep(100).await;
        })
    });
    kernel.run_to(Limit::until(50)).unwrap();
    kernel.clear();
    assert!(tasks.iter().all(|task| matches!(task.error(), Some(TaskError::Killed))));
    assert_eq!((lock.available(), lock.waiting(), kernel.next_time()), (1, 0, None));
}

#[test]
fn enter_chooses_the_kernel_that_spawn_uses() {
    let (kernels, log) = ([Kernel::new(), Kernel::new()], Log::default());
    let outer = kernels[0].enter();
    let inner = kernels[1].enter();
    spawn(note(&log, "inner"));
    drop(inner);
    spawn(note(&log, "outer"));
    drop(outer);
    for (kernel, expected) in kernels.iter().zip(["outer@0", "inner@0"]) {
        kernel.run().unwrap();
        assert_eq!(log.take(), expected);
    }
}

/// Runs the highest priority number first, and keeps the entries that it was told are void.
#[derive(Default)]
struct HighestFirst {
    tasks: Vec<ReadyTask>,
    removed: Rc<RefCell<Vec<u64>>>,
}

impl TaskQueue for HighestFirst {
    fn push(&mut self, task: ReadyTask) {
        self.tasks.push(task);
        self.tasks.sort_by_key(ReadyTask::priority);
    }

    fn pop(&mut self) -> Option<ReadyTask> {
        self.tasks.pop()
    }

    fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    fn remove(&mut self, id: u64) {
        self.removed.borrow_mut().push(id);
    }
}

#[test]
fn a_task_queue_orders_each_slot_but_not_time() {
    let (kernel, log, queue) = (Kernel::new(), Log::default(), HighestFirst::default());
    let removed = queue.removed.clone();
    kernel.call_soon(note(&log, "queued earlier").with_priority(2));
    kernel.set_task_queue(queue);
    for (time, what, priority) in [(0, "low", 1), (0, "high", 3), (5, "low", 8), (5, "high", 9)] {
        kernel.call_at(time, note(&log, what).with_priority(priority));
    }
    let killed = kernel.call_soon(note(&log, "killed"));
    killed.kill();
    kernel.run().unwrap();
    assert_eq!(log.take(), "high@0 queued earlier@0 low@0 high@5 low@5");
    assert_eq!(removed.take(), [killed.id()]);
}
