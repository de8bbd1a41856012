//! Waveforms: VCD files for GTKWave, and text for terminals and snapshot tests.
//!
//! [`WaveOptions`] choose a `Selection` of nets. A `Recorder` observes the kernel and feeds their values to a `Sink`.

mod black_box;
mod chart;
mod derivation;
mod dump;
mod format;
mod history;
mod inquiry;
pub(crate) mod joint;
mod leaf;
mod options;
mod pattern;
mod recorder;
mod selection;
mod source;
mod text;
pub(crate) mod vcd;
mod why;

pub use options::WaveOptions;
pub use text::TextWaveform;
pub use why::{Why, why};

pub(crate) use black_box::{BlackBox, Glimpse};
pub(crate) use format::Formatted;
pub(crate) use inquiry::{Inquiry, value_of};
pub(crate) use leaf::{Step, bits_at, leaves};
pub(crate) use source::{Excerpt, Place};
