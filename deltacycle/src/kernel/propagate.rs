//! Telling the rest of the design that a net has changed.

use std::hint::select_unpredictable;
use std::rc::Rc;

use super::actor::Actor;
use super::comb::CombSet;
use super::context;
use super::net::{Condition, Keep, Net, Side, flag};
use super::state::Core;
use super::waiter::Wait;

/// Publishes side `from` of a net that has no flags, and adds the readers that this wakes to `woken`.
/// Whether data changed is as good as random, so nothing here branches on it.
#[inline(always)]
pub(super) fn publish_plain(net: &Net, from: Side, stamp: u64, woken: u64) -> u64 {
    let (new, last_change) = (net.word(from).get(), net.stamp.get());
    let old = net.word(from.other()).replace(new);
    if last_change != stamp {
        net.prev.set(old);
    }
    net.stamp.set(select_unpredictable(old != new, stamp, last_change));
    select_unpredictable(old != new, woken | net.fan_mask.get(), woken)
}

/// Readers to wake in one word of the dirty set. Neighbouring nets mostly share a word, so they gather in a register.
#[derive(Clone, Copy, Default)]
pub(super) struct Woken {
    word: u64,
    mask: u64,
}

impl Woken {
    #[inline(always)]
    pub(super) fn flush(&mut self, comb: &CombSet) {
        if self.mask != 0 {
            comb.mark(self.word as u32, std::mem::take(&mut self.mask));
        }
    }

    /// Publishes side `from` of any net.
    #[inline(always)]
    pub(super) fn publish(&mut self, core: &Core, comb: &CombSet, net: &Rc<Net>, from: Side, stamp: u64) {
        if net.route() != self.word {
            cold();
            if net.flags() != 0 {
                core.publish(comb, net, from, false);
                return;
            } else if net.fan_mask.get() == 0 {
                // With no readers it may as well follow its neighbours, and spare the next visit this detour.
                net.set_fan_word(self.word as u32);
            } else {
                self.flush(comb);
                self.word = net.route();
            }
        }
        self.mask = publish_plain(net, from, stamp, self.mask);
    }
}

/// Marks a branch as rare, which also keeps it a branch: the CPU can guess past that, but not past a `cmov`.
#[cold]
#[inline(always)]
pub(crate) fn cold() {}

/// Publishes the running task's write to a net that tasks are known to drive.
///
/// All but the commonest case leaves by a tail call, so that this needs no stack frame.
#[inline(never)]
pub(crate) fn publish_task_write(net: &Rc<Net>) {
    if net.has(flag::WAITERS | flag::STORE | flag::TRACED | flag::TOUCHED) {
        return publish_unusual_task_write(net);
    }
    if net.word(Side::Next).get() == net.present() {
        return;
    }
    if context::peek(|core| core.try_plain_task_write(net)) != Some(true) {
        publish_unusual_task_write(net);
    } else if net.fan_mask.get() != 0 {
        wake_readers_of_task_write(net);
    }
}

#[inline(never)]
fn publish_unusual_task_write(net: &Rc<Net>) {
    context::with_current(|core| core.task_wrote(net));
}

#[inline(never)]
fn wake_readers_of_task_write(net: &Net) {
    context::peek(|core| {
        core.design.borrow().comb.mark_readers(net);
        core.note_task_activity();
    });
}

impl Core {
    /// Publishes side `from` of any net, and returns whether it changed. `watch` treats the net as watched.
    #[inline]
    pub(super) fn publish(&self, comb: &CombSet, net: &Rc<Net>, from: Side, watch: bool) -> bool {
        let changed = net.word(from).get() != net.word(from.other()).get();
        if changed {
            self.publish_change(comb, net, from, watch);
        }
        changed
    }

