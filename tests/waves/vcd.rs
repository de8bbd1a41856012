//! Dumps, read back with wellen.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use deltacycle::prelude::*;
use deltacycle::{ErrorKind, TimeUnit, Timescale};
use expect_test::expect;
use proptest::prelude::*;

use super::designs::{Chain, Glitchy, Zoo, record_hostile_names};
use super::support::{Dump, record, scratch_vcd};

#[test]
fn instances_are_scopes_and_connected_ports_are_one_variable() {
    let path = record(Instance::<Chain>::default(), WaveOptions::new(), async |dut| {
        dut.start();
        sleep(42).await;
    });
    let mut dump = Dump::open(path.as_ref().unwrap());
    assert_eq!(dump.names().len(), 13);
    assert_eq!(dump.signal("top.clk"), dump.signal("top.stage[1].clk"));
    assert_eq!(dump.signal("top.stage[0].full"), dump.signal("top.stage[1].en"));
    assert_eq!(dump.changes("top.rst_n"), "0:1");
    assert_eq!(dump.changes("top.stage[0].full"), "0:0 25:1 35:0");
    assert_eq!(dump.changes("top.stage[1].count"), "0:00000000 35:00000001");
    assert_eq!(dump.end(), 42);
}

#[test]
fn every_kind_of_value_reads_back() {
    let path = record(Instance::<Zoo>::default(), WaveOptions::new(), async |dut| {
        dut.note.trace_debug();
        dut.exercise().await;
    });
    let mut dump = Dump::open(path.as_ref().unwrap());
    let lines: String = dump.names().iter().map(|name| format!("{name}  {}\n", dump.changes(name))).collect();
    expect![[r#"
        top.bus  0:xxxx 10:10xz
        top.note  0:"" 10:"a $end\nb"
        top.packet.lanes[0]  0:00000000 10:00000001
        top.packet.lanes[1]  0:00000000 10:11001000
        top.packet.last  0:0 10:1
        top.packet.type  0:Idle 10:Load{rd:3,address:0x8000} 20:Jump(-1)
        top.pin  0:x 10:z
        top.real  0:0 10:1.5
        top.signed  0:0000000000000000 10:1111111111111110
        top.taps.0[0]  0:00000000
        top.taps.1[0]  0:0
        top.taps.2[0]  0:0
        top.taps.3[0]  0:Idle
        top.wide  0:0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 10:1000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000101
    "#]].assert_eq(&lines);
}

#[derive(Clone, Value)]
struct Stage {
    pc: Bits<4>,
    gain: f32,
    target: Option<u8>,
    write: Option<(bool, SignedBits<3>)>,
}

#[test]
fn an_optional_struct_has_a_variable_for_each_field() {
    let path = record(Signal::<(Option<Stage>, bool)>::default(), WaveOptions::new(), async |top| {
        let blank = Stage { pc: bits!(0), gain: 0.0, target: None, write: None };
        let full = Stage { pc: bits!(5), gain: 0.5, target: Some(9), write: Some((true, signed_bits!(-2))) };
        for stage in [Some(blank), Some(full), None] {
            sleep(10).await;
            top.set((stage, true));
        }
    });
    let mut dump = Dump::open(path.as_ref().unwrap());
    let lines: String = dump.names().iter().map(|name| format!("{name}  {}\n", dump.changes(name))).collect();
    expect![[r#"
        top.0.gain  0:NaN 10:0 20:0.5 30:NaN
        top.0.is_some  0:0 10:1 30:0
        top.0.pc  0:xxxx 10:0000 20:0101 30:xxxx
        top.0.target  0:- 10:None 20:Some(9) 30:-
        top.0.write.0  0:x 20:1 30:x
        top.0.write.1  0:xxx 20:110 30:xxx
        top.0.write.is_some  0:x 10:0 20:1 30:x
        top.1  0:0 10:1
    "#]]
    .assert_eq(&lines);
}

#[module]
struct Widths {
    a: Input<Bits<1>>,
    b: Input<Bits<9>>,
    c: Input<Bits<33>>,
    d: Input<u64>,
    e: Input<(Bits<7>, u128, i64)>,
}

#[module]
impl Widths {}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Long enough to go round the writer's buffer.
    #[test]
    fn random_values_read_back(values in prop::collection::vec((any::<u128>(), 0..128_u32).prop_map(|(bits, shift)| bits >> shift), 900)) {
        let stimulus = values.clone();
        let path = record(Instance::<Widths>::default(), WaveOptions::new(), async move |dut| {
            for value in stimulus {
                let word = value as u64;
                dut.a.set(Value::from_word(word));
                dut.b.set(Value::from_word(word));
                dut.c.set(Value::from_word(word));
                dut.d.set(word);
                dut.e.set((Value::from_word(word), value, word as i64));
                sleep(1).await;
            }
        });
        let mut dump = Dump::open(path.as_ref().unwrap());
        for (name, width) in [("a", 1), ("b", 9), ("c", 33), ("d", 64), ("e.0", 7), ("e.1", 128), ("e.2", 64)] {
            let mut expected: Vec<_> = values.iter().map(|value| value & u128::MAX >> (128 - width)).enumerate().collect();
            expected.dedup_by_key(|(_, value)| *value);
            let expected: Vec<_> = expected.iter().map(|(time, value)| format!("{time}:{value:0width$b}")).collect();
            prop_assert_eq!(dump.changes(&format!("top.{name}")), expected.join(" "));
        }
    }
}

#[test]
fn no_name_corrupts_the_file() {
    let path = scratch_vcd();
    record_hostile_names(&path);
    let mut dump = Dump::open(&path);
    let lines: String = dump.names().iter().map(|name| format!("{name}  {}\n", dump.changes(name))).collect();
    expect![[r#"
        signals.Fifo<u8,_4>  0:00000011 10:00000100
        signals._  0:00001000 10:00001001
        signals._-dash  0:00001011 10:00001100
        signals._end  0:00000010 10:00000011
        signals.a(b)  0:00000100 10:00000101
        signals.a_b  0:00000101 10:00000110
        signals.twin  0:00000110 10:00000111
        signals.twin~2  0:00000111 10:00001000
        signals.two_words  0:00000001 10:00000010
        signals.type  0:00000000 10:00000001
        signals.x__5  0:00001010 10:00001011
        signals.z_u00e4hler  0:00001001 10:00001010
    "#]]
    .assert_eq(&lines);
}

#[test]
fn a_glitch_shows_only_when_deltas_are_spread() {
    let (kernel, dut) = (Kernel::new(), Instance::<Glitchy>::default());
    let (settled, spread) = (scratch_vcd(), scratch_vcd());
    kernel.set_timescale(Timescale::new(10, TimeUnit::Us));
    kernel.record_vcd(&settled, WaveOptions::new()).unwrap();
    kernel.record_vcd(&spread, WaveOptions::new().spread_deltas()).unwrap();
    kernel.elaborate("top", &dut).unwrap();
    kernel.spawn_main(async move { _ = Clock::new(&dut.clk, 10).start() });
    kernel.run_to(Limit::until(11)).unwrap();
    let (mut settled, mut spread) = (Dump::open(&settled), Dump::open(&spread));
    assert_eq!(settled.changes("top.differs"), "0:0");
    assert_eq!(settled.changes("top.late"), "0:0 5:1");
    assert_eq!(spread.changes("top.clk"), "0:0 5000:1 10000:0");
    assert_eq!(spread.changes("top.differs"), "0:0 5001:1 5002:0");
    let timescale = |dump: &Dump| dump.0.hierarchy().timescale().map(|scale| (scale.factor, scale.unit));
    assert_eq!(timescale(&settled), Some((10, wellen::TimescaleUnit::MicroSeconds)));
    assert_eq!(timescale(&spread), Some((10, wellen::TimescaleUnit::NanoSeconds)));
}

/// A kernel that counts for ever, unless `limit` is reached, which is a panic.
fn counting(limit: u64) -> Kernel {
    let (kernel, count) = (Kernel::new(), Signal::new(0_u64));
    kernel.elaborate("count", &count).unwrap();
    kernel.spawn_main(async move {
        loop {
            sleep(1).await;
            count.set(now());
            assert!(now() < limit);
        }
    });
    kernel
}

#[test]
fn the_file_is_complete_at_a_pause_and_after_a_panic() {
    let (kernel, path, late) = (counting(5), scratch_vcd(), scratch_vcd());
    kernel.record_vcd(&path, WaveOptions::new()).unwrap();
    kernel.run_to(Limit::until(3)).unwrap();
    assert_eq!(Dump::open(&path).end(), 2);
    kernel.record_vcd(&late, WaveOptions::new()).unwrap();
    assert_eq!(kernel.run().unwrap_err().kind(), ErrorKind::Panic);
    assert!(Dump::open(&path).changes("signals.count").ends_with(&format!(" 5:{:064b}", 5)));
    assert!(Dump::open(&late).changes("signals.count").starts_with(&format!("2:{:064b} 3:", 2)));
}

#[test]
fn a_kernel_with_nothing_to_do_still_has_values() {
    let (kernel, path) = (Kernel::new(), scratch_vcd());
    kernel.elaborate("idle", &Signal::new(true)).unwrap();
    kernel.record_vcd(&path, WaveOptions::new()).unwrap();
    kernel.run().unwrap();
    assert_eq!(Dump::open(&path).changes("signals.idle"), "0:1");
}

#[test]
fn a_path_that_cannot_be_written_is_refused_at_once() {
    let error = counting(5).record_vcd("no/such/directory.vcd", WaveOptions::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Waveform);
    assert!(error.to_string().starts_with("cannot write the waveform `no/such/directory.vcd`: "), "{error}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_the_run() {
    let kernel = counting(u64::MAX);
    kernel.record_vcd("/dev/full", WaveOptions::new()).unwrap();
    expect![[r#"
        cannot write the waveform `/dev/full`: No space left on device (os error 28)
          fix: free some space, or record fewer signals or a shorter time"#]]
    .assert_eq(&kernel.run().unwrap_err().to_string());
}

/// Takes this many bytes, and keeps the sizes of the writes.
struct Rationed(usize, Rc<RefCell<Vec<usize>>>);

impl Write for Rationed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        self.1.borrow_mut().push(bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_writer_is_fed_as_the_run_goes_and_its_failure_ends_an_endless_run() {
    let (kernel, writes) = (counting(u64::MAX), Rc::default());
    kernel.record_vcd_to(Rationed(600_000, Rc::clone(&writes)), WaveOptions::new()).unwrap();
    assert_eq!(kernel.run().unwrap_err().kind(), ErrorKind::Waveform);
    assert!(writes.borrow().len() >= 5, "{writes:?}");
}

#[test]
fn losing_the_last_bytes_is_an_error_too() {
    let kernel = counting(u64::MAX);
    kernel.record_vcd_to(Rationed(200, Rc::default()), WaveOptions::new()).unwrap();
    assert_eq!(kernel.run_to(Limit::until(100)).unwrap_err().kind(), ErrorKind::Waveform);
}
