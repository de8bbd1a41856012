//! The protocol that every kernel wait follows, so that awaiting, racing and withdrawing are written once.

use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::task::{Context, Poll};

use super::Site;
use super::context;
use super::level::Need;
use super::state::Core;
use super::waiter::{TaskRecord, Wait, WaitState};

/// Something that a task can block on.
pub(crate) trait Block {
    type Output;

    /// Where the user asked for it.
    fn site(&self) -> Site;

    /// Completes without blocking, if that is possible.
    fn try_now(&mut self, core: &Core) -> Option<Self::Output>;

    /// Arranges for `wait` to fire. It is called again if the wait was withdrawn but the future lives on.
    fn enlist(&mut self, core: &Core, wait: &Rc<Wait>);

    /// Completes, now that `wait` has fired and its task runs.
    fn resume(&mut self, wait: &Wait) -> Self::Output;

    /// The state that it waits for, if that is something an `all_of` can look at. `None` for a happening, such as
    /// an edge, which counts as ready once it has fired.
    fn need(&self, _core: &Core) -> Option<Need> {
        None
    }
}

/// The kernel and the task that are polling a future made at `site`, or `None` if the task must first yield to an
/// interrupt of its own making.
#[inline]
pub(crate) fn begin_await(site: Site, cx: &Context<'_>) -> Option<(Rc<Core>, Rc<TaskRecord>)> {
    let core = context::current();
    let task = core.as_ref().and_then(|core| core.running.borrow().clone());
    let (Some(core), Some(task)) = (core, task) else { outside_task(site) };
    may_await(&core, &task, site, cx).then_some((core, task))
}

#[inline(always)]
fn may_await(core: &Core, task: &TaskRecord, site: Site, cx: &Context<'_>) -> bool {
    core.count_spin(Some(site));
    if task.has_throw.get() {
        cx.waker().wake_by_ref();
    }
    !task.has_throw.get()
}

#[cold]
fn outside_task(site: Site) -> ! {
    context::no_kernel(&format!("the wait at {site}"))
}

/// A future's hold on its wait. Dropping it withdraws the wait.
///
/// `drop` alone empties it, which keeps the drop of every future small enough to inline.
#[derive(Default)]
pub(crate) struct Enlisted(ManuallyDrop<Option<Rc<Wait>>>);

impl Enlisted {
    #[inline(always)]
    pub(crate) fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    /// Takes on a wait that has begun. It must be idle.
    #[inline(always)]
    pub(crate) fn hold(&mut self, wait: Rc<Wait>) {
        std::mem::forget(self.0.replace(wait));
    }

    #[inline(always)]
    pub(crate) fn poll<B: Block>(&mut self, block: &mut B, cx: &Context<'_>) -> Poll<B::Output> {
        match self.0.take_if(|wait| matches!(wait.state.get(), WaitState::Fired)) {
            Some(wait) => {
                let output = block.resume(&wait);
                wait.consume();
                Poll::Ready(output)
            }
            None => self.begin(block, cx),
        }
    }

    #[inline(never)]
    fn begin<B: Block>(&mut self, block: &mut B, cx: &Context<'_>) -> Poll<B::Output> {
        if self.0.is_some() && self.keeps_waiting(cx) {
            return Poll::Pending;
        }
        let Some(core) = context::current() else { outside_task(block.site()) };
        let Some(task) = &*core.running.borrow() else { outside_task(block.site()) };
        if !may_await(&core, task, block.site(), cx) {
            return Poll::Pending;
        }
        if let Some(output) = block.try_now(&core) {
            return Poll::Ready(output);
        }
        let wait = self.0.insert(task.begin_wait(block.site()));
        wait.listen(cx.waker());
        block.enlist(&core, wait);
        Poll::Pending
    }

    /// Polled again before its wait has fired. A wait that was withdrawn meanwhile is let go.
    #[cold]
    fn keeps_waiting(&mut self, cx: &Context<'_>) -> bool {
        self.0.take_if(|wait| !wait.is_waiting());
        self.0.as_ref().inspect(|wait| wait.listen(cx.waker())).is_some()
    }
}

impl Drop for Enlisted {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(wait) = self.0.take() {
            withdraw(wait);
        }
    }
}

#[inline(never)]
fn withdraw(wait: Rc<Wait>) {
    Wait::withdraw_all(&[wait]);
}
