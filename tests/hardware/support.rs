//! Runs that are meant to fail, and waveforms as lists of changes.

use deltacycle::prelude::*;
use deltacycle::{Error, Module, WaveOptions};

/// Elaborates `module` as `top` and runs `body` on it, to its end.
pub fn simulate<M: Module>(module: M, body: impl AsyncFnOnce(&Instance<M>) + 'static) -> Result<(), Error> {
    simulate_in(&Kernel::new(), module, body)
}

fn simulate_in<M: Module>(
    kernel: &Kernel,
    module: M,
    body: impl AsyncFnOnce(&Instance<M>) + 'static,
) -> Result<(), Error> {
    let top = Instance::new(module);
    kernel.elaborate("top", &top)?;
    let _entered = kernel.enter();
    let main = spawn(async move {
        body(&top).await;
        finish()
    });
    drop(main);
    assert_eq!(kernel.run_to(Limit::until(100_000))?, deltacycle::KernelState::Finished);
    Ok(())
}

/// The message of a run that fails, with `FILE` for each place in a test's source.
pub fn failure<M: Module>(module: M, body: impl AsyncFnOnce(&Instance<M>) + 'static) -> String {
    without_places(&simulate(module, body).unwrap_err())
}

pub fn without_places(error: &Error) -> String {
    let text = error.to_string().replace('\\', "/");
    let mut parts = text.split("tests/hardware/");
    let first = parts.next().unwrap().to_owned();
    let is_place = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
    parts.fold(first, |text, part| text + "FILE" + part.trim_start_matches(is_place))
}

/// Every variable in the run's VCD, as an independent reader sees it: `name: value@time ...`.
pub fn waveform<M: Module>(module: M, body: impl AsyncFnOnce(&Instance<M>) + 'static) -> String {
    let (kernel, folder) = (Kernel::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("run.vcd");
    kernel.record_vcd(&path, WaveOptions::new()).unwrap();
    simulate_in(&kernel, module, body).unwrap();
    let mut wave = wellen::simple::read(&path).unwrap();
    let names: Vec<_> = wave
        .hierarchy()
        .all_vars()
        .map(|var| &wave.hierarchy()[var])
        .map(|var| (var.full_name(wave.hierarchy()), var.signal_ref()))
        .collect();
    wave.load_signals(&names.iter().map(|name| name.1).collect::<Vec<_>>());
    let line = |(name, signal)| {
        let changes = wave.get_signal(signal).unwrap().iter_changes();
        let changes = changes.map(|(index, value)| format!(" {value}@{}", wave.time_table()[index as usize]));
        format!("{name}:{}\n", changes.collect::<String>())
    };
    names.into_iter().map(line).collect()
}
