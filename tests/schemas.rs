//! What each command prints with `--format json` conforms to its schema in `docs/schemas/`.

#![allow(clippy::unwrap_used, clippy::panic, reason = "the helpers of a test may panic")]

mod common;

use std::collections::BTreeSet;

use common::repository::Repository;
use common::{Directory, two_queues, xml};
use serde_json::{Value, json};

/// A validator for the keywords that schemars writes. It is stricter than JSON Schema in one way: every key of an
/// object must be described, so that a key cannot be printed without being documented.
struct Schema(Value);

/// Where a value does not conform, and why.
#[derive(Debug, PartialEq)]
struct Mismatch(String);

impl Schema {
    fn of(command: &str) -> Self {
        let text = std::fs::read_to_string(format!("docs/schemas/{command}.schema.json")).unwrap();
        Self(serde_json::from_str(&text).unwrap())
    }

    fn validate(&self, value: &Value) -> Result<(), Mismatch> {
        self.whole(&self.0, value, "")
    }

    fn whole(&self, schema: &Value, value: &Value, at: &str) -> Result<(), Mismatch> {
        let described = self.part(schema, value, at)?;
        let is_free = ["type", "$ref", "anyOf", "oneOf"].iter().all(|keyword| schema.get(keyword).is_none());
        let mut keys = value.as_object().into_iter().flat_map(|object| object.keys());
        match keys.find(|key| !is_free && !described.contains(key.as_str())) {
            Some(key) => Err(Mismatch(format!("{at}/{key} is not described"))),
            None => Ok(()),
        }
    }

    /// Returns the keys of `value` that `schema` describes.
    fn part<'v>(&self, schema: &Value, value: &'v Value, at: &str) -> Result<BTreeSet<&'v str>, Mismatch> {
        let mut described = BTreeSet::new();
        for (keyword, rule) in schema.as_object().into_iter().flatten() {
            let holds = match keyword.as_str() {
                "$schema" | "$defs" | "title" | "description" | "format" => true,
                "type" => one_or_many(rule).iter().any(|name| has_type(value, name.as_str().unwrap())),
                "const" | "enum" => one_or_many(rule).contains(value),
                "minimum" => value.as_f64().is_none_or(|number| Some(number) >= rule.as_f64()),
                "maximum" => value.as_f64().is_none_or(|number| Some(number) <= rule.as_f64()),
                "required" => {
                    !value.is_object() || one_or_many(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some())
                }
                "items" => {
                    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
                        self.whole(rule, item, &format!("{at}/{index}"))?;
                    }
                    true
                }
                "properties" | "additionalProperties" => {
                    for (key, item) in value.as_object().into_iter().flatten() {
                        if let Some(own) = schema["properties"].get(key).or(schema.get("additionalProperties")) {
                            self.whole(own, item, &format!("{at}/{key}"))?;
                            described.insert(key.as_str());
                        }
                    }
                    true
                }
                "$ref" => {
                    let target = self.0.pointer(rule.as_str().unwrap().strip_prefix('#').unwrap()).unwrap();
                    described.extend(self.part(target, value, at)?);
                    true
                }
                "anyOf" | "oneOf" => {
                    described.extend(self.alternatives(one_or_many(rule), value, at)?);
                    true
                }
                _ => panic!("this validator does not know {keyword}"),
            };
            if !holds {
                return Err(Mismatch(format!("{at} fails {keyword}: {rule}")));
            }
        }
        Ok(described)
    }

    fn alternatives<'v>(&self, all: &[Value], value: &'v Value, at: &str) -> Result<BTreeSet<&'v str>, Mismatch> {
        let results: Vec<_> = all.iter().map(|one| self.part(one, value, at)).collect();
        if results.iter().all(Result::is_err) {
            let reasons: Vec<String> = results.into_iter().filter_map(|it| Some(it.err()?.0)).collect();
            return Err(Mismatch(reasons.join(", or ")));
        }
        Ok(results.into_iter().flatten().flatten().collect())
    }
}

fn one_or_many(rule: &Value) -> &[Value] {
    rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice)
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || name == "integer" && !number.is_f64(),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

