//! A handle's memory of who has read it, which spares most reads a visit to the kernel.

use std::cell::Cell;
use std::rc::Rc;

use crate::kernel::actor::Actor;
use crate::kernel::context;
use crate::kernel::net::Net;

/// Some `comb` processes that are known to be sensitive to a net, each at its index modulo the length.
#[derive(Clone)]
pub(crate) struct Readers([Cell<Actor>; 4]);

impl Default for Readers {
    fn default() -> Self {
        Self([const { Cell::new(Actor::NOBODY) }; 4])
    }
}

impl Readers {
    #[inline(always)]
    pub(crate) fn knows(&self, actor: Actor) -> bool {
        self.0[actor.index() as usize % 4].get().is(actor)
    }

    /// Makes a `comb` process sensitive to `net`, or brings `comb` logic up to date for a task.
    #[inline(never)]
    pub(crate) fn before_read(&self, actor: Actor, net: &Rc<Net>) {
        if let Some(core) = context::current() {
            core.before_read(actor, net);
        }
        if !actor.is_task() {
            self.0[actor.index() as usize % 4].set(actor);
        }
    }
}
