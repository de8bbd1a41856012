//! The `Waker` of a task, for futures and combinators that are not ours.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::task::{Wake, Waker};

use super::context;
use super::state::{Core, Inbox};

struct TaskWaker {
    inbox: Arc<Inbox>,
    slot: usize,
    id: u64,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if let Some(core) = context::current().filter(|core| Arc::ptr_eq(&core.inbox, &self.inbox)) {
            core.wake_by_id(self.slot, self.id);
        } else {
            self.inbox.tasks.lock().unwrap_or_else(PoisonError::into_inner).push((self.slot, self.id));
            self.inbox.has_mail.store(true, Ordering::Release);
        }
    }
}

impl Core {
    pub(super) fn new_waker(&self, slot: usize, id: u64) -> Waker {
        Arc::new(TaskWaker { inbox: self.inbox.clone(), slot, id }).into()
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
