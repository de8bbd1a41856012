//! Driving, receiving and checking a ready/valid handshake.

mod agents;
mod link;

pub use agents::{Sink, Source};
pub use link::ReadyValid;
