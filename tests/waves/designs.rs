//! Small designs to look at.

use deltacycle::prelude::*;

#[module]
pub struct Counter {
    pub clk: Input<bool>,
    pub rst_n: Input<bool>,
    pub en: Input<bool>,
    pub full: Output<bool>,
    pub count: Signal<u8>,
}

#[module]
impl Counter {
    #[process(posedge(clk), reset_low(rst_n))]
    fn tick(&self) {
        if !self.rst_n.get() {
            self.count.set(0);
        } else if self.en.get() {
            self.count.set((self.count.get() + 1) % 4);
        }
    }

    #[process(comb)]
    fn decode(&self) {
        self.full.set(self.count.get() == 3 && self.en.get());
    }
}

#[module]
pub struct Chain {
    pub clk: Input<bool>,
    pub rst_n: Input<bool>,
    pub carry: Output<bool>,
    pub stage: [Instance<Counter>; 2],
}

#[module]
impl Chain {
    #[connect]
    fn wire(&self) {
        for stage in &self.stage {
            stage.clk.connect(&self.clk);
            stage.rst_n.connect(&self.rst_n);
        }
        self.stage[0].en.tie(true);
        self.stage[1].en.connect(&self.stage[0].full);
        self.stage[1].full.connect(&self.carry);
    }
}

impl Chain {
    /// The first count is at time 5.
    pub fn start(&self) {
        Clock::new(&self.clk, 10).start();
        self.rst_n.set(true);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub enum Op {
    Idle,
    Load { rd: u8, address: u32 },
    Jump(i8),
}

#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Packet {
    pub r#type: Op,
    pub lanes: [u8; 2],
    pub last: bool,
}

type Taps = ([i8; 1], [bool; 1], [f32; 1], [Op; 1]);

/// One signal of each kind.
#[module]
pub struct Zoo {
    pub packet: Input<Packet>,
    pub wide: Input<Bits<100>>,
    pub signed: Input<i16>,
    pub taps: Input<Taps>,
    pub real: Input<f64>,
    pub pin: Input<Logic>,
    pub bus: Input<LogicVec<4>>,
    pub nothing: Input<()>,
    #[init(Opaque(String::new()))]
    pub note: Input<Opaque<String>>,
    #[init(Opaque(0))]
    pub hidden: Input<Opaque<u8>>,
}

#[module]
impl Zoo {}

impl Zoo {
    /// Changes everything at time 10.
    pub async fn exercise(&self) {
        sleep(10).await;
        self.packet.set(Packet { r#type: Op::Load { rd: 3, address: 0x8000 }, lanes: [1, 200], last: true });
        self.wide.set("100'h8_0000_0000_0000_0000_0000_0005".parse().unwrap());
        self.signed.set(-2);
        self.real.set(1.5);
        self.pin.set(Logic::Z);
        self.bus.set("4'b10xz".parse().unwrap());
        self.note.set(Opaque("a $end\nb".into()));
        self.hidden.set(Opaque(1));
        sleep(10).await;
        self.packet.update(|packet| packet.r#type = Op::Jump(-1));
        sleep(10).await;
    }
}

/// `differs` is high for one delta cycle after each clock edge: `late` is clocked by `early`.
#[module]
pub struct Glitchy {
    pub clk: Input<bool>,
    pub early: Signal<bool>,
    pub late: Signal<bool>,
    pub differs: Output<bool>,
}

#[module]
impl Glitchy {
    #[process(posedge(clk))]
    fn toggle(&self) {
        self.early.set(!self.early.get());
    }

    #[process(posedge(early), negedge(early))]
    fn follow(&self) {
        self.late.set(self.early.get());
    }

    #[process(comb)]
    fn compare(&self) {
        self.differs.set(self.early.get() != self.late.get());
    }
}

pub const HOSTILE_NAMES: [&str; 12] =
    ["r#type", "two words", "$end", "Fifo<u8, 4>", "a[b]", "a.b", "twin", "twin", "", "zähler", "x\n#5", "-dash"];

/// A signal for each hostile name, which counts up from its index.
pub fn record_hostile_names(path: &std::path::Path) {
    let kernel = Kernel::new();
    for (start, name) in (0_u8..).zip(HOSTILE_NAMES) {
        let signal = Signal::new(start);
        kernel.elaborate(name, &signal).unwrap();
        let _entered = kernel.enter();
        spawn(async move {
            sleep(10).await;
            signal.set(start + 1);
        });
    }
    kernel.record_vcd(path, WaveOptions::new()).unwrap();
    kernel.run().unwrap();
}
