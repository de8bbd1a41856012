//! Random programs that always end. They use few registers and little memory, so hazards are everywhere.
//!
//! `x0` to `x5` hold data. `s0` points into the data RAM, `s1` counts a loop, and `t5` and `t6` are scratch.

use fastrand::Rng;

use crate::asm::assemble;

/// Assembly source.
pub fn random_program(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), labels: 0 };
    let body = generator.sequence(60, false);
    format!("start: li s0, 0x80000800\n{body}\n{}\n{}", generator.ending(), generator.sequence(3, true))
}

struct Generator {
    rng: Rng,
    labels: u32,
}

impl Generator {
    fn sequence(&mut self, length: usize, nested: bool) -> String {
        (0..length).map(|_| self.fragment(nested)).collect::<Vec<_>>().join("\n")
    }

    fn fragment(&mut self, nested: bool) -> String {
        let (d, a, b, label) = (self.register(), self.register(), self.register(), self.label());
        let (near, few) = (self.rng.i32(-8..8), self.rng.usize(0..3));
        let load = self.pick("lb lh lw lbu lhu");
        match self.rng.u8(0..if nested { 17 } else { 19 }) {
            0..=4 => self.arithmetic(),
            5 => format!("li {d}, {}", self.pick("0x80000000 0x7FFFFFFF -1 31 32 0x8080 0xDEADBEEF 0x12345678")),
            6 | 7 => format!("{load} {d}, {near}(s0)"),
            8 | 9 => format!("{} {b}, {near}(s0)", self.pick("sb sh sw")),
            // An address that comes straight from a load, or from the ALU.
            10 => format!("sw s0, 64(s0)\nlw t5, 64(s0)\n{load} {d}, {near}(t5)"),
            11 => format!("la t5, start\n{load} {d}, {}(t5)", self.rng.u32(0..64)),
            12 | 13 => {
                let branch = self.pick("beq bne blt bge bltu bgeu");
                format!("{branch} {a}, {b}, {label}\n{}\n{label}:", self.sequence(few, true))
            }
            14 => format!("jal {d}, {label}\n{}\n{label}:", self.trap()),
            15 => format!("la t5, {label}\njalr {d}, {}(t5)\n{}\n{label}:", few % 2, self.trap()),
            16 => self.pick("fence fence.i").into(),
            17 => {
                let body = self.sequence(few + 2, true);
                format!("addi s1, zero, 3\n{label}:\n{body}\naddi s1, s1, -1\nbnez s1, {label}")
            }
            _ => self.self_modifying(&label),
        }
    }

    fn arithmetic(&mut self) -> String {
        let (d, a, b) = (self.register(), self.register(), self.register());
        match self.rng.u8(0..8) {
            0..=3 => format!("{} {d}, {a}, {b}", self.pick("add sub sll slt sltu xor srl sra or and")),
            4 | 5 => format!("{} {d}, {a}, {}", self.pick("addi slti sltiu xori ori andi"), self.rng.i32(-2048..2048)),
            6 => format!("{} {d}, {a}, {}", self.pick("slli srli srai"), self.rng.u8(0..32)),
            _ => format!("{} {d}, {}", self.pick("lui auipc"), self.rng.u32(0..1 << 20)),
        }
    }

    /// Writes an instruction and runs it: in place of the very next one, or as a function in the data RAM.
    fn self_modifying(&mut self, label: &str) -> String {
        let code = assemble(0, &format!("{}\njalr zero, 0(t6)", self.arithmetic()));
        let (instruction, back) = (code[0], code[1]);
        if self.rng.bool() {
            format!("la t5, {label}\nli t6, {instruction}\nsw t6, 0(t5)\nfence.i\n{label}: ebreak")
        } else {
            format!("li t6, {instruction}\nsw t6, 128(s0)\nli t6, {back}\nsw t6, 132(s0)\nfence.i\njalr t6, 128(s0)")
        }
    }

    fn ending(&mut self) -> String {
        if self.rng.bool() { format!("{} {}, -16(zero)", self.pick("sb sh sw"), self.register()) } else { self.trap() }
    }

    fn trap(&mut self) -> String {
        let traps =
            ["ecall", "ebreak", ".word 0", "lw x1, 0(zero)", "sh x1, 3(zero)", "jalr x1, 0(zero)", "jalr x1, 2(s0)"];
        traps[self.rng.usize(..traps.len())].into()
    }

    fn register(&mut self) -> String {
        format!("x{}", self.rng.u8(0..=5))
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    fn pick(&mut self, words: &'static str) -> &'static str {
        let words: Vec<_> = words.split(' ').collect();
        words[self.rng.usize(..words.len())]
    }
}
