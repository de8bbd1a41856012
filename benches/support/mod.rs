//! What the benchmarks that print their own figures share.

use std::process::Command;
use std::time::{Duration, Instant};

/// Runs the benchmark that the command line names. With none named, each runs in a process of its own, so that its
/// peak memory is its own.
pub fn run_chosen(benchmarks: &[(&str, fn())]) {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, benchmark) in benchmarks {
        match &wanted {
            Some(wanted) if wanted == name => benchmark(),
            Some(_) => {}
            None => assert!(Command::new(std::env::current_exe().unwrap()).arg(name).status().unwrap().success()),
        }
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let (start, result) = (Instant::now(), work());
    (start.elapsed(), result)
}

/// Needs Linux.
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    kibibytes.map_or("unknown".into(), |kibibytes: f64| format!("{:.1} MB", kibibytes * 1024.0 / 1e6))
}
