//! What holds of every command's help, `rules KEY`, and `check` for an editor.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use capsched::hadoop::keys;
use common::{Directory, Run, run, run_with, two_queues, xml};
use serde_json::json;

fn commands() -> Vec<String> {
    let help = run(&["--help"]).stdout;
    let list = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
}

#[test]
fn each_help_has_its_own_flags_first_and_examples_that_parse() {
    const SHARED: [&str; 5] = ["The plan of the change:", "Output:", "Input:", "Other forms:", "ResourceManager:"];
    assert!(commands().len() >= 19);
    for command in commands() {
        let help = run(&[&command, "--help"]).stdout;
        assert_eq!(help, run(&["help", &command]).stdout);
        let (flags, examples) = help.split_once("\nExample").unwrap_or_else(|| panic!("{command} has no example"));
        let headings = flags.lines().filter(|line| line.ends_with(':') && !line.starts_with(' '));
        let ranks = Vec::from_iter(headings.map(|heading| SHARED.iter().position(|&shared| shared == heading)));
        assert!(ranks.is_sorted(), "{command}: {ranks:?}");
        let own = flags.split("\nInput:").next().unwrap();
        assert!(command == "init" || !own.contains("  --hadoop <"), "{command}");
        for example in examples.lines().filter_map(|line| line.split_once("capsched ")) {
            let words = example.1.split_whitespace().map(|word| word.trim_matches('\''));
            let result = run(&Vec::from_iter(words.chain(["--help"])));
            assert_eq!(result.stdout, help, "{}: {}", example.1, result.stderr);
        }
    }
    assert!(!run(&["diff", "--help"]).stdout.contains("mutation"));
    assert!(run(&["recommend", "-h"]).stdout.split(SHARED[0]).nth(1).unwrap().contains("--assume-idle"));
}

#[test]
fn a_flag_that_does_not_apply_is_hidden_accepted_and_remarked_on() {
    let usage = ["usage", "fixtures/usage", "--workload=fixtures/usage/recording.jsonl", "--format=csv"];
    let rows: [(&[&str], &[&str]); 5] = [
        (&["convert", "fixtures/analytics", "--to=emr"], &["--nodes=2x8g:8", "--groups=ann=etl"]),
        (&["snapshot", "tests/replies/3.4"], &["--nodes=2x8g:8"]),
        (&["test", "examples/am-share"], &["--user-name=ann", "--netrc-file=n", "--ca-cert=c", "--timeout=5s"]),
        (&usage, &["--groups=ann=etl"]),
        (
            &["wait", "tests/replies/3.4", "--matches=fixtures/analytics", "--for=0"],
            &["--nodes=2x8g:8", "--color=always"],
        ),
    ];
    for (command, flags) in rows {
        let plain = run(command);
        assert!(!plain.stdout.is_empty() && !plain.stderr.contains("does not apply"), "{}", plain.stderr);
        for flag in flags {
            let name = flag.split('=').next().unwrap();
            let given = run(&[command, &[flag]].concat());
            assert_eq!((given.code, &given.stdout), (plain.code, &plain.stdout), "{flag}");
            assert!(given.stderr.contains(&format!("{name} does not apply to {}", command[0])), "{}", given.stderr);
            assert!(!run(&[command[0], "--help"]).stdout.contains(&format!("{name} <")), "{flag}");
        }
    }
}

#[test]
fn usage_takes_its_configuration_after_its_workloads_too() {
    let [recording, log] = ["fixtures/usage/recording.jsonl", "fixtures/usage/rm-appsummary.log"];
    for config in ["fixtures/usage", "fixtures/usage/capacity-scheduler.xml"] {
        for work in [&[recording][..], &[recording, log]] {
            let before = run(&[&["usage", config, "--workload"], work].concat());
            let after = run(&[&["usage", "--workload"], work, &[config]].concat());
            assert_eq!((after.code, after.stdout), (0, before.stdout), "{}", after.stderr);
        }
    }
    let on_host = common::run_on_host(&["usage", "--workload", recording, log], "", "fixtures/usage");
    assert_eq!(on_host.code, 0, "{}", on_host.stderr);
}

#[test]
fn every_property_is_explained_by_its_short_and_its_full_key() {
    for key in keys::ALL {
        let is_of_queue = key.is_after_prefix() && key.scope != capsched::hadoop::Scope::Scheduler;
        let full = if is_of_queue { key.on("root.a.b") } else { key.global() };
        for name in [key.name, &full].map(|name| name.replace("<name>", "ann")) {
            let result = run(&["rules", &name, "--format", "json"]).json();
            let found = result["properties"].as_array().unwrap_or_else(|| panic!("{name}: {result}"));
            assert!(found.iter().any(|it| it["name"] == key.name && it["meaning"] == key.about), "{name}: {result}");
        }
    }
}

#[test]
fn a_key_may_hold_a_queue_a_label_and_a_template() {
    let explained = |name: &str| run(&["rules", name, "--format", "json"]).json()["properties"].clone();
    let labelled = &explained("root.prod.etl.accessible-node-labels.gpu.maximum-capacity")[0];
    assert_eq!(
        [&labelled["name"], &labelled["queue"], &labelled["label"]],
        ["maximum-capacity", "root.prod.etl", "gpu"]
    );
    let both = explained("maximum-applications");
    assert_eq!(json!([both[0]["default"], both[1]["default"]]), json!(["-1", "10000"]));
    assert_eq!(explained("max_wait_before_kill")[0]["default"], "15000");
    assert_eq!(explained("resource-calculator")[0]["applied_by_refresh"], false);
    let names =
        ["user-limit-factor", "root.users.leaf-queue-template.capacity", "yarn.scheduler.maximum-allocation-vcores"];
    insta::assert_snapshot!("properties", names.map(|name| run(&["rules", name]).stdout).join("\n"));
}

