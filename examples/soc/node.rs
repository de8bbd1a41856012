//! One node of the ring: a core with its RAMs, and a mailbox on its I/O port.

use deltacycle::prelude::*;

use crate::rtl::Tile;
use crate::rtl::bus::{Request, Response};

/// A store sends a word to the next node, and a load takes the oldest from the previous one.
const DATA: u32 = 0xFFFF_FF00;
/// How many words wait to be taken.
const WAITING: u32 = 0xFFFF_FF04;
const DEPTH: u32 = 64;

/// A link carries a signal's changes, so the count makes each word one, even if it repeats the last.
#[derive(Clone, Copy, Debug, PartialEq, Value)]
pub struct Flit {
    pub count: u32,
    pub word: u32,
}

#[module]
pub struct Mailbox {
    clk: Input<bool>,
    request: Input<Option<Request>>,
    response: Output<Response>,
    pub rx: Input<Flit>,
    pub tx: Output<Flit>,
    /// How many words have entered the FIFO, and how many have left.
    stored: Signal<u32>,
    pub taken: Signal<u32>,
    #[init(Memory::new(DEPTH as usize))]
    fifo: Memory<u32>,
}

#[module]
impl Mailbox {
    fn waiting(&self) -> u32 {
        self.stored.get() - self.taken.get()
    }

    #[process(comb)]
    fn respond(&self) {
        self.response.set(match self.request.get() {
            None => Response::Wait,
            Some(Request { address: DATA, write: Some(_), .. }) => Response::Done(0),
            Some(Request { address: DATA, .. }) if self.waiting() == 0 => Response::Wait,
            Some(Request { address: DATA, .. }) => Response::Done(self.fifo.get(self.taken.get() % DEPTH)),
            Some(Request { address: WAITING, write: None, .. }) => Response::Done(self.waiting()),
            Some(_) => Response::Fault,
        });
    }

    #[process(posedge(clk))]
    fn transfer(&self) {
        let Flit { count, word } = self.rx.get();
        if count != self.stored.get() {
            assert!(self.waiting() < DEPTH, "the mailbox overflowed");
            self.fifo.set(self.stored.get() % DEPTH, word);
            self.stored.set(count);
        }
        match self.request.get() {
            Some(Request { address: DATA, write: Some(word), .. }) => {
                self.tx.set(Flit { count: self.tx.get().count + 1, word });
            }
            Some(Request { address: DATA, .. }) if self.waiting() > 0 => self.taken.set(self.taken.get() + 1),
            _ => {}
        }
    }
}

#[module]
pub struct Node {
    pub clk: Input<bool>,
    rst_n: Signal<bool>,
    pub tile: Instance<Tile>,
    pub mailbox: Instance<Mailbox>,
}

#[module]
impl Node {
    #[connect]
    fn wire(&self) {
        let Self { tile, mailbox, .. } = self;
        tile.clk.connect(&self.clk);
        tile.rst_n.connect(&self.rst_n);
        mailbox.clk.connect(&self.clk);
        mailbox.request.connect(&tile.io_request);
        mailbox.response.connect(&tile.io_response);
    }

    #[task]
    async fn supervise(&self) -> Result<(), String> {
        self.clk.cycles(2).await;
        self.rst_n.set(true);
        let trap = &self.tile.core.trap;
        trap.until(Option::is_some).await;
        trap.get().map_or(Ok(()), |trap| Err(trap.to_string()))
    }
}