/// Runs a command, and holds its output against a schema. `pointer` names the part that the command is run for.
fn assert_conforms(schema: &str, line: &str, pointer: &str) {
    let arguments: Vec<&str> = line.split(' ').chain(["--format", "json"]).collect();
    let output = common::run(&arguments).json();
    assert!(output.pointer(pointer).is_some_and(|part| !part.is_null()), "{line} prints no {pointer}: {output}");
    assert_eq!(Schema::of(schema).validate(&output), Ok(()), "{line}");
}

#[test]
fn check_rules_convert_and_test() {
    assert_conforms("check", "check fixtures/refused fixtures/forms/emr.json", "/files/0/findings/0/labels/0");
    assert_conforms("check", "check fixtures/analytics fixtures/forms/capacity-scheduler.xml.j2", "/unreadable/0");
    assert_conforms("rules", "rules", "/rules/0");
    assert_conforms("convert", "convert fixtures/forms/blueprint.json --to xml", "/text");
    let no_preemption = "test examples/borrowing --set yarn.resourcemanager.scheduler.monitor.enable=false";
    assert_conforms("test", no_preemption, "/files/0/expectations/2/actual");
    assert_conforms("test", "test examples", "/files/2");
}

#[test]
fn show() {
    assert_conforms("show", "show fixtures/gpu/cluster.yaml", "/queues/1/partitions/gpu");
    assert_conforms("show", "show fixtures/absolute", "/queues/1");
    let leaf = "show fixtures/analytics --nodes 10x64g:16 --queue etl";
    assert_conforms("show", leaf, "/queues/0/partitions//at_once/am");
    assert_conforms("show", "show fixtures/weights --queue users", "/queues/0/new_leaf");
    assert_conforms("show", "show fixtures/reservations/night.yaml --queue nightly", "/queues/0/bookable");
    assert_conforms("show", "show tests/replies/3.4", "/live");
    assert_conforms("show", "show tests/replies/2.10", "/live");
}

#[test]
fn a_configuration_that_does_not_load() {
    for (command, flags) in [("show", ""), ("simulate", ""), ("explain", " --submit queue=etl")] {
        assert_conforms(command, &format!("{command} fixtures/refused --nodes 2x8g:8{flags}"), "/findings/0");
    }
}

#[test]
fn diff_plan_and_edit() {
    let pair = "fixtures/forms/ambari.properties fixtures/forms/add-ml.xml --nodes 10x64g:16";
    assert_conforms("diff", &format!("diff {pair}"), "/changes/0");
    assert_conforms("plan", &format!("plan {pair}"), "/runbook/0");
    assert_conforms("plan", "plan fixtures/analytics fixtures/refused", "/refresh/findings/0");
    assert_conforms("plan", "edit fixtures/analytics --add root.ml=5 --from adhoc", "/patch");

    let busy = Directory::with(&[
        ("capacity-scheduler.xml", &two_queues(&[])),
        ("new.xml", &xml(&["root.queues=default", "root.default.capacity=100"])),
        (
            "busy.yaml",
            "nodes: {count: 2, memory: 8g, vcores: 8}\nevents: [{submit: {user: ann, queue: etl}}]\nuntil: 1m",
        ),
    ]);
    let in_use = format!("plan {} {} --cluster {}", busy.path(), busy.file("new.xml"), busy.file("busy.yaml"));
    assert_conforms("plan", &in_use, "/steps/0/remaining/0");

    let body = Directory::with(&[("body.xml", "<sched-conf><remove-queue>root.nowhere</remove-queue></sched-conf>")]);
    for command in ["diff", "plan"] {
        assert_conforms(command, &format!("{command} fixtures/analytics {}", body.file("body.xml")), "/verdict");
    }
}

#[test]
#[ignore = "needs Git"]
fn a_sweep() {
    let file = two_queues(&[]);
    let repository = Repository::with(&[("a/capacity-scheduler.xml", &file), ("b/capacity-scheduler.xml", &file)]);
    repository.write("a/capacity-scheduler.xml", &two_queues(&["root.etl.maximum-capacity=70"]));
    repository.git(&["rm", "b/capacity-scheduler.xml"]);
    for command in ["diff", "plan"] {
        let (_, output) = repository.json("", &[command, "--since", "HEAD"]);
        assert_eq!(output["clusters"][1]["deleted"], true, "{output}");
        assert_eq!(Schema::of(command).validate(&output), Ok(()));
    }
}

