//! Each refusal names its reason and a fix, and points at the caller's line.

use std::panic::catch_unwind;

use deltacycle::prelude::*;
use deltacycle::{Error, ErrorKind};

#[track_caller]
fn refused(code: &str, reason: &str, main: impl Future + 'static) {
    check(&run(main).err().expect("it should be refused"), code, reason);
}

#[track_caller]
fn check(error: &Error, code: &str, reason: &str) {
    let (text, place) = (error.to_string(), error.location().expect("a refusal has a place"));
    assert!(error.kind() == ErrorKind::Misuse && text.contains(reason) && text.contains("fix: "), "{text}");
    assert_eq!(place.file(), file!(), "{text}");
    let line = include_str!("misuse.rs").lines().nth(place.line() as usize - 1).unwrap();
    assert!(line[place.column() as usize - 1..].starts_with(code), "{text}\npoints into: {line}");
}

#[test]
fn start_values_and_capacities() {
    refused("Semaphore", "cannot start with 3 credits", async { Semaphore::bounded(3, 2) });
    refused("CreditPool", "cannot start with 9 credits", async { CreditPool::bounded(9, 8) });
    refused("Semaphore", "capacity of 0", async { Semaphore::bounded(0, 0) });
    refused("Queue", "capacity of 0", async { Queue::<u8>::bounded(0) });
    refused("Container", "capacity of 0", async { Container::bounded(0) });
}

#[test]
fn amounts_of_nothing_or_above_the_capacity() {
    let (pool, tank) = (|| CreditPool::bounded(0, 4), || Container::bounded(4));
    for (amount, reason) in [(0, "an amount of 0"), (5, "an amount of 5 can never fit")] {
        refused("get", reason, async move { pool().get(amount).await });
        refused("acquire", reason, async move { pool().acquire(amount).await });
        refused("try_get", reason, async move { pool().try_get(amount) });
        refused("try_acquire", reason, async move { pool().try_acquire(amount) });
        refused("put", reason, async move { pool().put(amount) });
        refused("get", reason, async move { tank().get(amount).await });
        refused("put", reason, async move { tank().put(amount).await });
        refused("try_get", reason, async move { tank().try_get(amount) });
        refused("try_put", reason, async move { tank().try_put(amount) });
    }
}

#[test]
fn an_all_of_that_could_never_finish() {
    let (pool, queue) = (CreditPool::bounded(4, 4), Queue::new());
    refused("all_of", "an amount of 6 can never fit", all_of([pool.get(3), pool.get(3)]));
    refused("all_of", "both puts into and gets from", all_of((queue.put(1), queue.get())));
}

#[test]
fn returning_more_credits_than_fit() {
    refused("put", "exceeds its capacity", async { Lock::new().put() });
    refused("put", "exceeds its capacity", async { CreditPool::new(2).put(u64::MAX - 1) });
    refused("put(2)", "it holds 3 of 4", async {
        let pool = CreditPool::bounded(0, 4);
        spawn(pool.get(3));
        sleep(1).await;
        pool.put(3);
        assert_eq!(pool.available(), 0);
        pool.put(2);
    });
    refused("acquire", "exceeds its capacity", async {
        let lock = Lock::new();
        let _held = lock.acquire().await;
        lock.put();
    });
}

#[test]
fn the_result_of_an_unfinished_task() {
    refused("result", "has no result yet", async { spawn(sleep(1)).result() });
    refused("error", "has no result yet", async { spawn(sleep(1)).error() });
    refused("result", "was taken already", async {
        let mut task = spawn(async { 1 });
        (&mut task).await.unwrap();
        task.result()
    });
}

#[test]
fn spawning_into_a_group_that_has_ended() {
    refused("spawn", "which has ended", async {
        let group = TaskGroup::scope(async |group| Ok(group)).await.unwrap();
        group.spawn(async {});
    });
}

#[test]
fn time_that_overflows_or_has_passed() {
    let kernel = || Kernel::current().unwrap();
    refused("sleep", "overflows the time", sleep(u64::MAX));
    refused("timeout", "overflows the time", timeout(u64::MAX, sleep(1)));
    refused("call_later", "overflows the time", async move { drop(kernel().call_later(u64::MAX, async {})) });
    refused("sleep(10)", "overflows the time", async {
        sleep(u64::MAX - 5).await;
        sleep(10).await;
    });
    refused("call_at", "it is 5 already", async move {
        sleep(5).await;
        kernel().call_at(4, async {});
    });
}

#[test]
fn running_a_kernel_that_is_done_or_running() {
    let kernel = Kernel::new();
    let inside = kernel.spawn_main(async { Kernel::current().unwrap().run() });
    kernel.run().unwrap();
    check(&inside.result().unwrap().unwrap_err(), "run", "from inside itself");
    check(&kernel.run().unwrap_err(), "run", "this kernel is done (Completed)");
    check(&kernel.step().next().unwrap().unwrap_err(), "step", "this kernel is done (Completed)");
}

#[test]
fn using_an_object_from_a_second_kernel() {
    let first = Kernel::new();
    let objects = first.spawn_main(async {
        let (event, lock, queue, tank) = (Event::new(), Lock::new(), Queue::new(), Container::new());
        let (signal, table) = (Signal::new(0), Aggregate::new(0));
        event.set();
        signal.set(1);
        table.set('a', 1);
        all_of((lock.get(), queue.put(1), tank.put(1))).await;
        (event, lock, queue, tank, signal, table)
    });
    first.run().unwrap();
    let (event, lock, queue, tank, signal, table) = objects.result().unwrap();
    let (task, reason) = (objects.to_ref(), "used from another");
    refused("wait", reason, event.wait());
    refused("clear", reason, async move { event.clear() });
    refused("acquire", reason, any_of([lock.acquire()]));
    refused("put", reason, async move { lock.put() });
    refused("get", reason, all_of([queue.get()]));
    refused("try_put", reason, async move { queue.try_put(2) });
    refused("get", reason, tank.get(1));
    refused("change", reason, signal.change());
    refused("set", reason, async move { signal.set(2) });
    refused("set", reason, async move { table.set('a', 2) });
    refused("join", reason, task.join());
    refused("kill", reason, async move { task.kill() });
}

#[test]
fn kernel_calls_with_no_kernel() {
    let calls: [(&str, fn()); 5] = [
        ("`now`", || _ = now()),
        ("`spawn`", || drop(spawn(async {}))),
        ("`current_task`", || drop(current_task())),
        ("`finish`", || finish()),
        (file!(), || _ = futures::FutureExt::now_or_never(sleep(1))),
    ];
    for (name, call) in calls {
        let message = *catch_unwind(call).unwrap_err().downcast::<String>().unwrap();
        assert!(message.contains(name) && message.contains("needs a running kernel"), "{message}");
    }
}
