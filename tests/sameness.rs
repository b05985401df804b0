//! Mappings compared rule by rule, and the sentence that says that changed keys come to nothing in effect.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::pair::{Pair, column};
use common::{Directory, Run, run, xml};
use serde_json::{Value, json};

const SAME: &str = "No guarantee, maximum, limit, access or placement changes in effect";
const NODES: &[&str] = &["--nodes", "10x64g:16"];

const TREE: &[&str] = &[
    "root.queues=default,prod,users",
    "root.default.capacity=25",
    "root.prod.capacity=50",
    "root.prod.queues=etl,web",
    "root.prod.etl.capacity=75",
    "root.prod.web.capacity=25",
    "root.users.capacity=25",
    "root.users.auto-create-child-queue.enabled=true",
    "root.users.leaf-queue-template.capacity=25",
];

const WEIGHTS: &[&str] = &["root.prod.etl.capacity=3w", "root.prod.web.capacity=1w"];

fn tree(more: &[&str]) -> String {
    xml(&[TREE, more].concat())
}

fn legacy(mappings: &str) -> String {
    tree(&[&format!("queue-mappings={mappings}")])
}

fn rules(rules: Value) -> String {
    tree(&["mapping-rule-format=json", &format!("mapping-rule-json={}", json!({"rules": rules}))])
}

fn diff(old: &str, new: &str, flags: &[&str]) -> Run {
    let files = Directory::with(&[("old.xml", old), ("new.xml", new)]);
    run(&[&["diff", &files.file("old.xml"), &files.file("new.xml")], flags].concat())
}

fn compared(old: &str, new: &str, flags: &[&str]) -> Value {
    let result = diff(old, new, &[&["--format", "json"], flags].concat()).json();
    assert!(result["old"]["loads"] == true && result["new"]["loads"] == true, "{result:#}");
    result
}

/// The changes of one kind, each with the values of `keys`.
fn rows(result: &Value, kind: &str, keys: &[&str]) -> Vec<Value> {
    let own = result["changes"].as_array().unwrap().iter().filter(|change| change["kind"] == kind);
    own.map(|change| keys.iter().map(|&key| change[key].clone()).collect()).collect()
}

fn placements(old: &str, new: &str) -> Vec<Value> {
    rows(&compared(old, new, &[]), "placement", &["setting", "named_queue", "old", "new"])
}

#[test]
fn mappings_are_compared_rule_by_rule() {
    let old = legacy("u:ann:etl,u:bob:etl,g:bi:etl,g:ml:web,g:ops:default,u:eve:web");
    let new = legacy("u:eve:web,u:ann:root.prod.etl,g:bi:web,g:ml:web,u:joe:etl,g:ops:default");
    let all = &compared(&old, &new, &[])["mappings"];
    assert_eq!(column(all, "kind"), json!(["moved", "removed", "changed", "added"]));
    assert_eq!(column(all, "subject"), json!(["user eve", "user bob", "group bi", "user joe"]));
    assert_eq!((&all[0]["old"]["position"], &all[0]["new"]["position"]), (&json!(6), &json!(1)));
    insta::assert_snapshot!(diff(&old, &new, &[]).stdout.split_once("\n\n").unwrap().1);
}

#[test]
fn json_rules_that_mean_the_same_as_legacy_ones_change_nothing() {
    let old = tree(&[
        "queue-mappings=u:ann:etl,g:students:users.%user,u:%user:%primary_group",
        "yarn.scheduler.queue-placement-rules.app-name=nightly:web",
    ]);
    let with_fallback = |fallback: &str| {
        rules(json!([
            {"type": "user", "matches": "ann", "policy": "custom", "customPlacement": "root.prod.etl"},
            {"type": "group", "matches": "students", "policy": "user", "parentQueue": "root.users"},
            {"type": "user", "matches": "*", "policy": "primaryGroup", "fallbackResult": fallback},
            {"type": "application", "matches": "nightly", "policy": "custom", "customPlacement": "web"},
        ]))
    };
    let result = compared(&old, &with_fallback("placeDefault"), &[]);
    assert_eq!((&result["mappings"], &result["same_in_effect"]), (&json!([]), &json!(true)));
    assert_eq!(result["sameness"], format!("{SAME}."));
    // A legacy mapping falls back to the default queue, and a JSON rule passes the submission on.
    let passed_on = json!(["application nightly", null, "root.default", "root.prod.web"]);
    assert_eq!(placements(&old, &with_fallback("skip")), [passed_on]);
}

#[test]
fn a_new_order_shows_in_those_whom_two_rules_match() {
    let both = json!(["group ml and group bi", null, "root.prod.etl", "root.prod.web"]);
    assert_eq!(placements(&legacy("g:bi:etl,g:ml:web"), &legacy("g:ml:web,g:bi:etl")), [both]);
    let [old, new] = ["u:ann:etl,g:ml:web", "g:ml:web,u:ann:etl"].map(legacy);
    assert_eq!(placements(&old, &new), [json!(["user ann and group ml", null, "root.prod.etl", "root.prod.web"])]);
    // She is known not to be in that group, but finding nothing proves nothing.
    let result = compared(&old, &new, &["--groups", "ann=staff"]);
    assert_eq!((rows(&result, "placement", &[]).len(), &result["same_in_effect"]), (0, &Value::Null));
}

