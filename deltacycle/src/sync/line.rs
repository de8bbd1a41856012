//! The waiting line of every semaphore, lock, pool, queue and container.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use crate::kernel::level::Demand;
use crate::kernel::waiter::Wait;

/// Waiters by (request priority, arrival), each with its amount as its key.
///
/// One that leaves stays in place until half have, so that leaving costs O(1) on average.
#[derive(Default)]
pub(super) struct Line {
    entries: RefCell<Entries>,
    waiting: Cell<usize>,
    total: Cell<u128>,
}

#[derive(Default)]
struct Entries {
    /// Priority 0, where nearly every request is.
    plain: VecDeque<Rc<Wait>>,
    ranked: BTreeMap<(i32, u64), Rc<Wait>>,
    arrivals: u64,
}

impl Entries {
    #[inline]
    fn pop_if(&mut self, accept: impl FnOnce(&Wait) -> bool) -> Option<Rc<Wait>> {
        if !self.ranked.is_empty()
            && let Some(head) = self.ranked.first_entry().filter(|head| head.key().0 < 0 || self.plain.is_empty())
        {
            return accept(head.get()).then(|| head.remove());
        }
        if accept(self.plain.front()?) { self.plain.pop_front() } else { None }
    }
}

impl Line {
    #[inline]
    pub(super) fn join(&self, wait: &Rc<Wait>, demand: Demand) {
        wait.key.set(demand.amount);
        wait.tag.set(demand.tag);
        self.waiting.set(self.waiting.get() + 1);
        self.total.set(self.total.get() + u128::from(demand.amount));
        let entries = &mut *self.entries.borrow_mut();
        if demand.priority == 0 {
            entries.plain.push_back(wait.clone());
        } else {
            entries.arrivals += 1;
            entries.ranked.insert((demand.priority, entries.arrivals), wait.clone());
        }
    }

    /// To be called for a wait that was withdrawn before it was served.
    pub(super) fn leave(&self, wait: &Wait) {
        self.count_out(wait);
        let entries = &mut *self.entries.borrow_mut();
        if entries.plain.len() + entries.ranked.len() > 2 * self.waiting.get() {
            entries.plain.retain(|wait| wait.is_waiting());
            entries.ranked.retain(|_, wait| wait.is_waiting());
        }
    }

    #[inline]
    fn count_out(&self, wait: &Wait) {
        self.waiting.set(self.waiting.get() - 1);
        self.total.set(self.total.get() - u128::from(wait.key.get()));
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.waiting.get()
    }

    /// The sum of all amounts.
    pub(super) fn total(&self) -> u128 {
        self.total.get()
    }

    /// Takes the head off the line, if it asks for no more than `available`. The caller serves it its key, and fires it.
    ///
    /// When `passing_on`, an `all_of` that could not finish has its key cleared: it is only woken, to look again.
    #[inline]
    pub(super) fn pop_fitting(&self, available: u64, passing_on: bool) -> Option<Rc<Wait>> {
        let wait = loop {
            let wait = self.entries.borrow_mut().pop_if(|head| !head.is_waiting() || head.key.get() <= available)?;
            if wait.is_waiting() {
                break wait;
            }
        };
        self.count_out(&wait);
        if passing_on && !wait.can_finish() {
            wait.key.set(0);
        }
        Some(wait)
    }
}
