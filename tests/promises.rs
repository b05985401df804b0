//! Expectations that need no workload, and what held back a job that finished late.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{CASES, Directory, Run, answers, run, xml};
use serde_json::{Value, json};

const NODES: &str = "nodes: {count: 10, memory: 64g, vcores: 16}\n";
const ENFORCED: &str = "set: {yarn.acl.enable: true}\n";
const GROUPS: &str = "users: {ann: [analysts], bob: [eng], eve: [guests], olga: [ops]}\n";
const DOMINANT: &str = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";

const QUEUES: [&str; 14] = [
    "root.queues=default,bi,prod",
    "root.default.capacity=10",
    "root.bi.capacity=70",
    "root.bi.maximum-capacity=80",
    "root.prod.capacity=20",
    "root.prod.queues=etl,web",
    "root.prod.etl.capacity=50",
    "root.prod.web.capacity=50",
    "root.acl_submit_applications= ",
    "root.acl_administer_queue= ",
    "root.default.acl_submit_applications=*",
    "root.bi.acl_submit_applications=carl analysts",
    "root.prod.acl_administer_queue=olga",
    "root.prod.etl.acl_submit_applications=bob",
];

fn repository(settings: &[&str], head: &str, entry: &str) -> Directory {
    let scenario = format!("{head}expect:\n- {{{entry}}}\n");
    Directory::with(&[("capacity-scheduler.xml", &xml(&[&QUEUES, settings].concat())), ("s.yaml", &scenario)])
}

fn test(settings: &[&str], head: &str, entry: &str, flags: &[&str]) -> Run {
    run(&[&["test", repository(settings, head, entry).path()], flags].concat())
}

/// Each row is an entry, and a part of what its failure says, or nothing where it holds.
fn assert_rows(settings: &[&str], head: &str, rows: &[(&str, &str)]) {
    for (entry, failure) in rows {
        let result = test(settings, head, entry, &[]);
        let is_right = result.code == u8::from(!failure.is_empty()) && result.words().contains(failure);
        assert!(is_right, "{entry}: {}{}", result.stdout, result.stderr);
    }
}

#[test]
fn a_guarantee_and_a_maximum_hold_up_to_their_size() {
    let rows = [
        // Hadoop's floats make 70% of 640 GB one megabyte less than this.
        ("queue: bi, guarantee_at_least: 448g", ""),
        ("queue: bi, guarantee_at_least: 458760m", "is guaranteed 458751 MB"),
        ("queue: bi, guarantee_at_least: 449g", "capacity is 70 for root.bi, and the nodes have 640 GB"),
        ("queue: etl, guarantee_at_least: 10%", ""),
        ("queue: etl, guarantee_at_least: 10.01%", "capacity is 50 for root.prod.etl and 20 for root.prod"),
        ("queue: bi, maximum_at_most: 512g", ""),
        ("queue: bi, maximum_at_most: 80%", ""),
        ("queue: bi, maximum_at_most: 511g", "has a maximum of 512 GB"),
        ("queue: etl, maximum_at_most: 99%", "has a maximum of 100%"),
        ("queue: bi, maximum_at_most: 200 vcores", "shares out only memory"),
        ("queue: root.bii, maximum_at_most: 1t", "did you mean root.bi?"),
        ("queue: bi, label: gpu, maximum_at_most: 1t", "partition gpu has no nodes"),
    ];
    assert_rows(&[], NODES, &rows);
    let rows = [
        ("queue: bi, guarantee_at_least: 70%", ""),
        ("queue: prod, guarantee_at_least: '128g:32'", ""),
        ("queue: prod, guarantee_at_least: '128g:33'", "is guaranteed 32 vcores"),
        ("queue: bi, maximum_at_most: 128 vcores", ""),
        ("queue: bi, maximum_at_most: 127vc", "has a maximum of 128 vcores"),
        ("queue: bi, maximum_at_most: yarn.io/gpu=4", "has no resource"),
    ];
    assert_rows(&[DOMINANT], NODES, &rows);
}

