//! Decides each cycle whether the front of the pipeline advances, stalls or is flushed.

use deltacycle::prelude::*;

use super::super::isa::{Operation, Reg, X0};
use super::pipeline::{Decoded, Flow};

#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Hazard {
    Clear,
    /// The instruction in ID needs what the one in EX has yet to load.
    LoadUse,
    /// The two instructions behind a jump are from the wrong path.
    Redirect,
    MemoryBusy,
}

#[module]
pub struct HazardUnit {
    pub sources: Input<[Reg; 2]>,
    pub id_ex: Input<Option<Decoded>>,
    pub redirect: Input<Option<u32>>,
    pub memory_busy: Input<bool>,
    pub hazard: Output<Hazard>,
    pub fetch: Output<Flow>,
    pub decode: Output<Flow>,
}

#[module]
impl HazardUnit {
    #[process(comb)]
    fn detect(&self) {
        let load_use = self.id_ex.get().is_some_and(|Decoded { instruction: ex, .. }| {
            matches!(ex.operation, Operation::Load(_)) && ex.rd != X0 && self.sources.get().contains(&ex.rd)
        });
        // The oldest instruction has its way.
        let (hazard, fetch, decode) = if self.memory_busy.get() {
            (Hazard::MemoryBusy, Flow::Stall, Flow::Stall)
        } else if self.redirect.get().is_some() {
            (Hazard::Redirect, Flow::Flush, Flow::Flush)
        } else if load_use {
            (Hazard::LoadUse, Flow::Stall, Flow::Flush)
        } else {
            (Hazard::Clear, Flow::Advance, Flow::Advance)
        };
        self.hazard.set(hazard);
        self.fetch.set(fetch);
        self.decode.set(decode);
    }
}
