//! The kernel's record of a task, and of each thing that it waits for.
//!
//! Waits are recorded because an interrupt or a lost race must withdraw them at that instant, and because a stalled
//! test must say what every task awaits. A model may have millions of tasks, so what few of them need is boxed apart.

mod open;
mod record;
mod wait;

pub(crate) use record::{Content, EndHook, RunQueue, TaskFuture, TaskName, TaskRecord, Ticket};
pub(crate) use wait::{Race, Wait, WaitSource, WaitState};
