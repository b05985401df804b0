//! `capsched.toml`, suppression, baselines and `init`.

mod common;

use common::{Directory, check, run, two_queues, xml};

const MISSPELT: &str = "root.etl.maximum_capacity=80";
const TOO_HIGH: &str = "root.default.maximum-capacity=150";

fn repository(toml: &str, settings: &[&str]) -> Directory {
    let file = two_queues(settings);
    Directory::with(&[
        ("capsched.toml", toml),
        ("a/capacity-scheduler.xml", &file),
        ("b/conf/capacity-scheduler.xml", &file),
    ])
}

fn faults(directory: &Directory, path: &str, flags: &[&str]) -> Vec<String> {
    run(&[&["check", &directory.file(path), "--format", "json"], flags].concat()).faults()
}

#[test]
fn sections_apply_by_path_and_flags_beat_them() {
    let repo = repository("hadoop = '3.3'\n[[cluster]]\npath = 'b'\nhadoop = ['2.10']\nnodes = '2x8g:4'\n", &[]);
    let release = |path: &str, flags: &[&str]| {
        run(&[&["check", &repo.file(path), "--format", "json"], flags].concat()).json()["files"][0]["hadoop"].clone()
    };
    assert_eq!([release("a", &[]), release("b", &[]), release("b", &["--hadoop", "3.5"])], ["3.3", "2.10", "3.5"]);
    assert!(run(&["show", &repo.file("b/conf")]).stdout.contains("16 GB"));
    assert!(run(&["show", &repo.file("b/conf"), "--nodes", "3x8g:4"]).stdout.contains("24 GB"));
}

#[test]
fn settings_stop_at_the_top_of_a_git_repository() {
    let repo = Directory::with(&[
        ("capsched.toml", "nonsense"),
        ("in/.git/HEAD", ""),
        ("in/capacity-scheduler.xml", &two_queues(&[])),
    ]);
    assert_eq!(run(&["check", &repo.file("in")]).code, 0);
}

