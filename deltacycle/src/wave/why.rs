//! Following a change back to its causes, from the time stamps that every net has anyway.

use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;

use super::format::{Formatted, printable};
use super::selection::{Channel, Form};
use crate::kernel::actor::Actor;
use crate::kernel::context;
use crate::kernel::design::Trigger;
use crate::kernel::hierarchy::Role;
use crate::kernel::net::{Driver, Edge, NEVER, Net, flag};
use crate::kernel::state::Core;
use crate::variable::Variable;

/// How many of a process's other inputs a step lists.
const INPUTS_SHOWN: usize = 8;
/// Branches nest no deeper than this on the page.
const DEEPEST_INDENT: usize = 16;

/// Explains a signal's latest change: the process that made it, the change that woke that process, and so on back to
/// a clock or a task. It needs no set-up, and costs nothing until it is called.
///
/// The kernel keeps only each signal's latest change, so ask in the time slot of the change for the longest chain.
///
/// ```
/// use deltacycle::prelude::*;
///
/// run(async {
///     let request = Signal::new(false);
///     sleep(5).await;
///     request.set(true);
///     assert!(why(&request).to_string().contains("changed at time 5, set by a task"));
/// })?;
/// # Ok::<(), deltacycle::Error>(())
/// ```
///
/// # Panics
/// If the signal belongs to no kernel and none is current.
#[must_use = "print it"]
#[track_caller]
pub fn why(signal: &impl Variable) -> Why {
    let net = signal.net();
    let core = match context::find(net.home.get()) {
        Some(core) => core,
        None => context::expect_current("`why`"),
    };
    core.catch_up_if_stale();
    Why::new(&core, net)
}

/// The chain of processes and changes behind a signal's latest change; see [`why`].
///
/// `Debug` prints the same text as `Display`. A chain of more than 40 steps prints without its middle.
#[derive(Clone)]
pub struct Why {
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    path: Option<String>,
    /// How many branchings lie between it and the first step.
    depth: usize,
    /// Whether it is one of several causes.
    is_branch: bool,
    text: String,
    notes: Vec<String>,
}

impl Why {
    pub(crate) fn new(core: &Core, net: &Rc<Net>) -> Self {
        let (mut steps, mut seen) = (Vec::new(), HashSet::from([Rc::as_ptr(net)]));
        let mut pending = vec![(net.clone(), 0, false)];
        while let Some((net, depth, is_branch)) = pending.pop() {
            let mut inquiry = Inquiry { core, net: &net, seen: &mut seen, causes: Vec::new(), notes: Vec::new() };
            let text = inquiry.explain();
            let Inquiry { causes, notes, .. } = inquiry;
            let branches = causes.len() > 1;
            pending.extend(causes.into_iter().rev().map(|cause| (cause, depth + usize::from(branches), branches)));
            steps.push(Step { path: core.net_path(&net), depth, is_branch, text, notes });
        }
        Self { steps }
    }

    /// The paths of the signals in the chain, starting with the one asked about. Those without names are left out.
    pub fn signals(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| step.path.as_deref())
    }

    /// The text, with at most `limit` steps: mostly the first, and the last few.
    pub(crate) fn abridged(&self, limit: usize) -> String {
        let hidden = limit * 3 / 4..self.steps.len().saturating_sub(limit / 4);
        let hidden = if hidden.len() > 1 { hidden } else { 0..0 };
        let mut lines = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let indent = "  ".repeat(step.depth.min(DEEPEST_INDENT));
            if !hidden.contains(&index) {
                let lead = if step.is_branch { format!("{}- ", &indent[2..]) } else { indent.clone() };
                lines.push(format!("{lead}{}{}", if index > 0 { "because " } else { "" }, step.text));
                lines.extend(step.notes.iter().map(|note| format!("{indent}    {note}")));
            } else if index == hidden.start {
                lines.push(format!("{indent}... {} more steps ...", hidden.len()));
            }
        }
        lines.join("\n")
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.abridged(40))
    }
}

impl fmt::Debug for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Works out one step.
struct Inquiry<'a> {
    core: &'a Core,
    net: &'a Rc<Net>,
    /// The nets that have a step, or will have one.
    seen: &'a mut HashSet<*const Net>,
    causes: Vec<Rc<Net>>,
    notes: Vec<String>,
}

