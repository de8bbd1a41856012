//! Circuits on which simulators race, each written here and in Verilog. Their tables must be those of Icarus.

mod clocking;
mod harness;
mod registers;
mod resets;
