//! Every form gives the same answer as XML, at the operator's own line.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod common;

use common::{Directory, Run, run, run_with};

const PLAIN: &str = "fixtures/forms/ambari.properties";
/// Each fixture, its form, and whether it has the site's settings too.
const FORMS: [(&str, &str, bool); 11] = [
    ("ambari.properties", "properties", false),
    ("blueprint.json", "ambari", true),
    ("emr.json", "emr", true),
    ("cloudformation.yaml", "emr", true),
    ("dataproc.yaml", "dataproc", true),
    ("ansible.yml", "yaml", true),
    ("configmap.yaml", "configmap", true),
    ("cloudera.json", "cloudera", true),
    ("create-cluster.sh", "dataproc", true),
    ("hadoop.env", "env", true),
    ("scheduler-conf.json", "scheduler-conf", false),
];
const TEMPLATE: &str = "fixtures/forms/capacity-scheduler.xml.j2";

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("fixtures/forms/{name}")).unwrap()
}

fn piped(text: &str, arguments: &[&str]) -> Run {
    run_with(arguments, text, None)
}

fn queues(run: Run) -> serde_json::Value {
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    run.json()["queues"].take()
}

/// Hadoop's own values where a vendor has others, and its default release.
const AS_APACHE: [&str; 5] = [
    "--hadoop=3.4",
    "--set=yarn.scheduler.capacity.maximum-am-resource-percent=0.1",
    "--set=yarn.scheduler.capacity.resource-calculator=",
    "--set=yarn.scheduler.minimum-allocation-mb=1024",
    "--set=yarn.scheduler.maximum-allocation-vcores=4",
];

fn shown(path: &str, flags: &[&str]) -> serde_json::Value {
    queues(run(&[
        &["show", path, "--format", "json", "--nodes", "4x32g:8", "--groups", "eve=etl", "--groups", "ann=x"][..],
        &AS_APACHE,
        flags,
    ]
    .concat()))
}

#[test]
fn each_form_gives_the_same_queues_by_its_content_alone() {
    let bare = shown(PLAIN, &[]);
    let with_site = shown(PLAIN, &["--site", "fixtures/forms/hadoop.env"]);
    assert_ne!(bare, with_site);
    for (name, form, has_site) in FORMS {
        let text = fixture(name);
        for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let directory = Directory::with(&[("settings", &text)]);
            let path = directory.file("settings");
            assert_eq!(shown(&path, &[]), *if has_site { &with_site } else { &bare }, "{name}");
            assert_eq!(run(&["check", &path, "--format", "json"]).json()["files"][0]["form"], form);
        }
    }
    assert_eq!(shown(TEMPLATE, &["--vars", "fixtures/forms/vars.yml"]), bare);
}

#[test]
fn a_finding_is_at_the_operators_own_value_and_shows_no_secret() {
    for (name, ..) in FORMS {
        for text in [fixture(name), fixture(name).replace("\n", if name.ends_with("json") { "" } else { "\n" })] {
            let text = text.replace("60", "6o");
            let finding = &piped(&text, &["check", "-", "--format", "json"]).findings()[0];
            let line = text.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap();
            assert!(line[finding["column"].as_u64().unwrap() as usize - 1..].starts_with("6o"), "{name}: {finding}");
            let said = run_with(&["check", "-", "--notes"], &text, Some(1000)).stdout;
            assert!(
                said.contains("adhoc.maximum-capacity") && !said.contains("secret") && !said.contains("as XML"),
                "{said}"
            );
        }
    }
}

#[test]
fn a_templates_finding_is_at_the_variable() {
    let vars = fixture("vars.yml").replace("capacity: 50", "capacity: 55").replace(": 60", ": 6o");
    let directory = Directory::with(&[("vars.yml", &vars), ("few.yml", "queues: [{name: a}]")]);
    let said = run(&["check", TEMPLATE, "--vars", &directory.file("vars.yml"), "--format", "json"]);
    let lines = said
        .findings()
        .into_iter()
        .filter(|it| it["severity"] == "error")
        .flat_map(|it| it["labels"].as_array().unwrap().clone());
    let lines: Vec<_> =
        lines.map(|it| (it["file"].as_str().unwrap().ends_with("vars.yml"), it["line"].as_u64().unwrap())).collect();
    assert!(lines.contains(&(true, 6)) && lines.contains(&(true, 13)), "{lines:?}");
    let missing = run(&["check", TEMPLATE, "--vars", &directory.file("few.yml")]);
    assert!(
        missing.code == 2 && missing.stderr.contains("j2:11: \"queue.capacity\" has no value"),
        "{}",
        missing.stderr
    );
    assert!(run(&["check", TEMPLATE]).stderr.contains("with --vars FILE, or render it"));
    let unnamed = run_with(&["check", "-"], fixture("capacity-scheduler.xml.j2"), None);
    assert!(unnamed.words().contains("with --vars FILE, or render it"));
}

