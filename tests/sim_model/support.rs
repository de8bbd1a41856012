//! What the tests of this topic share.

use std::sync::{Arc, Mutex};

use deltacycle::sim_model::{Context, Model, ModelResult, PeriodicTask, ProcessId, SimModel, SysProcess, TaskId};

/// Runs `test` on a new simulation for each thread count.
pub fn on_any_threads(test: impl Fn(SimModel)) {
    for threads in [1, 2, 3, 8] {
        test(with_threads(threads));
    }
}

pub fn with_threads(threads: usize) -> SimModel {
    let mut sim = SimModel::new("sim");
    sim.reset_threads(threads).unwrap();
    sim
}

/// Adds a process with one task, `task`.
pub fn periodic(sim: &mut SimModel, name: &str, period: u64) -> (ProcessId, TaskId) {
    let process = sim.add_process(SysProcess::new(name));
    (process, sim.add_task(process, PeriodicTask::new("task", period)).unwrap())
}

/// Keeps the times of its updates since its last reset.
#[derive(Default)]
pub struct Times(pub Vec<u64>);

impl Model for Times {
    fn reset(&mut self, _: &mut Context<'_>) -> ModelResult {
        self.0.clear();
        Ok(())
    }

    fn update(&mut self, cx: &mut Context<'_>) -> ModelResult {
        self.0.push(cx.now());
        Ok(())
    }
}

/// A list that models on any worker add to.
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
