//! `abort_on`.

use deltacycle::prelude::*;

use super::support::simulate;

#[test]
fn abort_on_gives_the_output_unless_the_abort_is_due() {
    simulate(async {
        assert_eq!((abort_on(sleep(6), sleep(5)).await, now()), (Some(()), 5));
        assert_eq!((abort_on(sleep(5), sleep(6)).await, now()), (None, 10));
        assert_eq!(abort_on(async {}, async { unreachable!("it never starts") }).await, None::<()>);
    });
}

#[test]
fn an_aborted_future_keeps_nothing() {
    simulate(async {
        let (stop, lock, queue) = (Event::new(), Lock::new(), Queue::new());
        let body = async {
            let _held = lock.acquire().await;
            queue.get().await
        };
        let both_at_once = async {
            sleep(1).await;
            queue.put(7).await;
            stop.set();
        };
        assert_eq!(futures::join!(abort_on(stop.wait(), body), both_at_once).0, None);
        assert_eq!((lock.available(), queue.get().await), (1, 7));
    });
}

/// Takes four bits while it is selected.
#[module]
struct Target {
    sck: Input<bool>,
    select: Input<bool>,
    mosi: Input<bool>,
    nibble: Output<Option<Bits<4>>>,
}

#[module]
impl Target {
    async fn receive(&self) -> Bits<4> {
        let mut nibble = Bits::ZERO;
        for _ in 0..4 {
            self.sck.posedge().await;
            nibble = (nibble << 1) + self.mosi.get();
        }
        nibble
    }

    #[process]
    async fn serve(&self) {
        loop {
            self.select.posedge().await;
            self.nibble.set(abort_on(self.select.negedge(), self.receive()).await);
        }
    }
}

#[deltacycle::test]
async fn an_edge_aborts_a_method_of_an_async_process(dut: &Instance<Target>) {
    Clock::new(&dut.sck, 10).start();
    for (bit, edges, expected) in [(true, 4, Some(Bits::MAX)), (true, 3, None), (false, 4, Some(Bits::ZERO))] {
        dut.mosi.set(bit);
        dut.select.set(true);
        dut.sck.cycles(edges).await;
        dut.select.set(false);
        dut.sck.cycles(2).await;
        assert_eq!(dut.nibble.get(), expected);
    }
}
