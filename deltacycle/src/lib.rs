//! Race-free hardware modelling and simulation.

// Lets the macros' absolute paths work inside this crate too.
extern crate self as deltacycle;

pub mod sim_model;
pub mod value;
