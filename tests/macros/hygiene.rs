//! Generated code means the same whatever names the user has taken.

mod shadowed {
    #![no_implicit_prelude]
    #![allow(dead_code, non_camel_case_types, unused_macros)]

    struct Option;
    struct Some;
    struct None;
    struct Ok;
    struct Vec;
    struct Clone;
    struct Value;
    struct Shape;
    struct u64;
    struct usize;
    struct other;
    struct words;
    struct Rc;
    struct Default;
    struct Module;
    struct this;
    struct processes;
    struct elaborator;
    mod core {}
    mod std {}
    mod deltacycle {}
    macro_rules! concat {
        () => {};
    }

    /// Public, with its documentation.
    #[::deltacycle::module]
    pub struct Flop {
        pub clk: ::deltacycle::Input<bool>,
        pub q: ::deltacycle::Output<u8>,
        #[state]
        spare: u8,
    }

    #[::deltacycle::bundle]
    struct Pins {
        name: ::deltacycle::Input<Kind>,
        other: ::deltacycle::Output<Pair>,
    }

    #[derive(::core::clone::Clone, ::deltacycle::value::Value)]
    enum Kind {
        None,
        Some(u8),
        Ok { value: bool, offset: u8 },
    }

    #[derive(::core::clone::Clone, ::deltacycle::value::Value)]
    struct Pair {
        words: Kind,
        shape: u8,
    }

    #[::deltacycle::module]
    impl Flop {
        #[::deltacycle::process(posedge(clk))]
        fn start(&self) {
            let (frame, __frame) = (1, 2);
            self.q.set(self.q.get() + frame + __frame);
        }

        #[connect]
        fn connect(&self) {
            self.q.connect(&::deltacycle::Signal::new(10));
        }

        #[::deltacycle::task]
        async fn clone(&self) {
            self.clk.posedge().await;
        }
    }

    #[::deltacycle::task(yields = u8)]
    pub async fn values(yielder: &::deltacycle::Instance<Flop>, __argument0: u8) {
        yielder.clk.posedge().await;
        yield_!(yielder.q.get() + __argument0);
    }

    #[::deltacycle::test]
    async fn names_are_the_users(dut: &::deltacycle::Instance<Flop>) {
        ::deltacycle::Clock::new(&dut.clk, 10).start();
        ::core::assert_eq!(values(dut, 100).next().await.unwrap(), 113);
    }
}

use deltacycle::prelude::*;

macro_rules! register {
    ($Name:ident, $ty:ty, $edge:ident, $clk:expr, $step:expr, $negative:expr) => {
        #[bundle]
        struct Pins {
            #[init($step * 2)]
            level: Output<$ty>,
        }

        #[module]
        struct $Name {
            pins: Pins,
            clks: [Input<bool>; 1],
            q: Output<$ty>,
        }

        #[module]
        impl $Name {
            #[process($edge($clk))]
            fn tick(&self) {
                assert_eq!(($step * 2, $negative.abs()), (6, 5));
                self.q.set(self.q.get() + $step * 2);
            }
        }
    };
}

register!(Generated, u16, negedge, clks[0], 1 + 2, -5_i8);

#[deltacycle::test]
async fn a_macro_can_write_a_module(dut: &Instance<Generated>) {
    Clock::new(&dut.clks[0], 10).start();
    sleep(20).await;
    assert_eq!((dut.q.get(), dut.pins.level.get()), (12, 6));
}

#[test]
fn the_constructor_is_as_visible_as_the_struct() {
    assert_eq!(shadowed::Flop::new().q.get(), 0);
}
