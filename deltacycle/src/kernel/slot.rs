//! The slot loop, and how a run begins and ends.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use super::actor::Actor;
use super::context::{self, raise};
use super::error::{Error, ErrorKind};
use super::observer::{Moment, Phase};
use super::outcome::KernelState;
use super::state::Core;
use super::timers::NO_TIME;

/// What `finish` unwinds with.
struct Finish;

/// Ends the simulation at once, skipping the rest of the time slot. Every task is dropped.
///
/// ```
/// use deltacycle::prelude::*;
///
/// let result = run(async {
///     spawn(async { finish() });
///     sleep(1).await;
///     "never returned"
/// });
/// assert_eq!(result.unwrap(), None);
/// ```
///
/// # Panics
/// Outside a running kernel. It works by unwinding, so it needs the default `panic = "unwind"`.
#[track_caller]
pub fn finish() -> ! {
    let Some(core) = context::current().filter(|core| core.driving.get()) else { context::no_kernel("`finish`") };
    if Actor::current().is_task() {
        // So that the waveform ends on what the task would have read.
        core.catch_up_comb();
    }
    resume_unwind(Box::new(Finish))
}

impl Core {
    /// One time slot.
    #[inline]
    fn run_slot(&self, time: u64) {
        self.open_slot(time);
        // 1. Clocks change, all together, and timers wake their tasks.
        self.alarms.borrow_mut().ring_due(time, self);
        self.timers.fire_due(time);
        // 2. The design settles.
        self.settle_if_needed();
        // 3. Each ready task runs until it awaits, and the design settles again.
        while let Some(ticket) = self.queue.tasks.pop() {
            if let Some(task) = ticket.redeem() {
                self.poll_task(&task);
                self.raise_postponed_error();
                self.settle_if_needed();
            }
        }
        // 4. `prev` catches up, and the waveform gets the settled values.
        self.close_slot();
    }

    #[inline]
    fn raise_postponed_error(&self) {
        if self.postponed_error.borrow_mut().is_some()
            && let Some(error) = self.postponed_error.take()
        {
            raise(error);
        }
    }

    #[inline]
    fn open_slot(&self, time: u64) {
        self.now.set(time);
        self.slot_open.set(true);
        self.spins.set(0);
        if !self.started.get() {
            self.start();
        }
        self.stamp.set(time);
    }

    #[cold]
    fn start(&self) {
        self.started.set(true);
        let (design, coroutines) = self.draft.take().lay_out();
        self.design.replace(design);
        for (actor, future) in coroutines {
            let (path, site) = self.process_path(actor).expect("an async process is part of the design");
            self.add_task(future, Some(path.into()), 0, actor, site).wake();
        }
        self.settle_start_values();
        self.report(Phase::Start);
    }

    #[inline]
    fn close_slot(&self) {
        if !self.slot_end_checks.borrow().is_empty() {
            self.run_slot_end_checks();
        }
        self.slot_open.set(false);
        if self.observed.get() {
            self.report(Phase::SlotEnd);
        }
    }

    #[cold]
    fn run_slot_end_checks(&self) {
        Actor::KERNEL.make_current();
        self.slot_end_checks.take().into_iter().for_each(|check| check(self));
    }

    /// What the end of a slot that was cut short would have refused, if nothing else was left to happen in it.
    fn unfinished_slot_error(&self) -> Option<Error> {
        let is_over = !self.unsettled.get() && self.queue.tasks.is_empty();
        self.catching(|| is_over.then(|| self.run_slot_end_checks())).err().flatten()
    }

    pub(super) fn report(&self, phase: Phase) {
        if let Err(error) = self.try_report(phase) {
            raise(error);
        }
    }

    #[inline(never)]
    fn try_report(&self, phase: Phase) -> Result<(), Error> {
        Actor::KERNEL.make_current();
        let (mut changed, hierarchy) = (self.unreported.ids(), self.hierarchy.borrow());
        let moment = Moment { time: self.now.get(), phase, changed: &changed, hierarchy: &hierarchy };
        let result = self.tell_observers(|observer| observer.observe(&moment));
        changed.clear();
        result
    }

