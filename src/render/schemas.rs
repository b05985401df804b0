//! Writes the schemas of the JSON output to `docs/schemas/`: `UPDATE_DOCS=1 cargo test --lib schemas`.
//!
//! This is a unit test because the documents derive `JsonSchema` only under `cfg(test)`. `tests/schemas.rs` holds real
//! output against the files.

#![expect(dead_code, reason = "the types here only describe output")]

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::show::json::NotLoaded;
use super::{cgroup, check, convert, explain, plan, recommend, record, rules, show, simulate, test, usage, wait};

/// The output of `capsched show --format json`.
#[derive(JsonSchema)]
#[serde(untagged)]
enum Show<'a> {
    File(Box<show::json::Document<'a>>),
    Cluster(show::live::RunningCluster<'a>),
    Refused(NotLoaded<'a>),
}

/// The answer, or why Hadoop does not start on the configuration.
#[derive(JsonSchema)]
#[serde(untagged)]
enum IfLoaded<'a, T> {
    Answer(T),
    Refused(NotLoaded<'a>),
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum DiffOutcome {
    Compared(Box<plan::json::Comparison>),
    Deleted(plan::json::Deleted),
    Rejected(plan::json::Rejected),
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum PlanOutcome {
    Planned(Box<plan::json::Planned>),
    Deleted(plan::json::Deleted),
    Rejected(plan::json::Rejected),
}

/// A run of the embedded scheduler.
#[derive(JsonSchema)]
struct Simulation<'a> {
    /// With `--trace`: every decision.
    #[serde(skip_serializing_if = "Option::is_none")]
    decisions: Option<Vec<simulate::trace::DecisionRow<'a>>>,
    #[serde(flatten)]
    run: simulate::json::Document<'a>,
}

fn assert_current<T: JsonSchema>(command: &str) {
    let mut schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>();
    schema.insert("title".to_owned(), format!("capsched {command} --format json").into());
    let text = super::json_text(&schema);
    let path = format!("docs/schemas/{command}.schema.json");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        assert!(std::fs::write(&path, &text).is_ok());
    }
    let is_current = std::fs::read_to_string(&path).is_ok_and(|written| written == text);
    assert!(is_current, "{path} is out of date: run with UPDATE_DOCS=1");
}

#[test]
fn schemas_are_current() {
    assert_current::<IfLoaded<cgroup::json::Document>>("cgroup");
    assert_current::<check::json::Document>("check");
    assert_current::<convert::Document>("convert");
    assert_current::<plan::json::Document<DiffOutcome>>("diff");
    assert_current::<IfLoaded<explain::json::Document>>("explain");
    assert_current::<plan::json::Document<PlanOutcome>>("plan");
    assert_current::<record::Document>("record");
    assert_current::<IfLoaded<recommend::json::Document<plan::json::Cluster<PlanOutcome>>>>("recommend");
    assert_current::<rules::Document>("rules");
    assert_current::<Show>("show");
    assert_current::<IfLoaded<Simulation>>("simulate");
    assert_current::<test::json::Document>("test");
    assert_current::<IfLoaded<usage::json::Document>>("usage");
    assert_current::<wait::Document>("wait");
}
