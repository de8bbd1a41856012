use deltacycle::prelude::*;

#[module]
struct Port {
    clk: Input<bool>,
    req: Input<bool>,
    ack: Input<bool>,
}

#[module]
impl Port {
    #[assert]
    fn has_no_clock(&self) -> bool {
        self.req.get()
    }

    #[assert(posedge(clk))]
    fn returns_nothing(&self) {}

    #[cover(posedge(clk))]
    async fn waits(&self) -> bool {
        self.req.get()
    }

    #[assert(posedge(clk))]
    fn returns_a_number(&self) -> u8 {
        1
    }

    #[assert(posedge(clk))]
    fn starts_with_a_sequence(&self) -> Property {
        next(self.req.get()).implies(self.ack.get())
    }
}

fn main() {}
