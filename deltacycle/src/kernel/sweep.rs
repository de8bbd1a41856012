//! Running `comb` processes until none is dirty.

use super::actor::Actor;
use super::comb::CombSet;
use super::context::raise;
use super::dirty::{TRACED_ROUTE, Woken, cold, publish_plain};
use super::net::Side;
use super::state::Core;

/// Passes over the dirty processes that feedback may take, beyond one for each edge that points backwards.
pub(super) const FEEDBACK_PASSES: usize = 1000;

impl Core {
    /// `EARLY` is for a task that reads before it awaits. All changes are then noted as watched, so that a wait which
    /// follows behaves the same whether or not the task read anything first.
    #[inline]
    pub(super) fn settle_comb<const EARLY: bool>(&self) {
        let design = self.design.borrow();
        if design.comb.dirty.may_hold_any() {
            self.sweep::<EARLY>(&design.comb);
            if design.comb.dirty.may_hold_any() {
                drop(design);
                self.settle_feedback::<EARLY>();
            }
        }
    }

    /// Brings `comb` logic up to date for the task that is running. Once the kernel is done, no process runs.
    pub(crate) fn catch_up_comb(&self) {
        if !self.is_done() {
            self.settle_comb::<true>();
        }
        self.id.make_current();
    }

    #[inline]
    pub(crate) fn catch_up_if_stale(&self) {
        if Actor::current().is(self.id.with_stale_comb(true)) {
            self.catch_up_comb();
        }
    }

    /// Something dirtied a process that had already had its turn: the order is stale, or there is a loop.
    #[inline(never)]
    fn settle_feedback<const EARLY: bool>(&self) {
        let mut passes = 0;
        loop {
            let design = self.design.borrow();
            let comb = &design.comb;
            if !comb.dirty.may_hold_any() {
                return;
            }
            let exhausted = passes > FEEDBACK_PASSES + comb.back_edges;
            if comb.sort_pays() || (exhausted && comb.unsorted.get()) {
                drop(design);
                self.design.borrow_mut().comb.sort();
                passes = 0;
            } else if exhausted {
                raise(self.comb_loop_error(|| _ = self.sweep::<EARLY>(comb)));
            } else {
                let runs = self.sweep::<EARLY>(comb);
                comb.rework.set(comb.rework.get() + runs);
                passes += 1;
            }
        }
    }

    /// One pass over the dirty processes, in rank order. Returns roughly how many ran.
    #[inline(never)]
    fn sweep<const EARLY: bool>(&self, comb: &CombSet) -> usize {
        let mut runs = 0;
        comb.dirty.for_each_word(
            #[inline(always)]
            |word| {
                runs += comb.dirty.words[word].get().count_ones() as usize;
                self.sweep_word::<EARLY>(comb, word)
            },
        );
        Actor::KERNEL.make_current();
        runs
    }

    /// Runs the dirty processes of one word, and returns those that were dirtied after their turn.
    #[inline(always)]
    fn sweep_word<const EARLY: bool>(&self, comb: &CombSet, word: usize) -> u64 {
        let (dirty, processes, stamp) = (&comb.dirty, &comb.by_rank[word * 64..], self.stamp.get());
        let here = &dirty.words[word];
        let (mut pending, mut behind, mut elsewhere) = (here.take(), 0, Woken::default());
        while pending != 0 {
            let (process, bit) = (&processes[pending.trailing_zeros() as usize], pending & pending.wrapping_neg());
            pending ^= bit;
            process.actor.make_current();
            (process.body)(process.actor, word as u32, bit);
            // Only now are its writes compared, so that default-then-override wakes nobody.
            let mut woken = pending;
            for net in process.outputs.borrow_mut().iter() {
                if !EARLY && net.route() == word as u64 {
                    woken = publish_plain(net, Side::Present, stamp, woken);
                } else if !EARLY && net.route() == word as u64 | TRACED_ROUTE {
                    cold();
                    self.unreported.note(net, net.sides_differ());
                    woken = publish_plain(net, Side::Present, stamp, woken);
                } else if EARLY || !elsewhere.try_publish(dirty, &self.unreported, net, Side::Present, stamp) {
                    cold();
                    self.publish(dirty, net, Side::Present, EARLY);
                    woken |= here.take();
                }
            }
            // As a branch, so that the next process need not wait for this one's results.
            if woken != pending {
                let ahead = std::hint::black_box(bit).wrapping_neg() << 1;
                behind |= woken & !ahead;
                pending = woken & ahead;
            }
        }
        elsewhere.flush(dirty);
        behind | here.take()
    }
}
