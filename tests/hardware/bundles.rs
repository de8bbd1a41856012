//! `#[bundle]`, `Flipped` and `Passive`.

use deltacycle::prelude::*;
use expect_test::expect;

use super::support::{failure, waveform};

#[bundle]
#[derive(Debug)]
struct Stream<T: Value> {
    valid: Output<bool>,
    ready: Input<bool>,
    data: Output<T>,
}

#[bundle]
struct Link<const LANES: usize> {
    requests: [Stream<u8>; LANES],
    reply: Flipped<Stream<u16>>,
    #[cfg(any())]
    absent: Output<NoSuchType>,
}

#[module]
struct Adder {
    link: Flipped<Link<2>>,
}

#[module]
impl Adder {
    #[process(comb)]
    fn add(&self) {
        let Link { requests, reply } = &*self.link;
        reply.valid.set(requests.iter().all(|lane| lane.valid.get()));
        self.link.reply.data.set(requests.iter().map(|lane| u16::from(lane.data.get())).sum());
        self.link.requests[0].ready.set(reply.ready.get());
        self.link.requests[1].ready.set(reply.ready.get());
    }
}

#[module]
struct Counter {
    clk: Input<bool>,
    stream: Passive<Stream<u16>>,
    total: Output<u16>,
}

#[module]
impl Counter {
    #[process(posedge(clk))]
    fn count(&self) {
        if self.stream.valid.get() && self.stream.ready.get() {
            self.total.set(self.total.get() + self.stream.data.get());
        }
    }
}

#[module]
struct Top {
    #[param]
    wired: bool,
    clk: Input<bool>,
    link: Flipped<Link<2>>,
    adder: Instance<Adder>,
    counter: Instance<Counter>,
}

#[module]
impl Top {
    #[connect]
    fn wire(&self) {
        self.counter.clk.connect(&self.clk);
        self.counter.stream.connect(&self.adder.link.reply);
        if self.wired {
            self.adder.link.connect(&self.link);
        }
    }
}

#[task]
async fn offer(stream: &Stream<u8>, data: u8) {
    stream.valid.set(true);
    stream.data.set(data);
}

#[deltacycle::test(dut = Top::new(true))]
async fn nested_bundles_connect_whole_and_monitors_see_both_directions(top: &Instance<Top>) {
    Clock::new(&top.clk, 10).start();
    spawn(offer(&top.link.requests[0], 200)).await.unwrap();
    offer(&top.link.requests[1], 100).await;
    top.clk.cycles(1).await;
    assert_eq!((top.link.reply.data.get(), top.counter.total.get()), (300, 0));
    top.link.reply.ready.set(true);
    assert!(top.link.requests[1].ready.get());
    top.clk.cycles(2).await;
    assert_eq!(top.counter.total.get(), 600);
}

#[test]
fn an_unconnected_bundle_reports_the_ports_that_face_inwards() {
    expect![[r#"
        input `top.adder.link.requests[0].valid` was never connected, tied or driven
          nor was `top.adder.link.requests[0].data`
          nor was `top.adder.link.requests[1].valid`
          nor was `top.adder.link.requests[1].data`
          nor was `top.adder.link.reply.ready`
          fix: `connect` or `tie` it in the parent's `#[connect]` function"#]]
    .assert_eq(&failure(Top::new(false), async |_| {}));
}

#[module]
struct Meddler {
    #[param]
    port: usize,
    plain: Stream<u8>,
    flipped: Flipped<Stream<u8>>,
    twice: Flipped<Link<0>>,
    passive: Passive<Link<1>>,
}

#[module]
impl Meddler {
    #[process(comb)]
    fn write(&self) {
        let passive = [&*self.passive.reply.valid, &self.passive.reply.ready, &self.passive.requests[0].valid];
        let inputs = [&*self.plain.ready, &self.flipped.valid, &self.twice.reply.ready];
        [inputs, passive].concat()[self.port].set(true);
    }
}

#[test]
fn a_module_cannot_write_a_port_that_faces_it() {
    let summary = |port| failure(Meddler::new(port), async |_| {}).lines().next().unwrap().to_owned() + "\n";
    expect![[r#"
        a module wrote its own input `top.plain.ready`
        a module wrote its own input `top.flipped.valid`
        a module wrote its own input `top.twice.reply.ready`
        a module wrote its own input `top.passive.reply.valid`
        a module wrote its own input `top.passive.reply.ready`
        a module wrote its own input `top.passive.requests[0].valid`
    "#]]
    .assert_eq(&(0..6).map(summary).collect::<String>());
}

#[bundle]
struct Lanes {
    #[param]
    count: usize,
    #[init(len = count)]
    data: Vec<Output<bool>>,
    #[init((count > 1).then_some(true))]
    parity: Option<Output<bool>>,
}

#[module]
struct Pair {
    #[param]
    counts: [usize; 2],
    #[init(Lanes::new(counts[0]))]
    near: Lanes,
    #[init(Lanes::new(counts[1]))]
    far: Flipped<Lanes>,
}

#[module]
impl Pair {
    #[connect]
    fn wire(&self) {
        self.far.connect(&self.near);
    }
}

#[test]
fn a_bundle_is_a_scope_in_the_waveform() {
    let wave = waveform(Pair::new([2, 2]), async |top| {
        sleep(3).await;
        top.near.data[1].set(true);
    });
    expect![[r#"
        top.near.data.[0]: 0@0
        top.near.data.[1]: 0@0 1@3
        top.near.parity: 1@0
        top.far.data.[0]: 0@0
        top.far.data.[1]: 0@0 1@3
        top.far.parity: 1@0
    "#]]
    .assert_eq(&wave);
}

#[test]
fn bundles_of_different_sizes_do_not_connect() {
    expect![[r#"
        two bundles differ in size: a field has 3 ports in one and 2 in the other
          at FILE
          fix: build both with the same parameters, or connect their ports one by one"#]]
    .assert_eq(&failure(Pair::new([2, 3]), async |_| {}));
}
