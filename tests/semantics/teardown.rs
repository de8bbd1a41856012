//! Destructors may use the design, however the run ends.

use std::cell::Cell;
use std::rc::Rc;

use deltacycle::prelude::*;

use super::parts::Increment;

/// Undoes a force, as a testbench's guard would.
struct Forced {
    part: Instance<Increment>,
    drops: Rc<Cell<u32>>,
}

impl Drop for Forced {
    fn drop(&mut self) {
        self.part.y.release();
        self.part.a.set(9);
        assert_eq!(self.part.a.get(), 9);
        self.drops.update(|drops| drops + 1);
    }
}

/// Has more `comb` processes than one word of the dirty set holds.
#[module]
struct Bank {
    #[param]
    drops: Rc<Cell<u32>>,
    parts: [Instance<Increment>; 100],
    #[state]
    kept: Cell<Option<Forced>>,
}

#[module]
impl Bank {
    #[process(comb)]
    fn keeps_the_module_alive(&self) {}

    #[task]
    async fn hold(&self) {
        let force = |part: &Instance<Increment>| {
            part.a.set(1);
            part.y.force(0);
            Forced { part: part.clone(), drops: self.drops.clone() }
        };
        let mut guards: Vec<_> = self.parts.iter().map(force).collect();
        self.kept.set(guards.pop());
        sleep(1000).await;
    }
}

#[test]
fn guards_may_write_read_and_release_when_the_kernel_goes() {
    let endings: [fn(); 3] = [|| {}, || finish(), || panic!("on purpose")];
    for end in endings {
        let (kernel, drops) = (Kernel::new(), Rc::new(Cell::new(0)));
        kernel.elaborate("dut", &Instance::new(Bank::new(drops.clone()))).unwrap();
        kernel.call_later(5, async move { end() });
        _ = kernel.run_to(Limit::until(10));
        drop(kernel);
        assert_eq!(drops.get(), 100);
    }
}
