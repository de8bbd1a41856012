//! `Scoreboard` and `at_end`.

use std::cell::RefCell;
use std::rc::Rc;

use deltacycle::__private::Test;
use deltacycle::prelude::*;
use expect_test::expect;

use super::support::{message, report, section};

fn play(board: Scoreboard<u8>, expected: &'static [u8], observed: &'static [u8]) -> Result<(), deltacycle::Error> {
    let script = async move {
        expected.iter().for_each(|&item| board.expect(item));
        for &item in observed {
            sleep(10).await;
            board.observe(item);
        }
        sleep(10).await;
    };
    run(script).map(drop)
}

#[test]
fn each_fault_is_told_apart() {
    let fault = |observed| message(play(Scoreboard::new("out"), &[1, 2, 3], observed));
    expect![[r#"
        scoreboard `out` got a wrong item
          at time 20, in task `main`, at tests/testbench/scoreboards.rs
          expected 2 (item 2, from time 0)
          observed 9

        scoreboard `out` got a wrong item
          at time 20, in task `main`, at tests/testbench/scoreboards.rs
          expected 2 (item 2, from time 0)
          observed 3
          that is expected item 3, as if the design had lost or delayed 1 item

        scoreboard `out` got a wrong item
          at time 20, in task `main`, at tests/testbench/scoreboards.rs
          expected 2 (item 2, from time 0)
          observed 1
          that is the previous item again

        scoreboard `out` got an item that nothing expected
          at time 40, at tests/testbench/scoreboards.rs
          observed 4 (item 4, from time 40)

        scoreboard `out` still expected 2 items at the end
          at time 20, at tests/testbench/scoreboards.rs
          expected 2 (item 2, from time 0)
          expected 3 (item 3, from time 0)
          fix: if they were only on their way, await the scoreboard's `drained()` before the end
    "#]]
    .assert_eq(&[&[1, 9][..], &[1, 3], &[1, 1], &[1, 2, 3, 4], &[1]].map(fault).join("\n"));
}

#[test]
fn an_unordered_board_takes_any_order_but_each_item_once() {
    play(Scoreboard::unordered("out"), &[1, 2, 2], &[2, 1, 2]).unwrap();
    assert_eq!(play(Scoreboard::unordered("out"), &[1, 2], &[2, 2]).unwrap_err().time(), Some(20));
}

#[deltacycle::test]
async fn an_item_may_be_observed_before_it_is_expected_in_one_slot() {
    let board = Scoreboard::new("out");
    board.observe(7);
    let model = board.clone();
    spawn(async move {
        model.expect(7);
        model.expect(8);
        sleep(5).await;
        model.observe(8);
    });
    sleep(1).await;
    assert_eq!(board.pending(), 1);
    board.drained().await;
    assert_eq!(now(), 5);
}

#[test]
fn items_observed_first_are_held_to_their_order() {
    let late = |board: Scoreboard<u32>, expected: [u32; 3]| {
        run(async move {
            (1..=3).for_each(|item| board.observe(item));
            expected.into_iter().for_each(|item| board.expect(item));
        })
    };
    late(Scoreboard::new("out"), [1, 2, 3]).unwrap();
    late(Scoreboard::unordered("out"), [3, 1, 2]).unwrap();
    assert!(
        message(late(Scoreboard::new("out"), [1, 3, 2])).contains("expected 3 (item 2, from time 0)\n  observed 2")
    );
}

#[test]
fn a_stall_is_not_hidden_by_leftovers_and_names_them() {
    let report = report(Test::new("demo::undrained"), async |(): &()| {
        let board = Scoreboard::new("out");
        board.expect("ping");
        board.drained().await;
    });
    expect![[r#"
        error: the test stalled: every task is blocked, and nothing is left to wake one
          at time 0
            --> tests/testbench/scoreboards.rs
          LL | board.drained().await;
          task `undrained` awaits 1 item on scoreboard `out`, first "ping" (item 1, from time 0) (tests/testbench/scoreboards.rs)
          fix: start the `Clock`, or whatever should drive what these tasks await
    "#]].assert_eq(&section(&report, "error"));
}

#[test]
fn end_checks_run_once_in_order_however_the_run_ends() {
    for finishes in [false, true] {
        let seen = Rc::new(RefCell::new(Vec::new()));
        let (first, second) = (seen.clone(), seen.clone());
        let script = async move {
            at_end(move || {
                first.borrow_mut().push((1, now()));
                finish()
            });
            at_end(move || second.borrow_mut().push((2, now())));
            sleep(4).await;
            if finishes {
                finish()
            }
        };
        run(script).unwrap();
        assert_eq!(*seen.borrow(), [(1, 4), (2, 4)]);
    }
}

#[deltacycle::test]
#[should_panic(expected = "checked at 3")]
async fn an_end_check_fails_a_test() {
    at_end(|| panic!("checked at {}", now()));
    sleep(3).await;
}