#[test]
fn those_who_are_named_like_a_queue_are_tried() {
    let all = placements(&legacy("u:%user:%user"), &tree(&[]));
    assert_eq!(
        all,
        ["etl", "web"].map(|name| json!([format!("user {name}"), null, format!("root.prod.{name}"), "root.default"]))
    );
}

#[test]
fn submissions_that_name_a_queue_are_tried() {
    let overriding = tree(&["queue-mappings=u:ann:web", "queue-mappings-override.enable=true"]);
    assert_eq!(
        placements(&legacy("u:ann:web"), &overriding),
        [json!(["user ann", "*", "the queue that it names", "root.prod.web"])]
    );
    let ambiguous = tree(&["root.queues=default,prod,users,etl", "root.etl.capacity=0"]);
    assert_eq!(placements(&tree(&[]), &ambiguous), [json!(["anyone", "etl", "root.prod.etl", "rejected"])]);
}

#[test]
fn a_renamed_queue_is_followed_by_its_mappings_and_not_by_its_old_name() {
    let old = legacy("g:bi:etl,u:ann:web");
    let text = diff(&old, &old.replace("etl", "batch"), &[]).stdout;
    insta::assert_snapshot!(text.split_once("\n\n").unwrap().1);
}

#[test]
fn every_format_says_that_a_move_to_weights_changes_nothing() {
    let pair = Pair::new(&tree(&[]), &tree(WEIGHTS));
    let sentence = format!("{SAME} on these nodes.");
    for format in ["text", "markdown", "html", "json"] {
        let run = pair.run(&[NODES, &["--format", format]].concat());
        assert_eq!((run.code, run.words().matches(&sentence).count()), (0, 1), "{}", run.stdout);
    }
    assert_eq!(pair.json(NODES).1["same_in_effect"], true);
    assert!(pair.run(&[]).words().contains("apart from any rounding, which --nodes for every partition would show"));
}

#[test]
fn a_difference_that_the_usual_figures_round_away_is_named() {
    let new = tree(&["root.prod.etl.capacity=75.001", "root.prod.web.capacity=24.999"]);
    for (flags, old, new_figure) in [(NODES, "245760 MB", "245763 MB"), (&[], "37.5%", "37.501%")] {
        let result = compared(&tree(&[]), &new, flags);
        let all = rows(&result, "limit", &["queue", "setting", "old", "new"]);
        assert!(all.contains(&json!(["root.prod.etl", "guaranteed", old, new_figure])), "{all:?}");
        assert_eq!(result["same_in_effect"], false);
    }
}

#[test]
fn a_label_that_is_migrated_wrongly_is_named() {
    let labelled = |more: &[&str], [etl, web]: [&str; 2]| {
        let key = |queue: &str, value| format!("root.{queue}.accessible-node-labels.gpu.capacity={value}");
        tree(&[more, &[&key("prod", "100"), &key("prod.etl", etl), &key("prod.web", web)]].concat())
    };
    let old = labelled(&[], ["50", "50"]);
    assert_eq!(compared(&old, &labelled(WEIGHTS, ["1w", "1w"]), &[])["same_in_effect"], true);
    let all = rows(&compared(&old, &labelled(WEIGHTS, ["3w", "1w"]), &[]), "limit", &["partition", "setting", "new"]);
    assert!(all.contains(&json!(["gpu", "guaranteed", "75%"])), "{all:?}");
}

#[test]
fn the_queues_that_a_parent_creates_count() {
    let flexible = |[a, b]: [&str; 2]| {
        let sizes = [format!("root.default.capacity={a}"), format!("root.etl.capacity={b}")];
        xml(&["root.queues=default,etl", "root.auto-queue-creation-v2.enabled=true", &sizes[0], &sizes[1]])
    };
    // A created leaf has a weight of 1, so the scale of its siblings' weights matters.
    let all =
        rows(&compared(&flexible(["1w", "3w"]), &flexible(["6w", "18w"]), &[]), "limit", &["setting", "old", "new"]);
    assert_eq!(all[0], json!(["new_leaf.guaranteed", "20%", "4%"]));
    // Beside percentages, Hadoop creates nothing.
    let created = json!(["anyone", "root.NAME", "rejected", "root.NAME"]);
    assert_eq!(placements(&flexible(["25", "75"]), &flexible(["1w", "3w"])), [created]);
}

#[test]
fn the_sentence_is_left_out_where_it_could_be_false() {
    for other in ["root.prod.max-parallel-apps=5", "root.users.ann.user-limit-factor=2", "root.prod.web.state=STOPPED"]
    {
        let result = compared(&tree(&[]), &tree(&[WEIGHTS, &[other]].concat()), NODES);
        assert_eq!((&result["same_in_effect"], &result["sameness"]), (&json!(false), &Value::Null), "{other}");
    }
    let absolute = |mode| xml(&["root.queues=default", "root.default.capacity=[memory=8192,vcores=4]", mode]);
    let [old, new] = ["legacy-queue-mode.enabled=true", "legacy-queue-mode.enabled=false"].map(absolute);
    assert_ne!(compared(&old, &new, &[])["same_in_effect"], true);
    let broken = diff(&tree(&[]), &tree(&["root.default.capacity=30"]), &["--format", "json"]).json();
    assert_eq!(broken["same_in_effect"], Value::Null);
}
