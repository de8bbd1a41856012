//! A flop in each style, and a module that wraps any one of them.

use deltacycle::prelude::*;

use super::cells::Wire;
use super::netlist::{self, Style};

macro_rules! flops {
    ($($field:ident: $Style:ident { $($process:tt)* })*) => {
        $(
            #[module]
            struct $Style<const N: usize> {
                #[param]
                reset_value: Bits<N>,
                clk: Input<Wire>,
                reset: Input<Wire>,
                en: Input<Wire>,
                d: Input<Bits<N>>,
                q: Output<Bits<N>>,
            }

            #[module]
            impl<const N: usize> $Style<N> {
                $($process)*

                fn capture(&self, reset: bool) {
                    if reset {
                        self.q.set(self.reset_value);
                    } else if self.en.get() == 1 {
                        self.q.set(self.d.get());
                    }
                }
            }
        )*

        #[module]
        pub struct Flop<const N: usize> {
            #[param]
            cell: netlist::Flop,
            pub clk: Input<Wire>,
            pub reset: Input<Wire>,
            pub en: Input<Wire>,
            pub d: Input<Bits<N>>,
            #[init(Bits::wrapping(cell.start))]
            pub q: Output<Bits<N>>,
            $(
                #[init((cell.style == Style::$Style).then(|| $Style::new(Bits::wrapping(cell.reset_value))))]
                $field: Option<Instance<$Style<N>>>,
            )*
        }

        #[module]
        impl<const N: usize> Flop<N> {
            #[connect]
            fn wire(&self) {
                $(if let Some(inner) = &self.$field {
                    inner.clk.connect(&self.clk);
                    inner.reset.connect(&self.reset);
                    inner.en.connect(&self.en);
                    inner.d.connect(&self.d);
                    inner.q.connect(&self.q);
                })*
            }
        }
    };
}

flops! {
    rising: Rising {
        #[process(posedge(clk))]
        fn tick(&self) {
            self.capture(false);
        }
    }
    falling: Falling {
        #[process(negedge(clk))]
        fn tick(&self) {
            self.capture(false);
        }
    }
    both_edges: BothEdges {
        #[process(posedge(clk), negedge(clk))]
        fn tick(&self) {
            self.capture(false);
        }
    }
    rising_reset_low: RisingResetLow {
        #[process(posedge(clk), reset_low(reset))]
        fn tick(&self) {
            self.capture(self.reset.get() == 0);
        }
    }
    falling_reset_high: FallingResetHigh {
        #[process(negedge(clk), reset_high(reset))]
        fn tick(&self) {
            self.capture(self.reset.get() == 1);
        }
    }
    awaiting: Awaiting {
        #[process]
        async fn tick(&self) {
            loop {
                self.clk.posedge().await;
                self.capture(false);
            }
        }
    }
}
