//! A plan's way on an HA pair: restarts of the standby, what cannot be made safe, and the commands.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use std::process::Command;

use common::pair::{Pair, column, only_default};
use common::{Directory, check, run, two_queues, xml};
use serde_json::{Value, json};

const NO_HA: [&str; 2] = ["--set", "yarn.resourcemanager.ha.enabled=false"];
const MANAGED: [&str; 2] = ["root.etl.auto-create-child-queue.enabled=true", "queue-mappings=u:%user:etl.%user"];

fn actions(plan: &Value) -> Value {
    column(&plan["steps"], "action")
}

fn stopped() -> String {
    two_queues(&["root.etl.state=STOPPED"])
}

fn renamed() -> String {
    two_queues(&[]).replace("etl", "batch")
}

/// Runs a runbook's command with `conf` as the conf directory.
#[cfg(unix)]
fn shell(command: &Value, home: &Directory) {
    let mut shell = Command::new("sh");
    shell.args(["-c", command.as_str().unwrap()]).env("HADOOP_CONF_DIR", home.file("conf"));
    assert!(shell.status().unwrap().success(), "{command}");
}

/// From `files[1]` to `files[2]`, with a standby that started on `files[0]`.
fn with_standby(files: [&str; 3]) -> (u8, Value) {
    let pair = Pair::new(files[1], files[2]);
    std::fs::write(pair.0.file("standby.xml"), files[0]).unwrap();
    pair.json(&["--standby", "DIR/standby.xml"])
}

#[test]
fn the_standby_is_restarted_where_it_is_needed_and_nowhere_else() {
    let refresh = "refresh";
    let standby = "restart-standby";
    let cases = [
        (two_queues(&[]), two_queues(&["root.etl.user-limit-factor=2"]), json!([refresh])),
        (two_queues(&[]), stopped(), json!([refresh])),
        (stopped(), only_default(&[]), json!([refresh])),
        (two_queues(&[]), only_default(&[]), json!([refresh, standby, refresh])),
        // The state that is left in the file lets the standby delete the queue too.
        (two_queues(&[]), only_default(&["root.etl.state=STOPPED"]), json!([refresh, refresh])),
        // A failover would succeed, and stop the queue again.
        (stopped(), two_queues(&[]), json!([refresh, standby, refresh])),
    ];
    for (old, new, wanted) in cases {
        assert_eq!(actions(&Pair::new(&old, &new).json(&[]).1), wanted, "{old}{new}");
    }
}

#[test]
fn there_is_a_standby_unless_a_whole_site_says_otherwise() {
    let emr = r#"[{"Classification": "yarn-site", "Properties": {"yarn.acl.enable": "false"}}]"#;
    let sites = [xml(&[]), xml(&["yarn.resourcemanager.ha.enabled=true"]), emr.to_owned()];
    let verdicts = sites.map(|site| {
        let pair = Pair::new(&two_queues(&[]), &only_default(&[]));
        std::fs::write(pair.0.file("site"), site).unwrap();
        let plan = pair.json(&["--site", "DIR/site"]).1;
        json!([plan["failover"]["accepted"], plan["steps"].as_array().unwrap().len()])
    });
    assert_eq!(verdicts, [json!([null, 2]), json!([false, 3]), json!([false, 3])]);
}

#[test]
fn a_snapshot_that_is_silent_on_ha_may_be_of_a_pair() {
    let snapshot =
        "unknown: []\nconfig: {root.queues: default, root.default.capacity: 100}\nsite: {yarn.acl.enable: true}";
    let home = Directory::with(&[("snapshot.yaml", snapshot), ("new.xml", &only_default(&[]))]);
    let plan = run(&["plan", &home.file("snapshot.yaml"), &home.file("new.xml"), "--format", "json"]).json();
    assert_eq!(plan["failover"]["accepted"], true, "{plan}");
}

#[test]
fn two_safe_changes_that_add_up_to_a_dead_failover_are_noticed() {
    let lower = two_queues(&["root.etl.maximum-allocation-mb=2048"]);
    let chains = [
        [two_queues(&[]), stopped(), only_default(&[])],
        [two_queues(&[]), only_default(&["root.etl.state=STOPPED"]), only_default(&[])],
        [stopped(), only_default(&[]), lower],
    ];
    for [first, second, third] in &chains {
        let unsaid = Pair::new(second, third).run(&[]);
        assert!(unsaid.code == 0 && unsaid.words().contains("with --standby what it started on"), "{}", unsaid.stdout);
        let (code, plan) = with_standby([first, second, third]);
        assert_eq!(
            (code, &plan["refresh"]["accepted"], &plan["failover"]["accepted"]),
            (1, &json!(true), &json!(false))
        );
        assert_eq!(actions(&plan), json!(["restart-standby", "refresh"]));
    }
    let plain = Pair::new(&two_queues(&[]), &two_queues(&["root.etl.user-limit-factor=2"])).run(&[]);
    assert!(!plain.stdout.contains("--standby"), "{}", plain.stdout);
}

