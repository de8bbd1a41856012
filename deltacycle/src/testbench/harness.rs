//! Running one `#[deltacycle::test]`.

use std::panic::{Location, resume_unwind};
use std::sync::Arc;

use super::report::{self, Ending, Subject, Watch};
use crate::kernel::context::{self, raise};
use crate::kernel::{Error, ErrorKind, Kernel, KernelState, Limit, Site, finish};
use crate::module::{Field, Outcome};

const DEFAULT_TIMEOUT: u64 = 1_000_000;
/// Low enough that a loop with no delay fails within seconds in a debug build.
const SPIN_LIMIT: u64 = 2_000_000;

/// A test and its options.
#[derive(Clone, Debug)]
#[must_use]
pub struct Test {
    name: &'static str,
    site: Site,
    timeout: u64,
    should_panic: bool,
}

type Body = std::pin::Pin<Box<dyn Future<Output = Result<(), String>>>>;
/// Builds the design, elaborates it, and returns the test's body. A failing test calls it again, on another thread.
type Bench = Arc<dyn Fn(&Kernel) -> Result<Body, Error> + Send + Sync>;

impl Test {
    /// The test at this module path.
    #[track_caller]
    pub fn new(name: &'static str) -> Self {
        Self { name, site: Location::caller(), timeout: DEFAULT_TIMEOUT, should_panic: false }
    }

    /// The last time at which the body may return.
    pub fn timeout(mut self, ticks: u64) -> Self {
        self.timeout = ticks;
        self
    }

    /// Failing is the point of the test, so that needs no report and no files.
    pub fn should_panic(mut self) -> Self {
        self.should_panic = true;
        self
    }

    /// Runs the test. If it fails, prints the report and unwinds with it as a `String`.
    pub fn run<D: Field, R: Outcome>(
        self,
        build: impl Fn() -> D + Send + Sync + 'static,
        body: impl AsyncFn(&D) -> R + Clone + Send + Sync + 'static,
    ) {
        self.run_bench(Arc::new(move |kernel| {
            let (dut, body) = (report::catching(kernel, &build)?, body.clone());
            kernel.elaborate("dut", &dut)?;
            Ok(Box::pin(async move { body(&dut).await.into_result() }))
        }));
    }

    fn run_bench(self, bench: Bench) {
        if let Err(report) = (Run { test: self, bench, seed: None }).check() {
            eprintln!("{report}");
            // Not `panic!`, which would print it again.
            resume_unwind(Box::new(report));
        }
    }
}

/// Everything that decides how a simulation goes, so that simulating it twice gives the same twice.
#[derive(Clone)]
struct Run {
    test: Test,
    bench: Bench,
    /// Shown in the report, and put in its command as `DELTACYCLE_SEED`.
    seed: Option<u64>,
}

impl Run {
    /// Simulates, and gives the report if that fails.
    fn check(self) -> Result<(), String> {
        let subject = Subject { name: self.test.name, seed: self.seed, should_panic: self.test.should_panic };
        report::investigate(&subject, move |watch| self.simulate(watch))
    }

    /// One simulation. Keep what outlives it, such as saved results, out of a replay: see `Watch::is_replay`.
    fn simulate(&self, watch: &Watch) -> Ending {
        watch.over(|kernel, start_recording| {
            self.set_up(kernel)?;
            start_recording()?;
            self.drive(kernel, watch.deadline().min(self.test.timeout))
        })
    }

    /// Takes a new kernel to the point where it can run.
    fn set_up(&self, kernel: &Kernel) -> Result<(), Error> {
        kernel.set_spin_limit(SPIN_LIMIT);
        let (body, site) = ((self.bench)(kernel)?, self.test.site);
        let main = async move {
            if let Err(error) = end_checks(body.await, site) {
                raise(error);
            }
            finish()
        };
        let (core, name) = (&kernel.core, self.test.name.rsplit("::").next().unwrap_or_default());
        let main = core.add_task(Box::pin(main), Some(name.into()), 0, core.id, site);
        main.wake();
        core.main.replace(Some(main));
        Ok(())
    }

    fn drive(&self, kernel: &Kernel, last_time: u64) -> Result<(), Error> {
        let error = match kernel.run_to(Limit::until(last_time.saturating_add(1)))? {
            KernelState::Finished => return Ok(()),
            KernelState::Running => {
                Error::new(ErrorKind::Timeout, format!("the test did not end within {} ticks", self.test.timeout))
                    .fix("if it only needs longer, write `#[deltacycle::test(timeout = TICKS)]`")
            }
            _ => {
                Error::new(ErrorKind::Stall, "the test stalled: every task is blocked, and nothing is left to wake one")
                    .fix("start the `Clock`, or whatever should drive what these tasks await")
            }
        };
        let _entered = kernel.enter();
        let undriven = kernel.core.undriven_inputs_error();
        Err(kernel.core.with_blocked_tasks(undriven.unwrap_or(error).at_time(kernel.time())))
    }
}

/// Runs in the test's own task once its body has returned, while the other tasks are still alive.
fn end_checks(returned: Result<(), String>, site: Site) -> Result<(), Error> {
    let core = context::expect_current("a test");
    returned.map_err(|text| {
        core.error(ErrorKind::UnobservedFailure, format!("the test returned an error: {text}")).at(site)
    })
}
