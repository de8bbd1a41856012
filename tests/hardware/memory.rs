//! `Memory`: ports, masks, bounds, size and traces.

use std::collections::HashMap;

use deltacycle::prelude::*;
use expect_test::expect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::support::{failure, simulate, waveform};

/// An address, a mask and data.
type Write = Option<(u64, u8, u8)>;

/// Two write ports, the first of which writes twice; a registered and a combinational read port.
#[module]
struct Ram {
    #[param]
    depth: usize,
    clk: Input<bool>,
    a: [Input<Write>; 2],
    b: Input<Write>,
    address: Input<u64>,
    registered: Output<u8>,
    direct: Output<u8>,
    #[init(Memory::new(depth))]
    words: Memory<u8>,
}

#[module]
impl Ram {
    fn write(&self, write: Write) {
        match write {
            Some((address, 0xff, data)) => self.words.set(address, data),
            Some((address, mask, data)) => self.words.update(address, |word| *word = *word & !mask | data & mask),
            None => {}
        }
    }

    #[process(posedge(clk))]
    fn port_a(&self) {
        self.a.iter().for_each(|write| self.write(write.get()));
        self.registered.set(self.words.get(self.address.get()));
    }

    #[process(posedge(clk))]
    fn port_b(&self) {
        self.write(self.b.get());
    }

    #[process(comb)]
    fn read(&self) {
        self.direct.set(self.words.get(self.address.get()));
    }
}

async fn cycle(ram: &Ram, writes: [Write; 3]) {
    ram.clk.set(false);
    [&ram.a[0], &ram.a[1], &ram.b].into_iter().zip(writes).for_each(|(port, write)| port.set(write));
    sleep(1).await;
    ram.clk.set(true);
    sleep(0).await;
}

fn write(addresses: [u64; 2]) -> impl Strategy<Value = Write> {
    proptest::option::of((proptest::sample::select(addresses.to_vec()), prop_oneof![Just(0xff), any::<u8>()], 0..4u8))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn dense_and_sparse_memories_agree_with_a_map(
        depth in prop_oneof![Just(1000), Just(usize::MAX)],
        cycles in proptest::collection::vec((write([0, 999]), write([0, 999]), write([1, 500]), 0..4usize), 1..30),
    ) {
        simulate(Ram::new(depth), async move |ram| {
            let mut model = HashMap::<u64, u8>::new();
            for (a0, a1, b, read) in cycles {
                let (read, before) = ([0, 1, 500, 999][read], model.clone());
                for (address, mask, data) in [a0, a1, b].into_iter().flatten() {
                    let word = model.entry(address).or_default();
                    *word = *word & !mask | data & mask;
                }
                ram.address.set(read);
                cycle(ram, [a0, a1, b]).await;
                let [old, new] = [&before, &model].map(|model| model.get(&read).copied().unwrap_or(0));
                assert_eq!((ram.registered.get(), ram.words.prev(read)), (old, old));
                assert_eq!((ram.direct.get(), ram.words.get(read)), (new, new));
            }
        })
        .unwrap();
    }
}

#[deltacycle::test(dut = Ram::new(4))]
async fn ports_may_agree_on_a_word_and_only_their_last_writes_count(ram: &Instance<Ram>) {
    cycle(ram, [Some((2, 0xff, 1)), Some((2, 0xff, 7)), Some((2, 0xff, 7))]).await;
    assert_eq!(ram.words.get(2), 7);
}

