//! Future events: a timing wheel for the near ones, in front of an ordered map for the rest.

use std::collections::BTreeMap;

/// The latest time that can be simulated. The one after it stamps "never".
pub(crate) const LAST_TIME: u64 = u64::MAX - 1;

const BUCKETS: usize = 64 * 64;
/// A list this large is freed rather than reused, unless it was well filled.
const LARGE: usize = 256;

/// A cancelled timer stays where it is, and is dropped when met or swept.
pub(crate) trait Cancellable {
    fn is_live(&self) -> bool;
}

pub(crate) struct Timers<T> {
    /// By time modulo their number. Only an occupied bucket holds memory.
    buckets: Box<[Vec<T>; BUCKETS]>,
    occupied: [u64; 64],
    occupied_words: u64,
    /// Emptied lists. The latest is reused first, as it is still in the cache.
    spares: Vec<Vec<T>>,
    far: BTreeMap<(u64, u64), T>,
    /// No far timer is earlier.
    far_from: u64,
    far_arrivals: u64,
    /// How many more timers there may be before the cancelled ones are swept out.
    headroom: usize,
}

impl<T> Default for Timers<T> {
    fn default() -> Self {
        let buckets: Box<[Vec<T>]> = std::iter::repeat_with(Vec::new).take(BUCKETS).collect();
        Self {
            buckets: buckets.try_into().unwrap_or_else(|_| unreachable!("the length is right")),
            occupied: [0; 64],
            occupied_words: 0,
            spares: Vec::new(),
            far: BTreeMap::new(),
            far_from: u64::MAX,
            far_arrivals: 0,
            headroom: BUCKETS,
        }
    }
}

impl<T: Cancellable> Timers<T> {
    #[inline(always)]
    pub(crate) fn insert(&mut self, now: u64, when: u64, timer: T) {
        self.headroom -= 1;
        if self.headroom == 0 {
            self.sweep();
        }
        if when - now >= BUCKETS as u64 {
            return self.insert_far(when, timer);
        }
        let index = when as usize % BUCKETS;
        let bucket = &mut self.buckets[index];
        if bucket.capacity() == 0 {
            self.occupied[index / 64] |= 1 << (index % 64);
            self.occupied_words |= 1 << (index / 64);
            if let Some(spare) = self.spares.pop() {
                *bucket = spare;
            }
        }
        bucket.push(timer);
    }

    #[inline(never)]
    fn insert_far(&mut self, when: u64, timer: T) {
        self.far_arrivals += 1;
        self.far_from = self.far_from.min(when);
        self.far.insert((when, self.far_arrivals), timer);
    }

    #[inline(always)]
    fn take_bucket(&mut self, index: usize) -> Vec<T> {
        self.occupied[index / 64] &= !(1 << (index % 64));
        self.occupied_words &= !(u64::from(self.occupied[index / 64] == 0) << (index / 64));
        std::mem::take(&mut self.buckets[index])
    }

    #[cold]
    fn sweep(&mut self) {
        self.far.retain(|_, timer| timer.is_live());
        let mut live = self.far.len();
        for index in 0..BUCKETS {
            self.buckets[index].retain(T::is_live);
            live += self.buckets[index].len();
            if self.buckets[index].is_empty() {
                self.take_bucket(index);
            }
        }
        self.headroom = BUCKETS + live;
    }

    /// The first occupied bucket at or after `from`, going round.
    #[inline(always)]
    fn next_bucket(&self, from: usize) -> Option<usize> {
        let ahead = self.occupied[from / 64] >> (from % 64);
        if ahead != 0 {
            return Some((from + ahead.trailing_zeros() as usize) % BUCKETS);
        }
        let start = from / 64 + 1;
        let words = self.occupied_words.rotate_right(start as u32);
        let word = (start + words.trailing_zeros() as usize) % 64;
        (words != 0).then(|| word * 64 + self.occupied[word].trailing_zeros() as usize % 64)
    }

    /// The time of the first live timer.
    #[inline(always)]
    pub(crate) fn next_time(&mut self, now: u64) -> Option<u64> {
        let here = now as usize % BUCKETS;
        if let Some(index) = self.next_bucket(here) {
            let near = now + (index.wrapping_sub(here) % BUCKETS) as u64;
            if near <= self.far_from && self.buckets[index].last().is_some_and(T::is_live) {
                return Some(near);
            }
        }
        self.search(now)
    }

    /// `next_time`, past cancelled timers and among the far ones.
    #[inline(never)]
    fn search(&mut self, now: u64) -> Option<u64> {
        while let Some(first) = self.far.first_entry().filter(|first| !first.get().is_live()) {
            first.remove();
        }
        let far = self.far.first_key_value().map(|(key, _)| key.0);
        self.far_from = far.unwrap_or(u64::MAX);
        let here = now as usize % BUCKETS;
        while let Some(index) = self.next_bucket(here) {
            while self.buckets[index].pop_if(|timer| !timer.is_live()).is_some() {}
            if !self.buckets[index].is_empty() {
                return Some(self.far_from.min(now + (index.wrapping_sub(here) % BUCKETS) as u64));
            }
            self.take_bucket(index);
        }
        far
    }

    /// The timers of `now`, in the order set. Give the list back to `recycle`.
    #[inline(always)]
    pub(crate) fn take_due(&mut self, now: u64) -> Vec<T> {
        let mut due = self.take_bucket(now as usize % BUCKETS);
        if self.far_from <= now {
            self.prepend_far(now, &mut due);
        }
        self.headroom += due.len();
        due
    }

    /// A far timer was always set before a near one of the same time.
    #[inline(never)]
    fn prepend_far(&mut self, now: u64, due: &mut Vec<T>) {
        if due.capacity() == 0 {
            *due = self.spares.pop().unwrap_or_default();
        }
        let near = due.len();
        while let Some(first) = self.far.first_entry().filter(|first| first.key().0 <= now) {
            due.push(first.remove());
        }
        due.rotate_left(near);
        self.far_from = self.far.first_key_value().map_or(u64::MAX, |(key, _)| key.0);
    }

    /// Takes back an emptied list, which had held `used` timers.
    #[inline(always)]
    pub(crate) fn recycle(&mut self, list: Vec<T>, used: usize) {
        if (1..=LARGE + 4 * used).contains(&list.capacity()) {
            self.spares.push(list);
        }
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
                for Entry(arrival, live) in timers.take_due(now) {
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
        assert!(timers.buckets.iter().map(Vec::len).sum::<usize>() + timers.far.len() <= BUCKETS + 1);
        assert_eq!(timers.next_time(0), None);
    }
}