#[test]
fn the_manuals_settings_are_valid() {
    let page = include_str!("../docs/team.md");
    let toml = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let repo = Directory::with(&[
        ("capsched.toml", toml),
        ("capsched-baseline.json", r#"{"version": 1, "findings": []}"#),
        ("people/groups.txt", "ann : etl\n"),
        ("group_vars/yarn.yml", "cluster: a\n"),
        ("common/yarn-site.xml", &xml(&["yarn.acl.enable=true"])),
        ("a/capacity-scheduler.xml", &two_queues(&["root.etl.capacity=${env.ETL_SHARE}"])),
    ]);
    let found = faults(&repo, "a", &[]);
    assert!(
        found.contains(&"policy-required".to_owned()) && !found.contains(&"unresolved-variable".to_owned()),
        "{found:?}"
    );
}

#[test]
fn a_slip_in_the_settings_is_named() {
    for (toml, cause) in [
        ("\nhadop = '3.4'", "line 2: unknown field `hadop`"),
        ("hadoop = 3.4", "in quotes"),
        ("nodes = 'many'", "COUNTxMEMORY"),
        ("version = 2", "newer capsched"),
        ("[rules]\nunknown-kye = 'off'", "did you mean unknown-key?"),
        ("[rules]\ncapacity-sum = 'off'", "always reported"),
        ("[[cluster]]\nhadoop = '3.3'", "needs a path"),
        ("[[ignore]]\nreason = 'x'", "needs a rule"),
        ("[[ignore]]\nqueue = 'etl'", "root.etl"),
        ("[[policy.queues]]\nmatch = '**'\nrequire = ['maximum-capacty']", "did you mean maximum-capacity?"),
        ("baseline = 'gone.json'", "gone.json"),
    ] {
        let result = run(&["check", repository(toml, &[]).path()]);
        assert!(
            result.code == 2 && result.stderr.contains(cause) && result.stderr.lines().count() == 1,
            "{toml}: {}",
            result.stderr
        );
    }
    assert_eq!(run(&["check", repository("\u{feff}hadoop = '3.3'\r\n", &[]).path()]).code, 0);
}

#[test]
fn severities_and_ignores() {
    let both = [MISSPELT, TOO_HIGH];
    assert_eq!(faults(&repository("[rules]\nunknown-key = 'off'", &both), "a", &[]), ["maximum-above-100"]);
    assert_eq!(faults(&repository("[[ignore]]\nqueue = 'root.e*'", &both), "a", &[]), ["maximum-above-100"]);
    assert_eq!(
        faults(&repository("[[ignore]]\nrule = 'unknown-key'\nqueue = 'root.default'", &both), "a", &[]).len(),
        2
    );
    let plain = repository("", &both);
    assert_eq!(faults(&plain, "a", &["--select", "unknown-key"]), ["unknown-key"]);
    assert_eq!(faults(&plain, "a", &["--ignore", "unknown-key"]), ["maximum-above-100"]);
    assert_eq!(run(&["check", plain.path(), "--fail-on", "error"]).code, 0);
    assert_eq!(check(two_queues(&[]), &["--fail-on", "note"]).code, 1);
    let strict = repository("fail-on = 'error'\n[rules]\nunknown-key = 'error'", &both);
    let raised = run(&["check", strict.path(), "--format", "json"]);
    assert_eq!((raised.code, &raised.json()["files"][0]["loads"]), (1, &true.into()));
}

#[test]
fn a_comment_covers_the_next_property_only() {
    let file = two_queues(&[TOO_HIGH]);
    let comment = "<!-- capsched: ignore[maximum-above-100] on purpose -->\n";
    let before = |at: usize| check(format!("{}{comment}{}", &file[..at], &file[at..]), &[]).faults();
    assert!(before(file.rfind("<property>").unwrap()).is_empty());
    assert!(before(file.rfind("<value>").unwrap()).is_empty());
    assert!(before(0).is_empty());
    assert_eq!(before(file.find("<property>").unwrap()), ["unused-suppression", "maximum-above-100"]);
}

#[test]
fn nothing_silences_a_refusal() {
    let file = format!("<!-- capsched: ignore[capacity-sum] -->\n{}", two_queues(&["root.etl.capacity=70"]));
    let repo = Directory::with(&[("capsched.toml", "[[ignore]]\nqueue = '**'"), ("capacity-scheduler.xml", &file)]);
    let result = run(&["check", repo.path(), "--write-baseline", "--fail-on", "error", "--format", "json"]);
    assert_eq!((result.code, result.faults()), (1, vec!["capacity-sum".to_owned()]));
}

#[test]
fn a_baseline_outlives_moved_lines_and_lets_new_mistakes_block() {
    let repo = repository("baseline = 'known.json'", &[MISSPELT]);
    assert_eq!(run(&["check", repo.path(), "--write-baseline"]).code, 0);
    std::fs::write(repo.file("a/capacity-scheduler.xml"), two_queues(&[TOO_HIGH, MISSPELT])).unwrap();
    assert_eq!(faults(&repo, "a", &[]), ["maximum-above-100"]);
    // Writing for one cluster keeps the other's entries.
    run(&["check", &repo.file("a"), "--write-baseline"]);
    assert_eq!(run(&["check", repo.path()]).code, 0);
    insta::assert_snapshot!(std::fs::read_to_string(repo.file("known.json")).unwrap());
}

#[test]
fn a_known_slip_in_one_more_queue_is_new() {
    let repo = repository("baseline = 'known.json'", &[MISSPELT]);
    run(&["check", repo.path(), "--write-baseline"]);
    let twice = [MISSPELT, "root.default.maximum_capacity=80"];
    std::fs::write(repo.file("a/capacity-scheduler.xml"), two_queues(&twice)).unwrap();
    assert_eq!(faults(&repo, "a", &[]), ["unknown-key"]);
    assert_eq!(faults(&repository("[[ignore]]\nqueue = 'root.etl'", &twice), "a", &[]), ["unknown-key"]);
}

#[test]
fn a_file_that_is_no_baseline_is_not_overwritten() {
    let repo = repository("", &[MISSPELT]);
    let other = repo.file("a/capacity-scheduler.xml");
    assert_eq!(run(&["check", repo.path(), "--write-baseline", "--baseline", &other]).code, 2);
    assert_eq!(std::fs::read_to_string(other).unwrap(), two_queues(&[MISSPELT]));
}

#[test]
fn init_makes_a_messy_repository_pass() {
    let repo = Directory::with(&[
        ("messy [1]/capacity-scheduler.xml", &two_queues(&[MISSPELT])),
        ("low/capacity-scheduler.xml", &two_queues(&["root.etl.maximum-capacity=50"])),
        ("broken/capacity-scheduler.xml", "<configuration>"),
    ]);
    let init = run(&["init", repo.path()]);
    assert!(init.code == 0 && init.words().contains("broken/capacity-scheduler.xml: EXCLUDED"), "{}", init.stderr);
    assert_eq!(run(&["check", repo.path()]).code, 0);
    let broken = repo.file("broken/capacity-scheduler.xml");
    assert_eq!([run(&["check", &broken]).code, run(&["check", &broken, "--force-exclude"]).code], [1, 0]);
    std::fs::write(repo.file("messy [1]/capacity-scheduler.xml"), two_queues(&[MISSPELT, TOO_HIGH])).unwrap();
    assert_eq!(run(&["check", repo.path()]).code, 1);
    assert_eq!(run(&["init", repo.path()]).code, 2);
}

#[test]
fn a_changed_site_file_stands_for_its_readers() {
    let site = xml(&["yarn.scheduler.minimum-allocation-mb=0"]);
    let repo = Directory::with(&[
        ("capsched.toml", "[[cluster]]\npath = 'b'\nsite = 'common/yarn-site.xml'"),
        ("a/capacity-scheduler.xml", &two_queues(&[])),
        ("a/yarn-site.xml", &site),
        ("b/capacity-scheduler.xml", &two_queues(&[])),
        ("common/yarn-site.xml", &site),
        ("client/yarn-site.xml", &site),
    ]);
    let checked = |paths: &[&str]| {
        let paths: Vec<String> = paths.iter().map(|path| repo.file(path)).collect();
        let result =
            run(&["check", "--format", "json"].into_iter().chain(paths.iter().map(String::as_str)).collect::<Vec<_>>());
        (result.code, result.json()["files"].as_array().unwrap().len())
    };
    assert_eq!(checked(&["a/yarn-site.xml", "a/capacity-scheduler.xml"]), (1, 1));
    assert_eq!(checked(&["common/yarn-site.xml"]), (1, 1));
    assert_eq!(run(&["check", &repo.file("client/yarn-site.xml")]).code, 2);
    assert_eq!(checked(&["capsched.toml"]), (1, 2));
}

#[test]
fn silencing_one_void_acl_leaves_the_other() {
    let first = "root.default.acl_submit_applications=ann";
    let second = "root.etl.acl_submit_applications=bob";
    let left = |repo: &Directory| {
        run(&["check", &repo.file("a"), "--format", "json", "--select", "acl-open-ancestor"]).findings()
    };
    let baselined = repository("baseline = 'known.json'", &[first]);
    run(&["check", baselined.path(), "--write-baseline"]);
    std::fs::write(baselined.file("a/capacity-scheduler.xml"), two_queues(&[first, second])).unwrap();
    let commented = repository("", &[&first.replace("ann", "ann<!-- capsched: ignore[acl-open-ancestor] -->"), second]);
    for repo in [baselined, commented, repository("[[ignore]]\nqueue = 'root.default'", &[first, second])] {
        let found = left(&repo);
        assert_eq!((found.len(), &found[0]["queue"], &found[0]["line"]), (1, &"root.etl".into(), &20.into()));
    }
}

#[test]
fn a_section_for_no_path_is_remarked_on() {
    assert!(run(&["check", repository("[[cluster]]\npath = 'prd'", &[]).path()]).stderr.contains("there is no prd"));
}

#[test]
fn init_keeps_a_baseline_when_every_file_is_refused() {
    let known = r#"{"version": 1, "findings": [{"file": "capacity-scheduler.xml", "rule": "unknown-key", "queue": null, "property": null}]}"#;
    let repo = Directory::with(&[("capacity-scheduler.xml", "<configuration>"), ("capsched-baseline.json", known)]);
    assert_eq!(run(&["init", repo.path()]).code, 0);
    assert_eq!(std::fs::read_to_string(repo.file("capsched-baseline.json")).unwrap(), known);
}

#[test]
fn a_baseline_counts_findings_as_check_does() {
    let stray = ["root.old.capacity=1", "root.old.state=RUNNING", "root.etl.capacty=3"];
    let repo = Directory::with(&[
        ("a/capacity-scheduler.xml", &two_queues(&stray)),
        ("b/capacity-scheduler.xml", &two_queues(&stray[2..])),
    ]);
    let check = |flags: &[&str]| run(&[&["check", &repo.file("a")], flags].concat());
    assert!(check(&[]).words().contains("2 warnings"));
    assert!(run(&["init", repo.path()]).stderr.contains("with 3 findings\n"));
    assert!(check(&[]).words().contains("(2 other findings in the baseline)"));
    assert_eq!(check(&["--format", "json"]).json()["files"][0]["baselined"], 2);
    let again = check(&["--write-baseline", "--hadoop", "3.3,3.4"]);
    assert!(again.stderr.contains("with 2 findings, and kept those of 1 other file"), "{}", again.stderr);
}

#[test]
fn a_finding_in_the_old_file_and_the_baseline_excuses_only_one_in_a_plan() {
    let once = "queue-mappings=u:%user:etl,u:ann:default";
    let repo = repository("baseline = 'known.json'", &[once]);
    run(&["check", repo.path(), "--write-baseline"]);
    let file = repo.file("a/capacity-scheduler.xml");
    std::fs::copy(&file, repo.file("a/old.xml")).unwrap();
    std::fs::write(&file, two_queues(&[&format!("{once},u:bob:default")])).unwrap();
    let plan = run(&["plan", &repo.file("a/old.xml"), &file, "--fail-on", "warning"]);
    assert_eq!((run(&["check", &file]).code, plan.code), (1, 1), "{}", plan.stdout);
}
