//! Whenever and however tasks are cancelled, no credit, item or wake-up is lost.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deltacycle::prelude::*;
use futures::{FutureExt, select_biased};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CREDITS: u64 = 4;

struct World {
    pool: CreditPool,
    lock: Lock,
    queue: Queue<u32>,
    tank: Container,
    produced: RefCell<Vec<u32>>,
    consumed: RefCell<Vec<u32>>,
    next_item: Cell<u32>,
    level: Cell<u64>,
}

#[derive(Clone, Debug)]
enum Step {
    Hold { amount: u64, priority: i32 },
    HoldBoth(u64),
    HoldEither(u64),
    HoldOrConsume(u64),
    Produce(i32),
    Consume(i32),
    ConsumeHolding,
    Fill(u64),
    Drain(u64),
    Sleep(u64),
    Within(u64, Box<Step>),
    Interruptible(Box<Step>),
    Race(Box<Step>, Box<Step>),
    Join(Box<Step>, Box<Step>),
    Group(Box<Step>, Box<Step>),
}

fn steps() -> impl Strategy<Value = Step> {
    let (amount, priority) = (|| 1..=CREDITS, || -1..=1);
    let plain = prop_oneof![
        (amount(), priority()).prop_map(|(amount, priority)| Step::Hold { amount, priority }),
        amount().prop_map(Step::HoldBoth),
        amount().prop_map(Step::HoldEither),
        amount().prop_map(Step::HoldOrConsume),
        priority().prop_map(Step::Produce),
        priority().prop_map(Step::Consume),
        Just(Step::ConsumeHolding),
        amount().prop_map(Step::Fill),
        amount().prop_map(Step::Drain),
        (0..3_u64).prop_map(Step::Sleep),
    ];
    plain.prop_recursive(2, 4, 2, |inner| {
        let one = || inner.clone().prop_map(Box::new);
        prop_oneof![
            (0..3_u64, one()).prop_map(|(ticks, step)| Step::Within(ticks, step)),
            one().prop_map(Step::Interruptible),
            (one(), one()).prop_map(|(a, b)| Step::Race(a, b)),
            (one(), one()).prop_map(|(a, b)| Step::Join(a, b)),
            (one(), one()).prop_map(|(a, b)| Step::Group(a, b)),
        ]
    })
}

async fn hold<T>(permits: impl Future<Output = T>) {
    let _held = permits.await;
    sleep(1).await;
}

async fn perform(world: Rc<World>, step: Step) {
    let World { pool, lock, queue, tank, .. } = &*world;
    let nested = |step: Box<Step>| perform(world.clone(), *step).boxed_local();
    let consume = |item| world.consumed.borrow_mut().push(item);
    match step {
        Step::Hold { amount, priority } => hold(pool.acquire(amount).with_priority(priority)).await,
        Step::HoldBoth(amount) => hold(all_of((pool.acquire(amount), lock.acquire()))).await,
        Step::HoldEither(amount) => hold(any_of((pool.acquire(amount), lock.acquire()))).await,
        Step::HoldOrConsume(amount) => match any_of((pool.acquire(amount), queue.get())).await {
            Winner::First(_held) => sleep(1).await,
            Winner::Second(item) => consume(item),
        },
        Step::Produce(priority) => {
            let item = world.next_item.replace(world.next_item.get() + 1);
            queue.put(item).with_priority(priority).await;
            world.produced.borrow_mut().push(item);
        }
        Step::Consume(priority) => consume(queue.get().with_priority(priority).await),
        Step::ConsumeHolding => consume(all_of((lock.acquire(), queue.get())).await.1),
        Step::Fill(amount) => {
            tank.put(amount).await;
            world.level.set(world.level.get() + amount);
        }
        Step::Drain(amount) => {
            tank.get(amount).await;
            world.level.set(world.level.get() - amount);
        }
        Step::Sleep(ticks) => sleep(ticks).await,
        Step::Within(ticks, step) => _ = timeout(ticks, nested(step)).await,
        Step::Interruptible(step) => _ = interruptible(nested(step)).await,
        Step::Race(a, b) => select_biased! { () = nested(a).fuse() => {}, () = nested(b).fuse() => {} },
        Step::Join(a, b) => _ = futures::join!(nested(a), nested(b)),
        Step::Group(child, body) => {
            let scope = TaskGroup::scope(async |group| {
                group.spawn(nested(child));
                nested(body).await;
                Ok(())
            });
            scope.await.unwrap();
        }
    }
}

/// A pause, the victim, and whether to kill it rather than interrupt it.
type Blow = (u64, prop::sample::Index, bool);

async fn scenario(workers: Vec<(i32, Vec<Step>)>, blows: Vec<Blow>) {
    let world = Rc::new(World {
        pool: CreditPool::bounded(CREDITS, CREDITS),
        lock: Lock::new(),
        queue: Queue::bounded(2),
        tank: Container::bounded(CREDITS),
        produced: RefCell::default(),
        consumed: RefCell::default(),
        next_item: Cell::new(0),
        level: Cell::new(0),
    });
    let work = |world: Rc<World>, steps: Vec<Step>| async move {
        for step in steps {
            perform(world.clone(), step).await;
        }
    };
    let start = |(priority, steps)| spawn(work(world.clone(), steps).with_priority(priority));
    let workers: Vec<_> = workers.into_iter().map(start).collect();
    for (pause, victim, is_fatal) in blows {
        sleep(pause).await;
        let victim = victim.get(&workers);
        _ = if is_fatal { victim.kill() } else { victim.interrupt(()) };
    }

    // Long after the last blow, a task may wait only for what is not there.
    sleep(10_000).await;
    let World { pool, lock, queue, tank, .. } = &*world;
    assert_eq!((pool.available(), pool.waiting(), lock.available(), lock.waiting()), (CREDITS, 0, 1, 0));
    assert!(queue.waiting() == 0 || queue.is_empty() || queue.is_full());
    assert_eq!(tank.level(), world.level.get());

    workers.iter().for_each(|worker| _ = worker.kill());
    sleep(1).await;
    assert_eq!((queue.waiting(), tank.waiting()), (0, 0));
    // Only with no turn left out can newcomers have everything.
    let left = std::iter::from_fn(|| queue.try_get());
    assert_eq!(world.consumed.take().into_iter().chain(left).collect::<Vec<_>>(), world.produced.take());
    assert!(queue.try_put(0).is_ok() && queue.try_put(0).is_ok());
    assert!(world.level.get() == 0 || tank.try_get(world.level.get()));
    assert!(tank.try_put(CREDITS));
    assert_eq!(Rc::strong_count(&world), 1, "a task has outlived its group");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn credits_and_items_are_conserved_and_no_waiter_is_left_behind(
        workers in prop::collection::vec((-1..=1, prop::collection::vec(steps(), 1..8)), 2..10),
        blows in prop::collection::vec((0..2_u64, any::<prop::sample::Index>(), prop::bool::weighted(0.2)), 0..12),
    ) {
        prop_assert_eq!(run(scenario(workers, blows)).unwrap(), Some(()));
    }
}
