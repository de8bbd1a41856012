//! A task, and its place in the run queue.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Waker;

use super::Wait;
use super::open::Waits;
use crate::kernel::Site;
use crate::kernel::actor::Actor;
use crate::kernel::outcome::{Failure, TaskError, TaskState};
use crate::kernel::ready::Ready;

pub(crate) type TaskFuture = Pin<Box<dyn Future<Output = Result<(), Failure>>>>;

#[derive(Default)]
pub(crate) enum Content {
    /// It is being polled, or has ended with nothing to keep.
    #[default]
    Empty,
    Future(TaskFuture),
    /// What it returned.
    Value(Box<dyn Any>),
}

pub(crate) enum TaskName {
    Given(&'static str),
    /// The default, unless `Cold::name` is set.
    Numbered(u64),
}

/// A place in the run queue, void once the task holds another ticket.
pub(crate) struct Ticket {
    pub(crate) task: Rc<TaskRecord>,
    number: u32,
}

/// Shared by a kernel and its tasks, so that waking one needs no current kernel.
pub(crate) struct RunQueue {
    pub(crate) tasks: Ready<Ticket>,
    /// Async processes, which run in the next delta cycle.
    pub(crate) processes: RefCell<VecDeque<Ticket>>,
    pub(crate) has_processes: Cell<bool>,
    /// The kernel's id.
    pub(crate) home: Actor,
    /// Identifies the waker with which the running task is being polled.
    pub(crate) lent_waker: Cell<*const ()>,
}

impl RunQueue {
    pub(crate) fn new(home: Actor) -> Self {
        Self {
            tasks: Ready::default(),
            processes: RefCell::default(),
            has_processes: Cell::new(false),
            home,
            lent_waker: Cell::new(std::ptr::null()),
        }
    }
}

/// A task, or an async process.
pub(crate) struct TaskRecord {
    pub(crate) content: Cell<Content>,
    pub(crate) queue: Rc<RunQueue>,
    /// Odd while the task is queued.
    pub(crate) ticket: Cell<u32>,
    pub(crate) priority: i32,
    pub(crate) actor: Actor,
    pub(crate) state: Cell<TaskState>,
    pub(crate) waits: RefCell<Waits>,
    /// Whether `Cold::thrown` holds something.
    pub(crate) has_throw: Cell<bool>,
    /// Whether its value is to be kept.
    pub(crate) wants_value: Cell<bool>,
    /// How many handles could still look at its error.
    pub(crate) handles: Cell<u32>,
    pub(crate) name: TaskName,
    pub(crate) id: u64,
    pub(crate) slot: u32,
    pub(crate) spawned_at: Site,
    pub(crate) cold: OnceCell<Box<Cold>>,
}

#[derive(Default)]
pub(crate) struct Cold {
    /// The `interruptible` scope being polled, or 0.
    pub(crate) active_scope: Cell<u64>,
    /// The open `interruptible` scopes, oldest first, each with its number as its key.
    pub(crate) scopes: RefCell<Vec<Rc<Wait>>>,
    /// An interrupt or kill that has not been delivered.
    pub(crate) thrown: RefCell<Option<TaskError>>,
    pub(crate) error: OnceCell<TaskError>,
    /// Set by the first join, or by its group.
    pub(crate) on_end: OnceCell<Rc<dyn EndHook>>,
    pub(crate) name: OnceCell<Box<str>>,
}

pub(crate) trait EndHook: Any {
    fn task_ended(&self, task: &Rc<TaskRecord>);
}

impl TaskRecord {
    pub(crate) fn name(&self) -> Cow<'_, str> {
        match (self.cold.get().and_then(|cold| cold.name.get()), &self.name) {
            (Some(name), _) => Cow::Borrowed(name),
            (None, TaskName::Given(name)) => Cow::Borrowed(name),
            (None, TaskName::Numbered(index)) => Cow::Owned(format!("Task-{index}")),
        }
    }

