//! The kernel's record of a task, and of each thing that it waits for.
//!
//! Waits are recorded because an interrupt or a lost race must withdraw them at that instant, and because a stalled
//! test must say what every task awaits.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::Waker;

use super::Site;
use super::actor::Actor;
use super::outcome::{Failure, TaskError, TaskState};
use super::ready::Ready;

pub(crate) type TaskFuture = Pin<Box<dyn Future<Output = Result<(), Failure>>>>;

pub(crate) enum TaskName {
    Given(Cow<'static, str>),
    Numbered(u64),
}

/// A place in the run queue, void once the task holds another ticket.
pub(crate) struct Ticket {
    pub(crate) task: Rc<TaskRecord>,
    pub(crate) number: u64,
}

/// Shared by a kernel and its tasks, so that waking one needs no current kernel.
#[derive(Default)]
pub(crate) struct RunQueue {
    pub(crate) tasks: RefCell<Ready<Ticket>>,
    /// Async processes, which run in the next delta cycle.
    pub(crate) processes: RefCell<Vec<Ticket>>,
}

/// A task, or an async process.
pub(crate) struct TaskRecord {
    pub(crate) future: Cell<Option<TaskFuture>>,
    pub(crate) waker: Waker,
    pub(crate) queue: Rc<RunQueue>,
    /// Odd while the task is queued.
    pub(crate) ticket: Cell<u64>,
    pub(crate) priority: i32,
    pub(crate) actor: Actor,
    pub(crate) state: Cell<TaskState>,
    pub(crate) waits: RefCell<Vec<Rc<Wait>>>,
    /// The last wait that ended, kept to save an allocation.
    pub(crate) spare: Cell<Option<Rc<Wait>>>,
    /// The `interruptible` scope being polled, or 0.
    pub(crate) active_scope: Cell<u64>,
    /// Whether `thrown` holds something.
    pub(crate) has_throw: Cell<bool>,
    /// An interrupt or kill that has not been delivered.
    pub(crate) thrown: RefCell<Option<TaskError>>,
    /// The open `interruptible` scopes, oldest first, each with its number as its key.
    pub(crate) scopes: RefCell<Vec<Rc<Wait>>>,
    pub(crate) error: RefCell<Option<TaskError>>,
    /// What it returned, kept only if `wants_value`.
    pub(crate) value: RefCell<Option<Box<dyn Any>>>,
    pub(crate) wants_value: Cell<bool>,
    /// How many handles could still look at `error`.
    pub(crate) handles: Cell<usize>,
    /// Set by the first join, to wake the joiners.
    pub(crate) on_end: std::cell::OnceCell<Rc<dyn EndHook>>,
    pub(crate) name: TaskName,
    pub(crate) id: u64,
    pub(crate) slot: usize,
    pub(crate) home: Actor,
    pub(crate) spawned_at: Site,
}

pub(crate) trait EndHook: Any {
    fn task_ended(&self);
}

impl TaskRecord {
    pub(crate) fn name(&self) -> Cow<'_, str> {
        match &self.name {
            TaskName::Given(name) => Cow::Borrowed(name),
            TaskName::Numbered(index) => Cow::Owned(format!("Task-{index}")),
        }
    }

    #[inline]
    pub(crate) fn is_done(&self) -> bool {
        matches!(self.state.get(), TaskState::Returned | TaskState::Failed)
    }

    #[inline]
    pub(crate) fn is_process(&self) -> bool {
        !self.actor.is_task()
    }

    /// Queues the task for the present slot, unless it is queued already.
    #[inline]
    pub(crate) fn wake(self: &Rc<Self>) {
        if self.ticket.get() & 1 == 1 || self.is_done() {
            return;
        }
        self.ticket.set(self.ticket.get() + 1);
        let ticket = Ticket { task: self.clone(), number: self.ticket.get() };
        if self.is_process() {
            self.queue.processes.borrow_mut().push(ticket);
        } else {
            self.queue.tasks.borrow_mut().push(self.priority, ticket);
        }
    }

    pub(crate) fn leave_run_queue(&self) {
        if self.ticket.get() & 1 == 1 {
            self.ticket.set(self.ticket.get() + 1);
            self.queue.tasks.borrow_mut().remove(self.id);
        }
    }

    /// Records a new wait of this task. With no source it is a timer.
    #[inline]
    pub(crate) fn begin_wait(self: &Rc<Self>, site: Site) -> Rc<Wait> {
        let wait = self.spare.take().unwrap_or_else(|| Wait::new(self.clone(), site));
        let mut waits = self.waits.borrow_mut();
        wait.state.set(WaitState::Waiting);
        wait.site.set(site);
        wait.scope.set(self.active_scope.get());
        wait.place.set(waits.len());
        waits.push(wait.clone());
        wait
    }
}