#[test]
fn a_size_is_of_the_partition_that_the_queue_runs_in() {
    let labels = [
        "root.accessible-node-labels.gpu.capacity=100",
        "root.bi.accessible-node-labels.gpu.capacity=100",
        "root.bi.default-node-label-expression=gpu",
        "root.prod.accessible-node-labels= ",
    ];
    let nodes = "nodes: [{count: 10, memory: 64g}, {count: 2, memory: 32g, label: gpu}]\n";
    let rows = [
        ("queue: bi, guarantee_at_least: 64g", ""),
        ("queue: bi, guarantee_at_least: 65g", "is guaranteed 64 GB in partition gpu"),
        ("queue: bi, label: default, guarantee_at_least: 448g", ""),
        ("queue: prod, guarantee_at_least: 20%", ""),
        ("queue: prod, label: gpu, maximum_at_most: 0", ""),
        ("queue: prod, label: gpu, guarantee_at_least: 1%", "may not use the label gpu"),
    ];
    assert_rows(&labels, nodes, &rows);
}

#[test]
fn a_percentage_is_of_every_resource_that_counts() {
    let vectors = [
        DOMINANT,
        "legacy-queue-mode.enabled=false",
        "root.bi.capacity=[memory=70%,vcores=20%]",
        "root.default.capacity=[memory=10%,vcores=60%]",
    ];
    let rows =
        [("queue: bi, guarantee_at_least: 20%", ""), ("queue: bi, guarantee_at_least: 70%", "20% of the vcores")];
    assert_rows(&vectors, NODES, &rows);
}

#[test]
fn without_nodes_only_shares_are_known() {
    let rows = [
        ("queue: bi, guarantee_at_least: 70%", ""),
        ("queue: bi, guarantee_at_least: 71%", "is guaranteed 70%"),
        ("queue: bi, maximum_at_most: 1t", "cannot be told"),
        ("queue: bi, label: gpu, maximum_at_most: 50%", "no queue has a share of partition gpu"),
    ];
    assert_rows(&[], "", &rows);
    let sizes = [("default", 8), ("bi", 64), ("prod", 16), ("prod.etl", 8), ("prod.web", 8)];
    let absolute = sizes.map(|(queue, size)| format!("root.{queue}.capacity=[memory={size}Gi,vcores={size}]"));
    let absolute = [&absolute.each_ref().map(String::as_str)[..], &["root.bi.maximum-capacity=100"]].concat();
    assert_rows(&absolute, "", &[("queue: bi, guarantee_at_least: 1%", "cannot be told")]);
    assert_rows(&absolute, ENFORCED, &[("user: carl, may_not_submit: bi", "cannot be told")]);
    assert_rows(&absolute, NODES, &[("queue: bi, guarantee_at_least: 10%", "")]);
    assert_rows(&absolute, "nodes: {memory: 44g, vcores: 88}\n", &[("queue: bi, guarantee_at_least: 64g", "32 GB")]);
}

#[test]
fn access_follows_the_acls_of_a_queue_and_its_ancestors() {
    let rows = [
        ("user: ann, may_submit: [bi, default], may_not_submit: prod", ""),
        ("queue: etl, may_submit: [bob, olga], may_not_submit: [ann, eve]", ""),
        ("user: olga, may_submit: prod", ""),
        ("user: bob, may_submit: prod", "no ACL of root.prod.web or above it names bob (acl-denied)"),
        ("user: bob, may_not_submit: prod", "is accepted in root.prod.etl"),
        ("user: olga, may_not_submit: web", "acl_administer_queue of root.prod names olga"),
        ("user: ann, may_not_submit: bi", "names the group analysts"),
        ("user: eve, may_not_submit: porod", "did you mean prod?"),
        ("user: eve, may_submit: porod", "did you mean prod?"),
    ];
    let head = [ENFORCED, GROUPS].concat();
    assert_rows(&[], &head, &rows);
    assert_rows(&["root.acl_administer_queue=*"], &head, &[("user: eve, may_not_submit: bi", "open to everyone")]);
    let stopped = [("user: ann, may_submit: bi", "root.bi is STOPPED"), ("user: ann, may_not_submit: bi", "")];
    assert_rows(&["root.bi.state=STOPPED"], &head, &stopped);
    let open = [("user: eve, may_submit: bi", ""), ("user: eve, may_not_submit: bi", "yarn.acl.enable is false")];
    assert_rows(&[], "set: {yarn.acl.enable: false}\n", &open);
}

