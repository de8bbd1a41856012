//! Coverage as text.

use std::collections::BTreeMap;
use std::fmt;

use super::results::{Coverage, CoverageKind};

/// How many of some bins were hit.
pub(super) struct Share {
    pub hit: u64,
    pub all: u64,
}

impl Share {
    pub fn of(hits: impl Iterator<Item = u64>) -> Self {
        hits.fold(Self { hit: 0, all: 0 }, |sum, hits| Self { hit: sum.hit + u64::from(hits > 0), all: sum.all + 1 })
    }

    /// Rounded down, so that 100.0% means no hole.
    fn percent(&self) -> String {
        let tenths = 1000 * self.hit / self.all.max(1);
        format!("{}.{}%", tenths / 10, tenths % 10)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} of {} bins)", self.percent(), self.hit, self.all)
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.runs == 1 { "" } else { "s" };
        writeln!(f, "coverage of {} run{plural}: {}", self.runs, Share::of(self.bins().map(|bin| bin.hits)))?;
        let sections = [
            (CoverageKind::Point, "cover points"),
            (CoverageKind::Property, "cover properties"),
            (CoverageKind::Toggle, "toggles"),
        ];
        for (section, title) in sections {
            let share = Share::of(self.bins().filter(|bin| bin.kind == section).map(|bin| bin.hits));
            if share.all > 0 {
                writeln!(f, "\n{title}: {share}")?;
            }
            for ((_, point), bins) in self.points.iter().filter(|((kind, _), _)| *kind == section) {
                let share = Share::of(bins.values().copied());
                // A design has too many signals to list those that are done.
                if section != CoverageKind::Toggle || share.hit < share.all {
                    let count = format!("{}/{}", share.hit, share.all);
                    writeln!(f, "  {:>6} {count:>7}  {}", share.percent(), printable(point))?;
                }
                for line in holes(bins).chunks(if section == CoverageKind::Point { 4 } else { 6 }) {
                    writeln!(f, "{:20}missing: {}", "", line.join(", "))?;
                }
            }
        }
        Ok(())
    }
}

/// A line for each point that has holes, with the first few of them.
pub(super) fn holes_by_point(coverage: &Coverage) -> impl Iterator<Item = String> {
    const SHOWN: usize = 8;
    coverage.points.iter().filter_map(|((_, point), bins)| {
        let mut holes = holes(bins);
        if holes.len() > SHOWN {
            let more = format!("and {} more", holes.len() - SHOWN);
            holes.splice(SHOWN.., [more]);
        }
        (!holes.is_empty()).then(|| format!("`{}` is missing: {}", printable(point), holes.join(", ")))
    })
}

fn holes(bins: &BTreeMap<String, u64>) -> Vec<String> {
    let mut holes: Vec<String> = bins.iter().filter(|(_, hits)| **hits == 0).map(|(name, _)| printable(name)).collect();
    holes.sort_by_cached_key(|name| numbers_padded(name));
    holes
}

/// Sorts `2` before `10`.
fn numbers_padded(name: &str) -> Vec<u8> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padding = |run: &[u8]| if run[0].is_ascii_digit() { 20usize.saturating_sub(run.len()) } else { 0 };
    runs.flat_map(|run| std::iter::repeat_n(b'0', padding(run)).chain(run.iter().copied())).collect()
}

/// Names come from files too, and must not move the cursor.
fn printable(name: &str) -> String {
    name.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}
