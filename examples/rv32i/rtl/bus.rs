//! The data bus. The core holds a request until the answer, which is combinational, is other than `Wait`.

use deltacycle::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Request {
    /// A multiple of four.
    pub address: u32,
    /// Which bytes of the word take part.
    pub lanes: Bits<4>,
    /// The data of a write, or `None` for a read.
    pub write: Option<u32>,
}

impl Request {
    /// The lanes, with eight bits for each.
    pub fn mask(&self) -> u32 {
        u32::from_le_bytes([0, 1, 2, 3].map(|lane| if self.lanes.bit(lane) { 0xFF } else { 0 }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Response {
    /// Nothing was asked, or the device needs another cycle.
    Wait,
    /// The access ends at the next clock edge. A read gets this word.
    Done(u32),
    /// Nothing is at this address.
    Fault,
}
