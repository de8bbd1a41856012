//! Aggregates: between tasks, inside modules and in waveforms.

use deltacycle::prelude::*;
use deltacycle::{Error, ErrorKind};

use super::support::simulate;

#[test]
fn items_and_views_follow_the_aggregate() {
    simulate(async {
        let table = Aggregate::<String, u8>::new(9);
        let (item, view) = (table.item("a".into()), table.view());
        item.set(1);
        assert_eq!((item.prev(), item.get(), view.get("a"), view.get("b")), (9, 1, 1, 9));
        sleep(1).await;
        table.update("a".into(), |value| *value += 1);
        assert_eq!((table.prev("a"), item.get(), view.get("a")), (1, 2, 2));
    });
}

#[test]
fn changed_lasts_for_the_slot_but_an_equal_write_wakes_nobody() {
    simulate(async {
        let (table, signal) = (Aggregate::new(0), Signal::new(0));
        let write = |value| {
            table.set('a', value);
            signal.set(value);
        };
        write(1);
        let woken = spawn(any_of([table.change(), signal.change()]));
        sleep(0).await;
        write(1);
        assert!(table.changed() && signal.changed());
        sleep(1).await;
        assert!(!table.changed() && !signal.changed() && !woken.is_done());
        write(2);
        write(1);
        assert!(table.changed() && signal.changed());
        assert_eq!(woken.await.unwrap(), Some((0, ())));
    });
}

/// A table with two write ports, which are idle at key 0.
#[module]
struct Tags {
    clk: Input<bool>,
    write: [Input<u8>; 2],
    lookup: Input<u8>,
    owner: Output<u8>,
    #[init(7)]
    owners: Aggregate<u8, u8>,
}

#[module]
impl Tags {
    #[connect]
    fn show(&self) {
        self.owners.trace([5]);
    }

    fn claim(&self, port: u8) {
        let key = self.write[usize::from(port)].get();
        if key != 0 {
            self.owners.set(key, port);
        }
    }

    #[process(posedge(clk))]
    fn port0(&self) {
        self.claim(0);
    }

    #[process(posedge(clk))]
    fn port1(&self) {
        self.claim(1);
    }

    #[process(comb)]
    fn read(&self) {
        self.owner.set(self.owners.get(&self.lookup.get()));
    }
}

#[deltacycle::test]
async fn comb_logic_sees_a_key_that_a_clocked_process_writes_for_the_first_time(dut: &Instance<Tags>) {
    Clock::new(&dut.clk, 10).start();
    dut.lookup.set(200);
    dut.write[1].set(200);
    assert_eq!(dut.owner.get(), 7);
    dut.owners.change().await;
    assert_eq!((now(), dut.owner.get(), dut.owners.prev(&200)), (5, 1, 7));
    dut.owners.deposit(200, 3);
    assert_eq!(dut.owner.get(), 3);
}

/// Writes a pair of keys at each edge, and gives the dump.
fn write_keys(pairs: &'static [[u8; 2]]) -> Result<tempfile::NamedTempFile, Error> {
    let (kernel, dut, file) = (Kernel::new(), Instance::<Tags>::default(), tempfile::NamedTempFile::new().unwrap());
    kernel.elaborate("top", &dut)?;
    kernel.record_vcd(file.path(), WaveOptions::new())?;
    kernel.spawn_main(async move {
        Clock::new(&dut.clk, 10).start();
        for keys in pairs {
            dut.write.iter().zip(keys).for_each(|(port, &key)| port.set(key));
            dut.clk.posedge().await;
        }
        finish()
    });
    kernel.run().map(|_| file)
}

#[test]
fn two_values_for_one_key_in_one_delta_cycle_are_refused() {
    let error = write_keys(&[[40, 41], [42, 42]]).unwrap_err();
    assert_eq!((error.kind(), error.time()), (ErrorKind::MultipleDrivers, Some(15)));
    let text = error.to_string();
    assert!(["top.owners", "42", "top.port0", "top.port1"].iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn a_waveform_shows_the_contents_and_the_traced_keys() {
    let file = write_keys(&[[9, 0], [0, 5], [5, 0]]).unwrap();
    let mut dump = crate::waves::support::Dump::open(file.path());
    assert_eq!(dump.changes("top.owners[5]"), "0:00000111 15:00000001 25:00000000");
    let contents = dump.changes("top.owners").replace("\\040", " ");
    assert_eq!(contents, "0:{5: 7} 5:{5: 7, 9: 0} 15:{5: 1, 9: 0} 25:{5: 0, 9: 0}");
}
