//! The waits that one task has open.

use std::rc::Rc;

use super::{Wait, WaitState};

/// The `place` of the wait that its task keeps for reuse.
pub(super) const OWN: u32 = u32::MAX;

/// Nearly every task waits for one thing at a time, so one `Wait` serves again and again and is never unlisted.
#[derive(Default)]
pub(crate) struct Waits {
    pub(super) own: Option<Rc<Wait>>,
    /// Boxed, to keep a task small.
    #[expect(clippy::box_collection)]
    more: Option<Box<Vec<Rc<Wait>>>>,
}

impl Waits {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Rc<Wait>> {
        self.own
            .iter()
            .filter(|own| own.state.get() != WaitState::Over)
            .chain(self.more.iter().flat_map(|more| &**more))
    }

    pub(crate) fn first(&self) -> Option<&Rc<Wait>> {
        self.iter().next()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.first().is_none()
    }

    /// Lists a new wait, and returns its place.
    pub(super) fn add(&mut self, wait: &Rc<Wait>) -> u32 {
        if self.own.as_ref().is_none_or(|own| own.state.get() == WaitState::Over) {
            self.own = Some(wait.clone());
            return OWN;
        }
        let more = self.more.get_or_insert_default();
        more.push(wait.clone());
        more.len() as u32 - 1
    }

    #[inline(never)]
    pub(super) fn remove(&mut self, place: u32) {
        let more = self.more.get_or_insert_default();
        more.swap_remove(place as usize);
        more.get(place as usize).inspect(|moved| moved.place.set(place));
    }
}
