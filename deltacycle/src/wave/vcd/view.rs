//! GTKWave's save files, which say what to show of a VCD.

use std::path::Path;

use vcd::VarType;

use super::header::Header;
use crate::kernel::Timescale;
use crate::wave::format::{WIDEST_DECIMAL, printable};

/// The most rows of one group: thousands are slow to load, and no help.
const GROUP_ROWS: usize = 200;
/// The window's size, the widths of its two lists, and bounds on what that leaves for the waves.
const WINDOW: (u32, u32) = (1280, 720);
const LIST_WIDTHS: (u32, u32) = (200, 260);
const WAVE_PIXELS: (u128, u128) = (680, 730);
/// A run up to this many times as long as its last cycles is shown whole.
const WHOLE_RUN: u128 = 3;

pub(crate) struct View<'a> {
    pub vcd: &'a Path,
    /// Titled lists of names, each numbered by when the header was given it.
    pub groups: Vec<(&'a str, Vec<usize>)>,
    /// The times at the left and right of the window.
    pub from: u64,
    pub marker: u64,
    pub timescale: Timescale,
}

impl View<'_> {
    /// The text of the save file that is to be at `path`.
    pub fn save_file(&self, header: &Header, path: &Path) -> String {
        // GTKWave counts in units, not ticks.
        let [from, marker] =
            [self.from, self.marker].map(|time| u128::from(time) * u128::from(self.timescale.magnitude()));
        let (from, zoom) = window(from, marker);
        let mut lines = vec![
            format!("[dumpfile] \"{}\"", printable(&self.vcd.to_string_lossy())),
            format!("[savefile] \"{}\"", printable(&path.to_string_lossy())),
            format!("[timestart] {from}"),
            format!("[size] {} {}", WINDOW.0, WINDOW.1),
            format!("*{zoom:.6} {marker}{}", " -1".repeat(26)),
            format!("[sst_width] {}", LIST_WIDTHS.0),
            format!("[signals_width] {}", LIST_WIDTHS.1),
            "[sst_expanded] 1".into(),
        ];
        for (title, names) in self.groups.iter().filter(|(_, names)| !names.is_empty()) {
            lines.push(format!("@200\n-{title}"));
            for (path, wire) in names.iter().flat_map(|&name| header.wires_of(name)).take(GROUP_ROWS) {
                // The flags of a row, in hexadecimal: right-justified, and the radix.
                let flags = match (wire.kind, wire.width as usize) {
                    (VarType::Integer, _) => "420",
                    (VarType::Wire, 1) => "28",
                    (VarType::Wire, ..=WIDEST_DECIMAL) if wire.four_state => "28",
                    (VarType::Wire, ..=WIDEST_DECIMAL) => "24",
                    (VarType::Wire, _) => "22",
                    _ => "20",
                };
                // GTKWave keeps only a wire's range in its name, and shortens that of one bit.
                let range = match wire.range().filter(|_| wire.kind == VarType::Wire) {
                    Some(_) if wire.width == 1 => "[0]".into(),
                    Some(range) => range.to_string(),
                    None => String::new(),
                };
                // GTKWave shows only what follows the last dot, and many signals share that.
                let label = path.split_once('.').map(|(_, below_top)| below_top).filter(|label| label.contains('.'));
                let alias = label.map(|label| format!("+{{{}{range}}} ", label.replace('.', "/"))).unwrap_or_default();
                lines.push(format!("@{flags}\n{alias}{path}{range}"));
            }
        }
        lines.join("\n") + "\n"
    }
}

/// The time at the window's left, and the zoom: the logarithm of the whole number of units that 200 pixels show.
///
/// GTKWave ignores a start that would take the window past the end of the dump, and starts at 0.
fn window(from: u128, end: u128) -> (u128, f64) {
    let (start, frame) = if end <= WHOLE_RUN * (end - from) {
        (0, (end * 200).div_ceil(WAVE_PIXELS.0).max(1))
    } else {
        let frame = ((end - from) * 200).div_ceil(WAVE_PIXELS.1).max(1);
        (end.saturating_sub((frame * WAVE_PIXELS.1).div_ceil(200)), frame)
    };
    (start, -(frame as f64 + 0.5).log2())
}
