//! `any_of` and `all_of`, where recorded traces do not reach.

use deltacycle::prelude::*;
use deltacycle::{Sleep, all_of_in_order};

use super::support::{Log, simulate};

#[test]
fn with_no_items_both_return_at_once() {
    simulate(async {
        let other = spawn(async {});
        assert_eq!(any_of(Vec::<Sleep>::new()).await, None);
        assert_eq!(all_of(Vec::<Sleep>::new()).await, []);
        assert!(!other.is_done());
    });
}

#[test]
fn of_two_predicates_that_one_write_satisfies_the_earlier_wins() {
    simulate(async {
        let level = Signal::new(0);
        let above = |limit| level.pred(move |level| level.get() > limit);
        let race = spawn(any_of([above(9), above(4), above(1)]));
        sleep(1).await;
        level.set(5);
        assert_eq!(race.await.unwrap(), Some((1, ())));
    });
}

#[test]
fn a_mixed_race_says_which_fired_and_the_losers_take_nothing() {
    simulate(async {
        let (stop, credits, queue) = (Event::new(), Semaphore::new(0), Queue::new());
        let race = spawn(any_of((stop.wait(), credits.acquire(), queue.get(), sleep(9))));
        sleep(1).await;
        queue.put(3).await;
        credits.put();
        stop.set();
        assert_eq!((credits.available(), credits.waiting()), (1, 0));
        assert!(matches!(race.await.unwrap(), Winner::Third(3)));
    });
}

#[test]
fn a_task_that_loses_by_reference_can_still_be_awaited() {
    simulate(async {
        let mut task = spawn(timeout(9, sleep(5)));
        assert_eq!(any_of((&mut task, sleep(2))).await.index(), 1);
        assert_eq!(task.await.unwrap(), Ok(()));
    });
}

#[task]
async fn note_after(log: &Log, name: &'static str, wait: impl Future + 'static) {
    wait.await;
    log.note(name);
}

#[test]
fn plain_and_combined_waiters_wake_in_one_order() {
    simulate(async {
        let (event, log) = (Event::new(), Log::default());
        spawn(note_after(&log, "any", any_of([event.wait()])));
        spawn(note_after(&log, "plain", event.wait()));
        spawn(note_after(&log, "all", all_of([event.wait()])));
        sleep(1).await;
        event.set();
        sleep(1).await;
        assert_eq!(log.take(), "any@1 plain@1 all@1");
    });
}

#[test]
fn all_of_gives_the_order_of_unblocking_and_counts_a_variable_once_it_has_fired() {
    simulate(async {
        let (early, late, level) = (Event::new(), Event::new(), Signal::new(0));
        early.set();
        let all = spawn(all_of_in_order((late.wait(), level.change(), early.wait())));
        sleep(1).await;
        level.set(1);
        sleep(1).await;
        late.set();
        assert_eq!((all.await.unwrap().1, now()), (vec![2, 1, 0], 2));
    });
}

#[test]
fn all_of_needs_its_events_set_at_one_moment() {
    simulate(async {
        let (a, b) = (Event::new(), Event::new());
        let all = spawn(all_of([a.wait(), b.wait()]));
        for (raised, lowered) in [(&a, &b), (&b, &a)] {
            sleep(1).await;
            lowered.clear();
            raised.set();
        }
        sleep(1).await;
        assert!(!all.is_done());
        a.set();
        all.await.unwrap();
    });
}

#[test]
fn all_of_keeps_a_grant_with_which_it_can_finish() {
    simulate(async {
        let credits = Semaphore::new(0);
        let (all, behind) = (spawn(all_of([credits.get()])), spawn(credits.get()));
        sleep(1).await;
        credits.put();
        sleep(1).await;
        assert!(all.is_done() && !behind.is_done());
    });
}

#[test]
fn two_all_ofs_that_cannot_finish_do_not_bounce_a_credit() {
    simulate(async {
        Kernel::current().unwrap().set_spin_limit(100);
        let (credits, gates) = (Semaphore::new(0), [Event::new(), Event::new()]);
        let [first, second] = gates.each_ref().map(|gate| spawn(all_of((credits.get(), gate.wait()))));
        sleep(1).await;
        credits.put();
        sleep(1).await;
        assert_eq!(credits.available(), 1);
        gates[1].set();
        second.await.unwrap();
        assert!(!first.is_done() && credits.available() == 0);
    });
}

#[test]
fn all_of_sums_its_requests_on_one_pool() {
    simulate(async {
        let pool = CreditPool::new(4);
        let all = spawn(all_of([pool.acquire(3), pool.acquire(2)]));
        sleep(1).await;
        assert_eq!((all.is_done(), pool.available()), (false, 4));
        pool.put(1);
        let permits = all.await.unwrap();
        assert_eq!((permits.each_ref().map(|permit| permit.amount()), pool.available()), ([3, 2], 0));
    });
}

#[test]
fn locks_taken_together_in_opposite_orders_do_not_deadlock() {
    simulate(async {
        let forks = [(); 5].map(|()| Lock::new());
        let diners = std::array::from_fn::<_, 5, _>(|seat| {
            let (left, right) = (forks[seat].clone(), forks[(seat + 1) % 5].clone());
            spawn(async move {
                for _ in 0..20 {
                    let _forks = all_of([left.acquire(), right.acquire()]).await;
                    sleep(1 + seat as u64).await;
                }
            })
        });
        all_of(diners).await.into_iter().for_each(Result::unwrap);
    });
}
