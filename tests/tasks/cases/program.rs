//! Runs a program's tasks, and logs each operation as `[time, task, path, result]`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::error::Error;
use std::rc::Rc;

use deltacycle::prelude::*;
use deltacycle::{BoxedWait, GroupError, Job, TaskError};
use serde_json::{Value, json};

use super::objects::{Item, Object, integer, text};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub struct Program {
    objects: HashMap<String, Object>,
    bodies: Value,
    tasks: RefCell<HashMap<String, TaskRef>>,
    pub log: RefCell<Vec<Value>>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

impl Program {
    pub fn new(case: &Value) -> Rc<Self> {
        let specs = case["objects"].as_object().into_iter().flatten();
        let objects = specs.map(|(name, spec)| (name.clone(), Object::new(spec))).collect();
        Rc::new(Self { objects, bodies: case["tasks"].clone(), tasks: RefCell::default(), log: RefCell::default() })
    }

    pub fn start_main(self: &Rc<Self>, kernel: &Kernel) {
        let _entered = kernel.enter();
        self.spawn("main", 0, None);
    }

    fn spawn(self: &Rc<Self>, name: &str, priority: i32, group: Option<&TaskGroup>) {
        let job = self.job(name).with_priority(priority);
        let task = match group {
            Some(group) => group.try_spawn(job),
            None => try_spawn(job),
        };
        self.tasks.borrow_mut().insert(name.into(), task.to_ref());
    }

    fn job(self: &Rc<Self>, name: &str) -> Job<Outcome> {
        let (program, body) = (self.clone(), self.bodies[name].clone());
        async move { program.run(&body, "", None).await }.named(name.to_owned())
    }

    fn task(&self, name: &Value) -> TaskRef {
        self.tasks.borrow()[text(name)].clone()
    }

    fn item(&self, item: &Value) -> Item {
        match text(&item[0]) {
            "task" => BoxedWait::new(self.task(&item[1]).ended(), |()| None),
            _ => self.objects[text(&item[1])].item(item),
        }
    }

    fn items(&self, items: &Value) -> Vec<Item> {
        list(items).iter().map(|item| self.item(item)).collect()
    }

    async fn run(self: &Rc<Self>, body: &Value, prefix: &str, group: Option<&TaskGroup>) -> Outcome {
        for (index, op) in list(body).iter().enumerate() {
            Box::pin(self.perform(op, &format!("{prefix}{index}"), group)).await?;
        }
        Ok(())
    }

    async fn perform(self: &Rc<Self>, op: &Value, path: &str, group: Option<&TaskGroup>) -> Outcome {
        let log = |result: Value| self.log.borrow_mut().push(json!([now(), current_task().name(), path, result]));
        let inner = &format!("{path}.");
        match text(&op[0]) {
            "sleep" => log(sleep(integer(&op[1])).await.into()),
            "spawn" => log(self.spawn(text(&op[1]), integer(&op[2]), group).into()),
            "join" => log(ending(self.task(&op[1]).join().await).into()),
            "interrupt" => log(self.task(&op[1]).interrupt(()).into()),
            "try" => match interruptible(self.run(&op[1], inner, group)).await {
                Ok(outcome) => log(outcome.map(|()| "ok")?.into()),
                Err(_) => log("interrupted".into()),
            },
            "group" => {
                let outcome = TaskGroup::scope(async |group| self.run(&op[1], inner, Some(&group)).await).await;
                log(failed_children(outcome)?.into());
            }
            "fail" => {
                log(Value::Null);
                return Err("the program says so".into());
            }
            "finish" => {
                log(Value::Null);
                finish()
            }
            "wait" => {
                self.item(&op[1]).await;
                log(Value::Null);
            }
            "with" => {
                let _guard = self.item(&json!(["req", op[1], op[2], op[3]])).await;
                log(Value::Null);
                self.run(&op[4], inner, group).await?;
            }
            "any_of" => {
                let winner = any_of(self.items(&op[1])).await;
                log(winner.as_ref().map(|(index, _guard)| *index).into());
                self.run(&op[2], inner, group).await?;
            }
            "all_of" => {
                let _guards = all_of(self.items(&op[1])).await;
                log(Value::Null);
                self.run(&op[2], inner, group).await?;
            }
            _ => log(self.objects[text(&op[1])].perform(op).await),
        }
        Ok(())
    }
}

fn ending(outcome: Result<(), TaskError>) -> &'static str {
    match outcome {
        Ok(()) => "ok",
        Err(TaskError::Interrupted(_)) => "interrupted",
        Err(TaskError::Killed) => "killed",
        Err(_) => "failed",
    }
}

fn failed_children(outcome: Result<(), GroupError>) -> Outcome<Vec<String>> {
    let mut names: Vec<String> = match outcome {
        Ok(()) => Vec::new(),
        Err(GroupError::Children(children)) => children.iter().map(|(child, _)| child.name().into()).collect(),
        Err(error) => return Err(error.into()),
    };
    names.sort();
    Ok(names)
}
