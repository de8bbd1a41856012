//! The report of a failing test.
//!
//! Recording takes nets off the kernel's fast path, so a test first runs with nothing watching. If it fails it is run
//! again with a recorder, and the two endings are compared. Under `DELTACYCLE_WAVES` the first run is the recorded one.

mod directory;
mod evidence;
mod files;
mod page;
mod panics;
mod watch;

use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use evidence::Evidence;
use files::Files;
use page::Waves;
pub(super) use watch::{Ending, Watch, catching};

use crate::kernel::{Error, ErrorKind};

/// A replay that takes this long, and this many times as long as the first run, is stuck on something outside it.
const PATIENCE: (Duration, u32) = (Duration::from_secs(10), 100);
/// More than any test thread is likely to have been given. Only the part that is used costs memory.
const REPLAY_STACK: usize = 256 << 20;

/// The test that a report is about.
pub(super) struct Subject {
    /// Its module path, from the crate's name on.
    pub name: &'static str,
    pub seed: u64,
    /// Only the first seed of a sweep gets the waveform that the user asked for.
    pub is_first_seed: bool,
    pub should_panic: bool,
}

/// Calls `simulate`, and gives the report if that fails, with the lines that `look_further` then finds.
pub(super) fn investigate(
    subject: &Subject,
    simulate: impl Fn(&Watch) -> Ending + Send + 'static,
    look_further: impl FnOnce() -> Vec<String>,
) -> Result<(), String> {
    let requested = Files::requested(subject.name).filter(|_| subject.is_first_seed);
    let started = Instant::now();
    let ending = simulate(&requested.clone().map_or(Watch::Unwatched, Watch::Recorded));
    let elapsed = started.elapsed();
    let files = Files::of_failure(subject.name);
    files.remove();
    let mut evidence = match ending {
        Err(evidence) if !subject.should_panic => evidence,
        expected => {
            if let Some(files) = requested.filter(|files| files.vcd.exists()) {
                // Past the test runner's capture, which hides what passing tests print.
                _ = std::io::stderr().write_all(format!("waveform: {}\n", files.vcd.display()).as_bytes());
            }
            return expected.map_err(|evidence| page::cause_only(&evidence));
        }
    };
    let findings = look_further();
    let waves = match (evidence.waves.take(), evidence.error.time()) {
        (Some(waves), _) => waves,
        (None, Some(time)) if !evidence.values.is_empty() && evidence.error.kind() != ErrorKind::Waveform => {
            eprintln!("(running the test again to record its waveform, so anything it prints is repeated)");
            let watch = Watch::Replay { files: files.clone(), time };
            let second = in_own_thread(subject.name, PATIENCE.0 + elapsed * PATIENCE.1, move || simulate(&watch));
            compare(&mut evidence, second).unwrap_or_else(|difference| {
                files.remove();
                Waves::Diverged(difference)
            })
        }
        (None, _) => Waves::Absent,
    };
    Err(page::report(subject, &evidence, &findings, &waves))
}

/// The last lines of a report, for a failure that has no waveform.
pub(super) fn how_to_replay(subject: &Subject) -> String {
    page::next_steps(subject, &Waves::Absent)
}

/// A thread starts with fresh thread-locals, as the first run did, and can be left behind if it never ends.
fn in_own_thread(
    name: &str,
    patience: Duration,
    replay: impl FnOnce() -> Ending + Send + 'static,
) -> Result<Ending, String> {
    let (sender, receiver) = mpsc::channel();
    let name = std::thread::current().name().unwrap_or(name).to_owned();
    let thread = std::thread::Builder::new().name(name).stack_size(REPLAY_STACK);
    thread.spawn(move || _ = sender.send(replay())).map_err(|error| format!("could not be started ({error})"))?;
    receiver.recv_timeout(patience).map_err(|_| "never ended".into())
}

/// The replay's waveform, or what the replay did if that was not the same. `first` gains its fuller chains.
fn compare(first: &mut Evidence, second: Result<Ending, String>) -> Result<Waves, String> {
    let Err(second) = second? else { return Err("passed".into()) };
    let gist = |error: &Error| error.summary().split_whitespace().collect::<Vec<_>>().join(" ");
    let when = second.error.time().map_or("before it started".into(), |time| format!("at time {time}"));
    if first.error.to_string() == second.error.to_string() && first.panic == second.panic {
        let Evidence { waves, chains, fingerprint, .. } = *second;
        let waves = waves.filter(|_| first.fingerprint == fingerprint);
        waves.inspect(|_| first.chains = chains).ok_or("ended with other values on its signals".into())
    } else if second.error.kind() == ErrorKind::Timeout && first.error.kind() != ErrorKind::Timeout {
        Err("went on past that time".into())
    } else {
        Err(format!("failed in another way, {when}: {}", gist(&second.error)))
    }
}
