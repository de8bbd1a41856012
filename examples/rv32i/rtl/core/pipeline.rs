//! What the pipeline registers hold. Each is an `Option`, and `None` is a bubble.

use std::fmt;

use deltacycle::prelude::*;

use super::super::isa::{Cause, Instruction, Operation, Reg};

/// What a pipeline register does at the next clock edge.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Flow {
    Advance,
    Stall,
    Flush,
}

/// IF/ID.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Fetched {
    pub pc: u32,
    /// `None` if there is no memory at `pc`.
    pub word: Option<u32>,
}

/// ID/EX.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Decoded {
    pub pc: u32,
    pub instruction: Instruction,
    pub operands: [u32; 2],
}

/// EX/MEM and MEM/WB.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Executed {
    pub pc: u32,
    pub operation: Operation,
    pub rd: Reg,
    /// The value for `rd`, which a load has only after MEM. For a store its data, and for a trap its culprit.
    pub result: u32,
    /// Of a load or a store.
    pub address: u32,
}

/// The instruction that stopped the core.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Trap {
    pub cause: Cause,
    pub pc: u32,
    /// The word or the address at fault, as in `mtval`.
    pub culprit: u32,
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cause, pc, culprit } = self;
        write!(f, "trap at pc {pc:#010x}: ")?;
        match cause {
            Cause::MisalignedJump => write!(f, "jump to {culprit:#010x}, which is not a multiple of four"),
            Cause::FetchFault => write!(f, "no memory to fetch an instruction from"),
            Cause::IllegalInstruction => write!(f, "illegal instruction {culprit:#010x}"),
            Cause::Ebreak => write!(f, "ebreak"),
            Cause::LoadFault => write!(f, "load from unmapped address {culprit:#010x}"),
            Cause::StoreFault => write!(f, "store to unmapped address {culprit:#010x}"),
            Cause::Ecall => write!(f, "ecall"),
        }
    }
}
