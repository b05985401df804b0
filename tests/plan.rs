//! `capsched plan`.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::pair::{Pair, column, only_default};
use common::{CASES, Directory, Run, answers, run, two_queues, xml};
use serde_json::{Value, json};

const DOMINANT: &str = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";

#[test]
fn the_verdict_on_every_recorded_first_refresh_is_hadoops() {
    let mut compared = 0;
    for answer in answers().iter().filter(|answer| answer.case.ends_with(".json")) {
        let Some(request) =
            answer.body["requests"].as_array().and_then(|all| all.iter().find(|it| it["kind"] == "refresh"))
        else {
            continue;
        };
        let path = std::path::Path::new(CASES).join(&answer.case);
        let scenario: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let is_refresh =
            |event: &&Value| ["refresh", "stop_queue", "start_queue"].iter().any(|key| event.get(key).is_some());
        let first =
            scenario["events"].as_array().unwrap().iter().filter(is_refresh).min_by_key(|event| event["at"].as_u64());
        let Some(file) = first.unwrap()["refresh"].as_str() else { continue };
        let [old, new] = [scenario["config"].as_str().unwrap_or("capacity-scheduler.xml"), file]
            .map(|name| path.with_file_name(name));
        let [old, new, path] = [&old, &new, &path].map(|path| path.to_str().unwrap());
        let plan = run(&["plan", old, new, "--cluster", path, "--hadoop", &answer.release, "--format", "json"]).json();
        assert_eq!(plan["refresh"]["accepted"], request["accepted"], "{} on {}", answer.case, answer.release);
        compared += 1;
    }
    assert!(compared > 250, "{compared}");
}

#[test]
fn a_rename_takes_two_steps_and_keeps_the_operators_file() {
    let old = two_queues(&["queue-mappings=u:ann:etl,u:bob:default"])
        .replace("<configuration>", "<configuration>\n  <!-- ours -->")
        .replace('\n', "\r\n");
    let pair = Pair::new(&old, &old.replace("etl", "batch"));
    let (code, plan) = pair.json(&[]);
    assert_eq!((code, column(&plan["steps"], "wait_for")), (1, json!([["root.etl"], [], []])));
    assert_eq!(column(&plan["refresh"]["findings"], "rule"), json!(["refresh-delete"]));
    assert_eq!(pair.step(2), old.replace("etl", "batch"));
    assert!(!pair.step(1).replace("\r\n", "").contains('\n'));
    insta::assert_snapshot!(pair.step(1).replace('\r', ""));
}

#[test]
fn a_plan_reads_from_the_changes_to_the_verdict() {
    let old = two_queues(&["queue-mappings=u:ann:etl"]);
    let pair = Pair::new(&old, &only_default(&[]));
    let text = pair.run(&["--cluster", "DIR/cluster.yaml"]).words().replace(&pair.0.file(""), "");
    insta::assert_snapshot!(text.replace(". ", ".\n"));
}

#[test]
fn what_must_be_added_again_takes_three_steps() {
    let pair = Pair::new(&two_queues(&[]), &two_queues(&["root.etl.maximum-allocation-mb=2048"]));
    let plan = pair.json(&[]).1;
    let files = ["step-1.xml", "step-1.xml", "step-2.xml", "step-2.xml", "step-3.xml"];
    assert_eq!(column(&plan["steps"], "file"), json!(files));
    // A state that is left behind would let Hadoop delete the queue while it drains.
    assert!(pair.step(2).contains("default,etl_vacant") && !pair.step(2).contains("root.etl.state"));
    let nested = xml(&[
        "root.queues=default,p",
        "root.default.capacity=40",
        "root.p.capacity=60",
        "root.p.queues=etl",
        "root.p.etl.capacity=100",
    ]);
    let steps = ["3.2", "3.3"].map(|release| {
        Pair::new(&two_queues(&[]), &nested).json(&["--hadoop", release]).1["steps"].as_array().unwrap().len()
    });
    assert_eq!(steps, [5, 3]);
}

#[test]
fn a_deletion_that_hadoop_accepts_fails_unless_the_queue_is_idle() {
    let pair = Pair::new(&two_queues(&[]), &only_default(&["root.etl.state=STOPPED"]));
    let (code, plan) = pair.json(&[]);
    assert_eq!((code, &plan["refresh"]["accepted"]), (1, &json!(true)));
    assert_eq!(column(&plan["refresh"]["findings"], "rule"), json!(["orphaned-applications"]));
    assert!(pair.run(&["--cluster", "DIR/cluster.yaml"]).words().contains("stream would never get another container"));
    assert_eq!([pair.run(&["--assume-idle", "etl"]).code, pair.run(&["--assume-idle", "elt"]).code], [0, 2]);
}

