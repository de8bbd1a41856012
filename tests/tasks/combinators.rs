//! The kernel's waits inside the combinators and channels of `futures`.

use deltacycle::prelude::*;
use futures::channel::oneshot;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, join, select_biased};

use super::support::simulate;

#[test]
fn join_runs_waits_side_by_side() {
    simulate(async {
        let queue = Queue::bounded(1);
        let produce = async {
            for item in 1..=3 {
                sleep(2).await;
                queue.put(item).await;
            }
        };
        let consume = async { [queue.get().await, queue.get().await, queue.get().await] };
        assert_eq!((join!(produce, consume, sleep(5)).1, now()), ([1, 2, 3], 6));
    });
}

#[test]
fn the_losers_of_select_biased_give_back_what_they_were_handed() {
    simulate(async {
        let (stop, credits, queue) = (Event::new(), Semaphore::new(0), Queue::new());
        let (mut stopped, mut credit, mut item) = (stop.wait().fuse(), credits.get().fuse(), queue.get().fuse());
        let racer = spawn(async move {
            select_biased! {
                () = stopped => "stop",
                () = credit => "credit",
                _ = item => "item",
            }
        });
        let behind = spawn(queue.get());
        sleep(1).await;
        queue.put(8).await;
        credits.put();
        stop.set();
        assert_eq!((racer.await.unwrap(), behind.await.unwrap(), credits.available()), ("stop", 8, 1));
    });
}

#[test]
fn a_wait_kept_across_selects_keeps_its_deadline() {
    simulate(async {
        let (mut deadline, mut beats) = (sleep(10).fuse(), 0);
        loop {
            select_biased! {
                () = deadline => break,
                () = sleep(3).fuse() => beats += 1,
            }
        }
        assert_eq!((now(), beats), (10, 3));
    });
}

#[test]
fn combinators_with_wakers_of_their_own_are_woken() {
    simulate(async {
        let naps: FuturesUnordered<_> =
            [5, 1, 3].into_iter().map(|ticks| any_of([sleep(ticks)]).map(|_| now())).collect();
        assert_eq!(naps.collect::<Vec<_>>().await, [1, 3, 5]);
    });
}

#[test]
fn a_foreign_channel_wakes_a_task() {
    simulate(async {
        let (sender, receiver) = oneshot::channel();
        spawn(sleep(4).map(|()| sender.send("reply")));
        assert_eq!((receiver.await, now()), (Ok("reply"), 4));
    });
}

#[test]
fn an_interrupt_abandons_only_the_branch_of_a_join_that_catches_it() {
    simulate(async {
        let lock = Lock::new();
        let held = lock.try_acquire();
        let request = lock.get();
        let task = spawn(async { join!(interruptible(sleep(100)).map(|result| result.is_err()), request).0 });
        sleep(1).await;
        task.interrupt(());
        assert_eq!(lock.waiting(), 1);
        sleep(1).await;
        drop(held);
        assert_eq!((task.await.unwrap(), now()), (true, 2));
    });
}