    pub(crate) fn cold(&self) -> &Cold {
        self.cold.get_or_init(Box::default)
    }

    /// Takes the future of a live task, to poll it.
    #[inline(always)]
    pub(crate) fn take_future(&self) -> TaskFuture {
        match self.content.take() {
            Content::Future(future) => future,
            other => {
                // Dropping it here would keep the whole value on the stack in the usual case too.
                std::mem::forget(other);
                unreachable!("only a live task is queued")
            }
        }
    }

    /// Why it ended without a value.
    #[inline]
    pub(crate) fn error(&self) -> Option<&TaskError> {
        self.cold.get()?.error.get()
    }

    #[inline]
    pub(crate) fn home(&self) -> Actor {
        self.queue.home
    }

    #[inline]
    pub(crate) fn is_done(&self) -> bool {
        matches!(self.state.get(), TaskState::Returned | TaskState::Failed)
    }

    #[inline]
    pub(crate) fn is_process(&self) -> bool {
        !self.actor.is_task()
    }

    /// Whether the task is running, and `waker` is the one that it was given.
    #[inline]
    pub(crate) fn is_woken_by(&self, waker: &Waker) -> bool {
        waker.data() == self.queue.lent_waker.get() && matches!(self.state.get(), TaskState::Running)
    }

    /// Queues the task for the present slot, unless it is queued already.
    #[inline(always)]
    pub(crate) fn wake(self: &Rc<Self>) {
        if self.ticket.get() & 1 == 1 || self.is_done() {
            return;
        }
        let number = self.ticket.get() + 1;
        self.ticket.set(number);
        if self.is_process() {
            self.queue_process();
        } else {
            self.queue.tasks.push(self.priority, Ticket { task: self.clone(), number });
        }
    }

    #[inline(never)]
    fn queue_process(self: &Rc<Self>) {
        self.queue.has_processes.set(true);
        self.queue.processes.borrow_mut().push_back(Ticket { task: self.clone(), number: self.ticket.get() });
    }

    pub(crate) fn leave_run_queue(&self) {
        if self.ticket.get() & 1 == 1 {
            self.ticket.set(self.ticket.get().wrapping_add(1));
            self.queue.tasks.remove(self.id);
        }
    }

    /// Records a new wait of this task. With no source it is a timer.
    #[inline(always)]
    pub(crate) fn begin_wait(self: &Rc<Self>, site: Site) -> Rc<Wait> {
        let unused = self.waits.borrow_mut().own.as_ref().filter(|own| Wait::is_unused(own)).cloned();
        let wait = unused.unwrap_or_else(|| self.new_wait(site));
        wait.open(site, self.cold.get().map_or(0, |cold| cold.active_scope.get()));
        wait
    }

    /// Its own wait, if that is free and would be in no scope, race or combinator.
    #[inline(always)]
    pub(crate) fn plain_wait(&self) -> Option<Rc<Wait>> {
        let is_plain = |own: &&Rc<Wait>| Wait::is_unused(own) && !own.has_cold() && self.cold_is_quiet();
        self.waits.try_borrow().ok()?.own.as_ref().filter(is_plain).cloned()
    }

    #[inline(always)]
    fn cold_is_quiet(&self) -> bool {
        self.cold.get().is_none_or(|cold| cold.active_scope.get() == 0 && !self.has_throw.get())
    }

    #[cold]
    fn new_wait(self: &Rc<Self>, site: Site) -> Rc<Wait> {
        let wait = Wait::new(self.clone(), site);
        wait.place.set(self.waits.borrow_mut().add(&wait));
        wait
    }
}

impl Ticket {
    /// The task, if this ticket is still good.
    #[inline]
    pub(crate) fn redeem(self) -> Option<Rc<TaskRecord>> {
        if self.task.ticket.get() != self.number {
            return None;
        }
        self.task.ticket.set(self.number.wrapping_add(1));
        Some(self.task)
    }
}
