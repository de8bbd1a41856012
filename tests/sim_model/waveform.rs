//! The one VCD of a whole system, as an independent reader sees it.

use std::fs;
use std::path::Path;

use deltacycle::prelude::*;
use deltacycle::sim_model::{SimError, SimModel, from_fn};
use deltacycle::{TimeUnit, Timescale, WaveOptions};
use expect_test::expect;

use super::designs::chip;
use super::support::{on_any_threads, periodic, with_threads};

/// A line for each variable, with its changes.
fn changes(path: &Path) -> String {
    let mut wave = wellen::simple::read(path).unwrap();
    let hierarchy = wave.hierarchy();
    let vars: Vec<_> = hierarchy
        .all_vars()
        .map(|var| &hierarchy[var])
        .map(|var| (var.full_name(hierarchy), var.signal_ref()))
        .collect();
    wave.load_signals(&vars.iter().map(|var| var.1).collect::<Vec<_>>());
    let line = |(name, signal): &(String, _)| {
        let change = |(index, value): (u32, _)| {
            let text = format!("{value}");
            let text = u64::from_str_radix(&text, 2).map_or(text, |number| number.to_string());
            format!(" {}:{text}", wave.time_table()[index as usize])
        };
        format!("{name}{}\n", wave.get_signal(*signal).unwrap().iter_changes().map(change).collect::<String>())
    };
    vars.iter().map(line).collect()
}

#[derive(Clone, Copy, Value)]
struct Reading {
    volts: f64,
    valid: bool,
}

fn system(sim: &mut SimModel) {
    let (host, task) = periodic(sim, "host", 12);
    let chip = chip(sim, "chip");
    let reading = sim.add_message(host, "reading", Reading { volts: 0.0, valid: false });
    let (tx, _) = sim.add_link(host, chip.process, "time", 4).unwrap();
    let model = from_fn(move |cx| {
        cx.write(&reading, Reading { volts: -1.0, valid: false })?;
        cx.write(&reading, Reading { volts: cx.now() as f64 + 0.5, valid: cx.now() > 0 })?;
        Ok(cx.send(&tx, cx.now())?)
    });
    sim.add_model(task, "sensor", model);
}

