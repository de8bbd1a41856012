//! What a failed kernel can tell, gathered before it is dropped.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::files::Files;
use super::page::Waves;
use super::panics::Panic;
use super::source::{Excerpt, Place};
use crate::kernel::hierarchy::{Hierarchy, Role};
use crate::kernel::net::Driver;
use crate::kernel::state::Core;
use crate::kernel::{Error, ErrorKind, Kernel};
use crate::wave::{BlackBox, Why, value_of};

/// The most signals that are followed back, and the most steps shown for each.
const CHAINS: (usize, usize) = (4, 12);
/// The most ports, and the most other signals, that the text shows. The save file has them all.
const ROWS: (usize, usize) = (24, 16);

pub(in crate::testbench) struct Evidence {
    pub(super) error: Error,
    pub(super) panic: Option<Panic>,
    pub(super) excerpt: Option<Excerpt>,
    /// Why the signals that the failure names have their values.
    pub(super) chains: Vec<String>,
    /// The paths and last values of the signals worth showing.
    pub(super) values: Vec<(String, String)>,
    /// Of every signal's value and time of change.
    pub(super) fingerprint: u64,
    /// `None` unless the run was recorded.
    pub(super) waves: Option<Waves>,
}

impl Evidence {
    pub(super) fn gather(
        kernel: &Kernel,
        error: Error,
        panic: Option<Panic>,
        recording: Option<&(BlackBox, &Files)>,
    ) -> Box<Self> {
        let (core, hierarchy) = (&*kernel.core, &*kernel.core.hierarchy.borrow());
        let panic = panic.filter(|_| error.kind() == ErrorKind::Panic);
        let place = panic.as_ref().map(|panic| panic.place.clone()).or_else(|| place_of(core, &error));
        let mut evidence = Box::new(Self {
            excerpt: place.map(Excerpt::read),
            error,
            panic,
            chains: Vec::new(),
            values: Vec::new(),
            fingerprint: 0,
            waves: None,
        });
        if kernel.time().is_none() {
            return evidence;
        }
        let directory = Directory::new(hierarchy);
        let home = evidence.error.path().and_then(|path| directory.scopes.get(path.rsplit_once('.')?.0)).copied();
        let mut named = evidence.excerpt.as_ref().map(|excerpt| directory.named_in(excerpt, home)).unwrap_or_default();
        named.extend(evidence.error.signals().iter().filter_map(|path| directory.signals.get(path)));
        let causes = evidence.follow_back(core, &named);
        let causes = causes.iter().filter_map(|path| directory.signals.get(path).copied());
        let neighbours = directory.all().filter(|&index| home.is_some() && directory.instance_of(index) == home);

        let (ports, mut nets) = (directory.ports(), HashSet::new());
        let mut is_new = |&index: &u32| nets.insert(hierarchy.declarations[index as usize].net().id.get());
        let mut shown: Vec<u32> = ports.iter().copied().take(ROWS.0).collect();
        shown.iter().for_each(|index| _ = is_new(index));
        let involved: Vec<u32> = named.into_iter().chain(causes).chain(neighbours).filter(is_new).collect();
        shown.extend(involved.iter().take(ROWS.1));
        let value = |&index: &u32| {
            Some((
                hierarchy.declaration_path(index),
                value_of(core, hierarchy.declarations[index as usize].net(), false)?,
            ))
        };
        evidence.values = shown.iter().filter_map(value).collect();
        evidence.fingerprint = fingerprint(core);
        evidence.waves = recording.map(|(black_box, files)| {
            let paths: Vec<&str> = evidence.values.iter().map(|(path, _)| path.as_str()).collect();
            let hidden = ports.len() + involved.len() - shown.len();
            let Some(glimpse) = black_box.glimpse(&paths, hidden) else { return Waves::Absent };
            let groups = [("Ports", &ports[..]), ("Involved", &involved[..])];
            let saved = black_box.save(hierarchy, &files.save_file, &groups, glimpse.from);
            Waves::Recorded { glimpse, files: saved.map(|start| ((*files).clone(), start)) }
        });
        evidence
    }

