//! Messages, readers and recorders.

use deltacycle::sim_model::{Message, Reader, Recorder, SimError, SimModel, TaskId, WriterId, from_fn};
use expect_test::expect;

use super::support::{on_any_threads, periodic};

/// Adds a model that writes `value(now)`.
fn writer(sim: &mut SimModel, task: TaskId, message: &Message<u64>, value: fn(u64) -> u64) -> WriterId {
    let message = message.clone();
    sim.add_model(task, "writer", from_fn(move |cx| Ok(cx.write(&message, value(cx.now()))?))).into()
}

fn samples(recorder: &Recorder<u64>) -> Vec<(u64, Option<u64>, u64)> {
    recorder.samples().iter().map(|sample| (sample.time, sample.time_written, sample.value)).collect()
}

#[test]
fn later_readers_see_this_instant_and_earlier_ones_the_last() {
    on_any_threads(|mut sim| {
        let [early, source, late] = ["early", "source", "late"].map(|name| periodic(&mut sim, name, 10));
        let message = sim.add_message(source.0, "m", 0);
        writer(&mut sim, source.1, &message, |now| now + 1);
        let [early, late] = [early, late].map(|(process, task)| {
            let reader = sim.subscribe(process, &message).unwrap();
            sim.add_model(task, "log", Recorder::new(&reader).unwrap())
        });
        sim.step_until(10).unwrap();
        assert_eq!(samples(sim.model(early)), [(0, None, 0), (10, Some(0), 1)]);
        assert_eq!(samples(sim.model(late)), [(0, Some(0), 1), (10, Some(10), 11)]);
    });
}

#[test]
fn a_stamp_names_the_time_and_the_writer_and_outlives_a_restart() {
    let mut sim = SimModel::new("sim");
    let (process, task) = periodic(&mut sim, "p", 10);
    let message = sim.add_message(process, "m", 5_u8);
    assert_eq!((sim.read(&message).unwrap(), sim.stamp(&message).unwrap()), (5, None));
    sim.write(&message, 6);
    assert_eq!(sim.stamp(&message).unwrap().unwrap().writer, WriterId::CALLER);

    let out = message.clone();
    let model = sim.add_model(task, "m", from_fn(move |cx| Ok(cx.write_dated(&out, cx.read(&out)? + 1, 77)?)));
    sim.step_until(10).unwrap();
    sim.initialize().unwrap();
    let stamp = sim.stamp(&message).unwrap().unwrap();
    assert_eq!((sim.read(&message).unwrap(), stamp.time, stamp.writer), (8, 77, model.into()));
}

#[test]
fn an_unlinked_reader_is_an_error_and_its_recorder_keeps_the_old_source() {
    let mut sim = SimModel::new("sim");
    let (process, task) = periodic(&mut sim, "p", 10);
    let message = sim.add_message(process, "m", 3_u64);
    assert!(!sim.is_linked(&message) && !Reader::<u64>::default().is_linked());
    let mut reader = sim.subscribe(process, &message).unwrap();
    let log = sim.add_model(task, "log", Recorder::new(&reader).unwrap());
    reader.unsubscribe();
    assert!(sim.is_linked(&message) && !reader.is_linked());
    assert!(matches!(sim.read(&reader), Err(SimError::Unlinked)));
    assert!(matches!(sim.stamp(&reader), Err(SimError::Unlinked)));
    assert!(matches!(Recorder::new(&reader), Err(SimError::Unlinked)));
    sim.add_model(task, "reads", from_fn(move |cx| Ok(cx.read(&reader).map(drop)?)));
    expect![[r#"
        `p.task.reads` failed in update at time 0: the reader is not linked to a message
          fix: get it from `subscribe`, or check `is_linked` if the input is optional"#]]
    .assert_eq(&sim.step_until(0).unwrap_err().to_string());
    assert_eq!(samples(sim.model(log)), [(0, None, 3)]);
}

#[test]
fn a_message_that_is_not_shared_is_refused_even_on_one_thread() {
    on_any_threads(|mut sim| {
        let [(owner, _), (other, task)] = ["owner", "other"].map(|name| periodic(&mut sim, name, 10));
        let message = sim.add_message(owner, "m", 0);
        writer(&mut sim, task, &message, |now| now);
        expect![[r#"
            `other.task.writer` failed in update at time 0: the message `owner.m` is not shared with this process
              fix: call `subscribe` or `share` for this process first, or use a link (`add_link`)"#]]
        .assert_eq(&sim.step_until(10).unwrap_err().to_string());
        sim.share(other, &message).unwrap();
        sim.initialize().unwrap();
        sim.step_until(10).unwrap();
        assert_eq!(sim.read(&message).unwrap(), 10);
    });
}

#[test]
fn a_recorder_keeps_its_interval() {
    let mut sim = SimModel::new("sim");
    let (process, task) = periodic(&mut sim, "p", 10);
    let message = sim.add_message(process, "m", 0);
    let log = sim.add_model(task, "log", Recorder::new(&message).unwrap().interval(25));
    let times = |sim: &SimModel| samples(sim.model(log)).iter().map(|sample| sample.0).collect::<Vec<_>>();
    sim.step_until(60).unwrap();
    assert_eq!(times(&sim), [0, 30, 60]);
    sim.model_mut(log).clear();
    sim.model_mut(log).set_interval(40);
    sim.step_until(110).unwrap();
    assert_eq!(times(&sim), [100]);
    sim.initialize().unwrap();
    sim.step_until(40).unwrap();
    assert_eq!(times(&sim), [0, 40]);
}

#[test]
fn a_sample_dropped_as_unchanged_still_restarts_the_interval() {
    let mut sim = SimModel::new("sim");
    let (process, task) = periodic(&mut sim, "p", 10);
    let message = sim.add_message(process, "m", 0);
    writer(&mut sim, task, &message, |now| u64::from(now >= 30));
    let log = sim.add_model(task, "log", Recorder::new(&message).unwrap().interval(20).on_change());
    sim.step_until(100).unwrap();
    assert_eq!(samples(sim.model(log)), [(0, Some(0), 0), (40, Some(40), 1)]);
}
