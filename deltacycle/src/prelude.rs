//! What nearly every model and testbench needs: `use deltacycle::prelude::*;`.

pub use crate::value::{Bits, Logic, LogicVec, Opaque, SignedBits, Value, bits, cat, signed_bits};
pub use crate::{Kernel, Limit, finish};
