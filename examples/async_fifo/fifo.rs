//! The FIFO: a RAM between two pointers, each in its own clock domain.
//!
//! Each side sees the other's pointer late. It may therefore think that the FIFO is full, or empty, for longer than
//! it is, but never for shorter.

use deltacycle::prelude::*;

use crate::pointer::Pointer;

/// Holds `DEPTH` words of `T`. Its pointers have `N` bits: the address, and one more that tells full from empty.
#[module]
pub struct AsyncFifo<T: Value, const N: usize> {
    /// Empties the FIFO. It may fall and rise at any time.
    pub arst_n: Input<bool>,

    pub write_clk: Input<bool>,
    pub write_valid: Input<bool>,
    pub write_ready: Output<bool>,
    pub write_data: Input<T>,

    pub read_clk: Input<bool>,
    pub read_valid: Output<bool>,
    pub read_ready: Input<bool>,
    pub read_data: Output<T>,

    pub full: Signal<bool>,
    pub empty: Signal<bool>,
    pub writer: Instance<Pointer<N>>,
    pub reader: Instance<Pointer<N>>,
    #[init(Memory::new(Self::DEPTH))]
    words: Memory<T>,
}

#[module]
impl<T: Value, const N: usize> AsyncFifo<T, N> {
    pub const DEPTH: usize = 1 << (N - 1);

    #[connect]
    fn wire(&self) {
        let Self { writer, reader, .. } = self;
        writer.clk.connect(&self.write_clk);
        writer.arst_n.connect(&self.arst_n);
        writer.other_gray.connect(&reader.gray);

        reader.clk.connect(&self.read_clk);
        reader.arst_n.connect(&self.arst_n);
        reader.other_gray.connect(&writer.gray);

        self.words.trace(0..Self::DEPTH);
    }

    #[process(comb)]
    fn write_side(&self) {
        // Gray counts that are one lap apart differ in exactly their top two bits.
        let full = self.writer.gray.get() == self.writer.other_seen.get() ^ (0b11 << (N - 2));
        let ready = self.writer.rst_n.get() && !full;
        self.full.set(full);
        self.write_ready.set(ready);
        self.writer.advance.set(ready && self.write_valid.get());
    }

    #[process(posedge(write_clk))]
    fn store(&self) {
        if self.writer.advance.get() {
            self.words.set(Self::address(&self.writer), self.write_data.get());
        }
    }

    #[process(comb)]
    fn read_side(&self) {
        let empty = self.reader.gray.get() == self.reader.other_seen.get();
        self.empty.set(empty);
        self.read_valid.set(!empty);
        self.read_data.set(self.words.get(Self::address(&self.reader)));
        self.reader.advance.set(!empty && self.read_ready.get());
    }

    fn address(pointer: &Pointer<N>) -> Bits<N> {
        pointer.binary.get().with_bit(N - 1, false)
    }
}
