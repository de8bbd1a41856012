//! A wait that is not awaited gets a warning. This file compiles only if each of them does.
#![deny(unfulfilled_lint_expectations)]

use deltacycle::prelude::*;
use deltacycle::{BoxedWait, all_of_in_order};

macro_rules! each_is_warned_of {
    ($($wait:expr;)*) => {$(
        #[expect(unused_must_use)]
        {
            $wait;
        }
    )*};
}

#[task]
async fn job() {}

#[expect(dead_code)]
fn waits(clk: &Signal<bool>, task: &TaskRef, link: &ReadyValid<u8>, scoreboard: &Scoreboard<u8>) {
    each_is_warned_of! {
        sleep(1);
        clk.posedge();
        clk.change();
        clk.sample(clk);
        task.join();
        task.ended();
        job();
        Event::new().wait();
        Lock::new().acquire();
        Queue::new().put(1);
        Container::new().get(1);
        BoxedWait::new(sleep(1), Some);
        any_of([sleep(1)]);
        all_of([sleep(1)]);
        all_of_in_order([sleep(1)]);
        timeout(1, sleep(1));
        interruptible(sleep(1));
        abort_on(sleep(1), sleep(1));
        TaskGroup::scope(async |_| Ok(()));
        link.source().send(1);
        link.sink().recv();
        scoreboard.drained();
    }
}
