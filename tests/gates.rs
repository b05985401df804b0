//! The gates of a repository: `check`, `plan --since`, the hooks and the action, on clusters in every form.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]
#![cfg(unix)]

mod common;

use std::os::unix::fs::symlink;
use std::path::Path;

use common::repository::{Repository, TOOL};
use common::{Directory, Run, two_queues, xml};
use serde_json::{Value, json};

const PROJECT: &str = r#"
[[cluster]]
path = "xml"
groups-file = "people/groups.txt"
[[cluster]]
path = "lines/ambari.properties"
site = "common/site.xml"
[[cluster]]
path = "documents/*.json"
[[cluster]]
path = "documents/*.{yaml,yml,env}"
[[cluster]]
path = "roles/yarn/templates/capacity-scheduler.xml.j2"
vars = ["vars/prod.yml"]
[[cluster]]
path = "roles/yarn/templates/capacity-scheduler.xml.j2"
vars = ["vars/test.yml"]
[[cluster]]
path = "overlay/more.properties"
base = "common/base.xml"
[[cluster]]
path = "shifts/day.xml"
variants = ["shifts/night.xml"]
[[cluster]]
path = "mrs/tenants.yaml"
"#;
const DOCUMENTS: [&str; 8] = [
    "blueprint.json",
    "emr.json",
    "scheduler-conf.json",
    "cloudformation.yaml",
    "configmap.yaml",
    "dataproc.yaml",
    "ansible.yml",
    "hadoop.env",
];
const CLUSTERS: usize = DOCUMENTS.len() + 7;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("fixtures/{name}")).unwrap()
}

fn every_form() -> Repository {
    let own = xml(&[
        "root.queues=default,etl",
        "root.default.capacity=40",
        "root.acl_submit_applications= ",
        "root.acl_administer_queue=yarn",
        "root.default.acl_submit_applications=*",
        "root.etl.acl_submit_applications= etl",
        "root.etl.maximum-allocation=memory-mb=4096,vcores=4,yarn.io/gpu=1",
        "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
        "mapping-rule-format=json",
        "mapping-rule-json-file=/etc/hadoop/rules.json",
    ]);
    let include =
        r#"<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="../common/etl.xml"/></configuration>"#;
    let rules = r#"{"rules": [{"type": "user", "matches": "ann", "policy": "custom", "customPlacement": "root.etl"}]}"#;
    let mut files = vec![
        ("capsched.toml", PROJECT.to_owned()),
        ("README.md", "Set yarn.scheduler.capacity.root.queues with care.".to_owned()),
        ("xml/capacity-scheduler.xml", own.replace("</configuration>", include)),
        (
            "xml/yarn-site.xml",
            xml(&["yarn.acl.enable=true", "yarn.admin.acl=yarn", "yarn.scheduler.minimum-allocation-mb=1024"]),
        ),
        ("xml/resource-types.xml", xml(&["yarn.resource-types=yarn.io/gpu"])),
        ("xml/rules.json", rules.to_owned()),
        ("common/etl.xml", xml(&["root.etl.capacity=60"])),
        ("people/groups.txt", "ann : etl\n".to_owned()),
        ("lines/ambari.properties", fixture("forms/ambari.properties")),
        (
            "common/site.xml",
            xml(&["yarn.acl.enable=true", "yarn.admin.acl=yarn", "yarn.scheduler.minimum-allocation-mb=1024"]),
        ),
        ("roles/yarn/templates/capacity-scheduler.xml.j2", fixture("forms/capacity-scheduler.xml.j2")),
        ("vars/prod.yml", fixture("forms/vars.yml")),
        ("vars/test.yml", fixture("forms/vars.yml")),
        ("overlay/more.properties", "yarn.scheduler.capacity.root.etl.maximum-capacity=80\n".to_owned()),
        ("common/base.xml", two_queues(&[])),
        ("shifts/day.xml", two_queues(&[])),
        ("shifts/night.xml", xml(&["root.queues=default,etl", "root.default.capacity=10", "root.etl.capacity=90"])),
        ("mrs/tenants.yaml", "tenants:\n- {name: default, capacity: 40}\n- {name: etl, capacity: 60}\n".to_owned()),
    ];
    let names = DOCUMENTS.map(|name| format!("documents/{name}"));
    files.extend(names.iter().zip(DOCUMENTS).map(|(path, name)| (path.as_str(), fixture(&format!("forms/{name}")))));
    Repository::with(&Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_str()))))
}

