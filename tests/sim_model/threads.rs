//! Placement, the thread count and shutdown.

use std::collections::HashSet;
use std::thread;

use deltacycle::sim_model::{PeriodicTask, SimError, SysProcess, from_fn};
use expect_test::expect;

use super::support::{Log, Times, periodic, with_threads};

#[test]
fn processes_are_dealt_by_priority_and_placed_ones_use_no_turn() {
    let (mut sim, log) = (with_threads(3), Log::new());
    let processes = [1, 5, 4, 3, 2].map(|priority| {
        let (process, log) = (sim.add_process(SysProcess::new("p").priority(priority)), log.clone());
        let task = sim.add_task(process, PeriodicTask::new("t", 10)).unwrap();
        let note_thread = from_fn(move |_| {
            log.push((priority, thread::current().id()));
            Ok(())
        });
        sim.add_model(task, "m", note_thread);
        process
    });
    sim.place(processes[3], 0).unwrap();
    assert_eq!(sim.worker_of(processes[0]), None);
    sim.single_step().unwrap();
    assert_eq!(processes.map(|process| sim.worker_of(process).unwrap()), [0, 0, 1, 0, 2]);
    assert_eq!(sim.workers()[0].processes, [processes[1], processes[3], processes[0]]);

    let (order, threads): (Vec<_>, Vec<_>) = log.take().into_iter().unzip();
    assert_eq!(order, [5, 4, 3, 2, 1]);
    assert_eq!([threads[0], threads[2], threads[4]], [thread::current().id(); 3]);
    assert_eq!(threads.iter().collect::<HashSet<_>>().len(), 3);
}

#[test]
fn workers_really_run_at_the_same_time() {
    let mut sim = with_threads(2);
    let meeting = std::sync::Arc::new(std::sync::Barrier::new(2));
    for name in ["a", "b"] {
        let (task, meeting) = (periodic(&mut sim, name, 10).1, meeting.clone());
        let meet = from_fn(move |_| {
            meeting.wait();
            Ok(())
        });
        sim.add_model(task, "meet", meet);
    }
    sim.step_until(50).unwrap();
    assert_eq!(sim.current_time(), 50);
}

#[test]
fn each_worker_reports_its_own_state() {
    let mut sim = with_threads(3);
    periodic(&mut sim, "ten", 10);
    periodic(&mut sim, "seven", 7);
    sim.step_until(29).unwrap();
    let workers: Vec<_> =
        sim.workers().iter().map(|w| (w.index, w.running, w.current_time, w.next_task_time)).collect();
    assert_eq!(workers, [(0, true, 20, Some(30)), (1, true, 28, Some(35)), (2, false, 0, None)]);
}

#[test]
fn processes_joined_by_messages_stay_together() {
    let mut sim = with_threads(3);
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| periodic(&mut sim, name, 10).0);
    let [from_a, from_b, from_d] = [a, b, d].map(|process| sim.add_message(process, "out", 0_u8));
    sim.subscribe(b, &from_a).unwrap();
    sim.subscribe(c, &from_b).unwrap();
    sim.place(a, 2).unwrap();
    expect![[r#"
        cannot have `c` on worker 1 and `a` on worker 2: the message `a.out` joins them, and its writes show at once
          fix: use a link (`add_link`) between processes on different workers, or place both on one"#]]
    .assert_eq(&sim.place(c, 1).unwrap_err().to_string());
    sim.assign_remaining_processes().unwrap();
    assert_eq!([a, b, c, d].map(|process| sim.worker_of(process).unwrap()), [2, 2, 2, 0]);

    sim.place(d, 1).unwrap();
    assert!(matches!(sim.subscribe(c, &from_d), Err(SimError::SplitMessage { .. })));
    sim.clear_placement();
    sim.subscribe(c, &from_d).unwrap();
    sim.step_until(10).unwrap();
    assert_eq!(sim.workers()[0].processes.len(), 4);
}

#[test]
fn bad_counts_and_indices_are_errors() {
    let mut sim = with_threads(2);
    let (process, _) = periodic(&mut sim, "p", 10);
    let errors = [sim.reset_threads(0), sim.reset_threads(usize::MAX), sim.place(process, 2)];
    expect![[r#"
        cannot run on 0 threads
          fix: ask for between 1 and 1024"#]]
    .assert_eq(&errors[0].as_ref().unwrap_err().to_string());
    assert!(matches!(errors[1..], [Err(SimError::ThreadCount { .. }), Err(SimError::NoSuchWorker { .. })]));
    assert_eq!(sim.thread_count(), 2);
}

#[test]
fn a_run_goes_on_after_its_threads_are_replaced() {
    let mut sim = with_threads(2);
    let times = ["a", "b"].map(|name| {
        let (_, task) = periodic(&mut sim, name, 10);
        sim.add_model(task, "times", Times::default())
    });
    sim.step_until(10).unwrap();
    sim.delete_threads().unwrap();
    sim.delete_threads().unwrap();
    assert_eq!((sim.thread_count(), sim.workers()), (0, vec![]));
    assert!(matches!([sim.step_until(20), sim.single_step()], [Err(SimError::NoThreads), Err(SimError::NoThreads)]));
    assert_eq!((sim.current_time(), &sim.model(times[1]).0[..]), (10, &[0, 10][..]));
    sim.reset_threads(3).unwrap();
    sim.step_until(20).unwrap();
    assert_eq!(times.map(|times| sim.model(times).0.clone()), [[0, 10, 20]; 2]);
}
