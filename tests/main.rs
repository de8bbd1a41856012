//! The integration tests, a file per topic.
mod circuits;
mod differential;
mod errors;
mod hardware;
mod leaks;
mod macros;
mod semantics;
mod sim_model;
mod testbench;
mod ui;
mod tasks;
mod values;
mod waves;
