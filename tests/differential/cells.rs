//! The combinational cells and the RAM, as modules.

use deltacycle::prelude::*;

use super::netlist::Op;

pub type Wire = Bits<1>;

#[module]
pub struct Buffer {
    #[param]
    invert: bool,
    pub a: Input<Wire>,
    pub y: Output<Wire>,
}

#[module]
impl Buffer {
    #[process(comb)]
    fn copy(&self) {
        self.y.set(if self.invert { !self.a.get() } else { self.a.get() });
    }
}

#[module]
pub struct ClockGate {
    pub clk: Input<Wire>,
    pub en: Input<Wire>,
    pub y: Output<Wire>,
    latched: Signal<Wire>,
}

#[module]
impl ClockGate {
    #[process(comb)]
    fn gate(&self) {
        self.y.set(self.clk.get() & self.latched.get());
    }

    #[process(comb)]
    fn latch(&self) {
        if self.clk.get() == 0 {
            self.latched.set(self.en.get());
        }
    }
}

#[module]
pub struct Gate<const N: usize> {
    #[param]
    op: Op,
    pub a: Input<Bits<N>>,
    pub b: Input<Bits<N>>,
    pub y: Output<Bits<N>>,
}

#[module]
impl<const N: usize> Gate<N> {
    #[process(comb)]
    fn evaluate(&self) {
        let (a, b) = (self.a.get(), self.b.get());
        self.y.set(match self.op {
            Op::Nand => !(a & b),
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Add => a + b,
            Op::Sub => a - b,
            Op::XnorHalf => !(a ^ b >> 1),
        });
    }
}

#[module]
pub struct Mux<const N: usize> {
    #[param]
    overrides: bool,
    pub select: Input<Wire>,
    pub a: Input<Bits<N>>,
    pub b: Input<Bits<N>>,
    pub y: Output<Bits<N>>,
}

#[module]
impl<const N: usize> Mux<N> {
    #[process(comb)]
    fn choose(&self) {
        if self.overrides {
            self.y.set(self.a.get());
            if self.select.get() == 1 {
                self.y.set(self.b.get());
            }
        } else {
            let selected = if self.select.get() == 1 { &self.b } else { &self.a };
            self.y.set(selected.get());
        }
    }
}

#[module]
pub struct Comparator<const N: usize> {
    pub a: Input<Bits<N>>,
    pub b: Input<Bits<N>>,
    pub y: Output<Wire>,
}

#[module]
impl<const N: usize> Comparator<N> {
    #[process(comb)]
    fn compare(&self) {
        self.y.set((self.a.get() < self.b.get()).into());
    }
}

#[module]
pub struct Ram<const N: usize> {
    pub clk: Input<Wire>,
    pub en: Input<Wire>,
    pub write_address: Input<Bits<N>>,
    pub d: Input<Bits<N>>,
    pub read_address: Input<Bits<N>>,
    pub q: Output<Bits<N>>,
    #[init(Memory::new(4))]
    words: Memory<Bits<N>>,
}

#[module]
impl<const N: usize> Ram<N> {
    #[process(posedge(clk))]
    fn write(&self) {
        if self.en.get() == 1 {
            self.words.set(self.write_address.get().trunc::<2>(), self.d.get());
        }
    }

    #[process(comb)]
    fn read(&self) {
        self.q.set(self.words.get(self.read_address.get().trunc::<2>()));
    }
}
