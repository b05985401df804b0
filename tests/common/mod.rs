//! Runs the command line in this process, and writes small configurations.

#![allow(dead_code, clippy::unwrap_used, reason = "each test crate uses its own part, and may panic")]

pub mod pair;
pub mod repository;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use capsched::cli::{self, Console};
use serde_json::Value;

pub const CASES: &str = "conformance/cases";
pub const ON_HEARTBEATS: [&str; 2] = ["--set", "yarn.scheduler.capacity.schedule-asynchronously.enable=false"];
/// Every run begins at midnight UTC on Monday 2 March 2026.
pub const BEGAN: std::time::Duration = std::time::Duration::from_secs(1_772_409_600);

pub struct Run {
    pub code: u8,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| Value::String(self.stderr.clone()))
    }

    pub fn findings(&self) -> Vec<Value> {
        self.json()["files"][0]["findings"].as_array().unwrap().clone()
    }

    pub fn rules(&self) -> Vec<String> {
        self.findings().iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    }

    /// The rules of the errors and warnings.
    pub fn faults(&self) -> Vec<String> {
        let grave = self.findings().into_iter().filter(|finding| finding["severity"] != "note");
        grave.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    }

    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or("")
    }

    /// The output on one line, so that a test does not depend on where it wraps.
    pub fn words(&self) -> String {
        self.stdout.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ")
    }
}

pub fn run(arguments: &[&str]) -> Run {
    run_with(arguments, "", None)
}

pub fn run_with(arguments: &[&str], stdin: impl AsRef<[u8]>, width: Option<usize>) -> Run {
    run_in(arguments, stdin, width, None)
}

/// As on a host where `HADOOP_CONF_DIR` is `conf`.
pub fn run_on_host(arguments: &[&str], stdin: &str, conf: &str) -> Run {
    run_in(arguments, stdin, None, Some(conf.into()))
}

fn run_in(arguments: &[&str], stdin: impl AsRef<[u8]>, width: Option<usize>, hadoop_conf_dir: Option<PathBuf>) -> Run {
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let mut now = std::time::Duration::ZERO;
    let mut console = Console {
        stdin: &mut stdin.as_ref(),
        stdout: &mut stdout,
        stderr: &mut stderr,
        progress: &mut |_| {},
        sleep: &mut |pause| {
            now += pause;
            now
        },
        began: BEGAN,
        catch_interrupt: &|_| {},
        width,
        wants_color: false,
        hadoop_conf_dir,
        is_diff_driver: false,
        remarked: Default::default(),
    };
    let code = cli::run(["capsched"].iter().chain(arguments).map(Into::into), &mut console) as u8;
    Run { code, stdout: String::from_utf8(stdout).unwrap(), stderr: String::from_utf8(stderr).unwrap() }
}

/// A file with one property for each `key=value`. Keys that begin with `yarn.` or `ssl.` are taken as full names.
pub fn xml(settings: &[&str]) -> String {
    let property = |setting: &&str| {
        let (key, value) = setting.split_once('=').unwrap();
        let prefix = if key.starts_with("yarn.") || key.starts_with("ssl.") { "" } else { "yarn.scheduler.capacity." };
        format!("  <property>\n    <name>{prefix}{key}</name>\n    <value>{value}</value>\n  </property>\n")
    };
    format!("<configuration>\n{}</configuration>\n", settings.iter().map(property).collect::<String>())
}

/// Two sound leaves, and `more`.
pub fn two_queues(more: &[&str]) -> String {
    xml(&[&["root.queues=default,etl", "root.default.capacity=40", "root.etl.capacity=60"], more].concat())
}

/// Checks a file given on standard input, as JSON.
pub fn check(file: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    run_with(&[&["check", "-", "--format", "json"], flags].concat(), file, None)
}

pub struct Directory(tempfile::TempDir);

impl Directory {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = directory.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        Self(directory)
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap()
    }

    pub fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.path())
    }
}

/// Answers each request line with a status and headers, and a body. Returns its URL, and the lines that it got.
pub fn mock(answer: impl Fn(&str) -> (String, String) + Send + 'static) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (asked, all) = mpsc::channel();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let _ = asked.send(head[0].clone());
            let (status, body) = answer(&head[0]);
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    (url, all)
}

/// Each row of the table of pending cases: a case, its stuck application and the reason.
pub fn stuck() -> Vec<[String; 3]> {
    let table = std::fs::read_to_string(format!("{CASES}/pending/reasons.tsv")).unwrap_or_default();
    let row = |line: &str| std::array::from_fn(|column| line.split('\t').nth(column).unwrap_or_default().to_owned());
    table.lines().skip(1).map(row).collect()
}

/// Hadoop's recorded answer for one case and release.
pub struct Answer {
    pub case: String,
    /// A line such as `3.3`, or another of its patch releases such as `3.3.0`.
    pub release: String,
    pub body: Value,
}

impl Answer {
    pub fn is_scheduling_modelled(&self) -> bool {
        !self.release.starts_with("2.7")
    }

    /// Whether it is of a scenario in which users submit past ACLs or mappings.
    pub fn is_about_access(&self) -> bool {
        ["acl/", "placement/"].iter().any(|folder| self.case.starts_with(folder)) && self.case.ends_with(".json")
    }

    /// The reference schedules on heartbeats, even where the release by default does not.
    pub fn as_recorded(&self, command: &str) -> &'static [&'static str] {
        if self.release.starts_with("3.5") && ["simulate", "explain"].contains(&command) { &ON_HEARTBEATS } else { &[] }
    }

    pub fn ask(&self, command: &str, flags: &[&str]) -> Run {
        let path = format!("{CASES}/{}", self.case);
        // A bare XML file stands for these nodes.
        let nodes: &[&str] = if command == "show" && path.ends_with(".xml") { &["--nodes", "10x64g:16"] } else { &[] };
        run(&[&[command, &path, "--hadoop", &self.release], nodes, self.as_recorded(command), flags].concat())
    }
}

/// Every answer about a ResourceManager whose scheduling is modelled, which leaves out 2.7's.
pub fn answers() -> Vec<&'static Answer> {
    verdict_answers().into_iter().filter(|answer| answer.is_scheduling_modelled()).collect()
}

/// Every answer about a ResourceManager, which leaves out the NodeManager's.
pub fn verdict_answers() -> Vec<&'static Answer> {
    all_answers().into_iter().filter(|answer| answer.body.get("loaded").is_some()).collect()
}

pub fn all_answers() -> Vec<&'static Answer> {
    static ALL: std::sync::LazyLock<Vec<Answer>> = std::sync::LazyLock::new(read_answers);
    ALL.iter().collect()
}

fn read_answers() -> Vec<Answer> {
    let mut text = String::new();
    let file = std::fs::File::open(Path::new(CASES).join("answers.jsonl.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    let bodies = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let answer = |body: Value| Answer {
        case: body["case"].as_str().unwrap().to_owned(),
        release: body["hadoop"].as_str().unwrap().parse::<capsched::Release>().unwrap().to_string(),
        body,
    };
    bodies.map(answer).collect()
}