#[test]
fn ports_that_disagree_are_named() {
    // One of them writes what the word holds already.
    let clash = async |ram: &Instance<Ram>| cycle(ram, [Some((3, 0xff, 0)), None, Some((3, 0x0f, 2))]).await;
    expect![[r#"
        two processes wrote different values to word 3 (0x3) of `top.words` at once
          at time 1
          process `top.port_a` (FILE) wrote it at FILE
          process `top.port_b` (FILE) wrote it at FILE
          fix: keep the ports apart, or write both from one process, where the last `set` wins"#]]
    .assert_eq(&failure(Ram::new(4), clash));
}

#[test]
fn an_address_out_of_bounds_gives_path_time_and_line() {
    let write = failure(Ram::new(16), async |ram| cycle(ram, [None, None, Some((16, 0xff, 0))]).await);
    let negative = failure(Ram::new(1 << 30), async |ram| _ = ram.words.get(-1));
    let wide = failure(Ram::new(usize::MAX), async |ram| ram.words.deposit(Bits::<65>::wrapping(1u128 << 64), 0));
    expect![[r#"
        `top.words` was written at address 16 (0x10), which is out of bounds
          at time 1, in process `top.port_b`, at FILE
          it has 16 (0x10) words
          fix: addresses start at 0 and count words: check or mask the address first, or deepen the memory
        `top.words` was read at address -1, which is out of bounds
          at time 0, in task `Task-0`, at FILE
          it has 1073741824 (0x40000000) words
          fix: addresses start at 0 and count words: check or mask the address first, or deepen the memory
        `top.words` was written at address 18446744073709551616 (0x10000000000000000), which is out of bounds
          at time 0, in task `Task-0`, at FILE
          it has 18446744073709551615 (0xffffffffffffffff) words
          fix: addresses start at 0 and count words: check or mask the address first, or deepen the memory"#]]
    .assert_eq(&[write, negative, wide].join("\n"));
}

#[test]
fn a_task_may_not_set_what_processes_write() {
    let message = failure(Ram::new(4), async |ram| {
        ram.words.set(0, 1);
        cycle(ram, [Some((1, 0xff, 1)), None, None]).await;
    });
    expect![[r#"
        `top.words` has two drivers
          at time 1, in process `top.port_a`, at FILE
          first: a task's `set` (FILE)
          second: process `top.port_a` (FILE)
          fix: a task overrides a process's signal with `deposit` or `force`; a start value goes in `#[init]`"#]]
    .assert_eq(&message);
    let message = failure(Ram::new(4), async |ram| {
        cycle(ram, [Some((1, 0xff, 1)), None, None]).await;
        ram.words.set(0, 1);
    });
    assert!(message.starts_with("`top.words` has two drivers"), "{message}");
}

#[module]
struct Latches {
    #[init(Memory::new(2))]
    words: Memory<u8>,
}

#[module]
impl Latches {
    #[process(comb)]
    fn write(&self) {
        self.words.set(0, 1);
    }
}

#[test]
fn comb_logic_may_not_write() {
    expect![[r#"
        a `comb` process wrote the memory `top.words`
          at time 0, in process `top.write`, at FILE
          fix: write a memory from a clocked or async process; `comb` logic drives an array of `Signal`s"#]]
    .assert_eq(&failure(Latches::new(), async |_| {}));
}

#[deltacycle::test(dut = Ram::new(4))]
async fn a_deposit_shows_at_once_and_lasts_until_the_next_write(ram: &Instance<Ram>) {
    cycle(ram, [Some((0, 0xff, 1)), None, None]).await;
    ram.words.deposit(0, 0x50);
    assert_eq!((ram.direct.get(), ram.words.prev(0)), (0x50, 0));
    cycle(ram, [Some((0, 0x0f, 3)), None, None]).await;
    assert_eq!((ram.direct.get(), ram.words.prev(0)), (0x53, 0x50));
    sleep(1).await;
    assert_eq!(ram.words.prev(0), 0x53);
}

#[deltacycle::test(dut = Ram::new(4))]
async fn waits_see_only_writes_that_alter_a_word(ram: &Instance<Ram>) {
    let (change, nine) = (ram.words.change(), ram.words.pred(|words| words.get(1) == 9));
    let change = spawn(async { (change.await, now()).1 });
    let nine = spawn(async { (nine.await, now()).1 });
    cycle(ram, [Some((1, 0xff, 5)), Some((1, 0xff, 0)), None]).await;
    ram.words.deposit(1, 0);
    assert!(!ram.words.changed());
    cycle(ram, [Some((1, 0xff, 5)), None, None]).await;
    assert!(ram.words.changed());
    sleep(1).await;
    ram.words.deposit(1, 9);
    assert_eq!((change.await.unwrap(), nine.await.unwrap()), (2, 3));
}

#[module]
struct Bulk {
    clk: Input<bool>,
    #[init(Memory::filled(50_000, [1, 2]))]
    words: Memory<[u64; 2]>,
}

#[module]
impl Bulk {
    #[process]
    async fn add_to_each_lane(&self) {
        self.clk.posedge().await;
        for lane in 0..2 {
            (0..self.words.depth()).for_each(|address| self.words.update(address, |word| word[lane] += address as u64));
        }
    }
}

/// It would take minutes if each `update` or `prev` searched the writes before it.
#[deltacycle::test]
async fn every_word_can_be_edited_on_one_edge(bulk: &Instance<Bulk>) {
    Clock::new(&bulk.clk, 2).start();
    bulk.clk.posedge().await;
    assert!((0..50_000u64).all(|at| (bulk.words.prev(at), bulk.words.get(at)) == ([1, 2], [1 + at, 2 + at])));
}

#[test]
fn a_huge_memory_works_with_no_kernel_and_starts_as_its_type_does() {
    let space = Memory::<LogicVec<8>>::new(usize::MAX);
    space.set(usize::MAX - 1, LogicVec::Z);
    space.load(0x7fff_ffff, [LogicVec::Z; 2]);
    assert_eq!([0, usize::MAX - 2, 0x8000_0001].map(|at| space.get(at)), [LogicVec::X; 3]);
    assert_eq!([usize::MAX - 1, 0x7fff_ffff, 0x8000_0000].map(|at| space.get(at)), [LogicVec::Z; 3]);
}

#[test]
#[should_panic = "was written at address 4 (0x4), which is out of bounds"]
fn an_endless_list_is_refused_at_the_end_of_the_memory() {
    Memory::new(4).load(1, std::iter::repeat(0u8));
}

#[module]
struct Traced {
    clk: Input<bool>,
    #[init({ let words = Memory::new(1 << 30); words.trace([1]); words })]
    words: Memory<Bits<4>>,
}

#[module]
impl Traced {
    #[connect]
    fn choose(&self) {
        self.words.trace(1..3);
        self.words.set(2, bits!(8));
    }

    #[process(posedge(clk))]
    fn count(&self) {
        (0..2).for_each(|address| self.words.update(address, |word| *word += 1));
    }
}

#[test]
fn chosen_words_are_in_the_waveform() {
    let wave = waveform(Traced::new(), async |top| {
        Clock::new(&top.clk, 10).start();
        sleep(17).await;
        top.words.deposit(2, bits!(3));
    });
    expect![[r#"
        top.clk: 0@0 1@5 0@10 1@15
        top.words.[1]: 0000@0 0001@5 0010@15
        top.words.[2]: 1000@0 0011@17
    "#]]
    .assert_eq(&wave);
}

#[test]
fn tracing_too_late_is_refused() {
    expect![[r#"
        words of `top.words` were chosen for tracing after the run had begun
          at time 0, in task `Task-0`, at FILE
          fix: call `trace` in a `#[connect]` function"#]]
    .assert_eq(&failure(Traced::new(), async |top| top.words.trace([0])));
}

#[test]
#[should_panic = "more than 65536 words"]
fn tracing_all_of_a_huge_memory_is_refused() {
    Memory::<u8>::new(usize::MAX).trace(0..usize::MAX);
}
