//! What a signal can carry.

mod packing;
mod primitives;
mod shape;
mod traits;

pub use packing::{Packer, Unpacker};
pub use primitives::Opaque;
pub use shape::{Shape, Variant};
pub use traits::{Bit, Value};
