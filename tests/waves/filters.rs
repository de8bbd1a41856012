//! Choosing signals and times.

use deltacycle::Error;
use deltacycle::prelude::*;
use expect_test::expect;

use super::designs::Chain;
use super::support::{Dump, record, tidy};

/// Calls `read` with the dump of the first 100 ticks.
fn dumped<T>(options: WaveOptions, read: impl FnOnce(&mut Dump) -> T) -> Result<T, Error> {
    let path = record(Instance::<Chain>::default(), options, async |dut| {
        dut.start();
        sleep(100).await;
    })?;
    Ok(read(&mut Dump::open(&path)))
}

#[test]
fn paths_and_depth_choose_signals() {
    let names = |options| dumped(options, |dump| dump.names().join(" ").replace("top.", "")).unwrap();
    let all = WaveOptions::new;
    assert_eq!(names(all().depth(1)), "carry clk rst_n");
    assert_eq!(names(all().include("top.*.count").include("top.clk")), "clk stage[0].count stage[1].count");
    assert_eq!(names(all().exclude("top.stage").exclude("top.c*")), "rst_n");
    assert_eq!(
        names(all().include("top.stage[1]").depth(1).exclude("top.*.*n")),
        "stage[1].clk stage[1].count stage[1].full"
    );
}

#[bundle]
struct Link {
    valid: Output<bool>,
}

#[module]
struct Sender {
    link: Link,
    inner: [Instance<Leaf>; 1],
}

#[module]
impl Sender {}

#[module]
struct Leaf {
    bit: Signal<bool>,
}

#[module]
impl Leaf {}

#[test]
fn a_bundle_is_not_a_level() {
    let path = record(Instance::<Sender>::default(), WaveOptions::new().depth(1), async |_| {}).unwrap();
    assert_eq!(Dump::open(&path).names(), ["top.link.valid"]);
}

#[test]
fn a_window_starts_and_stops_on_time_even_between_slots() {
    let window = |options| dumped(options, |dump| (dump.changes("top.stage[0].full"), dump.end())).unwrap();
    assert_eq!(window(WaveOptions::new().during(27..65)), ("27:1 35:0".into(), 65));
    assert_eq!(window(WaveOptions::new().during(25..=65)), ("25:1 35:0 65:1".into(), 66));
    assert_eq!(window(WaveOptions::new().during(26..28)), ("26:1".into(), 28));
    assert_eq!(window(WaveOptions::new().during(70..)), ("70:1 75:0".into(), 100));
    assert_eq!(window(WaveOptions::new().during(..30)), ("0:0 25:1".into(), 30));
}

#[test]
fn options_that_would_lose_the_waveform_are_errors() {
    let refused = [
        WaveOptions::new().include("top.stage[1].cuont"),
        WaveOptions::new().exclude("stage"),
        WaveOptions::new().depth(0),
        WaveOptions::new().during(50..50),
        WaveOptions::new().signal(&Signal::new(0_u8)),
    ];
    let errors = refused.map(|options| dumped(options, |_| ()).unwrap_err().to_string());
    let unnamed = record((), WaveOptions::new(), async |()| {}).unwrap_err();
    expect![[r#"
        the waveform's path `top.stage[1].cuont` matches no signal
          the design has `top.stage[1].clk`, `top.stage[1].rst_n`, `top.stage[1].en`, `top.stage[1].full`, `top.stage[1].count`
          fix: give the whole dotted path from the top; `*` stands for any part of one name
        the waveform's path `stage` matches no signal
          the design has `top`
          fix: give the whole dotted path from the top; `*` stands for any part of one name
        the waveform would be empty: its options leave no signal
          fix: exclude less, give a depth of at least 1, or call `trace_debug` on opaque signals
        the waveform would be empty: no time is in 50..50
          fix: give `during` a range that starts before it ends
        a signal cannot be in a waveform, because this kernel has no name for it
          it was made at tests/waves/filters.rs
          fix: make it a field of a module, or name it with `Kernel::elaborate` before the run
        the waveform would be empty: no signal has a name
          fix: name a module or a signal with `Kernel::elaborate` before the run
    "#]].assert_eq(&tidy(&format!("{}\n{unnamed}", errors.join("\n"))));
}
