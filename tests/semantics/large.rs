//! A random design that overflows every small table of the kernel, against a plain model of it.

use std::rc::Rc;

use deltacycle::prelude::*;

use crate::waves::support::{Dump, scratch_vcd};

const INPUTS: usize = 300;
const REGISTERS: usize = 150;
const GATES: usize = 400;
const FIRST_GATE: usize = INPUTS + REGISTERS;
const NETS: usize = FIRST_GATE + GATES;

/// The nets that a gate or a register reads.
type Sources = [usize; 3];

/// Reads only two of its sources, so that a gate's sensitivity is learnt late.
fn function(read: impl Fn(usize) -> u8, [select, a, b]: Sources) -> u8 {
    let select = read(select);
    read(if select.is_multiple_of(4) { a } else { b }).wrapping_add(select / 64)
}

#[module]
struct Gate {
    #[param]
    nets: Rc<[Signal<u8>]>,
    #[param]
    output: usize,
    #[param]
    sources: Sources,
    clk: Input<bool>,
}

#[module]
impl Gate {
    fn evaluate(&self) {
        self.nets[self.output].set(function(|net| self.nets[net].get(), self.sources));
    }

    #[process(comb)]
    fn logic(&self) {
        if self.output >= FIRST_GATE {
            self.evaluate();
        }
    }

    #[process(posedge(clk))]
    fn register(&self) {
        if self.output < FIRST_GATE {
            self.evaluate();
        }
    }
}

#[module]
struct Network {
    #[param]
    nets: Rc<[Signal<u8>]>,
    #[param]
    cells: Vec<(usize, Sources)>,
    clk: Input<bool>,
    #[init(vec![0; NETS])]
    probes: Vec<Signal<u8>>,
    #[init(cells.iter().map(|&(output, sources)| Gate::new(nets.clone(), output, sources)).collect())]
    gates: Vec<Instance<Gate>>,
}

#[module]
impl Network {
    #[connect]
    fn wire(&self) {
        self.gates.iter().for_each(|gate| gate.clk.connect(&self.clk));
        self.probes.iter().zip(&*self.nets).for_each(|(probe, net)| probe.connect(net));
    }
}

struct Model {
    sources: Vec<Sources>,
    values: Vec<u8>,
    forced: Vec<bool>,
}

impl Model {
    fn settle(&mut self) {
        for net in (FIRST_GATE..NETS).filter(|&net| !self.forced[net]) {
            self.values[net] = function(|net| self.values[net], self.sources[net]);
        }
    }

    fn clock(&mut self) {
        let before = self.values.clone();
        for net in (INPUTS..FIRST_GATE).filter(|&net| !self.forced[net]) {
            self.values[net] = function(|net| before[net], self.sources[net]);
        }
        self.settle();
    }

    /// Does one random thing to the design and to itself.
    fn disturb(&mut self, nets: &[Signal<u8>], random: &mut fastrand::Rng) {
        let (net, value) = (random.usize(..NETS), random.u8(..));
        match random.u8(..20) {
            0 => {
                nets[net].force(value);
                (self.values[net], self.forced[net]) = (value, true);
            }
            1..8 => {
                nets[net].release();
                self.forced[net] = false;
            }
            8 => {
                self.settle();
                assert_eq!(nets[net].get(), self.values[net]);
            }
            _ if net < FIRST_GATE => {
                if net < INPUTS {
                    nets[net].set(value)
                } else {
                    nets[net].deposit(value)
                }
                if !self.forced[net] {
                    self.values[net] = value;
                }
            }
            _ => {}
        }
    }
}

/// Returns what every net held at some times.
async fn exercise(dut: Instance<Network>, mut model: Model, mut random: fastrand::Rng) -> Vec<(u64, Vec<u8>)> {
    let mut snapshots = Vec::new();
    let all = |read: fn(&Signal<u8>) -> u8| dut.nets.iter().map(read).collect::<Vec<_>>();
    let clock = Clock::new(&dut.clk, 10).start();
    for _ in 0..20 {
        for _ in 0..[1, 30, 3000][random.usize(..3)] {
            model.disturb(&dut.nets, &mut random);
        }
        sleep(1).await;
        model.settle();
        snapshots.push((now(), model.values.clone()));
        let before = model.values.clone();
        let watched = (0..NETS).filter(|_| random.bool());
        let watchers: Vec<_> = watched.map(|net| (net, spawn(dut.nets[net].change()))).collect();
        dut.clk.negedge().await;
        model.clock();
        assert_eq!(all(Signal::get), model.values);
        for (net, watcher) in watchers {
            assert_eq!(watcher.kill(), before[net] == model.values[net], "net {net}");
        }
        let before = model.values.clone();
        dut.clk.posedge().await;
        model.clock();
        assert_eq!((all(Signal::prev), all(Signal::get)), (before, model.values.clone()));
        snapshots.push((now(), model.values.clone()));
        dut.clk.negedge().await;
    }
    clock.stop();
    snapshots
}

fn check_waveform(mut dump: Dump, snapshots: &[(u64, Vec<u8>)]) {
    let names = dump.names();
    assert!(names.len() > 100);
    let signals: Vec<_> = names.iter().map(|name| dump.signal(name)).collect();
    dump.0.load_signals(&signals);
    for (name, signal) in names.iter().zip(signals) {
        let net: usize = name.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
        for (time, values) in snapshots {
            let changes = dump.0.get_signal(signal).unwrap().iter_changes();
            let last = changes.take_while(|&(index, _)| dump.0.time_table()[index as usize] <= *time).last();
            assert_eq!(last.unwrap().1.to_string(), format!("{:08b}", values[net]), "{name} at {time}");
        }
    }
}

#[test]
fn it_matches_the_model_with_none_some_or_all_of_it_traced() {
    for (seed, traced) in (0..).zip([None, Some("dut.probes[5*"), Some("dut.probes")]) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |net| [(); 3].map(|()| random.usize(..if net < FIRST_GATE { NETS } else { net }));
        let sources: Vec<Sources> = (0..NETS).map(&mut pick).collect();
        let mut cells: Vec<_> = (INPUTS..NETS).map(|net| (net, sources[net])).collect();
        random.shuffle(&mut cells);
        let dut = Instance::new(Network::new((0..NETS).map(|_| Signal::default()).collect(), cells));
        let (kernel, path) = (Kernel::new(), scratch_vcd());
        kernel.elaborate("dut", &dut).unwrap();
        if let Some(pattern) = traced {
            kernel.record_vcd(&path, WaveOptions::new().include(pattern)).unwrap();
        }
        let model = Model { sources, values: vec![0; NETS], forced: vec![false; NETS] };
        let main = kernel.spawn_main(exercise(dut, model, random));
        kernel.run().unwrap();
        let snapshots = main.result().unwrap();
        if traced.is_some() {
            check_waveform(Dump::open(&path), &snapshots);
        }
    }
}
