//! The contents of a signal that does not fit a word.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::kernel::net::{Keep, Net, Noise, Side, Store};
use crate::value::{Packer, Unpacker, Value};

/// Whether a `T` lives in the net's own word.
pub(crate) const fn is_narrow<T: Value>() -> bool {
    T::PACKED_BITS <= 64 && !T::OPAQUE
}

type ToText<T> = fn(&T) -> String;

/// Values stay unpacked, so that a read of one field of a struct loads that field alone.
pub(crate) struct Wide<T> {
    pub(crate) sides: [RefCell<T>; 2],
    pub(crate) prev: RefCell<T>,
    settled: RefCell<Option<T>>,
    pub(crate) to_text: Cell<Option<ToText<T>>>,
}

/// A net, and the typed contents that its `Store` shares with the handles.
pub(crate) struct Bound<T> {
    pub(crate) net: Rc<Net>,
    wide: Option<Rc<Wide<T>>>,
}

impl<T> Clone for Bound<T> {
    fn clone(&self) -> Self {
        Self { net: self.net.clone(), wide: self.wide.clone() }
    }
}

impl<T: Value> Bound<T> {
    pub(crate) fn new(start: T) -> Self {
        if is_narrow::<T>() {
            return Self { net: Net::new(start.to_word()), wide: None };
        }
        let wide = Rc::new(Wide {
            sides: [RefCell::new(start.clone()), RefCell::new(start.clone())],
            prev: RefCell::new(start),
            settled: RefCell::new(None),
            to_text: Cell::new(None),
        });
        Self { net: Net::with_store(Box::new(wide.clone())), wide: Some(wide) }
    }

    #[inline(always)]
    pub(crate) fn wide(&self) -> &Wide<T> {
        self.wide.as_deref().expect("a wide signal has a store")
    }

    #[inline(always)]
    pub(crate) fn load(&self, side: Side) -> T {
        if const { is_narrow::<T>() } {
            T::from_word(self.net.words[side as usize].get())
        } else {
            self.wide().sides[side as usize].borrow().clone()
        }
    }

    pub(crate) fn load_prev(&self) -> T {
        if const { is_narrow::<T>() } { T::from_word(self.net.prev.get()) } else { self.wide().prev.borrow().clone() }
    }

    #[inline(always)]
    pub(crate) fn store(&self, side: Side, value: T) {
        if const { is_narrow::<T>() } {
            self.net.words[side as usize].set(value.to_word());
        } else {
            let sides = &self.wide().sides;
            self.net.set_token(side, !value.same(&sides[side.other() as usize].borrow()));
            *sides[side as usize].borrow_mut() = value;
        }
    }

    /// Replaces the value of a net that has not run yet.
    pub(crate) fn restart(&self, value: T) {
        self.store(Side::Next, value.clone());
        self.store(Side::Present, value);
    }
}

impl<T: Value> Store for Rc<Wide<T>> {
    fn publish(&self, from: Side, keep: Keep) {
        let old = self.sides[from.other() as usize].replace(self.sides[from as usize].borrow().clone());
        if keep.settled {
            self.settled.replace(Some(old.clone()));
        }
        if keep.prev {
            self.prev.replace(old);
        }
    }

    fn left_settled(&self) -> bool {
        self.settled.borrow().as_ref().is_none_or(|settled| !settled.same(&self.sides[Side::Present as usize].borrow()))
    }

    fn pack(&self, words: &mut [u64]) {
        self.sides[Side::Present as usize].borrow().pack(&mut Packer::new(words));
    }

    fn scramble(&self, noise: Noise) -> bool {
        if !T::OPAQUE {
            let value = T::unpack(&mut Unpacker::new(&noise(&T::shape(), 0)));
            self.sides.iter().for_each(|side| *side.borrow_mut() = value.clone());
        }
        !T::OPAQUE
    }

    fn text(&self) -> Option<String> {
        self.to_text.get().map(|to_text| to_text(&self.sides[Side::Present as usize].borrow()))
    }
}