#[test]
fn a_state_that_a_failover_would_bring_back_is_named() {
    let started = two_queues(&["root.etl.state=RUNNING"]);
    let caveats = Pair::new(&started, &two_queues(&[])).json(&[]).1["failover"]["caveats"].to_string();
    assert!(caveats.contains("a failover stops it again"), "{caveats}");
    let plan = with_standby([&stopped(), &started, &two_queues(&[])]).1;
    assert_eq!(column(&plan["failover"]["unapplied"], "old"), json!(["STOPPED"]));
    assert_eq!(actions(&plan), json!(["restart-standby", "refresh"]));
}

#[test]
fn a_standby_that_could_not_have_started_is_no_verdict() {
    assert_eq!(with_standby([&two_queues(&["root.etl.capacity=70"]), &stopped(), &stopped()]).0, 2);
}

#[test]
fn a_window_that_no_restart_closes_is_named() {
    let labelled = ["root.accessible-node-labels.ssd.capacity=100", "root.etl.accessible-node-labels.ssd.capacity=100"];
    let new = two_queues(&[&labelled[..], &["legacy-queue-mode.enabled=false"]].concat());
    let (code, plan) = Pair::new(&two_queues(&labelled), &new).json(&[]);
    assert_eq!((code, actions(&plan)), (1, json!(["refresh", "restart-standby"])));
    assert!(plan["steps"][0]["windows"][0].as_str().unwrap().starts_with("From the copy until the standby has been"));

    let parent = two_queues(&["root.etl.queues=day", "root.etl.day.capacity=100"]);
    let windows = |release| {
        Pair::new(&parent, &only_default(&[])).json(&["--hadoop", release]).1["steps"][0]["windows"].to_string()
    };
    assert!(windows("3.4").contains("waiting for its AM") && windows("3.4").contains("leaves root.etl DRAINING"));
    assert!(!windows("2.10").contains("DRAINING"));
}

#[test]
fn without_a_cluster_the_queues_that_recovery_would_fail_are_named() {
    let namesake = ["root.default.queues=etl", "root.default.etl.capacity=100", "root.default.state=STOPPED"];
    let cases = [
        (stopped(), only_default(&[]), "3.4", "still in root.etl"),
        (two_queues(&namesake[2..]), two_queues(&namesake), "3.4", "submitted to \\\"etl\\\""),
        (two_queues(&MANAGED), two_queues(&MANAGED[..1]), "3.3", "created under root.etl"),
    ];
    for (old, new, release, words) in cases {
        let caveats = |flags: &[&str]| {
            Pair::new(&old, &new).json(&[&["--hadoop", release], flags].concat()).1["restart"]["caveats"].to_string()
        };
        assert!(caveats(&[]).contains(words), "{}", caveats(&[]));
        assert!(!caveats(&["--assume-idle", "root.etl"]).contains(words));
        assert_eq!(caveats(&["--set", "yarn.resourcemanager.recovery.enabled=false"]), "[]");
    }
}

#[test]
fn a_draining_managed_parent_keeps_the_mapping_that_recovery_needs() {
    let keeps = |release| {
        let pair = Pair::new(&two_queues(&MANAGED), &only_default(&[]));
        pair.json(&["--hadoop", release]);
        pair.step(1).contains("etl.%user")
    };
    assert_eq!(["3.3", "3.4"].map(keeps), [true, false]);
}

#[test]
fn fail_fast_counts_only_in_the_site() {
    let key = "yarn.scheduler.capacity.application.fail-fast=true";
    assert_eq!(check(two_queues(&[key]), &[]).faults(), ["wrong-file"]);
    let restart = |new: &str, flags: &[&str]| {
        let plan = Pair::new(&two_queues(&[]), new).json(&[&["--cluster", "DIR/cluster.yaml"], flags].concat()).1;
        json!([
            plan["restart"]["accepted"],
            column(&plan["restart"]["findings"], "rule"),
            column(&plan["restart"]["lost"], "app")
        ])
    };
    assert_eq!(restart(&only_default(&[key]), &[]), json!([true, ["recovery-kills"], ["stream"]]));
    assert_eq!(restart(&only_default(&[]), &["--set", key]), json!([false, ["recovery-fails"], ["stream"]]));
}

#[test]
fn every_format_has_the_failover() {
    let pair = Pair::new(&two_queues(&[]), &only_default(&[]));
    for format in ["text", "markdown", "html"] {
        let said = pair.run(&["--format", format]).words();
        assert!(
            said.contains("Failover") && said.contains("does not become active") && said.contains("--daemon stop"),
            "{said}"
        );
    }
    assert!(pair.run(&["--format", "mutation"]).stderr.contains("Failover"));
}

