//! `ReadyValid`, with its source, sink and monitor.

use deltacycle::prelude::*;
use expect_test::expect;

use super::support::{message, simulate};

#[module]
struct Wires {
    clk: Input<bool>,
    rst: Input<bool>,
    valid: Input<bool>,
    ready: Input<bool>,
    data: Input<u8>,
}

#[module]
impl Wires {
    fn link(&self) -> ReadyValid<u8> {
        Clock::new(&self.clk, 10).start();
        ReadyValid::new(&self.clk, &self.valid, &self.ready, &self.data).reset_high(&self.rst)
    }
}

#[deltacycle::test]
async fn without_pauses_a_beat_moves_on_every_edge(dut: &Instance<Wires>) {
    let (link, board) = (dut.link(), Scoreboard::new("beats"));
    (0..10).for_each(|beat| board.expect(beat));
    spawn(link.sink().for_each(move |beat| board.observe(beat)).with_priority(-1));
    link.source().send_all(0..10).await;
    assert_eq!((now(), dut.valid.get()), (95, false));
}

#[deltacycle::test(seeds = 8, shuffle)]
async fn pauses_lose_nothing_and_come_at_their_rate(dut: &Instance<Wires>) {
    let (link, board) = (dut.link(), Scoreboard::new("beats"));
    let (mut source, mut sink, monitored) = (link.source().idle(0.5), link.sink().stall(0.75), board.clone());
    link.monitor(move |beat| monitored.expect(beat));
    spawn(async move { source.send_all(0..200).await });
    for beat in 0..200 {
        assert_eq!(sink.recv().await, beat);
        board.observe(beat);
    }
    // One idle cycle a beat, and four to be taken.
    assert!((700..1300).contains(&(now() / 10)), "{}", now());
}

#[deltacycle::test]
async fn nothing_moves_in_reset_or_to_an_abandoned_recv(dut: &Instance<Wires>) {
    let link = dut.link();
    let (mut source, mut sink) = (link.source(), link.sink());
    dut.rst.set(true);
    spawn(async move { source.send(7).await });
    assert!(timeout(30, sink.recv()).await.is_err());
    dut.rst.set(false);
    dut.clk.cycles(3).await;
    assert_eq!((sink.recv().await, now()), (7, 65));
}

fn offer_then(misbehave: impl AsyncFnOnce(&Wires) + 'static) -> Result<(), deltacycle::Error> {
    simulate(Instance::<Wires>::default(), async |dut| {
        dut.link();
        dut.valid.set(true);
        dut.data.set(7);
        dut.clk.cycles(2).await;
        misbehave(dut).await;
        dut.clk.cycles(2).await;
    })
}

#[test]
fn a_waiting_beat_must_hold() {
    expect![[r#"
        `dut.valid` fell while a beat waited for `dut.ready`
          at time 25, in task `monitor of dut.valid`, at tests/testbench/handshakes.rs
          the beat 7 was first offered at time 5
          its driver: a task's `set` (tests/testbench/handshakes.rs)
          fix: hold `valid` and the data until an edge at which `ready` is high
    "#]]
    .assert_eq(&message(offer_then(async |dut| dut.valid.set(false))));
    expect![[r#"
        `dut.data` changed while a beat waited for `dut.ready`
          at time 25, in task `monitor of dut.valid`, at tests/testbench/handshakes.rs
          the beat 7 was first offered at time 5; this edge sampled 8
          its driver: a task's `set` (tests/testbench/handshakes.rs)
          fix: hold `valid` and the data until an edge at which `ready` is high
    "#]]
    .assert_eq(&message(offer_then(async |dut| dut.data.set(8))));
}

#[test]
fn a_pulse_of_reset_withdraws_a_waiting_beat() {
    let pulse = async |dut: &Wires| {
        dut.rst.set(true);
        dut.valid.set(false);
        sleep(1).await;
        dut.rst.set(false);
    };
    offer_then(pulse).unwrap();
}

#[test]
fn a_pause_that_would_never_end_is_refused() {
    let result = simulate(Instance::<Wires>::default(), async |dut| _ = dut.link().sink().stall(1.0));
    expect![[r#"
        a handshake cannot pause with probability 1
          at time 0, in task `main`, at tests/testbench/handshakes.rs
          fix: give at least 0 and less than 1, such as 0.25 for one cycle in four
    "#]]
    .assert_eq(&message(result));
}
