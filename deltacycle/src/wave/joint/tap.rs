//! Reads one kernel's changes for a joint waveform.

use std::cell::RefCell;
use std::rc::Rc;

use super::collator::Datum;
use crate::kernel::Error;
use crate::kernel::net::flag;
use crate::kernel::observer::{Moment, Observer};
use crate::kernel::state::Core;
use crate::wave::selection::{Channel, Form};
use crate::wave::vcd::VarId;

pub(crate) struct Tap {
    /// By net id.
    channels: Vec<Option<(VarId, Channel)>>,
    changed: Changed,
}

/// The ids of the nets that have changed since the last reading.
#[derive(Clone, Default)]
struct Changed(Rc<RefCell<Vec<u32>>>);

impl Observer for Changed {
    fn observe(&mut self, moment: &Moment<'_>) -> Result<(), Error> {
        self.0.borrow_mut().extend(moment.changed);
        Ok(())
    }
}

impl Tap {
    pub fn attach(core: &Core) -> Self {
        let changed = Changed::default();
        core.add_observer(Box::new(changed.clone()));
        Self { channels: Vec::new(), changed }
    }

    /// Follows these nets, by id, and no others. The next reading gives them all.
    pub fn follow(&mut self, core: &Core, nets: &[(u32, VarId)]) {
        let hierarchy = core.hierarchy.borrow();
        self.channels = hierarchy.best_declaration.iter().map(|_| None).collect();
        for &(id, var) in nets {
            let declaration = &hierarchy.declarations[hierarchy.best_declaration[id as usize] as usize];
            declaration.net().raise(flag::TRACED);
            self.channels[id as usize] = Channel::new(declaration).map(|channel| (var, channel));
            self.changed.0.borrow_mut().push(id);
        }
    }

    /// Gives the present value of each net that has changed since the last reading.
    pub fn read(&mut self, mut take: impl FnMut(VarId, Datum)) {
        for id in self.changed.0.borrow_mut().drain(..) {
            let Some(Some((var, Channel { net, form, .. }))) = self.channels.get(id as usize) else { continue };
            let datum = match *form {
                Form::Word => Datum::Word(net.present()),
                Form::Words(count) => Datum::packed(count, |words| net.pack(words)),
                Form::Text => Datum::Text(net.store().and_then(|store| store.text()).unwrap_or_default().into()),
            };
            take(*var, datum);
        }
    }
}