#[test]
fn deleting_a_stopped_queue_passes_and_says_that_it_must_be_empty() {
    let (code, plan) = Pair::new(&two_queues(&["root.etl.state=STOPPED"]), &only_default(&[])).json(&[]);
    assert_eq!((code, &plan["wait_first"]["wait_for"]), (0, &json!(["root.etl"])));
    assert_eq!(plan["refresh"]["caveats"], json!(["The refresh is refused while root.etl still has applications."]));
}

#[test]
fn what_a_refresh_leaves_unapplied_is_named() {
    let weights = two_queues(&["root.default.capacity=1w", "root.etl.capacity=9w"]);
    let cases = [
        (two_queues(&[]), two_queues(&[DOMINANT]), "resource-calculator", true),
        (weights, two_queues(&[]), "guaranteed", true),
        (two_queues(&["root.etl.state=STOPPED"]), two_queues(&[]), "state", false),
    ];
    for (old, new, setting, needs_restart) in cases {
        let (code, plan) = Pair::new(&old, &new).json(&[]);
        assert_eq!(
            (code, &plan["refresh"]["unapplied"][0]["setting"], &plan["needs_restart"]),
            (0, &json!(setting), &json!(needs_restart))
        );
    }
}

#[test]
fn the_two_verdicts_can_differ_and_a_refusal_can_take_effect() {
    let (code, plan) = Pair::new(&two_queues(&[]), &two_queues(&["resource-calculator=Dominant"])).json(&[]);
    assert_eq!((code, &plan["refresh"]["accepted"], &plan["restart"]["accepted"]), (1, &json!(true), &json!(false)));
    let plan =
        Pair::new(&two_queues(&[]), &two_queues(&["root.etl.state=STOPPED", "queue-mappings=u:ann:gone"])).json(&[]).1;
    assert_eq!(
        (&plan["refresh"]["accepted"], column(&plan["refresh"]["partial"], "new")),
        (&json!(false), json!(["STOPPED"]))
    );
}

#[test]
fn a_known_cluster_shows_who_is_hurt_and_who_starts() {
    let more = [
        "root.default.capacity=80",
        "root.etl.capacity=20",
        "root.etl.maximum-capacity=40",
        "root.default.maximum-am-resource-percent=0.5",
    ];
    let impact = &Pair::new(&two_queues(&[]), &two_queues(&more)).json(&["--cluster", "DIR/cluster.yaml"]).1["impact"];
    assert_eq!(
        [column(&impact["over_maximum"], "over"), column(&impact["preemptable"], "over")],
        [json!(["10 GB"]), json!(["30 GB"])]
    );
    assert_eq!(column(&impact["starting"], "app"), json!(["q-2"]));
}

#[test]
fn a_move_is_offered_only_to_a_queue_with_access_and_room() {
    let closed =
        ["root.acl_submit_applications=bob", "root.acl_administer_queue= ", "root.etl.acl_submit_applications=ann"];
    let target = |more: &[&str]| {
        let plan = Pair::new(&two_queues(more), &only_default(&[])).json(&["--cluster", "DIR/cluster.yaml"]).1;
        column(&plan["steps"][0]["remaining"], "command")
    };
    assert_eq!(target(&[]), json!(["yarn application -appId stream -changeQueue root.default"]));
    assert_eq!([target(&closed), target(&["root.default.maximum-capacity=50"])], [json!([null]), json!([null])]);
}

#[test]
fn guards_fail_a_plan_that_hadoop_accepts() {
    let guards = "[plan]\nmax-guarantee-cut = 25\nallow-delete = false\nallow-wider-access = false";
    let closed = ["root.acl_submit_applications=ann", "root.acl_administer_queue= ", "root.etl.state=STOPPED"];
    let with = |more: &[&str]| two_queues(&[&closed, more].concat());
    let cases = [
        (with(&["root.default.capacity=30", "root.etl.capacity=70"]), json!([])),
        (with(&["root.default.capacity=29", "root.etl.capacity=71"]), json!(["guard-guarantee-cut"])),
        (only_default(&closed[..2]), json!(["guard-delete"])),
        (with(&["root.etl.acl_submit_applications=bob"]), json!(["guard-wider-access"])),
    ];
    for (new, rules) in cases {
        let (code, plan) = Pair::with(&with(&[]), &new, guards).json(&[]);
        assert_eq!((code, column(&plan["guards"], "rule")), (u8::from(rules != json!([])), rules));
    }
}

