//! Hardware designs as processes: their ports, and their lives.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use deltacycle::ErrorKind;
use deltacycle::prelude::*;
use deltacycle::sim_model::{DesignId, Message, Phase, ProcessId, SimError, SimModel, SysProcess, from_fn};
use expect_test::expect;

use super::support::{Log, on_any_threads, periodic, with_threads};

#[module]
pub struct Accumulator {
    pub clk: Input<bool>,
    pub step: Input<u32>,
    pub total: Output<u32>,
}

#[module]
impl Accumulator {
    #[process(posedge(clk))]
    fn add(&self) {
        assert!(self.step.get() != 13, "unlucky");
        self.total.set(self.total.get() + self.step.get());
    }
}

/// It has no clock, so only its inputs wake it.
#[module]
struct Doubler {
    a: Input<u32>,
    y: Output<u32>,
}

#[module]
impl Doubler {
    #[process(comb)]
    fn double(&self) {
        self.y.set(2 * self.a.get());
    }
}

pub struct Chip {
    pub process: ProcessId,
    pub design: DesignId<Accumulator>,
    pub step: Message<u32>,
    pub total: Message<u32>,
}

/// Adds `step`, at first 1, to `total` at 5, 15, 25 and so on.
pub fn chip(sim: &mut SimModel, name: &str) -> Chip {
    let process = sim.add_process(SysProcess::new(name));
    let (step, total) = (sim.add_message(process, "step", 1), sim.add_message(process, "total", 0));
    let (input, output) = (step.clone(), total.clone());
    let design = sim.add_design(process, "dut", Accumulator::new, move |dut, ports| {
        Clock::new(&dut.clk, 10).start();
        ports.read(&input, &dut.step)?;
        Ok(ports.write(&output, &dut.total)?)
    });
    Chip { process, design: design.unwrap(), step, total }
}

#[test]
fn a_design_follows_and_writes_messages() {
    on_any_threads(|mut sim| {
        periodic(&mut sim, "first", 1000);
        let Chip { design, step, total, .. } = chip(&mut sim, "chip");
        sim.step_until(32).unwrap();
        assert_eq!((sim.read(&total).unwrap(), sim.current_time(), sim.next_task_time()), (3, 30, Some(35)));
        let stamp = sim.stamp(&total).unwrap().unwrap();
        assert_eq!((stamp.time, stamp.writer), (25, design.into()));
        sim.write(&step, 100);
        sim.step_until(35).unwrap();
        assert_eq!(sim.read(&total).unwrap(), 103);
    });
}

#[test]
fn an_arrival_misses_the_edge_at_its_time() {
    for (latency, expected) in [(24, 6), (25, 3), (26, 3)] {
        on_any_threads(|mut sim| {
            let (host, task) = periodic(&mut sim, "host", 1000);
            let chip = sim.add_process(SysProcess::new("chip"));
            let (tx, rx) = sim.add_link(host, chip, "step", latency).unwrap();
            sim.add_model(task, "send", from_fn(move |cx| Ok(cx.send(&tx, 3)?)));
            let design = sim.add_design(chip, "dut", Accumulator::new, move |dut, ports| {
                Clock::new(&dut.clk, 10).start();
                Ok(ports.receive(&rx, &dut.step)?)
            });
            sim.step_until(35).unwrap();
            assert_eq!(sim.with_design(design.unwrap(), |dut| dut.total.get()).unwrap(), expected);
        });
    }
}

#[test]
fn a_message_shows_in_its_instant_only_if_the_writer_runs_first() {
    for (priority, expected) in [(-2, 20), (0, 21)] {
        let mut sim = with_threads(2);
        let (host, task) = periodic(&mut sim, "host", 20);
        let chip = sim.add_process(SysProcess::new("chip").priority(priority));
        let (a, y) = (sim.add_message(host, "a", 0), sim.add_message(chip, "y", 0));
        let (input, output) = (sim.subscribe(chip, &a).unwrap(), y.clone());
        sim.add_model(task, "write", from_fn(move |cx| Ok(cx.write(&a, cx.now() as u32)?)));
        sim.add_design(chip, "dut", Doubler::new, move |dut, ports| {
            ports.read(&input, &dut.a)?;
            Ok(ports.write(&output, &dut.y)?)
        })
        .unwrap();
        sim.step_until(30).unwrap();
        assert_eq!((sim.read(&y).unwrap(), sim.stamp(&y).unwrap().unwrap().time), (40, expected));
    }
}

