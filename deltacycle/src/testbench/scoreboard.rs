//! Comparing what a design gives with what it should.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fmt::{self, Debug};
use std::panic::Location;
use std::rc::Rc;

use super::bench::Bench;
use crate::kernel::block::{Block, Enlisted};
use crate::kernel::context::{self, raise};
use crate::kernel::state::Core;
use crate::kernel::wait_list::WaitList;
use crate::kernel::waiter::{Wait, WaitSource};
use crate::kernel::{Error, ErrorKind, Site};
use crate::task::Handle;

/// Matches the items that a design gives against those expected of it. A clone is the same scoreboard.
///
/// The test fails on a wrong item, on an item that nothing expects by the end of its time slot, and on items still
/// expected when it ends.
///
/// ```
/// use deltacycle::prelude::*;
///
/// let error = run(async {
///     let sums = Scoreboard::new("sums");
///     sums.expect(3);
///     sums.expect(5);
///     sums.observe(3);
/// });
/// assert!(error.unwrap_err().to_string().starts_with("scoreboard `sums` still expected 1 item"));
/// ```
pub struct Scoreboard<T>(Rc<Board<T>>);

struct Entry<T> {
    item: T,
    /// From 1, among the expected or the observed.
    number: u64,
    time: u64,
    site: Site,
}

struct Side<T> {
    unmatched: RefCell<VecDeque<Entry<T>>>,
    count: Cell<u64>,
}

struct Board<T> {
    name: String,
    in_order: bool,
    expected: Side<T>,
    observed: Side<T>,
    last_match: RefCell<Option<T>>,
    is_watched: Cell<bool>,
    waiters: WaitList,
}

impl<T: PartialEq + Debug + 'static> Scoreboard<T> {
    /// A scoreboard whose items must come in the order expected.
    #[must_use]
    pub fn new(name: impl Into<String>) -> Self {
        Self::with_order(name.into(), true)
    }

    /// A scoreboard whose items may come in any order. Each is sought among all those pending, oldest first.
    #[must_use]
    pub fn unordered(name: impl Into<String>) -> Self {
        Self::with_order(name.into(), false)
    }

    fn with_order(name: String, in_order: bool) -> Self {
        let [expected, observed] = [(); 2].map(|()| Side { unmatched: RefCell::default(), count: Cell::new(0) });
        let (last_match, is_watched, waiters) = Default::default();
        Self(Rc::new(Board { name, in_order, expected, observed, last_match, is_watched, waiters }))
    }

    /// Adds an item that the design should give.
    ///
    /// # Panics
    /// If no kernel is current.
    #[track_caller]
    pub fn expect(&self, item: T) {
        self.add(&self.0.expected, item);
    }

    /// Checks an item that the design gave.
    ///
    /// # Panics
    /// If no kernel is current.
    #[track_caller]
    pub fn observe(&self, item: T) {
        let core = self.add(&self.0.observed, item);
        if !self.0.observed.unmatched.borrow().is_empty() {
            // Whoever expects it may not have had its turn yet.
            let board = self.0.clone();
            core.slot_end_checks.borrow_mut().push(Box::new(move |core| board.refuse_unexpected(core)));
        }
    }

    #[track_caller]
    fn add(&self, side: &Side<T>, item: T) -> Rc<Core> {
        let core = context::expect_current("a `Scoreboard`");
        if !self.0.is_watched.replace(true) {
            let board = self.0.clone();
            Bench::of(&core).at_end(move || context::with_current(|core| board.refuse_leftovers(core)));
        }
        side.count.set(side.count.get() + 1);
        let entry = Entry { item, number: side.count.get(), time: core.now.get(), site: Location::caller() };
        side.unmatched.borrow_mut().push_back(entry);
        self.0.pair_up(&core, side);
        if self.pending() == 0 {
            self.0.waiters.fire_where(|_, ()| true);
        }
        core
    }

    /// How many items are expected and have not come.
    #[must_use]
    pub fn pending(&self) -> usize {
        self.0.expected.unmatched.borrow().len()
    }

    /// Waits until every item expected so far has come. If one never does, the test's report names it.
    #[must_use = "a wait does nothing unless awaited"]
    #[track_caller]
    pub fn drained(&self) -> impl Future<Output = ()> + Unpin + use<T> {
        let (mut block, mut enlisted) = (Drain(self.0.clone(), Location::caller()), Enlisted::default());
        std::future::poll_fn(move |cx| enlisted.poll(&mut block, cx))
    }
}

