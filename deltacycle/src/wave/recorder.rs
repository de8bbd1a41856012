//! The observer behind every waveform: it decides when values are due, and a sink takes them.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::options::WaveOptions;
use super::selection::{Form, Selection};
use crate::kernel::hierarchy::Hierarchy;
use crate::kernel::net::{NONE, flag};
use crate::kernel::observer::{Moment, Observer, Phase};
use crate::kernel::state::Core;
use crate::kernel::{Error, ErrorKind, Timescale};

/// A time, and how many delta cycles with changes came before in that slot (0 unless they are spread).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instant {
    pub time: u64,
    pub delta: u32,
}

/// Takes the values of a selection's channels. It may be told a value that it has already.
pub(super) trait Sink {
    fn open(&mut self, hierarchy: &Hierarchy, selection: &Selection, timescale: Timescale) -> Result<(), Error>;
    /// Dates the values that follow. Instants never go back.
    fn advance(&mut self, instant: Instant) -> Result<(), Error>;
    fn word(&mut self, channel: u32, word: u64);
    fn words(&mut self, channel: u32, words: &[u64]);
    fn text(&mut self, channel: u32, text: &str);
    fn flush(&mut self) -> Result<(), Error>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// More may be elaborated yet.
    Unopened,
    Early,
    Recording,
    Over,
}

pub(super) struct Recorder<S> {
    core: Weak<Core>,
    pub sink: S,
    options: WaveOptions,
    stage: Stage,
    pub selection: Selection,
    /// Channels that changed in delta cycles which another observer asked for.
    held: Vec<u32>,
    last: Option<Instant>,
    scratch: Vec<u64>,
}

impl<S: Sink + 'static> Recorder<S> {
    /// A recorder that nothing calls yet.
    pub fn new(core: &Rc<Core>, sink: S, options: WaveOptions) -> Result<Self, Error> {
        if options.times.is_empty() {
            let summary = format!("the waveform would be empty: no time is in {:?}", options.times);
            return Err(
                Error::new(ErrorKind::Waveform, summary).fix("give `during` a range that starts before it ends")
            );
        }
        let (selection, held, scratch) = Default::default();
        Ok(Self {
            core: Rc::downgrade(core),
            sink,
            options,
            stage: Stage::Unopened,
            selection,
            held,
            last: None,
            scratch,
        })
    }

    /// Joins the kernel. If that has started, the design is known and mistakes in the options show at once.
    pub fn attach(core: &Rc<Core>, sink: S, options: WaveOptions) -> Result<Rc<RefCell<Self>>, Error> {
        let mut recorder = Self::new(core, sink, options)?;
        if let Some(time) = core.time() {
            let hierarchy = &core.hierarchy.borrow();
            let phase = if core.slot_open.get() { Phase::Delta } else { Phase::SlotEnd };
            recorder.prepare(&Moment { time, phase, changed: &[], hierarchy })?;
            recorder.sink.flush()?;
        }
        let recorder = Rc::new(RefCell::new(recorder));
        core.add_observer(Box::new(recorder.clone()));
        Ok(recorder)
    }

    /// In the middle of a slot, gives a sink that cannot fail the values so far.
    pub fn catch_up(this: &RefCell<Self>) {
        let Some(core) = this.borrow().core.upgrade().filter(|core| core.slot_open.get()) else { return };
        core.catch_up_if_stale();
        let this = &mut *this.borrow_mut();
        if core.now.get() >= this.options.times.start {
            this.held.extend(0..this.selection.channels.len() as u32);
            let hierarchy = &core.hierarchy.borrow();
            _ = this.observe(&Moment { time: core.now.get(), phase: Phase::SlotEnd, changed: &[], hierarchy });
        }
    }

    /// Everything before the first values, which it writes when they are due.
    #[cold]
    fn prepare(&mut self, moment: &Moment<'_>) -> Result<(), Error> {
        let Some(core) = self.core.upgrade() else { return Ok(()) };
        if self.stage == Stage::Unopened {
            // A failure is reported once.
            self.stage = Stage::Over;
            self.selection = Selection::new(moment.hierarchy, &self.options)?;
            self.sink.open(moment.hierarchy, &self.selection, core.timescale.get())?;
            self.stage = Stage::Early;
        }
        let start = self.options.times.start;
        let due = if moment.time >= start {
            self.options.spread_deltas || moment.phase == Phase::SlotEnd
        } else {
            // No slot need fall on the start, so the last one before it stands in.
            moment.phase == Phase::SlotEnd && core.next_time().is_none_or(|next| next > start)
        };
        if due && moment.time < self.options.times.end {
            self.stage = Stage::Recording;
            self.advance(moment.time)?;
            for channel in 0..self.selection.channels.len() {
                self.selection.channels[channel].net.raise(flag::TRACED);
                self.pass_on(channel as u32);
            }
        }
        Ok(())
    }

    fn advance(&mut self, time: u64) -> Result<(), Error> {
        let time = time.max(self.options.times.start);
        let same_slot = self.last.filter(|last| last.time == time && self.options.spread_deltas);
        let instant = Instant { time, delta: same_slot.map_or(0, |last| last.delta.saturating_add(1)) };
        self.last = Some(instant);
        self.sink.advance(instant)
    }

    #[inline(always)]
    fn pass_on(&mut self, index: u32) {
        let channel = &self.selection.channels[index as usize];
        match channel.form {
            Form::Word => self.sink.word(index, channel.net.present()),
            Form::Words(count) => {
                self.scratch.clear();
                self.scratch.resize(count, 0);
                channel.net.pack(&mut self.scratch);
                self.sink.words(index, &self.scratch);
            }
            Form::Text => {
                let text = channel.net.store().and_then(|store| store.text());
                self.sink.text(index, &text.unwrap_or_default());
            }
        }
    }

    fn record(&mut self, moment: &Moment<'_>) -> Result<(), Error> {
        let (mut held, channel_of) = (std::mem::take(&mut self.held), std::mem::take(&mut self.selection.channel_of));
        let changed = moment.changed.iter().filter_map(|&id| channel_of.get(id as usize).copied());
        let mut changed = changed.filter(|&channel| channel != NONE);
        let mut result = Ok(());
        if moment.phase != Phase::SlotEnd && !self.options.spread_deltas {
            held.extend(changed);
        } else {
            held.extend(changed.next());
            if !held.is_empty() {
                result = self.advance(moment.time);
            }
            if !held.is_empty() && result.is_ok() {
                held.drain(..).for_each(|channel| self.pass_on(channel));
                for channel in changed {
                    self.pass_on(channel);
                }
            }
        }
        (self.held, self.selection.channel_of) = (held, channel_of);
        result
    }

    /// Extends the waveform to `time`, although nothing changed then.
    fn reach(&mut self, time: u64) -> Result<(), Error> {
        if self.last.is_some_and(|last| last.time < time) { self.advance(time) } else { Ok(()) }
    }
}

