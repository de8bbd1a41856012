//! `Inout`: resolution, pulls, contention and edges.

use deltacycle::prelude::*;
use deltacycle::{ErrorKind, KernelState};
use expect_test::expect;

use super::support::{failure, simulate, waveform};

/// Drives the bus from `comb` logic, and from a register through the same port.
#[module]
struct Device<T: Value> {
    clk: Input<bool>,
    direct: Input<Option<T>>,
    registered: Input<Option<T>>,
    bus: Inout<T>,
}

#[module]
impl<T: Value> Device<T> {
    fn put(&self, value: Option<T>) {
        match value {
            Some(value) => self.bus.drive(value),
            None => self.bus.high_z(),
        }
    }

    #[process(comb)]
    fn buffer(&self) {
        self.put(self.direct.get());
    }

    #[process(posedge(clk))]
    fn register(&self) {
        self.put(self.registered.get());
    }
}

#[module]
struct Board<T: Value> {
    #[param]
    pull_up: bool,
    clk: Input<bool>,
    direct: [Input<Option<T>>; 2],
    registered: [Input<Option<T>>; 2],
    bus: Inout<T>,
    device: [Instance<Device<T>>; 2],
}

#[module]
impl<T: Value> Board<T> {
    #[connect]
    fn wire(&self) {
        if self.pull_up {
            self.device[1].bus.pull_up();
        }
        for (index, device) in self.device.iter().enumerate() {
            device.clk.connect(&self.clk);
            device.direct.connect(&self.direct[index]);
            device.registered.connect(&self.registered[index]);
            device.bus.connect(&self.bus);
        }
    }
}

fn digits(text: &str) -> LogicVec<4> {
    format!("4'b{text}").parse().unwrap()
}

#[deltacycle::test(dut = Board::new(true))]
async fn an_open_drain_line_is_low_while_anyone_pulls_it(board: &Instance<Board<bool>>) {
    let probe = board.bus.tap();
    for pulling in 0..16 {
        let low = |bit: u8| (pulling >> bit & 1 == 1).then_some(false);
        board.direct[0].set(low(0));
        board.direct[1].set(low(1));
        for (bit, port) in [(2, &board.bus), (3, &probe)] {
            low(bit).map_or_else(|| port.high_z(), |level| port.drive(level));
        }
        assert_eq!(board.device[0].bus.get(), pulling == 0);
        sleep(1).await;
    }
}

#[deltacycle::test(dut = Board::new(false))]
async fn four_state_digits_resolve_one_by_one(board: &Instance<Board<LogicVec<4>>>) {
    assert_eq!(board.bus.get(), LogicVec::Z);
    board.direct[0].set(Some(digits("01z1")));
    board.direct[1].set(Some(digits("0zz0")));
    sleep(1).await;
    assert_eq!(board.bus.get(), digits("01zx"));
    board.bus.pull_down();
    assert_eq!(board.bus.get(), digits("010x"));
    board.direct.iter().for_each(|value| value.set(None));
    assert_eq!(board.bus.get(), digits("0000"));
}

#[deltacycle::test(dut = Board::new(false))]
async fn a_two_state_net_floats_to_zero(board: &Instance<Board<u8>>) {
    board.bus.drive(7);
    assert_eq!(board.bus.get(), 7);
    board.bus.high_z();
    assert_eq!(board.bus.get(), 0);
}

