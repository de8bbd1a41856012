//! Random netlists that have no race in Verilog.
//!
//! - Root clocks move at even times and inputs at odd ones, and only a flop's output is both a clock and data.
//! - Clocks and resets pass through buffers and latch-based gates alone, which cannot glitch.
//! - A gate's enable never changes in the delta cycle that closes its latch, and the latch starts open.
//! - A flop's clock and reset come from flops made before it, so every slot settles.

use fastrand::Rng;

use super::netlist::*;

const DURATION: u64 = 300;

pub fn netlist(seed: u64) -> Netlist {
    let mut generator = Generator { rng: Rng::with_seed(seed), ..Generator::default() };
    generator.add_inputs();
    // Flop outputs exist before the logic, so that it can feed back.
    let size = generator.rng.usize(2..24);
    let outputs: Vec<_> = (0..size).map(|_| (generator.bit(), generator.word())).collect();
    generator.bits.extend(outputs.iter().map(|(bit, _)| bit));
    generator.words.extend(outputs.iter().map(|(_, word)| word));
    for _ in 0..size * generator.rng.usize(1..8) {
        generator.add_logic();
    }
    for (bit, word) in outputs {
        generator.grow_clock_tree();
        generator.add_flops(bit, word);
    }
    generator.finish()
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    netlist: Netlist,
    // The nets that a new cell may read.
    bits: Vec<Bit>,
    words: Vec<Word>,
    clocks: Vec<ClockNet>,
    resets_low: Vec<Bit>,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Generator {
    fn bit(&mut self) -> Bit {
        self.netlist.bits += 1;
        self.netlist.bits - 1
    }

    fn word(&mut self) -> Word {
        self.netlist.words += 1;
        self.netlist.words - 1
    }

    fn any_bit(&mut self) -> Bit {
        pick(&mut self.rng, &self.bits)
    }

    fn any_word(&mut self) -> Word {
        pick(&mut self.rng, &self.words)
    }

    fn add_inputs(&mut self) {
        self.resets_low = vec![self.bit(), self.bit()];
        self.bits = vec![self.bit(), self.bit()];
        self.words = vec![self.word(), self.word()];
        self.netlist.bit_inputs = [&self.resets_low[..], &self.bits].concat();
        self.netlist.word_inputs = self.words.clone();

        let rng = &mut self.rng;
        for step in 0..DURATION / 4 {
            self.netlist.stimulus.push(Stimulus {
                delay: if step == 0 { 1 } else { 2 * rng.u64(1..6) },
                bits: vec![rng.u8(..12) != 0, rng.u8(..4) != 0, rng.bool(), rng.bool()],
                words: vec![rng.u128(..), rng.u128(..)],
            });
        }
        for _ in 0..self.rng.usize(1..=4) {
            let clock = RootClock { y: self.bit(), period: 4 * self.rng.u64(1..5), phase: 2 * self.rng.u64(0..3) };
            self.netlist.clocks.push(clock);
            self.clocks.push(ClockNet { net: clock.y, divided: false, starts_high: false });
        }
    }

    fn add_logic(&mut self) {
        let op = pick(&mut self.rng, &[Op::Nand, Op::Or, Op::Xor, Op::Add, Op::Sub, Op::XnorHalf]);
        let (a, b, select) = (self.any_word(), self.any_word(), self.any_bit());
        if self.rng.bool() {
            let (other, y) = (self.any_bit(), self.bit());
            match self.rng.u8(..3) {
                0 => self.netlist.comparators.push(Comparator { a, b, y }),
                _ => self.netlist.bit_gates.push(Gate { op, a: select, b: other, y }),
            }
            self.bits.push(y);
        } else {
            let y = self.word();
            match self.rng.u8(..12) {
                // `finish` gives it a clock and data.
                0 => self.netlist.rams.push(Ram {
                    clk: self.clocks[0],
                    en: select,
                    write_address: a,
                    d: a,
                    read_address: b,
                    q: y,
                }),
                1..=4 => self.netlist.muxes.push(Mux { overrides: self.rng.bool(), select, a, b, y }),
                _ => self.netlist.word_gates.push(Gate { op, a, b, y }),
            }
            self.words.push(y);
        }
    }

    fn buffer(&mut self, a: Bit, invert: bool) -> Bit {
        let y = self.bit();
        self.netlist.buffers.push(Buffer { invert, a, y });
        y
    }

    fn grow_clock_tree(&mut self) {
        let parent = pick(&mut self.rng, &self.clocks);
        match self.rng.u8(..4) {
            0 => {
                let invert = self.rng.bool();
                let net = self.buffer(parent.net, invert);
                self.clocks.push(ClockNet { net, starts_high: parent.starts_high != invert, ..parent });
            }
            1 if !parent.starts_high => {
                let en = if parent.divided { pick(&mut self.rng, &self.netlist.bit_inputs) } else { self.any_bit() };
                let y = self.bit();
                self.netlist.clock_gates.push(ClockGate { clk: parent.net, en, y });
                self.clocks.push(ClockNet { net: y, ..parent });
            }
            _ => {}
        }
    }

    fn flop(&mut self, d: usize, q: usize) -> Flop {
        use Style::*;
        let style = pick(&mut self.rng, &[Rising, Falling, BothEdges, RisingResetLow, FallingResetHigh, Awaiting]);
        let reset_low = pick(&mut self.rng, &self.resets_low);
        let reset = if style == FallingResetHigh { self.buffer(reset_low, true) } else { reset_low };
        let (clk, en) = (pick(&mut self.rng, &self.clocks), (self.rng.u8(..4) == 0).then(|| self.any_bit()));
        Flop { style, clk, reset, en, d, q, start: self.rng.u128(..), reset_value: self.rng.u128(..) }
    }

    fn add_flops(&mut self, bit: Bit, word: Word) {
        let d = self.any_word();
        let flop = self.flop(d, word);
        self.netlist.word_flops.push(flop);

        let role = self.rng.u8(..8);
        let d = match role {
            0 | 1 => self.buffer(bit, true),
            2 => pick(&mut self.rng, &self.resets_low),
            _ => self.any_bit(),
        };
        let flop = self.flop(d, bit);
        self.netlist.bit_flops.push(flop);
        match role {
            // A divider, or a clock that data drives.
            0 | 1 | 3 => self.clocks.push(ClockNet { net: bit, divided: true, starts_high: flop.start % 2 == 1 }),
            // A stage of a reset synchroniser, or a reset that data drives.
            2 | 4 => self.resets_low.push(bit),
            _ => {}
        }
    }

    fn finish(self) -> Netlist {
        let Self { mut rng, mut netlist, words, clocks, .. } = self;
        for ram in &mut netlist.rams {
            (ram.clk, ram.d) = (pick(&mut rng, &clocks), pick(&mut rng, &words));
        }
        // Cells were made in the order of their dependencies, which the kernel must find for itself.
        rng.shuffle(&mut netlist.buffers);
        rng.shuffle(&mut netlist.clock_gates);
        rng.shuffle(&mut netlist.bit_gates);
        rng.shuffle(&mut netlist.word_gates);
        rng.shuffle(&mut netlist.muxes);
        rng.shuffle(&mut netlist.bit_flops);
        Netlist { duration: DURATION, ..netlist }
    }
}
