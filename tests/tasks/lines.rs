//! Who is served, and what becomes of a grant or a turn whose task is cancelled.

use deltacycle::prelude::*;

use super::support::{Log, simulate};

#[test]
fn a_newcomer_passes_a_turn_only_with_what_no_waiter_wants() {
    simulate(async {
        let tank = Container::new();
        let waiters = [2, 3].map(|amount| spawn(tank.get(amount)));
        sleep(1).await;
        assert!(tank.try_put(7));
        assert!(!tank.try_get(3) && tank.try_get(2) && !tank.try_get(1));
        all_of(waiters).await.into_iter().for_each(Result::unwrap);
        assert_eq!(tank.level(), 0);
    });
}

#[test]
fn a_newcomer_takes_spare_room_but_not_a_woken_producers() {
    simulate(async {
        let queue = Queue::bounded(2);
        all_of([queue.put('a'), queue.put('b')]).await;
        let producer = spawn(queue.put('d'));
        sleep(1).await;
        assert!(queue.is_full() && queue.try_get() == Some('a'));
        assert_eq!(queue.try_put('c'), Err('c'));
        assert_eq!((queue.try_get(), queue.try_put('c')), (Some('b'), Ok(())));
        producer.await.unwrap();
        assert_eq!(all_of([queue.get(), queue.get()]).await, ['c', 'd']);
    });
}

#[test]
fn those_behind_a_head_that_withdraws_are_served() {
    simulate(async {
        let (pool, tank) = (CreditPool::new(0), Container::new());
        let heads = [spawn(pool.get(5)), spawn(tank.get(5))];
        let behind = [spawn(pool.get(2)), spawn(tank.get(2))];
        sleep(1).await;
        pool.put(3);
        tank.put(3).await;
        sleep(1).await;
        assert!(behind.iter().all(|task| !task.is_done()));
        assert!(heads.iter().all(|head| head.interrupt(())));
        all_of(behind).await.into_iter().for_each(Result::unwrap);
        assert_eq!((now(), pool.available(), tank.level()), (2, 1, 1));
    });
}

#[test]
fn a_grant_or_a_turn_passes_on_during_the_interrupt() {
    simulate(async {
        let (semaphore, queue) = (Semaphore::new(0), Queue::new());
        let [first, second] = [(); 2].map(|()| spawn(semaphore.get()));
        let [first_reader, second_reader] = [(); 2].map(|()| spawn(queue.get()));
        sleep(1).await;
        semaphore.put();
        queue.put(7).await;
        assert!(first.interrupt(()) && first_reader.interrupt(()));
        assert!(!semaphore.try_get() && queue.try_get().is_none());
        second.await.unwrap();
        assert_eq!((second_reader.await.unwrap(), now()), (7, 1));
    });
}

#[task]
async fn use_lock(lock: &Lock, log: &Log, name: &'static str, priority: i32) {
    let _held = lock.acquire().with_priority(priority).await;
    log.note(name);
    sleep(1).await;
}

#[test]
fn request_priority_picks_who_is_served_whatever_the_tasks_priority() {
    simulate(async {
        let (lock, log) = (Lock::new(), Log::default());
        let held = lock.try_acquire();
        let users = [("a", 1), ("b", 0), ("c", -1), ("d", 0)];
        let users = users.map(|(name, priority)| spawn(use_lock(&lock, &log, name, priority).with_priority(-priority)));
        sleep(1).await;
        drop(held);
        all_of(users).await.into_iter().for_each(Result::unwrap);
        assert_eq!(log.take(), "c@1 b@2 d@3 a@4");
    });
}

#[test]
fn a_put_that_times_out_gives_its_item_back() {
    simulate(async {
        let queue = Queue::bounded(1);
        queue.put("first").await;
        let mut put = queue.put("second");
        timeout(3, &mut put).await.unwrap_err();
        assert_eq!((put.into_item(), queue.waiting(), queue.len()), (Some("second"), 0, 1));
    });
}

#[test]
fn a_loop_of_transfers_that_never_block_is_stopped() {
    let error = run(async {
        Kernel::current().unwrap().set_spin_limit(100);
        let queue = Queue::new();
        loop {
            queue.put(()).await;
            queue.get().await;
        }
    });
    assert_eq!(error.unwrap_err().kind(), deltacycle::ErrorKind::Spin);
}

#[test]
fn capacities_are_reported() {
    assert_eq!([Semaphore::new(1).capacity(), Lock::new().capacity()], [None, Some(1)]);
    assert_eq!([CreditPool::new(1).capacity(), CreditPool::bounded(1, 4).capacity()], [None, Some(4)]);
    assert_eq!([Container::new().capacity(), Container::bounded(4).capacity()], [None, Some(4)]);
    assert_eq!([Queue::<u8>::new().capacity(), Queue::<u8>::bounded(4).capacity()], [None, Some(4)]);
}