impl<S: Sink + 'static> Observer for Recorder<S> {
    fn wants_deltas(&self) -> bool {
        self.options.spread_deltas
    }

    fn observe(&mut self, moment: &Moment<'_>) -> Result<(), Error> {
        match self.stage {
            // Tasks may yet give opaque signals their text in the first slot.
            Stage::Unopened if moment.phase != Phase::SlotEnd && !self.options.spread_deltas => Ok(()),
            Stage::Unopened | Stage::Early => self.prepare(moment),
            Stage::Recording if moment.time < self.options.times.end => self.record(moment),
            Stage::Recording => {
                self.stage = Stage::Over;
                self.reach(self.options.times.end)?;
                self.sink.flush()
            }
            Stage::Over => Ok(()),
        }
    }

    fn pause(&mut self, done: bool) -> Result<(), Error> {
        let Some(core) = self.core.upgrade() else { return Ok(()) };
        match self.stage {
            // A kernel with nothing to do has no slot, but its signals have values.
            Stage::Unopened if done => {
                let hierarchy = &core.hierarchy.borrow();
                self.prepare(&Moment { time: core.now.get(), phase: Phase::SlotEnd, changed: &[], hierarchy })?;
            }
            Stage::Recording => self.reach(core.now.get())?,
            _ => {}
        }
        self.sink.flush()
    }
}

impl<O: Observer> Observer for Rc<RefCell<O>> {
    fn wants_deltas(&self) -> bool {
        self.borrow().wants_deltas()
    }

    fn observe(&mut self, moment: &Moment<'_>) -> Result<(), Error> {
        self.borrow_mut().observe(moment)
    }

    fn pause(&mut self, done: bool) -> Result<(), Error> {
        self.borrow_mut().pause(done)
    }
}
