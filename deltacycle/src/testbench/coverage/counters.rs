//! The counts of one point during a run.

use std::cell::Cell;
use std::rc::Rc;

use super::results::CoverageKind;
use crate::kernel::state::Core;
use crate::testbench::bench::Bench;

pub(in crate::testbench) struct Counters {
    pub(super) kind: CoverageKind,
    pub(super) name: String,
    pub(super) bins: Vec<(String, Cell<u64>)>,
}

impl Counters {
    /// Adds a point to the kernel's coverage, where it is a hole until something counts.
    pub(super) fn new(core: &Core, kind: CoverageKind, name: String, bins: Vec<String>) -> Rc<Self> {
        let counters = Rc::new(Self { kind, name, bins: bins.into_iter().map(|bin| (bin, Cell::new(0))).collect() });
        Bench::of(core).counters.borrow_mut().push(counters.clone());
        counters
    }

    /// Every test calls its design `dut`, so the design's type takes that place, and unrelated points never merge.
    pub fn in_design(core: &Core, kind: CoverageKind, path: &str, bins: Vec<String>) -> Rc<Self> {
        let name = match (Bench::of(core).design.get(), path.strip_prefix("dut")) {
            (Some(design), Some(rest)) => format!("{design}{rest}"),
            _ => path.into(),
        };
        Self::new(core, kind, name, bins)
    }

    #[inline]
    pub fn add(&self, bin: usize, hits: u64) {
        let count = &self.bins[bin].1;
        count.set(count.get().saturating_add(hits));
    }
}

/// `Fifo<u8, 4>`, from `deltacycle::Instance<my_crate::Fifo<u8, 4>>`.
pub(in crate::testbench) fn design_name(type_name: &str) -> String {
    let words = type_name.split_inclusive(['<', '>', '[', ']', '(', ')', ',', ';', ' ']);
    let short: String = words.filter_map(|word| word.rsplit("::").next()).collect();
    short.strip_prefix("Instance<").and_then(|rest| rest.strip_suffix('>')).unwrap_or(&short).into()
}
