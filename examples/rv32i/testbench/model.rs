//! RV32I one instruction at a time. It decodes for itself, so that it shares no mistake with the hardware.

use std::collections::HashMap;

use crate::computer::{EXIT_ADDRESS, Status};
use crate::rtl::core::pipeline::Trap;
use crate::rtl::isa::Cause;
use crate::rtl::memory::{DATA, TEXT};

/// What one instruction did.
#[derive(Debug, PartialEq)]
pub struct Effect {
    pub pc: u32,
    /// The register, never `x0`, and its new value.
    pub write: Option<(usize, u32)>,
    /// The address, and the register whose low bytes went there.
    pub store: Option<(u32, u32)>,
}

pub struct Model {
    pub x: [u32; 32],
    pub bytes: HashMap<u32, u8>,
    pub status: Status,
    pc: u32,
}

type Fault = (Cause, u32);

impl Model {
    pub fn new(program: &[u32]) -> Self {
        let bytes = (TEXT.start..).zip(program.iter().flat_map(|word| word.to_le_bytes())).collect();
        Self { x: [0; 32], bytes, status: Status::Running, pc: TEXT.start }
    }

    /// Executes an instruction. Gives `None` if it traps, or the program has ended.
    pub fn step(&mut self) -> Option<Effect> {
        if self.status != Status::Running {
            return None;
        }
        let effect = self.execute();
        if let Err((cause, culprit)) = effect {
            self.status = Status::Trapped(Trap { cause, pc: self.pc, culprit });
        }
        effect.ok()
    }

    fn execute(&mut self) -> Result<Effect, Fault> {
        let pc = self.pc;
        let word = self.read(pc, 4, Cause::FetchFault)?;
        let field = |low: u32, width: u32| word >> low & ((1 << width) - 1);
        let top = |from: u32| ((word as i32) >> from) as u32;
        let (rd, funct3, funct7) = (field(7, 5) as usize, field(12, 3), field(25, 7));
        let (a, b) = (self.x[field(15, 5) as usize], self.x[field(20, 5) as usize]);
        let (link, size) = (pc + 4, 1 << (funct3 % 4));
        let (mut next, mut result, mut store) = (link, None, None);

        match (field(0, 7), funct3, funct7) {
            (0x37, ..) => result = Some(word & !0xFFF),
            (0x17, ..) => result = Some(pc.wrapping_add(word & !0xFFF)),
            (0x6F, ..) => {
                let offset = top(31) << 20 | field(12, 8) << 12 | field(20, 1) << 11 | field(21, 10) << 1;
                (result, next) = (Some(link), pc.wrapping_add(offset));
            }
            (0x67, 0, _) => (result, next) = (Some(link), a.wrapping_add(top(20)) & !1),
            (0x63, 0 | 1 | 4..=7, _) => {
                let test = [a == b, false, (a as i32) < b as i32, a < b][funct3 as usize / 2];
                if test != (funct3 % 2 == 1) {
                    next = pc.wrapping_add(top(31) << 12 | field(7, 1) << 11 | field(25, 6) << 5 | field(8, 4) << 1);
                }
            }
            (0x03, 0..=2 | 4 | 5, _) => {
                let (value, spare) = (self.read(a.wrapping_add(top(20)), size, Cause::LoadFault)?, 32 - 8 * size);
                result = Some(if funct3 < 4 { ((value << spare) as i32 >> spare) as u32 } else { value });
            }
            (0x23, 0..=2, _) => {
                let address = a.wrapping_add(top(25) << 5 | field(7, 5));
                self.write(address, size, b)?;
                store = Some((address, b));
            }
            (0x13, 1, 0) | (0x13, 5, 0 | 0x20) => result = Some(arithmetic(funct3, funct7 != 0, a, top(20))),
            (0x13, 0 | 2..=4 | 6 | 7, _) => result = Some(arithmetic(funct3, false, a, top(20))),
            (0x33, _, 0) | (0x33, 0 | 5, 0x20) => result = Some(arithmetic(funct3, funct7 != 0, a, b)),
            (0x0F, 0 | 1, _) => {}
            _ if word == 0x0000_0073 => return Err((Cause::Ecall, 0)),
            _ if word == 0x0010_0073 => return Err((Cause::Ebreak, 0)),
            _ => return Err((Cause::IllegalInstruction, word)),
        }

        if next % 4 != 0 {
            return Err((Cause::MisalignedJump, next));
        }
        let write = result.filter(|_| rd != 0).map(|value| (rd, value));
        if let Some((rd, value)) = write {
            self.x[rd] = value;
        }
        self.pc = next;
        Ok(Effect { pc, write, store })
    }

    fn read(&self, address: u32, size: u32, cause: Cause) -> Result<u32, Fault> {
        (0..size).try_fold(0, |value, index| {
            let byte = mapped(address.wrapping_add(index)).ok_or((cause, address))?;
            Ok(value | u32::from(*self.bytes.get(&byte).unwrap_or(&0)) << (8 * index))
        })
    }

    fn write(&mut self, address: u32, size: u32, value: u32) -> Result<(), Fault> {
        if address == EXIT_ADDRESS {
            self.status = Status::Exited(value & u32::MAX >> (32 - 8 * size));
            return Ok(());
        }
        for (index, data) in (0..size).zip(value.to_le_bytes()) {
            self.bytes.insert(mapped(address.wrapping_add(index)).ok_or((Cause::StoreFault, address))?, data);
        }
        Ok(())
    }
}

fn mapped(address: u32) -> Option<u32> {
    (TEXT.contains(&address) || DATA.contains(&address)).then_some(address)
}

fn arithmetic(funct3: u32, alternate: bool, a: u32, b: u32) -> u32 {
    match (funct3, alternate) {
        (0, false) => a.wrapping_add(b),
        (0, true) => a.wrapping_sub(b),
        (1, _) => a.wrapping_shl(b),
        (2, _) => u32::from((a as i32) < b as i32),
        (3, _) => u32::from(a < b),
        (4, _) => a ^ b,
        (5, false) => a.wrapping_shr(b),
        (5, true) => (a as i32).wrapping_shr(b) as u32,
        (6, _) => a | b,
        _ => a & b,
    }
}
