//! Race-free hardware modelling and simulation.

// Lets the macros' absolute paths work inside this crate too.
extern crate self as deltacycle;

mod kernel;
pub mod prelude;
pub mod sim_model;
pub mod value;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use kernel::{EnterGuard, Error, ErrorKind, Failure, Interrupt, Kernel, KernelState, Limit, TaskError, TaskState};
pub use kernel::{TimeUnit, Timescale, finish};
