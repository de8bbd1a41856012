//! The scheduler's own cost, with empty models. `peers/basilisk/compare.py` runs the same three in Basilisk.

use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use deltacycle::sim_model::{PeriodicTask, SimModel, SysProcess, from_fn};

/// Every task has a period of 1.
fn system(threads: usize, processes: usize, tasks: usize, models: usize) -> SimModel {
    let mut sim = SimModel::new("bench");
    sim.reset_threads(threads).unwrap();
    for _ in 0..processes {
        let process = sim.add_process(SysProcess::new("process"));
        for _ in 0..tasks {
            let task = sim.add_task(process, PeriodicTask::new("task", 1)).unwrap();
            for _ in 0..models {
                sim.add_model(task, "empty", from_fn(|_| Ok(())));
            }
        }
    }
    sim.step_until(0).unwrap();
    sim
}

/// An iteration is one instant of 100 updates, and all of them are in one step.
fn updates(criterion: &mut Criterion) {
    for (name, mut sim) in [("one_task", system(1, 1, 1, 100)), ("many_tasks", system(1, 10, 10, 1))] {
        criterion.bench_function(name, |bencher| {
            bencher.iter_custom(|instants| {
                let began = Instant::now();
                sim.step_until(sim.current_time() + instants).unwrap();
                began.elapsed()
            });
        });
    }
}

/// An iteration is one step, of one update on each of two threads.
fn frames(criterion: &mut Criterion) {
    let mut sim = system(2, 2, 1, 1);
    criterion.bench_function("frame", |bencher| bencher.iter(|| sim.step_until(sim.current_time() + 1).unwrap()));
}

criterion_group! {
    name = benches;
    config = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = updates, frames
}
criterion_main!(benches);
