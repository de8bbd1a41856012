//! A tiny RV32I assembler, for programs that are written into the source.
//!
//! It knows labels, `#` comments, `.equ`, `.word`, and the shorthands `li`, `la`, `mv`, `nop`, `j`, `call`, `ret`,
//! `beqz` and `bnez`.

use std::collections::HashMap;

const REGISTERS: [&str; 32] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "s2",
    "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
];

// Each mnemonic stands at its `funct3`, plus 8 if it sets bit 30.
const OPS: [&str; 14] = ["add", "sll", "slt", "sltu", "xor", "srl", "or", "and", "sub", "", "", "", "", "sra"];
const IMMEDIATES: [&str; 8] = ["addi", "", "slti", "sltiu", "xori", "", "ori", "andi"];
const SHIFTS: [&str; 14] = ["", "slli", "", "", "", "srli", "", "", "", "", "", "", "", "srai"];
const BRANCHES: [&str; 8] = ["beq", "bne", "", "", "blt", "bge", "bltu", "bgeu"];
const LOADS: [&str; 6] = ["lb", "lh", "lw", "", "lbu", "lhu"];
const STORES: [&str; 3] = ["sb", "sh", "sw"];

/// The words of a program that starts at `origin`.
///
/// # Panics
/// At the first line that it cannot assemble.
pub fn assemble(origin: u32, source: &str) -> Vec<u32> {
    let mut assembler = Assembler { pc: origin, symbols: HashMap::new() };
    let mut statements = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        let mut code = line.split_once('#').map_or(line, |(code, _)| code);
        while let Some((label, rest)) = code.split_once(':') {
            let earlier = assembler.symbols.insert(label.trim(), assembler.pc);
            assert!(earlier.is_none(), "line {number}: `{}` is defined twice", label.trim());
            code = rest;
        }
        let tokens: Vec<_> = code.split([' ', '\t', ',', '(', ')']).filter(|token| !token.is_empty()).collect();
        let words = match tokens[..] {
            [] => continue,
            [".equ", name, value] => {
                let value = assembler.value(value).unwrap_or_else(|why| panic!("line {number}: {why}"));
                assembler.symbols.insert(name, value);
                continue;
            }
            ["li" | "la", ..] => 2,
            _ => 1,
        };
        statements.push((number, tokens));
        assembler.pc += 4 * words;
    }

    let mut program = Vec::new();
    for (number, tokens) in statements {
        assembler.pc = origin + 4 * program.len() as u32;
        let words = assembler.statement(&tokens);
        program.extend(words.unwrap_or_else(|why| panic!("line {number}, `{}`: {why}", tokens.join(" "))));
    }
    program
}

struct Assembler<'a> {
    pc: u32,
    symbols: HashMap<&'a str, u32>,
}

