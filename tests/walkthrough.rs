//! The manual's walk-through, followed from its first command to its last.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use std::process::Command;

use common::Directory;

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// The commands name files from the top of the repository, so they run as processes there.
fn output(home: &Directory, command: &str) -> String {
    let arguments = command.split(' ').map(|word| word.trim_matches('\''));
    let done = Command::new(env!("CARGO_BIN_EXE_capsched")).args(arguments).current_dir(home.path()).output().unwrap();
    let text = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
    assert!(matches!(done.status.code(), Some(0 | 1)), "{command}: {text}");
    text
}

#[test]
fn each_command_prints_what_the_page_shows() {
    let [config, site] =
        ["capacity-scheduler", "yarn-site"].map(|name| read(&format!("fixtures/analytics/{name}.xml")));
    let home = Directory::with(&[("conf/capacity-scheduler.xml", &config), ("conf/yarn-site.xml", &site)]);
    let page = read("docs/walkthrough.md");
    let mut printed = String::new();
    let mut last_write = String::new();
    for (language, text) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match language {
            "toml" => {
                std::fs::write(home.file("capsched.toml"), text.to_owned() + &home.read("capsched.toml")).unwrap()
            }
            "yaml" => std::fs::write(home.file("conf/promises.yaml"), text).unwrap(),
            // These need Git or a cluster. The plan that the reviewer sees is that of the edit.
            "sh" => printed = last_write.clone(),
            _ => {
                for line in text.lines().filter(|line| line.trim() != "⋮") {
                    match line.strip_prefix("$ capsched ") {
                        Some(command) => printed = output(&home, command),
                        None => assert!(printed.contains(line), "{line}\nis not in\n{printed}"),
                    }
                    if line.contains("--write") {
                        last_write = printed.clone();
                    }
                }
            }
        }
    }
    // The tenant has come and gone.
    assert_eq!(home.read("conf/capacity-scheduler.xml"), config);
    assert!(home.read("steps/step-1.xml").contains("STOPPED"));
}