/// Each file that a cluster reads, with an edit that breaks the cluster. `None` deletes the file.
fn breakages() -> Vec<(String, Option<[&'static str; 2]>)> {
    let own = [
        ("xml/capacity-scheduler.xml", Some([">40<", ">45<"])),
        ("xml/yarn-site.xml", Some([">1024<", ">0<"])),
        ("xml/resource-types.xml", Some(["yarn.io/gpu", "memory"])),
        ("xml/resource-types.xml", None),
        ("xml/rules.json", Some(["root.etl", "root.gone"])),
        ("xml/rules.json", None),
        ("common/etl.xml", Some([">60<", ">65<"])),
        ("common/etl.xml", None),
        ("people/groups.txt", Some(["etl", "bi"])),
        ("lines/ambari.properties", Some(["=50", "=55"])),
        ("common/site.xml", Some([">1024<", ">0<"])),
        ("common/site.xml", None),
        ("roles/yarn/templates/capacity-scheduler.xml.j2", Some(["queue.capacity", "queue.capacity + 1"])),
        ("vars/prod.yml", Some(["50", "55"])),
        ("vars/test.yml", Some(["50", "55"])),
        ("vars/prod.yml", None),
        ("overlay/more.properties", Some(["maximum-capacity", "capacity"])),
        ("common/base.xml", Some([">60<", ">65<"])),
        ("shifts/day.xml", Some([">60<", ">65<"])),
        ("shifts/night.xml", Some([">90<", ">95<"])),
        ("shifts/night.xml", Some(["etl", "batch"])),
        ("mrs/tenants.yaml", Some(["60", "65"])),
        ("capsched.toml", Some(["vars/prod.yml", "vars/gone.yml"])),
        (
            "capsched.toml",
            Some([
                "path = \"xml\"",
                "path = \"xml\"\nset = {\"yarn.scheduler.capacity.maximum-applications\" = \"many\"}",
            ]),
        ),
    ];
    let documents = DOCUMENTS.map(|name| (format!("documents/{name}"), Some(["50", "55"])));
    own.into_iter().map(|(name, edit)| (name.to_owned(), edit)).chain(documents).collect()
}

/// Stages each breakage in turn, and lists those that the gate lets through.
fn let_through(repository: &Repository, gate: impl Fn(&str) -> Run) -> Vec<String> {
    let mut passed = Vec::new();
    for (name, edit) in breakages() {
        match edit {
            Some([from, to]) => repository.write(&name, &repository.0.read(&name).replacen(from, to, 2)),
            None => std::fs::remove_file(repository.0.file(&name)).unwrap(),
        }
        repository.git(&["add", "--all"]);
        passed.extend((gate(&name).code == 0).then(|| format!("{name} {edit:?}")));
        repository.git(&["reset", "--hard"]);
    }
    passed
}

const NONE: [String; 0] = [];

#[test]
#[ignore = "needs Git"]
fn check_fails_whichever_file_breaks_a_cluster() {
    let repository = every_form();
    let sound = repository.run(&["check"]);
    let last = format!("Checked {CLUSTERS} clusters: 0 refused, 0 with warnings, {CLUSTERS} clean.");
    assert_eq!(
        (sound.code, sound.last_line(), sound.stderr.contains("not covered")),
        (0, last.as_str(), false),
        "{}",
        sound.stdout
    );
    assert_eq!(let_through(&repository, |_| repository.run(&["check"])), NONE);
    assert_eq!(let_through(&repository, |name| repository.run(&["check", name])), NONE);
}

#[test]
#[ignore = "needs Git"]
fn a_plan_fails_whichever_file_breaks_a_cluster() {
    let repository = every_form();
    let plan = || repository.run(&["plan", "--since", "main", "--fail-on", "warning"]);
    assert_eq!(plan().stdout, format!("No cluster has changed; {CLUSTERS} clusters in all.\n"));
    assert_eq!(let_through(&repository, |_| plan()), NONE);
    repository.write("vars/prod.yml", &fixture("forms/vars.yml").replace("50", "45").replace("30", "35"));
    assert_eq!(plan().last_line(), format!("1 cluster edited; {CLUSTERS} clusters in all."));
    assert_eq!(repository.json("", &["diff", "vars/prod.yml"]).1["changes"][0]["new"], "45");
    let (code, diff) = repository.json("", &["diff", "--since", "main", "--exit-code"]);
    assert_eq!((code, &diff["clusters"][0]["instance"]), (3, &json!("vars/prod.yml")));
}

/// Runs one of this project's hooks as `git commit` would.
fn pre_commit(repository: &Repository, hook: &str) -> impl Fn() -> Run {
    let hooks = Repository::with(&[(".pre-commit-hooks.yaml", include_str!("../.pre-commit-hooks.yaml"))]);
    let config = json!({ "repos": [{ "repo": hooks.0.path(), "rev": hooks.git(&["rev-parse", "HEAD"]).trim(), "hooks": [{ "id": hook }] }] });
    repository.write(".pre-commit-config.yaml", &config.to_string());
    repository.commit();
    let path = format!("{}:{}", Path::new(TOOL).parent().unwrap().display(), std::env::var("PATH").unwrap());
    move || {
        let mut command = repository.prepare("pre-commit", "");
        command.arg("run").env("PATH", &path).env("PRE_COMMIT_HOME", hooks.0.file("cache")).output().unwrap().into()
    }
}

#[test]
#[ignore = "needs Git and pre-commit"]
fn pre_commit_fails_whichever_file_breaks_a_cluster() {
    let repository = every_form();
    let hook = pre_commit(&repository, "capsched-system");
    let failed_by_hook = |_: &str| {
        let run = hook();
        assert!(run.code == 0 || run.stdout.contains("- hook id: capsched-system"), "{}", run.stdout);
        run
    };
    assert_eq!(let_through(&repository, failed_by_hook), NONE);
    repository.git(&["rm", "--cached", "common/etl.xml"]);
    assert!(hook().stdout.contains("which the commit deletes"));
    repository.git(&["reset", "--hard"]);
    repository.git(&["rm", "xml/resource-types.xml"]);
    repository.commit();
    let range = [("PRE_COMMIT_FROM_REF", "HEAD~1"), ("PRE_COMMIT_TO_REF", "HEAD")];
    assert_eq!(
        repository.prepare(TOOL, "").args(["check", "--changed"]).envs(range).output().unwrap().status.code(),
        Some(1)
    );
    repository.git(&["reset", "--hard", "HEAD~1"]);
    // Another cluster's old fault does not block a commit that has nothing to do with it.
    repository.write("common/base.xml", &two_queues(&["root.etl.capacity=65"]));
    repository.commit();
    repository.write("README.md", "More.");
    repository.write("vars/prod.yml", &(fixture("forms/vars.yml") + "unused: 1\n"));
    repository.git(&["add", "--all"]);
    assert_eq!(hook().code, 0);
}

const PROMISE: &str = "config: ../a/capacity-scheduler.xml\nnodes: {count: 2, memory: 8g}\n\
    events: {submit: {queue: etl, containers: {count: 20}}}\nexpect: {queue: etl, at: 60, holds_at_least: 55%}\n";

fn shrunk() -> String {
    xml(&["root.queues=default,etl", "root.default.capacity=80", "root.etl.capacity=20"])
}

#[test]
#[ignore = "needs Git and pre-commit"]
fn the_test_hook_passes_without_scenarios_and_runs_those_that_are_touched() {
    let repository = Repository::with(&[("a/capacity-scheduler.xml", &two_queues(&[]))]);
    let hook = pre_commit(&repository, "capsched-test-system");
    let commit = |name: &str, text: &str| {
        repository.write(name, text);
        repository.git(&["add", "--all"]);
        let code = hook().code;
        repository.commit();
        code
    };
    assert_eq!(commit("a/yarn-site.xml", &xml(&[])), 0);
    assert_eq!(commit("promises/etl.yaml", PROMISE), 0);
    assert_eq!(commit("a/capacity-scheduler.xml", &shrunk()), 1);
}

#[test]
#[ignore = "needs Git"]
fn safe_to_apply_never_stands_beside_a_broken_promise() {
    let a = "a/capacity-scheduler.xml";
    let b = "b/capacity-scheduler.xml";
    let repository = Repository::with(&[(a, &two_queues(&[])), (b, &two_queues(&[])), ("promises/etl.yaml", PROMISE)]);
    repository.write(b, &shrunk());
    assert_eq!(repository.run(&["plan", "--since", "main"]).code, 0);
    repository.write(a, &shrunk());
    for arguments in [&["plan", "--since", "main", "a"][..], &["plan", "a"]] {
        let plan = repository.run(arguments);
        let is_named = plan.words().contains("promises/etl.yaml:4 expects that etl holds at least 55%");
        assert!(plan.code == 1 && is_named && !plan.stdout.contains("Safe to apply"), "{}", plan.stdout);
    }
    let cluster = &repository.json("", &["plan", "--since", "main"]).1["clusters"][0];
    assert_eq!([&cluster["passed"], &cluster["promises"][0]["passed"]], [false, false]);
}

#[test]
#[ignore = "needs Git"]
fn the_action_checks_plans_and_tests() {
    let file = "a/capacity-scheduler.xml";
    let repository = Repository::with(&[(file, &two_queues(&[])), ("promises/etl.yaml", PROMISE)]);
    let temporary = Directory::with(&[("capsched/bin/other", "")]);
    symlink(TOOL, temporary.file("capsched/bin/capsched")).unwrap();
    let action = |mode: &str| {
        let mut command = repository.prepare(concat!(env!("CARGO_MANIFEST_DIR"), "/release/action"), "");
        command.arg("run").env("RUNNER_TEMP", temporary.path()).env("GITHUB_STEP_SUMMARY", temporary.file("summary"));
        let inputs = [("MODE", mode), ("SINCE", "main"), ("PATHS", "."), ("HADOOP", "3.3,3.4"), ("FAIL_ON", "")];
        command.envs(inputs.map(|(name, value)| (format!("CAPSCHED_{name}"), value))).output().unwrap().status.code()
    };
    let modes = || ["check", "plan", "test", "lint"].map(|mode| action(mode).unwrap());
    assert_eq!(modes(), [0, 0, 0, 2]);
    repository.write(file, &shrunk());
    assert_eq!(modes(), [0, 1, 1, 2]);
    assert!(temporary.read("summary").contains("1 promise would not be kept"));
    repository.write(file, "<configuration>");
    assert_eq!(modes(), [1, 1, 1, 2]);
}

#[test]
#[ignore = "needs Git"]
fn the_actions_cache_follows_the_sources_and_the_platform() {
    let files = [
        ("release/action", include_str!("../release/action")),
        ("Cargo.toml", ""),
        ("Cargo.lock", ""),
        ("src/lib.rs", ""),
    ];
    let action = Repository(Directory::with(&files));
    let key = |arch: &str| {
        let mut command = action.prepare("bash", "");
        Run::from(
            command
                .args(["release/action", "key"])
                .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", arch)])
                .output()
                .unwrap(),
        )
        .stdout
    };
    let first = key("X64");
    assert!(first.starts_with("key=capsched-Linux-X64-") && key("X64") == first && key("ARM64") != first, "{first}");
    action.write("src/lib.rs", "// newer");
    assert_ne!(key("X64"), first);
}

fn checked(repository: &Repository, directory: &str, paths: &[&str]) -> Vec<Value> {
    let files = repository.json(directory, &[&["check"], paths].concat()).1["files"].clone();
    files.as_array().unwrap().iter().map(|file| file["path"].clone()).collect()
}

#[test]
#[ignore = "needs Git"]
fn a_search_leaves_out_only_what_git_ignores_and_does_not_track() {
    let sound = two_queues(&[]);
    let names = ["tracked", "built", "built/below", "searched"].map(|name| format!("{name}/capacity-scheduler.xml"));
    let repository = Repository::with(&[(&names[0], &sound), (&names[3], &sound), (".ignore", "searched")]);
    repository.write(".gitignore", "tracked/\n/built/*.xml\n");
    repository.write(&names[1], &sound);
    repository.write(&names[2], &sound);
    let elsewhere = Directory::with(&[("capacity-scheduler.xml", &sound)]);
    for (target, link) in
        [(elsewhere.path(), "linked"), ("searched", "again"), (".", "circle"), ("nowhere", "dangling")]
    {
        symlink(target, repository.0.file(link)).unwrap();
    }
    assert_eq!(checked(&repository, "", &[]), [&names[2], "linked/capacity-scheduler.xml", &names[3], &names[0]]);
    assert_eq!(checked(&repository, "", &["built"]), [names[2].as_str(), &names[1]]);
}

#[test]
#[ignore = "needs Git"]
fn a_link_that_is_turned_and_a_submodule_that_moves_are_changes() {
    let file = "capacity-scheduler.xml";
    let one_queue = xml(&["root.queues=default", "root.default.capacity=100"]);
    let inner = Repository::with(&[(file, &two_queues(&[]))]);
    let repository =
        Repository::with(&[("v1/capacity-scheduler.xml", &two_queues(&[])), ("v2/capacity-scheduler.xml", &one_queue)]);
    symlink("v1", repository.0.file("current")).unwrap();
    repository.git(&["-c", "protocol.file.allow=always", "submodule", "add", inner.0.path(), "inner"]);
    repository.commit();
    assert_eq!(repository.run(&["plan", "--since", "main"]).stdout, "No cluster has changed; 3 clusters in all.\n");
    std::fs::remove_file(repository.0.file("current")).unwrap();
    symlink("v2", repository.0.file("current")).unwrap();
    repository.write("inner/capacity-scheduler.xml", &one_queue);
    let clusters = repository.json("", &["plan", "--since", "main"]).1["clusters"].clone();
    let verdicts: Vec<Value> =
        clusters.as_array().unwrap().iter().map(|it| json!([it["path"], it["refresh"]["accepted"]])).collect();
    assert_eq!(
        verdicts,
        [json!(["inner/capacity-scheduler.xml", false]), json!(["current/capacity-scheduler.xml", false])]
    );
}

#[test]
#[ignore = "needs Git"]
fn a_revision_is_read_with_the_files_that_it_named() {
    let repository = every_form();
    repository.git(&["mv", "common/base.xml", "common/stock.xml"]);
    repository.write("capsched.toml", &PROJECT.replace("base.xml", "stock.xml"));
    assert_eq!(repository.json("", &["plan", "--since", "main"]), (0, json!({ "version": 1, "clusters": [] })));
    repository.write("common/stock.xml", &shrunk());
    assert_eq!(repository.json("", &["diff", "--since", "main"]).1["clusters"][0]["changes"][0]["old"], "40");
    repository.git(&["rm", "lines/ambari.properties"]);
    assert_eq!(repository.json("", &["diff", "--since", "main", "lines"]).1["clusters"][0]["deleted"], true);
}

#[test]
#[ignore = "needs Git"]
fn a_variant_may_still_run_as_the_revision_had_it() {
    let repository = every_form();
    let with_ml = |state: &str| {
        two_queues(&["root.queues=default,etl,ml", "root.ml.capacity=0", &format!("root.ml.state={state}")])
    };
    repository.write("shifts/day.xml", &with_ml("RUNNING"));
    repository.write("shifts/night.xml", &with_ml("STOPPED"));
    repository.commit();
    for name in &["shifts/day.xml", "shifts/night.xml"] {
        repository.write(name, &two_queues(&[]));
    }
    let night = &repository.json("", &["plan", "--since", "main"]).1["clusters"][1];
    assert_eq!(
        (&night["refresh"]["accepted"], &night["variants"][0]["rule"]),
        (&json!(true), &json!("refresh-delete"))
    );
}

#[test]
#[ignore = "needs Git"]
fn a_new_cluster_that_is_not_declared_is_named() {
    let repository = every_form();
    repository.write("new/emr.json", &fixture("forms/emr.json").replace("50", "55"));
    for arguments in [&["check"][..], &["plan", "--since", "main"]] {
        let gate = repository.run(arguments);
        assert!(
            gate.stderr.contains("new/emr.json") && gate.last_line().ends_with("Left out: 1 not declared."),
            "{}",
            gate.stdout
        );
    }
    assert_eq!(repository.run(&["check", "--changed", "new/emr.json"]).code, 1);
}

#[test]
#[ignore = "needs Git"]
fn an_annotation_is_on_a_file_of_the_repository_by_its_path_from_the_top() {
    let repository = Repository::with(&[("a/capacity-scheduler.xml", &two_queues(&["root.etl.capacity=65"]))]);
    let outside = Directory::with(&[("yarn-site.xml", &xml(&["yarn.scheduler.minimum-allocation-mb=0"]))]);
    let issues = repository.json("a", &["check", "--site", outside.path()]).0;
    let report =
        Run::from(repository.command(TOOL, "a", &["check", "--site", outside.path(), "--format", "gitlab"])).json();
    let paths: Vec<&Value> = report.as_array().unwrap().iter().map(|it| &it["location"]["path"]).collect();
    assert!(issues == 1 && paths.len() > 1 && paths.iter().all(|path| *path == "a/capacity-scheduler.xml"), "{report}");
}

#[test]
#[ignore = "needs Git"]
fn init_finds_clusters_in_every_form() {
    let repository = every_form();
    std::fs::remove_file(repository.0.file("capsched.toml")).unwrap();
    repository.write("xml/old.xml", &two_queues(&[]));
    let init = repository.run(&["init"]);
    insta::assert_snapshot!(init.stdout + &repository.0.read("capsched.toml"));
    assert_eq!(repository.run(&["check"]).code, 0);
    repository.write("vars/prod.yml", &fixture("forms/vars.yml").replace("50", "55"));
    assert_eq!(repository.run(&["check"]).code, 1);
}

#[test]
#[ignore = "needs Git"]
fn a_plan_of_only_excluded_clusters_does_not_pass() {
    let a = "a/capacity-scheduler.xml";
    let b = "b/capacity-scheduler.xml";
    let repository = Repository::with(&[("capsched.toml", "exclude = ['a']"), (a, &shrunk()), (b, &shrunk())]);
    repository.write(a, "<configuration>");
    let alone = repository.run(&["plan", "--since", "main", "a"]);
    assert!(alone.code == 2 && alone.stderr.contains("excludes every cluster"), "{}", alone.stderr);
    assert_eq!(repository.run(&["plan", "--since", "main"]).code, 0);
}
