//! What docs/semantics.md promises.

mod clocks;
mod comb;
mod connections;
mod counter;
mod kernels;
mod order;
mod overrides;
mod parts;
mod registers;
mod tasks;
