//! The order of processes never shows: random networks, declared in any order, match a direct evaluation.

use deltacycle::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const NODES: usize = 24;

/// Which of the two it reads depends on the data, so its sensitivity keeps growing.
fn mix(a: u8, b: impl FnOnce() -> u8) -> u8 {
    if a.is_multiple_of(3) { a.wrapping_add(7) } else { a.rotate_left(3) ^ b() }
}

#[module]
struct Node {
    clk: Input<bool>,
    a: Input<u8>,
    b: Input<u8>,
    y: Output<u8>,
    q: Output<u8>,
}

#[module]
impl Node {
    #[process(comb)]
    fn logic(&self) {
        self.y.set(mix(self.a.get(), || self.b.get()));
    }

    #[process(posedge(clk))]
    fn register(&self) {
        self.q.set(self.y.get());
    }
}

/// A source below the node's own number is that node's `y`; any other is a `q`. So there is no loop.
type Sources = Vec<[usize; 2]>;

#[module]
struct Network {
    #[param]
    sources: Sources,
    /// Where each node is declared.
    #[param]
    places: Vec<usize>,
    clk: Input<bool>,
    nodes: [Instance<Node>; NODES],
}

#[module]
impl Network {
    fn node(&self, number: usize) -> &Node {
        &self.nodes[self.places[number]]
    }

    #[connect]
    fn wire(&self) {
        for (number, sources) in self.sources.iter().enumerate() {
            let node = self.node(number);
            node.clk.connect(&self.clk);
            for (port, &source) in [&node.a, &node.b].into_iter().zip(sources) {
                port.connect(if source < number { &self.node(source).y } else { &self.node(source).q });
            }
        }
    }
}

fn evaluate(sources: &Sources, q: &[u8]) -> Vec<u8> {
    let mut y = Vec::new();
    for &[a, b] in sources {
        let read = |source: usize| *y.get(source).unwrap_or(&q[source]);
        y.push(mix(read(a), || read(b)));
    }
    y
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn process_order_never_shows(
        sources in prop::collection::vec([0..NODES, 0..NODES], NODES),
        places in Just((0..NODES).collect::<Vec<_>>()).prop_shuffle(),
    ) {
        let (kernel, dut) = (Kernel::new(), Instance::new(Network::new(sources.clone(), places)));
        kernel.elaborate("dut", &dut).unwrap();
        let _current = kernel.enter();
        Clock::new(&dut.clk, 2).start();
        let mut q = vec![0; NODES];
        for cycle in 0..30 {
            kernel.run_to(Limit::until(2 * cycle + 1)).unwrap();
            let y = evaluate(&sources, &q);
            let seen: (Vec<_>, Vec<_>) = (0..NODES).map(|n| (dut.node(n).q.get(), dut.node(n).y.get())).unzip();
            prop_assert_eq!(seen, (q, y.clone()));
            q = y;
        }
    }
}