    /// Fills in the chains, and returns the paths of the signals in them.
    fn follow_back(&mut self, core: &Core, named: &[u32]) -> Vec<String> {
        use ErrorKind::{Misuse, MultipleDrivers, UndrivenInput};
        let mut paths = Vec::new();
        if matches!(self.error.kind(), Misuse | MultipleDrivers | UndrivenInput) {
            // These are faults of structure, whatever the values.
            return paths;
        }
        let hierarchy = core.hierarchy.borrow();
        for net in named.iter().map(|&index| hierarchy.declarations[index as usize].net()) {
            let is_told = core.net_path(net).is_some_and(|path| paths.contains(&path));
            if self.chains.len() < CHAINS.0 && !is_told && !matches!(net.driver(), Some(Driver::Clock(_))) {
                let why = Why::new(core, net);
                self.chains.push(why.abridged(CHAINS.1));
                paths.extend(why.signals().take(CHAINS.1).map(String::from));
            }
        }
        paths
    }
}

/// The line at fault, or else the one at which the test's own task is stuck.
fn place_of(core: &Core, error: &Error) -> Option<Place> {
    let stuck = || Some(core.main.borrow().as_ref()?.waits.borrow().first()?.site.get());
    let is_stuck = matches!(error.kind(), ErrorKind::Stall | ErrorKind::Timeout);
    error.location().or_else(|| stuck().filter(|_| is_stuck)).map(Place::from)
}

fn fingerprint(core: &Core) -> u64 {
    let (hierarchy, mut hasher) = (core.hierarchy.borrow(), DefaultHasher::new());
    for net in hierarchy.best_declaration.iter().map(|&index| hierarchy.declarations[index as usize].net()) {
        net.stamp.get().hash(&mut hasher);
        match net.store() {
            Some(_) => value_of(core, net, false).hash(&mut hasher),
            None => net.present().hash(&mut hasher),
        }
    }
    hasher.finish()
}

/// A design's declarations and scopes by path.
struct Directory<'a> {
    hierarchy: &'a Hierarchy,
    signals: HashMap<String, u32>,
    scopes: HashMap<String, u32>,
}

impl<'a> Directory<'a> {
    fn new(hierarchy: &'a Hierarchy) -> Self {
        let signals = (0..hierarchy.declarations.len() as u32).map(|index| (hierarchy.declaration_path(index), index));
        let scopes = (0..hierarchy.scopes.len() as u32).map(|index| (hierarchy.scope_path(index), index));
        Self { hierarchy, signals: signals.collect(), scopes: scopes.collect() }
    }

    fn all(&self) -> std::ops::Range<u32> {
        0..self.hierarchy.declarations.len() as u32
    }

    fn instance_of(&self, declaration: u32) -> Option<u32> {
        self.hierarchy.instance_of(self.hierarchy.declarations[declaration as usize].scope)
    }

    /// The top's ports, or its signals if it is a closed system.
    fn ports(&self) -> Vec<u32> {
        let is_top =
            |instance: u32| self.hierarchy.instance_of(self.hierarchy.scopes[instance as usize].parent).is_none();
        let own = self.all().filter(|&index| self.instance_of(index).is_none_or(is_top));
        let (ports, signals): (Vec<u32>, _) =
            own.partition(|&index| self.hierarchy.declarations[index as usize].role != Role::Internal);
        if ports.is_empty() { signals } else { ports }
    }

    /// The signals that source code names, if `self` is the instance `home` and any other variable is the top.
    fn named_in(&self, excerpt: &Excerpt, home: Option<u32>) -> Vec<u32> {
        let find = |(on_self, fields): (bool, &str)| {
            let path = self.hierarchy.path(if on_self { home } else { self.scopes.get("dut").copied() }, fields);
            let ends = path.rmatch_indices(['.', '[']).map(|(at, _)| at);
            std::iter::once(path.len()).chain(ends).find_map(|end| self.signals.get(&path[..end]).copied())
        };
        excerpt.field_paths().filter_map(find).collect()
    }
}
