//! The commands in the manual and in `--help` are real, and print what the manual shows.

mod common;

use common::{Run, run};

fn arguments(command: &str) -> Vec<&str> {
    let words = command.split_whitespace().skip(1).take_while(|word| !["#", "|", ">"].contains(word));
    words.map(|word| word.trim_matches('\'')).collect()
}

/// Only these are run: the others name the reader's own files and clusters.
fn is_on_our_files(command: &str) -> bool {
    command.contains(" fixtures/") || command.contains(" examples/")
}

fn assert_parses(command: &str) {
    let helped = run(&[&arguments(command)[..], &["--help"]].concat());
    assert_eq!(helped.code, 0, "{command}: {}", helped.stderr);
}

fn pages() -> Vec<String> {
    let manual = std::fs::read_dir("docs").into_iter().flatten().flatten().map(|entry| entry.path());
    let pages = manual.filter(|path| path.extension().is_some_and(|it| it == "md")).chain(["README.md".into()]);
    pages.filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

#[test]
fn each_commands_help_has_an_example() {
    let help = run(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(names.contains(&"check"));
    for name in names {
        let own = run(&[name, "--help"]).stdout;
        let examples = own.split_once("\nExample").unwrap_or_else(|| panic!("{name} has no example")).1;
        for example in examples.lines().filter_map(|line| Some(&line[line.find("capsched ")?..])) {
            assert_parses(example);
        }
    }
}

#[test]
fn the_manuals_commands_run_and_print_what_it_shows() {
    let mut shown = 0;
    for block in pages().iter().flat_map(|page| page.split("```").skip(1).step_by(2)) {
        let mut last: Option<Run> = None;
        for line in block.lines().skip(1).filter(|line| !line.contains("[PATH")) {
            if let Some(command) = Some(line.trim_start_matches("$ ")).filter(|it| it.starts_with("capsched ")) {
                assert_parses(command);
                let ran = is_on_our_files(command).then(|| run(&arguments(command)));
                if let Some(ran) = &ran {
                    assert!(ran.code < 2, "{command}: {}", ran.stderr);
                }
                last = ran.filter(|_| line.starts_with('$'));
            } else if let Some(Run { stdout, stderr, .. }) = last.as_ref().filter(|_| line.trim() != "⋮") {
                assert!(stdout.contains(line) || stderr.contains(line), "{line}\nis not in\n{stdout}");
                shown += 1;
            }
        }
    }
    assert!(shown > 0);
}