#[test]
fn only_new_findings_are_shown() {
    let old = ["root.default.maximum-capacty=50"];
    let pair = Pair::new(&two_queues(&old), &two_queues(&[old[0], "root.etl.user-limit-facter=2"]));
    let (code, plan) = pair.json(&[]);
    assert_eq!((code, column(&plan["findings"], "queue")), (0, json!(["root.etl"])));
    assert_eq!(pair.run(&["--fail-on", "warning"]).code, 1);
}

#[test]
fn an_upgrade_shows_what_the_same_file_then_means() {
    let files = Directory::with(&[("a.xml", &two_queues(&["user-limit-factor=2"]))]);
    let plan = run(&["plan", &files.file("a.xml"), "--hadoop", "3.3", "--to-hadoop", "3.4", "--format", "json"]).json();
    let limit = plan["changes"].as_array().unwrap().iter().find(|change| change["setting"] == "user_limit").unwrap();
    assert_eq!([&limit["old"], &limit["new"], &plan["needs_restart"]], [&json!("40%"), &json!("80%"), &json!(true)]);
}

#[test]
fn a_step_from_a_longer_plan_is_not_left_to_be_applied() {
    let pair = Pair::new(&two_queues(&[]), &only_default(&[]));
    assert_eq!(pair.json(&[]).0, 1);
    std::fs::write(pair.0.file("new.xml"), two_queues(&[])).unwrap();
    assert_eq!(pair.json(&[]).0, 2);
}

#[test]
fn each_site_key_is_applied_in_its_own_way() {
    let cases = [
        ("yarn.scheduler.maximum-allocation-mb=16384", true, false, 0),
        ("yarn.scheduler.minimum-allocation-mb=2048", true, true, 0),
        ("yarn.admin.acl=ann", true, false, 1),
        ("yarn.resource-types=gpu", false, true, 0),
    ];
    for (setting, accepted, needs_restart, caveats) in cases {
        let config = two_queues(&[DOMINANT]);
        let sites = [xml(&[]), xml(&[setting])];
        let files = Directory::with(&[
            ("a/x.xml", &config),
            ("b/x.xml", &config),
            ("a/yarn-site.xml", &sites[0]),
            ("b/yarn-site.xml", &sites[1]),
        ]);
        let plan = run(&["plan", &files.file("a/x.xml"), &files.file("b/x.xml"), "--format", "json"]).json();
        let got = json!([
            plan["refresh"]["accepted"],
            plan["needs_restart"],
            plan["refresh"]["caveats"].as_array().unwrap().len()
        ]);
        assert_eq!(got, json!([accepted, needs_restart, caveats]), "{setting}");
    }
}

