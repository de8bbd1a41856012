//! Race-free hardware modelling and simulation.

// Lets the macros' absolute paths work inside this crate too.
extern crate self as deltacycle;

mod attributes;
mod kernel;
mod module;
pub mod prelude;
pub mod sim_model;
mod sync;
mod task;
mod testbench;
pub mod value;
mod variable;
mod wave;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use attributes::{bundle, module, process, task, test};
pub use kernel::{EnterGuard, Error, ErrorKind, Failure, Interrupt, Kernel, KernelState, Limit, TaskError, TaskState};
pub use kernel::{TimeUnit, Timescale, finish};
pub use module::{Bundle, Flipped, Passive};
pub use module::{Field, Instance, Module};
pub use sync::{Blocking, BoxedWait, WaitSet, Winner, all_of, all_of_in_order, any_of};
pub use sync::{Container, CreditPool, Event, EventWait, Get, Lock, Permit, Put, Queue, Request, Semaphore};
pub use task::{Elapsed, Ended, GroupError, TaskGroup, timeout};
pub use task::{Generator, Handle, Job, JobExt, Join, ReadyTask, Sleep, Steps, Task, TaskQueue, TaskRef};
pub use task::{current_task, interruptible, now, run, sleep, spawn, step, try_spawn};
pub use testbench::{Bins, CoverPoint, Coverage, CoverageBin, CoverageKind};
pub use testbench::{Property, Temporal, fell, next, past, rose, stable, throughout, within};
pub use testbench::{ReadyValid, Scoreboard, SimRng, Sink, Source, at_end, rng, start_logging};
pub use variable::{Address, Inout, Memory};
pub use variable::{Aggregate, AggregateItem, AggregateView};
pub use variable::{Clock, ClockHandle, Input, Output, Sample, Sampled, Signal, SignalWait, Variable};
pub use wave::{TextWaveform, WaveOptions, Why, why};
pub use {log, rand};
