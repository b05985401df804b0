//! Each rule's examples, as the manual prints them.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use capsched::lint::{Rule, rules};
use common::{Directory, Run, check, run, two_queues, xml};

/// An example as files and flags.
struct Cluster {
    directory: Directory,
    flags: Vec<String>,
}

impl Cluster {
    fn new(rule: &Rule, own: &[&str]) -> Self {
        let mut site = Vec::new();
        let mut toml = String::new();
        let mut flags = Vec::new();
        let mut lines = Vec::new();
        let mut tenant = String::new();
        for line in [rule.example.given, own].concat() {
            let line = line.replace('␣', " ").replace('⏎', "\n");
            match line.split_once(' ') {
                Some(("site", rest)) => site.push(rest.to_owned()),
                Some(("tenant", rest)) => tenant += &format!(", {rest}"),
                Some(("toml", rest)) => toml += &format!("{rest}\n"),
                Some((flag @ ("hadoop" | "nodes" | "groups"), rest)) => flags.push(format!("--{flag}={rest}")),
                _ => lines.push(line),
            }
        }
        let listed = lines.iter().rev().find_map(|line| line.strip_prefix("root.queues=")).unwrap_or("default,etl");
        let mut all = vec!["root.queues=default,etl".to_owned()];
        for (name, capacity) in [("default", 40), ("etl", 60)] {
            if listed.split(',').any(|it| it.trim() == name) {
                all.push(format!("root.{name}.capacity={capacity}"));
            }
        }
        all.extend(lines);
        let mut scheduler = file(&all);
        let site_text = file(&site);

        if !tenant.is_empty() {
            scheduler = format!("tenants: [{{name: default, capacity: 100{tenant}}}]");
            flags.push("--input-format=tenants".to_owned());
        }
        let mut files = vec![("capacity-scheduler.xml", scheduler.as_str()), ("capsched.toml", &toml)];
        files.extend((!site.is_empty()).then_some(("yarn-site.xml", site_text.as_str())));
        Self { directory: Directory::with(&files), flags }
    }

    fn check(&self, more: &[&str]) -> Run {
        let flags: Vec<&str> = self.flags.iter().map(String::as_str).collect();
        run(&[&["check", self.directory.path()], &flags[..], more].concat())
    }
}

/// The last line for a key stands.
fn file(lines: &[String]) -> String {
    let key = |line: &String| line.split_once('=').filter(|_| !line.starts_with('<')).map(|(key, _)| key.to_owned());
    let element = |(index, line): (usize, &String)| match key(line) {
        None => format!("  {line}\n"),
        some if lines[index + 1..].iter().any(|later| key(later) == some) => String::new(),
        _ => xml(&[line]).replace("<configuration>\n", "").replace("</configuration>\n", ""),
    };
    format!("<configuration>\n{}</configuration>\n", lines.iter().enumerate().map(element).collect::<String>())
}

