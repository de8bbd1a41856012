//! What docs/semantics.md promises.

mod counter;