#[test]
fn a_template_cannot_run_for_ever_or_read_a_file() {
    let cases = [
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "5000000 steps"),
        ("{% for a in range(9999) %}{{ 'x' * 9999 }}{% endfor %}", "16 MB"),
        ("{% include 'Cargo.toml' %}", "cannot render this"),
    ];
    for (text, cause) in cases {
        let said = piped(&format!("<configuration>{text}"), &["check", "-", "--vars", "fixtures/forms/vars.yml"]);
        assert!(said.code == 2 && said.stderr.contains(cause), "{}", said.stderr);
    }
}

#[test]
fn several_candidates_are_listed_and_each_has_its_own_site() {
    let cluster = |queue: &str, most: u32| {
        format!(
            "  yarn-site: {{yarn.scheduler.maximum-allocation-mb: {most}}}\n  cs:\n    yarn.scheduler.capacity.root.queues: {queue}\n    yarn.scheduler.capacity.root.{queue}.capacity: 100\n"
        )
    };
    let text = format!("prod:\n{}test:\n{}", cluster("a", 2048), cluster("b", 4096));
    let said = piped(&text, &["check", "-"]);
    assert!(
        said.code == 2 && said.stderr.contains("prod.cs (<stdin>:3) and test.cs (<stdin>:8); choose one with --pick"),
        "{}",
        said.stderr
    );
    let leaf = &queues(piped(&text, &["show", "-", "--pick", "test", "--format", "json"]))[1];
    assert_eq!((&leaf["path"], &leaf["maximum_allocation"]["memory"]), (&"root.b".into(), &4096.into()));
    assert_eq!(piped(&text, &["check", "-", "--pick", "cs"]).code, 2);
}

#[test]
fn a_fragment_is_laid_over_a_base_but_xml_only_when_asked() {
    let line = "yarn.scheduler.capacity.root.default.maximum-capacity=50";
    assert!(
        piped(line, &["check", "-"])
            .words()
            .contains("will start with <stdin> over Hadoop's stock capacity-scheduler.xml: 2 queues")
    );
    let xml = common::xml(&["root.default.maximum-capacity=50", "root.adhoc.maximum-capacity="]);
    assert_eq!(common::check(&xml, &[]).rules()[0], "no-queues");
    let all = queues(piped(&xml, &["show", "-", "--base", PLAIN, "--format", "json"]));
    assert_eq!([1, 2].map(|at| all[at]["partitions"][""]["maximum_capacity"].as_f64().unwrap()), [100.0, 50.0]);
    // EMR keeps the stock file's default queue at 100%.
    let emr = fixture("emr.json").replace("root.default.capacity\": \"20", "root.default.priority\": \"0");
    let said = piped(&emr, &["check", "-"]).words();
    assert!(said.contains("add up to 180%") && said.contains("[EMR's stock capacity-scheduler.xml:2:"), "{said}");
}

