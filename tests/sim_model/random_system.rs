//! Seeded random systems in which any difference in order or timing changes the result.

use deltacycle::prelude::*;
use deltacycle::sim_model::{
    Context, DesignId, LinkReceiver, LinkSender, Message, Model, ModelId, ModelResult, PeriodicTask, ProcessId,
    SimModel, SysProcess, TaskId,
};

pub fn mix(a: u64, b: u64) -> u64 {
    let x = (a ^ b.rotate_left(32)).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (x ^ (x >> 29)).wrapping_mul(0x94d0_49bb_1331_11eb) ^ (x >> 32)
}

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 = mix(self.0, 1);
        (self.0 >> 16) % limit
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize].clone()
    }
}

/// All that one process is connected to.
#[derive(Clone, Default)]
pub struct Wiring {
    pub own: Vec<Message<u64>>,
    pub shared: Vec<Message<u64>>,
    pub senders: Vec<LinkSender<u64>>,
    pub receivers: Vec<LinkReceiver<u64>>,
}

/// Hashes all that it can read into all that it can write.
pub struct Mixer {
    wiring: Wiring,
    state: u64,
    seed: u64,
    pub fails_from: u64,
    pub log: Vec<(u64, u64)>,
}

impl Model for Mixer {
    fn reset(&mut self, cx: &mut Context<'_>) -> ModelResult {
        (self.state, self.log) = (self.seed, Vec::new());
        Ok(self.wiring.senders.iter().try_for_each(|link| cx.send(link, self.seed))?)
    }

    fn update(&mut self, cx: &mut Context<'_>) -> ModelResult {
        let Wiring { own, shared, senders, receivers } = &self.wiring;
        for message in own.iter().chain(shared) {
            self.state = mix(mix(self.state, cx.read(message)?), cx.stamp(message)?.map_or(0, |stamp| stamp.time));
        }
        for link in receivers {
            while let Some(delivery) = cx.receive(link)? {
                self.state = mix(mix(self.state, delivery.value), delivery.sent);
            }
        }
        self.state = mix(self.state, cx.now());
        self.log.push((cx.now(), self.state));
        own.iter().try_for_each(|message| cx.write(message, self.state))?;
        senders.iter().filter(|_| !self.state.is_multiple_of(3)).try_for_each(|link| cx.send(link, self.state))?;
        if self.state.is_multiple_of(101) {
            cx.disable_task();
        }
        if cx.now() >= self.fails_from { Err(format!("gave up with {}", self.state).into()) } else { Ok(()) }
    }
}

/// Hardware that hashes its inputs, and the times at which they change, into its outputs.
#[module]
pub struct Scrambler {
    #[param]
    count: usize,
    #[param]
    fails_at: u64,
    clk: Input<bool>,
    #[init(len = count)]
    inputs: Vec<Input<u64>>,
    combined: Output<u64>,
    pub state: Output<u64>,
}

#[module]
impl Scrambler {
    #[process(comb)]
    fn combine(&self) {
        self.combined.set(self.inputs.iter().fold(self.state.get() % 3, |hash, input| mix(hash, input.get())));
    }

    #[process(posedge(clk))]
    fn scramble(&self) {
        self.state.set(mix(self.state.get(), self.combined.get()));
    }

    #[task]
    async fn watch(&self) -> Result<(), String> {
        while now() < self.fails_at {
            self.combined.change().await;
            self.state.deposit(mix(self.state.get(), now()));
        }
        Err(format!("gave up with {}", self.state.get()))
    }
}

/// The design takes over the process's incoming links. Half of them have no clock.
fn add_scrambler(sim: &mut SimModel, process: ProcessId, wiring: &mut Wiring, dice: &mut Dice) -> DesignId<Scrambler> {
    let (ends, period) = (wiring.clone(), dice.pick(&[None, None, Some(4), Some(9)]));
    wiring.receivers.clear();
    let (count, fails_at) = (ends.shared.len() + ends.receivers.len(), dice.below(3000));
    let build = move || Scrambler::new(count, fails_at);
    let design = sim.add_design(process, "dut", build, move |dut, ports| {
        period.into_iter().for_each(|period| _ = Clock::new(&dut.clk, period).start());
        let mut inputs = dut.inputs.iter();
        ends.shared.iter().zip(&mut inputs).try_for_each(|(message, input)| ports.read(message, input))?;
        ends.receivers.iter().zip(inputs).try_for_each(|(link, input)| ports.receive(link, input))?;
        ends.senders.iter().try_for_each(|link| ports.send(link, &dut.combined))?;
        Ok(ports.write(&ends.own[0], &dut.state)?)
    });
    design.unwrap()
}

#[derive(Default)]
pub struct System {
    pub designs: Vec<DesignId<Scrambler>>,
    pub processes: Vec<ProcessId>,
    pub tasks: Vec<TaskId>,
    pub mixers: Vec<ModelId<Mixer>>,
    pub messages: Vec<Message<u64>>,
}

pub fn build(sim: &mut SimModel, dice: &mut Dice) -> System {
    let count = 2 + dice.below(7);
    let process = |index| sim.add_process(SysProcess::new(format!("p{index}")).priority(dice.below(4) as i64 - 2));
    let mut system = System { processes: (0..count).map(process).collect(), ..System::default() };
    let mut wirings = vec![Wiring::default(); count as usize];
    for (&process, wiring) in system.processes.iter().zip(&mut wirings) {
        wiring.own.push(sim.add_message(process, "out", 0));
        system.messages.extend(wiring.own.clone());
    }
    for _ in 0..dice.below(count / 2 + 1) {
        let (user, message) = (dice.below(count) as usize, dice.pick(&system.messages));
        sim.share(system.processes[user], &message).unwrap();
        wirings[user].shared.push(message);
    }
    for index in 0..dice.below(3 * count) {
        let [from, to] = [(); 2].map(|()| dice.below(count) as usize);
        let (name, latency) = (format!("link{index}"), dice.pick(&[1, 1, 2, 5, 12, 40]));
        let (sender, receiver) = sim.add_link(system.processes[from], system.processes[to], &name, latency).unwrap();
        wirings[from].senders.push(sender);
        wirings[to].receivers.push(receiver);
    }
    for (&process, mut wiring) in system.processes.iter().zip(wirings) {
        let has_design = !system.tasks.is_empty() && dice.below(2) == 0;
        if has_design {
            system.designs.push(add_scrambler(sim, process, &mut wiring, dice));
        }
        for index in 0..if has_design { dice.below(2) } else { 1 + dice.below(3) } {
            let task =
                PeriodicTask::new(format!("t{index}"), 1 + dice.below(15)).first_start(dice.pick(&[0, 0, 3, 20]));
            let task = sim.add_task(process, task.priority(dice.below(3) as i32)).unwrap();
            let fails_from = if dice.below(30) == 0 { dice.below(200) } else { u64::MAX };
            let mixer = Mixer { wiring: wiring.clone(), state: 0, seed: dice.below(1000), fails_from, log: Vec::new() };
            system.tasks.push(task);
            system.mixers.push(sim.add_model(task, "mixer", mixer));
        }
    }
    system
}
