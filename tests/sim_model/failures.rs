//! Errors and panics reach the caller, and leave no thread behind.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use deltacycle::sim_model::{Context, Model, ModelId, ModelResult, Phase, SimError, SimModel, from_fn};
use expect_test::expect;

use super::support::{Times, on_any_threads, periodic, with_threads};

/// Counts the worker threads that have run a [`Bomb`] and not yet ended.
#[derive(Clone, Default)]
struct Census(Arc<()>);

impl Census {
    fn enrol(&self) {
        thread_local!(static HELD: RefCell<Option<Arc<()>>> = const { RefCell::new(None) });
        if std::thread::current().name().is_some_and(|name| name.starts_with("sim-worker")) {
            HELD.set(Some(Arc::clone(&self.0)));
        }
    }

    fn is_empty(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

/// Panics in one phase; in an update, from time 20 on.
struct Bomb(Option<Phase>, Census);

impl Bomb {
    fn tick(&self, phase: Phase) -> ModelResult {
        self.1.enrol();
        assert!(self.0 != Some(phase), "boom");
        Ok(())
    }
}

impl Model for Bomb {
    fn self_init(&mut self, _: &mut Context<'_>) -> ModelResult {
        self.tick(Phase::SelfInit)
    }

    fn reset(&mut self, _: &mut Context<'_>) -> ModelResult {
        self.tick(Phase::Reset)
    }

    fn update(&mut self, cx: &mut Context<'_>) -> ModelResult {
        if cx.now() >= 20 { self.tick(Phase::Update) } else { Ok(()) }
    }
}

impl Drop for Bomb {
    fn drop(&mut self) {
        self.tick(Phase::Drop).unwrap();
    }
}

/// A ring of linked processes, so that every worker waits for the others. The last two hold live bombs.
fn ring(sim: &mut SimModel, phase: Option<Phase>, census: &Census) -> Vec<ModelId<Bomb>> {
    let parts = ["a", "b", "c"].map(|name| periodic(sim, name, 10));
    let mut add = |index: usize| {
        sim.add_link::<u8>(parts[index].0, parts[(index + 1) % 3].0, "next", 1).unwrap();
        sim.add_model(parts[index].1, "bomb", Bomb(phase.filter(|_| index > 0), census.clone()))
    };
    (0..3).map(&mut add).collect()
}

#[test]
fn a_panic_reaches_the_caller_and_a_restart_recovers() {
    for (phase, time) in [(Phase::SelfInit, 0), (Phase::Reset, 0), (Phase::Update, 20)] {
        on_any_threads(|mut sim| {
            let census = Census::default();
            let bombs = ring(&mut sim, Some(phase), &census);
            let error = sim.step_until(u64::MAX).unwrap_err();
            assert_eq!(error.to_string(), format!("`b.task.bomb` panicked in {phase} at time {time}: boom"));
            assert_eq!(sim.current_time(), time);
            assert!(matches!(sim.single_step(), Err(SimError::NeedsRestart { .. })));

            bombs.iter().for_each(|&bomb| sim.model_mut(bomb).0 = None);
            sim.initialize().unwrap();
            sim.step_until(50).unwrap();
            assert_eq!(sim.current_time(), 50);
            drop(sim);
            assert!(census.is_empty());
        });
    }
}

#[test]
fn panics_in_drop_come_after_the_threads_have_gone() {
    on_any_threads(|mut sim| {
        let census = Census::default();
        ring(&mut sim, Some(Phase::Drop), &census);
        sim.step_until(35).unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| drop(sim))).unwrap_err();
        assert_eq!(panic.downcast_ref::<String>().unwrap(), "`b.task.bomb` panicked in drop at time 30: boom");
        assert!(census.is_empty());
    });
}

#[test]
#[should_panic = "the first panic"]
fn a_panic_in_drop_does_not_abort_an_unwinding_test() {
    let mut sim = with_threads(3);
    ring(&mut sim, Some(Phase::Drop), &Census::default());
    sim.step_until(0).unwrap();
    panic!("the first panic");
}

#[test]
fn a_thousand_simulations_leave_no_thread_behind() {
    let census = Census::default();
    for round in 0..1000 {
        let mut sim = with_threads(2 + round % 2);
        ring(&mut sim, None, &census);
        sim.step_until(20).unwrap();
        drop(sim);
        assert!(census.is_empty(), "round {round}");
    }
}

#[test]
fn the_earliest_error_is_reported_and_stops_unlinked_workers() {
    on_any_threads(|mut sim| {
        let (_, endless) = periodic(&mut sim, "endless", 1 << 20);
        sim.add_model(endless, "idle", from_fn(|_| Ok(())));
        let after = [("quick", 5000, 5000), ("slow", 1, 4000)].map(|(name, period, when)| {
            let (_, task) = periodic(&mut sim, name, period);
            let fails = from_fn(move |cx| if cx.now() == when { Err(std::fmt::Error.into()) } else { Ok(()) });
            sim.add_model(task, "fails", fails);
            sim.add_model(task, "after", Times::default())
        });
        let SimError::Failed { path, time, phase, error, .. } = sim.step_until(u64::MAX).unwrap_err() else { panic!() };
        assert_eq!((&*path, time, phase), ("slow.task.fails", 4000, Phase::Update));
        assert!(error.is::<std::fmt::Error>());
        assert_eq!(sim.model(after[1]).0.last(), Some(&3999));
        expect![[r#"
            cannot go on: `slow.task.fails` failed at time 4000
              fix: call `initialize` to start again from time 0"#]]
        .assert_eq(&sim.step_until(u64::MAX).unwrap_err().to_string());
    });
}
