//! What only the real process shows: its directory, environment and pipes.

mod common;

use std::io::Write;
use std::process::{Command, Stdio};

use common::Directory;

fn capsched(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_capsched"));
    command.args(arguments).env_remove("HADOOP_CONF_DIR");
    command
}

#[test]
fn without_a_path_it_looks_here_and_then_in_the_conf_directory() {
    let empty = Directory::with(&[]);
    let refused = std::path::absolute("fixtures/refused").unwrap();
    for name in ["check", "show"] {
        let code = |command: &mut Command| command.output().unwrap().status.code();
        assert_eq!(code(capsched(&[name]).current_dir("fixtures/analytics").env("HADOOP_CONF_DIR", &refused)), Some(0));
        assert_eq!(code(capsched(&[name]).current_dir(empty.path()).env("HADOOP_CONF_DIR", &refused)), Some(1));
        assert_eq!(code(capsched(&[name]).current_dir(empty.path())), Some(2));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child =
        capsched(&["show", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(common::two_queues(&[]).as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
}

#[test]
fn a_pipe_gets_colour_only_when_asked() {
    let has_colour =
        |when| capsched(&["check", "fixtures/refused", "--color", when]).output().unwrap().stdout.contains(&0x1b);
    assert_eq!(["auto", "always", "never"].map(has_colour), [false, true, false]);
}

/// The system kills the process in the middle of the first write that passes 2 KB at most.
#[cfg(unix)]
fn interrupted(directory: &Directory, arguments: &[&str]) {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -c 0; ulimit -f 2; exec "$0" "$@""#, env!("CARGO_BIN_EXE_capsched")]);
    let ended = command.args(arguments).current_dir(directory.path()).output();
    assert!(ended.as_ref().is_ok_and(|ended| ended.status.code().is_none()), "{ended:?}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_write_leaves_every_file_as_it_was() {
    let padding = format!("<!--{}--></configuration>", " ".repeat(4000));
    let long = |settings: &[&str]| common::xml(settings).replace("</configuration>", &padding);
    let files = [
        ("wrong.xml", &*long(&["root.queues=a", "root.a.capacity=90"])),
        ("old.xml", &common::xml(&["root.queues=a,b", "root.a.capacity=60", "root.b.capacity=40"])),
        ("new.xml", &long(&["root.queues=a", "root.a.capacity=100"])),
        ("step-1.xml", "of an earlier plan"),
        ("step-2.xml", "of an earlier plan"),
    ];
    let directory = Directory::with(&files);
    interrupted(&directory, &["check", "wrong.xml", "--fix", "--unsafe-fixes"]);
    interrupted(&directory, &["plan", "old.xml", "new.xml", "--write-steps", ".", "--force"]);
    for (name, text) in files {
        assert_eq!(std::fs::read_to_string(directory.file(name)).unwrap(), text, "{name}");
    }
}
