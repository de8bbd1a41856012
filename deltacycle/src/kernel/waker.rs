//! The `Waker` of a task, for futures and combinators that are not ours.
//!
//! Our own waits never clone it, so one waker is lent to task after task until somebody does.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, PoisonError};
use std::task::{Context, Wake, Waker};

use super::context;
use super::state::{Core, Inbox};
use super::waiter::TaskRecord;

/// Its task changes only while no clone exists.
struct TaskWaker {
    inbox: Arc<Inbox>,
    slot: AtomicU32,
    id: AtomicU64,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let (slot, id) = (self.slot.load(Ordering::Relaxed) as usize, self.id.load(Ordering::Relaxed));
        if let Some(core) = context::current().filter(|core| Arc::ptr_eq(&core.inbox, &self.inbox)) {
            core.wake_by_id(slot, id);
        } else {
            self.inbox.tasks.lock().unwrap_or_else(PoisonError::into_inner).push((slot, id));
            self.inbox.has_mail.store(true, Ordering::Release);
        }
    }
}

pub(crate) struct LentWaker {
    target: Arc<TaskWaker>,
    waker: Waker,
}

impl Core {
    /// Calls `poll` with a waker for `task`.
    #[inline(always)]
    pub(super) fn with_waker<T>(&self, task: &TaskRecord, poll: impl FnOnce(&mut Context<'_>) -> T) -> T {
        let lent = self.spare_waker.take().unwrap_or_else(|| self.new_waker());
        lent.target.slot.store(task.slot, Ordering::Relaxed);
        lent.target.id.store(task.id, Ordering::Relaxed);
        let result = poll(&mut Context::from_waker(&lent.waker));
        if Arc::strong_count(&lent.target) == 2 {
            // Another thread may have just read the target, and then dropped its clone.
            std::sync::atomic::fence(Ordering::Acquire);
            std::mem::forget(self.spare_waker.replace(Some(lent)));
        }
        result
    }

    #[cold]
    fn new_waker(&self) -> Box<LentWaker> {
        let target = Arc::new(TaskWaker { inbox: self.inbox.clone(), slot: 0.into(), id: 0.into() });
        let waker = Waker::from(target.clone());
        self.queue.lent_waker.set(waker.data());
        Box::new(LentWaker { target, waker })
    }

    fn wake_by_id(&self, slot: usize, id: u64) {
        let task = self.tasks.borrow().slots.get(slot).cloned().flatten();
        if let Some(task) = task.filter(|task| task.id == id) {
            task.wake();
        }
    }

    /// Delivers the wake-ups that came while this kernel was not current.
    #[inline]
    pub(super) fn read_inbox(&self) {
        if self.inbox.has_mail.load(Ordering::Relaxed) && self.inbox.has_mail.swap(false, Ordering::Acquire) {
            let mail = std::mem::take(&mut *self.inbox.tasks.lock().unwrap_or_else(PoisonError::into_inner));
            mail.into_iter().for_each(|(slot, id)| self.wake_by_id(slot, id));
        }
    }
}
