//! A program's shared objects, and the operations on them.

use deltacycle::prelude::*;
use deltacycle::{BoxedWait, Permit, SignalWait};
use serde_json::{Value, json};

/// An item of `any_of` or `all_of`; a request gives its guard.
pub type Item = BoxedWait<'static, Option<Permit>>;

pub enum Object {
    Signal(Signal<i64>),
    Aggregate(Aggregate<String, i64>),
    Event(Event),
    Semaphore(Semaphore),
    Pool(CreditPool),
    Queue(Queue<i64>),
    Container(Container),
}

pub fn integer<T: TryFrom<i64>>(value: &Value) -> T {
    value.as_i64().and_then(|n| n.try_into().ok()).unwrap_or_else(|| panic!("{value} is not a number in range"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

impl Object {
    pub fn new(spec: &Value) -> Self {
        let (value, credits) = (spec["value"].as_i64().unwrap_or(0), spec["value"].as_u64().unwrap_or(0));
        match (text(&spec["kind"]), spec["capacity"].as_u64().filter(|&capacity| capacity > 0)) {
            ("signal", _) => Self::Signal(Signal::new(value)),
            ("aggregate", _) => Self::Aggregate(Aggregate::new(value)),
            ("event", _) => Self::Event(Event::new()),
            ("lock", _) => Self::Semaphore(Semaphore::clone(&Lock::new())),
            ("semaphore", None) => Self::Semaphore(Semaphore::new(credits)),
            ("semaphore", Some(capacity)) => Self::Semaphore(Semaphore::bounded(credits, capacity)),
            ("pool", None) => Self::Pool(CreditPool::new(credits)),
            ("pool", Some(capacity)) => Self::Pool(CreditPool::bounded(credits, capacity)),
            ("queue", None) => Self::Queue(Queue::new()),
            ("queue", Some(capacity)) => Self::Queue(Queue::bounded(capacity as usize)),
            ("container", None) => Self::Container(Container::new()),
            ("container", Some(capacity)) => Self::Container(Container::bounded(capacity)),
            (kind, _) => panic!("unknown kind of object `{kind}`"),
        }
    }

    /// Performs `[name, object, a, b]`, and gives its result.
    pub async fn perform(&self, op: &Value) -> Value {
        let (a, b) = (&op[2], &op[3]);
        match (text(&op[0]), self) {
            ("write", Self::Signal(signal)) => signal.set(integer(b)).into(),
            ("write", Self::Aggregate(table)) => table.set(a.to_string(), integer(b)).into(),
            ("read", Self::Signal(signal)) => json!([signal.prev(), signal.get(), signal.changed()]),
            ("read", Self::Aggregate(table)) => {
                json!([table.prev(&a.to_string()), table.get(&a.to_string()), table.changed()])
            }
            ("set", Self::Event(event)) => event.set().into(),
            ("clear", Self::Event(event)) => event.clear().into(),
            ("is_set", Self::Event(event)) => event.is_set().into(),
            ("put", Self::Semaphore(semaphore)) => semaphore.put().into(),
            ("put", Self::Pool(pool)) => pool.put(integer(a)).into(),
            ("put", Self::Queue(queue)) => queue.put(integer(a)).with_priority(integer(b)).await.into(),
            ("put", Self::Container(container)) => container.put(integer(a)).with_priority(integer(b)).await.into(),
            ("try_put", Self::Queue(queue)) => queue.try_put(integer(a)).is_ok().into(),
            ("try_put", Self::Container(container)) => container.try_put(integer(a)).into(),
            ("get", Self::Semaphore(semaphore)) => semaphore.get().with_priority(integer(b)).await.into(),
            ("get", Self::Pool(pool)) => pool.get(integer(a)).with_priority(integer(b)).await.into(),
            ("get", Self::Queue(queue)) => queue.get().with_priority(integer(b)).await.into(),
            ("get", Self::Container(container)) => container.get(integer(a)).with_priority(integer(b)).await.into(),
            ("try_get", Self::Semaphore(semaphore)) => semaphore.try_get().into(),
            ("try_get", Self::Pool(pool)) => pool.try_get(integer(a)).into(),
            ("try_get", Self::Queue(queue)) => queue.try_get().into(),
            ("try_get", Self::Container(container)) => container.try_get(integer(a)).into(),
            ("len", Self::Semaphore(semaphore)) => semaphore.available().into(),
            ("len", Self::Pool(pool)) => pool.available().into(),
            ("len", Self::Queue(queue)) => queue.len().into(),
            ("len", Self::Container(container)) => container.level().into(),
            _ => panic!("unknown operation {op}"),
        }
    }

    /// The wait for `[kind, object, a, b]`.
    pub fn item(&self, item: &Value) -> Item {
        let (a, b) = (&item[2], &item[3]);
        let on_variable = |wait: SignalWait| BoxedWait::new(wait, |()| None);
        match (text(&item[0]), self) {
            ("event", Self::Event(event)) => BoxedWait::new(event.wait(), |()| None),
            ("req", Self::Semaphore(semaphore)) => BoxedWait::new(semaphore.acquire().with_priority(integer(b)), Some),
            ("req", Self::Pool(pool)) => BoxedWait::new(pool.acquire(integer(a)).with_priority(integer(b)), Some),
            ("change", Self::Signal(signal)) => on_variable(signal.change()),
            ("change", Self::Aggregate(table)) => on_variable(table.change()),
            ("eq", Self::Signal(signal)) => {
                let wanted: i64 = integer(b);
                on_variable(signal.pred(move |signal| signal.get() == wanted))
            }
            ("eq", Self::Aggregate(table)) => {
                let (key, wanted): (_, i64) = (a.to_string(), integer(b));
                on_variable(table.pred(move |table| table.get(&key) == wanted))
            }
            ("rise", Self::Signal(signal)) => {
                on_variable(signal.pred(|signal| signal.prev() == 0 && signal.get() != 0))
            }
            ("rise", Self::Aggregate(table)) => {
                let item = table.item(a.to_string());
                on_variable(table.pred(move |_| item.prev() == 0 && item.get() != 0))
            }
            _ => panic!("unknown item {item}"),
        }
    }
}