#[test]
fn messages_links_and_designs_share_one_file() {
    on_any_threads(|mut sim| {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("system.vcd");
        sim.record_vcd(&path, WaveOptions::new()).unwrap();
        sim.set_timescale(Timescale::new(10, TimeUnit::Us));
        system(&mut sim);
        sim.initialize().unwrap();
        sim.step_until(26).unwrap();
        expect![[r#"
            host.time 0:0 12:12 24:24
            host.reading.volts 0:0.5 12:12.5 24:24.5
            host.reading.valid 0:0 12:1
            chip.step 0:1
            chip.total 0:0 5:1 15:2 25:3
            chip.dut.clk 0:0 5:1 10:0 15:1 20:0 25:1
            chip.dut.step 0:1
            chip.dut.total 0:0 5:1 15:2 25:3
        "#]]
        .assert_eq(&changes(&path));
        assert!(fs::read_to_string(&path).unwrap().contains("$timescale 10 us"));
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 1);
    });
}

#[test]
fn options_choose_signals_and_times() {
    on_any_threads(|mut sim| {
        let file = tempfile::NamedTempFile::new().unwrap();
        system(&mut sim);
        let options = WaveOptions::new().include("host.time").include("*.dut").exclude("chip.dut.clk").during(18..36);
        sim.record_vcd(file.path(), options).unwrap();
        [10, 60].into_iter().for_each(|time| sim.step_until(time).unwrap());
        expect![[r#"
            host.time 18:12 24:24
            chip.dut.step 18:1
            chip.dut.total 18:2 25:3 35:4
        "#]]
        .assert_eq(&changes(file.path()));
    });
}

#[test]
fn a_restart_or_a_new_part_goes_on_in_another_file() {
    let (mut sim, directory) = (with_threads(2), tempfile::tempdir().unwrap());
    let first = chip(&mut sim, "a");
    sim.step_until(10).unwrap();
    sim.record_vcd(directory.path().join("run.vcd"), WaveOptions::new().include("*.total")).unwrap();
    sim.step_until(20).unwrap();
    chip(&mut sim, "b");
    sim.step_until(30).unwrap();
    sim.initialize().unwrap();
    sim.step_until(7).unwrap();
    sim.write(&first.total, 99);
    sim.step_until(10).unwrap();
    let files = ["run.vcd", "run.2.vcd", "run.3.vcd"].map(|name| changes(&directory.path().join(name)));
    expect![[r#"
        a.total 10:1 15:2

        a.total 20:2 25:3
        b.total 20:0 26:1

        a.total 0:0 5:1 8:99
        b.total 0:0 5:1
    "#]]
    .assert_eq(&files.join("\n"));
}

#[test]
fn a_long_run_is_streamed_and_ends_at_its_failure() {
    let runs = [1, 2, 3].map(|threads| {
        let (mut sim, file) = (with_threads(threads), tempfile::NamedTempFile::new().unwrap());
        for (name, period) in [("dense", 1), ("sparse", 1000), ("after", 2)] {
            let (process, task) = periodic(&mut sim, name, period);
            let (message, path) = (sim.add_message(process, "time", [0; 8]), file.path().to_owned());
            let model = from_fn(move |cx| {
                cx.write(&message, [cx.now(), 0, 0, 0, 0, 0, 0, 0])?;
                let ends = name == "dense" && cx.now() == 30_000;
                if ends { Err(fs::metadata(&path)?.len().to_string().into()) } else { Ok(()) }
            });
            sim.add_model(task, "write", model);
        }
        sim.record_vcd(file.path(), WaveOptions::new()).unwrap();
        let SimError::Failed { error, .. } = sim.step_until(u64::MAX).unwrap_err() else { panic!() };
        assert!(error.to_string().parse::<u64>().unwrap() > 100_000, "most is written before the step ends");
        fs::read_to_string(file.path()).unwrap()
    });
    assert!(runs[0].ends_with("#30000\nb111010100110000 !\n"), "only `dense` ran at the failure");
    assert!(runs[1] == runs[0] && runs[2] == runs[0]);
}

#[test]
fn a_waveform_that_cannot_be_had_is_an_error() {
    let (mut sim, directory) = (with_threads(2), tempfile::tempdir().unwrap());
    let path = directory.path().join("run.vcd");
    let mut errors = vec![
        sim.record_vcd("no/such/run.vcd", WaveOptions::new()),
        sim.record_vcd(&path, WaveOptions::new().spread_deltas()),
        sim.record_vcd(&path, WaveOptions::new().during(5..5)),
        sim.record_vcd(&path, WaveOptions::new().include("chip.dut.totl")).and_then(|()| sim.step_until(10)),
    ];
    system(&mut sim);
    errors.push(sim.step_until(10));
    let errors: Vec<_> = errors.into_iter().map(|result| result.unwrap_err().to_string()).collect();
    assert!(errors[0].starts_with("cannot write the waveform `no/such/run.vcd`"));
    expect![[r#"
        the waveform of a whole system cannot spread deltas: each design has its own
          fix: call `record_vcd` on `Kernel::current()` as the design is bound, for a file of that design alone
        the waveform would be empty: no time is in 5..5
          fix: give `during` a range that starts before it ends
        the waveform would be empty: the simulation has no message, link or design
          fix: have the models write messages
        the waveform's path `chip.dut.totl` matches no signal
          the design has `chip.dut.clk`, `chip.dut.step`, `chip.dut.total`
          fix: give the whole dotted path from the top; `*` stands for any part of one name"#]]
    .assert_eq(&errors[1..].join("\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_that_fails_ends_an_endless_step() {
    use std::io::Read;
    use std::os::fd::AsRawFd;

    on_any_threads(|mut sim| {
        let (mut reader, writer) = std::io::pipe().unwrap();
        system(&mut sim);
        sim.record_vcd(format!("/proc/self/fd/{}", writer.as_raw_fd()), WaveOptions::new()).unwrap();
        let reads_a_little = std::thread::spawn(move || reader.read_exact(&mut [0; 4096]).unwrap());
        assert!(matches!(sim.step_until(u64::MAX), Err(SimError::Waveform { .. })));
        assert!(matches!(sim.step_until(u64::MAX), Err(SimError::NeedsRestart { .. })));
        reads_a_little.join().unwrap();
    });
}
