//! Clocked temporal assertions and cover properties.
//!
//! An `#[assert]` method runs at every edge and returns a [`Property`]: a formula whose conditions are that edge's
//! `bool`s. Each edge starts an attempt, which is the part of the formula still to be met, and advances the others.

mod attempt;
mod checker;
mod history;
mod property;

pub use checker::{Check, Purpose, property};
pub use history::{fell, past, rose, stable};
pub use property::{Property, Temporal, next, throughout, within};
