//! Two files in a directory, to be planned.

use serde_json::Value;

use super::{Directory, Run, run, xml};

const CLUSTER: &str = "
set: {yarn.resourcemanager.scheduler.monitor.enable: true, yarn.acl.enable: true}
nodes: [{count: 2, memory: 50g, vcores: 50}]
events:
  - {at: 0, submit: {name: stream, user: ann, queue: etl, containers: [{count: 49, memory: 1g}]}}
  - {at: 0, repeat: 2, every: 1, submit: {name: q, user: bob, am: 8g}}
until: 60
";

pub struct Pair(pub Directory);

impl Pair {
    pub fn new(old: &str, new: &str) -> Self {
        Self::with(old, new, "")
    }

    pub fn with(old: &str, new: &str, project: &str) -> Self {
        Self(Directory::with(&[
            ("old.xml", old),
            ("new.xml", new),
            ("cluster.yaml", CLUSTER),
            ("capsched.toml", project),
        ]))
    }

    pub fn run(&self, flags: &[&str]) -> Run {
        let flags: Vec<String> = flags.iter().map(|flag| flag.replace("DIR", self.0.path())).collect();
        let old = self.0.file("old.xml");
        let new = self.0.file("new.xml");
        run(&["plan", &old, &new].into_iter().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>())
    }

    pub fn json(&self, flags: &[&str]) -> (u8, Value) {
        let run = self.run(&[&["--format", "json", "--write-steps", "DIR/steps"], flags].concat());
        (run.code, run.json())
    }

    pub fn step(&self, number: usize) -> String {
        std::fs::read_to_string(self.0.file(&format!("steps/step-{number}.xml"))).unwrap()
    }
}

pub fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

pub fn only_default(more: &[&str]) -> String {
    xml(&[&["root.queues=default", "root.default.capacity=100"], more].concat())
}
