//! What the two `#[module]` attributes implement.

use std::fmt;
use std::rc::Rc;

use super::elaborate::Elaborator;
use super::processes::Processes;

/// A piece of hardware, with ports, children and processes. Only `#[module]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a module",
    note = "put `#[module]` on the struct, and on one impl of it"
)]
pub trait Module: Sized + 'static {
    #[doc(hidden)]
    fn __declare(&self, elaborator: &mut Elaborator);

    #[doc(hidden)]
    fn __hooks() -> Hooks<Self>;
}

/// What a module's `#[module] impl` holds.
#[diagnostic::on_unimplemented(
    message = "module `{Self}` has no `#[module] impl`",
    label = "its processes would never run",
    note = "put `#[module]` on the impl that holds its processes; an empty one will do"
)]
pub trait Behavior: Sized + 'static {
    /// Calls the `#[connect]` functions.
    fn connect(&self);

    /// Registers the processes and tasks.
    fn start(this: &Rc<Self>, processes: &mut Processes<'_>);
}

/// A module's `Behavior`, named in one place so that a missing impl is one error.
pub struct Hooks<M> {
    pub(super) connect: fn(&M),
    pub(super) start: fn(&Rc<M>, &mut Processes<'_>),
}

impl<M> Hooks<M> {
    /// The hooks of `M`.
    #[must_use]
    pub fn of() -> Self
    where
        M: Behavior,
    {
        Self { connect: M::connect, start: M::start }
    }
}

impl<M> fmt::Debug for Hooks<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hooks").finish_non_exhaustive()
    }
}
