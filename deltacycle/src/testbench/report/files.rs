//! Where a test's waveform files go, and the command that runs it again.

use std::env;
use std::path::{Path, PathBuf};

use super::Subject;

const WAVES_VARIABLE: &str = "DELTACYCLE_WAVES";

#[derive(Clone)]
pub(in crate::testbench) struct Files {
    pub(super) vcd: PathBuf,
    pub(super) save_file: PathBuf,
}

impl Files {
    /// In the directory that the user named, if any.
    pub(super) fn requested(test: &str) -> Option<Self> {
        // An empty path has no absolute form, so an empty variable is as good as none.
        Some(Self::inside(&std::path::absolute(env::var_os(WAVES_VARIABLE)?).ok()?, test))
    }

    pub(super) fn of_failure(test: &str) -> Self {
        // A test is `TARGET/PROFILE/deps/NAME`.
        let program = env::current_exe().unwrap_or_default();
        let built_by_cargo =
            program.parent().is_some_and(|parent| parent.ends_with("deps") || parent.ends_with("examples"));
        let target = program.ancestors().nth(3).filter(|_| built_by_cargo).unwrap_or(Path::new("target"));
        Self::inside(&target.join("deltacycle"), test)
    }

    fn inside(directory: &Path, test: &str) -> Self {
        // Two packages may each have a `tests/fifo.rs`.
        let package = package().filter(|package| test.split("::").next() != Some(&package.replace('-', "_")));
        let parts =
            package.iter().map(String::as_str).chain(test.split("::").map(|part| part.trim_start_matches("r#")));
        let stem = parts.collect::<Vec<_>>().join(".");
        Self { vcd: directory.join(format!("{stem}.vcd")), save_file: directory.join(format!("{stem}.gtkw")) }
    }

    /// So that no waveform outlives the failure that it shows.
    pub(super) fn remove(&self) {
        _ = std::fs::remove_file(&self.vcd);
        _ = std::fs::remove_file(&self.save_file);
    }
}

fn package() -> Option<String> {
    env::var("CARGO_PKG_NAME").ok()
}

/// The shell command that runs this test alone, in the same way. `record` has it write a waveform as it goes.
pub(super) fn command(subject: &Subject, record: bool) -> String {
    let program = env::current_exe().unwrap_or_default();
    let directory = |level| program.ancestors().nth(level).and_then(Path::file_name).unwrap_or_default();
    let words = [
        Some(format!("DELTACYCLE_SEED={}", subject.seed)),
        record.then(|| format!("{WAVES_VARIABLE}=waves")),
        Some("cargo test".into()),
        (directory(2) == "release").then(|| "--release".into()),
        package().map(|package| format!("-p {package}")),
        Some(if directory(1) == "examples" { "--examples" } else { "--tests" }.into()),
        Some(format!("-- --exact {}", quoted(subject.name.split_once("::").map_or(subject.name, |(_, path)| path)))),
        env::args_os()
            .any(|word| word == "--ignored" || word == "--include-ignored")
            .then(|| "--include-ignored".into()),
    ];
    words.into_iter().flatten().collect::<Vec<String>>().join(" ")
}

/// As one word of a shell command.
pub(super) fn quoted(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "_-./:".contains(c)) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
