//! One step of `why`: how a net came by its value.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::format::{Formatted, printable, shortened};
use super::selection::{Channel, Form};
use crate::kernel::actor::Actor;
use crate::kernel::design::Trigger;
use crate::kernel::hierarchy::Role;
use crate::kernel::net::{Driver, Edge, NEVER, Net, flag};
use crate::kernel::state::Core;

/// How many of a process's other inputs a step lists.
const INPUTS_SHOWN: usize = 8;

pub(super) struct Inquiry<'a> {
    core: &'a Core,
    /// The declarations of each instance's inputs.
    inputs: HashMap<Option<u32>, Vec<u32>>,
    /// The nets that have a step, or will have one.
    seen: HashSet<*const Net>,
    /// The net last asked about, and what was found.
    net: Rc<Net>,
    pub causes: Vec<Rc<Net>>,
    pub notes: Vec<String>,
}

impl<'a> Inquiry<'a> {
    pub fn new(core: &'a Core, first: &Rc<Net>) -> Self {
        let (hierarchy, mut inputs) = (core.hierarchy.borrow(), HashMap::<_, Vec<u32>>::new());
        for (index, port) in (0..).zip(&hierarchy.declarations).filter(|(_, port)| port.role == Role::Input) {
            inputs.entry(hierarchy.instance_of(port.scope)).or_default().push(index);
        }
        let seen = HashSet::from([Rc::as_ptr(first)]);
        Self { core, inputs, seen, net: first.clone(), causes: Vec::new(), notes: Vec::new() }
    }

    /// Says what happened to `net`, and adds to the causes and notes.
    pub fn explain(&mut self, net: &Rc<Net>) -> String {
        let core = self.core;
        self.net = net.clone();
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

    /// The causes are the reads that changed at the same time or, if it never changed, that never did either.
    fn follow_reads(&mut self, process: Actor) {
        let (core, time) = (self.core, self.net.stamp.get());
        let (mut others, mut later, output) = (Vec::new(), Vec::new(), self.net.clone());
        for input in core.design.borrow().comb.reads_of(process).iter().filter(|input| !Rc::ptr_eq(input, &output)) {
            let stamp = input.stamp.get();
            if stamp != NEVER && stamp > time {
                later.push(core.describe_net(input));
            } else if stamp != time || !self.blame(input) {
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
        let design = core.design.borrow();
        let Some(info) = design.process(process) else { return };
        let triggers = design.triggers[info.domain as usize].iter();
        let fired = |trigger: &&Trigger| {
            time != NEVER && trigger.net.stamp.get() == time && trigger.net.present() == trigger.edge.level()
        };
        let mut edges: Vec<&Trigger> = triggers.clone().filter(fired).collect();
        if edges.is_empty() {
            // The edge is no longer its signal's latest change. A reset that last moved before it was not the cause.
            edges = triggers.filter(|trigger| (time..NEVER).contains(&trigger.net.stamp.get())).collect();
        }
        let unfollowed = edges.iter().filter(|trigger| !(fired(trigger) && self.blame(&trigger.net)));
        let unfollowed: Vec<String> = unfollowed
            .map(|trigger| {
                let edge = if trigger.edge == Edge::Rise { "rising" } else { "falling" };
                format!("a {edge} edge of {}", core.describe_net(&trigger.net))
            })
            .collect();
        if !unfollowed.is_empty() {
            self.notes.push(format!("on {}", unfollowed.join(" or ")));
        }
        if time == NEVER || !edges.is_empty() {
            self.list_inputs(info.scope, &edges);
        }
    }

    /// What a clocked process reads is not tracked, so its module's inputs stand in: those whose values are still known.
    fn list_inputs(&mut self, instance: Option<u32>, edges: &[&Trigger]) {
        let (core, time) = (self.core, self.net.stamp.get());
        let hierarchy = core.hierarchy.borrow();
        let prefix = hierarchy.path(instance, "").len();
        let inputs = self.inputs.get(&instance).into_iter().flatten().filter_map(|&index| {
            let net = hierarchy.declarations[index as usize].net();
            let value = match net.stamp.get() {
                _ if edges.iter().any(|edge| Rc::ptr_eq(&edge.net, net)) => None,
                stamp if stamp == NEVER || stamp < time => value_of(core, net, false),
                stamp if stamp == time && time == core.now.get() => value_of(core, net, true),
                _ => None,
            };
            Some(format!("`{}` = {}", &hierarchy.declaration_path(index)[prefix..], value?))
        });
        self.note(
            "with",
            inputs.collect(),
            &if time == NEVER { " now".into() } else { format!(" before time {time}") },
        );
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
    Some(shortened(text, 80))
}
