//! The user's source at a failure, and the signals that it names.

use std::fmt;
use std::panic::Location;

/// The most lines of one statement that are shown.
const LONGEST_STATEMENT: usize = 6;

/// A `Location` that need not be static.
#[derive(Clone, PartialEq)]
pub(super) struct Place {
    file: String,
    line: u32,
    column: u32,
}

impl From<&Location<'_>> for Place {
    fn from(location: &Location<'_>) -> Self {
        Self { file: location.file().into(), line: location.line(), column: location.column() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A place, and the lines there if the source is at hand.
pub(super) struct Excerpt {
    place: Place,
    lines: Vec<String>,
}

impl Excerpt {
    /// Reads from the place's line until its parentheses close.
    pub fn read(place: Place) -> Self {
        // The compiler names files from the workspace's root, and tests run in their package's.
        let package = std::env::current_dir().unwrap_or_default();
        let text = package.ancestors().find_map(|root| std::fs::read_to_string(root.join(&place.file)).ok());
        let (mut lines, mut open) = (Vec::new(), 0);
        for line in text.unwrap_or_default().lines().skip(place.line.saturating_sub(1) as usize).take(LONGEST_STATEMENT)
        {
            lines.push(line.trim_end().to_owned());
            open += line.matches('(').count().cast_signed() - line.matches(')').count().cast_signed();
            if open <= 0 || line.trim_end().ends_with(';') {
                break;
            }
        }
        Self { place, lines }
    }

    /// The field paths in it without the variable that each starts from: `fifo.count.get` for `dut.fifo.count.get()`.
    /// Each says whether that variable is `self`.
    pub fn field_paths(&self) -> impl Iterator<Item = (bool, &str)> {
        let in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '[' | ']');
        let code = self.lines.iter().map(|line| line.split("//").next().unwrap_or_default());
        let words = code.flat_map(move |line| line.split(move |c| !in_path(c)));
        words.filter_map(|word| word.split_once('.')).map(|(variable, fields)| (variable == "self", fields))
    }
}

/// As the compiler shows source.
impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = (self.place.line as usize + self.lines.len().saturating_sub(1)).to_string().len();
        write!(f, "{:width$}--> {}", "", self.place)?;
        let indents = self.lines.iter().filter(|line| !line.is_empty());
        let indent = indents.map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
        for (number, line) in (self.place.line..).zip(&self.lines) {
            write!(f, "\n{number:width$} | {}", line.get(indent..).unwrap_or_default())?;
        }
        Ok(())
    }
}
