//! The recording that a failure report is made from: a VCD, and every signal's last changes and the line that made one.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use super::dump::{VcdSink, declare};
use super::history::History;
use super::options::WaveOptions;
use super::recorder::{Instant, Recorder, Sink};
use super::selection::Selection;
use super::vcd::{View, write_error};
use crate::kernel::hierarchy::Hierarchy;
use crate::kernel::net::Net;
use crate::kernel::observer::{Moment, Observer};
use crate::kernel::state::Core;
use crate::kernel::{Error, Timescale};

/// Ten cycles of one clock.
const COLUMNS: usize = 21;
const ROWS_PER_SIGNAL: usize = 8;
/// Long values are cut to make room for this many.
const FEWEST_COLUMNS: usize = 5;
/// The VCD of a replay keeps about this many bytes before the failure, however long the test ran.
const TAIL_BYTES: u64 = 16 << 20;

pub(crate) struct BlackBox(Rc<RefCell<Tail>>);

/// The end of a recording, as text.
pub(crate) struct Glimpse {
    pub title: String,
    pub text: String,
    /// The earliest time worth having on screen.
    pub from: u64,
}

impl BlackBox {
    /// Records all of a run into `vcd`; or, if the time of its failure is known, what leads up to that.
    /// In that case the run is a replay, which trouble with the file must not disturb.
    pub fn attach(core: &Rc<Core>, vcd: &Path, failure_time: Option<u64>) -> Result<Self, Error> {
        let recorder = Tail::recorder(core, vcd, 0, failure_time.is_some())?;
        let tail = Rc::new(RefCell::new(Tail {
            core: Rc::downgrade(core),
            vcd: vcd.into(),
            recorder,
            start: 0,
            failure_time,
        }));
        core.hierarchy.borrow().declarations.iter().for_each(|declaration| declaration.net().call_witness());
        core.add_observer(Box::new(tail.clone()));
        Ok(Self(tail))
    }

    /// The value of `net` just before `time`, unless it has changed too often since.
    pub fn value_before(&self, net: &Net, time: u64) -> Option<String> {
        let recorder = &self.0.borrow().recorder;
        recorder.sink.history.value_before(*recorder.selection.channel_of.get(net.id.get() as usize)?, time)
    }

    /// The last cycles of the signals at `paths`, with a note that `hidden` more were left out. If only the `clocks`
    /// among them move in those, it shows the last changes of the others.
    pub fn glimpse(&self, paths: &[&str], clocks: &[String], hidden: usize) -> Option<Glimpse> {
        let history = &self.0.borrow().recorder.sink.history;
        let place = |path: &str| paths.iter().position(|shown| *shown == path);
        let cycles = history.chart(place);
        let changes = history.chart(|path| place(path).filter(|_| !clocks.iter().any(|clock| clock == path)));
        let last_change = changes.rows.iter().filter_map(|row| row.changes.last()).map(|&(column, _)| column).max();
        let still_since = last_change.and_then(|column| changes.instants.get(column)).map(|instant| instant.time);
        let still_since = still_since.filter(|&time| cycles.instants.first().is_some_and(|first| time < first.time));
        let mut chart = if still_since.is_some() { changes } else { cycles };
        let hidden = hidden + chart.abridge(ROWS_PER_SIGNAL, FEWEST_COLUMNS);
        let from = chart.instants.first()?.time;
        let (mut text, last_column) = chart.last_page();
        text += &format!("{:last_column$}^ failure", "");
        if hidden > 0 {
            text += &format!("\n({hidden} more are in the VCD)");
        }
        let scope = if chart.scope.is_empty() { String::new() } else { format!(" of `{}`", chart.scope) };
        let title = match still_since {
            Some(time) => format!("The last changes{scope} (none since time {time}, though the clock runs)"),
            None => format!("The last cycles{scope}"),
        };
        Some(Glimpse { title, text, from })
    }

