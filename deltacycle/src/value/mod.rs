//! What a signal can carry.

mod bits;
mod cat;
mod compound;
mod packing;
mod primitives;
mod shape;
mod tags;
mod traits;
mod width;

pub use bits::{Bits, Integer, ShiftAmount, SignedBits};
pub use deltacycle_macros::Value;
pub use packing::{Packer, Unpacker};
pub use primitives::Opaque;
pub use shape::{Shape, Variant};
pub use traits::{Bit, Value};

#[doc(inline)]
pub use crate::{__bits as bits, __cat as cat, __signed_bits as signed_bits};

/// What the macros and the fuzz targets call. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use super::cat::{Join, vector};
    pub use super::tags::{tag_bits, widest};
}
