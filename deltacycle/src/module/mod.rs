//! Modules, their fields, and how a tree of them becomes a design in a kernel.

mod aggregate;
mod build;
mod bundle;
mod elaborate;
mod field;
mod inout;
mod instance;
mod memory;
mod nesting;
mod processes;
mod traits;

pub use build::{Build, BuildBlank, BuildMember};
pub use bundle::{Bundle, Flipped, Member, Passive};
pub use elaborate::Elaborator;
pub use field::{Blank, Field, blank_option, blank_vec};
pub use instance::Instance;
pub use nesting::Nesting;
pub use processes::{Outcome, Processes, Trigger, negedge, posedge, reset_high, reset_low};
pub use traits::{Behavior, Hooks, Module};