#[test]
fn a_start_value_from_a_message_is_no_edge() {
    let mut sim = with_threads(1);
    let process = sim.add_process(SysProcess::new("chip"));
    let clk = sim.add_message(process, "clk", false);
    let input = clk.clone();
    let design = sim.add_design(process, "dut", Accumulator::new, move |dut, ports| {
        dut.step.set(1);
        Ok(ports.read(&input, &dut.clk)?)
    });
    sim.initialize().unwrap();
    for (time, level) in (0..).zip([true, false, true]) {
        sim.write(&clk, level);
        sim.step_until(time).unwrap();
    }
    assert_eq!(sim.with_design(design.unwrap(), |dut| dut.total.get()).unwrap(), 1);
}

#[test]
fn designs_without_clocks_wake_each_other() {
    on_any_threads(|mut sim| {
        let processes = ["a", "b"].map(|name| sim.add_process(SysProcess::new(name)));
        let links = [(0, 1, 3), (1, 0, 4)]
            .map(|(from, to, latency)| sim.add_link(processes[from], processes[to], "out", latency).unwrap());
        let designs = [0, 1].map(|index| {
            let (tx, rx) = (links[index].0.clone(), links[1 - index].1.clone());
            let design = sim.add_design(processes[index], "dut", Doubler::new, move |dut, ports| {
                dut.a.set(1 + 4 * index as u32);
                ports.receive(&rx, &dut.a)?;
                Ok(ports.send(&tx, &dut.y)?)
            });
            design.unwrap()
        });
        sim.step_until(15).unwrap();
        let seen = designs.map(|design| sim.with_design(design, |dut| (now(), dut.y.get())).unwrap());
        // Two values circle, each doubled at time 0 and at four arrivals.
        assert_eq!((seen, sim.next_task_time()), ([(14, 1 << 5), (14, 5 << 5)], Some(17)));
    });
}

/// Answers each request after 10 ticks.
#[module]
struct Server {
    #[state]
    #[init(Queue::bounded(1))]
    requests: Queue<u8>,
    #[state]
    #[init(Queue::bounded(1))]
    replies: Queue<u8>,
}

#[module]
impl Server {
    #[task]
    async fn serve(&self) {
        loop {
            let request = self.requests.get().await;
            sleep(10).await;
            self.replies.put(request + 1).await;
        }
    }
}

#[test]
fn queues_carry_every_value_in_order() {
    on_any_threads(|mut sim| {
        let ((host, task), chip) = (periodic(&mut sim, "host", 100), sim.add_process(SysProcess::new("chip")));
        let (ask, asked) = sim.add_link(host, chip, "requests", 2).unwrap();
        let (answer, answered) = sim.add_link(chip, host, "replies", 3).unwrap();
        let log = Log::new();
        let replies = log.clone();
        let client = from_fn(move |cx| {
            while let Some(reply) = cx.receive(&answered)? {
                replies.push((reply.arrived, reply.value));
            }
            Ok([7, 7, 1, 7].into_iter().try_for_each(|request| cx.send(&ask, request))?)
        });
        sim.add_model(task, "client", client);
        // The first requests are on their way before there is a design.
        sim.step_until(0).unwrap();
        sim.add_design(chip, "dut", Server::new, move |dut, ports| {
            ports.receive_into(&asked, &dut.requests)?;
            Ok(ports.send_from(&answer, &dut.replies)?)
        })
        .unwrap();
        sim.step_until(100).unwrap();
        assert_eq!(log.take(), [(15, 8), (25, 8), (35, 2), (45, 8)]);
    });
}

