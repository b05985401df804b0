//! `capsched diff`.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{Directory, Run, run, two_queues, xml};
use serde_json::{Value, json};

const TREE: &[&str] = &[
    "root.queues=default,prod",
    "root.default.capacity=40",
    "root.prod.capacity=60",
    "root.prod.queues=etl,web",
    "root.prod.etl.capacity=75",
    "root.prod.web.capacity=25",
];

fn tree(more: &[&str]) -> String {
    xml(&[TREE, more].concat())
}

fn diff(old: &str, new: &str, flags: &[&str]) -> Run {
    let files = Directory::with(&[("old.xml", old), ("new.xml", new)]);
    let mut run = run(&[&["diff", &files.file("old.xml"), &files.file("new.xml")], flags].concat());
    run.stdout = run.stdout.replace(&files.file(""), "");
    run
}

/// Each as `[queue, kind, setting, old, new, inherited]`.
fn changes(old: &str, new: &str, flags: &[&str]) -> Vec<Value> {
    let row = |change: &Value| json!(["queue", "kind", "setting", "old", "new", "inherited"].map(|key| &change[key]));
    diff(old, new, &[&["--format", "json"], flags].concat()).json()["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}

#[test]
fn another_spelling_is_no_change() {
    let respelt = xml(&[
        "root.prod.web.capacity=25.0",
        "root.prod.etl.capacity= 75 ",
        "root.prod.queues=web, etl",
        "root.prod.capacity=60",
        "root.prod.maximum-capacity=-1",
        "root.prod.etl.user-limit-factor=1.0",
        "root.prod.etl.state=running",
        "root.prod.etl.ordering-policy=fifo",
        "root.prod.etl.acl_submit_applications=bob,ann",
        "root.default.maximum-allocation-mb=8192",
        "root.default.capacity=40",
        "root.capacity=100",
        "root.default.maximum-application-lifetime=-1",
        "root.default.acl_application_max_priority=*",
        "root.queues=prod,default",
        "maximum-applications=10000",
        "maximum-am-resource-percent=.10",
        "resource-calculator=org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator",
    ]);
    let old = tree(&["root.prod.etl.acl_submit_applications=ann,bob"]);
    let new = respelt.replace("<property>", "<!-- a --><property>");
    assert_eq!(changes(&old, &new, &[]), Vec::<Value>::new());
    assert!(!diff(&old, &new, &[]).stdout.contains("does not read"));
    let text = diff(&old, &new, &["--text", "--exit-code"]);
    assert_eq!((text.code, text.stdout.as_str()), (0, ""));
    let amounts = |size: &str| xml(&["root.queues=a", &format!("root.a.capacity=[{size}]")]);
    assert_eq!(changes(&amounts("memory=10Gi,vcores=4"), &amounts("vcores=4, memory=10240"), &[]), Vec::<Value>::new());
}

#[test]
fn a_child_shrinks_with_its_parent() {
    let new = tree(&["root.default.capacity=60", "root.prod.capacity=40"]);
    let all = changes(&tree(&[]), &new, &["--nodes", "10x64g:16"]);
    assert!(all.contains(&json!(["root.prod", "changed", "capacity", "60", "40", false])));
    assert!(all.contains(&json!(["root.prod.web", "limit", "guaranteed", "96 GB", "64 GB", true])));
    assert!(all.contains(&json!(["root.prod.web", "limit", "max_applications", "1500", "1000", true])));
    assert_eq!([&[][..], &["--exit-code"]].map(|flags| diff(&tree(&[]), &new, flags).code), [0, 3]);
}

#[test]
fn a_new_weight_dilutes_its_siblings() {
    let all = changes(
        &xml(&["root.queues=a", "root.a.capacity=3w"]),
        &xml(&["root.queues=a,b", "root.a.capacity=3w", "root.b.capacity=1w"]),
        &[],
    );
    assert!(all.contains(&json!(["root.a", "limit", "guaranteed", "100%", "75%", true])));
    assert!(all.contains(&json!(["root.b", "added", null, null, "1w", false])));
}

#[test]
fn access_and_placement_follow_from_elsewhere() {
    let closed = ["root.acl_submit_applications= ", "root.acl_administer_queue= "];
    let with = |more: [&str; 2]| tree(&[&closed[..], &more].concat());
    let old = with(["root.prod.acl_submit_applications=ann", "queue-mappings=g:bi:etl"]);
    let new = with(["root.prod.acl_submit_applications= ann", "queue-mappings=g:bi:web"]);
    let all = changes(&old, &new, &["--groups", "bob=bi"]);
    assert!(all.contains(&json!(["root.prod.web", "access", "may_submit", "user ann", "group ann", true])));
    assert!(all.contains(&json!([null, "placement", "user bob", "root.prod.etl", "root.prod.web", true])));
    insta::assert_snapshot!(diff(&old, &new, &[]).stdout.split_once("\n\n").unwrap().1);
}

#[test]
fn queues_are_followed_through_renames_and_moves() {
    let fates =
        |new: &str| changes(&tree(&[]), new, &[]).into_iter().filter(|row| row[2].is_null()).collect::<Vec<_>>();
    assert_eq!(
        fates(&tree(&[]).replace("prod", "live")),
        [json!(["root.live", "renamed", null, "root.prod", "root.live", false])]
    );
    let moved = tree(&[
        "root.queues=default,prod,web",
        "root.prod.queues=etl",
        "root.prod.etl.capacity=100",
        "root.web.capacity=0",
    ]);
    assert_eq!(fates(&moved), [json!(["root.web", "moved", null, "root.prod.web", "root.web", false])]);
    let other = tree(&["root.prod.queues=etl,ml", "root.prod.etl.capacity=50", "root.prod.ml.capacity=50"]);
    assert_eq!(fates(&other).iter().map(|row| &row[1]).collect::<Vec<_>>(), ["added", "removed"]);
}

#[test]
fn templates_count_and_misspelt_keys_do_not() {
    let managed = |capacity: &str| two_queues(&["root.etl.auto-create-child-queue.enabled=true", capacity]);
    let all = changes(
        &managed("root.etl.leaf-queue-template.capacity=10"),
        &managed("root.etl.leaf-queue-template.capacity=20"),
        &[],
    );
    assert_eq!(all[0], json!(["root.etl", "changed", "leaf-queue-template.capacity", "10", "20", false]));
    assert_eq!(all[1], json!(["root.etl", "limit", "new_leaf.guaranteed", "6%", "12%", true]));
    let result = diff(&tree(&[]), &tree(&["root.default.maximum-capacty=50"]), &["--format", "json"]).json();
    assert_eq!((&result["changes"], &result["unread"]), (&json!([]), &json!(["root.default.maximum-capacty"])));
}

#[test]
fn a_side_that_does_not_load_is_compared_as_far_as_it_goes() {
    let run = diff(&tree(&[]), &tree(&["root.default.capacity=50"]), &[]);
    assert!(
        run.code == 1 && run.words().contains("capacity: 40 → 50") && run.words().contains("add up to 110%"),
        "{}",
        run.stdout
    );
    let run = diff("<configuration>", &tree(&[]), &[]);
    assert!(run.code == 0 && run.words().contains("does not start on old.xml"), "{}", run.stdout);
}

#[test]
fn markdown_keeps_a_files_text_as_text_and_fits_a_comment() {
    let names: Vec<String> = (0..2000).map(|n| format!("queue{n}")).collect();
    let hostile = "root.default.acl_submit_applications=```&lt;img&gt;@all";
    let new = tree(&[
        &format!("root.prod.queues=etl,web,{}", names.join(",")),
        hostile,
        "root.default.&lt;b&gt;@all[x](y)=1",
    ]);
    let text = diff(&tree(&[]), &new, &["--format", "markdown"]).stdout;
    assert!(text.len() < 65_536 && text.contains("<details>") && text.contains("left out to fit"));
    assert!(text.lines().nth(2).unwrap().contains("2000 queues added"));
    let prose: String = text.split("````").step_by(2).collect();
    assert!(
        text.contains("```<img>@all")
            && prose.contains("&lt;b&gt;")
            && !prose.contains("@all")
            && !prose.contains("<img")
    );
}

#[test]
fn a_key_for_a_queue_yet_to_be_created_belongs_to_the_nearest_parent() {
    let creates = [
        "root.queues=a",
        "root.auto-queue-creation-v2.enabled=true",
        "root.a.capacity=1w",
        "root.a.auto-queue-creation-v2.enabled=true",
    ];
    let with = |factor: &str| xml(&[&creates[..], &[&format!("root.a.ann.user-limit-factor={factor}")]].concat());
    let changed = json!(["root.a", "changed", "ann.user-limit-factor", "2", "3", false]);
    assert_eq!(changes(&with("2"), &with("3"), &[]), [changed]);
}
