//! Running clusters. `tests/replies` has what real ResourceManagers replied about [`CASE`], and a mock serves it.

#![allow(clippy::unwrap_used, reason = "the mock may panic")]

mod common;

use std::net::TcpListener;

use common::{Directory, Run, mock, run, xml};
use serde_json::{Value, json};

const CASE: &str = "conformance/cases/pending/am-share-full-on-idle-cluster";

fn manager(request: &str) -> (String, String) {
    let name = request.split([' ', '?']).nth(1).unwrap().rsplit('/').next().unwrap();
    let conf = json!({ "properties": [{ "key": "ssl.server.keystore.password", "value": "hunter2" }] }).to_string();
    match std::fs::read_to_string(format!("tests/replies/3.4/{name}.json")) {
        _ if name == "conf" => ("200 OK".into(), conf),
        Ok(body) => ("200 OK".into(), body),
        Err(_) => ("404 Not Found".into(), String::new()),
    }
}

fn explain(source: &str, flags: &[&str]) -> Run {
    run(&[&["explain", source, "--app", "stuck", "--format", "json"], flags].concat())
}

#[test]
fn it_only_gets_and_only_unfinished_applications() {
    let (url, asked) = mock(manager);
    let answer = explain(&url, &["--user-name", "ann lee"]).json();
    assert_eq!(json!([answer["hadoop"], answer["reason"]]), json!(["3.4", "queue-am-limit"]));
    assert_eq!(answer["holders"].as_array().unwrap().len(), 2);
    let asked: Vec<String> = asked.try_iter().collect();
    assert!(asked.iter().all(|line| line.starts_with("GET ") && line.contains("user.name=ann%20lee")));
    assert!(asked.iter().any(|line| line.contains("apps?states=") && !line.contains("FINISHED")));
}

#[test]
fn saved_replies_in_json_or_xml_give_the_same() {
    for release in ["3.4", "2.10"] {
        let answer = explain(&format!("tests/replies/{release}"), &["--config", CASE]).json();
        assert_eq!(json!([answer["hadoop"], answer["reason"]]), json!([release, "queue-am-limit"]));
        assert!(!answer["unknown"].to_string().contains("differs"), "{answer}");
    }
}

#[test]
fn a_standby_s_redirect_is_followed() {
    for header in ["307 Temporary Redirect\r\nLocation: ", "200 OK\r\nRefresh: 3; url="] {
        let (active, _) = mock(manager);
        let to = active.clone();
        let (standby, _) =
            mock(move |line| (format!("{header}{to}{}", line.split(' ').nth(1).unwrap()), String::new()));
        assert_eq!(explain(&standby, &[]).json()["path"], active);
    }
}

#[test]
fn an_id_is_enough_on_a_host_of_the_cluster() {
    let (url, _) = mock(manager);
    let active = format!("yarn.resourcemanager.webapp.address.b={}", url.trim_start_matches("http://"));
    let standby = mock(|_| ("200 OK".into(), "This is standby RM.".into())).0;
    let standby = format!("yarn.resourcemanager.webapp.address.a={}", standby.trim_start_matches("http://"));
    let site = xml(&["yarn.resourcemanager.ha.enabled=true", "yarn.resourcemanager.ha.rm-ids=a,b", &standby, &active]);
    let conf = Directory::with(&[("yarn-site.xml", &site)]);
    let id = explain(&url, &[]).json()["app"].clone();
    let answer = run(&["explain", id.as_str().unwrap(), "--config", conf.path(), "--format", "json"]).json();
    assert_eq!(answer["reason"], "queue-am-limit");
}

#[test]
fn a_bad_reply_is_exit_2_with_its_cause() {
    let closed = format!("http://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let always = |status: &'static str, body: &'static str| mock(move |_| (status.into(), body.into())).0;
    let all = [
        (closed, "is the ResourceManager up"),
        (format!("http://{}", silent.local_addr().unwrap()), "--timeout"),
        (always("401 Unauthorized", ""), "--user-name"),
        (always("200 OK", "<html>Sign in</html>"), "a web page"),
        (always("200 OK", "hello"), "neither JSON nor XML"),
        (always("200 OK", r#"{"scheduler": {"schedul"#), "JSON is broken"),
        (always("302 Found\r\nLocation: /login", ""), "login page"),
        (always("200 OK", r#"{"scheduler": {"schedulerInfo": {"type": "fairScheduler"}}}"#), "Fair Scheduler"),
        (always("200 OK", r#"{"scheduler": {"schedulerInfo": {"type": "fifoScheduler"}}}"#), "FIFO Scheduler"),
    ];
    for (url, cause) in all {
        let run = explain(&url, &["--timeout", "1"]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{cause}: {}", run.stderr);
    }
}

#[test]
fn no_list_of_applications_is_not_an_empty_one() {
    let alone = run(&["explain", "tests/replies/3.4/scheduler.json"]);
    assert!(alone.code == 2 && alone.stderr.contains("lists no applications"));
    let (url, _) =
        mock(|line| if line.contains("/apps") { ("200 OK".into(), r#"{"apps":null}"#.into()) } else { manager(line) });
    assert_eq!(run(&["explain", &url, "--format", "json"]).json()["groups"], json!([]));
}

#[test]
fn a_snapshot_has_no_secrets_and_serves_the_other_commands() {
    let site = xml(&["ssl.server.truststore.password=hunter2"]);
    let file = format!("{CASE}/capacity-scheduler.xml");
    let home = Directory::with(&[("site.xml", &site)]);
    let (url, _) = mock(manager);
    let snapshot = home.file("cluster.yaml");
    assert_eq!(run(&["snapshot", &url, "--config", CASE, "--site", &home.file("site.xml"), "-o", &snapshot]).code, 0);
    assert!(!std::fs::read_to_string(&snapshot).unwrap().contains("hunter2"));
    assert_eq!(run(&["explain", &snapshot, "--format", "json"]).json()["groups"][0]["reason"], "queue-am-limit");
    let apps = run(&["simulate", &snapshot, "--format", "json"]).json()["apps"].clone();
    assert_eq!([0, 1, 2].map(|app| &apps[app]["state"]), ["RUNNING", "RUNNING", "ACCEPTED"]);
    let plan = run(&["plan", &file, &file, "--set", "root.default.state=STOPPED", "--cluster", &snapshot]);
    assert!(plan.words().contains("has 3 applications"), "{}", plan.stdout);
}

#[test]
fn show_has_the_use() {
    insta::assert_snapshot!(run(&["show", "tests/replies/3.4"]).stdout);
}

#[test]
fn drift_is_only_what_the_api_reveals() {
    let own = ["root.queues=default", "root.default.capacity=100", "queue-mappings=u:ann:default"];
    let changed = |more: &[&str]| -> Vec<Value> {
        let conf = Directory::with(&[("capacity-scheduler.xml", &xml(&[&own, more].concat()))]);
        let changes = run(&["diff", "tests/replies/3.4", conf.path(), "--format", "json"]).json()["changes"].clone();
        let set = changes.as_array().unwrap().iter().filter(|it| it["kind"] == "changed");
        set.map(|it| json!([it["setting"], it["old"], it["new"]])).collect()
    };
    assert_eq!(changed(&[]), [] as [Value; 0]);
    assert_eq!(changed(&["root.default.user-limit-factor=2"]), [json!(["user-limit-factor", "1", "2"])]);
}
