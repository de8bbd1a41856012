//! Links, and how far they let workers run ahead.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use deltacycle::sim_model::{SimModel, from_fn};
use expect_test::expect;

use super::support::{Log, on_any_threads, periodic, with_threads};

#[test]
fn a_value_arrives_after_its_latency_and_in_order() {
    on_any_threads(|mut sim| {
        let [(to, receiving), (from, sending)] = [("to", 10), ("from", 4)].map(|(n, p)| periodic(&mut sim, n, p));
        let (tx, rx) = sim.add_link(from, to, "x", 6).unwrap();
        sim.add_model(sending, "tx", from_fn(move |cx| Ok(cx.send(&tx, cx.now() * 100)?)));
        let log = Log::new();
        let seen = log.clone();
        let drain = from_fn(move |cx| {
            while let Some(delivery) = cx.receive(&rx)? {
                seen.push((cx.now(), delivery.sent, delivery.arrived, delivery.value));
            }
            Ok(())
        });
        sim.add_model(receiving, "rx", drain);
        // A restart drops what was under way.
        for _ in 0..2 {
            sim.initialize().unwrap();
            sim.step_until(13).unwrap();
            sim.step_until(20).unwrap();
            assert_eq!(log.take(), [(10, 0, 6, 0), (10, 4, 10, 400), (20, 8, 14, 800), (20, 12, 18, 1200)]);
        }
    });
}

#[test]
fn latest_holds_the_newest_value() {
    on_any_threads(|mut sim| {
        let [(from, sending), (to, receiving)] = [("from", 25), ("to", 10)].map(|(n, p)| periodic(&mut sim, n, p));
        let (tx, rx) = sim.add_link(from, to, "x", 5).unwrap();
        sim.add_model(sending, "tx", from_fn(move |cx| Ok((1..3).try_for_each(|n| cx.send(&tx, cx.now() + n))?)));
        let log = Log::new();
        let seen = log.clone();
        sim.add_model(receiving, "rx", from_fn(move |cx| Ok(cx.latest(&rx).map(|d| seen.push(d.map(|d| d.value)))?)));
        sim.step_until(40).unwrap();
        assert_eq!(log.take(), [None, Some(2), Some(2), Some(27), Some(27)]);
    });
}

#[test]
fn a_short_latency_does_not_make_long_gaps_slow() {
    let mut sim = with_threads(2);
    let [(a, _), (b, _)] = [("a", 1 << 50), ("b", 3 << 49)].map(|(name, period)| periodic(&mut sim, name, period));
    sim.add_link::<u8>(a, b, "there", 1).unwrap();
    sim.add_link::<u8>(b, a, "back", 1).unwrap();
    sim.step_until(1 << 55).unwrap();
    assert_eq!(sim.current_time(), 1 << 55);
}

#[test]
fn a_fast_sender_cannot_fill_the_memory() {
    let mut sim = with_threads(2);
    let [(from, sending), (to, receiving)] = ["from", "to"].map(|name| periodic(&mut sim, name, 1));
    let (tx, rx) = sim.add_link(from, to, "x", 1).unwrap();
    let (sent, lead) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicU64::new(0)));
    let (count, most) = (Arc::clone(&sent), Arc::clone(&lead));
    let send = from_fn(move |cx| {
        count.store(cx.now(), Ordering::Relaxed);
        Ok(cx.send(&tx, 0_u64)?)
    });
    let dawdle = from_fn(move |cx| {
        if cx.now() == 1 {
            std::thread::sleep(std::time::Duration::from_millis(300));
        }
        most.fetch_max(sent.load(Ordering::Relaxed).saturating_sub(cx.now()), Ordering::Relaxed);
        Ok(cx.latest(&rx).map(drop)?)
    });
    sim.add_model(sending, "tx", send);
    sim.add_model(receiving, "rx", dawdle);
    sim.step_until(100_000).unwrap();
    assert!(lead.load(Ordering::Relaxed) < 30_000, "{lead:?}");
}

#[test]
fn a_link_needs_a_latency_and_its_own_ends() {
    let mut sim = SimModel::new("sim");
    let [(a, _), (b, task)] = ["a", "b"].map(|name| periodic(&mut sim, name, 10));
    expect![[r#"
        link `a.x` cannot have a latency of 0: workers run ahead of each other by the latency
          fix: give it a latency of at least 1, or use a message, which is immediate"#]]
    .assert_eq(&sim.add_link::<u8>(a, b, "x", 0).unwrap_err().to_string());
    let (tx, _) = sim.add_link(a, b, "x", 1).unwrap();
    sim.add_model(task, "m", from_fn(move |cx| Ok(cx.send(&tx, 1_u8)?)));
    expect![[r#"
        `b.task.m` failed in update at time 0: this end of the link `a.x` belongs to the process `a`
          fix: `add_link` takes the sending process, then the receiving one; add a link for each pair"#]]
    .assert_eq(&sim.step_until(0).unwrap_err().to_string());
}
