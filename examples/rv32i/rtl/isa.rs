//! The RV32I encodings, and the decoder's truth table.

use deltacycle::prelude::*;

/// A register number. A field that an instruction lacks decodes as `x0`, which never stalls or forwards.
pub type Reg = Bits<5>;
pub const X0: Reg = Reg::ZERO;

/// Bits 6:0.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
enum Opcode {
    Load = 0b000_0011,
    MiscMem = 0b000_1111,
    OpImm = 0b001_0011,
    Auipc = 0b001_0111,
    Store = 0b010_0011,
    Op = 0b011_0011,
    Lui = 0b011_0111,
    Branch = 0b110_0011,
    Jalr = 0b110_0111,
    Jal = 0b110_1111,
    System = 0b111_0011,
}

/// `{funct7, funct3}`.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum AluOp {
    Add = 0b000,
    Sll = 0b001,
    Slt = 0b010,
    Sltu = 0b011,
    Xor = 0b100,
    Srl = 0b101,
    Or = 0b110,
    And = 0b111,
    Sub = 0b010_0000 << 3,
    Sra = 0b010_0000 << 3 | 0b101,
}

/// A branch's `funct3`.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Condition {
    Eq = 0b000,
    Ne = 0b001,
    Lt = 0b100,
    Ge = 0b101,
    Ltu = 0b110,
    Geu = 0b111,
}

/// A load's or a store's `funct3`.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Width {
    Byte = 0b000,
    Half = 0b001,
    Word = 0b010,
    ByteUnsigned = 0b100,
    HalfUnsigned = 0b101,
}

/// Why the core stopped, numbered as in `mcause`.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Cause {
    MisalignedJump = 0,
    FetchFault = 1,
    IllegalInstruction = 2,
    Ebreak = 3,
    LoadFault = 5,
    StoreFault = 7,
    Ecall = 11,
}

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Operation {
    Alu(AluOp),
    AluImm(AluOp),
    Lui,
    Auipc,
    Jal,
    Jalr,
    Branch(Condition),
    Load(Width),
    Store(Width),
    Fence,
    FenceI,
    /// Travels down the pipeline like any other, so on a wrong path it is flushed before it does harm.
    Trap(Cause),
}

#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Instruction {
    pub operation: Operation,
    pub rd: Reg,
    pub rs1: Reg,
    pub rs2: Reg,
    /// For a trap, the word or the address at fault.
    pub immediate: u32,
}

impl Instruction {
    pub fn decode(word: u32) -> Self {
        Self::decode_legal(word.into()).unwrap_or(Self::trap(Cause::IllegalInstruction, word))
    }

    pub fn trap(cause: Cause, culprit: u32) -> Self {
        Self { operation: Operation::Trap(cause), rd: X0, rs1: X0, rs2: X0, immediate: culprit }
    }

    fn decode_legal(word: Bits<32>) -> Option<Self> {
        use Operation::*;

        let (rd, rs1, rs2) = (word.slice::<5>(7), word.slice::<5>(15), word.slice::<5>(20));
        let (funct3, funct7, sign) = (word.slice::<3>(12), word.slice::<7>(25), word.bit(31));

        let i = word.slice::<12>(20).sext::<32>();
        let s = cat!(funct7, rd).sext();
        let b = cat!(sign, word.bit(7), word.slice::<6>(25), word.slice::<4>(8), false).sext();
        let u = cat!(word.slice::<20>(12), bits!(0, 12));
        let j = cat!(sign, word.slice::<8>(12), word.bit(20), word.slice::<10>(21), false).sext();
        let none = Bits::ZERO;

        let (operation, rd, rs1, rs2, immediate) = match (word.slice::<7>(0).decode()?, funct3.to_u8()) {
            (Opcode::Op, _) => (Alu(cat!(funct7, funct3).decode()?), rd, rs1, rs2, none),
            (Opcode::OpImm, 0b001 | 0b101) => (AluImm(cat!(funct7, funct3).decode()?), rd, rs1, X0, rs2.zext()),
            (Opcode::OpImm, _) => (AluImm(funct3.zext::<10>().decode()?), rd, rs1, X0, i),
            (Opcode::Lui, _) => (Lui, rd, X0, X0, u),
            (Opcode::Auipc, _) => (Auipc, rd, X0, X0, u),
            (Opcode::Jal, _) => (Jal, rd, X0, X0, j),
            (Opcode::Jalr, 0b000) => (Jalr, rd, rs1, X0, i),
            (Opcode::Branch, _) => (Branch(funct3.decode()?), X0, rs1, rs2, b),
            (Opcode::Load, _) => (Load(funct3.decode()?), rd, rs1, X0, i),
            (Opcode::Store, 0b000..=0b010) => (Store(funct3.decode()?), X0, rs1, rs2, s),
            (Opcode::MiscMem, 0b000) => (Fence, X0, X0, X0, none),
            (Opcode::MiscMem, 0b001) => (FenceI, X0, X0, X0, none),
            (Opcode::System, _) if word == 0x0000_0073 => (Trap(Cause::Ecall), X0, X0, X0, none),
            (Opcode::System, _) if word == 0x0010_0073 => (Trap(Cause::Ebreak), X0, X0, X0, none),
            _ => return None,
        };
        Some(Self { operation, rd, rs1, rs2, immediate: immediate.into() })
    }
}