/// Gathers every rule's complaint, so that one run shows them all.
fn for_each_rule(complaint: impl Fn(&Rule) -> Option<String>) {
    let complaints: Vec<String> =
        rules::ALL.iter().filter_map(|rule| Some(format!("{}: {}", rule.name, complaint(rule)?))).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

#[test]
fn a_bad_example_loads_and_gives_its_finding_once_and_no_other_warning() {
    for_each_rule(|rule| {
        let checked = Cluster::new(rule, rule.example.bad).check(&["--format", "json"]);
        if checked.code == 2 {
            return Some(checked.stderr);
        }
        let own: Vec<_> = checked.findings().into_iter().filter(|finding| finding["rule"] == rule.name).collect();
        let is_right = checked.json()["files"][0]["loads"] == true
            && own.len() == 1
            && own[0]["severity"] == rule.severity.name()
            && own[0]["help"] != ""
            && checked.faults().iter().all(|name| name == rule.name);
        (!is_right).then(|| format!("{} of its own, warnings {:?}", own.len(), checked.faults()))
    });
}

#[test]
fn a_good_example_passes() {
    for_each_rule(|rule| {
        let checked = Cluster::new(rule, rule.example.good).check(&["--format", "json"]);
        (checked.code != 0 || checked.rules().contains(&rule.name.to_owned())).then(|| format!("{:?}", checked.rules()))
    });
}

#[test]
fn a_fix_that_is_offered_ends_its_finding() {
    for_each_rule(|rule| {
        let cluster = Cluster::new(rule, rule.example.bad);
        cluster
            .check(&["--format", "json"])
            .findings()
            .iter()
            .find(|it| it["rule"] == rule.name && !it["fix"].is_null())?;
        let fixed = cluster.check(&["--fix", "--unsafe-fixes", "--format", "json"]);
        (fixed.code != 0 || fixed.rules().contains(&rule.name.to_owned())).then(|| format!("{:?}", fixed.rules()))
    });
}

#[test]
fn messages() {
    let mut page = String::new();
    for rule in rules::ALL {
        let checked = Cluster::new(rule, rule.example.bad).check(&["--format", "json"]);
        for found in checked.findings().iter().filter(|finding| finding["rule"] == rule.name) {
            let text = |key: &str| found[key].as_str().unwrap_or("none").to_owned();
            page += &format!(
                "{} (line {}, fix: {})\n  {}\n  {}\n",
                rule.name,
                found["line"],
                text("fix"),
                text("message"),
                text("help")
            );
        }
    }
    insta::assert_snapshot!(page);
}

#[test]
fn what_is_often_intended_does_not_block() {
    let ambari = "<property><name>yarn.scheduler.capacity.resource-calculator</name><depends-on><property><name>x</name></property></depends-on></property></configuration>";
    let cases = [
        ("no-default-queue", xml(&["root.queues=etl", "root.etl.capacity=100"]), "x=1"),
        ("lost-property", two_queues(&[]).replace("</configuration>", ambari), "x=1"),
        ("other-scheduler", two_queues(&[]), "yarn.resourcemanager.scheduler.class=com.example.OurScheduler"),
    ];
    for (rule, file, setting) in cases {
        let checked = check(file, &["--set", setting]);
        assert!(checked.code == 0 && checked.rules().contains(&rule.to_owned()), "{rule}: {}", checked.stdout);
    }
}

#[test]
fn a_key_in_many_queues_is_one_mistake() {
    for key in ["maximum_capacity=80", "minimum-allocation-mb=512"] {
        let file = two_queues(&[&format!("root.etl.{key}"), &format!("root.default.{key}")]);
        assert_eq!(check(file, &[]).faults(), ["unknown-key"]);
    }
}

#[test]
fn a_slip_suggests_the_key_that_hadoop_reads() {
    for (slip, meant) in [
        ("maximum_applications", "maximum-applications"),
        ("etl.state", "root.etl.state"),
        ("root.ETL.state", "root.etl.state"),
        ("root.etl.maximum.capacity", "root.etl.maximum-capacity"),
        ("yarn.scheduler.capacity.yarn.scheduler.capacity.root.etl.state", "root.etl.state"),
    ] {
        let help =
            check(two_queues(&[&format!("{slip}=1")]), &["--select", "unknown-key"]).findings()[0]["help"].clone();
        assert_eq!(help, format!("did you mean yarn.scheduler.capacity.{meant}?"));
    }
}

#[test]
fn a_removed_queue_is_no_slip_for_its_sibling() {
    for gone in ["team2", "teams"] {
        let state = format!("root.{gone}.state=STOPPED");
        let capacity = format!("root.{gone}.capacity=0");
        let checked = check(xml(&["root.queues=team1", "root.team1.capacity=100", &state, &capacity]), &[]);
        assert!(checked.code == 0 && checked.rules().contains(&"undeclared-queue".to_owned()), "{}", checked.stdout);
    }
}

#[test]
fn one_mistake_is_one_finding() {
    let template = "root.etl.auto-queue-creation-v2.leaf-template.capacity=2w";
    let cases: [(&[&str], &str); 4] = [
        (&["root.etl.queue=a", "root.etl.a.capacity=100"], "unknown-key"),
        (&["root.etl.auto-queue-creation-v2.enable=true", template], "unknown-key"),
        (&["maximum-applications=1"], "rejects-every-application"),
        (
            &["root.acl_submit_applications=", "root.acl_administer_queue=", "root.etl.acl_submit_applications=ann"],
            "acl-empty",
        ),
    ];
    for (settings, rule) in cases {
        assert_eq!(check(two_queues(settings), &[]).faults(), [rule], "{settings:?}");
    }
}

#[test]
fn templates_are_checked_as_queues_are() {
    for (setting, rule) in [
        ("maximum-am-resource-percent=20", "am-percent-range"),
        ("user-limit-factor=0", "user-limit-factor-range"),
        ("minimum-user-limit-percent=0.5", "user-limit-percent-range"),
        ("maximum-capacity=150", "maximum-above-100"),
        ("acl_submit_applications=ann, bob", "acl-stray-space"),
    ] {
        let key = format!("root.etl.auto-queue-creation-v2.leaf-template.{setting}");
        assert_eq!(check(two_queues(&["root.etl.auto-queue-creation-v2.enabled=true", &key]), &[]).faults(), [rule]);
    }
}

#[test]
fn what_hadoop_makes_work_is_no_warning() {
    let mapped = ["root.etl.queues=default", "root.etl.default.capacity=100", "queue-mappings=u:%user:root.default"];
    assert_eq!(["3.3", "3.4"].map(|release| check(two_queues(&mapped), &["--hadoop", release]).code), [1, 0]);
    let allocation =
        |megabytes: u32| check(two_queues(&[&format!("yarn.scheduler.maximum-allocation-mb={megabytes}")]), &[]).code;
    assert_eq!([allocation(4096), allocation(16384)], [0, 1]);
}

#[test]
fn room_for_one_am_of_each_user_is_a_note() {
    let checked = check(
        xml(&["root.queues=default,etl", "root.default.capacity=3", "root.etl.capacity=97"]),
        &["--nodes", "10x64g:16"],
    );
    assert!(checked.code == 0 && checked.rules().contains(&"room-for-one-am".to_owned()));
}

#[test]
fn sizes_that_2_10_rounds_are_judged_as_on_later_releases() {
    let file = xml(&[
        "root.queues=default,etl",
        "root.default.capacity=0.1",
        "root.etl.capacity=99.9",
        "root.default.maximum-capacity=70",
    ]);
    for release in ["2.10", "3.4"] {
        let found =
            check(&file, &["--hadoop", release, "--nodes", "10x64g:16", "--select", "tiny-guarantee,truncated-share"]);
        assert_eq!(found.rules(), ["tiny-guarantee", "truncated-share"]);
    }
}

#[test]
fn a_child_may_be_named_like_its_parent_s_key() {
    let file = two_queues(&["root.etl.priority=3", "root.etl.queues=priority", "root.etl.priority.capacity=100"]);
    let checked = check(file, &[]);
    assert_eq!(checked.code, 0, "{}", checked.stdout);
}

#[test]
fn a_pasted_dash_is_spelt_out() {
    let found = check(two_queues(&["root.etl.maximum\u{2011}capacity=80"]), &[]).findings();
    assert!(found[0]["message"].as_str().unwrap().ends_with("maximum\\u{2011}capacity"));
}

#[test]
fn the_settings_that_hadoop_ships_pass() {
    let stock = xml(&[
        "maximum-applications=10000",
        "maximum-am-resource-percent=0.1",
        "root.queues=default",
        "root.default.capacity=100",
        "root.default.user-limit-factor=1",
        "root.default.maximum-capacity=100",
        "root.default.state=RUNNING",
        "root.default.acl_submit_applications=*",
        "root.default.acl_administer_queue=*",
        "root.default.acl_application_max_priority=*",
        "root.default.maximum-application-lifetime=-1",
        "root.default.default-application-lifetime=-1",
        "node-locality-delay=40",
        "rack-locality-additional-delay=-1",
        "queue-mappings=",
        "queue-mappings-override.enable=false",
        "per-node-heartbeat.maximum-offswitch-assignments=1",
        "application.fail-fast=false",
        "workflow-priority-mappings=",
        "workflow-priority-mappings-override.enable=false",
        "legacy-queue-mode.enabled=true",
        "resource-calculator=org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator",
    ]);
    let checked = check(stock, &["--hadoop", "2.10,3.2,3.3,3.4,3.5", "--nodes", "10x64g:16"]);
    assert_eq!(checked.code, 0, "{}", checked.stdout);
}

#[test]
fn each_release_ignores_one_form_of_template_under_an_absolute_parent() {
    let is_ignored = |release, capacity, is_legacy| {
        let file = two_queues(&[
            "root.default.capacity=[memory=8192,vcores=8]",
            "root.etl.capacity=[memory=8192,vcores=8]",
            "root.etl.auto-create-child-queue.enabled=true",
            &format!("root.etl.leaf-queue-template.capacity={capacity}"),
            &format!("legacy-queue-mode.enabled={is_legacy}"),
        ]);
        check(file, &["--hadoop", release]).rules().contains(&"ignored-template-capacity".to_owned())
    };
    let both = |release, is_legacy| ["25", "[memory=2048,vcores=2]"].map(|it| is_ignored(release, it, is_legacy));
    assert_eq!([both("3.3", true), both("3.4", true), both("3.4", false)], [[false, true], [true, false], [false; 2]]);
}
