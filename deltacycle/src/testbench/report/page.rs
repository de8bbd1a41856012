//! The wording and layout of the report.

use super::Subject;
use super::evidence::Evidence;
use super::files::{Files, command, quoted};
use crate::kernel::Error;
use crate::wave::Glimpse;

/// What became of recording the failure.
pub(super) enum Waves {
    /// With the time at which the VCD starts.
    Recorded { glimpse: Glimpse, files: Result<(Files, u64), Error> },
    /// What the replay did in place of failing the same way.
    Diverged(String),
    /// The design has no signals, or never ran.
    Absent,
}

/// For a test that is meant to fail.
pub(super) fn cause_only(evidence: &Evidence) -> String {
    let place = evidence.panic.iter().map(|panic| format!("\n  the panic is at {}", panic.place));
    place.fold(evidence.error.to_string(), |text, place| text + &place)
}

pub(super) fn report(subject: &Subject, evidence: &Evidence, findings: &[String], waves: &Waves) -> String {
    let mut sections = vec![cause(evidence)];
    if !findings.is_empty() {
        sections.push(section("Other runs", &findings.join("\n")));
    }
    match waves {
        Waves::Recorded { glimpse, .. } => sections.push(section(&glimpse.title, &glimpse.text)),
        Waves::Diverged(difference) => {
            let values: Vec<_> = evidence.values.iter().map(|(path, value)| format!("{path} = {value}")).collect();
            sections.push(section("Values at the failure", &values.join("\n")));
            sections.push(format!(
                "warning: there is no waveform, because the replay that was to record it diverged\n  \
                 the second run {difference}\n  \
                 fix: make the test repeatable (look for a `HashMap`'s order, the wall clock, a `static` or a file);\n       \
                 the command below records the run that fails"
            ));
        }
        Waves::Absent => {}
    }
    if !evidence.chains.is_empty() {
        sections.push(section("Why", &evidence.chains.join("\n")));
    }
    sections.push(next_steps(subject, waves));
    format!("\n{}", sections.join("\n\n"))
}

fn section(title: &str, body: &str) -> String {
    format!("{title}:\n{}", indented(body))
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

fn cause(Evidence { error, panic, excerpt, .. }: &Evidence) -> String {
    // A process's own line is news only if the excerpt shows another.
    let site = panic.as_ref().and_then(|panic| {
        let spawned_at = || panic.spawned_at.as_ref().map(|place| format!(" (spawned at {place})"));
        error.location().map(|location| format!(" ({location})")).or_else(spawned_at)
    });
    let culprit = error.culprit().map(|(noun, path)| format!("in {noun} `{path}`{}", site.unwrap_or_default()));
    let when = error.time().map_or("before the simulation started".into(), |time| format!("at time {time}"));
    let mut lines = vec![[when].into_iter().chain(culprit).collect::<Vec<_>>().join(", ")];
    lines.extend(excerpt.iter().map(ToString::to_string));
    lines.extend(error.advice());
    let summary = error.summary();
    let summary = summary.strip_prefix("panicked: ").unwrap_or(summary).trim_end().replace('\n', "\n       ");
    format!("error: {summary}\n{}", indented(&lines.join("\n")))
}

pub(super) fn next_steps(subject: &Subject, waves: &Waves) -> String {
    let mut lines = vec![format!("seed:     {}", subject.seed)];
    lines.push(format!("replay:   {}", command(subject, matches!(waves, Waves::Diverged(_)))));
    match waves {
        Waves::Recorded { files: Ok((files, start)), .. } => {
            let part = if *start > 0 {
                format!(" (from time {start}; `DELTACYCLE_WAVES=DIR` keeps it all)")
            } else {
                String::new()
            };
            lines.push(format!("waveform: {}{part}", files.vcd.display()));
            lines.push(format!("view:     gtkwave {}", quoted(&files.save_file.to_string_lossy())));
        }
        Waves::Recorded { files: Err(error), .. } => lines.push(format!("waveform: {error}")),
        Waves::Diverged(_) | Waves::Absent => {}
    }
    lines.join("\n")
}
