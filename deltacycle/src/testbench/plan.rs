//! Which runs make up a test: its seeds, what is randomised in each, and the coverage that they add up to.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::bench::Bench;
use super::coverage::{self, Coverage};
use super::random::{self, Disturbances, Finding};
use super::report::{self, Ending, Subject, Watch};
use super::{environment, logging};
use crate::kernel::{Error, ErrorKind, Kernel, Site};

/// How long a failed test may be rerun to find the register or the race at fault.
const SEARCH_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The test's module path.
    pub name: &'static str,
    pub site: Site,
    /// The type of its design.
    pub design: &'static str,
    pub should_panic: bool,
    pub seeds: u64,
    pub random_init: bool,
    pub shuffle: bool,
    pub toggle_coverage: bool,
    pub min_coverage: Option<f64>,
}

/// One run of a test. Its results are those of the first time that it is simulated, whatever replays follow.
#[derive(Default)]
pub(super) struct Trial {
    seed: u64,
    allowed_disturbances: u64,
    wants_coverage: bool,
    coverage: OnceLock<Coverage>,
    /// How many there were, and the last one allowed.
    disturbances: OnceLock<(u64, Finding)>,
    /// A signal for the replay's waveform to show.
    suspect: OnceLock<String>,
}

type Simulate = Arc<dyn Fn(&Trial, &Watch) -> Ending + Send + Sync>;

impl Trial {
    fn new(seed: u64, allowed_disturbances: u64) -> Self {
        Self { seed, allowed_disturbances, ..Self::default() }
    }
}

impl Plan {
    pub fn new(name: &'static str, site: Site) -> Self {
        let (should_panic, random_init, shuffle, toggle_coverage, min_coverage) = Default::default();
        Self { name, site, design: "", should_panic, seeds: 1, random_init, shuffle, toggle_coverage, min_coverage }
    }

    /// Simulates each seed, and gives the report of the first that fails.
    pub fn carry_out(&self, simulate: Simulate) -> Result<(), String> {
        let plain = |error: Error| format!("\nerror: {error}");
        logging::start_logging().map_err(plain)?;
        let (first, directory) =
            (environment::seed().map_err(plain)?, environment::coverage_directory().map_err(plain)?);
        if self.seeds == 0 {
            let error = Error::new(ErrorKind::Misuse, "`seeds = 0` would run nothing");
            return Err(plain(error.at(self.site).fix("give at least 1, or `#[ignore]` the test")));
        }
        let fails = |trial: &Trial| simulate(trial, &Watch::Quiet).is_err();
        let wants_coverage = directory.is_some() || self.min_coverage.is_some();
        let mut seeds = (0..self.seeds).map(|offset| first.wrapping_add(offset));
        let mut total = Coverage::default();
        while let Some(seed) = seeds.next() {
            let trial = Arc::new(Trial { wants_coverage, ..Trial::new(seed, u64::MAX) });
            let subject =
                Subject { name: self.name, seed, is_first_seed: seed == first, should_panic: self.should_panic };
            let (simulate, shared) = (simulate.clone(), trial.clone());
            logging::announce_seed((self.seeds > 1).then_some(seed));
            let result = report::investigate(
                &subject,
                move |watch| simulate(&shared, watch),
                || {
                    let Finding { mut lines, signal } = self.find_culprit(&trial, fails);
                    signal.into_iter().for_each(|signal| _ = trial.suspect.set(signal));
                    lines.extend(
                        self.list_failing(seed, seeds.clone().filter(|&seed| fails(&Trial::new(seed, u64::MAX)))),
                    );
                    lines
                },
            );
            logging::announce_seed(None);
            result?;
            if let Some(coverage) = trial.coverage.get().filter(|coverage| !coverage.is_empty()) {
                total.merge(coverage);
                directory
                    .iter()
                    .try_for_each(|directory| coverage.save(directory.join(self.file_name(seed))))
                    .map_err(plain)?;
            }
        }
        self.min_coverage.iter().try_for_each(|&percent| total.require(percent)).map_err(|error| {
            let subject =
                Subject { name: self.name, seed: first, is_first_seed: true, should_panic: self.should_panic };
            format!("{}\n\n{}", plain(error.at(self.site)), report::how_to_replay(&subject))
        })
    }

    /// Gives a new kernel the trial's seed and options, around the steps that `elaborate` and `run` it.
    pub fn conduct(
        &self,
        trial: &Trial,
        kernel: &Kernel,
        elaborate: impl FnOnce() -> Result<(), Error>,
        run: impl FnOnce() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (core, bench) = (&kernel.core, Bench::of(&kernel.core));
        bench.test.set(Some(self.name));
        bench.seed.set(Some(trial.seed));
        bench.design.get_or_init(|| coverage::design_name(self.design));
        elaborate()?;
        let disturbances = Rc::new(Disturbances::up_to(trial.allowed_disturbances));
        if self.random_init {
            random::randomise_registers(core, &disturbances);
        }
        if self.shuffle {
            random::shuffle_tasks(core, disturbances.clone());
        }
        if self.toggle_coverage {
            kernel.cover_toggles();
        }
        let result = run();
        trial.disturbances.get_or_init(|| (disturbances.count.get(), disturbances.last.take()));
        if trial.wants_coverage {
            trial.coverage.get_or_init(|| Coverage::of(core));
        }
        result.map_err(|error| error.involving(trial.suspect.get().cloned()))
    }

    /// The same on every machine, and different for tests that differ only in what a file name cannot hold.
    fn file_name(&self, seed: u64) -> String {
        let readable: String = self.name.replace("::", ".").chars().filter(char::is_ascii).take(150).collect();
        let hash = random::stable_hash([self.name, &self.site.file().replace('\\', "/")]);
        format!("{readable}-{:08x}-{seed}.json", hash >> 32)
    }

    fn list_failing(&self, first: u64, others: impl Iterator<Item = u64>) -> Option<String> {
        const SHOWN: usize = 20;
        let failing: Vec<u64> = std::iter::once(first).chain(others).collect();
        let shown: Vec<String> = failing.iter().take(SHOWN).map(u64::to_string).collect();
        let more = if failing.len() > SHOWN { ", ..." } else { "" };
        (self.seeds > 1)
            .then(|| format!("{} of {} seeds failed: {}{more}", failing.len(), self.seeds, shown.join(", ")))
    }

    /// Bisects for a disturbance with which the test fails, and just short of which it passes.
    fn find_culprit(&self, failed: &Trial, fails: impl Fn(&Trial) -> bool) -> Finding {
        let Some(&(mut failing @ 1.., _)) = failed.disturbances.get() else { return Finding::default() };
        let options = match (self.random_init, self.shuffle) {
            (true, true) => "`random_init` and `shuffle`",
            (true, false) => "`random_init`",
            (false, _) => "`shuffle`",
        };
        let remark = |line| Finding { lines: vec![line], signal: None };
        let (mut passing, began) = (0, Instant::now());
        if fails(&Trial::new(failed.seed, passing)) {
            return remark(format!("the test fails without {options} too"));
        }
        while failing - passing > 1 && began.elapsed() < SEARCH_TIME {
            let middle = passing.midpoint(failing);
            if fails(&Trial::new(failed.seed, middle)) { failing = middle } else { passing = middle }
        }
        let decisive = Trial::new(failed.seed, failing);
        let is_found = failing - passing == 1 && fails(&decisive);
        match decisive.disturbances.into_inner() {
            Some((_, finding)) if is_found => finding,
            _ => remark(format!("the test passes without {options}")),
        }
    }
}
