//! Waiting on a channel without going to sleep at once.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

/// A few times what it costs to sleep and be woken, so that a longer wait loses little by either.
const PATIENCE: Duration = Duration::from_micros(50);

/// Gives `None` once the sender is gone. Spinning is for when every worker has a core to itself.
pub fn receive<T>(channel: &Receiver<T>, spin: bool) -> Option<T> {
    let mut began = None;
    while spin && began.is_none_or(|began: Instant| began.elapsed() < PATIENCE) {
        for _ in 0..32 {
            match channel.try_recv() {
                Ok(value) => return Some(value),
                Err(TryRecvError::Disconnected) => return None,
                Err(TryRecvError::Empty) => std::hint::spin_loop(),
            }
        }
        began.get_or_insert_with(Instant::now);
    }
    channel.recv().ok()
}