    /// Writes a GTKWave save file that shows these groups of declarations from time `from`, with the marker at the
    /// end. Returns the time at which the VCD starts.
    pub fn save(&self, hierarchy: &Hierarchy, path: &Path, groups: &[(&str, &[u32])], from: u64) -> Result<u64, Error> {
        let tail = self.0.borrow();
        tail.recorder.sink.vcd.as_ref().map_err(Error::clone)?;
        let (core, selection) =
            (tail.core.upgrade().expect("the kernel outlives its report"), &tail.recorder.selection);
        let number = |declaration: &u32| selection.names.binary_search_by_key(declaration, |&(index, _)| index).ok();
        let groups = groups.iter().map(|&(title, group)| (title, group.iter().filter_map(number).collect())).collect();
        let view = View { vcd: &tail.vcd, groups, from, marker: core.now.get(), timescale: core.timescale.get() };
        let text = view.save_file(&declare(hierarchy, selection), path);
        std::fs::write(path, text).map(|()| tail.start).map_err(|error| write_error(Some(path), &error))
    }
}

struct Tail {
    core: Weak<Core>,
    vcd: PathBuf,
    recorder: Recorder<Both>,
    start: u64,
    failure_time: Option<u64>,
}

impl Tail {
    fn recorder(core: &Rc<Core>, path: &Path, start: u64, forgiving: bool) -> Result<Recorder<Both>, Error> {
        let options = WaveOptions { may_be_empty: true, ..WaveOptions::new().during(start..) };
        let directory = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let vcd =
            directory.map_err(|error| write_error(Some(path), &error)).and_then(|()| VcdSink::create(path, &options));
        let mut sink = Both { vcd, history: History::keeping(COLUMNS), forgiving };
        sink.attempt(|_| Ok(()))?;
        Recorder::new(core, sink, options)
    }
}

impl Observer for Tail {
    fn observe(&mut self, moment: &Moment<'_>) -> Result<(), Error> {
        let is_full = self.recorder.sink.vcd.as_ref().is_ok_and(|vcd| vcd.bytes_written() > TAIL_BYTES);
        // The time that filled the file once will fill it again, so begin afresh that long before the failure.
        let later = self.failure_time.map(|end| end.saturating_sub(moment.time.saturating_sub(self.start)));
        if let Some(start) = later.filter(|&start| is_full && start > moment.time)
            && let Some(core) = self.core.upgrade()
        {
            // The old writer must have nothing left to write when it is dropped.
            self.recorder.sink.flush()?;
            (self.recorder, self.start) = (Self::recorder(&core, &self.vcd, start, true)?, start);
        }
        self.recorder.observe(moment)
    }

    fn pause(&mut self, done: bool) -> Result<(), Error> {
        self.recorder.pause(done)
    }
}

struct Both {
    vcd: Result<VcdSink, Error>,
    history: History,
    /// Whether the run goes on without the file.
    forgiving: bool,
}

impl Both {
    fn attempt(&mut self, write: impl FnOnce(&mut VcdSink) -> Result<(), Error>) -> Result<(), Error> {
        let Err(error) = self.vcd.as_mut().map_err(|error| error.clone()).and_then(write) else { return Ok(()) };
        self.vcd = Err(error.clone());
        if self.forgiving { Ok(()) } else { Err(error) }
    }
}

impl Sink for Both {
    fn open(&mut self, hierarchy: &Hierarchy, selection: &Selection, timescale: Timescale) -> Result<(), Error> {
        self.history.open(hierarchy, selection, timescale)?;
        self.attempt(|vcd| vcd.open(hierarchy, selection, timescale))
    }

    fn advance(&mut self, instant: Instant) -> Result<(), Error> {
        self.history.advance(instant)?;
        self.attempt(|vcd| vcd.advance(instant))
    }

    fn word(&mut self, channel: u32, word: u64) {
        self.history.word(channel, word);
        _ = self.vcd.as_mut().map(|vcd| vcd.word(channel, word));
    }

    fn words(&mut self, channel: u32, words: &[u64]) {
        self.history.words(channel, words);
        _ = self.vcd.as_mut().map(|vcd| vcd.words(channel, words));
    }

    fn text(&mut self, channel: u32, text: &str) {
        self.history.text(channel, text);
        _ = self.vcd.as_mut().map(|vcd| vcd.text(channel, text));
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.attempt(VcdSink::flush)
    }
}