#[test]
fn what_cannot_be_read_is_named() {
    let key = "yarn.scheduler.capacity.root.queues";
    let cases = [
        (format!("{key}=a\noops here\n"), "<stdin>:2: this line is not KEY=VALUE"),
        (format!("{key}=a\n<<<<<<< HEAD\n"), "<stdin>:2: this line begins a merge conflict"),
        (format!("x:\n  {key}: [a, b]"), "is a list; Hadoop takes one text"),
        (format!("x:\n  {key}: !Join [',', [a]]"), "is computed by !Join"),
        (format!("x:\n  {key}: {{{{ a }}}}"), "needs quotes"),
        (format!("x:\n  {key}: \"a\\e\""), "control character"),
        (format!("x:\n{{% if a %}}\n  {key}: a"), "unrendered Jinja template"),
        (format!("{key}=\"a\""), "is in quotes"),
        (format!("x:\n  {key}: '{{{{ a }}}}'"), "has an unrendered"),
        (format!("```yaml\n{key}: a\n```"), "Markdown fence"),
        (format!("{{\n// ours\n\"{key}\": \"a\"}}"), "no // comments"),
        ("# nothing yet".to_owned(), "is empty"),
        (fixture("vars.yml").replace("yarn.", "y."), "give this file with --vars"),
        (fixture("add-ml.xml"), "is a sched-conf change"),
        (fixture("sls-trace.json"), "give it to simulate with --workload"),
        (fixture("sls-nodes.json"), "node file"),
    ];
    for (text, cause) in cases {
        let said = piped(&text, &["check", "-"]);
        assert!(said.code == 2 && said.stderr.contains(cause), "{text}: {}", said.stderr);
    }
    assert!(
        common::check(fixture("emr.json").replace("\" etl", "\"\u{a0}etl"), &[])
            .faults()
            .contains(&"acl-stray-space".to_owned())
    );
    let parameter = format!("x:\n  {key}: a\n  yarn.scheduler.capacity.root.a.capacity: !Ref Share");
    assert_eq!(common::check(&parameter, &[]).rules()[0], "unresolved-variable");
    assert_eq!(common::check(&parameter, &["--set", "Share=100"]).json()["files"][0]["loads"], true);
    assert_eq!(
        common::check("<?xml version=\"1.0\">\n<allocations></allocations>", &[]).rules(),
        ["fair-scheduler-file"]
    );
}

#[test]
fn hadoop_decides_how_a_file_named_xml_is_read() {
    let directory = Directory::with(&[("capacity-scheduler.xml", &fixture("ambari.properties"))]);
    let path = directory.file("capacity-scheduler.xml");
    assert_eq!(run(&["check", &path, "--format", "json"]).rules(), ["malformed-xml"]);
    assert_eq!(shown(&path, &["--input-format", "properties"]), shown(PLAIN, &[]));
}

#[test]
fn a_comment_suppresses_in_yaml_too() {
    let text = fixture("ansible.yml") + "    yarn.scheduler.capacity.root.etl.user-limit-factr: 2\n";
    assert!(common::check(&text, &[]).faults().contains(&"unknown-key".to_owned()));
    let text = text.replace(
        "    yarn.scheduler.capacity.root.etl.user-limit-factr",
        "    # capsched: ignore[unknown-key] ours\n    yarn.scheduler.capacity.root.etl.user-limit-factr",
    );
    assert!(!common::check(&text, &[]).faults().contains(&"unknown-key".to_owned()));
}

#[test]
fn convert_keeps_every_setting_and_no_secret() {
    let settings = |text: &str| {
        let mut lines: Vec<String> =
            piped(text, &["convert", "-", "--to", "yaml"]).stdout.lines().map(String::from).collect();
        // EMR and Ambari add these to a site that is not whole.
        lines.retain(|line| !line.contains("minimum-allocation-mb") && !line.contains("maximum-allocation-vcores"));
        lines.retain(|line| !line.ends_with("maximum-allocation-mb: \"5120\"") && line != "yarn-site:");
        lines.sort();
        lines
    };
    let odd = common::two_queues(&[
        "root.etl.acl_submit_applications= a&amp;b \"é\" #:",
        "yarn.acl.enable=true",
        "root.etl.state=${s}",
        "ssl.x=1",
    ]);
    for text in [fixture("blueprint.json"), odd] {
        assert!(settings(&text).len() > 7);
        for form in ["properties", "emr", "ambari", "yaml", "xml"] {
            let converted = piped(&text, &["convert", "-", "--to", form]).stdout;
            assert!(!converted.contains("secret"));
            let directory =
                Directory::with(&[("site.xml", &piped(&text, &["convert", "-", "--to", "site-xml"]).stdout)]);
            let both =
                piped(&converted, &["convert", "-", "--to", "yaml", "--site", &directory.file("site.xml")]).stdout;
            assert_eq!(settings(if form == "xml" { &both } else { &converted }), settings(&text), "{form}");
        }
    }
}