impl Assembler<'_> {
    fn statement(&self, tokens: &[&str]) -> Result<Vec<u32>, String> {
        let ["li" | "la", register, value] = *tokens else { return Ok(vec![self.encode(tokens)?]) };
        let (value, target) = (self.value(value)?, rd(register)?);
        // `addi` sign-extends, so the upper part rounds to the nearest.
        let upper = value.wrapping_add(0x800) & !0xFFF;
        Ok(vec![upper | target | 0x37, value << 20 | rs1(register)? | target | 0x13])
    }

    fn encode(&self, tokens: &[&str]) -> Result<u32, String> {
        let find = |table: &[&str]| table.iter().position(|name| *name == tokens[0]);
        let funct = |table| find(table).map_or(0, |index| (index as u32 % 8) << 12 | (index as u32 / 8) << 30);
        let among = |table| find(table).is_some();
        let short = |text| signed(self.value(text)?, 12);
        let offset = |label, width| signed(self.value(label)?.wrapping_sub(self.pc), width);

        Ok(match *tokens {
            [_, d, a, b] if among(&OPS) => funct(&OPS) | rs2(b)? | rs1(a)? | rd(d)? | 0x33,
            [_, d, a, n] if among(&IMMEDIATES) => funct(&IMMEDIATES) | short(n)? << 20 | rs1(a)? | rd(d)? | 0x13,
            [_, d, a, n] if among(&SHIFTS) => {
                funct(&SHIFTS) | unsigned(self.value(n)?, 5)? << 20 | rs1(a)? | rd(d)? | 0x13
            }
            [_, d, n, a] if among(&LOADS) => funct(&LOADS) | short(n)? << 20 | rs1(a)? | rd(d)? | 0x03,
            [_, b, n, a] if among(&STORES) => {
                funct(&STORES) | scatter(short(n)?, &[(0, 5, 7), (5, 7, 25)]) | rs2(b)? | rs1(a)? | 0x23
            }
            [_, a, b, label] if among(&BRANCHES) => {
                let offset = scatter(offset(label, 13)?, &[(1, 4, 8), (5, 6, 25), (11, 1, 7), (12, 1, 31)]);
                funct(&BRANCHES) | offset | rs2(b)? | rs1(a)? | 0x63
            }
            ["jal", d, label] => {
                scatter(offset(label, 21)?, &[(1, 10, 21), (11, 1, 20), (12, 8, 12), (20, 1, 31)]) | rd(d)? | 0x6F
            }
            ["jalr", d, n, a] => short(n)? << 20 | rs1(a)? | rd(d)? | 0x67,
            ["lui", d, n] => unsigned(self.value(n)?, 20)? << 12 | rd(d)? | 0x37,
            ["auipc", d, n] => unsigned(self.value(n)?, 20)? << 12 | rd(d)? | 0x17,
            ["fence"] => 0x0FF0_000F,
            ["fence.i"] => 0x0000_100F,
            ["ecall"] => 0x0000_0073,
            ["ebreak"] => 0x0010_0073,
            [".word", value] => self.value(value)?,
            ["nop"] => self.encode(&["addi", "zero", "zero", "0"])?,
            ["mv", d, a] => self.encode(&["addi", d, a, "0"])?,
            ["j", label] => self.encode(&["jal", "zero", label])?,
            ["call", label] => self.encode(&["jal", "ra", label])?,
            ["ret"] => self.encode(&["jalr", "zero", "0", "ra"])?,
            ["beqz", a, label] => self.encode(&["beq", a, "zero", label])?,
            ["bnez", a, label] => self.encode(&["bne", a, "zero", label])?,
            _ => return Err("no such instruction, or the wrong number of operands".into()),
        })
    }

    fn value(&self, text: &str) -> Result<u32, String> {
        let value = match (text.strip_prefix('-'), text.strip_prefix("0x")) {
            (Some(magnitude), _) => Some(self.value(magnitude)?.wrapping_neg()),
            (_, Some(digits)) => u32::from_str_radix(digits, 16).ok(),
            _ => text.parse().ok().or(self.symbols.get(text).copied()),
        };
        value.ok_or_else(|| format!("`{text}` is neither a 32-bit number nor a known name"))
    }
}

fn register(name: &str) -> Result<u32, String> {
    let numbered = name.strip_prefix('x').and_then(|number| number.parse().ok()).filter(|number| *number < 32);
    let number = numbered.or_else(|| REGISTERS.iter().position(|known| *known == name));
    number.map(|number| number as u32).ok_or_else(|| format!("`{name}` is not a register"))
}

fn rd(name: &str) -> Result<u32, String> {
    Ok(register(name)? << 7)
}

fn rs1(name: &str) -> Result<u32, String> {
    Ok(register(name)? << 15)
}

fn rs2(name: &str) -> Result<u32, String> {
    Ok(register(name)? << 20)
}

fn unsigned(value: u32, width: u32) -> Result<u32, String> {
    if value >> width == 0 { Ok(value) } else { Err(format!("{value} does not fit {width} bits")) }
}

fn signed(value: u32, width: u32) -> Result<u32, String> {
    let fits = value.wrapping_add(1 << (width - 1)) >> width == 0;
    if fits { Ok(value) } else { Err(format!("{} does not fit {width} signed bits", value.cast_signed())) }
}

/// Moves fields, each given as its lowest bit, its width and where it goes.
fn scatter(value: u32, fields: &[(u32, u32, u32)]) -> u32 {
    fields.iter().map(|(from, width, to)| (value >> from & ((1 << width) - 1)) << to).sum()
}
