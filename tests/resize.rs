//! `capsched plan --to-nodes`.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::pair::{Pair, column};
use common::{Directory, Run, run, two_queues, xml};
use serde_json::{Value, json};

const PROJECT: &str = "nodes = [\"10x64g:16\"]\n";
const WORK: &str = "events: [submit: {name: load, queue: etl, containers: {count: 28, memory: 8g, duration: 100}}]
expect: [{app: load, finishes_within: 150}]
";

fn plan(files: &[(&str, &str)], flags: &[&str]) -> Run {
    let directory = Directory::with(files);
    let flags: Vec<String> = flags.iter().map(|flag| flag.replace("DIR", directory.path())).collect();
    let file = directory.file("capacity-scheduler.xml");
    run(&["plan", &file].into_iter().chain(flags.iter().map(String::as_str)).collect::<Vec<_>>())
}

fn resize(config: &str, project: &str, nodes: &[&str]) -> (u8, Value) {
    let flags: Vec<&str> = nodes.iter().flat_map(|group| ["--to-nodes", group]).chain(["--format", "json"]).collect();
    let result = plan(&[("capacity-scheduler.xml", config), ("capsched.toml", project)], &flags);
    (result.code, result.json())
}

fn guarantee(plan: &Value, queue: &str, partition: &str) -> Value {
    let is_it = |it: &&Value| it["queue"] == queue && it["setting"] == "guaranteed" && it["partition"] == partition;
    let change = plan["changes"].as_array().unwrap().iter().find(is_it).unwrap();
    json!([change["old"], change["new"]])
}

fn halves(more: &[&str]) -> String {
    xml(&[&["root.queues=default,etl", "root.default.capacity=50", "root.etl.capacity=50"], more].concat())
}

#[test]
fn fewer_nodes_lower_the_guarantees_and_need_no_refresh() {
    let (code, plan) = resize(&halves(&[]), PROJECT, &["8x64g:16"]);
    assert_eq!(guarantee(&plan, "root.etl", ""), json!(["320 GB", "256 GB"]));
    assert_eq!((code, &plan["resize"]["lower_guarantees"]), (0, &json!(2)));
    assert_eq!(
        plan["verdict"],
        "Hadoop accepts it on the new nodes, and the guarantee falls in 2 queues. No work was tried there."
    );
    assert_eq!([&plan["refresh"]["unapplied"], &plan["failover"]["unapplied"], &plan["runbook"]], [&json!([]); 3]);
    assert!(plan["resize"]["unchecked"][1].as_str().unwrap().starts_with("No scenario was played"));
}

#[test]
fn the_text_says_what_was_not_checked() {
    let text = plan(&[("capacity-scheduler.xml", &halves(&[]))], &["--nodes", "10x64g:16", "--to-nodes", "12x64g:16"]);
    for words in
        ["from 10 nodes (640 GB, 160 vcores) to 12 nodes", "No scenario was played", "no leaf's guarantee falls"]
    {
        assert!(text.words().contains(words), "{}", text.stdout);
    }
    assert!(text.code == 0 && !text.stdout.contains("Safe"), "{}", text.stdout);
}

#[test]
fn a_guard_holds_a_loss_to_its_limit() {
    let project = format!("{PROJECT}[plan]\nmax-guarantee-cut = 25\n");
    assert_eq!(resize(&halves(&[]), &project, &["8x64g:16"]).0, 0);
    let (code, plan) = resize(&halves(&[]), &project, &["7x64g:16"]);
    assert!(code == 1 && plan["guards"][0]["rule"] == "guard-guarantee-cut", "{plan}");
}

#[test]
fn absolute_capacities_that_no_longer_fit_fail() {
    let config = xml(&[
        "root.queues=default,etl",
        "root.default.capacity=[memory=256Gi,vcores=40]",
        "root.etl.capacity=[memory=256Gi,vcores=40]",
    ]);
    let (code, plan) = resize(&config, PROJECT, &["8x64g:16"]);
    assert_eq!((code, &plan["resize"]["lower_guarantees"]), (0, &json!(0)));
    let (code, plan) = resize(&config, PROJECT, &["6x64g:16"]);
    assert_eq!((code, column(&plan["findings"], "rule")), (1, json!(["guarantees-exceed-cluster"])));
}

#[test]
fn containers_that_no_node_holds_fail_even_where_the_total_stays() {
    assert_eq!(resize(&halves(&[]), PROJECT, &["80x8g:4"]).0, 0);
    for smaller in ["160x4g:4", "80x8g:2"] {
        let (code, plan) = resize(&halves(&[]), PROJECT, &[smaller]);
        assert_eq!((code, column(&plan["resize"]["findings"], "rule")), (1, json!(["resize-strands-containers"])));
    }
}

#[test]
fn a_partition_without_nodes_fails_unless_the_queues_give_it_up() {
    let labelled = halves(&[
        "yarn.node-labels.enabled=true",
        "root.accessible-node-labels.gpu.capacity=100",
        "root.etl.accessible-node-labels.gpu.capacity=100",
    ]);
    let project = "nodes = [\"10x64g:16\", \"2x64g:16:gpu\"]\n";
    let (code, plan) = resize(&labelled, project, &["10x64g:16"]);
    assert_eq!((code, column(&plan["resize"]["findings"], "rule")), (1, json!(["resize-empties-partition"])));
    assert_eq!(guarantee(&plan, "root.etl", "gpu"), json!(["128 GB", "0 MB"]));
    let (_, plan) = Pair::with(&labelled, &halves(&[]), project).json(&["--to-nodes", "10x64g:16"]);
    assert_eq!(plan["resize"]["findings"], json!([]));
}

