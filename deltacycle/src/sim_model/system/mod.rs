//! The simulation as its owner sees it, between steps.

mod access;
mod building;
mod control;
mod placement;
mod start_up;
mod state;
mod stepping;
mod threads;
mod timeline;

pub use state::SimModel;
pub use threads::WorkerStatus;
