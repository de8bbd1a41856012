//! Cover points.

use std::cell::OnceCell;
use std::fmt;
use std::panic::Location;
use std::rc::Rc;

use super::bins::{Bins, Sieve};
use super::counters::Counters;
use super::results::CoverageKind;
use crate::kernel::context::{self, misuse};
use crate::kernel::hierarchy::Name;
use crate::module::{Elaborator, Field};
use crate::task::Handle;

/// Counts how often the values given to it fall in each of its [`Bins`]. A clone is the same point.
///
/// Make one in a test with [`new`](Self::new), or make it a field of a module, with its bins as the `#[init]`.
///
/// ```
/// use deltacycle::prelude::*;
///
/// #[module]
/// struct Buffer {
///     clk: Input<bool>,
///     rst_n: Input<bool>,
///     level: Signal<u8>,
///     #[init(Bins::new().value("empty", 0).range("partly", 1..8).value("full", 8))]
///     fill: CoverPoint<u8>,
/// }
///
/// #[module]
/// impl Buffer {
///     #[cover(posedge(clk), reset_low(rst_n))]
///     fn sample(&self) {
///         self.fill.sample(self.level.get());
///     }
/// }
/// ```
#[doc(alias = "covergroup", alias = "coverpoint", alias = "cross")]
pub struct CoverPoint<T>(Rc<Point<T>>);

struct Point<T> {
    sieve: Sieve<T>,
    /// A field has none until its module is elaborated.
    counters: OnceCell<Rc<Counters>>,
}

impl<T: 'static> CoverPoint<T> {
    /// Adds a point to the present run's coverage. Points with one name add up, in a run and across runs.
    ///
    /// # Panics
    /// If no kernel is current, or there are no bins.
    #[must_use]
    #[track_caller]
    pub fn new(name: impl Into<String>, bins: Bins<T>) -> Self {
        let (core, point) = (context::expect_current("`CoverPoint::new`"), Self::from_init(bins));
        point
            .0
            .counters
            .get_or_init(|| Counters::new(&core, CoverageKind::Point, name.into(), point.0.sieve.names.clone()));
        point
    }

    /// Counts `value` in each bin that holds it.
    ///
    /// # Panics
    /// If the point is a field of a module that was never elaborated.
    #[track_caller]
    pub fn sample(&self, value: T) {
        let Some(counters) = self.0.counters.get() else {
            let summary = "a cover point was sampled in a module that was never elaborated";
            misuse(summary, "pass the module to `Kernel::elaborate` first", Location::caller());
        };
        self.0.sieve.sort(&value, &mut |bin| counters.add(bin, 1));
    }
}

impl<T: 'static> Field for CoverPoint<T> {
    type Init = Bins<T>;

    fn from_init(bins: Bins<T>) -> Self {
        let sieve = bins.build();
        if sieve.names.is_empty() {
            misuse("a cover point has no bins", "add some, as in `Bins::new().each(0..4)`", Location::caller());
        }
        Self(Rc::new(Point { sieve, counters: OnceCell::new() }))
    }

    fn declare(&self, name: Name, elaborator: &mut Elaborator) {
        if let Some((core, path)) = elaborator.locate(&name) {
            let bins = self.0.sieve.names.clone();
            self.0.counters.get_or_init(|| Counters::in_design(core, CoverageKind::Point, &path, bins));
        }
    }
}

impl<T> Clone for CoverPoint<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: 'static> Handle for CoverPoint<T> {}

impl<T> fmt::Debug for CoverPoint<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.0.counters.get().map(|counters| &counters.name);
        f.debug_struct("CoverPoint").field("name", &name).field("bins", &self.0.sieve.names).finish()
    }
}
