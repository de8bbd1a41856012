use deltacycle::prelude::*;

#[module]
struct Unit {
    clk: Input<bool>,
    q: Output<u8>,
}

#[module]
impl Unit {
    #[process(posedge(clk))]
    fn missing_semicolon(&self) {
        let next = self.q.get() + 1
        self.q.set(next);
    }

    #[connect]
    fn wire(&self) {}
}

#[task(yields = u8)]
async fn missing_operand(unit: &Instance<Unit>) {
    unit.clk.posedge().await;
    yield_!(1);
    let _ = 1 + ;
}

#[deltacycle::test]
async fn unfinished(dut: &Instance<Unit>) {
    dut.clk.posedge().await;
    dut.q.;
}

fn main() {
    let _: Generator<u8> = missing_operand(&Instance::new(Unit::new()));
}
