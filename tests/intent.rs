//! A warning is for a mistake, and a fix never guesses.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{Directory, check, run, two_queues, xml};
use serde_json::Value;

fn of_rule(file: &str, rule: &str, flags: &[&str]) -> Vec<Value> {
    check(file, flags).findings().into_iter().filter(|finding| finding["rule"] == rule).collect()
}

#[test]
fn what_is_evidently_intended_does_not_block() {
    let three = |more: &[&str]| {
        xml(&[
            &["root.queues=default,etl,old", "root.default.capacity=40", "root.etl.capacity=60", "root.old.capacity=0"],
            more,
        ]
        .concat())
    };
    let intended = [
        three(&["root.old.maximum-capacity=0"]),
        three(&["root.old.maximum-capacity=0", "root.old.user-limit-factor=0"]),
        three(&["root.old.maximum-capacity=0.0", "root.old.queues=a", "root.old.a.capacity=0"]),
        three(&["root.old.state=STOPPED"]),
        two_queues(&["root.etl.state=STOPPED", "root.etl.maximum-capacity=0"]),
    ];
    for file in intended {
        let result = check(&file, &["--nodes", "10x8g:8", "--set", "yarn.acl.enable=0"]);
        assert!(
            result.code == 0 && result.rules().contains(&"invalid-boolean".to_owned()),
            "{file}{:?}",
            result.faults()
        );
    }
    assert_eq!(check(three(&[]), &[]).faults(), ["rejects-every-application"]);
    assert_eq!(check(two_queues(&[]), &["--set", "yarn.acl.enable=1"]).faults(), ["invalid-boolean"]);
}

#[test]
fn a_lone_user_is_one_note_and_none_where_the_factor_is_set() {
    let count = |more: &[&str]| of_rule(&two_queues(more), "lone-user-held-back", &[]).len();
    let by_hand = ["root.default.user-limit-factor=1", "root.etl.user-limit-factor=1.2"];
    assert_eq!([count(&[]), count(&by_hand[..1]), count(&by_hand)], [1, 1, 0]);
}

#[test]
fn a_fix_moves_no_setting_to_another_queue() {
    let guesses = [
        ("root.etl-maximum-capacity=60", "root.etl.maximum-capacity"),
        ("root.etk.maximum-capacity=70", "root.etl.maximum-capacity"),
        ("maximum-capacity=70", "root.maximum-capacity"),
        ("root..maximum-capacity=70", "root.maximum-capacity"),
        ("root.etl-capacity=60", "root.etl.capacity"),
        ("root.ml-capacity=60", "correct its name"),
    ];
    for (setting, meant) in guesses {
        let found = &of_rule(&two_queues(&[setting]), "unknown-key", &[])[0];
        assert!(found["help"].as_str().unwrap().contains(meant) && found["fix"].is_null(), "{setting}: {found}");
    }
    for slip in [
        "root.etl.maximum_capacity=70",
        "etl.maximum-capacity=70",
        "root.ETL.maximum-capacity=70",
        "root.acl_administer_queues=ops",
    ] {
        assert_eq!(of_rule(&two_queues(&[slip]), "unknown-key", &[])[0]["fix"], "unsafe", "{slip}");
    }
    let other_queues = xml(&["root.queues=default,team1", "root.default.capacity=40", "root.team2.capacity=60"]);
    assert!(of_rule(&other_queues, "capacity-sum", &[])[0]["fix"].is_null());
}

#[test]
fn a_flattened_tree_is_not_scaled() {
    for list in ["default,team,red,blue", "team,red,blue,default"] {
        let list = format!("root.queues={list}");
        let file = xml(&[
            &list,
            "root.default.capacity=30",
            "root.team.capacity=70",
            "root.red.capacity=25",
            "root.blue.capacity=75",
        ]);
        let found = &of_rule(&file, "capacity-sum", &["--hadoop", "3.3"])[0];
        let help = found["help"].as_str().unwrap();
        assert!(
            help.starts_with("red and blue add up to 100")
                && help.contains("root.team.queues")
                && found["fix"].is_null(),
            "{found}"
        );
    }
}

#[test]
fn a_node_below_the_minimum_is_refused_and_no_capacity_is_blamed() {
    let site = xml(&["yarn.nodemanager.resource.memory-mb=768"]);
    let directory = Directory::with(&[("capacity-scheduler.xml", &two_queues(&[])), ("yarn-site.xml", &site)]);
    for nodes in [&[][..], &["--nodes", "1"]] {
        assert_eq!(
            run(&[&["check", directory.path(), "--format", "json"], nodes].concat()).faults(),
            ["node-below-minimum"]
        );
    }
    let played = run(&["simulate", directory.path(), "--nodes", "1", "--submit", "queue=etl"]);
    assert!(played.code == 2 && played.stderr.contains("shuts down each node of 768 MB"), "{}", played.stderr);
}

#[test]
fn an_unrendered_template_is_one_finding() {
    let file = xml(&[
        "root.queues=default",
        "root.default.capacity={{ share }}",
        "queue-mappings-override.enable={{ override }}",
    ]);
    assert_eq!(check(file, &[]).faults(), ["unrendered-template"]);
}

#[test]
fn every_template_is_checked() {
    let names: Vec<String> = (0..50).map(|number| format!("q{number}")).collect();
    let mut settings = vec![format!("root.queues={}", names.join(","))];
    for name in &names {
        let capacity = if name == "q49" { 0 } else { 10 };
        let own = [
            "capacity=2".to_owned(),
            "auto-create-child-queue.enabled=true".to_owned(),
            format!("leaf-queue-template.capacity={capacity}"),
        ];
        settings.extend(own.map(|setting| format!("root.{name}.{setting}")));
    }
    let found = of_rule(
        &xml(&Vec::from_iter(settings.iter().map(String::as_str))),
        "rejects-every-application",
        &["--hadoop", "3.3"],
    );
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["queue"])), ["root.q49"]);
}

#[test]
fn a_long_site_does_not_hide_a_slip() {
    let site: Vec<String> = (0..600).map(|number| format!("yarn.nodemanager.setting-{number}=1")).collect();
    let site = xml(&Vec::from_iter(site.iter().map(String::as_str)));
    let file = two_queues(&["yarn.scheduler.capcity.root.etl.state=STOPPED"]);
    let directory = Directory::with(&[("capacity-scheduler.xml", &file), ("yarn-site.xml", &site)]);
    assert_eq!(run(&["check", directory.path(), "--format", "json"]).faults(), ["unknown-key"]);
}
