//! Splits a value into the parts that a waveform shows on separate rows.

use crate::value::{Shape, Unpacker};

/// A number, a float or an enum inside a value.
#[derive(Clone, Debug)]
pub(crate) struct Leaf<'a> {
    /// The way from the whole value to this part.
    pub steps: Vec<Step>,
    /// The first packed bit.
    pub offset: usize,
    pub shape: &'a Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Field(&'static str),
    Index(usize),
}

/// The leaves of `shape` in packing order. Parts without bits are left out, but a lone `Opaque` is a leaf.
pub(crate) fn leaves(shape: &Shape) -> Vec<Leaf<'_>> {
    let mut found = Vec::new();
    match shape {
        Shape::Opaque => found.push(Leaf { steps: Vec::new(), offset: 0, shape }),
        _ => collect(shape, &mut Vec::new(), &mut 0, &mut found),
    }
    found
}

fn collect<'a>(shape: &'a Shape, steps: &mut Vec<Step>, offset: &mut usize, found: &mut Vec<Leaf<'a>>) {
    let mut descend = |step, part| {
        steps.push(step);
        collect(part, steps, offset, found);
        steps.pop();
    };
    match shape {
        Shape::Array(element, len) => (0..*len).for_each(|index| descend(Step::Index(index), element)),
        Shape::Struct(fields) => match fields.as_slice() {
            // A newtype reads as what it wraps.
            [("0", inner)] => collect(inner, steps, offset, found),
            _ => fields.iter().for_each(|(name, field)| descend(Step::Field(name), field)),
        },
        _ => {
            let bits = shape.packed_bits();
            if bits > 0 || matches!(shape, Shape::Enum(..)) {
                found.push(Leaf { steps: steps.clone(), offset: *offset, shape });
                *offset += bits;
            }
        }
    }
}

/// The `count` bits of `words` from bit `offset` upwards; `count` is at most 64.
#[inline]
pub(crate) fn bits_at(words: &[u64], offset: usize, count: usize) -> u64 {
    let mut unpacker = Unpacker::new(words);
    unpacker.skip(offset);
    unpacker.take(count)
}

/// Whether `a` and `b` differ in the `count` bits from bit `offset` upwards.
#[inline]
pub(crate) fn differ(a: &[u64], b: &[u64], offset: usize, count: usize) -> bool {
    (0..count).step_by(64).any(|at| {
        let chunk = (count - at).min(64);
        bits_at(a, offset + at, chunk) != bits_at(b, offset + at, chunk)
    })
}

/// Digit `index` of the `digits` four-state digits at bit `offset`, as `0`, `1`, `z` or `x`.
#[inline]
pub(crate) fn logic_digit(words: &[u64], offset: usize, digits: usize, index: usize) -> u8 {
    let (value, unknown) = (bits_at(words, offset + index, 1), bits_at(words, offset + digits + index, 1));
    b"01zx"[(2 * unknown + value) as usize]
}
