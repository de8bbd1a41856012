//! Random systems, driven by random scripts, do the same on any threads and placement.

use std::fs;

use deltacycle::WaveOptions;
use deltacycle::sim_model::{SimError, SimModel};

use super::random_system::{Dice, System, build};
use super::support::with_threads;

fn random_op(sim: &mut SimModel, system: &System, dice: &mut Dice) -> Result<(), SimError> {
    let (process, task) = (dice.pick(&system.processes), dice.pick(&system.tasks));
    let (time, priority) = (sim.current_time() + dice.below(50), dice.below(4) as i64 - 2);
    match dice.below(17) {
        0 => sim.disable_process(process),
        1 => system.processes.iter().for_each(|&process| sim.enable_process(process)),
        2 => sim.disable_task(task),
        3 => sim.enable_all_tasks(process),
        4 => sim.set_period(task, 1 + dice.below(20))?,
        5 => sim.write(&dice.pick(&system.messages), time),
        6 => sim.set_process_priority(process, priority),
        7 => sim.single_step()?,
        8 => sim.single_step_priority(priority)?,
        9..=11 => sim.step_until_priority(time, priority)?,
        12 if !system.designs.is_empty() => {
            sim.with_design(dice.pick(&system.designs), move |dut| dut.state.deposit(time))?
        }
        _ => sim.step_until(time)?,
    }
    Ok(())
}

/// All that can be seen of one run.
fn observe(seed: u64, threads: usize, place_at_random: bool) -> Vec<String> {
    let (mut sim, mut dice) = (with_threads(threads), Dice(seed));
    let system = build(&mut sim, &mut dice);
    let mut placer = Dice(!seed);
    for &process in system.processes.iter().filter(|_| place_at_random) {
        let placed = sim.place(process, placer.below(threads as u64) as usize);
        assert!(matches!(placed, Ok(()) | Err(SimError::SplitMessage { .. })));
    }
    let (mut seen, directory) = (Vec::new(), tempfile::tempdir().unwrap());
    sim.record_vcd(directory.path().join("run.vcd"), WaveOptions::new()).unwrap();
    for _ in 0..24 {
        let result = random_op(&mut sim, &system, &mut dice);
        seen.push(format!("{result:?} {:?}", (sim.current_time(), sim.next_task_time(), sim.next_priority())));
        if result.is_err() {
            system.mixers.iter().for_each(|&mixer| sim.model_mut(mixer).fails_from = u64::MAX);
            sim.initialize().unwrap();
        }
    }
    for &mixer in &system.mixers {
        let log = &sim.model(mixer).log;
        assert!(log.is_sorted_by(|earlier, later| earlier.0 < later.0), "seed {seed}: a task ran twice or late");
        seen.push(format!("{log:?}"));
    }
    seen.extend(system.messages.iter().map(|message| format!("{:?}", (sim.read(message), sim.stamp(message)))));
    let mut waveforms: Vec<_> = fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    waveforms.sort();
    for path in waveforms {
        seen.extend(fs::read_to_string(path).unwrap().split("\n#").map(str::to_owned));
        seen.push("end of file".into());
    }
    seen
}

/// `SIM_MODEL_SEEDS` asks for more systems.
#[test]
fn random_systems_do_the_same_on_any_threads() {
    let seeds = std::env::var("SIM_MODEL_SEEDS").map_or(40, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let expected = observe(seed, 1, false);
        for (threads, place_at_random) in [(2, false), (3, false), (8, false), (2, true), (4, true)] {
            let seen = observe(seed, threads, place_at_random);
            let difference = seen.iter().zip(&expected).find(|(seen, expected)| seen != expected);
            let case = format!("seed {seed}, {threads} threads, placed at random: {place_at_random}");
            assert_eq!((difference, seen.len()), (None, expected.len()), "{case}");
        }
    }
}