#[test]
fn a_one_step_change_is_a_copy_and_a_refresh() {
    let pair = Pair::new(&two_queues(&[]), &two_queues(&["root.etl.user-limit-factor=2"]));
    let runbook = pair.run(&["--format", "json"]).json()["runbook"].take();
    assert_eq!(column(&runbook, "on"), json!(["each", "any"]));
    assert!(runbook[0]["command"].as_str().unwrap().contains(&pair.0.file("new.xml")));
    // A side that is in no file is copied from its step.
    let edited = pair.run(&["--set", "root.etl.user-limit-factor=3"]).words();
    assert!(edited.contains("--write-steps steps") && edited.contains("cp steps/step-1.xml"), "{edited}");
}

#[cfg(unix)]
#[test]
fn the_copy_and_its_undoing_work_as_printed_whatever_the_file_is_called() {
    let name = "it's $(new).xml";
    let home = Directory::with(&[("conf/capacity-scheduler.xml", &two_queues(&[])), (name, &stopped())]);
    let plan = run(&["plan", &home.file("conf"), &home.file(name), "--format", "json"]).json();
    let after = |command: &Value| {
        shell(command, &home);
        std::fs::read_to_string(home.file("conf/capacity-scheduler.xml")).unwrap()
    };
    assert_eq!(
        [after(&plan["runbook"][0]["command"]), after(&plan["runbook"][1]["undo"])],
        [stopped(), two_queues(&[])]
    );
}

#[test]
fn a_restart_takes_the_standby_first_by_the_releases_own_script() {
    let dominant = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
    let pair = Pair::new(&two_queues(&[]), &two_queues(&[dominant]));
    let runbook = pair.json(&["--hadoop", "2.10"]).1["runbook"].take();
    assert_eq!(column(&runbook, "on"), json!(["each", "standby", "any", "active", "any"]));
    assert_eq!(runbook[3]["command"], "yarn-daemon.sh stop resourcemanager && yarn-daemon.sh start resourcemanager");
    assert_eq!(column(&pair.json(&NO_HA).1["runbook"], "on"), json!(["each", "each", "any"]));
}

#[test]
fn a_store_needs_no_restart_for_a_deletion_and_its_curl_fails_loudly() {
    let said = Pair::new(&two_queues(&[]), &only_default(&[]))
        .run(&["--format", "mutation", "--write-steps", "DIR/steps"])
        .stderr;
    assert_eq!(said.matches("curl --fail --silent --show-error --location -X PUT").count(), 2, "{said}");
    assert!(said.contains("--drained root.etl") && !said.contains("--daemon"), "{said}");
}

#[test]
fn each_step_of_a_rename_passes_alone_under_the_guards() {
    let weights = |file: String| file.replace(">40<", ">4w<").replace(">60<", ">6w<");
    for [old, new] in [[two_queues(&[]), renamed()], [two_queues(&[]), renamed()].map(weights)] {
        let pair = Pair::with(&old, &new, "[plan]\nmax-guarantee-cut = 25");
        let plan = pair.json(&["--nodes", "7x60g:15"]).1;
        assert_eq!(column(&plan["steps"], "fails_alone"), json!([[], [], []]));
        assert!(pair.step(1).contains("root.batch.capacity"));
        let files = ["old.xml", "steps/step-1.xml", "steps/step-2.xml"].map(|name| pair.0.file(name));
        for sides in files.windows(2) {
            let codes = [run(&["check", &sides[1]]), run(&["plan", &sides[0], &sides[1], "--nodes", "7x60g:15"])];
            assert_eq!(codes.each_ref().map(|it| it.code), [0, 0], "{}{}", codes[0].stdout, codes[1].stdout);
        }
    }
}

#[test]
fn a_step_that_will_not_pass_alone_is_named_in_the_first_plan() {
    let project = "[rules]\nstopped-queue-guarantee = \"warning\"\n[plan]\nallow-delete = false";
    let pair = Pair::with(&two_queues(&[]), &two_queues(&["root.etl.maximum-allocation-mb=2048"]), project);
    let plan = pair.json(&NO_HA).1;
    let rules = |step: usize| column(&plan["steps"][step]["fails_alone"], "rule");
    assert_eq!([rules(0), rules(2)], [json!(["stopped-queue-guarantee"]), json!(["guard-delete"])]);
    assert!(pair.run(&[]).words().contains("Committed alone, this step fails check or plan on guard-delete"));
}

#[test]
fn a_step_before_the_first_restart_may_meet_an_older_standby_too() {
    let lower = two_queues(&["root.etl.maximum-allocation-mb=2048"]);
    let plan = Pair::new(&stopped(), &lower).json(&[]).1;
    assert_eq!([&plan["failover"]["accepted"], &plan["failover"]["standby"]["restart_if_older"]], [false, true]);
    assert_eq!([&plan["runbook"][1]["on"], &plan["runbook"][3]["on"]], ["standby", "each"]);
}

