//! The only two ways in which anything enters a clock domain.

use deltacycle::prelude::*;

/// Two flops in a row. It is safe for a vector only if at most one bit changes at a time.
#[module]
pub struct Synchroniser<T: Value + Default> {
    pub clk: Input<bool>,
    pub rst_n: Input<bool>,
    pub d: Input<T>,
    pub q: Output<T>,
    metastable: Signal<T>,
}

#[module]
impl<T: Value + Default> Synchroniser<T> {
    #[process(posedge(clk), reset_low(rst_n))]
    fn shift(&self) {
        if !self.rst_n.get() {
            self.metastable.set(T::default());
            self.q.set(T::default());
        } else {
            self.metastable.set(self.d.get());
            self.q.set(self.metastable.get());
        }
    }
}

/// Asserts its reset at once, with or without a clock, and releases it on the second edge after `arst_n` rises.
#[module]
pub struct ResetSynchroniser {
    pub clk: Input<bool>,
    pub arst_n: Input<bool>,
    pub rst_n: Output<bool>,
    flops: Instance<Synchroniser<bool>>,
}

#[module]
impl ResetSynchroniser {
    #[connect]
    fn wire(&self) {
        self.flops.clk.connect(&self.clk);
        self.flops.rst_n.connect(&self.arst_n);
        self.flops.d.tie(true);
        self.flops.q.connect(&self.rst_n);
    }
}
