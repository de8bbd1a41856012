//! The AXI-Stream interface.

use deltacycle::prelude::*;

/// TDATA, TKEEP and TLAST: all that must hold still until the receiver takes it.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Beat {
    pub data: u32,
    /// Which bytes of `data` belong to the packet.
    pub keep: Bits<4>,
    pub last: bool,
}

/// A stream as its transmitter sees it.
#[bundle]
pub struct AxiStream {
    pub valid: Output<bool>,
    pub ready: Input<bool>,
    pub beat: Output<Beat>,
}

impl AxiStream {
    /// The beat that the next edge moves, if any.
    pub fn transfer(&self) -> Option<Beat> {
        (self.valid.get() && self.ready.get()).then(|| self.beat.get())
    }

    /// For testbenches: checks the protocol from now on, and gives a source, a sink or a monitor.
    pub fn handshake(&self, clk: &Signal<bool>, rst_n: &Signal<bool>) -> ReadyValid<Beat> {
        ReadyValid::new(clk, &self.valid, &self.ready, &self.beat).reset_low(rst_n)
    }
}

/// Cuts a packet into beats, with the first byte in the lowest lane.
pub fn beats(packet: &[u8]) -> impl Iterator<Item = Beat> {
    packet.chunks(4).enumerate().map(|(index, bytes)| Beat {
        data: bytes.iter().rfold(0, |data, &byte| data << 8 | u32::from(byte)),
        keep: Bits::MAX >> (4 - bytes.len()),
        last: 4 * (index + 1) >= packet.len(),
    })
}
