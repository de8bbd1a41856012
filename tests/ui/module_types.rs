use deltacycle::prelude::*;

#[module]
struct NoImpl {}

#[module]
struct Child {
    #[param]
    width: usize,
}

#[module]
impl Child {}

struct Plain;

#[module]
struct Fields {
    not_hardware: u8,
    #[init(3)]
    not_hardware_with_init: u16,
    bare_child: Child,
    not_a_module: Instance<Plain>,
    not_a_value: Signal<String>,
    needs_parameters: Instance<Child>,
    needs_length: Vec<Signal<u8>>,
    #[init(true)]
    wrong_start: Signal<u8>,
    #[init(len = 3)]
    not_a_vec: Signal<u8>,
    #[state]
    no_default: Plain,
}

#[module]
impl Fields {}

#[module]
struct Unit {
    clk: Input<bool>,
    d: Input<u8>,
    lanes: [Input<u8>; 2],
    q: Output<u8>,
}

#[module]
impl Unit {
    #[process(posedge(clock))]
    fn unknown_signal(&self) {}

    #[process(posedge(d))]
    fn edge_of_a_byte(&self) {}

    #[process(posedge(clk))]
    fn writes_its_input(&self) {
        self.d.set(1);
        self.lanes[0].update(|lane| *lane += 1);
    }

    #[process(comb)]
    fn wrong_type(&self) {
        self.q.set(self.clk.get());
    }

    fn calls_a_process(&self) {
        self.wrong_type();
    }

    fn new(width: usize) -> Self {
        unimplemented!("{width}")
    }

    #[task]
    async fn returns_a_value(&self) -> u8 {
        1
    }
}

fn main() {}
