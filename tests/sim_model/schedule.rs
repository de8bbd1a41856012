//! What the recorded scenarios leave out: the corners where Basilisk bursts, runs late or hangs.

use deltacycle::sim_model::{
    Context, Model, ModelId, ModelResult, PeriodicTask, SimError, SimModel, SysProcess, TaskId, from_fn,
};
use expect_test::expect;

use super::support::{Log, Times, on_any_threads, periodic};

fn timed(sim: &mut SimModel, task: PeriodicTask) -> (TaskId, ModelId<Times>) {
    let process = sim.add_process(SysProcess::new("p"));
    let task = sim.add_task(process, task).unwrap();
    (task, sim.add_model(task, "times", Times::default()))
}

#[test]
fn a_late_first_start_runs_once() {
    on_any_threads(|mut sim| {
        let models = [25, 10, 7].map(|start| timed(&mut sim, PeriodicTask::new("t", 10).first_start(start)).1);
        sim.initialize().unwrap();
        sim.reset_time().unwrap();
        sim.step_until(30).unwrap();
        assert_eq!(
            models.map(|model| sim.model(model).0.clone()),
            [vec![25, 30], vec![10, 20, 30], vec![7, 10, 20, 30]]
        );
    });
}

#[test]
fn a_process_of_very_low_priority_runs() {
    on_any_threads(|mut sim| {
        let process = sim.add_process(SysProcess::new("p").priority(i64::MIN));
        let task = sim.add_task(process, PeriodicTask::new("t", 10)).unwrap();
        let times = sim.add_model(task, "times", Times::default());
        sim.single_step().unwrap();
        sim.step_until_priority(20, 5).unwrap();
        assert_eq!(sim.model(times).0, [0, 10]);
        sim.step_until(20).unwrap();
        assert_eq!(sim.model(times).0, [0, 10, 20]);
    });
}

#[test]
fn an_enabled_process_does_not_catch_up() {
    on_any_threads(|mut sim| {
        let (process, task) = periodic(&mut sim, "fast", 4);
        let times = sim.add_model(task, "times", Times::default());
        periodic(&mut sim, "slow", 50);
        sim.step_until(4).unwrap();
        sim.disable_process(process);
        sim.step_until(55).unwrap();
        sim.enable_process(process);
        assert_eq!(sim.next_task_time(), Some(56));
        sim.step_until(60).unwrap();
        assert_eq!(sim.model(times).0, [0, 4, 56, 60]);
    });
}

#[test]
fn an_enabled_process_joins_the_next_pass_without_raising_its_priority() {
    on_any_threads(|mut sim| {
        let high = sim.add_process(SysProcess::new("high").priority(5));
        let task = sim.add_task(high, PeriodicTask::new("task", 10)).unwrap();
        let times = sim.add_model(task, "times", Times::default());
        periodic(&mut sim, "low", 5);
        sim.step_until(0).unwrap();
        sim.disable_process(high);
        sim.step_until(5).unwrap();
        sim.enable_process(high);
        sim.set_period(task, 10).unwrap();
        sim.step_until_priority(10, 5).unwrap();
        assert_eq!((sim.current_time(), sim.next_task_time(), sim.next_priority()), (5, Some(10), Some(-1)));
        sim.step_until(10).unwrap();
        assert_eq!(sim.model(times).0, [0, 10]);
    });
}

#[test]
fn parts_added_in_mid_run_begin_at_their_next_due_time() {
    on_any_threads(|mut sim| {
        let (old, _) = periodic(&mut sim, "old", 100);
        sim.step_until(42).unwrap();
        let task = sim.add_task(old, PeriodicTask::new("new", 10)).unwrap();
        let in_old = sim.add_model(task, "times", Times(vec![999]));
        let (_, in_new) = timed(&mut sim, PeriodicTask::new("t", 20));
        sim.step_until(60).unwrap();
        assert_eq!(sim.model(in_old).0, [50, 60]);
        assert_eq!(sim.model(in_new).0, [60]);
    });
}

