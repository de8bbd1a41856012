//! The lines of a function that lead to one write. They are found by indentation, so this is a guide and no proof.

use super::source::{Excerpt, Line, Place, statement};

/// The most lines above the write that are kept: the nearest.
const MOST_LINES: usize = 10;

pub(super) struct Derivation {
    /// The write, the conditions around it, and the `let`s that these use, in order.
    pub lines: Vec<Line>,
    /// All of the function, from its `fn`.
    function: Vec<Line>,
    is_abridged: bool,
}

impl Excerpt {
    /// The conditions and `let`s that lead to it.
    pub fn with_context(&self) -> Self {
        Self { lines: Derivation::of(&self.place).lines, place: self.place.clone() }
    }
}

impl Derivation {
    pub fn of(write: &Place) -> Self {
        let file = write.read_file();
        let (above, rest) = file.split_at((write.line.saturating_sub(1) as usize).min(file.len()));
        let mut lines = statement(rest).to_vec();
        let (mut indent, mut in_else) = (rest.first().map_or(0, Line::indent), false);
        let (mut function, limit) = (Vec::new(), lines.len() + MOST_LINES);
        for (index, line) in above.iter().enumerate().rev().filter(|(_, line)| !line.code().is_empty()) {
            let encloses = line.indent() < indent;
            if encloses && line.words().any(|word| word == "fn") {
                let inside = |other: &&Line| other.indent() > line.indent() || !other.code().starts_with('}');
                function.extend(file[index..].iter().take_while(inside).cloned());
                break;
            } else if encloses || (in_else && line.indent() == indent) {
                (indent, in_else) = (line.indent(), line.code().starts_with('}'));
                lines.push(line.clone());
            } else if line.indent() == indent && bound_names(line).any(|name| uses(&lines, name)) {
                lines.extend(statement(&above[index..]).iter().rev().cloned());
            }
        }
        let is_abridged = lines.len() > limit;
        lines.truncate(limit);
        lines.sort();
        lines.dedup();
        Self { lines, function, is_abridged }
    }

    /// The write alone.
    pub fn bare(write: Place) -> Self {
        Self { lines: Excerpt::read(write).lines, function: Vec::new(), is_abridged: true }
    }

    /// Whether these lines `get` the module's field `name`.
    pub fn gets(&self, name: &str) -> bool {
        calls(&self.lines, name, "get") > 0
    }

    /// Whether the process that begins at line `start` plainly reads its field `input` only for outputs other than
    /// `output`. Any doubt says no.
    pub fn ignores(&self, start: u32, output: &str, input: &str) -> bool {
        let diverts = |word| matches!(word, "mut" | "return" | "break" | "continue");
        !self.is_abridged
            && self.function.first().is_some_and(|line| line.number == start)
            && !self.function.iter().flat_map(Line::words).any(diverts)
            && !self.lines.iter().any(lends_self)
            && self.lines.iter().all(|line| line.indent() == self.lines[0].indent() && line.code().ends_with(';'))
            && calls(&self.function, output, "") == 1
            && calls(&self.function, input, "get") > 0
            && calls(&self.lines, input, "") == 0
    }
}

/// How often `lines` call a method of `self.FIELD` whose name starts with `method`.
fn calls(lines: &[Line], field: &str, method: &str) -> usize {
    let prefix = format!("{field}.{method}");
    lines
        .iter()
        .flat_map(Line::field_paths)
        .filter(|&(variable, path)| variable == "self" && path.starts_with(&prefix))
        .count()
}

/// Whether `line` may have other code read the module: by a method, by `self` alone or by a borrowed field.
fn lends_self(line: &Line) -> bool {
    let code = line.code();
    let is_method = |(variable, path): (&str, &str)| {
        variable == "self" && !path.contains('.') && code.contains(&format!("self.{path}("))
    };
    code.contains("&self")
        || code.matches("self").count() > code.matches("self.").count()
        || line.field_paths().any(is_method)
}

/// The names that a `let` binds, and perhaps some of its types'.
fn bound_names(line: &Line) -> impl Iterator<Item = &str> {
    let pattern = line.code().strip_prefix("let ").and_then(|rest| rest.split('=').next()).unwrap_or_default();
    let words = pattern.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with(char::is_lowercase) && !matches!(*word, "mut" | "ref"))
}

/// Whether `name` is in `lines` other than as a field or a method.
fn uses(lines: &[Line], name: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    lines.iter().map(Line::code).any(|code| {
        code.match_indices(name).any(|(at, _)| {
            let (before, after) = (&code[..at], &code[at + name.len()..]);
            let is_member = before.ends_with('.') && !before.ends_with("..");
            !is_member && !before.ends_with(is_part) && !after.starts_with(is_part)
        })
    })
}
