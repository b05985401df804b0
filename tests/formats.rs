//! The formats of `check`.

mod common;

use common::{Directory, run, run_with, two_queues};

const FORMATS: [&str; 7] = ["text", "concise", "json", "sarif", "junit", "github", "gitlab"];

#[test]
fn each_format_of_an_error_and_a_warning() {
    let file = two_queues(&["root.etl.maximum_capacity=80", "root.default.state=STOPED"]);
    for format in &FORMATS[1..] {
        let result = run_with(&["check", "-", "--format", format], &file, None);
        assert_eq!(result.code, 1);
        insta::assert_snapshot!(*format, result.stdout.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
    }
}

#[test]
fn a_files_text_stays_text() {
    let file = two_queues(&["root.etl.x\u{9b}31m\u{202e}&#10;::error::]]&gt;&lt;b&gt;%0A[a](b)=1"]);
    for format in FORMATS {
        let text = run_with(&["check", "-", "--format", format], &file, None).stdout;
        assert!(
            text.contains("unknown-key") && !text.contains(['\u{9b}', '\u{202e}']) && !text.contains("\n::error"),
            "{text}"
        );
        match format {
            "junit" => assert!(!text.contains("<b>") && !text.contains("]]>")),
            "github" => assert!(text.contains("%250A") && text.lines().count() == 1),
            "sarif" => assert!(!text.contains("[a](b)")),
            _ => {}
        }
    }
}

#[test]
fn a_password_beside_a_finding_shows_in_no_format() {
    let property = |name: &str, value: &str| format!("<property><name>{name}</name><value>{value}</value></property>");
    let secret = property("ssl.server.keystore.password", "hunter2");
    let twice = ["512", "256"].map(|value| property("yarn.scheduler.minimum-allocation-mb", value)).join(&secret);
    let site = format!("<configuration>{secret}{twice}{}</configuration>", secret.replace("hunter2", "hunter3"));
    let directory = Directory::with(&[("capacity-scheduler.xml", &two_queues(&[])), ("yarn-site.xml", &site)]);
    for format in FORMATS {
        let result = run(&["check", directory.path(), "--notes", "--format", format]);
        assert!(
            result.stdout.contains("duplicate-key") && !(result.stdout + &result.stderr).contains("hunter"),
            "{format}"
        );
    }
}

#[test]
fn rules_explains_one_and_suggests_a_name() {
    assert!(run(&["rules"]).stdout.contains("capacity-sum"));
    assert!(run(&["rules", "unknown-key"]).stdout.contains("Bad    root.etl.maximum_capacity=80"));
    assert!(run(&["rules", "unknown-kye"]).stderr.contains("did you mean unknown-key?"));
}

#[test]
fn a_name_stays_text_in_every_page() {
    let name = "<i>&\"\u{202e}x";
    let key = |setting: &str| format!("root.{name}.{setting}");
    let scenario = serde_json::json!({
        "config": { "root.queues": format!("a,{name}"), "root.a.capacity": "1w", key("capacity"): "1w" },
        "nodes": [{ "count": 2, "memory": 8192, "vcores": 8 }],
        "events": [{ "submit": { "name": name, "user": name, "queue": name } }],
        "until": 10,
    });
    let directory = Directory::with(&[("scenario.json", &scenario.to_string())]);
    let path = directory.file("scenario.json");
    let plan = ["plan", &path, &path, "--set", "root.a.capacity=9w"];
    for command in [&["show", &path][..], &["simulate", &path], &plan] {
        let page = run(&[command, &["--format", "html"]].concat()).stdout;
        assert!(page.contains("<title>") && page.contains(r"root.&lt;i&gt;&amp;&quot;\u{202e}x"), "{page}");
        assert!(!page.contains("<i>") && !page.contains('\u{202e}'), "{page}");
    }
}

#[test]
fn a_page_says_what_it_is_of_and_explains_just_the_abbreviations_that_it_uses() {
    let page = |command: &[&str]| run(&[command, &["--format", "html"]].concat()).stdout;
    let plan = ["plan", "fixtures/forms/ambari.properties", "fixtures/forms/add-ml.xml"];
    let usage = ["usage", "fixtures/usage", "--workload", "fixtures/usage/recording.jsonl"];
    let simulate = ["simulate", "examples/borrowing/scenario.yaml"];
    for (command, title) in [
        (&["show", "fixtures/gpu/cluster.yaml"][..], "Queues of gpu"),
        (&plan, "Changes to the queues of ambari"),
        (&simulate, "Simulation of borrowing"),
        (&usage, "Recorded use of usage"),
    ] {
        let page = page(command);
        assert!(page.contains(&format!("<title>{title}</title>")) && page.contains(&format!("<h1>{title}</h1>")));
        assert!(page.contains("An AM is an ApplicationMaster"), "{title}");
    }
    assert!(page(&["show", "fixtures/gpu/cluster.yaml"]).contains("A vc, or vcore, is a virtual core"));
    assert!(!page(&simulate).contains("virtual core"));
}
