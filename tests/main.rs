//! The integration tests, a file per topic.
mod sim_model;
mod values;
