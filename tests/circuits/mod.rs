//! Circuits on which simulators race, each written here and in Verilog. Their tables must be those of Icarus.

mod clocking;
mod four_state;
mod harness;
mod memories;
mod registers;
mod resets;