#[test]
fn a_misspelt_key_gets_a_suggestion() {
    let rows = [
        ("max-capacity", "maximum-capacity?"),
        ("root.etl.user_limit_factor", "root.etl.user-limit-factor?"),
        ("yarn.scheduler.capacity.root.etl.capacty", "yarn.scheduler.capacity.root.etl.capacity?"),
        ("yarn.acl.enabled", "yarn.acl.enable?"),
        ("queue-mapings", "queue-mappings?"),
        ("etl.capacity", "did you mean capacity?"),
        ("root.etl.accessible-node-labels.gpu.state", "no such rule or property"),
        ("enable", "no such rule or property"),
        ("weight", "user-settings.<name>.weight, weighted-maximum and user-weight"),
    ];
    for (name, message) in rows {
        let result = run(&["rules", name]);
        assert!(result.code == 2 && result.stderr.contains(message), "{name}: {}", result.stderr);
    }
}

fn buffer(home: &Directory, name: &str, text: &str, flags: &[&str]) -> Run {
    run_with(&[&["check", "-", "--stdin-filename", &home.file(name)], flags].concat(), text, None)
}

#[test]
fn a_buffer_is_judged_just_as_it_would_be_once_saved() {
    let include = r#"<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="more.xml"/></configuration>"#;
    let scheduler = |more: &[&str]| two_queues(more).replace("</configuration>", include);
    let template = two_queues(&["root.etl.capacity={{ share }}"]);
    let project =
        "hadoop = \"3.3\"\nbaseline = \"known.json\"\n[[cluster]]\npath = \"t/queues.j2\"\nvars = [\"t/vars.yml\"]\n";
    let files = [
        ("capsched.toml", project),
        ("a/capacity-scheduler.xml", &scheduler(&["root.etl.max-capacity=80", "root.etl.maximum-allocation-mb=16384"])),
        ("a/yarn-site.xml", &xml(&["yarn.scheduler.maximum-allocation-mb=16384"])),
        ("a/more.xml", &xml(&[])),
        ("b/capacity-scheduler.xml", &two_queues(&[])),
        ("t/queues.j2", &template),
        ("t/vars.yml", "share: 60"),
    ];
    let edits = [
        (
            "a/capacity-scheduler.xml",
            files[1]
                .1
                .replace(">16384<", ">16384</value></property><property><name>root.etl.state</name><value>STOPPED<"),
        ),
        ("a/yarn-site.xml", xml(&["yarn.scheduler.maximum-allocation-mb=4096"])),
        ("a/more.xml", xml(&["root.etl.capacity=70"])),
        ("b/yarn-site.xml", xml(&["yarn.scheduler.minimum-allocation-mb=0"])),
        ("c/capacity-scheduler.xml", two_queues(&["root.etl.capacity=1w", "root.default.capacity=1w"])),
        ("t/queues.j2", template.replace("share", "share + 5")),
        ("t/vars.yml", "share: 50".to_owned()),
        ("capsched.toml", project.replace("baseline = \"known.json\"\n", "")),
    ];
    for (name, text) in edits {
        let home = Directory::with(&files);
        assert_eq!(run(&["check", home.path(), "--write-baseline"]).code, 0);
        let path = home.file(name);
        let on_disk = std::fs::read(&path).ok();
        let formats = ["text", "concise", "json", "github"];
        let unsaved = formats.map(|format| buffer(&home, name, &text, &["--format", format]));
        assert_eq!(std::fs::read(&path).ok(), on_disk);
        std::fs::create_dir_all(home.file("c")).unwrap();
        std::fs::write(&path, &text).unwrap();
        for (format, unsaved) in formats.into_iter().zip(unsaved) {
            let saved = run(&["check", &path, "--format", format]);
            assert_eq!(saved.code, 1, "{name}: {}{}", saved.stdout, saved.stderr);
            assert_eq!((unsaved.code, unsaved.stdout, unsaved.stderr), (1, saved.stdout, saved.stderr), "{name}");
        }
    }
}

#[test]
fn a_buffer_gets_its_suggestion_and_is_never_written() {
    let name = "capacity-scheduler.xml";
    let home = Directory::with(&[(name, &two_queues(&[]))]);
    let text = two_queues(&["root.etl.max-capacity=80"]);
    let line = buffer(&home, name, &text, &["--format", "concise"]).stdout;
    assert!(line.starts_with(&format!("{}:15:11: warning[unknown-key]: ", home.file(name))), "{line}");
    assert!(line.ends_with("; help: did you mean yarn.scheduler.capacity.root.etl.maximum-capacity?\n"), "{line}");
    assert!(buffer(&home, name, &text, &["--diff", "--unsafe-fixes"]).stdout.contains("etl.maximum-capacity<"));
    for flags in [&["--fix", "--unsafe-fixes"][..], &["--write-baseline"], &["other.xml"], &["--changed"]] {
        assert_eq!(buffer(&home, name, &text, flags).code, 2, "{flags:?}");
    }
    assert_eq!(buffer(&home, "", &text, &[]).code, 2);
    assert_eq!(home.read(name), two_queues(&[]));
    assert_eq!(std::fs::read_dir(home.path()).unwrap().count(), 1);
}
