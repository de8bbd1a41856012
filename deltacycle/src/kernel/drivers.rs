//! Who may write a net: the checks behind every first write, and `deposit`, `force` and `release`.

use std::rc::Rc;

use super::Site;
use super::actor::Actor;
use super::context::{self, raise};
use super::error::ErrorKind;
use super::net::{Driver, Net, Side, flag};
use super::state::Core;

/// Runs `action` in the kernel concerned: the current one, or else the paused one that owns `net`.
/// With neither, it gets `None`, and a write merely changes the start value.
pub(crate) fn write(net: &Rc<Net>, site: Site, action: impl FnOnce(Option<&Core>)) {
    if let Some(core) = context::current() {
        core.adopt_net(net, Some(site));
        action(Some(&core));
    } else if let Some(core) = context::find(net.home.get()) {
        let _entered = context::enter(&core);
        action(Some(&core));
        core.catch_up_comb();
    } else {
        action(None);
        net.word(Side::Next).set(net.present());
        if let Some(store) = net.store() {
            store.publish(Side::Present, super::net::Keep { prev: false, settled: false });
        }
    }
}

impl Core {
    #[inline]
    pub(crate) fn adopt_net(&self, net: &Net, site: Option<Site>) {
        if !context::adopt(&net.home, self.id) {
            raise(self.foreign_error("a signal", site));
        }
    }

    /// Makes the current task or process the driver of `net`, unless it is already.
    pub(crate) fn claim(&self, net: &Rc<Net>, site: Site) {
        let actor = Actor::current();
        let claimant = if actor.is_task() { Driver::Task(site) } else { Driver::Process(actor) };
        match (net.driver(), claimant) {
            (Some(Driver::Task(_)), Driver::Task(_)) => {}
            (Some(driver), _) if driver == claimant => {}
            _ => self.take_over(net, claimant, site),
        }
        if let Some(witness) = net.witness() {
            witness.note(net, site, actor.side());
        } else if !net.has(flag::FORCED) {
            net.gate.set(if actor.is_task() { self.id } else { actor });
        }
    }

    /// Gives an undriven net its driver.
    pub(crate) fn take_over(&self, net: &Rc<Net>, claimant: Driver, site: Site) {
        if let Some(driver) = net.driver() {
            raise(self.two_drivers_error(net, driver, claimant, site));
        }
        if let Driver::Process(actor) = claimant {
            let design = self.design.borrow();
            let Some(info) = design.process(actor) else {
                let summary = format!("a predicate wrote {}", self.describe_net(net));
                raise(self.error(ErrorKind::Misuse, summary).at(site).fix("write after the wait has returned"));
            };
            if actor.is_comb() {
                design.comb.learn_output(actor, net);
            } else {
                design.clocked.domains[info.domain as usize].add_register(net);
            }
            if !net.has(flag::FORCED) && net.witness().is_none() {
                return;
            }
        }
        net.cold().driver.set(Some(claimant));
    }

    /// Hands `net` to a clock, and takes it low.
    pub(crate) fn start_clock(&self, net: &Rc<Net>, site: Site) {
        if matches!(net.driver(), Some(Driver::Task(_))) {
            // A task may set the level and then leave it to a clock; only its later writes conflict.
            net.cold().driver.set(None);
            net.gate.set(Actor::NOBODY);
        }
        self.take_over(net, Driver::Clock(site), site);
        let old = net.present();
        if old == 0 || net.has(flag::FORCED) {
            return;
        }
        if !Actor::current().is_task() {
            net.word(Side::Next).set(0);
            return self.defer(net);
        }
        net.word(Side::Present).set(0);
        if old > 1 && self.now.get() == 0 {
            // Leaving X at time 0 is the clock's start value, not a falling edge.
            self.task_wrote_no_edge(net);
        } else {
            self.task_wrote(net);
        }
    }

    /// The time `delay` ticks from now.
    #[inline(always)]
    pub(crate) fn time_after(&self, delay: u64, site: Site) -> u64 {
        let time = self.now.get().saturating_add(delay);
        if time > super::LAST_TIME {
            self.refuse_delay(delay, site);
        }
        time
    }

    #[cold]
    #[inline(never)]
    fn refuse_delay(&self, delay: u64, site: Site) -> ! {
        let error = self.error(ErrorKind::Misuse, format!("a delay of {delay} ticks overflows the time"));
        raise(error.at(site).fix("use a shorter delay, or a coarser timescale"))
    }

    /// Refuses `what` unless a task is asking.
    pub(crate) fn require_task(&self, what: &str, net: &Net, site: Site) {
        if !Actor::current().is_task() {
            let summary = format!("a process called `{what}` on {}, which is for tasks only", self.describe_net(net));
            raise(self.error(ErrorKind::Misuse, summary).at(site).fix("use `set` in a process"));
        }
    }

    /// Checks a `deposit`, and returns whether it may go ahead.
    pub(crate) fn begin_deposit(&self, net: &Net, site: Site) -> bool {
        self.require_task("deposit", net, site);
        let holds_state = match net.driver() {
            Some(Driver::Process(actor)) => !actor.is_comb(),
            Some(Driver::Tie(_)) => false,
            _ => true,
        };
        if !holds_state {
            let summary = format!("`deposit` on {}, which is not a register", self.describe_net(net));
            let driver = net.driver().map(|driver| format!("its driver: {}", self.describe_driver(driver)));
            raise(self.error(ErrorKind::Misuse, summary).at(site).details(driver).fix("use `force`, then `release`"));
        }
        net.cold().overridden.set(true);
        !net.has(flag::FORCED)
    }

    /// Shuts the gate, so that every write takes the slow path and is masked there.
    pub(crate) fn begin_force(&self, net: &Net, site: Site) {
        self.require_task("force", net, site);
        net.cold().driver.set(net.driver());
        net.cold().overridden.set(true);
        net.gate.set(Actor::NOBODY);
        net.raise(flag::FORCED);
    }

    pub(crate) fn release(&self, net: &Net, site: Site) {
        self.require_task("release", net, site);
        net.lower(flag::FORCED);
        if let Some(Driver::Process(actor)) = net.driver()
            && actor.is_comb()
            && !self.is_done()
        {
            self.design.borrow().comb.mark_process(actor);
            self.note_task_activity();
        }
    }
}