#[test]
fn a_design_is_built_on_its_worker_and_again_on_restart() {
    let (mut sim, builds) = (with_threads(2), Log::new());
    let (process, log) = (sim.add_process(SysProcess::new("chip")), builds.clone());
    sim.place(process, 1).unwrap();
    let build = move || {
        log.push(thread::current().name().map(str::to_owned));
        Accumulator::new()
    };
    let design = sim.add_design(process, "dut", build, |dut, _| {
        Clock::new(&dut.clk, 10).start();
        dut.step.set(2);
        Ok(())
    });
    let design = design.unwrap();
    for _ in 0..2 {
        sim.initialize().unwrap();
        (0..4).for_each(|_| sim.single_step().unwrap());
        assert_eq!(sim.with_design(design, |dut| (now(), dut.total.get())).unwrap(), (15, 4));
        assert_eq!(builds.take(), [Some("sim-worker-1".to_owned())]);
    }
}

#[test]
fn a_disabled_or_late_design_keeps_its_own_time() {
    on_any_threads(|mut sim| {
        let early = chip(&mut sim, "early");
        sim.step_until(19).unwrap();
        sim.disable_process(early.process);
        sim.step_until(49).unwrap();
        sim.write(&early.step, 10);
        sim.step_until(99).unwrap();
        sim.enable_process(early.process);
        let late = chip(&mut sim, "late");
        sim.step_until(115).unwrap();
        let seen = [early, late].map(|chip| sim.with_design(chip.design, |dut| (now(), dut.total.get())).unwrap());
        assert_eq!(seen, [(35, 22), (15, 2)]);
    });
}

#[test]
fn a_design_can_be_changed_between_steps_and_finish_alone() {
    on_any_threads(|mut sim| {
        let [a, b] = ["a", "b"].map(|name| chip(&mut sim, name));
        sim.step_until(10).unwrap();
        sim.with_design(b.design, |dut| {
            dut.total.deposit(50);
            spawn(async {
                sleep(20).await;
                finish()
            });
        })
        .unwrap();
        sim.step_until(100).unwrap();
        sim.write(&b.step, 2);
        sim.step_until(200).unwrap();
        assert_eq!([a, b].map(|chip| sim.read(&chip.total).unwrap()), [20, 52]);
    });
}

#[test]
fn a_kernels_error_reaches_the_caller_and_a_restart_recovers() {
    on_any_threads(|mut sim| {
        let [_, Chip { design, step, total, .. }] = ["a", "b"].map(|name| chip(&mut sim, name));
        sim.step_until(20).unwrap();
        sim.write(&step, 13);
        let SimError::Failed { path, time, phase, error, .. } = sim.step_until(u64::MAX).unwrap_err() else { panic!() };
        let error = error.downcast_ref::<deltacycle::Error>().unwrap();
        assert_eq!((&*path, time, phase), ("b.dut", 25, Phase::Update));
        assert_eq!((error.kind(), error.path()), (ErrorKind::Panic, Some("dut.add")));
        assert_eq!(sim.with_design(design, |dut| dut.total.get()).unwrap(), 2);

        sim.write(&step, 5);
        sim.initialize().unwrap();
        sim.step_until(20).unwrap();
        assert_eq!(sim.read(&total).unwrap(), 10);
    });
}

