//! Writes changes so that their order within one time leaves no trace.

use std::io::{self, Write};
use std::ops::Range;

use crate::kernel::Timescale;
use crate::value::{Packer, Value};
use crate::wave::options::WaveOptions;
use crate::wave::vcd::{Header, VarId, VcdWriter};

/// A variable's value, in a form that can leave its thread.
pub(crate) enum Datum {
    Word(u64),
    Words(Box<[u64]>),
    Text(Box<str>),
}

impl Datum {
    pub fn of<T: Value>(value: &T) -> Self {
        if T::PACKED_BITS <= 64 {
            return Self::Word(value.to_word());
        }
        Self::packed(T::PACKED_BITS.div_ceil(64), |words| value.pack(&mut Packer::new(words)))
    }

    pub(super) fn packed(count: usize, pack: impl FnOnce(&mut [u64])) -> Self {
        let mut words = vec![0; count];
        pack(&mut words);
        Self::Words(words.into())
    }

    /// Roughly how many words it holds on the heap.
    pub fn weight(&self) -> usize {
        match self {
            Self::Word(_) => 0,
            Self::Words(words) => words.len(),
            Self::Text(text) => text.len() / 8,
        }
    }
}

/// Holds the changes of one time, then writes each variable's last, in the order of declaration.
pub(crate) struct Collator<W: Write> {
    writer: VcdWriter<W>,
    times: Range<u64>,
    /// Changes from before the recorded times count as made at their start.
    time: u64,
    latest: Vec<Option<Datum>>,
    changed: Vec<u32>,
}

impl<W: Write> Collator<W> {
    pub fn new(file: W, header: &Header, timescale: Timescale, options: &WaveOptions) -> io::Result<Self> {
        let (mut writer, times) = (VcdWriter::new(file), options.times.clone());
        writer.begin(header, timescale)?;
        Ok(Self { writer, time: times.start, times, latest: Vec::new(), changed: Vec::new() })
    }

    /// Times never go back.
    pub fn change(&mut self, time: u64, var: VarId, datum: Datum) -> io::Result<()> {
        if time >= self.times.end {
            return Ok(());
        }
        if time > self.time {
            self.write_changes()?;
            self.time = time;
        }
        let index = var.0 as usize;
        if self.latest.len() <= index {
            self.latest.resize_with(index + 1, || None);
        }
        if self.latest[index].replace(datum).is_none() {
            self.changed.push(var.0);
        }
        Ok(())
    }

    /// Makes the file complete up to `time`. More may follow.
    pub fn flush(&mut self, time: u64) -> io::Result<()> {
        if time >= self.times.start {
            self.write_changes()?;
            self.writer.set_time(time.min(self.times.end))?;
        }
        self.writer.flush()
    }

    fn write_changes(&mut self) -> io::Result<()> {
        if !self.changed.is_empty() {
            self.writer.set_time(self.time)?;
        }
        self.changed.sort_unstable();
        for var in self.changed.drain(..) {
            match self.latest[var as usize].take().expect("a changed variable has a value") {
                Datum::Word(word) => self.writer.word(VarId(var), word),
                Datum::Words(words) => self.writer.words(VarId(var), &words),
                Datum::Text(text) => self.writer.text(VarId(var), &text),
            }
        }
        Ok(())
    }
}
