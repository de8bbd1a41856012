//! The two wires.

use deltacycle::prelude::*;

/// Both lines are open-drain: anyone may pull one low, and only the board's resistors take it high.
#[bundle]
pub struct I2c {
    pub scl: Inout<bool>,
    pub sda: Inout<bool>,
}

/// An open-drain pad.
pub fn open_drain(line: &Inout<bool>, level: bool) {
    if level { line.high_z() } else { line.drive(false) }
}
