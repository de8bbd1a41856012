//! Coverage as data.

use std::collections::BTreeMap;

use super::report;
use crate::kernel::state::Core;
use crate::kernel::{Error, ErrorKind, context};
use crate::testbench::bench::Bench;

/// What a point of coverage counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CoverageKind {
    /// The samples of a [`CoverPoint`](crate::CoverPoint).
    Point,
    /// The matches of a `#[cover]` property.
    Property,
    /// The changes of a signal's bits.
    Toggle,
}

/// One bin of a [`Coverage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CoverageBin<'a> {
    /// What its point counts.
    pub kind: CoverageKind,
    /// The name of its point.
    pub point: &'a str,
    /// Its own name.
    pub name: &'a str,
    /// How often it was hit. With none it is a hole.
    pub hits: u64,
}

/// The hits of every bin, in one run or in many. `Display` gives a report that lists the holes.
///
/// ```
/// use deltacycle::Coverage;
/// use deltacycle::prelude::*;
///
/// let coverage = run(async {
///     CoverPoint::new("size", Bins::new().each([1, 2, 4, 8])).sample(2);
///     Coverage::current()
/// })?
/// .unwrap();
/// assert_eq!(coverage.percent(), 25.0);
/// assert!(coverage.require(90.0).is_err());
/// # Ok::<(), deltacycle::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub(super) runs: u64,
    pub(super) points: BTreeMap<(CoverageKind, String), BTreeMap<String, u64>>,
}

impl Coverage {
    /// What the current kernel has counted so far.
    ///
    /// # Panics
    /// If no kernel is current; between runs, use [`Kernel::enter`](crate::Kernel::enter).
    #[must_use]
    #[track_caller]
    pub fn current() -> Self {
        Self::of(&context::expect_current("`Coverage::current`"))
    }

    pub(in crate::testbench) fn of(core: &Core) -> Self {
        let mut coverage = Self { runs: 1, ..Self::default() };
        for counters in Bench::of(core).counters.borrow().iter() {
            coverage.add(counters.kind, &counters.name, counters.bins.iter().map(|(name, hits)| (name, hits.get())));
        }
        coverage
    }

    pub(super) fn add<'a>(&mut self, kind: CoverageKind, point: &str, bins: impl Iterator<Item = (&'a String, u64)>) {
        let known = self.points.entry((kind, point.into())).or_default();
        for (name, hits) in bins {
            let total = known.entry(name.clone()).or_default();
            *total = total.saturating_add(hits);
        }
    }

    /// Adds the hits of `other`, and any points and bins that only it has. The order of merging makes no difference.
    pub fn merge(&mut self, other: &Self) {
        self.runs = self.runs.saturating_add(other.runs);
        for ((kind, point), bins) in &other.points {
            self.add(*kind, point, bins.iter().map(|(name, &hits)| (name, hits)));
        }
    }

    /// Every bin, by kind, point and name.
    pub fn bins(&self) -> impl Iterator<Item = CoverageBin<'_>> {
        self.points.iter().flat_map(|((kind, point), bins)| {
            bins.iter().map(move |(name, &hits)| CoverageBin { kind: *kind, point, name, hits })
        })
    }

    pub(in crate::testbench) fn is_empty(&self) -> bool {
        self.bins().next().is_none()
    }

    /// The share of all bins that were hit, from 0 to 100. With no bins it is 0.
    #[must_use]
    pub fn percent(&self) -> f64 {
        let report::Share { hit, all } = report::Share::of(self.bins().map(|bin| bin.hits));
        100.0 * hit as f64 / all.max(1) as f64
    }

    /// Demands that at least `percent` of the bins were hit.
    ///
    /// # Errors
    /// If fewer were, with the holes; if there are no bins; or if `percent` is not from 0 to 100.
    pub fn require(&self, percent: f64) -> Result<(), Error> {
        let refusal = |summary: String| Error::new(ErrorKind::Coverage, summary);
        if !(0.0..=100.0).contains(&percent) {
            Err(refusal(format!("{percent}% coverage cannot be demanded")).fix("give a percentage from 0 to 100"))
        } else if self.is_empty() {
            Err(refusal(format!("{percent}% coverage is demanded, but nothing is covered"))
                .fix("add a `CoverPoint` or a `#[cover]` property, or turn on `toggle_coverage`"))
        } else if self.percent() < percent {
            let share = report::Share::of(self.bins().map(|bin| bin.hits));
            Err(refusal(format!("coverage is {share}, short of the {percent}% demanded"))
                .details(report::holes_by_point(self))
                .fix("add stimulus or seeds that reach the holes, or leave out impossible bins with `Bins::without`"))
        } else {
            Ok(())
        }
    }
}
