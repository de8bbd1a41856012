//! The bypass network: gives EX the results that have not reached the register file yet.

use deltacycle::prelude::*;

use super::super::isa::{Reg, X0};
use super::pipeline::{Decoded, Executed};

/// Where an operand comes from.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Bypass {
    RegisterFile,
    FromMem,
    FromWb,
}

#[module]
pub struct Forward {
    pub id_ex: Input<Option<Decoded>>,
    pub ex_mem: Input<Option<Executed>>,
    pub mem_wb: Input<Option<Executed>>,
    pub operands: Output<[u32; 2]>,
    pub bypass: Output<[Bypass; 2]>,
}

#[module]
impl Forward {
    #[process(comb)]
    fn select(&self) {
        let [a, b] = match self.id_ex.get() {
            Some(Decoded { instruction, operands: [a, b], .. }) => {
                [self.newest(instruction.rs1, a), self.newest(instruction.rs2, b)]
            }
            None => [(Bypass::RegisterFile, 0); 2],
        };
        self.bypass.set([a.0, b.0]);
        self.operands.set([a.1, b.1]);
    }

    fn newest(&self, source: Reg, as_read: u32) -> (Bypass, u32) {
        match (self.ex_mem.get(), self.mem_wb.get()) {
            _ if source == X0 => (Bypass::RegisterFile, as_read),
            (Some(mem), _) if mem.rd == source => (Bypass::FromMem, mem.result),
            (_, Some(wb)) if wb.rd == source => (Bypass::FromWb, wb.result),
            _ => (Bypass::RegisterFile, as_read),
        }
    }
}
