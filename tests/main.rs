//! The integration tests, a file per topic.
mod circuits;
mod differential;
mod errors;
mod gallery;
mod hardware;
mod layout;
mod leaks;
mod macros;
mod manual;
mod semantics;
mod sim_model;
mod tasks;
mod testbench;
mod ui;
mod values;
mod waves;
