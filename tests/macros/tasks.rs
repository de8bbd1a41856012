//! `#[task]` outside a module.

use std::cell::Cell;
use std::fmt::Display;
use std::rc::Rc;

use deltacycle::prelude::*;

#[task]
async fn r#try() -> (String, i32) {
    (current_task().name().into(), current_task().priority())
}

#[task(name = "other", priority = level + 1)]
async fn labelled(level: i32) -> (String, i32, i32) {
    (current_task().name().into(), current_task().priority(), level)
}

#[deltacycle::test]
async fn a_task_has_a_name_and_a_priority() {
    assert_eq!(spawn(r#try()).await.unwrap(), ("try".into(), 0));
    assert_eq!(spawn(labelled(2)).await.unwrap(), ("other".into(), 3, 2));
}

#[task]
async fn drive<T: Value>(signal: &Signal<T>, values: impl IntoIterator<Item = T>) {
    for value in values {
        sleep(1).await;
        signal.set(value);
    }
}

#[deltacycle::test]
async fn a_task_outlives_the_borrow_of_a_handle() {
    let signal = Signal::new(0_u8);
    let job = drive(&signal.clone(), [1, 2, 3]);
    spawn(job).await.unwrap();
    assert_eq!((now(), signal.get()), (3, 3));
}

#[task]
async fn patterns<const N: usize>(
    (a, b): (usize, usize),
    mut sum: usize,
    [first, _]: &[Signal<usize>; 2],
    #[cfg(any())] gone: &Missing,
    unit: &'static str,
    show: impl Fn(&usize) -> String,
    _: &impl Handle,
) -> impl Display {
    sum += a + b + N + first.get();
    show(&sum) + unit
}

#[deltacycle::test]
async fn arguments_are_those_of_any_function() {
    let signals = [Signal::new(10_000), Signal::new(0)];
    let text = patterns::<1000>((1, 20), 300, &signals, " ns", usize::to_string, &signals).await;
    assert_eq!(text.to_string(), "11321 ns");
}

#[task]
async fn hold(_: Rc<()>, _named: Rc<()>) {
    sleep(5).await;
}

#[deltacycle::test]
async fn an_unused_argument_lives_as_long_as_the_task() {
    let guard = Rc::new(());
    let task = spawn(hold(guard.clone(), guard.clone()));
    sleep(1).await;
    assert_eq!(Rc::strong_count(&guard), 3);
    task.await.unwrap();
    assert_eq!(Rc::strong_count(&guard), 1);
}

#[task]
async fn parse(text: String) -> Result<Box<dyn Display>, Box<dyn std::error::Error>> {
    if text.is_empty() {
        return Ok(Box::new("nothing"));
    }
    Ok(Box::new(text.parse::<u8>()?))
}

#[task]
async fn forever(ticks: &Rc<Cell<u8>>) -> ! {
    loop {
        sleep(2).await;
        ticks.set(ticks.get() + 1);
    }
}

#[deltacycle::test]
async fn results_are_those_of_any_function() {
    assert_eq!(parse(String::new()).await.unwrap().to_string(), "nothing");
    assert_eq!(parse("12".into()).await.unwrap().to_string(), "12");
    assert!(parse("x".into()).await.is_err());
    let ticks = Rc::default();
    spawn(forever(&ticks));
    sleep(7).await;
    assert_eq!(ticks.get(), 3);
}

#[derive(Clone)]
struct Driver {
    line: Signal<u8>,
}

impl Handle for Driver {}

impl Driver {
    #[task]
    async fn make(start: u8) -> Self {
        Self { line: Signal::new(start) }
    }

    #[task]
    async fn send(&self, value: u8) {
        sleep(1).await;
        self.line.set(value);
        assert_eq!(self.line.get(), value);
    }

    #[task(yields = (u64, u8))]
    async fn watch(&self, count: usize) {
        for _ in 0..count {
            self.line.change().await;
            yield_!((now(), self.line.get()));
        }
    }

    #[task]
    async fn into_value(self) -> u8 {
        self.line.get()
    }
}

#[deltacycle::test]
async fn methods_can_be_tasks_and_generators() {
    let driver = Driver::make(1).await;
    let mut changes = driver.watch(1);
    spawn(driver.send(7));
    assert_eq!(changes.next().await, Some((1, 7)));
    assert_eq!(changes.next().await, None);
    assert_eq!(driver.into_value().await, 7);
}
