//! Who may do what: `show --user`, `--access` and `--container`.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{CASES, Directory, Run, answers, run, two_queues};
use serde_json::{Value, json};

fn analytics(flags: &str) -> Run {
    run(&["show", "fixtures/analytics"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

fn show(settings: &[&str], flags: &str) -> Run {
    let home = Directory::with(&[("capacity-scheduler.xml", &two_queues(settings))]);
    run(&["show", home.path()].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

fn listed(items: &Value, key: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_answers_read_well() {
    insta::assert_snapshot!("user", analytics("--user ann --groups ann=analysts --nodes 10 --container 4g").stdout);
    insta::assert_snapshot!("access", analytics("--access root.prod.**").stdout);
}

#[test]
fn a_users_queues_are_those_that_would_take_a_job() {
    let of = |flags: &str| analytics(&format!("{flags} --format json")).json();
    let ann = of("--user ann --groups ann=analysts");
    assert_eq!(listed(&ann["queues"], "path"), ["root.adhoc", "root.default"]);
    assert_eq!(ann["user"]["no_queue_named"]["queue"], "root.adhoc");
    assert_eq!(listed(&ann["user"]["refused"], "reason"), ["acl-denied", "acl-denied"]);
    // An administrator of root is in no acl_submit_applications.
    assert_eq!(of("--user sam --groups sam=hadoop-ops")["queues"].as_array().unwrap().len(), 4);
    let unknown = of("--user bob");
    assert_eq!(listed(&unknown["queues"], "path"), ["root.default"]);
    assert_eq!(listed(&unknown["user"]["undecided"], "queue"), ["root.adhoc", "root.prod.etl", "root.prod.streaming"]);
    assert_eq!(json!([unknown["user"]["refused"], unknown["user"]["no_queue_named"]["accepted"]]), json!([[], null]));
}

#[test]
fn a_users_limit_has_their_weight() {
    let weighted = ["root.etl.minimum-user-limit-percent=25", "root.etl.user-settings.ann.weight=0.5"];
    let limit = |user| {
        let result = show(&weighted, &format!("--user {user} --queue etl --nodes 10x10g:8 --format json")).json();
        result["queues"][0]["for_user"]["busy"]["user_limit"]["memory"].clone()
    };
    assert_eq!([limit("ann"), limit("bob")], [30 * 1024, 60 * 1024]);
}

#[test]
fn executors_fit_as_they_would_be_granted() {
    let count = |flags: &str| {
        let result =
            show(&["root.etl.user-limit-factor=10"], &format!("--queue etl --nodes 10x16g:8 {flags} --format json"));
        let executors = &result.json()["queues"][0]["executors"];
        json!([executors["idle"], executors["within_guarantee"], executors["reason"]])
    };
    // A node of 16 GB holds two of 6 GB, although the cluster's 160 GB would make 26.
    assert_eq!(count("--container 6g"), json!([20, 15, "no-node-fits"]));
    assert_eq!(count("--container 6g --am 5g"), json!([19, 15, "no-node-fits"]));
    assert_eq!(count("--container 9g"), json!([0, 0, "request-too-large"]));
    assert!(show(&[], "--queue etl --container 4g").stderr.contains("--nodes"));
}

#[test]
fn an_audit_counts_administrators_and_the_switch() {
    let prod = analytics("--access root.prod.** --format json").json();
    let submit = &prod["access"]["submit"];
    assert_eq!(json!([submit["users"], submit["groups"]]), json!([["airflow", "yarn"], ["data-eng", "hadoop-ops"]]));
    assert_eq!(submit["everyone"], false);
    let closed = ["root.acl_submit_applications= ", "root.etl.acl_submit_applications=ann"];
    let everyone = |more: &[&str], flags: &str| {
        show(&[&closed, more].concat(), &format!("--access etl --format json{flags}")).json()["access"]["submit"]["everyone"].clone()
    };
    let administered = ["root.acl_administer_queue=yarn"];
    assert_eq!(everyone(&[], " --set yarn.acl.enable=true"), true);
    assert_eq!(everyone(&administered, " --set yarn.acl.enable=true"), false);
    assert_eq!(everyone(&administered, " --set yarn.acl.enable=false"), true);
    assert_eq!(everyone(&administered, ""), json!(null));
    assert_eq!(analytics("--access root.prdo.**").code, 2);
}

#[test]
fn a_priority_acl_narrows_who_may_submit() {
    let settings = ["root.etl.acl_application_max_priority=[user=ann max_priority=2 default_priority=5]"];
    let said = |flags: &str| {
        show(&settings, &format!("{flags} --set yarn.acl.enable=true --groups ann=a --groups eve=e")).words()
    };
    assert!(said("--queue etl").contains("everyone, but acl_application_max_priority admits only user ann"));
    assert!(said("--access etl --format csv").contains("root.etl,submit,everyone,,unknown"));
    assert!(said("--user eve").contains("Not for eve - root.etl"));
}

#[test]
fn the_effective_answer_stands_beside_the_raw_one() {
    let etl = &analytics("--queue etl --groups sam=hadoop-ops --format json").json()["queues"][0];
    assert_eq!(
        json!([etl["may_submit"], etl["effective_access"]["submit"]["known_users"]]),
        json!([[], { "sam": true }])
    );
}

/// A leaf that took a job must be among the user's, and one whose ACL refused it must not.
#[test]
fn the_recorded_submissions_agree() {
    let mut counts = [0; 2];
    let mut wrong = Vec::new();
    for answer in answers().into_iter().filter(|it| it.is_about_access() && it.body["loaded"] == true) {
        let case: Value = serde_json::from_slice(&std::fs::read(format!("{CASES}/{}", answer.case)).unwrap()).unwrap();
        let submissions = case["events"].as_array().unwrap().iter().map_while(|event| event.get("submit"));
        let is_plain =
            |it: &&Value| it.as_object().unwrap().keys().all(|key| ["name", "user", "queue"].contains(&&**key));
        let queues = listed(&answer.body["queues"], "path");
        for (at, submit) in submissions.enumerate().filter(|(_, it)| is_plain(it)) {
            let Some(user) = submit["user"].as_str().filter(|user| case["users"].get(user).is_some()) else { continue };
            let app = answer.body["apps"].as_array().unwrap().iter().find(|app| app["name"] == submit["name"]).unwrap();
            let acls = format!("yarn.acl.enable={}", case["set"]["yarn.acl.enable"].as_str().unwrap_or("false"));
            let shown = answer.ask("show", &["--user", user, "--set", &acls, "--format", "json"]).json();
            let usable = listed(&shown["queues"], "path");
            let landed = app["queue"].as_str().filter(|_| app["state"] != "REJECTED");
            let denied = app["diagnostics"].as_str().unwrap_or("").split_once("does not have permission to submit");
            let denied =
                denied.and_then(|(_, rest)| rest.rsplit(' ').next()).filter(|it| queues.iter().any(|own| own == it));
            let is_listed = |path: &str| {
                listed(&answer.ask("show", &["--format", "json"]).json()["queues"], "path").iter().any(|it| it == path)
            };
            let is_unnamed = submit["queue"].as_str().is_none_or(|queue| queue == "default");
            let agrees = match (landed, denied) {
                _ if is_unnamed && at == 0 && !answer.case.contains("application-name") => {
                    shown["user"]["no_queue_named"]["queue"] == json!(landed)
                }
                (Some(path), _)
                    if is_listed(path)
                        && case["events"].as_array().unwrap().iter().all(|it| it.get("move").is_none()) =>
                {
                    usable.iter().any(|it| it == path)
                }
                (_, Some(path)) if is_listed(path) => usable.iter().all(|it| it != path),
                _ => continue,
            };
            counts[usize::from(landed.is_some())] += 1;
            wrong.extend((!agrees).then(|| format!("{} on {}: {submit} in {usable:?}", answer.case, answer.release)));
        }
    }
    assert!(wrong.is_empty(), "{} of {counts:?}:\n{}", wrong.len(), wrong.join("\n"));
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}
