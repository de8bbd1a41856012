//! Random formulas on random traces, against a direct reading of what the operators mean.

use deltacycle::ErrorKind;
use deltacycle::prelude::*;
use proptest::prelude::{Strategy, any, prop, prop_oneof};
use proptest::test_runner::TestRunner;

use super::support::simulate;

#[derive(Clone, Debug)]
enum Formula {
    Bit(usize),
    Implies(usize, Box<Self>),
    Until(Box<Self>, usize),
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
    Within(u64, u64, Box<Self>),
    Throughout(u64, u64, Box<Self>),
}

/// Stands for a range with no end.
const OPEN: u64 = 4;

impl Formula {
    fn property(&self, bits: [bool; 3]) -> Property {
        match self {
            Self::Bit(bit) => bits[*bit].into(),
            Self::Implies(bit, then) => bits[*bit].implies(then.property(bits)),
            Self::Until(holds, end) => holds.property(bits).until(bits[*end]),
            Self::And(a, b) => a.property(bits).and(b.property(bits)),
            Self::Or(a, b) => a.property(bits).or(b.property(bits)),
            Self::Within(first, OPEN, inner) => within(*first.., inner.property(bits)),
            Self::Within(first, more, inner) => within(*first..=first + more, inner.property(bits)),
            Self::Throughout(first, OPEN, inner) => throughout(*first.., inner.property(bits)),
            Self::Throughout(first, more, inner) => throughout(*first..first + more + 1, inner.property(bits)),
        }
    }

    /// Whether it may hold from edge `at`, if whatever lies past the end of `trace` goes its way.
    fn may_hold(&self, trace: &[[bool; 3]], at: usize) -> bool {
        let Some(bits) = trace.get(at) else { return true };
        let edges = |first: u64, more: u64| {
            let first = at + first as usize;
            first..=first + if more == OPEN { trace.len() } else { more as usize }
        };
        match self {
            Self::Bit(bit) => bits[*bit],
            Self::Implies(bit, then) => !bits[*bit] || then.may_hold(trace, at),
            Self::Until(holds, end) => bits[*end] || (holds.may_hold(trace, at) && self.may_hold(trace, at + 1)),
            Self::And(a, b) => a.may_hold(trace, at) && b.may_hold(trace, at),
            Self::Or(a, b) => a.may_hold(trace, at) || b.may_hold(trace, at),
            Self::Within(first, more, inner) => edges(*first, *more).any(|at| inner.may_hold(trace, at)),
            Self::Throughout(first, more, inner) => edges(*first, *more).all(|at| inner.may_hold(trace, at)),
        }
    }
}

fn formulas() -> impl Strategy<Value = Formula> {
    (0..3usize).prop_map(Formula::Bit).prop_recursive(4, 12, 2, |inner| {
        let inner = inner.prop_map(Box::new);
        prop_oneof![
            (0..3usize, inner.clone()).prop_map(|(bit, then)| Formula::Implies(bit, then)),
            (inner.clone(), 0..3usize).prop_map(|(holds, end)| Formula::Until(holds, end)),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| Formula::And(a, b)),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| Formula::Or(a, b)),
            (0..3u64, 0..=OPEN, inner.clone()).prop_map(|(first, more, inner)| Formula::Within(first, more, inner)),
            (0..3u64, 0..=OPEN, inner).prop_map(|(first, more, inner)| Formula::Throughout(first, more, inner)),
        ]
    })
}

#[module]
struct Subject {
    #[param]
    formula: Formula,
    clk: Input<bool>,
    bits: Input<[bool; 3]>,
}

#[module]
impl Subject {
    #[assert(posedge(clk))]
    fn holds(&self) -> Property {
        self.formula.property(self.bits.get()).weak()
    }
}

#[test]
fn an_assertion_fails_at_the_first_edge_that_dooms_an_attempt_and_names_the_oldest() {
    let traces = prop::collection::vec(any::<[u8; 3]>().prop_map(|dice| dice.map(|die| die > 70)), 1..14);
    let check = |(formula, trace): (Formula, Vec<[bool; 3]>)| {
        let doomed = |end| Some((end - 1, (0..end).find(|&begin| !formula.may_hold(&trace[..end], begin))?));
        let expected = (1..=trace.len()).find_map(doomed);
        let result = simulate(Instance::new(Subject::new(formula)), async move |dut| {
            Clock::new(&dut.clk, 10).start();
            for bits in trace {
                dut.bits.set(bits);
                dut.clk.posedge().await;
            }
        });
        match (expected, result) {
            (None, Ok(())) => {}
            (Some((edge, begin)), Err(error)) => {
                assert_eq!((error.kind(), error.time()), (ErrorKind::Assertion, Some(5 + 10 * edge as u64)));
                assert!(error.to_string().contains(&format!("began at time {},", 5 + 10 * begin)), "{error}");
            }
            (expected, result) => panic!("expected {expected:?}, got {result:?}"),
        }
        Ok(())
    };
    let config = proptest::test_runner::Config { cases: 1500, failure_persistence: None, ..Default::default() };
    let rng = proptest::test_runner::TestRng::deterministic_rng(config.rng_algorithm);
    TestRunner::new_with_rng(config, rng).run(&(formulas(), traces), check).unwrap();
}

/// With an attempt kept for every edge, this would take minutes.
#[test]
fn attempts_that_wait_for_the_same_thing_are_kept_as_one() {
    let eventually = |bit| Box::new(Formula::Within(1, OPEN, Box::new(Formula::Bit(bit))));
    let formula = Formula::Until(Box::new(Formula::Or(eventually(0), eventually(1))), 2);
    let run = simulate(Instance::new(Subject::new(formula)), async |dut| {
        Clock::new(&dut.clk, 10).start();
        dut.clk.cycles(20_000).await;
    });
    run.unwrap();
}
