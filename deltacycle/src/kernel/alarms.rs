//! What happens at the very start of a slot, before any timer: clock edges, delayed writes and inputs from outside.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::rc::Rc;

use super::timers::NO_TIME;

/// Rung with the kernel, `K`.
pub(crate) trait Alarm<K> {
    fn is_live(&self) -> bool {
        true
    }

    /// It is being dropped before its time.
    fn cancel(&self) {}

    /// Returns when to ring next, if ever. It must not set another alarm.
    fn ring(&self, kernel: &K) -> Option<u64>;
}

struct Entry<K> {
    time: u64,
    arrival: u64,
    alarm: Rc<dyn Alarm<K>>,
}

impl<K> Ord for Entry<K> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        (self.time, self.arrival).cmp(&(other.time, other.arrival))
    }
}

impl<K> PartialOrd for Entry<K> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<K> PartialEq for Entry<K> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<K> Eq for Entry<K> {}

/// A clock's entry is updated in place, so that one clock costs no queue operation at all.
pub(crate) struct Alarms<K> {
    heap: BinaryHeap<Reverse<Entry<K>>>,
    arrivals: u64,
    /// The length at which the dead are next swept out.
    sweep_at: usize,
}

impl<K> Default for Alarms<K> {
    fn default() -> Self {
        Self { heap: BinaryHeap::new(), arrivals: 0, sweep_at: 0 }
    }
}

impl<K> Alarms<K> {
    pub(crate) fn insert(&mut self, time: u64, alarm: Rc<dyn Alarm<K>>) {
        if self.heap.len() >= self.sweep_at {
            self.heap.retain(|entry| entry.0.alarm.is_live());
            self.sweep_at = 2 * self.heap.len() + 64;
        }
        self.arrivals += 1;
        self.heap.push(Reverse(Entry { time, arrival: self.arrivals, alarm }));
    }

    pub(super) fn cancel_all(self) {
        self.heap.iter().for_each(|entry| entry.0.alarm.cancel());
    }

    /// The time of the first live alarm.
    #[inline(always)]
    pub(super) fn next_time(&mut self) -> u64 {
        while let Some(Reverse(first)) = self.heap.peek() {
            if first.alarm.is_live() {
                return first.time;
            }
            self.drop_first();
        }
        NO_TIME
    }

    #[inline(never)]
    fn drop_first(&mut self) {
        self.heap.pop();
    }

    /// Rings the alarms of `now`, in the order first set.
    #[inline(always)]
    pub(super) fn ring_due(&mut self, now: u64, kernel: &K) {
        while self.heap.peek().is_some_and(|first| first.0.time <= now) {
            self.ring_first(kernel);
        }
    }

    #[inline(never)]
    fn ring_first(&mut self, kernel: &K) {
        let Some(mut first) = self.heap.peek_mut() else { return };
        match first.0.alarm.ring(kernel) {
            Some(time) => first.0.time = time,
            None => drop(PeekMut::pop(first)),
        }
    }
}
