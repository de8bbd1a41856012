//! Seeded randomness: for stimulus, for start values and for the order of tasks.

mod disturbance;
mod init;
mod shuffle;
mod stream;
mod values;

pub use stream::{SimRng, rng};

pub(super) use disturbance::{Disturbances, Finding};
pub(super) use init::randomise_registers;
pub(super) use shuffle::shuffle_tasks;
pub(super) use stream::{Streams, stable_hash};
