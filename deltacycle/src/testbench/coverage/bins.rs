//! The cases that a cover point should see.

use std::collections::HashSet;
use std::fmt::{self, Debug};
use std::ops::RangeBounds;
use std::panic::Location;

use crate::kernel::context::misuse;

const MOST_BINS: usize = 1 << 16;

/// Calls its second argument with the index of each bin that holds the value.
type Sorter<T> = Box<dyn Fn(&T, &mut dyn FnMut(usize))>;

/// Named sets of values, for a [`CoverPoint`](crate::CoverPoint). A value counts in every bin that holds it.
///
/// ```
/// use deltacycle::prelude::*;
///
/// let length = Bins::new().value("empty", 0u8).range("short", 1..16).range("long", 16..).when("odd", |n| n % 2 == 1);
/// let direction = Bins::new().value("read", false).value("write", true);
/// let both = direction.cross(length).without("read x empty");
/// ```
///
/// # Panics
/// Each method does if two bins would share a name, or there would be more than 65,536.
#[must_use]
pub struct Bins<T> {
    names: Vec<String>,
    /// The names that have not been left out.
    kept: HashSet<String>,
    /// Each with the index of its first bin.
    sorters: Vec<(usize, Sorter<T>)>,
}

impl<T: 'static> Bins<T> {
    /// No bins yet.
    pub fn new() -> Self {
        Self { names: Vec::new(), kept: HashSet::new(), sorters: Vec::new() }
    }

    /// Adds a bin for one value.
    #[track_caller]
    pub fn value(self, name: impl Into<String>, value: T) -> Self
    where
        T: PartialEq,
    {
        self.when(name, move |sample| *sample == value)
    }

    /// Adds a bin for each of `values`, named as `Debug` prints it.
    #[track_caller]
    pub fn each(self, values: impl IntoIterator<Item = T>) -> Self
    where
        T: PartialEq + Debug,
    {
        let values: Vec<T> = values.into_iter().take(MOST_BINS + 1).collect();
        let names: Vec<String> = values.iter().map(|value| format!("{value:?}")).collect();
        self.add(
            names,
            Box::new(move |sample, hit| values.iter().position(|value| value == sample).into_iter().for_each(hit)),
        )
    }

    /// Adds one bin for all the values in a range.
    #[track_caller]
    pub fn range(self, name: impl Into<String>, range: impl RangeBounds<T> + 'static) -> Self
    where
        T: PartialOrd,
    {
        self.when(name, move |sample| range.contains(sample))
    }

    /// Adds one bin for all the values of which `holds` is true.
    #[track_caller]
    pub fn when(self, name: impl Into<String>, holds: impl Fn(&T) -> bool + 'static) -> Self {
        self.add([name.into()], Box::new(move |sample, hit| holds(sample).then_some(0).into_iter().for_each(hit)))
    }

    /// A bin for each pairing of one of these with one of `other`, named `this x that`.
    #[track_caller]
    pub fn cross<U: 'static>(self, other: Bins<U>) -> Bins<(T, U)> {
        let (left, right) = (self.build(), other.build());
        let pairs = left.names.iter().flat_map(|a| right.names.iter().map(move |b| format!("{a} x {b}")));
        let names: Vec<String> = pairs.take(MOST_BINS + 1).collect();
        let sorter = move |(a, b): &(T, U), hit: &mut dyn FnMut(usize)| {
            left.sort(a, &mut |row| right.sort(b, &mut |column| hit(row * right.names.len() + column)));
        };
        Bins::new().add(names, Box::new(sorter))
    }

    /// Leaves out a bin that cannot or need not be hit.
    ///
    /// # Panics
    /// If no bin has that name.
    #[track_caller]
    #[doc(alias = "ignore_bins")]
    pub fn without(mut self, name: &str) -> Self {
        if !self.kept.remove(name) {
            let some: Vec<&str> =
                self.names.iter().filter(|name| self.kept.contains(*name)).take(8).map(|name| &**name).collect();
            let fix = format!("name one of the bins, such as `{}`", some.join("`, `"));
            misuse(format!("there is no bin `{name}` to leave out"), &fix, Location::caller());
        }
        // A later bin may take the name, so this one must lose it.
        self.names.iter_mut().filter(|known| *known == name).for_each(String::clear);
        self
    }

    #[track_caller]
    fn add(mut self, names: impl IntoIterator<Item = String>, sorter: Sorter<T>) -> Self {
        let site = Location::caller();
        self.sorters.push((self.names.len(), sorter));
        for name in names {
            if name.is_empty() || !self.kept.insert(name.clone()) {
                misuse(format!("the bin name `{name}` is empty or taken"), "give each bin a name of its own", site);
            }
            self.names.push(name);
        }
        if self.names.len() > MOST_BINS {
            misuse(format!("a cover point has more than {MOST_BINS} bins"), "group its values with `range`", site);
        }
        self
    }

    pub(super) fn build(self) -> Sieve<T> {
        let (mut names, mut places) = (Vec::new(), Vec::new());
        for name in self.names {
            places.push((!name.is_empty()).then_some(names.len()));
            names.extend(Some(name).filter(|name| !name.is_empty()));
        }
        Sieve { names, places, sorters: self.sorters }
    }
}

/// Finished bins, numbered without those that were left out.
pub(super) struct Sieve<T> {
    pub names: Vec<String>,
    places: Vec<Option<usize>>,
    sorters: Vec<(usize, Sorter<T>)>,
}

impl<T> Sieve<T> {
    pub fn sort(&self, value: &T, hit: &mut dyn FnMut(usize)) {
        for (first, sorter) in &self.sorters {
            sorter(value, &mut |index| self.places[first + index].into_iter().for_each(&mut *hit));
        }
    }
}

impl<T: 'static> Default for Bins<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Debug for Bins<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names.iter().filter(|name| !name.is_empty())).finish()
    }
}
