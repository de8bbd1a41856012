//! The signals of a handshake, and the task that checks its protocol.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::Location;
use std::rc::Rc;

use crate::kernel::context::{self, raise};
use crate::kernel::net::{NEVER, Net};
use crate::kernel::{ErrorKind, Site};
use crate::task::{Handle, JobExt, now, spawn};
use crate::value::{Packer, Value};
use crate::variable::{OnNet, Sample, Sampled, Signal};
use crate::wave::Formatted;

/// A ready/valid handshake: a beat moves on each rising edge at which both are high.
///
/// From the moment it is made, it fails the test if `valid` falls, or the data changes, while a beat waits for `ready`.
/// Drive either end with a [`source`](Self::source) or a [`sink`](Self::sink), and [`monitor`](Self::monitor) any.
///
/// ```
/// use deltacycle::prelude::*;
///
/// run(async {
///     let (clk, valid, ready, data) = (Signal::new(false), Signal::new(false), Signal::new(false), Signal::new(0u8));
///     Clock::new(&clk, 10).start();
///     let link = ReadyValid::new(&clk, &valid, &ready, &data);
///     let (mut source, mut sink) = (link.source().idle(0.2), link.sink().stall(0.5));
///     spawn(async move { source.send_all(1..=3).await });
///     assert_eq!([sink.recv().await, sink.recv().await, sink.recv().await], [1, 2, 3]);
///     finish()
/// })?;
/// # Ok::<(), deltacycle::Error>(())
/// ```
#[doc(alias = "AXI-Stream", alias = "Decoupled", alias = "handshake")]
pub struct ReadyValid<T>(pub(super) Rc<Link<T>>);

type Monitor<T> = Box<dyn FnMut(T)>;

pub(super) struct Link<T> {
    pub clk: Signal<bool>,
    pub valid: Signal<bool>,
    pub ready: Signal<bool>,
    pub data: Signal<T>,
    /// The reset, and the level at which it is asserted.
    reset: Cell<Option<(Signal<bool>, bool)>>,
    monitors: RefCell<Vec<Monitor<T>>>,
    site: Site,
}

/// What one edge saw.
pub(super) struct Seen<T> {
    valid: bool,
    ready: bool,
    pub data: T,
    in_reset: bool,
    /// When the reset last changed.
    reset_changed: u64,
}

impl<T> Seen<T> {
    pub fn is_transfer(&self) -> bool {
        self.valid && self.ready && !self.in_reset
    }
}

impl<T: Value> ReadyValid<T> {
    /// Starts checking the handshake on these signals.
    ///
    /// # Panics
    /// If no kernel is current.
    #[track_caller]
    pub fn new(clk: &Signal<bool>, valid: &Signal<bool>, ready: &Signal<bool>, data: &Signal<T>) -> Self {
        let (clk, valid, ready, data) = (clk.clone(), valid.clone(), ready.clone(), data.clone());
        let (reset, monitors) = Default::default();
        let link = Rc::new(Link { clk, valid, ready, data, reset, monitors, site: Location::caller() });
        let name = format!("monitor of {}", link.name());
        // Before other tasks, so that a test which ends on a beat's edge has seen that beat.
        spawn(link.clone().watch().named(name).with_priority(i32::MIN));
        Self(link)
    }

    /// While `reset` is low no beat moves, and nothing is checked.
    #[must_use]
    pub fn reset_low(self, reset: &Signal<bool>) -> Self {
        self.0.reset.set(Some((reset.clone(), false)));
        self
    }

    /// While `reset` is high no beat moves, and nothing is checked.
    #[must_use]
    pub fn reset_high(self, reset: &Signal<bool>) -> Self {
        self.0.reset.set(Some((reset.clone(), true)));
        self
    }

    /// Calls `on_beat` with each beat that moves from now on, before other tasks see that edge.
    pub fn monitor(&self, on_beat: impl FnMut(T) + 'static) {
        self.0.monitors.borrow_mut().push(Box::new(on_beat));
    }
}

struct Probe<T>(Rc<Link<T>>);

impl<T: Value> Sampled for Probe<T> {
    type Values = Seen<T>;

    fn reader(self) -> impl Fn() -> Seen<T> + 'static {
        move || {
            let (link, reset) = (&self.0, self.0.reset.take());
            let state = reset.as_ref().map(|(reset, level)| (reset.get() == *level, reset.net().stamp.get()));
            link.reset.set(reset);
            let (in_reset, reset_changed) = state.unwrap_or((false, NEVER));
            Seen { valid: link.valid.get(), ready: link.ready.get(), data: link.data.get(), in_reset, reset_changed }
        }
    }
}

impl<T: Value> Link<T> {
    #[track_caller]
    pub fn name(&self) -> String {
        context::expect_current("`ReadyValid`").net_path(self.valid.net()).unwrap_or_else(|| "a handshake".into())
    }

    /// The next edge, awaited on behalf of the user's line `site`.
    pub fn edge(self: &Rc<Self>, site: Site) -> Sample<Seen<T>> {
        let mut sample = self.clk.sample(Probe(self.clone()));
        sample.wait.block.site = site;
        sample
    }

    async fn watch(self: Rc<Self>) {
        // The beat that is waiting, and since when.
        let mut offer: Option<(Seen<T>, u64)> = None;
        loop {
            let seen = self.edge(self.site).await;
            // A reset that came and went between two edges withdraws the offer too.
            offer.take_if(|(first, _)| seen.in_reset || first.reset_changed != seen.reset_changed);
            if let Some((first, since)) = &offer
                && !(seen.valid && seen.data.same(&first.data))
            {
                self.violation(&first.data, *since, &seen);
            }
            if seen.is_transfer() {
                offer = None;
                let mut monitors = self.monitors.take();
                monitors.iter_mut().for_each(|monitor| monitor(seen.data.clone()));
                self.monitors.borrow_mut().splice(..0, monitors);
            } else if seen.valid && !seen.in_reset {
                offer.get_or_insert((seen, now()));
            }
        }
    }

    fn violation(&self, offered: &T, since: u64, seen: &Seen<T>) -> ! {
        let core = context::expect_current("`ReadyValid`");
        let [valid, ready, data] = [self.valid.net(), self.ready.net(), self.data.net()];
        let (culprit, what) = if seen.valid { (data, "changed") } else { (valid, "fell") };
        let summary =
            format!("{} {what} while a beat waited for {}", core.describe_net(culprit), core.describe_net(ready));
        let instead = if seen.valid { format!("; this edge sampled {}", show(&seen.data)) } else { String::new() };
        let driver = culprit.driver().map(|driver| format!("its driver: {}", core.describe_driver(driver)));
        let paths = [culprit, valid, ready, data].into_iter().filter_map(|net: &Rc<Net>| core.net_path(net));
        let error = core.error(ErrorKind::Protocol, summary).at(self.site).involving(paths);
        let error = error.detail(format!("the beat {} was first offered at time {since}{instead}", show(offered)));
        raise(error.details(driver).fix("hold `valid` and the data until an edge at which `ready` is high"))
    }
}

fn show<T: Value>(value: &T) -> String {
    let mut words = vec![0; T::PACKED_BITS.div_ceil(64).max(1)];
    value.pack(&mut Packer::new(&mut words));
    Formatted { shape: &T::shape(), words: &words, offset: 0 }.to_string()
}

impl<T> Clone for ReadyValid<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: 'static> Handle for ReadyValid<T> {}

impl<T> fmt::Debug for ReadyValid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadyValid").field("made_at", &self.0.site).finish_non_exhaustive()
    }
}