/// Two conf directories, each file as `[name, old text, new text]`.
fn plan_of_directories(files: &[[&str; 3]], flags: &[&str]) -> Run {
    let sides =
        |&[name, old, new]: &[&str; 3]| [(format!("a/{name}"), old.to_owned()), (format!("b/{name}"), new.to_owned())];
    let files: Vec<_> = files.iter().flat_map(sides).collect();
    let home = Directory::with(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    run(&[&["plan", &home.file("a"), &home.file("b")], flags].concat())
}

#[test]
fn a_refusal_has_its_line_when_the_site_changes_too() {
    let old = two_queues(&[]);
    let new = two_queues(&["root.etl.capacity=70"]);
    let files = [["capacity-scheduler.xml", &old, &new], ["yarn-site.xml", &xml(&[]), &xml(&["yarn.acl.enable=true"])]];
    let finding = &plan_of_directories(&files, &["--format", "json"]).json()["refresh"]["findings"][0];
    assert!(
        finding["file"].as_str().unwrap().ends_with("b/capacity-scheduler.xml") && finding["rule"] == "capacity-sum"
    );
}

#[test]
fn an_included_file_is_named_and_a_final_state_is_not_taken_to_change() {
    let main =
        r#"<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="inc.xml"/></configuration>"#;
    let plan = |old: &str| {
        plan_of_directories(&[["capacity-scheduler.xml", main, main], ["inc.xml", old, &only_default(&[])]], &[])
            .words()
    };
    assert!(plan(&two_queues(&[])).contains("b/inc.xml in place"));
    let held = two_queues(&["root.etl.state=RUNNING"]).replace("RUNNING</value>", "RUNNING</value><final>true</final>");
    assert!(plan(&held).contains("No edit of the old file alone stops root.etl"));
}

#[test]
fn a_step_makes_no_short_name_ambiguous() {
    let nested = xml(&["root.queues=p", "root.p.capacity=100", "root.p.queues=default", "root.p.default.capacity=100"]);
    assert_eq!(Pair::new(&only_default(&[]), &nested).json(&[]).1["steps"][0]["summary"], "stop root.default");
}

#[test]
fn guards_see_through_templates_new_parents_and_amounts() {
    let closed = ["root.acl_submit_applications= ", "root.acl_administer_queue= "];
    let managed = ["root.etl.auto-create-child-queue.enabled=true", "root.etl.leaf-queue-template.capacity=10"];
    let parent = ["root.etl.queues=a", "root.etl.a.capacity=100", "root.etl.a.acl_submit_applications=*"];
    let amounts = ["root.default.capacity=[memory=1024,vcores=1]", "root.etl.capacity=[memory=1024,vcores=1]"];
    let cases: [(&[&str], &[&str], &str); 4] = [
        (&managed, &["root.etl.leaf-queue-template.acl_submit_applications=*"], "guard-wider-access"),
        (&managed, &["root.etl.leaf-queue-template.capacity=1"], "guard-guarantee-cut"),
        (&[], &parent, "guard-wider-access"),
        (&[], &amounts, "guard-guarantee-cut"),
    ];
    for (both, more, rule) in cases {
        let [old, new] = [&[][..], more].map(|more| two_queues(&[&closed, both, more].concat()));
        let plan = Pair::with(&old, &new, "[plan]\nmax-guarantee-cut = 25\nallow-wider-access = false").json(&[]).1;
        assert_eq!(plan["guards"][0]["rule"], rule, "{more:?}");
    }
}

#[test]
fn percentages_beside_created_queues_get_a_caution() {
    let file = |capacity: &str| {
        let own = format!("root.etl.night.capacity={capacity}");
        two_queues(&["root.etl.auto-queue-creation-v2.enabled=true", "root.etl.queues=night", &own])
    };
    let caveats =
        |new| Pair::new(&file("1w"), &file(new)).run(&["--format", "json"]).json()["refresh"]["caveats"].take();
    assert_eq!(caveats("100"), json!(["The refresh is refused while root.etl has created queues: they have weights."]));
    assert_eq!(caveats("2w"), json!([]));
}

#[test]
fn a_template_that_running_leaves_cannot_take_gets_a_caution() {
    let case = format!("{CASES}/refresh/template-maximum-above-100");
    let old = format!("{case}/capacity-scheduler.xml");
    let new = format!("{case}/at-3.xml");
    let caveats = |old, new| run(&["plan", old, new, "--format", "json"]).json()["refresh"]["caveats"].take();
    let caution = "The refresh is refused while root.etl has created leaves: its template has a fault.";
    assert_eq!([caveats(&old, &new), caveats(&new, &old)], [json!([caution]), json!([])]);
}

#[test]
fn a_preemption_setting_that_cannot_be_read_passes_a_refresh_and_stops_preemption() {
    let case = format!("{CASES}/refresh/unreadable-preemption-setting");
    let old = format!("{case}/capacity-scheduler.xml");
    let new = format!("{case}/at-3.xml");
    let plan = run(&["plan", &old, &new, "--set", "yarn.resourcemanager.scheduler.monitor.enable=true"]);
    assert!(plan.code == 1 && plan.stdout.contains("Preemption stops"), "{}", plan.stdout);
    assert!(plan.stdout.ends_with("a refresh accepts it, but the next restart fails.\n"), "{}", plan.stdout);
    assert!(!run(&["plan", &old, &new]).stdout.contains("Preemption stops"));
}

#[test]
fn a_refresh_starts_preemption_only_from_3_1_and_with_its_policy_named() {
    let policy = "yarn.resourcemanager.scheduler.monitor.policies=\
                  org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy";
    let switch = "yarn.resourcemanager.scheduler.monitor.enable=true";
    let [off, on, named] = [&[][..], &[switch], &[switch, policy]].map(|site| {
        Directory::with(&[("capacity-scheduler.xml", &two_queues(&[])), ("yarn-site.xml", &common::xml(site))])
    });
    let needs_restart = |old: &Directory, new: &Directory, release| {
        run(&["plan", old.path(), new.path(), "--hadoop", release]).stdout.contains("it needs a restart")
    };
    assert!(needs_restart(&off, &named, "2.10") && needs_restart(&off, &on, "3.4"));
    assert!(!needs_restart(&on, &off, "2.10") && !needs_restart(&off, &named, "3.2"));
}

#[test]
fn legacy_mode_cannot_end_with_keys_for_a_label_that_the_cluster_lacks() {
    let case = format!("{CASES}/refresh/legacy-mode-off-with-labels-off");
    let old = format!("{case}/capacity-scheduler.xml");
    let new = format!("{case}/new.xml");
    let plan = |flags: &[&str]| run(&[&["plan", &old, &new], flags].concat());
    let unsure = plan(&["--set", "yarn.resourcemanager.ha.enabled=false"]);
    assert_eq!(unsure.code, 0, "{}", unsure.stdout);
    assert!(unsure.stdout.contains("refused unless the cluster has the label ssd"));
    let off = plan(&["--set", "yarn.node-labels.enabled=false"]);
    assert_eq!(off.code, 1, "{}", off.stdout);
    assert!(off.stdout.contains("error[refresh-legacy-mode]"));
}

#[test]
fn on_2_7_a_subtree_is_stopped_and_then_goes_at_a_restart() {
    let old = xml(&[
        "root.queues=default,eng",
        "root.default.capacity=60",
        "root.eng.capacity=40",
        "root.eng.queues=dev",
        "root.eng.dev.capacity=100",
    ]);
    let new = xml(&["root.queues=default", "root.default.capacity=100"]);
    let directory = Directory::with(&[("old.xml", &old), ("new.xml", &new)]);
    let [old, new] = ["old.xml", "new.xml"].map(|name| format!("{}/{name}", directory.path()));
    let plan = run(&[
        "plan",
        &old,
        &new,
        "--hadoop",
        "2.7",
        "--set",
        "yarn.resourcemanager.ha.enabled=false",
        "--format",
        "json",
    ])
    .json();
    let actions: Vec<_> = plan["steps"].as_array().unwrap().iter().map(|step| &step["action"]).collect();
    assert_eq!(actions, ["refresh", "restart"]);
    assert_eq!(plan["steps"][0]["wait_for"][0], "root.eng");
}

#[test]
fn a_cut_is_measured_before_vcores_are_rounded() {
    let dominant = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
    let sized = |etl: &str, rest: &str| {
        let sizes = [format!("root.etl.capacity={etl}"), format!("root.default.capacity={rest}")];
        xml(&[dominant, "root.queues=default,etl", &sizes[0], &sizes[1]])
    };
    let guards = |old: &str, new: &str, most: u32, flags: &[&str]| {
        let pair = Pair::with(old, new, &format!("[plan]\nmax-guarantee-cut = {most}"));
        column(&pair.json(&[&["--nodes", "2x64g:9"], flags].concat()).1["guards"], "message")
    };
    // Of 18 vcores, 12% are 2.16 and 10% are 1.8.
    let (old, new) = (sized("12", "88"), sized("10", "90"));
    assert_eq!(guards(&old, &new, 20, &[]), json!([]));
    let message = "the guarantee of root.etl falls by 16.7% before rounding, from 15.4 GB, 2 vc to 12.8 GB, 1 vc; the limit is 15%";
    assert_eq!(guards(&old, &new, 15, &[]), json!([message]));
    // Absolute resources shrink with the cluster, and are rounded in the same way.
    let full = sized("[memory=16Gi,vcores=2]", "[memory=112Gi,vcores=16]");
    let found = [12, 11].map(|most| guards(&full, &full, most, &["--to-nodes", "2x64g:8"]).as_array().unwrap().len());
    assert_eq!(found, [0, 3]);
    // Vcores that the file takes away count in full.
    let halved = sized("[memory=16Gi,vcores=1]", "[memory=112Gi,vcores=16]");
    assert!(guards(&full, &halved, 40, &[])[0].as_str().unwrap().contains("falls by 50%, from"));
}
