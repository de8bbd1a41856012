//! A task from its spawning to its result, its interruption or its death.

use std::num::ParseIntError;

use deltacycle::prelude::*;
use deltacycle::{ErrorKind, TaskError, TaskState};

use super::support::{Log, fail_after, simulate};

#[test]
fn unnamed_tasks_are_numbered_from_0() {
    simulate(async {
        let tasks = [spawn(async {}), spawn(async {}.named(format!("port{}", 3))), spawn(async {})];
        assert_eq!(tasks.each_ref().map(|task| task.name()), ["Task-0", "port3", "Task-1"]);
        assert_eq!(current_task().name(), "main");
    });
}

#[test]
fn a_task_passes_through_its_states_and_keeps_its_value() {
    simulate(async {
        let task = spawn(async {
            sleep(2).await;
            current_task().state()
        });
        assert_eq!(task.state(), TaskState::Init);
        sleep(1).await;
        assert_eq!(task.state(), TaskState::Pending);
        task.join().await.unwrap();
        assert_eq!((task.state(), task.result().unwrap()), (TaskState::Returned, TaskState::Running));
        assert!(task.error().is_none() && !task.interrupt(()) && !task.kill());
        assert_eq!(task.await.unwrap(), TaskState::Running);
    });
}

#[test]
fn an_error_reaches_the_joiner_with_its_type() {
    simulate(async {
        let mut task = try_spawn(async { "ten".parse::<u8>() });
        let Err(TaskError::Failed(failure)) = (&mut task).await else { panic!("it should fail") };
        assert!(failure.downcast_ref::<ParseIntError>().is_some());
        assert_eq!(task.state(), TaskState::Failed);
    });
}

#[test]
fn an_error_that_nobody_observes_fails_the_run() {
    let with_no_handle = run(async {
        try_spawn(fail_after(3, "parity").named("checker"));
        sleep(100).await;
    });
    let with_an_unused_handle = run(async {
        let task = try_spawn(fail_after(3, "parity").named("checker"));
        task.ended().await;
        Event::new().wait().await;
    });
    for error in [with_no_handle.unwrap_err(), with_an_unused_handle.unwrap_err()] {
        assert_eq!((error.kind(), error.time()), (ErrorKind::UnobservedFailure, Some(3)));
        assert!(error.to_string().starts_with("task `checker` failed: parity"), "{error}");
    }
}

#[test]
fn a_panic_fails_the_run_even_if_the_task_is_joined() {
    let error = run(async { _ = spawn(async { panic!("on purpose") }).await }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Panic);
}

#[task]
async fn nested(log: &Log) {
    let _outermost = log.guard("outermost");
    let outer = interruptible(async {
        let _outer = log.guard("outer");
        let inner = interruptible(async {
            let _inner = log.guard("inner");
            sleep(100).await;
        });
        log.note(inner.await.unwrap_err().payload::<&str>().unwrap());
        sleep(100).await;
    });
    log.note(outer.await.unwrap_err().payload::<&str>().unwrap());
    sleep(100).await;
}

#[test]
fn each_interrupt_reaches_the_innermost_scope_with_its_payload() {
    simulate(async {
        let log = Log::default();
        let task = spawn(nested(&log));
        for payload in ["one", "two", "three"] {
            sleep(1).await;
            assert!(task.interrupt(payload) && !task.interrupt("too soon"));
        }
        let Err(TaskError::Interrupted(interrupt)) = task.await else { panic!("no scope was left") };
        assert_eq!((interrupt.payload::<&str>(), interrupt.payload::<u8>()), (Some(&"three"), None));
        assert_eq!(log.take(), "inner@1 one@1 outer@2 two@2 outermost@3");
    });
}

#[test]
fn a_kill_passes_every_scope_and_overtakes_an_interrupt() {
    simulate(async {
        let log = Log::default();
        let task = spawn(nested(&log));
        sleep(1).await;
        assert!(task.interrupt("lost") && task.kill() && !task.kill());
        assert!(matches!(task.await, Err(TaskError::Killed)));
        assert_eq!(log.take(), "inner@1 outer@1 outermost@1");
    });
}

#[test]
fn a_self_interrupt_lands_at_the_next_await_even_if_that_would_pass() {
    simulate(async {
        let (lock, mut went_on) = (Lock::new(), false);
        drop(lock.acquire().await);
        let result = interruptible(async {
            went_on = current_task().interrupt(());
            lock.get().await;
        });
        assert!(result.await.is_err() && went_on);
        assert_eq!((now(), lock.available()), (0, 1));
    });
}

#[test]
fn a_sleep_that_outlives_an_interrupt_keeps_its_deadline() {
    simulate(async {
        let task = spawn(async {
            let mut deadline = sleep(10);
            while interruptible(&mut deadline).await.is_err() {}
            now()
        });
        sleep(4).await;
        task.interrupt(());
        assert_eq!(task.await.unwrap(), 10);
    });
}

#[test]
fn an_abandoned_timer_does_not_move_the_clock() {
    let kernel = Kernel::new();
    kernel.spawn_main(async { timeout(1000, sleep(3)).await.unwrap() });
    kernel.run().unwrap();
    assert_eq!(kernel.time(), Some(3));
}
