//! What a worker can be asked to do.

use std::sync::Arc;

use super::frame::Frame;
use crate::sim_model::error::Phase;
use crate::sim_model::ids::Rank;
use crate::sim_model::model::ModelResult;
use crate::sim_model::schedule::{Failure, Shard, Stop};

#[derive(Clone)]
pub(in crate::sim_model) enum Job {
    /// Self-init or reset the models that owe it.
    StartUp { phase: Phase, now: u64 },
    /// Give one process its turn.
    Turn { rank: Rank, now: u64 },
    /// Run every pass from `first` to `stop`.
    Frame { frame: Arc<Frame>, first: u64, stop: Stop },
}

impl Job {
    pub fn run(&self, worker: usize, shard: &mut Shard) -> Option<Box<Failure>> {
        let phase = match *self {
            Self::StartUp { phase, .. } => phase,
            Self::Turn { .. } | Self::Frame { .. } => Phase::Update,
        };
        let failure = Failure::catch(shard, phase, |shard| self.attempt(worker, shard), |shard| shard.bus.running)?;
        if let Self::Frame { frame, .. } = self {
            frame.fail(worker, shard);
        }
        Some(failure)
    }

    fn attempt(&self, worker: usize, shard: &mut Shard) -> ModelResult {
        match *self {
            Self::StartUp { phase, now } => {
                shard.bus.running.now = now;
                shard.processes.iter_mut().try_for_each(|process| process.start_up(phase, &mut shard.bus))
            }
            Self::Turn { rank, now } => {
                shard.current = now;
                shard.turn(shard.position(rank).expect("a turn goes to its process's worker"), now)
            }
            Self::Frame { ref frame, first, stop } => frame.run(worker, shard, first, stop),
        }
    }
}
