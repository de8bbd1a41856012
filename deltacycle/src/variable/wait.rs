//! Waiting on a signal.

use std::fmt;
use std::panic::Location;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use super::signal::Signal;
use super::traits::OnNet;
use crate::kernel::Site;
use crate::kernel::block::{Block, Enlisted};
use crate::kernel::context;
use crate::kernel::net::{Condition, Edge, Net, Side, flag};
use crate::kernel::state::Core;
use crate::kernel::waiter::{Wait, WaitSource};
use crate::value::{Bit, Value};

impl<T: Value> Signal<T> {
    /// Waits until `holds` is true of the value, and passes at once if it is already.
    #[track_caller]
    pub fn until(&self, holds: impl Fn(&T) -> bool + 'static) -> SignalWait {
        let bound = self.bound().clone();
        let holds = Rc::new(move || holds(&bound.load(Side::Present)));
        let mut wait = SignalWait::new(self.net(), Condition::Predicate(holds));
        wait.block.may_pass = true;
        wait
    }
}

impl<T: Bit> Signal<T> {
    /// Waits for a rising edge. A task then sees the design settled after the edge, and a process the values before it.
    #[inline]
    #[track_caller]
    pub fn posedge(&self) -> SignalWait {
        SignalWait::new(self.net(), Condition::Edge(Edge::Rise))
    }

    /// Waits for a falling edge.
    #[inline]
    #[track_caller]
    pub fn negedge(&self) -> SignalWait {
        SignalWait::new(self.net(), Condition::Edge(Edge::Fall))
    }

    /// Waits for `count` rising edges.
    #[inline]
    #[track_caller]
    pub fn cycles(&self, count: u64) -> SignalWait {
        SignalWait::new(self.net(), Condition::Cycles(Rc::new(count.into())))
    }
}

/// A wait for an edge, a change or a condition of a [`Variable`](crate::Variable). It begins when first polled.
#[must_use = "a wait does nothing unless awaited"]
pub struct SignalWait {
    pub(crate) block: NetBlock,
    enlisted: Enlisted,
}

pub(crate) struct NetBlock {
    net: Rc<Net>,
    condition: Condition,
    /// Whether a predicate that holds already ends the wait.
    may_pass: bool,
    pub(crate) site: Site,
}

impl SignalWait {
    #[inline]
    #[track_caller]
    pub(crate) fn new(net: &Rc<Net>, condition: Condition) -> Self {
        let block = NetBlock { net: net.clone(), condition, may_pass: false, site: Location::caller() };
        Self { block, enlisted: Enlisted::default() }
    }
}

/// What a wait is for, by its `key`.
const AWAITED: [&str; 4] = ["a change of", "a rising edge of", "a falling edge of", "a condition on"];

impl Block for NetBlock {
    type Output = ();

    fn site(&self) -> Site {
        self.site
    }

    #[inline]
    fn try_now(&mut self, core: &Core) -> Option<()> {
        core.adopt_net(&self.net, Some(self.site));
        match &self.condition {
            Condition::Cycles(remaining) if remaining.get() == 0 => Some(()),
            Condition::Predicate(holds) if self.may_pass => {
                core.catch_up_if_stale();
                holds().then_some(())
            }
            _ => None,
        }
    }

    #[inline]
    fn enlist(&mut self, _: &Core, wait: &Rc<Wait>) {
        wait.key.set(match self.condition {
            Condition::Change => 0,
            Condition::Cycles(_) => 1,
            Condition::Edge(edge) | Condition::Sample(edge, _) => 1 + edge as u64,
            Condition::Predicate(_) => 3,
        });
        wait.set_source(self.net.clone());
        self.net.cold().waiters.push(wait, self.condition.clone());
        self.net.raise(if wait.key.get() == 1 { flag::WAITERS } else { flag::WAITERS | flag::NOT_ONLY_RISE });
    }

    fn resume(&mut self, _: &Wait) {}
}

impl WaitSource for Net {
    fn withdraw(&self, _: &Wait, had_fired: bool) {
        if !had_fired {
            self.cold().waiters.note_withdrawal();
        }
    }

    fn describe(&self, wait: &Wait) -> String {
        let name = context::current().map_or_else(|| "a signal".into(), |core| core.describe_net(self));
        let driver = if self.driver().is_none() && self.store().is_none() { ", which nothing drives" } else { "" };
        format!("{} {name}{driver}", AWAITED[wait.key.get() as usize])
    }

    fn signals(&self) -> Vec<String> {
        context::current().and_then(|core| core.net_path(self)).into_iter().collect()
    }
}

impl Future for SignalWait {
    type Output = ();

    #[inline]
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let Self { block, enlisted } = self.get_mut();
        enlisted.poll(block, cx)
    }
}

impl fmt::Debug for SignalWait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalWait").field("site", &self.block.site).finish_non_exhaustive()
    }
}