#[test]
fn contention_names_the_drivers() {
    let message = failure(Board::<u8>::new(true), async |board| {
        Clock::new(&board.clk, 10).start();
        board.direct[0].set(Some(1));
        board.bus.drive(1);
        board.registered[1].set(Some(0xa5));
        sleep(100).await;
    });
    expect![[r#"
        `top.bus` is driven to different values
          at time 5
          process `top.device[0].buffer` drives 0x1 through `top.device[0].bus` (FILE)
          a task drives 0x1 through `top.bus` (FILE)
          process `top.device[1].register` drives 0xa5 through `top.device[1].bus` (FILE)
          fix: a driver holds its value until its own `high_z`: let go before another drives, or in the same time step"#]].assert_eq(&message);
}

async fn contend(board: &Board<u8>) {
    Clock::new(&board.clk, 10).start();
    board.direct[0].set(Some(1));
    board.registered[0].set(Some(2));
    board.clk.posedge().await;
}

#[test]
fn contention_is_reported_if_the_test_ends_or_fails_in_its_slot() {
    let ends = simulate(Board::new(false), async |board| contend(board).await);
    assert_eq!(ends.unwrap_err().kind(), ErrorKind::Contention);
    let fails = failure(Board::new(false), async |board| {
        contend(board).await;
        assert!(board.bus.get() == 2, "wrong data");
    });
    expect![[r#"
        panicked: wrong data
          at time 5, in task `Task-0`
          also: `top.bus` is driven to different values
            at time 5
            process `top.device[0].buffer` drives 0x1 through `top.device[0].bus` (FILE)
            process `top.device[0].register` drives 0x2 through `top.device[0].bus` (FILE)
            fix: a driver holds its value until its own `high_z`: let go before another drives, or in the same time step"#]].assert_eq(&fails);
}

#[test]
fn a_hand_over_within_a_time_step_is_one_change() {
    let wave = waveform(Board::<Bits<2>>::new(true), async |board| {
        sleep(1).await;
        board.bus.drive(bits!(1));
        board.registered[0].set(Some(bits!(2)));
        Clock::new(&board.clk, 10).start();
        // The register takes over on this edge, and the task lets go only afterwards.
        board.clk.posedge().await;
        assert_eq!(board.bus.get(), 1);
        board.bus.high_z();
        assert_eq!((board.bus.prev(), board.bus.get()), (bits!(1), bits!(2)));
        board.registered[0].set(None);
        board.registered[1].set(Some(bits!(0)));
        assert_eq!(board.clk.sample(&board.bus).await, 2);
        sleep(1).await;
    });
    assert!(wave.contains("top.bus: 11@0 01@1 10@6 00@16\n"), "{wave}");
}

#[bundle]
struct Pins {
    #[init(Logic::One)]
    line: Inout<Logic>,
}

#[module]
struct Listener {
    pins: Pins,
    tap: Passive<Pins>,
    copy: Input<Logic>,
    rises: Signal<u8>,
    falls: Signal<u8>,
    meddle: Input<bool>,
}

#[module]
impl Listener {
    #[connect]
    fn wire(&self) {
        self.tap.connect(&self.pins);
        self.copy.connect(&self.pins.line);
    }

    #[process(posedge(pins.line))]
    fn rise(&self) {
        self.rises.set(self.rises.get() + 1);
    }

    #[process]
    async fn fall(&self) {
        loop {
            self.tap.line.negedge().await;
            self.falls.set(self.falls.get() + 1);
        }
    }

    #[process(posedge(meddle))]
    fn misbehave(&self) {
        self.tap.line.drive(Logic::Zero);
    }
}

#[deltacycle::test]
async fn a_shared_net_has_edges_and_its_pull_is_none(listener: &Instance<Listener>) {
    let line = listener.pins.line.clone();
    spawn(async move {
        for _ in 0..3 {
            sleep(5).await;
            line.drive(Logic::Zero);
            sleep(5).await;
            line.high_z();
        }
    });
    listener.pins.line.until(|&level| level == Logic::Zero).await;
    assert_eq!((now(), listener.copy.get()), (5, Logic::Zero));
    listener.pins.line.cycles(3).await;
    assert_eq!((now(), listener.rises.get(), listener.falls.get()), (30, 3, 3));
}

#[test]
fn misuse_is_explained() {
    let messages = [
        failure(Listener::new(), async |top| top.pins.line.pull_down()),
        failure(Board::<Option<u8>>::new(true), async |_| {}),
        failure(Listener::new(), async |top| {
            top.meddle.set(true);
            sleep(1).await;
        }),
    ];
    expect![[r#"
        `top.tap.line` is pulled two ways
          one pull is at FILE
          the other at FILE
          fix: keep one of them; `#[init]` on an `Inout` is a pull too
        `top.device[1].bus` cannot be pulled up or down, since it does not carry plain bits
          at FILE
          fix: give the value that it has when nobody drives it with `#[init(VALUE)]`
        a module wrote its own input `top.tap.line`
          at time 0, in process `top.misbehave`, at FILE
          fix: make it an `Output` or a `Signal`, or drive it from the parent"#]]
    .assert_eq(&messages.join("\n"));
}

#[deltacycle::test(dut = Board::new(true))]
async fn a_force_hides_the_drivers_until_its_release(board: &Instance<Board<u8>>) {
    board.bus.force(3);
    board.direct[0].set(Some(9));
    assert_eq!(board.bus.get(), 3);
    board.bus.release();
    assert_eq!(board.bus.get(), 9);
}

#[test]
fn a_net_can_be_driven_before_and_between_runs() {
    let (kernel, board) = (Kernel::new(), Instance::new(Board::<u8>::new(true)));
    board.bus.drive(4);
    kernel.elaborate("top", &board).unwrap();
    let entered = kernel.enter();
    Clock::new(&board.clk, 10).start();
    drop(entered);
    assert_eq!((kernel.run_to(Limit::until(7)).unwrap(), board.bus.get()), (KernelState::Running, 4));
    board.bus.high_z();
    assert_eq!(board.bus.get(), 0xff);
    board.bus.tap().drive(5);
    assert_eq!(board.bus.get(), 5);
    board.bus.drive(6);
    assert_eq!(kernel.run_to(Limit::until(20)).unwrap_err().kind(), ErrorKind::Contention);
}

#[test]
fn tasks_can_share_a_net_that_is_in_no_design() {
    let line = Inout::<bool>::default();
    line.pull_up();
    let error = run(async move {
        assert!(line.get());
        line.drive(false);
        assert!(!line.get());
        line.tap().drive(true);
    });
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Contention);
}
