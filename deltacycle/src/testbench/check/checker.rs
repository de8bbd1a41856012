//! The process behind an `#[assert]` or `#[cover]` method.

use std::cell::{Cell, RefCell};
use std::panic::Location;
use std::rc::Rc;

use super::attempt::Goal;
use super::history::History;
use super::property::{Node, Operator, Property, Temporal};
use crate::kernel::context::{self, misuse, raise};
use crate::kernel::state::Core;
use crate::kernel::{Error, ErrorKind, Site, design};
use crate::module::{Processes, Trigger};
use crate::testbench::bench::Bench;
use crate::testbench::coverage::{Counters, CoverageKind};
use crate::wave::value_of;

/// What becomes of the method's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A failed attempt fails the run.
    Assert,
    /// Successful attempts are counted.
    Cover,
    /// There is none: the method samples cover points.
    Sample,
}

/// What the macro knows about the method.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// Its attribute.
    pub purpose: Purpose,
    /// Its name.
    pub name: &'static str,
    /// Its body on one line, or nothing if that is long.
    pub text: &'static str,
    /// The paths from `self` of the fields that it mentions.
    pub reads: &'static [&'static str],
}

/// What the method returned, converted so that any other type gets the message of `Temporal`.
pub fn property(result: impl Temporal) -> Property {
    result.into()
}

/// Attempts that have the same goal left are kept as one.
struct Attempts {
    goal: Goal,
    count: u64,
    /// The time and the number of the edge at which the oldest began.
    began: (u64, u64),
}

struct Checker {
    check: Check,
    scope: u32,
    site: Site,
    method: Box<dyn Fn() -> Property>,
    resets: Vec<design::Trigger>,
    matches: Option<Rc<Counters>>,
    history: RefCell<History>,
    /// The property at the last edge.
    nodes: RefCell<Vec<Node>>,
    /// Oldest first.
    open: RefCell<Vec<Attempts>>,
    edges: Cell<u64>,
}

impl Processes<'_> {
    /// An `#[assert]` or `#[cover]` method.
    #[track_caller]
    pub fn check<M: 'static>(
        &mut self,
        module: &Rc<M>,
        check: Check,
        triggers: Vec<Trigger>,
        method: fn(&M) -> Property,
    ) {
        let module = module.clone();
        self.add_checker(check, triggers, Box::new(move || method(&module)));
    }

    #[track_caller]
    fn add_checker(&mut self, check: Check, triggers: Vec<Trigger>, method: Box<dyn Fn() -> Property>) {
        let (resets, clocks): (Vec<_>, Vec<_>) = triggers.into_iter().partition(|trigger| trigger.0.is_reset);
        let (bench, site) = (Bench::of(self.core), Location::caller());
        let matches = (check.purpose == Purpose::Cover).then(|| {
            let path = self.core.hierarchy.borrow().path(Some(self.scope), check.name);
            Counters::in_design(self.core, CoverageKind::Property, &path, vec!["matched".into()])
        });
        let (history, nodes, open, edges) = Default::default();
        let (scope, nets) = (self.scope, resets.iter().map(|reset| reset.0.clone()).collect());
        let checker =
            Rc::new(Checker { check, scope, site, method, resets: nets, matches, history, nodes, open, edges });
        self.clocked(&checker, check.name, &clocks, |checker, _| checker.edge());
        if !resets.is_empty() {
            self.clocked(&checker, check.name, &resets, |checker, _| checker.open.borrow_mut().clear());
        }
        bench.checks.borrow_mut().push(site);
        if check.purpose == Purpose::Assert {
            bench.at_end(move || context::with_current(|core| checker.report_open(core)));
        }
    }
}

impl Checker {
    fn edge(&self) {
        let in_reset = self.resets.iter().any(|reset| reset.net.present() == reset.edge.level());
        if in_reset && self.check.purpose == Purpose::Sample {
            return;
        }
        let Property { nodes } = History::during(&self.history, &self.method);
        self.edges.set(self.edges.get() + 1);
        if !in_reset {
            context::with_current(|core| self.advance(core, &nodes));
        }
        self.nodes.replace(nodes);
    }

