//! Small modules that several topics use.

use std::cell::RefCell;
use std::rc::Rc;

use deltacycle::prelude::*;

/// `q` takes `d` while enabled, and `double` follows `q`.
#[module]
pub struct Register {
    pub clk: Input<bool>,
    pub hold: Input<bool>,
    pub d: Input<u8>,
    pub q: Output<u8>,
    pub double: Output<u16>,
}

#[module]
impl Register {
    #[process(posedge(clk))]
    fn load(&self) {
        if !self.hold.get() {
            self.q.set(self.d.get());
        }
    }

    #[process(comb)]
    fn scale(&self) {
        self.double.set(2 * u16::from(self.q.get()));
    }
}

#[module]
pub struct Increment {
    pub a: Input<u32>,
    pub y: Output<u32>,
}

#[module]
impl Increment {
    #[process(comb)]
    fn add(&self) {
        self.y.set(self.a.get() + 1);
    }
}

/// Collects the time and value of each change that wakes a task.
pub fn changes<T: Value>(signal: &Signal<T>) -> Rc<RefCell<Vec<(u64, T)>>> {
    let log = Rc::default();
    spawn(record(signal, &log));
    log
}

#[task(priority = -1)]
async fn record<T: Value>(signal: &Signal<T>, log: &Rc<RefCell<Vec<(u64, T)>>>) {
    loop {
        signal.change().await;
        log.borrow_mut().push((now(), signal.get()));
    }
}
