//! What a write keeps, and what it refuses to replace.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]
#![cfg(unix)]

mod common;

use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::process::{Command, Stdio};

use common::repository::TOOL;
use common::{Directory, Run, run, two_queues, xml};

const FILE: &str = "capacity-scheduler.xml";

fn resize(directory: &Directory, name: &str, flags: &[&str]) -> Run {
    run(&[&["edit", &directory.file(name), "--resize", "etl=30", "--write"], flags].concat())
}

#[test]
fn an_edit_keeps_owner_group_mode_and_extended_attributes() {
    let directory = Directory::with(&[(FILE, &two_queues(&[]))]);
    let file = directory.file(FILE);
    // Only root can give a file away, and not every file system has attributes. What can be set up must be kept.
    let _ = (chown(&file, Some(1234), Some(4321)), xattr::set(&file, "user.origin", b"puppet"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    let attributes = || {
        let about = fs::metadata(&file).unwrap();
        (about.uid(), about.gid(), about.mode(), xattr::get(&file, "user.origin").ok())
    };
    let before = attributes();
    assert_eq!(resize(&directory, FILE, &[]).code, 0);
    assert_eq!((attributes(), directory.read(FILE).contains(">30<")), (before, true));
}

#[test]
fn links_stay_links() {
    let directory = Directory::with(&[(FILE, &two_queues(&[]))]);
    fs::hard_link(directory.file(FILE), directory.file("hard.xml")).unwrap();
    symlink(FILE, directory.file("soft.xml")).unwrap();
    symlink("later.json", directory.file("dangling.json")).unwrap();
    assert_eq!(resize(&directory, "soft.xml", &["--add", "root.ml=5"]).code, 0);
    assert!(directory.read("hard.xml").contains("root.ml") && directory.read("hard.xml") == directory.read(FILE));
    assert_eq!(run(&["convert", directory.path(), "--to", "emr", "-o", &directory.file("dangling.json")]).code, 0);
    assert!(
        ["soft.xml", "dangling.json"]
            .iter()
            .all(|name| fs::symlink_metadata(directory.file(name)).unwrap().is_symlink())
    );
    assert!(directory.read("later.json").contains("root.ml"));
}

#[test]
fn pipes_and_devices_are_written_to() {
    let directory = Directory::with(&[(FILE, &two_queues(&[])), ("log", "earlier\n")]);
    let pipe = directory.file("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let received = std::thread::scope(|scope| {
        let reader = scope.spawn(|| directory.read("pipe"));
        run(&["convert", directory.path(), "--to", "properties", "-o", &pipe]);
        reader.join().unwrap()
    });
    assert!(received.contains("root.etl.capacity=60") && fs::metadata(&pipe).unwrap().file_type().is_fifo());
    let log = fs::OpenOptions::new().append(true).open(directory.file("log")).unwrap();
    let arguments = ["convert", directory.path(), "--to", "properties", "-o", "/dev/stdout"];
    Command::new(TOOL).args(arguments).stdout(log).stderr(Stdio::null()).status().unwrap();
    assert_eq!(directory.read("log"), format!("earlier\n{received}"));
}

#[test]
fn an_output_replaces_a_file_only_if_nothing_is_lost_or_by_force() {
    let convert = |old: &str, flags: &[&str]| {
        let site = xml(&["yarn.acl.enable=true", "yarn.admin.acl=ops"]);
        let directory = Directory::with(&[
            ("a/capacity-scheduler.xml", &two_queues(&[])),
            ("a/yarn-site.xml", &site),
            ("out.xml", old),
        ]);
        let code =
            run(&[&["convert", &directory.file("a"), "--to", "site-xml", "-o", &directory.file("out.xml")], flags]
                .concat())
            .code;
        (code, directory.read("out.xml") == old)
    };
    let part = xml(&["yarn.acl.enable=true"]);
    let real = xml(&["yarn.acl.enable=true", "yarn.resourcemanager.hostname=rm"]);
    assert_eq!(
        [convert("", &[]), convert(&part.replace('\n', ""), &[]), convert(&real, &["--force"])],
        [(0, false); 3]
    );
    assert_eq!(
        [
            convert(&real, &[]),
            convert(&format!("<!-- why -->{part}"), &[]),
            convert(&part.replace("</property>", "</property>why"), &[])
        ],
        [(2, true); 3]
    );
}

#[test]
fn no_output_replaces_an_input_even_by_force() {
    let old = two_queues(&[]);
    let new = xml(&["root.queues=default", "root.default.capacity=100"]);
    let reply = r#"{"scheduler": {"schedulerInfo": {"type": "capacityScheduler", "queueName": "root", "capacity": 100,
        "queues": {"queue": [{"queueName": "default", "capacity": 100, "state": "RUNNING"}]}}}}"#;
    let files = [("step-1.xml", &*old), ("new.xml", &new), ("groups", "ann : etl"), ("replies/scheduler.json", reply)];
    let directory = Directory::with(&files);
    fs::hard_link(directory.file("new.xml"), directory.file("same.xml")).unwrap();
    let commands = [
        "plan step-1.xml new.xml --write-steps .",
        "convert new.xml --to xml -o same.xml",
        "convert new.xml --to xml --groups-file groups -o groups",
        "snapshot replies --config new.xml -o new.xml",
        "snapshot replies -o replies/scheduler.json",
    ];
    for command in commands {
        let result = Run::from(
            Command::new(TOOL).args(command.split(' ')).arg("--force").current_dir(directory.path()).output().unwrap(),
        );
        assert!(result.code == 2 && result.stderr.contains("is an input"), "{command}: {}", result.stderr);
    }
    assert!(files.iter().all(|(name, text)| directory.read(name) == *text));
}

