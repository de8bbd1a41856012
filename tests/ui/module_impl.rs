use deltacycle::prelude::*;

#[module]
struct Unit {
    clk: Input<bool>,
    rst: Input<bool>,
    q: Output<u8>,
}

#[module]
impl Unit {
    #[process(rising(clk))]
    fn unknown_trigger(&self) {}

    #[process(posedge)]
    fn no_signal(&self) {}

    #[process(posedge(clk, rst))]
    fn two_signals(&self) {}

    #[process(posedge(clk & rst))]
    fn not_a_path(&self) {}

    #[process(comb(clk))]
    fn sensitivity_list(&self) {}

    #[process(comb, posedge(clk))]
    fn comb_and_edge(&self) {}

    #[process(reset_high(rst))]
    fn reset_alone(&self) {}

    #[process]
    fn never_woken(&self) {}

    #[process(posedge(clk))]
    fn awaits(&self) {
        self.clk.posedge().await;
        self.clk.negedge().await;
    }

    #[process(comb)]
    async fn async_comb(&self) {}

    #[process(comb)]
    fn mutable(&mut self) {}

    #[process(comb)]
    fn no_receiver() {}

    #[process(comb)]
    fn argument(&self, _extra: u8) {}

    #[process(comb)]
    fn generic<T>(&self) {}

    #[process(comb)]
    fn returns(&self) -> u8 {
        self.q.get()
    }

    #[process(comb)]
    #[connect]
    fn two_roles(&self) {}

    #[connect(clk)]
    fn connect_with_options(&self) {}

    #[connect]
    async fn async_connect(&self) {}

    #[task]
    fn plain_task(&self) {}

    #[task]
    async fn task_with_argument(&self, _extra: u8) {}

    #[task(yields = u8)]
    async fn generator(&self) {
        yield_!(1);
    }
}

impl Unit {
    #[process(comb)]
    fn stray(&self) {}
}

#[module]
impl Drop for Unit {
    fn drop(&mut self) {}
}

fn main() {}
