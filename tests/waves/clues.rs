//! A report points at the right lines and signals.

use deltacycle::prelude::*;

use super::report::failure;
use super::support::tidy;

#[module]
struct Pulse {
    start: Input<bool>,
    busy: Output<bool>,
    spare: Output<u8>,
}

#[module]
impl Pulse {
    #[process(posedge(start))]
    fn fire(&self) {
        self.busy.set(true);
        self.busy.set_after(10, false);
        self.busy.set_after(20, true);
    }
}

#[test]
fn a_delayed_write_is_blamed_only_once_it_arrives() {
    let writes = [(5, "set(true)"), (15, "set_after(10, false)"), (25, "set_after(20, true)")];
    for (time, expected) in writes {
        let report = failure("demo::delayed", async move |dut: &Instance<Pulse>| {
            dut.start.set(true);
            sleep(time).await;
            panic!("busy is {}", dut.busy.get());
        });
        let quoted: Vec<_> = writes.iter().map(|&(_, write)| write).filter(|write| report.contains(write)).collect();
        assert_eq!(quoted, [expected], "{report}");
    }
}

#[test]
fn a_check_on_a_variable_leads_to_its_own_signal_alone() {
    let report = failure("demo::variable", async |dut: &Instance<Pulse>| {
        let mut unrelated = dut.spare.get();
        let mut checked = dut.busy.get();
        (unrelated, checked) = (unrelated + 1, !checked);
        _ = unrelated;
        assert!(!checked);
    });
    let why = report.split_once("Why:").expect(&report).1;
    assert!(why.contains("`dut.busy`") && !why.contains("`dut.spare`"), "{report}");
}

#[module]
struct Unwired {
    pulse: [Instance<Pulse>; 6],
}

#[module]
impl Unwired {
    #[connect]
    fn wire(&self) {
        self.pulse[0].start.tie(false);
    }
}

#[test]
fn a_failure_names_the_inputs_that_were_left_open() {
    let report = failure("demo::unwired", async |_: &Instance<Unwired>| panic!("no pulse came"));
    let expected = "inputs that nothing has connected, tied or driven so far: `dut.pulse[1].start`, \
                    `dut.pulse[2].start`, `dut.pulse[3].start`, `dut.pulse[4].start` and more\n";
    assert!(report.contains(expected), "{report}");
}

#[derive(Clone, Copy, PartialEq, Value)]
enum State {
    Idle,
    Draining,
}

#[module]
struct Machine {
    clk: Input<bool>,
    ready: Output<bool>,
    state: Signal<State>,
    empty: Signal<bool>,
}

#[module]
impl Machine {
    #[process(posedge(clk))]
    fn step(&self) {
        match self.state.get() {
            State::Idle => self.state.set(State::Draining),
            State::Draining if self.empty.get() => self.state.set(State::Idle),
            State::Draining => {}
        }
    }

    #[process(comb)]
    fn decode(&self) {
        self.ready.set(self.state.get() == State::Idle);
    }
}

#[module]
struct Wrapper {
    clk: Input<bool>,
    ready: Output<bool>,
    machine: Instance<Machine>,
}

#[module]
impl Wrapper {
    #[connect]
    fn wire(&self) {
        self.machine.clk.connect(&self.clk);
        self.machine.ready.connect(&self.ready);
    }
}

#[test]
fn a_timeout_shows_the_module_of_a_stuck_state_machine() {
    let report = failure("demo::stuck", async |dut: &Instance<Wrapper>| {
        Clock::new(&dut.clk, 10).start();
        dut.ready.posedge().await;
    });
    assert!(tidy(&report).contains("\n  machine.empty "), "{report}");
}