impl<T: PartialEq + Debug> Board<T> {
    /// Looks for the partner of the newest item on `side`. Those before it have none, or they would be gone.
    fn pair_up(&self, core: &Core, side: &Side<T>) {
        let (mut expected, mut observed) = (self.expected.unmatched.borrow_mut(), self.observed.unmatched.borrow_mut());
        let (newest, others) = if std::ptr::eq(side, &self.expected) {
            (&mut *expected, &mut *observed)
        } else {
            (&mut *observed, &mut *expected)
        };
        let item = &newest.back().expect("an item was just added").item;
        match others.iter().position(|other| other.item == *item) {
            Some(place) if place == 0 || !self.in_order => {
                others.remove(place);
                self.last_match.replace(newest.pop_back().map(|entry| entry.item));
            }
            _ if self.in_order && !others.is_empty() => {
                let (seen, wanted) = (&observed[0], &expected[0]);
                raise(self.mismatch(core, seen, wanted, expected.iter().position(|later| later.item == seen.item)))
            }
            _ => {}
        }
    }

    fn mismatch(&self, core: &Core, seen: &Entry<T>, wanted: &Entry<T>, place: Option<usize>) -> Error {
        let skipped = place.map(|skipped| {
            let number = wanted.number + skipped as u64;
            format!("that is expected item {number}, as if the design had lost or delayed {}", items(skipped))
        });
        core.error(ErrorKind::Scoreboard, format!("scoreboard `{}` got a wrong item", self.name))
            .at(seen.site)
            .detail(format!("expected {wanted}"))
            .detail(format!("observed {:?}", seen.item))
            .details(self.repetition(seen).or(skipped))
    }

    fn repetition(&self, seen: &Entry<T>) -> Option<String> {
        let repeats = self.last_match.borrow().as_ref() == Some(&seen.item);
        repeats.then(|| "that is the previous item again".into())
    }

    fn refuse_unexpected(&self, core: &Core) {
        if let Some(seen) = self.observed.unmatched.borrow().front() {
            let summary = format!("scoreboard `{}` got an item that nothing expected", self.name);
            let error = core.error(ErrorKind::Scoreboard, summary).at(seen.site).detail(format!("observed {seen}"));
            raise(error.details(self.repetition(seen)).details(self.still_expected()));
        }
    }

    fn refuse_leftovers(&self, core: &Core) {
        self.refuse_unexpected(core);
        let expected = self.expected.unmatched.borrow();
        if let Some(first) = expected.front() {
            let summary = format!("scoreboard `{}` still expected {} at the end", self.name, items(expected.len()));
            let error = core.error(ErrorKind::Scoreboard, summary).at(first.site).details(self.still_expected());
            raise(error.fix("if they were only on their way, await the scoreboard's `drained()` before the end"));
        }
    }

    fn still_expected(&self) -> Vec<String> {
        self.expected.unmatched.borrow().iter().map(|entry| format!("expected {entry}")).collect()
    }
}

fn items(count: usize) -> String {
    format!("{count} item{}", if count == 1 { "" } else { "s" })
}

impl<T: Debug> fmt::Display for Entry<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} (item {}, from time {})", self.item, self.number, self.time)
    }
}

struct Drain<T>(Rc<Board<T>>, Site);

impl<T: Debug + 'static> Block for Drain<T> {
    type Output = ();

    fn site(&self) -> Site {
        self.1
    }

    fn try_now(&mut self, _: &Core) -> Option<()> {
        self.0.expected.unmatched.borrow().is_empty().then_some(())
    }

    fn enlist(&mut self, _: &Core, wait: &Rc<Wait>) {
        wait.set_source(self.0.clone());
        self.0.waiters.push(wait, ());
    }

    fn resume(&mut self, _: &Wait) {}
}

impl<T: Debug> WaitSource for Board<T> {
    fn withdraw(&self, _: &Wait, had_fired: bool) {
        if !had_fired {
            self.waiters.note_withdrawal();
        }
    }

    fn describe(&self, _: &Wait) -> String {
        let expected = self.expected.unmatched.borrow();
        let first = expected.front().map(|first| format!(", first {first}")).unwrap_or_default();
        format!("{} on scoreboard `{}`{first}", items(expected.len()), self.name)
    }
}

impl<T> Clone for Scoreboard<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: 'static> Handle for Scoreboard<T> {}

impl<T> Debug for Scoreboard<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pending = self.0.expected.unmatched.borrow().len();
        f.debug_struct("Scoreboard").field("name", &self.0.name).field("pending", &pending).finish_non_exhaustive()
    }
}