#[test]
fn nothing_to_run_is_a_clean_return() {
    on_any_threads(|mut sim| {
        sim.initialize().unwrap();
        sim.step_until(u64::MAX).unwrap();
        sim.single_step().unwrap();
        assert_eq!((sim.current_time(), sim.next_task_time(), sim.next_priority()), (0, None, None));

        let empty = sim.add_process(SysProcess::new("empty"));
        let (process, _) = periodic(&mut sim, "p", 10);
        sim.initialize().unwrap();
        assert!(!sim.is_process_enabled(empty));
        sim.disable_process(process);
        sim.step_until(u64::MAX).unwrap();
        assert_eq!((sim.current_time(), sim.next_task_time()), (0, None));
    });
}

#[test]
fn time_ends_without_wrapping() {
    on_any_threads(|mut sim| {
        let (_, times) = timed(&mut sim, PeriodicTask::new("t", 1 << 63));
        sim.step_until(u64::MAX).unwrap();
        assert_eq!(sim.model(times).0, [0, 1 << 63]);
        assert_eq!(sim.next_task_time(), None);
    });
}

#[test]
fn a_period_of_zero_is_refused() {
    let mut sim = SimModel::new("sim");
    let (process, task) = periodic(&mut sim, "p", 10);
    assert!(matches!(sim.add_task(process, PeriodicTask::new("t", 0)), Err(SimError::ZeroPeriod { .. })));
    expect![[r#"
        task `p.task` cannot have a period of 0: time would never advance
          fix: give it a period of at least 1; to stop it, call `disable_task`"#]]
    .assert_eq(&sim.set_period(task, 0).unwrap_err().to_string());
    assert_eq!(sim.period(task), 10);
}

#[test]
fn a_changed_period_never_rewinds_or_runs_late() {
    let run = |start, until: Option<u64>, periods: &[u64], end| {
        let mut sim = SimModel::new("sim");
        let (task, times) = timed(&mut sim, PeriodicTask::new("t", 10).first_start(start));
        until.into_iter().for_each(|until| sim.step_until(until).unwrap());
        periods.iter().for_each(|&period| sim.set_period(task, period).unwrap());
        sim.step_until(end).unwrap();
        sim.model(times).0.clone()
    };
    assert_eq!(run(0, Some(20), &[50], 100), [0, 10, 20, 50, 100]);
    assert_eq!(run(0, Some(0), &[4], 12), [0, 8, 12]);
    assert_eq!(run(0, Some(20), &[7], 42), [0, 10, 20, 28, 35, 42]);
    assert_eq!(run(0, Some(29), &[7], 42), [0, 10, 20, 35, 42]);
    assert_eq!(run(7, None, &[4], 12), [7, 8, 12]);
    assert_eq!(run(0, Some(20), &[50, 20], 60), [0, 10, 20, 40, 60]);
}

#[test]
fn single_steps_and_frames_share_one_clock() {
    on_any_threads(|mut sim| {
        periodic(&mut sim, "ten", 10);
        (0..3).for_each(|_| sim.single_step().unwrap());
        sim.step_until(25).unwrap();
        assert_eq!((sim.current_time(), sim.next_task_time()), (20, Some(30)));
        periodic(&mut sim, "seven", 7);
        sim.step_until(29).unwrap();
        assert_eq!((sim.current_time(), sim.next_task_time()), (28, Some(30)));
    });
}

#[test]
fn each_reset_alone_replays_from_zero() {
    on_any_threads(|mut sim| {
        let (_, times) = timed(&mut sim, PeriodicTask::new("t", 10));
        sim.step_until(20).unwrap();
        sim.reset_time().unwrap();
        sim.step_until(10).unwrap();
        assert_eq!(sim.model(times).0, [0, 10, 20, 0, 10]);
        sim.reset_models().unwrap();
        sim.step_until(10).unwrap();
        assert_eq!(sim.model(times).0, [0, 10]);
    });
}

#[test]
fn a_restart_keeps_periods_and_disabled_tasks_but_enables_processes() {
    let mut sim = SimModel::new("sim");
    let (process, task) = periodic(&mut sim, "p", 10);
    let other = sim.add_task(process, PeriodicTask::new("other", 10)).unwrap();
    let times = [task, other].map(|task| sim.add_model(task, "times", Times::default()));
    sim.step_until(20).unwrap();
    sim.set_period(task, 15).unwrap();
    sim.disable_all_tasks(process);
    sim.enable_task(task);
    sim.disable_process(process);
    sim.initialize().unwrap();
    sim.step_until(30).unwrap();
    assert_eq!(times.map(|times| sim.model(times).0.clone()), [vec![0, 15, 30], vec![]]);
    sim.enable_all_tasks(process);
    assert!(sim.is_task_enabled(other));
}

#[test]
fn start_up_visits_tasks_by_first_start_and_inits_all_before_any_reset() {
    struct Announcer(&'static str, Log<String>);
    impl Model for Announcer {
        fn self_init(&mut self, _: &mut Context<'_>) -> ModelResult {
            self.1.push(format!("init {}", self.0));
            Ok(())
        }
        fn reset(&mut self, cx: &mut Context<'_>) -> ModelResult {
            self.1.push(format!("reset {} at {}", self.0, cx.now()));
            Ok(())
        }
        fn update(&mut self, _: &mut Context<'_>) -> ModelResult {
            Ok(())
        }
    }
    let (mut sim, log) = (SimModel::new("sim"), Log::new());
    let process = sim.add_process(SysProcess::new("p"));
    for (name, start, priority) in [("late", 5, 9), ("low", 0, 1), ("high", 0, 2)] {
        let task = sim.add_task(process, PeriodicTask::new(name, 10).first_start(start).priority(priority)).unwrap();
        sim.add_model(task, name, Announcer(name, log.clone()));
    }
    sim.disable_all_tasks(process);
    sim.assign_remaining_processes().unwrap();
    sim.reset_time().unwrap();
    sim.self_init_models().unwrap();
    sim.reset_models().unwrap();
    sim.step_until(10).unwrap();
    assert_eq!(
        log.take(),
        ["init high", "init low", "init late", "reset high at 0", "reset low at 0", "reset late at 0"]
    );
}

#[test]
fn a_model_that_disables_its_task_stops_the_rest_at_once() {
    let mut sim = SimModel::new("sim");
    let (_, task) = periodic(&mut sim, "p", 10);
    let before = sim.add_model(task, "before", Times::default());
    let stopper = from_fn(|cx| {
        if cx.now() == 10 {
            cx.disable_task();
        }
        Ok(())
    });
    sim.add_model(task, "stopper", stopper);
    let after = sim.add_model(task, "after", Times::default());
    sim.step_until(30).unwrap();
    assert_eq!((&sim.model(before).0[..], &sim.model(after).0[..]), (&[0, 10][..], &[0][..]));
}

#[test]
fn a_changed_priority_affects_stopping_but_not_order() {
    let mut sim = SimModel::new("sim");
    let [(first, a), (second, b)] = ["a", "b"].map(|name| periodic(&mut sim, name, 10));
    let times = [a, b].map(|task| sim.add_model(task, "times", Times::default()));
    sim.set_process_priority(second, 7);
    sim.step_until_priority(0, 7).unwrap();
    assert_eq!(times.map(|times| sim.model(times).0.len()), [0, 1]);
    assert_eq!((sim.processes(), sim.process_priority(second)), (vec![first, second], 7));
}

#[test]
#[should_panic = "this handle is from another simulation than `two`"]
fn a_foreign_handle_is_refused() {
    let (_, task) = periodic(&mut SimModel::new("one"), "p", 10);
    SimModel::new("two").disable_task(task);
}
