//! A tenant's life through `capsched edit`: onboarding, renaming, moving, splitting and removing, and migrations.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use std::collections::BTreeMap;

use common::{Directory, Run, run, xml};
use serde_json::json;

const TREE: &[&str] = &[
    "queue-mappings=u:airflow:etl,g:analysts:adhoc,u:%user:default",
    "root.queues=default,prod,adhoc",
    "root.acl_submit_applications= ",
    "root.acl_administer_queue= ops",
    "root.default.capacity=10",
    "root.default.maximum-capacity=30",
    "root.prod.capacity=60",
    "root.prod.queues=etl,bi",
    "root.prod.acl_submit_applications= eng",
    "root.prod.maximum-allocation-mb=4096",
    "root.prod.etl.capacity=75",
    "root.prod.etl.user-limit-factor=2",
    "root.prod.etl.user-settings.airflow.weight=1",
    "root.prod.etl.acl_submit_applications=airflow",
    "root.prod.bi.capacity=25",
    "root.adhoc.capacity=30",
    "root.adhoc.acl_submit_applications= analysts",
];
const LABELS: &[&str] = &[
    "root.accessible-node-labels.gpu.capacity=100",
    "root.prod.accessible-node-labels.gpu.capacity=80",
    "root.prod.etl.accessible-node-labels.gpu.capacity=100",
    "root.adhoc.accessible-node-labels.gpu.capacity=20",
];
const ABSOLUTE: &[&str] = &[
    "root.queues=a,b",
    "root.a.capacity=[memory=4000,vcores=4]",
    "root.a.maximum-capacity=[memory=4000,vcores=4]",
    "root.b.capacity=[memory=8000,vcores=8]",
    "root.b.queues=c,d",
    "root.b.c.capacity=[memory=6000,vcores=6]",
    "root.b.d.capacity=[memory=2000,vcores=2]",
];
const FILE: &str = "capacity-scheduler.xml";

