//! Edge-triggered processes, grouped into domains that share their triggers.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::actor::Actor;
use super::net::Net;

/// All the instances of one process function, so that a domain runs them in one loop with the body inlined.
pub(crate) trait Table: Any {
    fn run(&self, batch: &Batch);
    /// Rearranges the instances: `rows[i]` becomes row `i`.
    fn arrange(&mut self, rows: &[u32]);
}

pub(crate) struct Instances<M, F> {
    pub(crate) modules: Vec<Rc<M>>,
    pub(crate) body: F,
}

impl<M: 'static, F: Fn(&M, Actor) + 'static> Table for Instances<M, F> {
    fn run(&self, batch: &Batch) {
        let mut index = batch.first_index;
        for module in &self.modules[batch.start as usize..batch.end as usize] {
            let actor = Actor::deferred(index);
            actor.make_current();
            (self.body)(module, actor);
            index = index.wrapping_add(1);
        }
    }

    fn arrange(&mut self, rows: &[u32]) {
        self.modules = rows.iter().map(|&row| self.modules[row as usize].clone()).collect();
    }
}

/// Consecutive rows of one table, whose actors are consecutive too.
#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub(crate) table: u32,
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) first_index: u32,
}

/// An async process has a domain too, with no batches, to own its registers.
#[derive(Default)]
pub(crate) struct Domain {
    pub(crate) batches: std::ops::Range<u32>,
    pub(crate) fired: Cell<bool>,
    /// Every net that its processes have written. A deferred write is then one store, with nothing to enqueue.
    pub(crate) registers: RefCell<Vec<Rc<Net>>>,
}

#[derive(Default)]
pub(crate) struct Domains {
    pub(crate) domains: Vec<Domain>,
    pub(crate) batches: Vec<Batch>,
    pub(crate) tables: Vec<Box<dyn Table>>,
}

impl Domains {
    #[inline]
    pub(super) fn run(&self, domain: u32) {
        for batch in self.domains[domain as usize].batches.clone() {
            let batch = &self.batches[batch as usize];
            self.tables[batch.table as usize].run(batch);
        }
    }
}