#[test]
fn a_mapping_is_a_way_in_and_may_be_the_only_one() {
    let head = [ENFORCED, GROUPS].concat();
    let mapping = "queue-mappings=u:olga:etl,g:analysts:bi";
    let rows = [
        ("user: ann, lands_in: bi", ""),
        ("user: eve, lands_in: bi", "lands in root.default"),
        ("user: olga, queue: web, lands_in: web", ""),
    ];
    assert_rows(&[mapping], &head, &rows);
    let rows = [
        ("user: olga, queue: web, lands_in: etl", ""),
        ("user: olga, may_submit: web", "lands in root.prod.etl"),
        ("user: olga, may_not_submit: web", ""),
    ];
    assert_rows(&[mapping, "queue-mappings-override.enable=true"], &head, &rows);
    let by_name = [
        "queue-mappings-override.enable=true",
        "mapping-rule-format=json",
        r#"mapping-rule-json={"rules":[{"type":"application","matches":"site","policy":"custom","customPlacement":"root.prod.web"},{"type":"user","matches":"*","policy":"defaultQueue"}]}"#,
    ];
    assert_rows(&by_name, &head, &[("user: olga, may_not_submit: web", "called site")]);
}

#[test]
fn a_queue_that_would_be_created_is_a_way_in() {
    let flexible = [
        "root.prod.etl.capacity=1w",
        "root.prod.web.capacity=1w",
        "root.prod.auto-queue-creation-v2.enabled=true",
        "root.prod.auto-queue-creation-v2.leaf-template.acl_submit_applications= guests",
    ];
    let rows = [
        ("user: eve, may_not_submit: prod", "is accepted in root.prod.eve"),
        ("user: eve, may_submit: root.prod.new", ""),
        ("user: ann, may_not_submit: prod", ""),
        ("user: zed, may_not_submit: prod", "members of guests may submit"),
    ];
    assert_rows(&flexible, &[NODES, ENFORCED, GROUPS].concat(), &rows);
}

