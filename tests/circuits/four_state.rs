//! X and Z: as edges, and on shared nets.

use deltacycle::prelude::*;

use super::harness::{check, row};

fn level(digit: char) -> Logic {
    [Logic::Zero, Logic::One, Logic::X, Logic::Z]["01xz".find(digit).unwrap()]
}

#[module]
struct FourStateEdges {
    level: Signal<Logic>,
    rises: Signal<u8>,
    falls: Signal<u8>,
    awaited: Signal<u8>,
}

#[module]
impl FourStateEdges {
    #[process(posedge(level))]
    fn rise(&self) {
        self.rises.set(self.rises.get() + 1);
    }

    #[process(negedge(level))]
    fn fall(&self) {
        self.falls.set(self.falls.get() + 1);
    }

    #[process]
    async fn rise_then_fall(&self) {
        loop {
            self.level.posedge().await;
            self.level.negedge().await;
            self.awaited.set(self.awaited.get() + 1);
        }
    }

    #[process]
    async fn stimulus(&self) {
        for digit in "01x0z1z0x1zxz10".chars() {
            sleep(10).await;
            self.level.set(level(digit));
        }
    }
}

#[test]
fn four_state_edges() {
    check::<FourStateEdges>(
        "four_state_edges",
        |_| {},
        |dut| format!("{} {}", dut.level.get(), row!(dut.rises, dut.falls, dut.awaited)),
    );
}

#[module]
struct SharedNets {
    a: Signal<Logic>,
    b: Signal<Logic>,
    nets: [Inout<Logic>; 3],
}

#[module]
impl SharedNets {
    #[connect]
    fn resistors(&self) {
        self.nets[1].pull_up();
        self.nets[2].pull_down();
    }

    #[process(comb)]
    fn drive_a(&self) {
        self.nets.iter().for_each(|net| net.drive(self.a.get()));
    }

    #[process(comb)]
    fn drive_b(&self) {
        self.nets.iter().for_each(|net| net.drive(self.b.get()));
    }

    #[process]
    async fn stimulus(&self) {
        for a in "01xz".chars() {
            for b in "01xz".chars() {
                sleep(10).await;
                self.a.set(level(a));
                self.b.set(level(b));
            }
        }
    }
}

#[test]
fn shared_nets() {
    check::<SharedNets>(
        "shared_nets",
        |_| {},
        |dut| [&dut.a, &dut.b, &dut.nets[0], &dut.nets[1], &dut.nets[2]].map(|net| net.get().to_string()).join(" "),
    );
}
