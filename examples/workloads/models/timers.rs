//! The time queue: a thousand tasks that sleep for random times.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use deltacycle::prelude::*;

use super::common::{fold, seed, simulate, xs32};

#[task]
async fn sleeper(mut x: u32, end: u64, total: &Rc<Cell<u64>>) {
    loop {
        x = xs32(x);
        sleep(u64::from(x % 1000 + 1)).await;
        let now = now();
        if now > end {
            return;
        }
        total.set(total.get().wrapping_add(fold(x.into(), now)));
    }
}

#[task]
async fn testbench(n: u64) -> u64 {
    let total = Rc::default();
    for i in 0..1000 {
        spawn(sleeper(seed(i), n, &total));
    }
    sleep(n + 1).await;
    total.get()
}

pub fn run(n: u64, vcd: Option<&Path>) -> Result<u64, deltacycle::Error> {
    simulate(&(), vcd, testbench(n))
}
