//! What the macros expand to. Not part of the API: it may change in any release.

pub use crate::task::{Yielder, clone_handle, generator, job};
