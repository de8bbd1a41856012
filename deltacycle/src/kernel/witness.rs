//! Noting which line changed a net, for the report of a failure.

use std::cell::Cell;

use super::Site;
use super::actor::Actor;
use super::net::{Net, Side};

/// A witnessed net keeps its gate shut, so every write takes the slow path and is noted there.
#[derive(Default)]
pub(crate) struct Witness {
    latest: Cell<Option<Write>>,
    /// The write behind the last change before `latest`.
    changing: Cell<Option<Site>>,
}

/// Whether a write changes anything shows only later, so it comes with the state that it found.
#[derive(Clone, Copy)]
struct Write {
    site: Site,
    side: Side,
    found: (u64, u64),
}

fn published(net: &Net, written: Side) -> (u64, u64) {
    (net.stamp.get(), net.word(written.other()).get())
}

impl Witness {
    pub(super) fn note(&self, net: &Net, site: Site, side: Side) {
        self.changing.set(self.changing(net));
        self.latest.set(Some(Write { site, side, found: published(net, side) }));
    }

    fn changing(&self, net: &Net) -> Option<Site> {
        let took_effect = |write: &Write| write.found != published(net, write.side);
        self.latest.get().filter(took_effect).map(|write| write.site).or(self.changing.get())
    }
}

impl Net {
    /// Notes its writes from now on.
    pub(crate) fn call_witness(&self) {
        self.cold().driver.set(self.driver());
        self.gate.set(Actor::NOBODY);
        self.cold().witness.get_or_init(Box::default);
    }

    pub(super) fn witness(&self) -> Option<&Witness> {
        self.existing_cold()?.witness.get().map(|witness| &**witness)
    }

    /// Calls `claim` for a write that is delayed, and so not to be noted until it arrives.
    pub(crate) fn unwitnessed(&self, claim: impl FnOnce()) {
        let before = self.witness().map(|witness| (witness, witness.latest.get(), witness.changing.get()));
        claim();
        if let Some((witness, latest, changing)) = before {
            witness.latest.set(latest);
            witness.changing.set(changing);
        }
    }

    /// Notes the arrival of the delayed write that was made at `site`.
    pub(crate) fn note_arrival(&self, site: Site) {
        if let Some(witness) = self.witness() {
            witness.note(self, site, Side::Next);
        }
    }

    /// If it is witnessed: the write that last changed it or, if none has, the latest.
    pub(crate) fn decisive_write(&self) -> Option<Site> {
        let witness = self.witness()?;
        witness.changing(self).or(witness.latest.get().map(|write| write.site))
    }
}
