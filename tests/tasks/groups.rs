//! Task groups: who is killed, when, and what is reported.

use deltacycle::prelude::*;
use deltacycle::{ErrorKind, GroupError, KernelState, TaskError};

use super::support::{Log, fail_after, simulate};

#[task]
async fn linger(log: &Log, name: &'static str) {
    let _guard = log.guard(name);
    loop {
        _ = interruptible(sleep(1000)).await;
    }
}

fn failed(result: Result<(), GroupError>) -> Vec<String> {
    let Err(GroupError::Children(children)) = result else { panic!("{result:?}") };
    children.iter().map(|(_, failure)| failure.to_string()).collect()
}

#[test]
fn a_group_gives_its_bodys_value_once_the_children_have_ended() {
    simulate(async {
        let child = TaskGroup::scope(async |group| Ok(group.spawn(sleep(7)))).await.unwrap();
        assert_eq!((now(), child.is_done()), (7, true));
        assert!(child.group().is_some() && current_task().group().is_none());
    });
}

#[test]
fn a_failure_kills_the_others_in_order_of_creation_once_the_body_has_ended() {
    simulate(async {
        let log = Log::default();
        let result = TaskGroup::scope(async |group| {
            group.try_spawn(fail_after(2, "late"));
            for name in ["a", "b", "c", "d"] {
                group.spawn(linger(&log, name));
            }
            group.try_spawn(fail_after(1, "early"));
            sleep(5).await;
            Ok(())
        });
        assert_eq!(failed(result.await), ["late", "early"]);
        assert_eq!(log.take(), "a@5 b@5 c@5 d@5");
    });
}

#[test]
fn a_failing_body_kills_the_children_and_reports_its_own_error_alone() {
    simulate(async {
        let log = Log::default();
        let result = TaskGroup::scope(async |group| {
            group.spawn(linger(&log, "child"));
            group.try_spawn(fail_after(1, "child's"));
            Ok(fail_after(2, "body's").await?)
        });
        assert!(matches!(result.await, Err(GroupError::Body(failure)) if failure.to_string() == "body's"));
        assert_eq!(log.take(), "child@2");
    });
}

#[test]
fn joined_failures_and_interrupted_or_killed_children_are_not_reported() {
    simulate(async {
        let result = TaskGroup::scope(async |group| {
            let [interrupted, killed, _] = [100, 100, 9].map(|ticks| group.spawn(sleep(ticks)));
            assert!(group.try_spawn(fail_after(1, "handled")).await.is_err());
            assert!(interrupted.interrupt(()) && killed.kill());
            Ok(())
        });
        result.await.unwrap();
        assert_eq!(now(), 9);
    });
}

#[task]
async fn relay(group: &TaskGroup, hops: u8) {
    sleep(10).await;
    if hops > 1 {
        group.spawn(relay(&group.clone(), hops - 1));
    }
}

#[test]
fn children_add_tasks_after_the_body_has_ended() {
    simulate(async {
        TaskGroup::scope(async |group| Ok(group.spawn(relay(&group, 3)))).await.unwrap();
        assert_eq!(now(), 30);
    });
}

#[test]
fn a_child_with_an_undelivered_interrupt_does_not_escape_the_kill() {
    simulate(async {
        let log = Log::default();
        let result = TaskGroup::scope(async |group| {
            let child = group.spawn(linger(&log, "child"));
            group.try_spawn(fail_after(1, "no"));
            sleep(2).await;
            assert!(child.interrupt(()));
            Ok(())
        });
        assert_eq!((failed(result.await), log.take()), (vec!["no".into()], "child@2".into()));
    });
}

/// Owns a child, and a second one that owns a grandchild.
#[task]
async fn family(log: &Log, body_ticks: u64) {
    let inner_log = log.clone();
    let inner = TaskGroup::scope(async move |group| Ok(group.spawn(linger(&inner_log, "grandchild"))));
    let outer = TaskGroup::scope(async |group| {
        group.spawn(linger(log, "child"));
        group.try_spawn(inner);
        sleep(body_ticks).await;
        Ok(())
    });
    outer.await.unwrap();
}

#[test]
fn cancelling_an_open_group_kills_its_descendants() {
    let cancellations: [fn(&TaskRef) -> bool; 2] = [|owner| owner.interrupt(()), |owner| owner.kill()];
    for body_ticks in [1, 100] {
        for cancel in cancellations {
            simulate(async move {
                let log = Log::default();
                let owner = spawn(family(&log, body_ticks));
                sleep(5).await;
                assert!(cancel(&owner));
                assert!(matches!(owner.await, Err(TaskError::Interrupted(_) | TaskError::Killed)));
                sleep(1).await;
                assert_eq!(log.take(), "child@5 grandchild@5");
            });
        }
        simulate(async move {
            let log = Log::default();
            timeout(5, family(&log, body_ticks)).await.unwrap_err();
            sleep(1).await;
            assert_eq!(log.take(), "child@5 grandchild@5");
        });
    }
}

#[test]
fn a_failure_in_a_cancelled_group_fails_the_run() {
    let scope = TaskGroup::scope(async |group| {
        group.try_spawn(fail_after(1, "unseen"));
        sleep(100).await;
        Ok(())
    });
    assert_eq!(run(timeout(5, scope)).unwrap_err().kind(), ErrorKind::UnobservedFailure);
}

#[test]
fn finish_in_a_body_is_immediate() {
    let kernel = Kernel::new();
    kernel.spawn_main(TaskGroup::scope::<()>(async |group| {
        group.spawn(async { unreachable!("the rest of the slot is skipped") });
        finish()
    }));
    assert_eq!((kernel.run().unwrap(), kernel.time()), (KernelState::Finished, Some(0)));
}
