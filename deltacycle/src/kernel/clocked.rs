//! Edge-triggered processes, grouped into domains that share their triggers.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::actor::Actor;
use super::net::Net;

/// All the instances of one process function, so that a domain runs them in one loop with the body inlined.
pub(crate) trait Table: Any {
    /// Runs `batch`, and then those leading `fired` domains that have just one batch, of this table.
    /// Returns the domains that are left.
    fn run<'a>(&self, batch: &Batch, domains: &[Domain], fired: &'a [u32]) -> &'a [u32];
    /// Rearranges the instances: `rows[i]` becomes row `i`.
    fn arrange(&mut self, rows: &[u32]);
}

pub(crate) struct Instances<M, F> {
    pub(crate) modules: Vec<Rc<M>>,
    pub(crate) body: F,
}

impl<M: 'static, F: Fn(&M, Actor) + 'static> Table for Instances<M, F> {
    fn run<'a>(&self, batch: &Batch, domains: &[Domain], mut fired: &'a [u32]) -> &'a [u32] {
        let mut batch = batch;
        loop {
            let mut index = batch.first_index;
            for module in &self.modules[batch.start as usize..batch.end as usize] {
                let actor = Actor::deferred(index);
                actor.make_current();
                (self.body)(module, actor);
                index = index.wrapping_add(1);
            }
            let Some((&next, rest)) = fired.split_first() else { return fired };
            let next = &domains[next as usize];
            if next.batch.table != batch.table || next.has_more_batches {
                return fired;
            }
            (batch, fired) = (&next.batch, rest);
        }
    }

    fn arrange(&mut self, rows: &[u32]) {
        self.modules = rows.iter().map(|&row| self.modules[row as usize].clone()).collect();
    }
}

/// Consecutive rows of one table, whose actors are consecutive too.
#[derive(Clone, Copy, Default)]
pub(crate) struct Batch {
    pub(crate) table: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) first_index: u32,
}

/// The processes that share their triggers, and every net that they have written. A deferred write is then one
/// store, with nothing to enqueue. An async process has a domain too, with no batch, to own its registers.
///
/// The first batch and register are inline, as a design may have a great many domains of one flop each.
#[derive(Default)]
pub(crate) struct Domain {
    batch: Batch,
    register: OnceCell<Rc<Net>>,
    more: OnceCell<Box<More>>,
    has_more_batches: bool,
    pub(super) fired: Cell<bool>,
}

#[derive(Default)]
struct More {
    batches: RefCell<Vec<Batch>>,
    registers: RefCell<Vec<Rc<Net>>>,
}

impl Domain {
    pub(super) fn add_batch(&mut self, batch: Batch) {
        if self.batch.end == 0 {
            self.batch = batch;
        } else {
            self.has_more_batches = true;
            self.more.get_or_init(Box::default).batches.borrow_mut().push(batch);
        }
    }

    pub(super) fn add_register(&self, net: &Rc<Net>) {
        if let Err(net) = self.register.set(net.clone()) {
            self.more.get_or_init(Box::default).registers.borrow_mut().push(net);
        }
    }

    #[inline(always)]
    pub(crate) fn for_each_register(&self, mut action: impl FnMut(&Rc<Net>)) {
        if let Some(net) = self.register.get() {
            action(net);
        }
        if let Some(more) = self.more.get() {
            for net in more.registers.borrow().iter() {
                action(net);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Domains {
    pub(crate) domains: Vec<Domain>,
    pub(crate) tables: Vec<Box<dyn Table>>,
}

impl Domains {
    /// Runs the edge-triggered processes of the `fired` domains.
    #[inline]
    pub(super) fn run(&self, mut fired: &[u32]) {
        while let Some((&domain, rest)) = fired.split_first() {
            let domain = &self.domains[domain as usize];
            let run = |batch: &Batch, then| self.tables[batch.table as usize].run(batch, &self.domains, then);
            fired = if domain.batch.end == 0 { rest } else { run(&domain.batch, rest) };
            if let Some(more) = domain.more.get().filter(|_| domain.has_more_batches) {
                more.batches.borrow().iter().for_each(|batch| _ = run(batch, &[]));
            }
        }
    }
}
