//! What the attributes accept. What they refuse is in tests/ui.
#![warn(clippy::pedantic)]

mod fields;
mod hygiene;
mod processes;
mod tasks;
mod test_attribute;
