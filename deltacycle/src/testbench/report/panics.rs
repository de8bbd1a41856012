//! Learning where a test panicked, and holding the message back so that the report alone prints it.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::RefCell;
use std::panic::{self, PanicHookInfo};
use std::sync::Once;

use crate::kernel::context;
use crate::wave::Place;

/// Where a panic happened.
#[derive(PartialEq)]
pub(super) struct Panic {
    pub place: Place,
    /// Where the task that panicked was spawned, unless that is the test itself.
    pub spawned_at: Option<Place>,
}

#[derive(Default)]
struct Heard {
    silent: bool,
    last: Option<Panic>,
    /// What the usual hook would have printed for `last`, if it was not called.
    withheld: Option<String>,
}

thread_local! {
    static HEARD: RefCell<Option<Heard>> = const { RefCell::new(None) };
}

/// Notes this thread's panics until dropped. Those of other threads are printed as ever.
pub(super) struct Listener {
    outer: Option<Heard>,
}

impl Listener {
    /// Unless it is `silent`, a panic that no report takes is printed after all.
    pub fn new(silent: bool) -> Self {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                let hear = |heard: &RefCell<Option<Heard>>| Some(heard.try_borrow_mut().ok()?.as_mut()?.withhold(info));
                if HEARD.try_with(hear) != Ok(Some(true)) {
                    usual(info);
                }
            }));
        });
        Self { outer: HEARD.replace(Some(Heard { silent, ..Heard::default() })) }
    }

    /// The latest panic of a run that has failed. Any that follow are its consequences, and go unprinted.
    pub fn take(&self) -> Option<Panic> {
        HEARD.replace(Some(Heard { silent: true, ..Heard::default() }))?.last
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some(text) = HEARD.replace(self.outer.take()).and_then(|heard| heard.withheld) {
            eprintln!("{text}");
        }
    }
}

impl Heard {
    /// Returns whether the usual hook is to be left out.
    fn withhold(&mut self, info: &PanicHookInfo<'_>) -> bool {
        let Some(location) = info.location() else { return false };
        let spawned_at = context::current().and_then(|core| {
            let (task, main) = (core.running.try_borrow().ok()?.clone()?, core.main.try_borrow().ok()?.clone()?);
            (task.id != main.id).then(|| task.spawned_at.into())
        });
        let is_first = self.last.replace(Panic { place: location.into(), spawned_at }).is_none();
        if self.silent {
            return true;
        }
        // A second panic may abort the process, and then no report follows.
        if let Some(text) = self.withheld.take() {
            eprintln!("{text}");
        }
        if is_first && Backtrace::capture().status() != BacktraceStatus::Captured {
            self.withheld = Some(info.to_string());
        }
        self.withheld.is_some()
    }
}
