//! Future events: a timing wheel for the near ones, in front of an ordered map for the rest.

use std::collections::BTreeMap;

/// The latest time that can be simulated. The one after it stamps "never".
pub(crate) const LAST_TIME: u64 = u64::MAX - 1;

const BUCKETS: usize = 64 * 64;
const NIL: u32 = u32::MAX;

/// A cancelled timer stays where it is, and is dropped when met or swept.
pub(crate) trait Cancellable {
    fn is_live(&self) -> bool;
}

struct Node<T> {
    timer: Option<T>,
    next: u32,
}

pub(crate) struct Timers<T> {
    /// The first and last node of each bucket; valid only while its bit in `occupied` is set.
    buckets: Box<[[u32; 2]; BUCKETS]>,
    occupied: [u64; 64],
    occupied_words: u64,
    nodes: Vec<Node<T>>,
    free: u32,
    far: BTreeMap<(u64, u64), T>,
    far_arrivals: u64,
    /// How many far timers and nodes there may be before the cancelled ones are swept out.
    sweep_at: usize,
}

impl<T> Default for Timers<T> {
    fn default() -> Self {
        Self {
            buckets: Box::new([[0; 2]; BUCKETS]),
            occupied: [0; 64],
            occupied_words: 0,
            nodes: Vec::new(),
            free: NIL,
            far: BTreeMap::new(),
            far_arrivals: 0,
            sweep_at: BUCKETS,
        }
    }
}

impl<T: Cancellable> Timers<T> {
    #[inline]
    pub(crate) fn insert(&mut self, now: u64, when: u64, timer: T) {
        if when - now < BUCKETS as u64 {
            self.link(when as usize % BUCKETS, timer);
        } else {
            self.insert_far(when, timer);
        }
    }

    #[inline(never)]
    fn insert_far(&mut self, when: u64, timer: T) {
        self.sweep_if_due();
        self.far_arrivals += 1;
        self.far.insert((when, self.far_arrivals), timer);
    }

    #[inline]
    fn link(&mut self, bucket: usize, timer: T) {
        if self.free == NIL {
            self.make_room();
        }
        let index = self.free;
        let node = &mut self.nodes[index as usize];
        self.free = std::mem::replace(&mut node.next, NIL);
        node.timer = Some(timer);
        let [first, last] = &mut self.buckets[bucket];
        if self.occupied[bucket / 64] >> (bucket % 64) & 1 == 0 {
            *first = index;
            self.occupied[bucket / 64] |= 1 << (bucket % 64);
            self.occupied_words |= 1 << (bucket / 64);
        } else {
            self.nodes[*last as usize].next = index;
        }
        *last = index;
    }

    #[cold]
    fn make_room(&mut self) {
        self.sweep_if_due();
        if self.free == NIL {
            self.free = u32::try_from(self.nodes.len()).expect("fewer than 2^32 timers are pending");
            self.nodes.push(Node { timer: None, next: NIL });
        }
    }

    #[inline]
    fn unlink(&mut self, bucket: usize) -> Option<T> {
        if self.occupied[bucket / 64] >> (bucket % 64) & 1 == 0 {
            return None;
        }
        let index = self.buckets[bucket][0];
        let node = &mut self.nodes[index as usize];
        let next = std::mem::replace(&mut node.next, self.free);
        self.free = index;
        self.buckets[bucket][0] = next;
        self.occupied[bucket / 64] &= !(u64::from(next == NIL) << (bucket % 64));
        self.occupied_words &= !(u64::from(self.occupied[bucket / 64] == 0) << (bucket / 64));
        node.timer.take()
    }

    fn sweep_if_due(&mut self) {
        if self.far.len() + self.nodes.len() < self.sweep_at {
            return;
        }
        self.far.retain(|_, timer| timer.is_live());
        let mut live = Vec::new();
        for bucket in 0..BUCKETS {
            live.extend(std::iter::from_fn(|| self.unlink(bucket)).filter(T::is_live).map(|timer| (bucket, timer)));
        }
        self.sweep_at = BUCKETS + 2 * (self.far.len() + live.len());
        (self.nodes, self.free) = (Vec::new(), NIL);
        for (bucket, timer) in live {
            self.link(bucket, timer);
        }
    }

    /// The first occupied bucket at or after `from`, going round.
    #[inline]
    fn next_bucket(&self, from: usize) -> Option<usize> {
        let ahead = self.occupied[from / 64] >> (from % 64);
        if ahead != 0 {
            return Some(from + ahead.trailing_zeros() as usize);
        }
        let start = from / 64 + 1;
        let words = self.occupied_words.rotate_right(start as u32);
        let word = (start + words.trailing_zeros() as usize) % 64;
        (words != 0).then(|| word * 64 + self.occupied[word].trailing_zeros() as usize)
    }

    /// The time of the first live timer.
    #[inline]
    pub(crate) fn next_time(&mut self, now: u64) -> Option<u64> {
        let here = now as usize % BUCKETS;
        let near = loop {
            let Some(bucket) = self.next_bucket(here) else { break None };
            if self.nodes[self.buckets[bucket][0] as usize].timer.as_ref().is_some_and(T::is_live) {
                break Some(now + (bucket.wrapping_sub(here) % BUCKETS) as u64);
            }
            self.unlink(bucket);
        };
        if self.far.is_empty() { near } else { near.into_iter().chain(self.next_far_time()).min() }
    }

    #[inline(never)]
    fn next_far_time(&mut self) -> Option<u64> {
        loop {
            let first = self.far.first_entry()?;
            if first.get().is_live() {
                return Some(first.key().0);
            }
            first.remove();
        }
    }

    /// The timers of `now`, in the order set: a far one was always set before a near one.
    #[inline]
    pub(crate) fn pop_due(&mut self, now: u64) -> Option<T> {
        if !self.far.is_empty()
            && let Some(first) = self.far.first_entry().filter(|first| first.key().0 == now)
        {
            return Some(first.remove());
        }
        self.unlink(now as usize % BUCKETS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Entry(u64, bool);

    impl Cancellable for Entry {
        fn is_live(&self) -> bool {
            self.1
        }
    }

    #[test]
    fn live_timers_come_out_by_time_then_arrival() {
        let (mut timers, mut model) = (Timers::default(), BTreeMap::new());
        let (mut now, mut random) = (0, 1u64);
        for arrival in 0..60_000 {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let (delay, live) = (1 + (random >> 40) % 10_000, random >> 20 & 3 != 0);
            timers.insert(now, now + delay, Entry(arrival, live));
            if live {
                model.insert((now + delay, arrival), ());
            }
            if arrival % 20 == 19 {
                now = timers.next_time(now).unwrap();
                while let Some(Entry(arrival, live)) = timers.pop_due(now) {
                    assert!(!live || model.pop_first() == Some(((now, arrival), ())));
                }
                assert!(model.first_key_value().is_none_or(|(key, ())| key.0 > now));
            }
        }
    }

    #[test]
    fn cancelled_timers_do_not_pile_up() {
        let mut timers = Timers::default();
        for delay in 1..200_000 {
            timers.insert(0, 1 + delay % 9000, Entry(0, false));
        }
        assert!(timers.nodes.len() + timers.far.len() <= BUCKETS);
        assert_eq!(timers.next_time(0), None);
    }
}