#[test]
fn two_files_are_compared_each_on_its_nodes() {
    let new = xml(&["root.queues=default,etl", "root.default.capacity=37.5", "root.etl.capacity=62.5"]);
    let (code, plan) = Pair::with(&halves(&[]), &new, PROJECT).json(&["--to-nodes", "8x64g:16"]);
    assert_eq!(guarantee(&plan, "root.default", ""), json!(["320 GB", "192 GB"]));
    assert_eq!((code, &plan["resize"]["lower_guarantees"]), (0, &json!(1)));
    assert!(plan["refresh"]["unapplied"] == json!([]) && plan["runbook"] != json!([]), "{plan}");
}

#[test]
fn scenarios_of_the_cluster_are_played_on_the_new_nodes() {
    let config = halves(&[]);
    let with = |scenario: &str, nodes: &str| {
        let files = [("capacity-scheduler.xml", &*config), ("capsched.toml", PROJECT), ("work.yaml", scenario)];
        let result = plan(&files, &["--to-nodes", nodes, "--format", "json"]);
        let plan = result.json();
        (result.code, column(&plan["promises"], "passed"), plan["resize"]["unchecked"].as_array().unwrap().len())
    };
    for own in ["", "nodes: [{count: 4, memory: 64g, vcores: 16}, {count: 6, memory: 64g, vcores: 16}]\n"] {
        assert_eq!(with(&format!("{own}{WORK}"), "9x64g:16"), (0, json!([true]), 1));
        assert_eq!(with(&format!("{own}{WORK}"), "5x64g:16"), (1, json!([false]), 1));
    }
    let other = format!("nodes: {{count: 20, memory: 64g, vcores: 16}}\n{WORK}");
    assert_eq!(with(&other, "5x64g:16"), (0, json!([true]), 3));
}

#[test]
fn what_cannot_be_answered_is_refused() {
    let config = two_queues(&[]);
    let files = [("capacity-scheduler.xml", &*config), ("work.yaml", WORK)];
    let refusals: [(&[&str], &str); 3] = [
        (&[], "needs the nodes that the cluster has now"),
        (&["--nodes", "10x64g:16", "--cluster", "DIR/work.yaml"], "does not say which nodes go"),
        (&["--since", "HEAD"], "cannot be used with"),
    ];
    for (flags, words) in refusals {
        let result = plan(&files, &[&["--to-nodes", "8x64g:16"], flags].concat());
        assert!(result.code == 2 && result.stderr.contains(words), "{}", result.stderr);
    }
}

#[test]
fn a_resize_does_not_pass_on_what_only_the_new_nodes_break() {
    let rules = |config: &str, project: &str, nodes: &[&str]| {
        let (code, plan) = resize(config, project, nodes);
        assert_eq!(code, 1, "{plan}");
        plan.to_string()
    };
    let capped = xml(&[
        "root.queues=default,etl",
        "root.default.capacity=90",
        "root.etl.capacity=10",
        "root.etl.maximum-capacity=10",
    ]);
    assert!(rules(&capped, PROJECT, &["1x64g:16"]).contains("the maximum of root.etl falls below"));
    assert!(rules(&halves(&[]), PROJECT, &["1x64g:16", "9x64g:16:typo"]).contains("resize-unused-partition"));
    let overcommitted = xml(&["root.queues=default", "root.default.capacity=[memory=700000,vcores=100]"]);
    assert!(rules(&overcommitted, PROJECT, &["1x64g:16"]).contains("guarantees-exceed-cluster"));
}

#[test]
fn promises_are_held_to_a_resize_outside_a_repository_and_from_another_file() {
    let files = [("capacity-scheduler.xml", &*halves(&[])), ("new.xml", &*halves(&[])), ("s.yaml", WORK)];
    for more in [&[][..], &["DIR/new.xml"]] {
        let code = |nodes| plan(&files, &[more, &["--nodes", "10x64g:16", "--to-nodes", nodes]].concat()).code;
        assert_eq!(["9x64g:16", "1x64g:16"].map(code), [0, 1], "{more:?}");
    }
}

#[test]
fn a_count_without_a_size_is_asked_for_under_its_own_name() {
    let file = common::two_queues(&[]);
    for (project, flags, example) in [
        ("", &["--nodes", "10x64g:16", "--to-nodes", "8"][..], "as in --to-nodes 8x64g:16"),
        ("", &["--nodes", "10", "--to-nodes", "8x64g:16"], "as in --nodes 10x64g:16"),
        ("nodes = '10'", &[], "as in nodes = \"10x64g:16\" in capsched.toml"),
    ] {
        let run = common::pair::Pair::with(&file, &file, project).run(flags);
        assert!(run.code == 2 && run.stderr.contains(example), "{}", run.stderr);
        assert_eq!(run.stderr.matches("nodes").count(), 2, "{}", run.stderr);
    }
}
