//! The hook through which waveforms and coverage see a run.

use std::rc::Rc;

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
    /// The nets flagged `TRACED` that were written with a new value since the last call. Some may have changed back.
    pub(crate) changed: &'a [Rc<Net>],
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
