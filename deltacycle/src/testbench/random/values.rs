//! Random packed values.

use rand::distr::{Distribution, StandardUniform};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use crate::value::{Bits, Packer, Shape, SignedBits};

impl<const N: usize> Distribution<Bits<N>> for StandardUniform {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> Bits<N> {
        Bits::wrapping(rng.random::<u128>())
    }
}

impl<const N: usize> Distribution<SignedBits<N>> for StandardUniform {
    fn sample<R: Rng + ?Sized>(&self, rng: &mut R) -> SignedBits<N> {
        rng.random::<Bits<N>>().to_signed()
    }
}

/// A valid value of `shape`, packed.
pub(super) fn random_words(shape: &Shape, rng: &mut impl Rng) -> Vec<u64> {
    let mut words = vec![0; shape.packed_bits().div_ceil(64).max(1)];
    put(shape, rng, &mut Packer::new(&mut words));
    words
}

/// The same for each `key` and `address`, so that a sparse memory can draw its words in any order.
pub(super) fn words_at(key: u64, shape: &Shape, address: u64) -> Vec<u64> {
    random_words(shape, &mut Xoshiro256PlusPlus::seed_from_u64(key ^ address))
}

fn put(shape: &Shape, rng: &mut impl Rng, packer: &mut Packer<'_>) {
    match shape {
        Shape::Logic(digits) => {
            put(&Shape::Unsigned(*digits), rng, packer);
            packer.skip(*digits);
        }
        Shape::Array(element, len) => (0..*len).for_each(|_| put(element, rng, packer)),
        Shape::Struct(fields) => fields.iter().for_each(|(_, field)| put(field, rng, packer)),
        Shape::Enum(tag_bits, variants) => {
            let variant = variants.choose(rng).expect("a value's enum has a variant");
            packer.put_wide(variant.tag, *tag_bits);
            variant.fields.iter().for_each(|(_, field)| put(field, rng, packer));
            let payload: usize = variant.fields.iter().map(|(_, field)| field.packed_bits()).sum();
            packer.skip(shape.packed_bits() - tag_bits - payload);
        }
        _ => {
            let bits = shape.packed_bits();
            (0..bits).step_by(64).for_each(|at| packer.put(rng.next_u64(), (bits - at).min(64)));
        }
    }
}