    fn advance(&self, core: &Core, nodes: &[Node]) {
        let open = &mut *self.open.borrow_mut();
        let operator = |node: &Node| node.operator;
        if !open.is_empty() && !nodes.iter().map(operator).eq(self.nodes.borrow().iter().map(operator)) {
            let summary = "a property's operators or ranges changed while an attempt was open";
            misuse(summary, "return the same formula at every edge: use `implies` in place of `if`", self.site);
        }
        for attempts in open.iter_mut() {
            attempts.goal = std::mem::replace(&mut attempts.goal, Goal::Decided(true)).advance(nodes);
        }
        let is_vacuous = nodes.last().is_some_and(|root| root.operator == Operator::Implies && !root.holds);
        if !is_vacuous {
            open.push(Attempts { goal: Goal::begin(nodes), count: 1, began: (core.now.get(), self.edges.get()) });
        }
        open.retain(|attempts| {
            match (&attempts.goal, &self.matches) {
                (Goal::Decided(true), Some(matches)) => matches.add(0, attempts.count),
                (Goal::Decided(false), None) => raise(self.failure(core, attempts)),
                (Goal::Decided(_), _) => {}
                _ => return true,
            }
            false
        });
        open.dedup_by(|newer, older| {
            let same = newer.goal == older.goal;
            older.count += if same { newer.count } else { 0 };
            same
        });
    }

    fn report_open(&self, core: &Core) {
        let (open, nodes) = (self.open.borrow(), self.nodes.borrow());
        if let Some(owed) = open.iter().find(|attempts| attempts.goal.is_owed(&nodes)) {
            let error = self.error(core, "was still waiting when the test ended", owed);
            raise(error.fix("run until it is met, or add `.weak()` if a test may end in the middle of it"));
        }
        if let Some(oldest) = open.first() {
            let (path, began) = (self.path(core), oldest.began.0);
            log::warn!(target: "deltacycle", "assertion `{path}` ended undecided on the attempt begun at time {began}");
        }
    }

    fn path(&self, core: &Core) -> String {
        core.hierarchy.borrow().path(Some(self.scope), self.check.name)
    }

    fn failure(&self, core: &Core, attempts: &Attempts) -> Error {
        let hierarchy = core.hierarchy.borrow();
        let values = self.signals(core).into_iter().filter_map(|(index, name)| {
            Some(format!("{name} = {}", value_of(core, hierarchy.declarations[index as usize].net(), false)?))
        });
        let values: Vec<String> = values.take(12).collect();
        let sampled = (!values.is_empty()).then(|| format!("this edge sampled {}", values.join(", ")));
        self.error(core, "failed", attempts).details(sampled)
    }

    fn error(&self, core: &Core, what: &str, attempts: &Attempts) -> Error {
        let (path, (time, edge)) = (self.path(core), attempts.began);
        let began = match self.edges.get() - edge {
            0 => format!("the attempt began at time {time}, on the latest edge"),
            1 => format!("the attempt began at time {time}, 1 edge earlier"),
            edges => format!("the attempt began at time {time}, {edges} edges earlier"),
        };
        let signals = self.signals(core).into_iter().map(|(index, _)| core.hierarchy.borrow().declaration_path(index));
        Error::new(ErrorKind::Assertion, format!("assertion `{path}` {what}"))
            .at_time(core.time())
            .inside("process", path)
            .at(self.site)
            .details((!self.check.text.is_empty()).then(|| format!("property: {}", self.check.text)))
            .detail(began)
            .involving(signals)
    }

    /// The declarations that the method mentions, each with its path from the module.
    fn signals(&self, core: &Core) -> Vec<(u32, String)> {
        let hierarchy = core.hierarchy.borrow();
        let prefix = hierarchy.path(Some(self.scope), "");
        let inside = (0..hierarchy.declarations.len() as u32)
            .filter_map(|index| Some((index, hierarchy.declaration_path(index).strip_prefix(&prefix)?.to_owned())));
        let mention = |name: &str| {
            let names = |read: &&str| {
                name.strip_prefix(read).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            };
            self.check.reads.iter().position(names)
        };
        let mut signals: Vec<_> = inside.filter(|(_, name)| mention(name).is_some()).collect();
        signals.sort_by_key(|(_, name)| mention(name));
        signals
    }
}