#[test]
fn a_design_that_changes_threads_needs_a_restart() {
    type Move = fn(&mut SimModel, ProcessId) -> Result<(), SimError>;
    let moves: [Move; 2] = [|sim, process| sim.place(process, 1), |sim, _| sim.reset_threads(3)];
    for change in moves {
        let mut sim = with_threads(2);
        let Chip { process, total, .. } = chip(&mut sim, "chip");
        sim.step_until(20).unwrap();
        change(&mut sim, process).unwrap();
        expect![[r#"
            cannot go on: the design of `chip` cannot move to another thread
              fix: call `initialize` to start again from time 0"#]]
        .assert_eq(&sim.step_until(30).unwrap_err().to_string());
        sim.initialize().unwrap();
        // Before the first step it is simply built again.
        sim.place(process, 0).unwrap();
        sim.step_until(30).unwrap();
        assert_eq!(sim.read(&total).unwrap(), 3);
    }
}

#[test]
fn mistakes_in_binding_are_named() {
    let errors = [0, 1, 2, 3].map(|mistake| {
        let mut sim = with_threads(2);
        let [host, chip] = ["host", "chip"].map(|name| sim.add_process(SysProcess::new(name)));
        let (message, (tx, rx)) = (sim.add_message(host, "a", 0), sim.add_link(host, chip, "link", 1).unwrap());
        sim.add_design(chip, "dut", Doubler::new, move |dut, ports| match mistake {
            0 => Ok(ports.read(&message, &dut.a)?),
            1 => Ok(ports.send(&tx, &dut.y)?),
            2 => Ok(ports.receive(&rx, &dut.a).and(ports.receive(&rx, &dut.a))?),
            _ => panic!("boom"),
        })
        .unwrap();
        let second = sim.add_design(chip, "other", Doubler::new, |_, _| Ok(()));
        assert!(matches!(second, Err(SimError::SecondDesign { .. })));
        sim.step_until(10).unwrap_err().to_string()
    });
    expect![[r#"
        `chip.dut` failed in build at time 0: the message `host.a` is not shared with this process
          fix: call `subscribe` or `share` for this process first, or use a link (`add_link`)
        `chip.dut` failed in build at time 0: this end of the link `host.link` belongs to the process `host`
          fix: `add_link` takes the sending process, then the receiving one; add a link for each pair
        `chip.dut` failed in build at time 0: the link `host.link` is bound already, and each value arrives only once
          fix: `connect` the inputs that should share it, or add a link for each
        `chip.dut` panicked in build at time 0: boom"#]]
    .assert_eq(&errors.join("\n"));
}

#[test]
fn an_output_bound_as_an_input_has_two_drivers() {
    let mut sim = with_threads(1);
    let chip = sim.add_process(SysProcess::new("chip"));
    let message = sim.add_message(chip, "y", 0);
    sim.add_design(chip, "dut", Doubler::new, move |dut, ports| Ok(ports.read(&message, &dut.y)?)).unwrap();
    let error = sim.step_until(10).unwrap_err().to_string();
    assert!(error.contains("`dut.y`") && error.contains(file!()), "{error}");
}

#[module]
struct Unwired {
    child: Instance<Doubler>,
}

#[module]
impl Unwired {}

#[test]
fn the_end_of_the_run_reports_undriven_inputs() {
    let mut sim = with_threads(2);
    let chip = sim.add_process(SysProcess::new("chip"));
    sim.add_design(chip, "dut", Unwired::new, |_, _| Ok(())).unwrap();
    sim.step_until(10).unwrap();
    assert!(sim.delete_threads().unwrap_err().to_string().contains("`dut.child.a` was never connected"));
    sim.delete_threads().unwrap();
}

#[test]
fn every_design_is_dropped_even_if_they_panic() {
    struct Bomb(Log<()>);

    impl Drop for Bomb {
        fn drop(&mut self) {
            self.0.push(());
            panic!("boom");
        }
    }

    on_any_threads(|mut sim| {
        let drops = Log::new();
        for name in ["a", "b", "c"] {
            let (process, drops) = (sim.add_process(SysProcess::new(name)), drops.clone());
            let bind = move |dut: &Instance<Doubler>, _: &mut deltacycle::sim_model::Ports<'_>| {
                let (bomb, change) = (Bomb(drops.clone()), dut.a.change());
                spawn(async move {
                    change.await;
                    drop(bomb);
                });
                Ok(())
            };
            sim.add_design(process, "dut", Doubler::new, bind).unwrap();
        }
        sim.step_until(10).unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| drop(sim))).unwrap_err();
        assert_eq!(panic.downcast_ref::<String>().unwrap(), "`a.dut` panicked in drop at time 0: boom");
        assert_eq!(drops.take().len(), 3);
    });
}
