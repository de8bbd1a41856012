//! IF: the program counter. Branches are predicted not taken.

use deltacycle::prelude::*;

use super::pipeline::{Fetched, Flow};

#[module]
pub struct Fetch {
    #[param]
    reset_address: u32,
    pub clk: Input<bool>,
    pub rst_n: Input<bool>,
    pub flow: Input<Flow>,
    pub redirect: Input<Option<u32>>,
    pub pc: Output<u32>,
    pub word: Input<Option<u32>>,
    pub if_id: Output<Option<Fetched>>,
}

#[module]
impl Fetch {
    #[process(posedge(clk), reset_low(rst_n))]
    fn count(&self) {
        if !self.rst_n.get() {
            self.pc.set(self.reset_address);
        } else if self.flow.get() != Flow::Stall {
            self.pc.set(self.redirect.get().unwrap_or(self.pc.get().wrapping_add(4)));
        }
    }

    #[process(posedge(clk), reset_low(rst_n))]
    fn register(&self) {
        if !self.rst_n.get() || self.flow.get() == Flow::Flush {
            self.if_id.set(None);
        } else if self.flow.get() == Flow::Advance {
            self.if_id.set(Some(Fetched { pc: self.pc.get(), word: self.word.get() }));
        }
    }
}
