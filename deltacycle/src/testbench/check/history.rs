//! Values from the previous edge.

use std::any::Any;
use std::cell::RefCell;
use std::panic::Location;

use crate::kernel::Site;
use crate::kernel::context::misuse;
use crate::value::{Bit, Value};

thread_local! {
    /// That of the check whose method is running.
    static CURRENT: RefCell<Option<History>> = const { RefCell::new(None) };
}

/// The argument of each call of `past` at the previous edge, in the order of the calls.
#[derive(Default)]
pub(super) struct History {
    calls: Vec<(Site, Box<dyn Any>)>,
    next: usize,
    has_run: bool,
}

impl History {
    /// Runs a check's method for one edge.
    pub fn during<T>(this: &RefCell<Self>, method: impl FnOnce() -> T) -> T {
        struct Restore<'a>(&'a RefCell<History>);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.replace(CURRENT.take().unwrap_or_default());
            }
        }
        CURRENT.set(Some(this.take()));
        let restore = Restore(this);
        let result = method();
        drop(restore);
        let this = &mut *this.borrow_mut();
        if let Some(&(site, _)) = this.calls.get(this.next) {
            skipped(site);
        }
        (this.next, this.has_run) = (0, true);
        result
    }

    fn exchange<T: Value>(&mut self, value: T, site: Site) -> T {
        self.next += 1;
        match self.calls.get_mut(self.next - 1) {
            Some((known, old)) => match old.downcast_mut() {
                Some(old) if std::ptr::eq(*known, site) || *known == site => std::mem::replace(old, value),
                _ => skipped(known),
            },
            None if self.has_run => skipped(site),
            None => {
                self.calls.push((site, Box::new(value.clone())));
                T::initial().unwrap_or(value)
            }
        }
    }
}

fn skipped(site: Site) -> ! {
    misuse(
        "`past`, `stable`, `rose` and `fell` must run at every edge, and in this method one does not",
        "call it in a `let` at the top of the method, outside any `if`, `match` or early `return`",
        site,
    )
}

/// What `value` was at the previous edge, in an `#[assert]` or `#[cover]` method. Nest it to go further back.
///
/// At the first edge it is the type's [initial](Value::initial) value. It keeps up during reset.
///
/// # Panics
/// Outside such a method, or if the call is skipped at some edges. `&&` and `||` in the method itself never skip it.
#[must_use]
#[track_caller]
pub fn past<T: Value>(value: T) -> T {
    let site = Location::caller();
    CURRENT.with_borrow_mut(|history| history.as_mut().map(|history| history.exchange(value, site))).unwrap_or_else(
        || {
            let summary = "`past`, `stable`, `rose` and `fell` work only in an `#[assert]` or `#[cover]` method";
            misuse(summary, "in a task use the signal's `prev`, and in a process a register", site)
        },
    )
}

/// Whether `value` is what it was at the previous edge.
///
/// # Panics
/// As [`past`] does.
#[must_use]
#[track_caller]
pub fn stable<T: Value>(value: T) -> bool {
    past(value.clone()).same(&value)
}

/// Whether `bit` is high, and was not at the previous edge.
///
/// # Panics
/// As [`past`] does.
#[must_use]
#[track_caller]
pub fn rose<T: Bit>(bit: T) -> bool {
    past(bit).to_word() != 1 && bit.to_word() == 1
}

/// Whether `bit` is low, and was not at the previous edge.
///
/// # Panics
/// As [`past`] does.
#[must_use]
#[track_caller]
pub fn fell<T: Bit>(bit: T) -> bool {
    past(bit).to_word() != 0 && bit.to_word() == 0
}
