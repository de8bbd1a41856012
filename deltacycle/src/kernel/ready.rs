//! The tasks that can run in this slot, by (priority, arrival).

use std::collections::{BTreeMap, VecDeque};

/// An order of the user's choosing.
pub(crate) trait Order<T> {
    fn push(&mut self, entry: T);
    fn pop(&mut self) -> Option<T>;
    fn is_empty(&self) -> bool;
    /// Says that the entries of this task are void. They are skipped if they come up anyway.
    fn remove(&mut self, task: u64);
}

pub(crate) struct Ready<T> {
    /// Priority 0, where nearly every task lives.
    plain: VecDeque<T>,
    ranked: BTreeMap<(i32, u64), T>,
    arrivals: u64,
    /// Whether `ranked` or `custom` may hold anything.
    is_unusual: bool,
    custom: Option<Box<dyn Order<T>>>,
}

impl<T> Default for Ready<T> {
    fn default() -> Self {
        Self { plain: VecDeque::new(), ranked: BTreeMap::new(), arrivals: 0, is_unusual: false, custom: None }
    }
}

impl<T> Ready<T> {
    #[inline]
    pub(crate) fn push(&mut self, priority: i32, entry: T) {
        if priority == 0 && !self.is_unusual {
            self.plain.push_back(entry);
        } else {
            self.push_unusual(priority, entry);
        }
    }

    #[inline(never)]
    fn push_unusual(&mut self, priority: i32, entry: T) {
        if let Some(custom) = &mut self.custom {
            return custom.push(entry);
        }
        if priority == 0 {
            return self.plain.push_back(entry);
        }
        (self.arrivals, self.is_unusual) = (self.arrivals + 1, true);
        self.ranked.insert((priority, self.arrivals), entry);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T> {
        if self.is_unusual { self.pop_unusual() } else { self.plain.pop_front() }
    }

    #[inline(never)]
    fn pop_unusual(&mut self) -> Option<T> {
        if let Some(custom) = &mut self.custom {
            return custom.pop();
        }
        let Some(first) = self.ranked.first_entry() else {
            self.is_unusual = false;
            return self.plain.pop_front();
        };
        if first.key().0 < 0 || self.plain.is_empty() { Some(first.remove()) } else { self.plain.pop_front() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.plain.is_empty() && self.ranked.is_empty() && self.custom.as_ref().is_none_or(|custom| custom.is_empty())
    }

    pub(crate) fn remove(&mut self, task: u64) {
        if let Some(custom) = &mut self.custom {
            custom.remove(task);
        }
    }

    /// Hands the queue, and all that waits in it, to `order`.
    pub(crate) fn replace_order(&mut self, mut order: Box<dyn Order<T>>) {
        while let Some(entry) = self.pop() {
            order.push(entry);
        }
        (self.custom, self.is_unusual) = (Some(order), true);
    }
}