#[test]
fn simulate() {
    assert_conforms("simulate", "simulate examples/borrowing/scenario.yaml --trace", "/decisions/0");
    assert_conforms("simulate", "simulate examples/borrowing/scenario.yaml --app report", "/apps/1/waits/0");
    assert_conforms("simulate", "simulate fixtures/reservations/night.yaml", "/reservations/0/holds/0");
    let against = "simulate examples/am-share/scenario.yaml --against examples/am-share/larger.xml";
    assert_conforms("simulate", against, "/changes/0");
    let cgroups = "simulate examples/am-share/scenario.yaml --cgroups --host-cores 16";
    assert_conforms("simulate", cgroups, "/cgroups/sizes/0");
}

#[test]
fn recommend() {
    let borrowing = "recommend examples/borrowing/scenario.yaml";
    assert_conforms(
        "recommend",
        &format!("{borrowing} --set yarn.resourcemanager.scheduler.monitor.enable=false"),
        "/plan/refresh",
    );
    assert_conforms(
        "recommend",
        &format!("{borrowing} --goal app=report,finishes_within=4m --keep root --lose 1"),
        "/conflicts/0",
    );
    assert_conforms("recommend", "recommend fixtures/refused", "/loaded");
}

#[test]
fn usage() {
    assert_conforms("usage", "usage fixtures/usage --workload fixtures/usage/recording.jsonl", "/findings/0");
    assert_conforms("usage", "usage fixtures/usage --workload fixtures/usage/rm-appsummary.log", "/queues/0/waits");
}

#[test]
fn explain() {
    assert_conforms("explain", "explain examples/am-share/scenario.yaml --app job-2 --at 1m", "/remedies/0");
    assert_conforms("explain", "explain tests/replies/3.4", "/groups/0");
}

#[test]
fn cgroup() {
    let beside = "cgroup fixtures/cgroups --vcores 2 --memory 4g --beside 4x2 --host-cores 16";
    assert_conforms("cgroup", beside, "/sizes/0/beside");
    assert_conforms("cgroup", "cgroup fixtures/cgroups --vcores 999 --memory 4g --host-cores 16", "/error");
    let container = Directory::with(&[
        ("c/cpu.shares", "2048"),
        ("c/cpu.cfs_period_us", "100000"),
        ("c/cpu.cfs_quota_us", "200000"),
        ("c/cpu.stat", "nr_periods 1000\nnr_throttled 400\nthrottled_time 2500000000\n"),
    ]);
    let observed = format!("cgroup fixtures/cgroups --observed {} --host-cores 16", container.file("c"));
    assert_conforms("cgroup", &observed, "/observed/container/periods");
}

#[test]
fn wait() {
    assert_conforms("wait", "wait tests/replies/draining --drained root.etl --for 0s", "/remaining/0/apps/0");
    assert_conforms("wait", "wait tests/replies/3.4 --matches fixtures/absolute --for 0s", "/remaining/0/kind");
}

#[test]
fn output_that_strays_from_its_schema_is_noticed() {
    let schema = Schema::of("show");
    let output = common::run(&["show", "fixtures/analytics", "--nodes", "2x8g:8", "--format", "json"]).json();
    let changed = |change: &dyn Fn(&mut Value)| {
        let mut output = output.clone();
        change(&mut output["queues"][0]);
        schema.validate(&output)
    };
    assert_eq!(changed(&|_| {}), Ok(()));
    assert!(changed(&|queue| queue["leaf"] = json!("yes")).is_err());
    assert!(changed(&|queue| queue["colour"] = json!("red")).is_err());
    assert!(changed(&|queue| queue["partitions"][""]["used"]["memory"] = json!(1.5)).is_err());
    assert!(changed(&|queue| _ = queue.as_object_mut().unwrap().remove("path")).is_err());
    assert!(Schema::of("plan").validate(&output).is_err());
}
