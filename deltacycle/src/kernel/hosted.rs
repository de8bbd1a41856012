//! A kernel that is one part of a larger simulation, which gives it inputs and says when it runs.

use std::cell::Cell;
use std::rc::Rc;

use super::Site;
use super::alarms::Alarm;
use super::error::Error;
use super::state::Core;
use super::waiter::TaskFuture;

struct Visit {
    future: Cell<Option<TaskFuture>>,
    site: Site,
}

impl Alarm<Core> for Visit {
    fn ring(&self, core: &Core) -> Option<u64> {
        if let Some(future) = self.future.take() {
            core.add_task(future, Some("ports".into()), i32::MIN, core.id, self.site).wake();
        }
        None
    }
}

impl Core {
    /// Makes sure of a slot at `time`, whose first task calls `action`.
    pub(crate) fn visit_at(&self, time: u64, site: Site, action: impl FnOnce() + 'static) {
        let future: TaskFuture = Box::pin(async move {
            action();
            Ok(())
        });
        self.set_alarm(time, Rc::new(Visit { future: Cell::new(Some(future)), site }));
    }

    /// Ends the run of a hosted kernel that has begun, with the checks that end any other.
    pub(crate) fn end_hosting(&self) -> Result<(), Error> {
        if self.started.get() && !self.is_done() { self.final_checks(true) } else { Ok(()) }
    }
}
