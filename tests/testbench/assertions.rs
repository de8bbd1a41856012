//! `#[assert]`: sampling, history, reset, the end of a test, and the messages.

use deltacycle::prelude::*;
use deltacycle::{Error, ErrorKind};
use expect_test::expect;

use super::support::{message, simulate};

/// A module with one assertion, and a function that plays it a trace. A digit is `a + 2b`, an `r` an edge in reset, and
/// a `p` a pulse of reset between two edges.
macro_rules! checked {
    ($self:ident => $body:block) => {{
        #[module]
        struct Checked {
            clk: Input<bool>,
            rst: Input<bool>,
            a: Input<bool>,
            b: Input<bool>,
        }
        #[module]
        impl Checked {
            #[assert(posedge(clk), reset_high(rst))]
            fn rule(&$self) -> impl Temporal $body
        }
        |trace: &'static str| {
            simulate(Instance::<Checked>::default(), async move |dut| play(trace, [&dut.clk, &dut.rst, &dut.a, &dut.b]).await)
        }
    }};
}

async fn play(trace: &str, [clk, rst, a, b]: [&Input<bool>; 4]) {
    Clock::new(clk, 10).start();
    for step in trace.chars() {
        rst.set(!step.is_ascii_digit());
        if let Some(digit) = step.to_digit(4) {
            a.set(digit & 1 != 0);
            b.set(digit & 2 != 0);
        }
        if step == 'p' { sleep(1).await } else { clk.posedge().await }
    }
}

/// The edge at which an assertion failed, from 0.
fn fails_at(result: Result<(), Error>) -> Option<u64> {
    let error = result.err()?;
    assert_eq!(error.kind(), ErrorKind::Assertion, "{error}");
    Some(error.time()? / 10)
}

#[test]
fn a_failure_names_the_attempt_among_those_that_overlap() {
    let run = checked!(self => { self.a.get().implies(within(2..=3, self.b.get())) });
    assert_eq!(fails_at(run("1102")), None);
    expect![[r#"
        assertion `dut.rule` failed
          at time 55, in process `dut.rule`, at tests/testbench/assertions.rs
          property: a.implies(within(2..=3, b))
          the attempt began at time 25, 3 edges earlier
          this edge sampled a = 0, b = 0
    "#]]
    .assert_eq(&message(run("011200")));
}

#[test]
fn reset_abandons_attempts_even_between_edges() {
    let run = checked!(self => { self.a.get().implies(next(self.b.get())) });
    assert_eq!(["10", "1r0", "1p0", "r10"].map(|trace| fails_at(run(trace))), [Some(1), None, None, Some(2)]);
}

#[test]
fn history_keeps_up_behind_a_short_circuit_and_in_reset() {
    let run = checked!(self => { !self.a.get() || stable(self.b.get()) });
    assert_eq!(["0231", "023", "2r3", "03"].map(|trace| fails_at(run(trace))), [Some(3), None, None, Some(1)]);
}

#[test]
fn past_nests_and_edges_are_seen() {
    let delayed = checked!(self => { self.b.get() == past(past(self.a.get())) });
    assert_eq!(["10200", "1000"].map(|trace| fails_at(delayed(trace))), [None, Some(2)]);
    let edges = checked!(self => { self.b.get() == (rose(self.a.get()) || fell(self.a.get())) });
    assert_eq!(["31120", "0310"].map(|trace| fails_at(edges(trace))), [None, Some(3)]);
}

#[test]
fn only_a_within_is_owed_at_the_end() {
    let strong = checked!(self => { self.a.get().implies(next(within(0.., self.b.get()))) });
    assert_eq!(["1002", "1"].map(|trace| fails_at(strong(trace))), [None, Some(0)]);
    expect![[r#"
        assertion `dut.rule` was still waiting when the test ended
          at time 45, in process `dut.rule`, at tests/testbench/assertions.rs
          property: a.implies(next(within(0.., b)))
          the attempt began at time 15, 3 edges earlier
          fix: run until it is met, or add `.weak()` if a test may end in the middle of it
    "#]]
    .assert_eq(&message(strong("01100")));
    checked!(self => { self.a.get().implies(within(1..=9, self.b.get())).weak() })("100").unwrap();
    checked!(self => { self.a.get().implies(next(self.a.get().until(self.b.get()))) })("111").unwrap();
}

#[test]
fn a_method_that_varies_from_edge_to_edge_is_refused() {
    let skips = checked!(self => { if self.a.get() { stable(self.b.get()) } else { true } });
    expect![[r#"
        `past`, `stable`, `rose` and `fell` must run at every edge, and in this method one does not
          at time 15, in process `dut.rule`, at tests/testbench/assertions.rs
          fix: call it in a `let` at the top of the method, outside any `if`, `match` or early `return`
    "#]]
    .assert_eq(&message(skips("01")));
    assert_eq!(skips("10").unwrap_err().kind(), ErrorKind::Misuse);
    let varies = checked!(self => { if self.a.get() { next(self.b.get()) } else { true.into() } });
    expect![[r#"
        a property's operators or ranges changed while an attempt was open
          at time 15, in process `dut.rule`, at tests/testbench/assertions.rs
          fix: return the same formula at every edge: use `implies` in place of `if`
    "#]]
    .assert_eq(&message(varies("10")));
}

#[test]
fn other_misuses_are_refused() {
    expect![[r#"
        a property's range of edges is empty
          at time 5, in process `dut.rule`, at tests/testbench/assertions.rs
          fix: write `N..=N` for exactly N edges on
    "#]]
    .assert_eq(&message(checked!(self => { within(1..1, self.b.get()) })("0")));
    expect![[r#"
        `past`, `stable`, `rose` and `fell` work only in an `#[assert]` or `#[cover]` method
          at time 0, in task `main`, at tests/testbench/assertions.rs
          fix: in a task use the signal's `prev`, and in a process a register
    "#]]
    .assert_eq(&message(run(async { past(true) })));
}

#[module]
struct Counter {
    clk: Input<bool>,
    count: Output<u8>,
}

#[module]
impl Counter {
    #[process(posedge(clk))]
    fn tick(&self) {
        self.count.set(self.count.get() + 1);
    }

    #[assert(posedge(clk))]
    fn stays_small(&self) -> bool {
        // A comment is not part of the property.
        self.count.get() < 3
    }
}

#[test]
fn an_assertion_sees_what_flops_see_and_is_quoted() {
    let result = simulate(Instance::<Counter>::default(), async |dut| {
        Clock::new(&dut.clk, 10).start();
        dut.clk.cycles(9).await;
    });
    assert_eq!(result.as_ref().unwrap_err().signals(), ["dut.count"]);
    expect![[r#"
        assertion `dut.stays_small` failed
          at time 35, in process `dut.stays_small`, at tests/testbench/assertions.rs
          property: count < 3
          the attempt began at time 35, on the latest edge
          this edge sampled count = 3
    "#]]
    .assert_eq(&message(result));
}
