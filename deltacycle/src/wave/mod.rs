//! Waveforms: VCD files for GTKWave, and text for terminals and snapshot tests.
//!
//! [`WaveOptions`] choose a `Selection` of nets. A `Recorder` observes the kernel and feeds their values to a `Sink`.

mod dump;
mod format;
mod leaf;
mod options;
mod pattern;
mod recorder;
mod selection;
pub(crate) mod vcd;

pub use options::WaveOptions;
