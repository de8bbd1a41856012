//! The integration tests, a file per topic.
mod circuits;
mod hardware;
mod macros;
mod semantics;
mod sim_model;
mod values;
mod waves;
