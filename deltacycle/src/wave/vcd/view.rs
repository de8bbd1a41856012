//! GTKWave's save files, which say what to show of a VCD.

use std::path::Path;

use vcd::VarType;

use super::header::Header;
use crate::kernel::Timescale;
use crate::wave::format::{WIDEST_DECIMAL, printable};

/// The most rows of one group: thousands are slow to load, and no help.
const GROUP_ROWS: usize = 200;
/// The window's size, the widths of its two lists, and about what that leaves for the waves.
const WINDOW: (u32, u32) = (1280, 720);
const LIST_WIDTHS: (u32, u32) = (200, 260);
const WAVE_PIXELS: f64 = 720.0;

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
        // GTKWave counts in units, not ticks, and its zoom is the logarithm of the time that 200 pixels show.
        let [from, marker] =
            [self.from, self.marker].map(|time| u128::from(time) * u128::from(self.timescale.magnitude()));
        let zoom = -((marker - from) as f64 * 200.0 / WAVE_PIXELS).max(1.0).log2();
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
                lines.push(format!("@{flags}\n{path}{range}"));
            }
        }
        lines.join("\n") + "\n"
    }
}