    #[inline(never)]
    fn publish_change(&self, comb: &CombSet, net: &Rc<Net>, from: Side, watch: bool) {
        let old = net.word(from.other()).replace(net.word(from).get());
        let mut flags = net.flags() & !flag::BY_TASK;
        let keep = Keep {
            prev: net.stamp.replace(self.stamp.get()) != self.stamp.get(),
            settled: (watch || flags & flag::WATCHED != 0) && flags & flag::TOUCHED == 0,
        };
        if keep.prev {
            net.prev.set(old);
        }
        if keep.settled {
            flags |= flag::TOUCHED;
            self.touched.borrow_mut().push((net.clone(), old));
        }
        if flags & (flag::TRACED | flag::UNREPORTED) == flag::TRACED {
            flags |= flag::UNREPORTED;
            self.unreported.borrow_mut().push(net.clone());
        }
        net.lower(flag::BY_TASK);
        net.raise(flags);
        comb.mark_readers(net);
        if flags & flag::STORE != 0
            && let Some(store) = net.store()
        {
            store.publish(from, keep);
        }
    }

    /// The first steps of `task_wrote`, for a changed net that needs none of the rarer ones. False if it did nothing.
    #[inline(always)]
    fn try_plain_task_write(&self, net: &Rc<Net>) -> bool {
        let Ok(mut touched) = self.touched.try_borrow_mut() else { return false };
        let old = net.word(Side::Next).get();
        if touched.len() == touched.capacity() {
            return false;
        }
        touched.push((net.clone(), old));
        net.word(Side::Next).set(net.present());
        net.raise(flag::TOUCHED | flag::BY_TASK);
        if net.stamp.replace(self.stamp.get()) != self.stamp.get() {
            net.prev.set(old);
        }
        self.unsettled.set(true);
        true
    }

    /// Publishes a write to the present side that the kernel made itself, such as a clock's.
    #[inline]
    pub(crate) fn kernel_wrote(&self, net: &Rc<Net>) {
        self.publish(&self.design.borrow().comb, net, Side::Present, false);
        self.unsettled.set(true);
    }

    /// Has a write to the next side applied with the present delta cycle's other deferred writes.
    pub(crate) fn defer(&self, net: &Rc<Net>) {
        self.deferred.borrow_mut().push(net.clone());
        self.unsettled.set(true);
    }

    /// Publishes a task's write to the present side, and checks the waiting tasks there and then.
    #[inline]
    pub(crate) fn task_wrote(&self, net: &Rc<Net>) {
        let old = net.word(Side::Next).get();
        // Always watched, so that a wait which begins later in this turn still sees the edge that flops will see.
        let changed = self.publish(&self.design.borrow().comb, net, Side::Present, true);
        if changed {
            net.raise(flag::BY_TASK);
            self.note_task_activity();
        }
        if net.has(flag::WAITERS) {
            check_waiters(net, old, changed, |wait, condition| !waits_for_settled(wait, condition));
        }
    }

    #[inline]
    pub(super) fn note_task_activity(&self) {
        self.unsettled.set(true);
        self.id.with_stale_comb(true).make_current();
    }

    /// What a read must do first when the current actor watches reads.
    pub(crate) fn before_read(&self, actor: Actor, net: &Rc<Net>) {
        if actor.is_task() {
            self.catch_up_comb();
        } else {
            self.adopt_net(net, None);
            self.design.borrow().comb.learn_read(actor, net);
        }
    }
}

/// Whether a waiter sees only settled levels, whoever writes: as a process does, and a sample.
#[inline]
pub(super) fn waits_for_settled(wait: &Wait, condition: &Condition) -> bool {
    wait.task.is_process() || matches!(condition, Condition::Sample(..))
}

/// Fires those `concerned` waiters of `net` whose condition its step from `old` meets.
#[inline(never)]
pub(super) fn check_waiters(net: &Net, old: u64, changed: bool, concerned: impl Fn(&Wait, &Condition) -> bool) {
    let (waiters, new) = (&net.cold().waiters, net.present());
    waiters.fire_where(|wait, condition| {
        concerned(wait, condition)
            && match condition {
                Condition::Change => changed,
                Condition::Edges(edge, remaining) => {
                    *remaining -= u64::from(changed && edge.occurs(old, new));
                    *remaining == 0
                }
                Condition::Predicate(holds) => holds(),
                Condition::Sample(edge, record) => (changed && edge.occurs(old, new)).then(&**record).is_some(),
            }
    });
    if waiters.is_empty() {
        net.lower(flag::WAITERS);
    }
}
