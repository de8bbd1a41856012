//! Running one `#[deltacycle::test]`.

use std::panic::Location;

use crate::kernel::context::raise;
use crate::kernel::{Error, ErrorKind, Kernel, KernelState, Limit, Site, finish};
use crate::module::{Field, Outcome};

const DEFAULT_TIMEOUT: u64 = 1_000_000;
/// Low enough that a loop with no delay fails within seconds in a debug build.
const SPIN_LIMIT: u64 = 2_000_000;

/// A test and its options.
#[derive(Debug)]
#[must_use]
pub struct Test {
    name: &'static str,
    site: Site,
    timeout: u64,
}

impl Test {
    /// The test at this module path.
    #[track_caller]
    pub fn new(name: &'static str) -> Self {
        Self { name, site: Location::caller(), timeout: DEFAULT_TIMEOUT }
    }

    /// The last time at which the body may return.
    pub fn timeout(mut self, ticks: u64) -> Self {
        self.timeout = ticks;
        self
    }

    /// Runs the test, and panics with the report if it fails.
    #[track_caller]
    pub fn run<D: Field, R: Outcome>(self, build: impl Fn() -> D, body: impl AsyncFn(&D) -> R + Clone + 'static) {
        if let Err(error) = self.attempt(build(), body) {
            panic!("{error}");
        }
    }

    fn attempt<D: Field, R: Outcome>(&self, dut: D, body: impl AsyncFn(&D) -> R + 'static) -> Result<(), Error> {
        let (kernel, site) = (Kernel::new(), self.site);
        kernel.set_spin_limit(SPIN_LIMIT);
        kernel.elaborate("dut", &dut)?;
        let main = async move {
            if let Err(text) = body(&dut).await.into_result() {
                let core = crate::kernel::context::expect_current("a test");
                raise(core.error(ErrorKind::UnobservedFailure, format!("the test returned an error: {text}")).at(site));
            }
            finish()
        };
        let (core, name) = (&kernel.core, self.name.rsplit("::").next().unwrap_or(self.name));
        let main = core.add_task(Box::pin(main), Some(name.into()), 0, core.id, site);
        main.wake();
        core.main.replace(Some(main));
        self.drive(&kernel)
    }

    fn drive(&self, kernel: &Kernel) -> Result<(), Error> {
        let error = match kernel.run_to(Limit::until(self.timeout.saturating_add(1)))? {
            KernelState::Finished => return Ok(()),
            KernelState::Running => {
                Error::new(ErrorKind::Timeout, format!("the test did not end within {} ticks", self.timeout))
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
