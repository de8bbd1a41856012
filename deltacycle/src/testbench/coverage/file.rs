//! Coverage as JSON files. `docs/coverage.md` describes the format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::results::{Coverage, CoverageKind};
use crate::kernel::{Error, ErrorKind};

pub(super) const FORMAT: &str = "deltacycle-coverage";
pub(super) const VERSION: u64 = 1;

pub(super) fn kind_name(kind: CoverageKind) -> &'static str {
    match kind {
        CoverageKind::Point => "point",
        CoverageKind::Property => "property",
        CoverageKind::Toggle => "toggle",
    }
}

impl Coverage {
    /// Writes a JSON file, which every later release can load. Equal coverage gives equal bytes.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let point = |((kind, name), bins): (&(CoverageKind, String), &BTreeMap<String, u64>)| {
            let bins: Vec<String> = bins.iter().map(|(bin, hits)| format!("{}:{hits}", quoted(bin))).collect();
            let (kind, name, bins) = (kind_name(*kind), quoted(name), bins.join(","));
            format!("\n    {{\"kind\": \"{kind}\", \"name\": {name}, \"bins\": {{{bins}}}}}")
        };
        let (runs, points) = (self.runs, self.points.iter().map(point).collect::<Vec<_>>().join(","));
        let text = format!(
            "{{\n  \"format\": \"{FORMAT}\",\n  \"version\": {VERSION},\n  \"runs\": {runs},\n  \"points\": [{points}\n  ]\n}}\n"
        );
        let path = path.as_ref();
        fs::write(path, text).map_err(|cause| refusal(path, format!("cannot be written: {cause}")))
    }
}

/// As a JSON string.
fn quoted(text: &str) -> String {
    let escape = |c| match c {
        '"' | '\\' => format!("\\{c}"),
        ..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

pub(super) fn refusal(path: &Path, why: String) -> Error {
    let noun = if path.is_dir() { "directory" } else { "file" };
    Error::new(ErrorKind::Coverage, format!("coverage {noun} `{}` {why}", path.display()))
}
