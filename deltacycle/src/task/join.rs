//! Waiting for a task to end, and getting its value.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use super::reference::TaskRef;
use crate::kernel::block::{Block, Enlisted};
use crate::kernel::context::{misuse, raise};
use crate::kernel::state::Core;
use crate::kernel::wait_list::WaitList;
use crate::kernel::waiter::{EndHook, TaskRecord, Wait, WaitSource};
use crate::kernel::{Site, TaskError};

/// The owner's handle to a spawned task. Await it for the task's value; drop it and the task runs on.
///
/// It derefs to a [`TaskRef`], which has the rest: the name, the state, `interrupt` and `kill`.
pub struct Task<T> {
    join: Join,
    value: PhantomData<fn() -> T>,
}

impl<T: 'static> Task<T> {
    #[inline]
    pub(super) fn new(task: Rc<TaskRecord>) -> Self {
        task.wants_value.set(true);
        let site = task.spawned_at;
        Self { join: Join::new(TaskRef::new(task), site), value: PhantomData }
    }

    /// A handle that can be cloned and given to other tasks.
    #[must_use]
    pub fn to_ref(&self) -> TaskRef {
        TaskRef::clone(self)
    }

    /// What the task returned.
    ///
    /// # Errors
    /// If it failed, or was interrupted or killed.
    ///
    /// # Panics
    /// If it is not [done](TaskRef::is_done), or its value has been taken by awaiting it.
    #[track_caller]
    pub fn result(&self) -> Result<T, TaskError>
    where
        T: Clone,
    {
        if let Some(error) = self.error() {
            return Err(error);
        }
        let value = self.0.value.borrow().as_ref().and_then(|value| value.downcast_ref()).cloned();
        value.map_or_else(|| self.value_is_gone(Location::caller()), Ok)
    }

    /// The value, if the task has returned one and it is still here.
    pub(crate) fn take_value(&self) -> Option<T> {
        Some(*self.0.value.take()?.downcast().ok()?)
    }

    fn value_is_gone(&self, site: Site) -> ! {
        misuse(format!("the value of task `{}` was taken already", self.name()), "keep what the first await gave", site)
    }
}

impl<T> Deref for Task<T> {
    type Target = TaskRef;

    fn deref(&self) -> &TaskRef {
        &self.join.block.task
    }
}

impl<T: 'static> Future for Task<T> {
    type Output = Result<T, TaskError>;

    #[track_caller]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let site = Location::caller();
        self.join.block.site = site;
        Pin::new(&mut self.join).poll(cx).map_ok(|()| self.take_value().unwrap_or_else(|| self.value_is_gone(site)))
    }
}

impl<T> Drop for Task<T> {
    #[inline]
    fn drop(&mut self) {
        self.0.wants_value.set(false);
        drop(self.0.value.take());
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        TaskRef::fmt(self, f)
    }
}

impl TaskRef {
    /// Waits until the task has ended and released its guards. This counts as observing a failure.
    #[track_caller]
    pub fn join(&self) -> Join {
        Join::new(self.clone(), Location::caller())
    }
}

/// The wait that [`TaskRef::join`] returns.
#[must_use = "a wait does nothing until it is awaited"]
pub struct Join {
    pub(crate) block: JoinBlock,
    enlisted: Enlisted,
}

impl Join {
    #[inline]
    fn new(task: TaskRef, site: Site) -> Self {
        Self { block: JoinBlock { task, site }, enlisted: Enlisted::default() }
    }
}

impl Future for Join {
    type Output = Result<(), TaskError>;

    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        let this = self.get_mut();
        this.enlisted.poll(&mut this.block, cx)
    }
}

impl fmt::Debug for Join {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Join").field(&self.block.task).finish()
    }
}

pub(crate) struct JoinBlock {
    task: TaskRef,
    site: Site,
}

impl Block for JoinBlock {
    type Output = Result<(), TaskError>;

    fn site(&self) -> Site {
        self.site
    }

    fn try_now(&mut self, core: &Core) -> Option<Self::Output> {
        if !core.id.is(self.task.0.home) {
            raise(core.foreign_error("a task", Some(self.site)));
        }
        self.task.is_done().then(|| self.task.error().map_or(Ok(()), Err))
    }

    fn enlist(&mut self, _: &Core, wait: &Rc<Wait>) {
        let joiners = Joiners::of(&self.task.0);
        joiners.waiting.push(wait, ());
        wait.set_source(joiners);
    }

    fn resume(&mut self, _: &Wait) -> Self::Output {
        self.task.error().map_or(Ok(()), Err)
    }
}

/// Those who wait for one task.
struct Joiners {
    name: String,
    waiting: WaitList,
}

impl Joiners {
    fn of(task: &TaskRecord) -> Rc<Self> {
        let hook = task.on_end.get_or_init(|| Rc::new(Self { name: task.name().into(), waiting: WaitList::default() }));
        (hook.clone() as Rc<dyn Any>).downcast().expect("the only end hook is the joiners")
    }
}

impl EndHook for Joiners {
    fn task_ended(&self) {
        self.waiting.fire_where(|_, ()| true);
    }
}

impl WaitSource for Joiners {
    fn withdraw(&self, _: &Wait, _: bool) {
        self.waiting.note_withdrawal();
    }

    fn describe(&self, _: &Wait) -> String {
        format!("the end of task `{}`", self.name)
    }
}