fn edit(home: &Directory, flags: &str) -> Run {
    run(&["edit", home.path()].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

fn home(settings: &[&str]) -> Directory {
    Directory::with(&[(FILE, &xml(settings))])
}

fn settings(file: &str) -> BTreeMap<&str, &str> {
    let pairs = file.split("<name>yarn.scheduler.capacity.").skip(1).map(|it| it.split_once("</name>").unwrap());
    pairs.map(|(key, rest)| (key, rest.split_once("<value>").unwrap().1.split_once("</value>").unwrap().0)).collect()
}

/// What the written file has anew, as `KEY=VALUE`, and then what it has lost, as `-KEY`.
fn changes(before: &[&str], flags: &str) -> Vec<String> {
    let home = home(before);
    let result = edit(&home, &format!("{flags} --write"));
    assert!(result.stderr.contains("wrote"), "{flags}: {}{}", result.stdout, result.stderr);
    let [old, new] = [xml(before), home.read(FILE)];
    let [old, new] = [&old, &new].map(|file| settings(file));
    let set = new.iter().filter(|(key, value)| old.get(*key) != Some(value));
    let gone = old.keys().filter(|key| !new.contains_key(*key)).map(|key| format!("-{key}"));
    set.map(|(key, value)| format!("{key}={value}")).chain(gone).collect()
}

#[test]
fn a_tenant_gets_a_siblings_limits_but_not_its_people() {
    assert_eq!(
        changes(TREE, "--add prod.risk=20 --like etl --allow g:risk --map g:risk"),
        [
            "queue-mappings=u:airflow:etl,g:risk:risk,g:analysts:adhoc,u:%user:default",
            "root.prod.bi.capacity=20",
            "root.prod.etl.capacity=60",
            "root.prod.queues=etl,bi,risk",
            "root.prod.risk.acl_submit_applications= risk",
            "root.prod.risk.capacity=20",
            "root.prod.risk.user-limit-factor=2",
        ]
    );
}

#[test]
fn people_are_let_in_and_taken_out_without_a_word_of_the_space() {
    let acl = |flags| changes(TREE, flags).join(";");
    assert_eq!(acl("--allow adhoc=u:ann,g:bi"), "root.adhoc.acl_submit_applications=ann analysts,bi");
    assert_eq!(acl("--allow etl=g:bi"), "root.prod.etl.acl_submit_applications=airflow bi");
    assert_eq!(acl("--disallow adhoc=g:analysts"), "root.adhoc.acl_submit_applications= ");
    assert_eq!(acl("--map u:airflow=bi"), "queue-mappings=u:airflow:bi,g:analysts:adhoc,u:%user:default");
    assert_eq!(acl("--unmap adhoc=g:analysts"), "queue-mappings=u:airflow:etl,u:%user:default");
    let still = edit(&home(TREE), "--disallow etl=u:airflow --groups airflow=eng").words();
    assert!(still.contains("But acl_submit_applications of root.prod still lets user airflow submit"), "{still}");
    assert!(edit(&home(TREE), "--map bi=u:ann").words().contains("--allow 'root.prod.bi=u:ann' lets them in"));
}

#[test]
fn a_removed_queue_takes_its_keys_and_mappings_and_leaves_its_shares() {
    assert_eq!(
        changes(&[TREE, LABELS].concat(), "--remove adhoc --to default"),
        [
            "queue-mappings=u:airflow:etl,u:%user:default",
            "root.default.accessible-node-labels.gpu.capacity=20",
            "root.default.capacity=40",
            "root.default.maximum-capacity=40",
            "root.queues=default,prod",
            "-root.adhoc.accessible-node-labels.gpu.capacity",
            "-root.adhoc.acl_submit_applications",
            "-root.adhoc.capacity",
        ]
    );
    assert_eq!(changes(TREE, "--remove bi")[..2], ["root.prod.etl.capacity=100", "root.prod.queues=etl"]);
}

#[test]
fn a_rename_changes_only_names_and_keeps_every_comment_in_place() {
    let before = std::fs::read_to_string("fixtures/analytics/capacity-scheduler.xml").unwrap();
    let home = Directory::with(&[(FILE, &before)]);
    edit(&home, "--rename adhoc=explore --rename prod=live --site fixtures/analytics/yarn-site.xml --write");
    let names = [
        ("root.adhoc.", "root.explore."),
        (",adhoc", ",explore"),
        (":adhoc", ":explore"),
        ("root.prod.", "root.live."),
        (",prod", ",live"),
    ];
    assert_eq!(home.read(FILE), names.iter().fold(before, |file, (old, new)| file.replace(old, new)));
}

#[test]
fn a_mapping_gets_the_full_path_once_its_short_name_is_ambiguous() {
    let all = changes(TREE, "--rename bi=adhoc");
    assert_eq!(all[0], "queue-mappings=u:airflow:etl,g:analysts:root.adhoc,u:%user:default");
}

#[test]
fn a_move_keeps_each_guarantee_and_what_the_old_parent_gave() {
    let all = changes(&[TREE, LABELS].concat(), "--move etl=root");
    assert_eq!(
        Vec::from_iter(all.iter().filter(|it| !it.starts_with('-'))),
        [
            "root.etl.accessible-node-labels.gpu.capacity=80",
            "root.etl.acl_submit_applications=airflow eng",
            "root.etl.capacity=45",
            "root.etl.maximum-allocation-mb=4096",
            "root.etl.user-limit-factor=2",
            "root.etl.user-settings.airflow.weight=1",
            "root.prod.accessible-node-labels.gpu.capacity=0",
            "root.prod.bi.capacity=100",
            "root.prod.capacity=15",
            "root.prod.queues=bi",
            "root.queues=default,prod,adhoc,etl",
        ]
    );
}

#[test]
fn a_split_shares_out_every_partition_and_maps_to_the_first_part() {
    let all = changes(&[TREE, LABELS].concat(), "--split etl=daily:60,hourly:40");
    for line in [
        "queue-mappings=u:airflow:daily,g:analysts:adhoc,u:%user:default",
        "root.prod.etl.queues=daily,hourly",
        "root.prod.etl.daily.capacity=60",
        "root.prod.etl.hourly.accessible-node-labels.gpu.capacity=40",
        "root.prod.etl.hourly.user-limit-factor=2",
        "-root.prod.etl.user-limit-factor",
    ] {
        assert!(all.iter().any(|it| it == line), "{line} in {all:#?}");
    }
    assert_eq!(
        changes(TREE, "--split adhoc=adhoc:60,lab:40"),
        [
            "root.adhoc.capacity=18",
            "root.lab.acl_submit_applications= analysts",
            "root.lab.capacity=12",
            "root.queues=default,prod,adhoc,lab"
        ]
    );
}

#[test]
fn the_children_of_an_absolute_queue_shrink_with_it() {
    assert_eq!(
        changes(ABSOLUTE, "--add e=25 --from b --nodes 1x12000:12"),
        [
            "root.b.c.capacity=[memory=3750,vcores=4]",
            "root.b.capacity=[memory=5000,vcores=5]",
            "root.b.d.capacity=[memory=1250,vcores=1]",
            "root.e.capacity=[memory=3000,vcores=3]",
            "root.queues=a,b,e",
        ]
    );
}

#[test]
fn a_vector_gives_of_each_resource_in_its_own_form() {
    let vectors = [
        "legacy-queue-mode.enabled=false",
        "root.queues=a,b",
        "root.a.capacity=[memory=60%,vcores=3w]",
        "root.b.capacity=[memory=40%,vcores=1w]",
    ];
    assert_eq!(
        changes(&vectors, "--add c=50"),
        [
            "root.a.capacity=[memory=30%,vcores=1.5w]",
            "root.b.capacity=[memory=20%,vcores=0.5w]",
            "root.c.capacity=[memory=50%,vcores=2w]",
            "root.queues=a,b,c",
        ]
    );
}

#[test]
fn a_migration_changes_nothing_in_effect_and_can_be_undone() {
    let before = [TREE, LABELS].concat();
    let home = home(&before);
    let flags = "--nodes 7x60g:13 --nodes 2x64g:16:gpu --write --format json";
    for form in ["weights", "percentages"] {
        let plan = edit(&home, &format!("--migrate {form} {flags}")).json();
        assert_eq!([&plan["same_in_effect"], &plan["passed"]], [true, true], "{plan:#}");
        assert_eq!(home.read(FILE).contains("<value>75w</value>"), form == "weights");
    }
    assert_eq!(home.read(FILE), xml(&before));
    assert_eq!(edit(&home, &format!("--migrate json-mappings {flags}")).json()["same_in_effect"], true);
    assert!(!home.read(FILE).contains("queue-mappings") && home.read(FILE).contains(r#""matches": "analysts""#));
}

#[test]
fn a_file_without_mappings_gets_json_rules_only_once_it_has_one() {
    assert_eq!(changes(&TREE[1..], "--migrate json-mappings"), ["mapping-rule-format=json"]);
    let all = changes(&TREE[1..], "--migrate json-mappings --map etl=u:ann");
    assert!(all.len() == 2 && all[1].contains(r#""matches": "ann""#), "{all:?}");
}

#[test]
fn a_migration_from_amounts_names_what_it_cannot_keep() {
    assert!(edit(&home(ABSOLUTE), "--migrate weights").stderr.contains("give it with --nodes"));
    let result = edit(&home(ABSOLUTE), "--migrate weights --nodes 1x24000:24");
    assert!(result.words().contains("left 50% of its memory unclaimed"), "{}", result.stdout);
    assert!(result.words().contains("so guarantee 3.9 GB → 7.8 GB"), "{}", result.stdout);
    // Before 3.4 Hadoop refuses a maximum that has been rounded to just below its capacity.
    let all = changes(ABSOLUTE, "--migrate percentages --nodes 1x12001:12 --hadoop 3.3");
    assert!(all.contains(&"root.a.maximum-capacity=33.34".to_owned()), "{all:?}");
}

#[test]
fn a_file_that_cannot_be_edited_gets_the_values_to_set() {
    let template = xml(&["root.queues=a,b", "root.a.capacity={{ 30 + 10 }}", "root.b.capacity=60"]);
    let home = Directory::with(&[("t.xml.j2", &template), ("vars.yml", "a: 1")]);
    let edit = |more: &[&str]| {
        run(&[&["edit", &home.file("t.xml.j2"), "--vars", &home.file("vars.yml"), "--remove", "b"], more].concat())
    };
    assert!(edit(&[]).stdout.contains("+yarn.scheduler.capacity.root.a.capacity=100\n"));
    let written = edit(&["--write", "--format", "json"]);
    assert_eq!((written.code, home.read("t.xml.j2")), (2, template));
    assert_eq!(written.json()["values"][2], json!({ "key": "yarn.scheduler.capacity.root.b.capacity", "value": null }));
}

#[test]
fn the_plan_comes_before_the_files_diff() {
    let text = edit(&home(TREE), "--rename bi=reports").stdout;
    let places = ["\nEdit\n", "\nChanges\n", "\nSteps\n", "\nThe file\n"].map(|heading| text.find(heading).unwrap());
    assert!(places.is_sorted(), "{text}");
}

#[test]
fn what_cannot_be_done_is_refused_and_nothing_is_written() {
    for (flags, message) in [
        ("--remove root", "root is in no parent's list"),
        ("--remove etl --remove bi", "only child of root.prod"),
        ("--remove etl --to adhoc", "adhoc is not a sibling of root.prod.etl; those are bi"),
        ("--rename etl=bi", "root.prod.bi is there already"),
        ("--rename etl=a.b", "cannot be a queue's name"),
        ("--move prod=etl", "cannot move under itself"),
        ("--move bi=adhoc", "root.adhoc is a leaf"),
        ("--split prod=a:50,b:50", "only a leaf can be split"),
        ("--split etl=a:50,b:40", "add up to 90%"),
        ("--add x=5 --like prod", "name a leaf after --like"),
        ("--resize etl=50 --set etl.user-limit-factor=3", "in full, as root.prod.etl.user-limit-factor"),
        ("--set maximum-applications=3", "in full, as yarn.scheduler.capacity.maximum-applications"),
        ("--allow u:ann", "say which queue"),
        ("--allow etl=ann", "write a user as u:NAME"),
        ("--map prod=u:ann", "name one of its leaves"),
        ("--disallow etl=u:ann", "does not name user ann"),
        ("--migrate weights --hadoop 3.3", "weights need Hadoop 3.4"),
    ] {
        let home = home(TREE);
        let result = edit(&home, &format!("{flags} --write"));
        assert!(result.code == 2 && result.stderr.contains(message), "{flags}: {}", result.stderr);
        assert_eq!(home.read(FILE), xml(TREE));
    }
}

#[test]
fn the_plan_and_its_guards_follow_a_queue_through_several_operations() {
    let guards = "[plan]\nallow-wider-access = false\nmax-guarantee-cut = 25\n";
    for (flags, guard) in [
        ("--move adhoc=prod --rename adhoc=lab", "guard-wider-access"),
        ("--rename adhoc=lab --resize lab=5", "guard-guarantee-cut"),
        ("--rename prod=live --rename bi=lab --resize lab=30 --allow lab=u:eve", "guard-wider-access"),
    ] {
        let home = Directory::with(&[(FILE, &xml(TREE)), ("capsched.toml", guards)]);
        let result = edit(&home, &format!("{flags} --write"));
        assert!(result.stdout.contains(guard) && !result.stdout.contains("probably"), "{flags}: {}", result.stdout);
        assert_eq!(home.read(FILE), xml(TREE));
    }
}

#[test]
fn what_is_set_elsewhere_is_not_cut_off() {
    let rules = r#"mapping-rule-json={"rules":[{"type":"user","matches":"*","policy":"reject"}]}"#;
    for (settings, flags, message) in [
        (&["root.adhoc.capacity=${share}"][..], "--move adhoc=prod --set share=30", "is ${share} and would be"),
        (&["root.adhoc.capacity=${share}"], "--rename adhoc=b --resize b=5 --set share=30", "is ${share} and would be"),
        (&["queue-mappings=${maps}"], "--migrate json-mappings --set maps=u:a:bi", "comes from a variable"),
        (&[rules], "--migrate json-mappings", "is set although it is not in use"),
        (
            &["mapping-rule-format=json", "mapping-rule-json-file=/on/the/host.json"],
            "--map bi=u:bob",
            "rules are in /on",
        ),
    ] {
        let before = [TREE, settings].concat();
        let home = home(&before);
        let result = edit(&home, &format!("{flags} --write"));
        assert!(result.code == 2 && result.stderr.contains(message), "{flags}: {}", result.stderr);
        assert_eq!(home.read(FILE), xml(&before));
    }
}

#[test]
fn json_rules_stay_on_one_line_in_a_form_of_lines() {
    let lines = TREE.iter().filter(|it| !it.ends_with(' ')).map(|it| format!("yarn.scheduler.capacity.{it}\n"));
    let home = Directory::with(&[("a.properties", &lines.collect::<String>())]);
    let result =
        run(&["edit", &home.file("a.properties"), "--migrate", "json-mappings", "--map", "bi=u:ann", "--write"]);
    assert_eq!(result.code, 0, "{}", result.stderr);
    let file = home.read("a.properties");
    assert!(file.lines().any(|line| ["airflow", "ann", "analysts"].iter().all(|name| line.contains(name))), "{file}");
}

#[test]
fn the_notes_say_what_is_easy_to_miss() {
    let said = |more: &[&str], flags: &str| edit(&home(&[TREE, more].concat()), flags).words();
    let moved = said(&["root.prod.maximum-application-lifetime=600"], "--move adhoc=prod");
    assert!(
        moved.contains(r#"inherits maximum-allocation-mb="4096" and maximum-application-lifetime="600""#),
        "{moved}"
    );
    let member = said(&[], "--disallow etl=u:airflow --groups airflow=eng");
    assert!(!member.contains("may no longer"), "{member}");
    assert!(said(&[], "--disallow etl=u:airflow").contains("airflow may no longer submit, except through a group"));
    assert!(said(&[], "--rename etl=loads").contains("user airflow: root.prod.etl → root.prod.loads"));
    let labels = said(&["root.adhoc.accessible-node-labels= "], "--set root.adhoc.accessible-node-labels=gpu");
    assert!(labels.contains("accessible-node-labels: none → gpu"), "{labels}");
}

#[test]
fn a_policy_that_a_rename_leaves_behind_is_a_warning_in_the_plan_and_a_note_afterwards() {
    let policies = ["root.prod.*", "root.elsewhere", "root.*"].map(|it| format!("[[policy.queues]]\nmatch = '{it}'\n"));
    let home =
        Directory::with(&[(FILE, &xml(TREE)), ("capsched.toml", &format!("version = 1\n{}", policies.concat()))]);
    let unmatched = |findings: &serde_json::Value| {
        let all = findings.as_array().unwrap().iter().filter(|it| it["rule"] == "policy-unmatched");
        json!(Vec::from_iter(all.map(|it| [&it["severity"], &it["message"]])))
    };
    let message = |pattern| format!("the policy for {pattern} matches no queue, so it checks nothing");
    let plan = edit(&home, "--rename prod=live --write --format json").json();
    assert_eq!(unmatched(&plan["findings"]), json!([["warning", message("root.prod.*")]]));
    let checked = run(&["check", home.path(), "--notes", "--format", "json"]).json();
    let expected = ["root.prod.*", "root.elsewhere"].map(|pattern| ["note".to_owned(), message(pattern)]);
    assert_eq!(unmatched(&checked["files"][0]["findings"]), json!(expected));
}