impl Ticket {
    /// The task, if this ticket is still good.
    #[inline]
    pub(crate) fn redeem(self) -> Option<Rc<TaskRecord>> {
        (self.task.ticket.get() == self.number).then(|| {
            self.task.ticket.set(self.number + 1);
            self.task
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitState {
    Waiting,
    /// Satisfied, but the task has not resumed yet.
    Fired,
    /// Withdrawn, or consumed.
    Over,
}

/// Something that tasks wait on.
pub(crate) trait WaitSource {
    /// Forgets `wait`, which is already `Over`. If it had fired, takes back whatever came with that.
    fn withdraw(&self, wait: &Wait, had_fired: bool);
    /// What the task awaits, as a noun phrase.
    fn describe(&self, wait: &Wait) -> String;
    /// The paths of the signals concerned, for a failure report.
    fn signals(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Waits of which only the first to fire counts.
pub(crate) type Race = Rc<RefCell<Vec<Rc<Wait>>>>;

pub(crate) struct Wait {
    pub(crate) task: Rc<TaskRecord>,
    pub(crate) state: Cell<WaitState>,
    /// For the source's own use; a timer keeps its deadline here.
    pub(crate) key: Cell<u64>,
    pub(crate) source: RefCell<Option<Rc<dyn WaitSource>>>,
    pub(crate) race: Cell<Option<Race>>,
    pub(crate) site: Cell<Site>,
    /// The `interruptible` scope in which it began.
    pub(crate) scope: Cell<u64>,
    /// Only a combinator's own waker; the task's is implied.
    waker: Cell<Option<Waker>>,
    /// Its index in the task's `waits`.
    place: Cell<usize>,
}

impl Wait {
    #[cold]
    pub(crate) fn new(task: Rc<TaskRecord>, site: Site) -> Rc<Self> {
        Rc::new(Self {
            task,
            state: Cell::new(WaitState::Waiting),
            key: Cell::new(0),
            source: RefCell::new(None),
            race: Cell::new(None),
            site: Cell::new(site),
            scope: Cell::new(0),
            waker: Cell::new(None),
            place: Cell::new(0),
        })
    }

    #[inline]
    pub(crate) fn is_waiting(&self) -> bool {
        matches!(self.state.get(), WaitState::Waiting)
    }

    #[inline]
    pub(crate) fn set_source(&self, source: Rc<dyn WaitSource>) {
        *self.source.borrow_mut() = Some(source);
    }

    #[inline]
    pub(crate) fn listen(&self, waker: &Waker) {
        self.waker.set((waker.data() != self.task.waker.data()).then(|| waker.clone()));
    }

    /// Satisfies the wait, wakes its task and withdraws its rivals. Does nothing unless it is waiting.
    #[inline]
    pub(crate) fn fire(&self) {
        if !self.is_waiting() {
            return;
        }
        self.state.set(WaitState::Fired);
        match self.waker.take() {
            None => self.task.wake(),
            Some(waker) => waker.wake(),
        }
        if let Some(race) = self.race.take() {
            self.win(&race);
        }
    }

    #[inline(never)]
    fn win(&self, race: &Race) {
        let mut rivals = race.take();
        rivals.retain(|rival| !std::ptr::eq(&**rival, self));
        Self::withdraw_all(&rivals);
    }

    /// Takes the wait off its task's list, and returns its source.
    #[inline]
    fn close(&self) -> Option<Rc<dyn WaitSource>> {
        self.state.set(WaitState::Over);
        let mut waits = self.task.waits.borrow_mut();
        waits.swap_remove(self.place.get());
        if let Some(moved) = waits.get(self.place.get()) {
            moved.place.set(self.place.get());
        }
        self.source.take()
    }

    /// Ends a wait that fired and whose task has now resumed with it.
    #[inline]
    pub(crate) fn consume(self: Rc<Self>) {
        self.close();
        if Rc::strong_count(&self) == 1 {
            let task = self.task.clone();
            task.spare.set(Some(self));
        }
    }

    /// Withdraws `waits` together: all are `Over` before any source hears of it, so none is served by another's leaving.
    pub(crate) fn withdraw_all(waits: &[Rc<Wait>]) {
        let open = waits.iter().filter(|wait| wait.state.get() != WaitState::Over);
        let closed: Vec<_> = open.map(|wait| (wait, wait.state.get() == WaitState::Fired, wait.close())).collect();
        for (wait, had_fired, source) in closed {
            wait.race.set(None);
            wait.waker.set(None);
            if let Some(source) = source {
                source.withdraw(wait, had_fired);
            }
        }
    }
}