    /// Tells every observer, even after one has failed.
    fn tell_observers(
        &self,
        mut tell: impl FnMut(&mut dyn super::observer::Observer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.observers.borrow_mut().iter_mut().map(|observer| tell(&mut **observer)).fold(Ok(()), Result::and)
    }

    /// When the next slot would run.
    pub(crate) fn next_time(&self) -> Option<u64> {
        self.read_inbox();
        let due_now = self.unsettled.get()
            || !self.queue.tasks.is_empty()
            || self.queue.has_processes.get()
            || (!self.started.get() && !self.draft.borrow().is_empty());
        if due_now { Some(self.now.get()) } else { self.next_timer() }
    }

    #[inline(always)]
    fn next_timer(&self) -> Option<u64> {
        Some(self.timers.next_time(self.now.get(), self.alarms.borrow_mut().next_time()))
            .filter(|&time| time != NO_TIME)
    }

    /// Runs the slots before `limit`, and returns whether nothing is left.
    fn run_slots(&self, limit: u64) -> bool {
        self.raise_postponed_error();
        let mut next = self.next_time();
        while let Some(time) = next {
            if time >= limit {
                return false;
            }
            self.run_slot(time);
            // A slot leaves nothing ready behind, unless another thread has woken it.
            let has_mail = self.inbox.has_mail.load(std::sync::atomic::Ordering::Relaxed);
            next = if has_mail { self.next_time() } else { self.next_timer() };
        }
        true
    }

    pub(crate) fn run(self: &Rc<Self>, limit: u64) -> Result<KernelState, Error> {
        self.check_runnable()?;
        self.state.set(KernelState::Running);
        let _entered = context::enter(self);
        let mut result = match self.catching(|| self.run_slots(limit) && !self.hosted.get()) {
            Ok(false) => Ok(KernelState::Running),
            Ok(true) => self.final_checks(false).map(|()| KernelState::Completed),
            Err(None) => self.final_checks(true).map(|()| KernelState::Finished),
            Err(Some(error)) => Err(match self.unfinished_slot_error() {
                Some(cause) => error.detail(format!("also: {}", cause.to_string().replace('\n', "\n  "))),
                None => error,
            }),
        };
        let done = !matches!(result, Ok(KernelState::Running));
        let last_values = if self.slot_open.get() { self.try_report(Phase::SlotEnd) } else { Ok(()) };
        let flushed = last_values.and(self.tell_observers(|observer| observer.pause(done)));
        if let Err(lost) = flushed {
            result = Err(match result {
                Err(error) if error.kind() == lost.kind() => error,
                Err(error) => error.detail(format!("also: {lost}")),
                Ok(_) => lost,
            });
        }
        self.state.set(*result.as_ref().unwrap_or(&KernelState::Failed));
        if self.state.get() == KernelState::Finished {
            self.id.make_current();
            self.drop_tasks();
        }
        result
    }

    #[track_caller]
    pub(crate) fn check_runnable(&self) -> Result<(), Error> {
        let refusal = |why: String, fix| Err(Error::new(ErrorKind::Misuse, why).at_time(self.time()).fix(fix));
        if self.driving.get() {
            refusal("a kernel cannot be run from inside itself".into(), "await what you want to wait for")
        } else if self.is_done() {
            refusal(
                format!("this kernel is done ({:?}), and cannot run again", self.state.get()),
                "make a new `Kernel`",
            )
        } else {
            Ok(())
        }
    }

    /// Calls `body`, and turns whatever unwinds out of it into an error; `finish` gives `Err(None)`.
    pub(crate) fn catching<T>(&self, body: impl FnOnce() -> T) -> Result<T, Option<Error>> {
        self.driving.set(true);
        let result = catch_unwind(AssertUnwindSafe(body)).map_err(|payload| self.explain(payload));
        self.driving.set(false);
        self.running.take();
        result
    }

    fn explain(&self, payload: Box<dyn Any + Send>) -> Option<Error> {
        match payload.downcast::<Error>() {
            Ok(error) => Some(*error),
            Err(payload) if payload.is::<Finish>() => None,
            Err(payload) => Some(self.panic_error(&*payload)),
        }
    }

    pub(super) fn final_checks(&self, finished: bool) -> Result<(), Error> {
        let unobserved = self.unobserved.borrow().first_key_value().map(|(_, task)| self.unobserved_error(task));
        let error = self.postponed_error.take().or(unobserved).or_else(|| self.unfinished_slot_error());
        error.or_else(|| self.undriven_inputs_error()).map_or(Ok(()), Err)?;
        let Some(attachment) = self.attachment.borrow().clone() else { return Ok(()) };
        self.id.make_current();
        // A check that calls `finish` ends only itself.
        loop {
            match self.catching(|| attachment.run_ends(finished)) {
                Ok(()) => return Ok(()),
                Err(error) => error.map_or(Ok(()), Err)?,
            }
        }
    }
}
