//! Turns one word's digits into a value.

use std::marker::PhantomData;

use super::error::Cause;
use crate::value::words::{pieces, words_for};
use crate::value::{Packer, Shape, Unpacker, Value};

/// The base of a file's words. Addresses are always hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Radix {
    /// As `$readmemb`.
    Binary,
    /// As `$readmemh`.
    Hex,
}

/// A stretch of a word's bits.
struct Run {
    bits: usize,
    four_state: bool,
}

fn flatten(shape: &Shape, runs: &mut Vec<Run>) {
    match shape {
        Shape::Logic(digits) => runs.push(Run { bits: *digits, four_state: true }),
        Shape::Array(element, len) => (0..*len).for_each(|_| flatten(element, runs)),
        Shape::Struct(fields) => fields.iter().for_each(|(_, field)| flatten(field, runs)),
        // An enum's layout depends on its tag, so it is read as its packed bits.
        _ => runs.push(Run { bits: shape.packed_bits(), four_state: false }),
    }
}

pub(super) struct WordReader<T> {
    radix: Radix,
    runs: Vec<Run>,
    width: usize,
    // Reused from word to word.
    values: Vec<u64>,
    unknowns: Vec<u64>,
    packed: Vec<u64>,
    reads: PhantomData<T>,
}

impl<T: Value> WordReader<T> {
    pub(super) fn new(radix: Radix) -> Self {
        let mut runs = Vec::new();
        flatten(&T::shape(), &mut runs);
        let width = runs.iter().map(|run| run.bits).sum();
        let words = words_for::<T>;
        Self { radix, runs, width, values: words(), unknowns: words(), packed: words(), reads: PhantomData }
    }

    pub(super) fn read(&mut self, token: &str) -> Result<T, Cause> {
        if T::OPAQUE {
            return Err(Cause::Opaque);
        }
        self.read_planes(token)?;
        self.interleave_planes()?;
        let value = T::unpack(&mut Unpacker::new(&self.packed));
        // Bits that name no variant unpack to some other value, which would load in silence.
        self.values.fill(0);
        value.pack(&mut Packer::new(&mut self.values));
        if self.values == self.packed { Ok(value) } else { Err(Cause::NoSuchValue) }
    }

    fn read_planes(&mut self, token: &str) -> Result<(), Cause> {
        let (digit_bits, not_a_digit): (usize, fn(char) -> Cause) = match self.radix {
            Radix::Binary => (1, Cause::NotBinary),
            Radix::Hex => (4, Cause::NotHex),
        };
        let radix = 1 << digit_bits;
        if let Some(stray) = token.chars().find(|c| !c.is_digit(radix) && !matches!(c, 'x' | 'X' | 'z' | 'Z' | '_')) {
            return Err(not_a_digit(stray));
        }
        if token.bytes().all(|byte| byte == b'_') {
            return Err(Cause::NoDigits);
        }
        self.values.fill(0);
        self.unknowns.fill(0);
        let (mut values, mut unknowns) = (Packer::new(&mut self.values), Packer::new(&mut self.unknowns));
        let mut room = self.width;
        for digit in token.chars().rev().filter(|digit| *digit != '_') {
            let count = room.min(digit_bits);
            // The top digit of a word may be X or Z even if only some of its bits have room.
            let (value, unknown) = match digit.to_digit(radix) {
                Some(value) if value >> count == 0 => (value.into(), 0),
                None if count > 0 => (if digit.eq_ignore_ascii_case(&'x') { u64::MAX } else { 0 }, u64::MAX),
                _ => return Err(Cause::TooWide { bits: self.width }),
            };
            values.put(value, count);
            unknowns.put(unknown, count);
            room -= count;
        }
        Ok(())
    }

    fn interleave_planes(&mut self) -> Result<(), Cause> {
        self.packed.fill(0);
        let mut packed = Packer::new(&mut self.packed);
        let (mut values, mut unknowns) = (Unpacker::new(&self.values), Unpacker::new(&self.unknowns));
        for run in &self.runs {
            pieces(run.bits).for_each(|count| packed.put(values.take(count), count));
            if run.four_state {
                pieces(run.bits).for_each(|count| packed.put(unknowns.take(count), count));
            } else if pieces(run.bits).any(|count| unknowns.take(count) != 0) {
                return Err(Cause::Unknown);
            }
        }
        Ok(())
    }
}