impl Inquiry<'_> {
    fn explain(&mut self) -> String {
        let (core, net) = (self.core, self.net);
        let change = match (net.stamp.get(), value_of(core, net, false)) {
            (NEVER, Some(value)) => format!("has been {value} since the start"),
            (NEVER, None) => "has never changed".into(),
            (time, Some(value)) => format!("became {value} at time {time}"),
            (time, None) => format!("changed at time {time}"),
        };
        let overridden = net.existing_cold().is_some_and(|cold| cold.overridden.get());
        let origin = match net.driver() {
            _ if net.has(flag::FORCED) => ", and a task's `force` holds it".into(),
            None if overridden => ", by a task's `deposit` or `force`".into(),
            None if net.stamp.get() == NEVER => ": nothing has written it".into(),
            None => String::new(),
            Some(Driver::Task(site)) => format!(", set by a task (its first `set` is at {site})"),
            Some(driver) => {
                match driver {
                    Driver::Process(actor) if actor.is_comb() => self.follow_reads(actor),
                    Driver::Process(actor) => self.follow_triggers(actor),
                    _ => {}
                }
                if overridden {
                    self.notes.push("unless it was a task's `deposit` or `force`, which has been used on it".into());
                }
                format!(", driven by {}", core.describe_driver(driver))
            }
        };
        format!("{} {change}{origin}", core.describe_net(net))
    }

    /// Makes `input` a cause, unless it is one elsewhere in the chain.
    fn blame(&mut self, input: &Rc<Net>) -> bool {
        let is_new = self.seen.insert(Rc::as_ptr(input));
        self.causes.extend(is_new.then(|| input.clone()));
        is_new
    }

    fn follow_reads(&mut self, process: Actor) {
        let (core, time) = (self.core, self.net.stamp.get());
        let (mut others, mut later) = (Vec::new(), Vec::new());
        for input in core.design.borrow().comb.reads_of(process).iter().filter(|input| !Rc::ptr_eq(input, self.net)) {
            let stamp = input.stamp.get();
            if stamp != NEVER && stamp > time {
                later.push(core.describe_net(input));
            } else if stamp == NEVER || stamp != time || !self.blame(input) {
                others.extend(
                    value_of(core, input, false).map(|value| format!("{} = {value}", core.describe_net(input))),
                );
            }
        }
        self.note("with", others, "");
        self.note("it also reads", later, ", changed since");
    }

    fn follow_triggers(&mut self, process: Actor) {
        let (core, time) = (self.core, self.net.stamp.get());
        let (design, hierarchy) = (core.design.borrow(), core.hierarchy.borrow());
        let Some(info) = design.process(process).filter(|_| time != NEVER) else { return };
        let triggers = &design.triggers[info.domain as usize];
        let fired =
            |trigger: &&Trigger| trigger.net.stamp.get() == time && trigger.net.present() == trigger.edge.level();
        triggers.iter().filter(fired).for_each(|trigger| _ = self.blame(&trigger.net));
        let mut edges: Vec<&Trigger> = triggers.iter().filter(fired).collect();
        if edges.is_empty() {
            // The edge is no longer its signal's latest change. A reset that moved before it was not the cause.
            let moved_since = |trigger: &&Trigger| (time..NEVER).contains(&trigger.net.stamp.get());
            edges = triggers.iter().filter(moved_since).collect();
        }
        let name = |trigger: &&Trigger| {
            let edge = if trigger.edge == Edge::Rise { "rising" } else { "falling" };
            format!("a {edge} edge of {}", core.describe_net(&trigger.net))
        };
        if edges.is_empty() {
            return;
        }
        self.notes.push(format!("on {}", edges.iter().map(name).collect::<Vec<_>>().join(" or ")));
        // What a clocked process reads is not tracked, so its module's inputs stand in.
        let inputs = hierarchy
            .declarations
            .iter()
            .filter(|port| port.role == Role::Input && hierarchy.instance_of(port.scope) == info.scope);
        let data = inputs.filter(|port| !edges.iter().any(|edge| Rc::ptr_eq(&edge.net, port.net())));
        let before = data.filter_map(|port| {
            let value = match port.net().stamp.get() {
                stamp if stamp == NEVER || stamp < time => value_of(core, port.net(), false),
                stamp if stamp == time && time == core.now.get() => value_of(core, port.net(), true),
                _ => None,
            };
            let bundle =
                port.scope.filter(|_| port.scope != info.scope).map(|scope| &hierarchy.scopes[scope as usize].name);
            Some(format!(
                "`{}{}` = {}",
                bundle.map(|bundle| format!("{bundle}.")).unwrap_or_default(),
                port.name,
                value?
            ))
        });
        self.note("with", before.collect(), " just before");
    }

    fn note(&mut self, lead: &str, mut items: Vec<String>, end: &str) {
        if items.len() > INPUTS_SHOWN {
            let rest = format!("and {} more", items.drain(INPUTS_SHOWN..).count());
            items.push(rest);
        }
        if !items.is_empty() {
            self.notes.push(format!("{lead} {}{end}", items.join(", ")));
        }
    }
}

/// The present value of a named net as text, or else the one from before this slot's change.
pub(crate) fn value_of(core: &Core, net: &Net, before: bool) -> Option<String> {
    let hierarchy = core.hierarchy.borrow();
    let declaration = &hierarchy.declarations[*hierarchy.best_declaration.get(net.id.get() as usize)? as usize];
    let Channel { form, shape, .. } = Channel::new(declaration)?;
    let show = |words: &[u64]| Formatted { shape: &shape, words, offset: 0 }.to_string();
    let text = match (form, before) {
        (Form::Word, _) => show(&[if before { net.prev.get() } else { net.present() }]),
        (_, true) => return None,
        (Form::Words(count), _) => {
            let mut words = vec![0; count];
            net.pack(&mut words);
            show(&words)
        }
        (Form::Text, _) => printable(&net.store()?.text()?),
    };
    Some(super::format::shortened(text, 80))
}
