//! The hook through which waveforms and coverage see a run.

use std::cell::{RefCell, RefMut};

use super::error::Error;
use super::hierarchy::Hierarchy;
use super::net::Net;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The start values are in place and `comb` logic has run once; nothing else has happened.
    Start,
    /// A delta cycle's `comb` logic has settled. Reported only if some observer wants deltas.
    Delta,
    /// The slot is over, or the run ended inside it. A paused kernel that is written to has a second slot at one time.
    SlotEnd,
}

pub(crate) struct Moment<'a> {
    pub(crate) time: u64,
    pub(crate) phase: Phase,
    /// The ids of the nets flagged `TRACED` that were written with a new value since the last call. Some may be
    /// listed twice, or have changed back.
    pub(crate) changed: &'a [u32],
    pub(crate) hierarchy: &'a Hierarchy,
}

/// An observer raises `flag::TRACED` on the nets that it cares about; other nets cost nothing.
pub(crate) trait Observer {
    fn wants_deltas(&self) -> bool {
        false
    }

    fn observe(&mut self, moment: &Moment<'_>) -> Result<(), Error>;

    /// A run is about to return, however it went. `done` if the kernel can run no more.
    fn pause(&mut self, _done: bool) -> Result<(), Error> {
        Ok(())
    }
}

/// What the next moment's `changed` will be.
#[derive(Default)]
pub(super) struct Unreported(RefCell<Vec<u32>>);

impl Unreported {
    /// Lists `net` if it has `changed`, without branching on that.
    #[inline(always)]
    pub(super) fn note(&self, net: &Net, changed: bool) {
        let ids = &mut *self.0.borrow_mut();
        if ids.len() == ids.capacity() {
            make_room(ids);
        }
        let kept = ids.len() + usize::from(changed);
        ids.push(net.id.get());
        ids.truncate(kept);
    }

    pub(super) fn ids(&self) -> RefMut<'_, Vec<u32>> {
        self.0.borrow_mut()
    }
}

/// Drops repeats first, so that the list is bounded by the design's size however long a slot goes on.
#[cold]
fn make_room(ids: &mut Vec<u32>) {
    let mut seen = rustc_hash::FxHashSet::default();
    ids.retain(|&id| seen.insert(id));
    ids.reserve(ids.len() + 64);
}
