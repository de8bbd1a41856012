//! Two ends of a wire. The sender spends a credit on each flit, and gets it back once the receiver has room again.

use deltacycle::prelude::*;

/// Ticks that a flit or a credit spends on the wire.
pub const WIRE_DELAY: u64 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Packet {
    pub created: u64,
    pub flits: u64,
}

/// Carries one flit a tick, from any number of senders to one receiver.
#[derive(Clone)]
pub struct Link {
    wire: Lock,
    credits: CreditPool,
    /// The receiver's buffer. A packet's last flit stands for the packet.
    buffer: Queue<Option<Packet>>,
}

impl Handle for Link {}

impl Link {
    pub fn new(buffer_flits: u64) -> Self {
        let credits = CreditPool::bounded(buffer_flits, buffer_flits);
        Self { wire: Lock::new(), credits, buffer: Queue::bounded(buffer_flits as usize) }
    }

    /// Waits for the wire, where the lower `priority` goes first, and then for room for the whole packet.
    pub async fn send(&self, packet: Packet, priority: i32) {
        let _wire = self.wire.acquire().with_priority(priority).await;
        self.credits.get(packet.flits).await;
        for flit in 1..=packet.flits {
            sleep(1).await;
            spawn(carry_flit(&self.buffer, (flit == packet.flits).then_some(packet)));
        }
    }

    pub async fn receive(&self) -> Packet {
        loop {
            let flit = self.buffer.get().await;
            spawn(carry_credit(&self.credits));
            if let Some(packet) = flit {
                return packet;
            }
        }
    }
}

#[task]
async fn carry_flit(buffer: &Queue<Option<Packet>>, flit: Option<Packet>) {
    sleep(WIRE_DELAY).await;
    buffer.try_put(flit).expect("a flit's credit stands for room in the buffer");
}

#[task]
async fn carry_credit(credits: &CreditPool) {
    sleep(WIRE_DELAY).await;
    credits.put(1);
}