#[test]
fn edits_and_fixes_are_written_in_the_operators_form() {
    for (name, ..) in FORMS.into_iter().filter(|(_, form, _)| *form != "scheduler-conf") {
        let text = fixture(name).replace("user-limit-factor", "user-limit-factr");
        let directory = Directory::with(&[(name, &text)]);
        let path = directory.file(name);
        let runs = [
            run(&["check", &path, "--fix", "--unsafe-fixes"]),
            run(&["edit", &path, "--add", "root.ml=10", "--from", "adhoc", "--write"]),
        ];
        assert!(runs.iter().all(|it| it.code < 2), "{name}: {}{}", runs[0].stderr, runs[1].stderr);
        let wanted = [
            "--set",
            "root.queues=default,etl,adhoc,ml",
            "--set",
            "root.ml.capacity=10",
            "--set",
            "root.adhoc.capacity=20",
        ];
        assert_eq!(shown(&path, &[]), shown(&format!("fixtures/forms/{name}"), &wanted), "{name}");
        let written = std::fs::read_to_string(&path).unwrap();
        assert!(
            text.lines().filter(|line| !written.contains(line.trim_end_matches([',', '"', ' ', '\\']))).count() <= 3,
            "{written}"
        );
    }
    let directory = Directory::with(&[("t.j2", &fixture("capacity-scheduler.xml.j2"))]);
    let said =
        run(&["edit", &directory.file("t.j2"), "--vars", "fixtures/forms/vars.yml", "--add", "root.ml=10", "--write"]);
    assert!(said.code == 2 && said.stderr.contains("make it by hand"), "{}", said.stderr);
}

#[test]
fn a_mutation_is_applied_and_a_plan_is_written_as_mutations() {
    let plan = run(&["plan", PLAIN, "fixtures/forms/add-ml.xml", "--format", "json"]).json();
    assert!(
        plan["refresh"]["accepted"] == true
            && plan["changes"].as_array().unwrap().iter().any(|it| it["queue"] == "root.ml")
    );
    let written = run(&["plan", PLAIN, "fixtures/forms/add-ml.xml", "--format", "mutation"]).stdout;
    assert_eq!(piped(&written, &["plan", PLAIN, "-", "--format", "mutation"]).stdout, written);
    assert!(
        written.contains("<add-queue>\n    <queue-name>root.ml<")
            && written.contains("<value> ml</value>")
            && !written.contains("queues")
    );

    let with_store = |new: &str| run(&["plan", PLAIN, new, "--set", "yarn.scheduler.configuration.store.class=zk"]);
    assert!(
        with_store("fixtures/forms/add-ml.xml").stdout.contains("--data-binary @fixtures/forms/add-ml.xml")
            && with_store("fixtures/forms/add-ml.xml").code == 0
    );
    assert!(
        with_store("fixtures/forms/scheduler-conf.json")
            .stdout
            .ends_with("--format mutation writes it for the store.\n")
    );

    let removal = r#"{"remove-queue": "root.adhoc", "update-queue": [{"queue-name": "root.etl", "params": {"entry": {"key": "capacity", "value": 80}}}]}"#;
    let steps = piped(removal, &["plan", PLAIN, "-", "--format", "mutation"]);
    let (first, second) = steps.stdout.split_once("Step 2 of 2, once no application is left in root.adhoc").unwrap();
    assert!(steps.code == 1 && first.contains("STOPPED") && second.contains("<remove-queue>root.adhoc<"));
    let refused = piped(&removal.replace("adhoc", "gone"), &["plan", PLAIN, "-"]);
    assert!(refused.code == 1 && refused.stdout.contains("it removes root.gone, which is not there"));
    assert_eq!(piped("<sched-conf><add-queues/></sched-conf>", &["plan", PLAIN, "-"]).code, 2);
}

