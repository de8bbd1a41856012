//! An I2C target with 256 registers, as a behavioural model: one async process, with no clock but SCL.
//!
//! The first byte written sets the register pointer. Each further byte, written or read, advances it.

use deltacycle::prelude::*;

use crate::bus::{I2c, open_drain};

/// SDA moving while SCL is high, which ends whatever was going on.
#[derive(PartialEq)]
enum Condition {
    Start,
    Stop,
}

#[module]
pub struct Target {
    #[param]
    address: Bits<7>,
    /// For how many ticks it holds SCL low to store a byte.
    #[param]
    write_time: u64,
    pub bus: I2c,
    #[init(Memory::filled(256, 0xff))]
    pub registers: Memory<u8>,
    pointer: Signal<u8>,
}

#[module]
impl Target {
    #[process]
    async fn serve(&self) {
        loop {
            self.bus.sda.negedge().await;
            if self.bus.scl.get() {
                while self.transfer().await == Err(Condition::Start) {}
            }
        }
    }

    /// From a start condition until the next condition, or until this target has no more part in it.
    async fn transfer(&self) -> Result<(), Condition> {
        self.until_clock_falls().await?;
        let header = Bits::from(self.byte(0xff).await?);
        if header.slice::<7>(1) != self.address {
            return Ok(());
        }
        self.bit(false).await?;
        if header.bit(0) { self.send().await } else { self.receive().await }
    }

    async fn send(&self) -> Result<(), Condition> {
        loop {
            self.byte(self.registers.get(self.pointer.get())).await?;
            self.pointer.set(self.pointer.get().wrapping_add(1));
            let nack = self.bit(true).await?;
            if nack {
                return Ok(());
            }
        }
    }

    async fn receive(&self) -> Result<(), Condition> {
        self.pointer.set(self.byte(0xff).await?);
        loop {
            self.bit(false).await?;
            let byte = self.byte(0xff).await?;
            self.bus.scl.drive(false);
            sleep(self.write_time).await;
            self.registers.set(self.pointer.get(), byte);
            self.pointer.set(self.pointer.get().wrapping_add(1));
            // The acknowledge must be on SDA before SCL may rise.
            self.bus.sda.drive(false);
            sleep(1).await;
            self.bus.scl.high_z();
        }
    }

    /// Sends a byte, and returns what the bus carried. To listen is to send all ones.
    async fn byte(&self, out: u8) -> Result<u8, Condition> {
        let mut seen = 0;
        for index in (0..8).rev() {
            seen = seen << 1 | u8::from(self.bit(out >> index & 1 == 1).await?);
        }
        Ok(seen)
    }

    /// One period of SCL, from low to low.
    async fn bit(&self, out: bool) -> Result<bool, Condition> {
        open_drain(&self.bus.sda, out);
        self.bus.scl.posedge().await;
        let seen = self.bus.sda.get();
        self.until_clock_falls().await?;
        Ok(seen)
    }

    async fn until_clock_falls(&self) -> Result<(), Condition> {
        any_of((self.bus.scl.negedge(), self.bus.sda.change())).await;
        match (self.bus.scl.get(), self.bus.sda.get()) {
            (false, _) => Ok(()),
            (true, false) => Err(Condition::Start),
            (true, true) => Err(Condition::Stop),
        }
    }
}
