//! Runs that must reach their end, and a record of what happened in them.

use std::cell::RefCell;
use std::rc::Rc;

use deltacycle::prelude::*;

/// Unlike a bare `run`, fails if `main` is left blocked before its last assertion.
#[track_caller]
pub fn simulate(main: impl Future<Output = ()> + 'static) {
    assert_eq!(run(main).unwrap(), Some(()), "the test never returned");
}

#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<String>>>);

impl Handle for Log {}

impl Log {
    pub fn note(&self, what: &str) {
        self.0.borrow_mut().push(format!("{what}@{}", now()));
    }

    /// Notes `what` when it is dropped.
    pub fn guard(&self, what: &'static str) -> Guard {
        Guard(self.clone(), what)
    }

    /// As `what@time`, with spaces between.
    pub fn take(&self) -> String {
        self.0.take().join(" ")
    }
}

pub struct Guard(Log, &'static str);

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.note(self.1);
    }
}

pub async fn fail_after(ticks: u64, why: &'static str) -> Result<(), &'static str> {
    sleep(ticks).await;
    Err(why)
}