#[test]
fn no_way_in_is_left_untried() {
    let head = [NODES, ENFORCED, GROUPS].concat();
    let shut_out = |settings: &[&str], failure: &str| {
        assert_rows(settings, &head, &[("user: olga, may_not_submit: prod", failure)])
    };
    let flexible = [
        "root.prod.etl.capacity=1w",
        "root.prod.web.capacity=1w",
        "root.prod.etl.state=STOPPED",
        "root.prod.web.state=STOPPED",
        "root.prod.auto-queue-creation-v2.enabled=true",
    ];
    shut_out(&[&flexible[..], &["root.prod.olga.state=STOPPED"]].concat(), "is accepted in root.prod.NAME");
    let only_deep = "root.prod.auto-queue-creation-v2.leaf-template.state=STOPPED";
    shut_out(&[&flexible[..], &[only_deep]].concat(), "is accepted in root.prod.NAME.NAME");
    for (rule, failure) in [
        (r#""type":"user","matches":"*","policy":"custom","customPlacement":"root.%specified""#, "names prod.etl"),
        (
            r#""type":"application","matches":"%user","policy":"custom","customPlacement":"root.prod.web""#,
            "called olga",
        ),
    ] {
        let rules = format!(
            r#"mapping-rule-json={{"rules":[{{{rule}}},{{"type":"user","matches":"*","policy":"defaultQueue"}}]}}"#
        );
        shut_out(&["queue-mappings-override.enable=true", "mapping-rule-format=json", &rules], failure);
    }
}

/// Hadoop lets in the submission that creates the leaf, and others only after a refresh.
#[test]
fn a_template_that_names_the_user_does_not_keep_that_user_out() {
    let managed = [
        "root.bi.auto-create-child-queue.enabled=true",
        "root.bi.leaf-queue-template.capacity=50",
        "root.bi.leaf-queue-template.acl_submit_applications=eve",
        "queue-mappings=u:%user:bi.%user",
    ];
    let head = format!("{NODES}{ENFORCED}{GROUPS}events: [{{submit: {{user: eve}}}}]\n");
    assert_rows(&managed, &head, &[("user: eve, may_not_submit: bi", "counts only after a refresh")]);
}

#[test]
fn no_maximum_holds_on_a_label_that_is_not_exclusive() {
    let nodes = "nodes: [{memory: 8g, vcores: 8}, {memory: 8g, vcores: 8, label: ssd}]\n";
    let entry = "queue: bi, label: ssd, maximum_at_most: 0%";
    for (is_exclusive, failure) in [(true, ""), (false, "any queue can borrow")] {
        let head = format!("{nodes}labels: [{{name: ssd, exclusive: {is_exclusive}}}]\n");
        assert_rows(&["root.bi.accessible-node-labels= "], &head, &[(entry, failure)]);
    }
}

#[test]
fn what_was_not_given_does_not_pass() {
    let groups = "the groups of zed are not known";
    let rows = [
        ("user: zed, may_submit: bi", groups),
        ("user: zed, may_not_submit: bi", groups),
        // No group has a say in these.
        ("user: carl, may_submit: bi", ""),
        ("user: zed, may_not_submit: prod", ""),
    ];
    assert_rows(&[], ENFORCED, &rows);
    let rows = [("user: zed, lands_in: default", groups), ("user: bob, lands_in: etl", "")];
    assert_rows(&["queue-mappings=u:bob:etl,g:analysts:bi"], ENFORCED, &rows);
    let switch = "depends on yarn.acl.enable";
    let rows = [
        ("user: eve, may_submit: bi", switch),
        ("user: eve, may_not_submit: bi", switch),
        ("user: ann, may_submit: bi", ""),
    ];
    assert_rows(&[], GROUPS, &rows);
    assert_rows(&[], &format!("{GROUPS}set: {{yarn.acl.enable: '${{acls}}'}}\n"), &rows);
    let overrides = ["queue-mappings=u:olga:etl", "queue-mappings-override.enable=${o}"];
    assert_rows(&overrides, GROUPS, &[("user: olga, queue: web, lands_in: web", "has a variable")]);
    let ranger = format!("set: {{yarn.acl.enable: true, yarn.authorization-provider: org.example.Ranger}}\n{GROUPS}");
    let entries = ["user: ann, may_submit: bi", "user: eve, may_not_submit: bi", "user: eve, lands_in: default"];
    assert_rows(&[], &ranger, &entries.map(|entry| (entry, "decided elsewhere, by Ranger")));
    let head = [ENFORCED, GROUPS].concat();
    assert_rows(&["root.bi.acl_submit_applications=${team}"], &head, &[("user: eve, may_not_submit: bi", "${team}")]);
    assert_rows(&["root.bi.capacity=75"], &head, &[("user: eve, may_not_submit: bi", "(capacity-sum)")]);
    let busy = format!("{NODES}{head}events: [{{submit: {{user: carl, queue: bi}}}}]\n");
    assert_rows(&["root.bi.maximum-applications=1"], &busy, &[("user: ann, may_not_submit: bi", "cannot be told")]);
    let told = test(&[], ENFORCED, "user: zed, may_submit: [bi, web]", &["--format", "json"]).json();
    assert_eq!([0, 1].map(|at| &told["files"][0]["expectations"][at]["unknown"]), [true, false]);
}

#[test]
fn a_promise_that_makes_no_sense_is_bad_input() {
    let rows = [
        ("", "user: ann, guarantee_at_least: 1g", "about a whole queue"),
        ("", "queue: bi, guarantee_at_least: 350", "needs a unit"),
        ("", "queue: bi, guarantee_at_least: lots", "is not an amount"),
        ("", "user: ann, queue: bi, may_submit: true", "write {user: USER, may_submit: QUEUE}"),
        ("", "user: ann, may_not_submit: []", "write {user: USER, may_not_submit: QUEUE}"),
        ("", "queue: bi, may_not_submit: 'g:guests'", "not the name of one user"),
        ("", "queue: bi, label: gpu, may_submit: ann", "does not depend on a label"),
        ("", "user: ann, lands_in: bi, starts_within: 5", "have no user \"ann\""),
        ("events: [{submit: {user: olga}}]\n", "user: ogla, lands_in: default", "did you mean \"olga\"?"),
        ("unseen: [groups, mappings]\n", "user: ann, lands_in: default", "lacks the cluster's mappings"),
        // A search must not pass over a file with a slip in it.
        ("", "queue: bi, garantee: 1g", "unknown key"),
        ("", "queue: bi, guarantee_at_least: [1g", "s.yaml"),
    ];
    for (head, entry, message) in rows {
        let result = test(&[], head, entry, &[]);
        assert!(result.code == 2 && result.stderr.contains(message), "{entry}: {}", result.stderr);
    }
    let misnamed = Directory::with(&[("s.yaml", "promises: [{queue: bi, guarantee_at_least: 1g}]")]);
    assert!(run(&["test", misnamed.path()]).stderr.contains("s.yaml"));
}

#[test]
fn a_promise_is_judged_at_its_second_and_without_lost_nodes() {
    let stops = format!("{NODES}{ENFORCED}events: [{{at: 10, stop_queue: bi}}]\n");
    assert_rows(&[], &stops, &[("user: carl, at: 5, may_submit: bi", ""), ("user: carl, may_submit: bi", "STOPPED")]);
    let code = |lost| test(&[], NODES, "queue: bi, guarantee_at_least: 400g", &["--lose", lost]).code;
    assert_eq!(["1", "2"].map(code), [0, 1]);
}

#[test]
fn plan_recommend_and_simulate_do_not_pass_over_them() {
    let home = repository(&[], NODES, "queue: bi, guarantee_at_least: 448g");
    std::fs::write(home.file("capsched.toml"), "").unwrap();
    let edit = run(&["edit", home.path(), "--resize", "bi=60"]);
    assert!(edit.code == 1 && edit.words().contains("but root.bi is guaranteed 384 GB"), "{}", edit.stdout);
    assert!(run(&["simulate", &home.file("s.yaml")]).stderr.contains("capsched test does"));
    let idle = run(&["recommend", &home.file("s.yaml")]);
    assert!(idle.code == 2 && idle.stderr.contains("capsched test judges these"), "{}", idle.stderr);

    let home = repository(&[], &[NODES, ENFORCED, GROUPS].concat(), "user: ann, may_submit: bi");
    let recommend = |goal: &str| {
        let submit = "user=ann,queue=bi,containers=4x1g,duration=1m";
        run(&["recommend", &home.file("s.yaml"), "--submit", submit, "--goal", goal])
    };
    let rows = [
        ("queue=prod,guarantee_at_least=160g", 0, "128 GB → 160 GB"),
        ("queue=prod,maximum_at_most=50%", 0, "root.prod.maximum-capacity"),
        ("user=eve,may_submit=bi", 1, "no ACL of root.bi or above it names eve"),
        ("user=zed,may_not_submit=bi", 1, "the groups of zed are not known"),
    ];
    for (goal, code, words) in rows {
        let result = recommend(goal);
        assert!(result.code == code && result.words().contains(words), "{goal}: {}{}", result.stdout, result.stderr);
    }
}

#[test]
fn a_late_job_says_what_held_it_back_long_before_its_deadline() {
    let jobs = "events: [{repeat: 2, submit: {name: job, queue: bi, containers: {duration: 5m}}}]\n";
    let head = [NODES, jobs].concat();
    let rows = [
        ("app: job-2, finishes_within: 8m", "root.bi runs at most 1 application at once (max-parallel-apps)"),
        ("queue: bi, finishes_within: 8m", "the slowest, job-2, waited for containers in 5m"),
        ("app: job-1, finishes_within: 4m", "it met no limit"),
    ];
    assert_rows(&["root.bi.max-parallel-apps=1"], &head, &rows);
    let lifetime = ["root.bi.maximum-application-lifetime=60"];
    assert_rows(&lifetime, &head, &[("app: job-1, finishes_within: 8m", "lifetime of root.bi ran out")]);
}

/// The promises that stand for one submission of a recorded case, each with whether Hadoop's answer keeps it.
fn promises_for(submit: &Value, recorded: &Value) -> Vec<(Value, bool)> {
    let user = &submit["user"];
    let naming = submit["queue"].as_str().unwrap_or("default");
    if let Some(queue) = recorded["queue"].as_str().filter(|_| recorded["state"] != "REJECTED") {
        return vec![
            (json!({ "user": user, "queue": naming, "lands_in": queue }), true),
            (json!({ "user": user, "may_submit": queue }), true),
            (json!({ "user": user, "may_not_submit": queue }), false),
        ];
    }
    let diagnostics = recorded["diagnostics"].as_str().unwrap();
    let denied = diagnostics.rsplit(' ').next().filter(|_| diagnostics.contains("does not have permission to submit"));
    let promises = |queue| {
        [
            (json!({ "user": user, "may_submit": queue }), false),
            (json!({ "user": user, "may_not_submit": queue }), true),
        ]
    };
    denied.into_iter().flat_map(promises).collect()
}

#[test]
fn the_recorded_cases_agree() {
    let mut counts = [0; 2];
    let mut wrong = Vec::new();
    for answer in answers().into_iter().filter(|it| it.is_about_access()) {
        let path = std::path::absolute(format!("{CASES}/{}", answer.case)).unwrap();
        let case: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let config = path.with_file_name("capacity-scheduler.xml");
        let text = std::fs::read_to_string(&config).unwrap();
        // A promise does not say what an application is called.
        if answer.body["loaded"] != true || answer.case.contains("application-name") {
            continue;
        }
        let events = case["events"].as_array().unwrap();
        let is_plain =
            |it: &Value| it.as_object().unwrap().keys().all(|key| ["name", "user", "queue"].contains(&&**key));
        for (at, event) in events.iter().enumerate().take_while(|(_, event)| event.get("submit").is_some()) {
            let submit = &event["submit"];
            let apps = answer.body["apps"].as_array().unwrap();
            let is_moved = events.iter().any(|event| event["move"] == submit["name"]);
            let recorded = apps.iter().find(|app| app["name"] == submit["name"]);
            let Some(recorded) = recorded.filter(|_| is_plain(submit) && !is_moved) else { continue };
            let promises = promises_for(submit, recorded);
            // The events before it may have created queues. The reference gives a user no groups unless they are listed.
            let mut scenario = case.clone();
            scenario["config"] = json!(config);
            scenario["events"] = json!(events[..at]);
            scenario["expect"] = json!(Vec::from_iter(promises.iter().map(|(promise, _)| promise)));
            let Some(user) = submit["user"].as_str().filter(|_| !promises.is_empty()) else { continue };
            scenario["users"][user] = case["users"].get(user).cloned().unwrap_or(json!([]));
            scenario["set"]["yarn.acl.enable"] = case["set"].get("yarn.acl.enable").cloned().unwrap_or(json!(false));
            let home = Directory::with(&[("s.json", &scenario.to_string())]);
            let result = run(&["test", &home.file("s.json"), "--hadoop", &answer.release, "--format", "json"]).json();
            for (number, (promise, holds)) in promises.iter().enumerate() {
                let judged = &result["files"][0]["expectations"][number];
                let queue = promise["may_not_submit"].as_str().and_then(|path| path.rsplit('.').next());
                // Only a queue that is there can keep someone out.
                let is_uncreated = queue.is_some_and(|queue| !text.contains(&format!(".{queue}.")));
                if judged["passed"] != *holds && !(is_uncreated && judged["passed"] == false) {
                    wrong.push(format!("{} on {}: {promise}: {judged}", answer.case, answer.release));
                }
                counts[usize::from(*holds)] += 1;
            }
        }
    }
    assert!(wrong.is_empty(), "{} of {counts:?}:\n{}", wrong.len(), wrong.join("\n"));
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}