#[test]
fn before_3_3_an_added_queue_is_held_against_any_earlier_one_of_its_name() {
    let hint = |release| {
        Pair::new(&only_default(&[]), &two_queues(&[])).json(&["--hadoop", release]).1["failover"]["standby"]["hint"]
            .to_string()
    };
    assert!(hint("3.2").contains("called etl has") && hint("3.3").contains("called root.etl has"));
}

#[test]
fn a_runbook_never_deploys_a_file_that_lacks_the_edit() {
    let home = Directory::with(&[("capacity-scheduler.xml", &two_queues(&[]))]);
    let first = |flags: &[&str]| {
        run(&[&["edit", home.path(), "--add", "root.ml=10", "--format", "json"], flags].concat()).json()["runbook"][0]
            .to_string()
    };
    assert!(first(&[]).contains("cp steps/step-1.xml"));
    assert!(first(&["--write"]).contains(&format!("cp {}", home.file("capacity-scheduler.xml"))));
    let emr = "fixtures/forms/emr.json";
    let what_if = run(&["plan", emr, emr, "--set", "root.default.maximum-capacity=90"]).words();
    assert!(what_if.contains("deploy the settings of steps/step-1.xml"), "{what_if}");
}

#[cfg(unix)]
#[test]
fn a_changed_site_is_copied_and_put_back_too() {
    let sites = [xml(&[]), xml(&["yarn.scheduler.maximum-allocation-mb=16384"])];
    let config = two_queues(&[]);
    let home = Directory::with(&[
        ("conf/capacity-scheduler.xml", &config),
        ("conf/yarn-site.xml", &sites[0]),
        ("new/capacity-scheduler.xml", &config),
        ("new/yarn-site.xml", &sites[1]),
    ]);
    let runbook = run(&["plan", &home.file("conf"), &home.file("new"), "--format", "json"]).json()["runbook"].take();
    let after = |commands: &[&Value]| {
        for command in commands {
            shell(command, &home);
        }
        std::fs::read_to_string(home.file("conf/yarn-site.xml")).unwrap()
    };
    assert_eq!(after(&[&runbook[0]["command"], &runbook[1]["command"]]), sites[1]);
    assert_eq!(after(&[&runbook[2]["undo"]]), sites[0]);
}

#[test]
fn the_hosts_own_file_is_not_copied_onto_itself() {
    let home = Directory::with(&[("conf/capacity-scheduler.xml", &stopped()), ("old.xml", &two_queues(&[]))]);
    let mut plan = Command::new(env!("CARGO_BIN_EXE_capsched"));
    plan.args(["plan", &home.file("old.xml"), &home.file("conf"), "--format", "json"]);
    let plan: Value =
        serde_json::from_slice(&plan.env("HADOOP_CONF_DIR", home.file("conf")).output().unwrap().stdout).unwrap();
    assert_eq!([&plan["runbook"][0]["command"], &plan["runbook"][1]["undo"]], [&Value::Null; 2]);
    assert_eq!(plan["runbook"][1]["command"], "yarn rmadmin -refreshQueues");
}

#[test]
fn a_restart_waits_for_the_queues_that_go_below_one_that_stays() {
    let listed = two_queues(&["root.etl.queues=daily", "root.etl.daily.capacity=100"]);
    let managed = two_queues(&MANAGED);
    let drained = |old: &str, new: &str| {
        // Only a restart lowers the maximum allocation of the last leaf.
        let lower = xml(&["root.default.maximum-allocation-mb=2048"]).replace("<configuration>", "");
        let plan = Pair::new(old, &new.replace("</configuration>\n", &lower)).json(&[]).1;
        assert_eq!(actions(&plan).as_array().unwrap().last().unwrap(), "restart");
        plan["steps"][0]["wait_for"].clone()
    };
    assert_eq!(drained(&listed, &managed), json!(["root.etl.daily"]));
    assert_eq!(drained(&managed, &listed), json!(["root.etl"]));
}

#[test]
fn the_stopped_leaves_of_a_running_parent_are_waited_for() {
    let old = two_queues(&["root.etl.queues=daily", "root.etl.daily.capacity=100", "root.etl.daily.state=STOPPED"]);
    let plan = Pair::new(&old, &two_queues(&[])).json(&["--hadoop", "3.3"]).1;
    assert_eq!((actions(&plan), &plan["wait_first"]["wait_for"]), (json!(["refresh"]), &json!(["root.etl.daily"])));
    let commands = column(&plan["runbook"], "command");
    assert_eq!(commands[0], "capsched wait --drained root.etl.daily");
}