#[test]
fn of_edits_at_once_each_lands_or_fails() {
    let directory = Directory::with(&[(FILE, &two_queues(&[]))]);
    let start = |number: usize| {
        let mut command = Command::new(TOOL);
        command.args(["edit", directory.path(), "--add", &format!("root.q{number}=5"), "--write"]);
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let started: Vec<_> = (0..8).map(start).collect();
    let wrote: Vec<bool> =
        started.into_iter().map(|it| Run::from(it.wait_with_output().unwrap()).stderr.contains("wrote")).collect();
    let landed: Vec<bool> = (0..8).map(|number| directory.read(FILE).contains(&format!("root.q{number}."))).collect();
    assert!(wrote == landed && wrote.contains(&true), "{wrote:?} {landed:?}");
}

#[test]
fn an_edit_that_a_guard_forbids_is_not_written() {
    let directory = Directory::with(&[(FILE, &two_queues(&[])), ("capsched.toml", "[plan]\nmax-guarantee-cut = 25")]);
    let result = resize(&directory, FILE, &[]);
    assert!(result.code == 1 && result.stderr.contains("a guard") && directory.read(FILE) == two_queues(&[]));
}

#[test]
fn an_edit_puts_no_literal_in_the_place_of_a_variable() {
    let file = xml(&["root.queues=default,etl", "root.default.capacity=${env.REST:-40}", "root.etl.capacity=60"]);
    let directory = Directory::with(&[(FILE, &file)]);
    let result = resize(&directory, FILE, &[]);
    assert!(
        result.code == 2 && result.stderr.contains("root.default.capacity is ${env.REST:-40} and would be 70"),
        "{}",
        result.stderr
    );
    assert_eq!(directory.read(FILE), file);
}

#[test]
fn an_edit_does_not_override_an_included_file() {
    let include = r#"<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="etl.xml"/></configuration>"#;
    let file = xml(&["root.queues=default,etl", "root.default.capacity=40"]).replace("</configuration>", include);
    let directory = Directory::with(&[(FILE, &file), ("etl.xml", &xml(&["root.etl.capacity=60"]))]);
    let result = resize(&directory, FILE, &[]);
    assert!(
        result.code == 2 && result.stderr.contains("etl.xml and would be 30") && directory.read(FILE) == file,
        "{}",
        result.stderr
    );
}
