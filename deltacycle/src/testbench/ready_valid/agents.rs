//! The two ends of a handshake.

use std::panic::Location;

use rand::RngExt;

use super::link::ReadyValid;
use crate::kernel::Site;
use crate::kernel::context::{self, misuse};
use crate::testbench::bench::Bench;
use crate::testbench::random::SimRng;
use crate::value::Value;
use crate::variable::Signal;

impl<T: Value> ReadyValid<T> {
    /// Takes over `valid`, which goes low, and the data.
    #[must_use]
    #[track_caller]
    #[doc(alias = "driver")]
    pub fn source(&self) -> Source<T> {
        self.0.valid.set(false);
        Source { link: self.clone(), pauses: Pauses::new("source", &self.0.name()) }
    }

    /// Takes over `ready`, which goes low.
    #[must_use]
    #[track_caller]
    pub fn sink(&self) -> Sink<T> {
        self.0.ready.set(false);
        Sink { link: self.clone(), pauses: Pauses::new("sink", &self.0.name()) }
    }
}

/// Offers beats on a [`ReadyValid`].
#[derive(Debug)]
pub struct Source<T> {
    link: ReadyValid<T>,
    pauses: Pauses,
}

impl<T: Value> Source<T> {
    /// Leaves each cycle before a beat idle with this probability. The default is 0.
    ///
    /// # Panics
    /// Unless it is at least 0 and less than 1.
    #[must_use]
    #[track_caller]
    pub fn idle(mut self, probability: f64) -> Self {
        self.pauses.set(probability);
        self
    }

    /// Offers `beat`, and waits for the edge that takes it. Beats sent one after the other leave no gap.
    #[must_use = "nothing is sent unless this is awaited"]
    #[track_caller]
    pub fn send(&mut self, beat: T) -> impl Future<Output = ()> {
        self.send_all([beat])
    }

    /// Sends each of `beats` in turn.
    #[must_use = "nothing is sent unless this is awaited"]
    #[track_caller]
    pub fn send_all(&mut self, beats: impl IntoIterator<Item = T>) -> impl Future<Output = ()> {
        let (link, pauses, site) = (&self.link.0, &mut self.pauses, Location::caller());
        async move {
            for beat in beats {
                while pauses.draw() {
                    link.edge(site).await;
                }
                link.data.set_checked(beat, site);
                let valid = Asserted(&link.valid, site);
                valid.set(true);
                while !link.edge(site).await.is_transfer() {}
            }
        }
    }
}

/// Takes beats from a [`ReadyValid`]. It is ready only while a [`recv`](Self::recv) is awaited.
#[derive(Debug)]
pub struct Sink<T> {
    link: ReadyValid<T>,
    pauses: Pauses,
}

impl<T: Value> Sink<T> {
    /// Holds `ready` low in each cycle with this probability. The default is 0.
    ///
    /// # Panics
    /// Unless it is at least 0 and less than 1.
    #[must_use]
    #[track_caller]
    #[doc(alias = "back_pressure")]
    pub fn stall(mut self, probability: f64) -> Self {
        self.pauses.set(probability);
        self
    }

    /// Waits for the next beat.
    #[must_use = "nothing is received unless this is awaited"]
    #[track_caller]
    pub fn recv(&mut self) -> impl Future<Output = T> {
        self.recv_at(Location::caller())
    }

    /// Receives for ever, and gives each beat to `on_beat`. Spawn it.
    #[must_use = "nothing is received unless this is spawned"]
    #[track_caller]
    pub fn for_each(mut self, mut on_beat: impl FnMut(T)) -> impl Future<Output = ()> {
        let site = Location::caller();
        async move {
            loop {
                on_beat(self.recv_at(site).await);
            }
        }
    }

    async fn recv_at(&mut self, site: Site) -> T {
        let ready = Asserted(&self.link.0.ready, site);
        loop {
            ready.set(!self.pauses.draw());
            let seen = self.link.0.edge(site).await;
            if seen.is_transfer() {
                return seen.data;
            }
        }
    }
}

/// Lowers a signal when dropped, so that an abandoned `send` or `recv` moves no beat that nobody knows of.
struct Asserted<'a>(&'a Signal<bool>, Site);

impl Asserted<'_> {
    fn set(&self, level: bool) {
        self.0.set_checked(level, self.1);
    }
}

impl Drop for Asserted<'_> {
    fn drop(&mut self) {
        // When the run is ending, the waveform and `at_end` should see things as they were.
        if !std::thread::panicking() && context::current().is_some_and(|core| core.driving.get()) {
            self.set(false);
        }
    }
}

/// A stream of its own, so that the pauses do not depend on which task drives the end.
#[derive(Debug)]
struct Pauses {
    probability: f64,
    rng: SimRng,
}

impl Pauses {
    #[track_caller]
    fn new(end: &str, link: &str) -> Self {
        let (core, name) = (context::expect_current("`ReadyValid`"), format!("{end} of {link}"));
        let ordinal = Bench::of(&core).streams.borrow_mut().ordinal(&name);
        Self { probability: 0.0, rng: SimRng::named(&core, &[&name, &ordinal]) }
    }

    #[track_caller]
    fn set(&mut self, probability: f64) {
        if !(0.0..1.0).contains(&probability) {
            let summary = format!("a handshake cannot pause with probability {probability}");
            misuse(summary, "give at least 0 and less than 1, such as 0.25 for one cycle in four", Location::caller());
        }
        self.probability = probability;
    }

    fn draw(&mut self) -> bool {
        self.rng.random_bool(self.probability)
    }
}
