//! Starting, polling, interrupting and ending tasks.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::task::{Context, Poll};

use super::Site;
use super::actor::Actor;
use super::context::raise;
use super::outcome::{TaskError, TaskState};
use super::state::{Core, Timer};
use super::waiter::{TaskFuture, TaskName, TaskRecord, Wait, WaitState};

impl Core {
    /// Creates a task, which does not run until woken.
    pub(crate) fn add_task(
        &self,
        future: TaskFuture,
        name: Option<Cow<'static, str>>,
        priority: i32,
        actor: Actor,
        spawned_at: Site,
    ) -> Rc<TaskRecord> {
        let table = &mut *self.tasks.borrow_mut();
        let slot = table.free.pop().unwrap_or_else(|| {
            table.slots.push(None);
            table.slots.len() - 1
        });
        let id = table.next_id;
        table.next_id += 1;
        let number = table.next_number;
        table.next_number += u64::from(name.is_none());
        let task = Rc::new(TaskRecord {
            future: Cell::new(Some(future)),
            waker: self.new_waker(slot, id),
            queue: self.queue.clone(),
            ticket: Cell::new(0),
            priority,
            actor,
            state: Cell::new(TaskState::Init),
            waits: RefCell::default(),
            spare: Cell::new(None),
            active_scope: Cell::new(0),
            has_throw: Cell::new(false),
            thrown: RefCell::default(),
            scopes: RefCell::default(),
            error: RefCell::default(),
            value: RefCell::default(),
            wants_value: Cell::new(false),
            handles: Cell::new(0),
            on_end: OnceCell::new(),
            name: name.map_or(TaskName::Numbered(number), TaskName::Given),
            id,
            slot,
            home: self.id,
            spawned_at,
        });
        table.slots[slot] = Some(task.clone());
        task
    }

    /// Fires `wait` at `when`: at once if that is now.
    #[inline]
    pub(crate) fn fire_at(&self, when: u64, wait: &Rc<Wait>) {
        wait.key.set(when);
        if when == self.now.get() {
            wait.fire();
        } else {
            self.set_timer(when, Timer::Wait(wait.clone()));
        }
    }

    /// Counts one step of task activity in this slot.
    #[inline]
    pub(crate) fn count_spin(&self, site: Option<Site>) {
        self.spins.set(self.spins.get() + 1);
        if self.spins.get() > self.spin_limit.get() {
            raise(self.spin_error(site));
        }
    }

    /// Runs a task or an async process until it awaits or ends.
    #[inline]
    pub(super) fn poll_task(&self, task: &Rc<TaskRecord>) {
        let Some(mut future) = task.future.take() else { return };
        *self.running.borrow_mut() = Some(task.clone());
        task.actor.make_current();
        self.count_spin(None);
        if matches!(task.state.replace(TaskState::Running), TaskState::Init) {
            // The timer of a delayed start.
            withdraw_waits(task, |_| true);
        }
        if task.has_throw.get() && !is_caught(task) {
            drop(future);
            self.end_task(task, task.thrown.take());
        } else if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(&task.waker)) {
            drop(future);
            self.end_task(task, result.err().map(TaskError::Failed));
        } else {
            task.future.set(Some(future));
            task.state.set(TaskState::Pending);
            if task.has_throw.get() {
                deliver(task);
            }
        }
        self.running.take();
    }

    /// The future has been dropped, so its guards are released before any joiner wakes.
    #[inline(never)]
    fn end_task(&self, task: &Rc<TaskRecord>, error: Option<TaskError>) {
        let failed = matches!(error, Some(TaskError::Failed(_)));
        self.retire(task, error);
        if failed {
            self.unobserved.borrow_mut().insert(task.id, task.clone());
            self.check_observable(task);
        }
    }

    fn retire(&self, task: &Rc<TaskRecord>, error: Option<TaskError>) {
        task.state.set(if error.is_some() { TaskState::Failed } else { TaskState::Returned });
        task.error.replace(error);
        task.has_throw.set(false);
        task.leave_run_queue();
        // Waits whose futures were leaked, or moved out of the task.
        withdraw_waits(task, |_| true);
        task.scopes.take();
        task.spare.take();
        let mut table = self.tasks.borrow_mut();
        table.slots[task.slot] = None;
        table.free.push(task.slot);
        drop(table);
        if let Some(hook) = task.on_end.get() {
            hook.task_ended();
        }
    }

    /// Fails the run if the task's `Err` is unobserved and no handle is left through which to observe it.
    pub(crate) fn check_observable(&self, task: &TaskRecord) {
        if task.handles.get() == 0 && self.unobserved.borrow().contains_key(&task.id) {
            let error = self.unobserved_error(task);
            self.postponed_error.borrow_mut().get_or_insert(error);
        }
    }

    /// Every task and async process that has not ended, oldest first.
    pub(crate) fn live_tasks(&self) -> Vec<Rc<TaskRecord>> {
        let mut tasks: Vec<_> = self.tasks.borrow().slots.iter().flatten().cloned().collect();
        tasks.sort_by_key(|task| task.id);
        tasks
    }

    /// Drops every timer, and every task but the one that is running.
    pub(super) fn drop_tasks(&self) {
        let running = self.running.borrow().as_ref().map(|task| task.id);
        // A destructor may spawn, so go on until nothing is left.
        loop {
            let mut tasks = self.live_tasks();
            tasks.retain(|task| Some(task.id) != running);
            if tasks.is_empty() {
                break;
            }
            // Nobody may be handed what another's guard releases.
            tasks.iter().for_each(|task| withdraw_waits(task, |_| true));
            for task in &tasks {
                drop(task.future.take());
                self.retire(task, Some(TaskError::Killed));
            }
        }
        drop(self.timers.take());
        drop(self.queue.processes.take());
        while self.queue.tasks.borrow_mut().pop().is_some() {}
    }
}

fn withdraw_waits(task: &TaskRecord, chosen: impl Fn(&Wait) -> bool) {
    let waits: Vec<_> = task.waits.borrow().iter().filter(|wait| chosen(wait)).cloned().collect();
    Wait::withdraw_all(&waits);
}

/// Whether an `interruptible` scope has been told to take the pending throw.
fn is_caught(task: &TaskRecord) -> bool {
    matches!(*task.thrown.borrow(), Some(TaskError::Interrupted(_)))
        && task.scopes.borrow().iter().any(|scope| scope.state.get() == WaitState::Fired)
}

/// Takes the task out of whatever the throw abandons, and wakes it.
fn deliver(task: &Rc<TaskRecord>) {
    let catchable = matches!(*task.thrown.borrow(), Some(TaskError::Interrupted(_)));
    let scope = task.scopes.borrow().last().cloned().filter(|_| catchable);
    task.leave_run_queue();
    withdraw_waits(task, |wait| scope.as_ref().is_none_or(|scope| wait.scope.get() == scope.key.get()));
    if let Some(scope) = scope {
        scope.fire();
    }
    task.wake();
}

impl TaskRecord {
    /// Interrupts or kills. A kill overtakes an undelivered interrupt; nothing else overtakes anything.
    pub(crate) fn throw(self: &Rc<Self>, throw: TaskError) -> bool {
        let accepted = match *self.thrown.borrow() {
            None => !self.is_done(),
            Some(TaskError::Interrupted(_)) => !self.is_done() && matches!(throw, TaskError::Killed),
            Some(_) => false,
        };
        if accepted {
            self.thrown.replace(Some(throw));
            self.has_throw.set(true);
            // A running task meets it at its next await.
            if self.state.get() != TaskState::Running {
                deliver(self);
            }
        }
        accepted
    }
}
