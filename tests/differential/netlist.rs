//! A design as plain data, from which both simulators' versions are built.

/// The index of a one-bit net.
pub type Bit = usize;
/// The index of a net as wide as the design's words.
pub type Word = usize;

#[derive(Clone, Debug, Default)]
pub struct Netlist {
    pub bits: usize,
    pub words: usize,
    pub clocks: Vec<RootClock>,
    pub buffers: Vec<Buffer>,
    pub clock_gates: Vec<ClockGate>,
    pub bit_gates: Vec<Gate>,
    pub word_gates: Vec<Gate>,
    pub muxes: Vec<Mux>,
    pub comparators: Vec<Comparator>,
    pub bit_flops: Vec<Flop>,
    pub word_flops: Vec<Flop>,
    pub rams: Vec<Ram>,
    pub bit_inputs: Vec<Bit>,
    pub word_inputs: Vec<Word>,
    pub stimulus: Vec<Stimulus>,
    /// How many ticks are compared.
    pub duration: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct RootClock {
    pub y: Bit,
    pub period: u64,
    pub phase: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub invert: bool,
    pub a: Bit,
    pub y: Bit,
}

#[derive(Clone, Copy, Debug)]
pub struct ClockGate {
    pub clk: Bit,
    pub en: Bit,
    pub y: Bit,
}

#[derive(Clone, Copy, Debug)]
pub enum Op {
    Nand,
    Or,
    Xor,
    Add,
    Sub,
    XnorHalf,
}

/// On bits or on words.
#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub op: Op,
    pub a: usize,
    pub b: usize,
    pub y: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Mux {
    /// Whether it writes a default and overrides it, or reads only the input that it selects.
    pub overrides: bool,
    pub select: Bit,
    pub a: Word,
    pub b: Word,
    pub y: Word,
}

#[derive(Clone, Copy, Debug)]
pub struct Comparator {
    pub a: Word,
    pub b: Word,
    pub y: Bit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Rising,
    Falling,
    BothEdges,
    RisingResetLow,
    FallingResetHigh,
    /// Rising, written as an async process.
    Awaiting,
}

#[derive(Clone, Copy, Debug)]
pub struct ClockNet {
    pub net: Bit,
    /// Whether a flop's output lies between it and a root clock.
    pub divided: bool,
    pub starts_high: bool,
}

/// On bits or on words.
#[derive(Clone, Copy, Debug)]
pub struct Flop {
    pub style: Style,
    pub clk: ClockNet,
    /// Unused by the styles that have none.
    pub reset: Bit,
    pub en: Option<Bit>,
    pub d: usize,
    pub q: usize,
    pub start: u128,
    pub reset_value: u128,
}

/// Four words, with a clocked write port and a combinational read port.
#[derive(Clone, Copy, Debug)]
pub struct Ram {
    pub clk: ClockNet,
    pub en: Bit,
    pub write_address: Word,
    pub d: Word,
    pub read_address: Word,
    pub q: Word,
}

/// New values for all inputs.
#[derive(Clone, Debug)]
pub struct Stimulus {
    pub delay: u64,
    pub bits: Vec<bool>,
    pub words: Vec<u128>,
}
