//! RAMs.

use deltacycle::prelude::*;

use super::harness::{check, clock, row};

#[module]
struct RamByteLanes {
    clk: Signal<bool>,
    #[init(bits!(0b1111))]
    be: Signal<Bits<4>>,
    #[init(bits!(0x1122_3344))]
    wdata: Signal<Bits<32>>,
    #[init(Memory::new(1))]
    mem: Memory<Bits<32>>,
    word: Signal<Bits<32>>,
}

#[module]
impl RamByteLanes {
    #[process(posedge(clk))]
    fn write(&self) {
        for lane in (0..4).filter(|&lane| self.be.get().bit(lane)) {
            let byte = self.wdata.get().slice::<8>(8 * lane);
            self.mem.update(0, |word| *word = word.with_slice(8 * lane, byte));
        }
    }

    #[process(comb)]
    fn read(&self) {
        self.word.set(self.mem.get(0));
    }

    #[process]
    async fn stimulus(&self) {
        sleep(10).await;
        self.be.set(bits!(0b0011));
        self.wdata.set(bits!(0xaabb_ccdd));
        sleep(10).await;
        self.be.set(bits!(0b1000));
    }
}

#[test]
fn ram_byte_lanes() {
    check::<RamByteLanes>(
        "ram_byte_lanes",
        |dut| clock(&dut.clk, 10),
        |dut| format!("{:x} {:08x} {:08x}", dut.be.get(), dut.wdata.get(), dut.word.get()),
    );
}

#[module]
struct RamReadDuringWrite {
    clk: Signal<bool>,
    #[init(true)]
    we: Signal<bool>,
    addr: Signal<bool>,
    #[init(11)]
    wdata: Signal<u8>,
    q_sync: Signal<u8>,
    q_comb: Signal<u8>,
    #[init(Memory::from_iter([1, 2]))]
    mem: Memory<u8>,
}

#[module]
impl RamReadDuringWrite {
    #[process(posedge(clk))]
    fn write(&self) {
        if self.we.get() {
            self.mem.set(self.addr.get(), self.wdata.get());
        }
    }

    #[process(posedge(clk))]
    fn read_registered(&self) {
        self.q_sync.set(self.mem.get(self.addr.get()));
    }

    #[process(comb)]
    fn read(&self) {
        self.q_comb.set(self.mem.get(self.addr.get()));
    }

    #[process]
    async fn stimulus(&self) {
        for (we, addr, wdata) in [(true, false, 22), (true, true, 33), (false, true, 44), (false, false, 44)] {
            sleep(10).await;
            self.we.set(we);
            self.addr.set(addr);
            self.wdata.set(wdata);
        }
    }
}

#[test]
fn ram_read_during_write() {
    check::<RamReadDuringWrite>(
        "ram_read_during_write",
        |dut| clock(&dut.clk, 10),
        |dut| row!(dut.we, dut.addr, dut.wdata, dut.q_sync, dut.q_comb),
    );
}