#[test]
fn traces_are_played_and_say_what_is_approximated() {
    let play = |files: &[&str], flags: &[&str]| {
        let files: Vec<String> = files.iter().map(|name| format!("--workload=fixtures/forms/{name}")).collect();
        run(&[&["simulate", PLAIN], &files.iter().map(String::as_str).collect::<Vec<_>>()[..], flags].concat())
    };
    let said = play(&["sls-trace.json"], &[]);
    assert!(
        said.words().contains("4 nodes and 40 GB")
            && said.words().contains("3 applications (3 finished), 19 containers"),
        "{}",
        said.stdout
    );
    assert!(said.stderr.contains("an AM takes no time to start"));
    assert!(play(&["sls-trace.json", "sls-nodes.json"], &[]).words().contains("3 nodes and 42 GB"));
    let said = play(&["finished-apps.json"], &["--nodes", "8x32g:8", "--format", "json", "--trace"]);
    assert!(said.stderr.contains("1 application still running"));
    let json = said.json();
    let memory = |app: &str| {
        json["allocations"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["app"].as_str().unwrap().ends_with(app))
            .map(|it| it["memory"].as_u64().unwrap())
            .sum::<u64>()
    };
    assert_eq!([memory("1"), memory("2")], [11 * 2048, 5 * 1024]);
}

#[test]
fn a_variable_that_cannot_be_rendered_counts_only_where_it_is_used() {
    let vars =
        "a: {x: 1}\nall: \"{{ a | combine(b, recursive=true) }}\"\nb: {y: '{{ a.x }}'}\nodd: \"{{ a is nosuch }}\"";
    let directory = Directory::with(&[("vars.yml", vars)]);
    let render = |value: &str| {
        piped(
            &common::xml(&[&format!("k={value}")]),
            &["convert", "-", "--to", "properties", "--vars", &directory.file("vars.yml")],
        )
    };
    assert_eq!(render("{{ all.x + all.y }}").stdout, "yarn.scheduler.capacity.k=2\n");
    let said = render("{% if odd %}STOPPED{% endif %}");
    assert!(said.code == 2 && said.stderr.contains("vars.yml:4, capsched cannot render this"), "{}", said.stderr);
}

#[test]
fn nothing_but_the_settings_is_shown_or_changed() {
    let flow = "{pw: secret, yarn.scheduler.capacity.root.queues: a, yarn.scheduler.capacity.root.a.capacity: 100}";
    let aliased = fixture("ansible.yml").replace("capacity: 30", "capacity: &share 30") + "hdfs_share: *share\n";
    let directory = Directory::with(&[("flow.yml", flow), ("aliased.yml", &aliased)]);
    let said = run(&["edit", &directory.file("flow.yml"), "--add", "root.ml=10"]).words();
    assert!(
        said.contains("root.ml.capacity") && said.contains("deploy the settings of") && !said.contains("secret"),
        "{said}"
    );
    let path = directory.file("aliased.yml");
    assert_eq!(run(&["edit", &path, "--resize", "root.adhoc=20", "--write"]).code, 2);
    assert_eq!(run(&["convert", &path, "--to", "yaml", "-o", &path]).code, 2);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), aliased);
    assert_eq!(run(&["check", &path, "--pick", "prod"]).code, 2);
}

#[test]
fn dataprocs_flag_and_cloudformations_defaults_are_read() {
    let flag =
        "^#^capacity-scheduler:yarn.scheduler.capacity.queue-mappings=u:a:default,g:b:default#spark:spark.pw=secret";
    let said = piped(flag, &["convert", "-", "--to", "properties"]).stdout;
    assert!(
        said.starts_with("yarn.scheduler.capacity.queue-mappings=u:a:default,g:b:default\n")
            && !said.contains("secret")
    );
    let template = format!(
        "Parameters:\n  Share: {{Default: 50}}\n{}",
        fixture("cloudformation.yaml").replace(": 50", ": !Ref Share")
    );
    assert_eq!(common::check(&template, &[]).faults(), [""; 0]);
    assert_eq!(common::check(&template, &["--set", "Share=60"]).faults(), ["capacity-sum"]);
}

#[test]
fn a_list_of_nodes_of_which_none_runs_is_named() {
    let nodes =
        r#"{"nodes": {"node": [{"id": "h2:1", "state": "NEW", "availMemoryMB": 8192, "availableVirtualCores": 8}]}}"#;
    let directory = common::Directory::with(&[("nodes.json", nodes)]);
    let said = run(&["simulate", PLAIN, "--workload", &directory.file("nodes.json"), "--submit", "queue=default"]);
    assert!(said.code == 2 && said.stderr.contains("nodes.json lists no running node"), "{}", said.stderr);
}
