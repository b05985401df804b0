//! The manual's worked story runs from its first command to its last, and prints what the manual shows.

mod common;

use common::{Directory, mock, run};

const EVIDENCE: &str = "conformance/replay-evidence/held-out/same";

#[test]
fn the_story_goes_from_a_recording_to_a_plan() {
    let read = |name: &str| std::fs::read_to_string(format!("{EVIDENCE}/{name}")).unwrap();
    let home = Directory::with(&[("conf/capacity-scheduler.xml", &read("capacity-scheduler.xml"))]);
    let (url, _asked) = mock(|request| {
        let kind = request.split([' ', '?']).nth(1).unwrap().strip_prefix("/ws/v1/cluster/").unwrap();
        match std::fs::read_to_string(format!("tests/replies/running/{kind}.json")) {
            Ok(reply) => ("200 OK".into(), reply),
            Err(_) => ("404 Not Found".into(), String::new()),
        }
    });
    let argument = |word: &str| match word {
        "conf" | "proposed" | "work.jsonl" => home.file(word),
        "http://rm:8088" => url.clone(),
        _ => word.trim_matches('\'').to_owned(),
    };
    let page = std::fs::read_to_string("docs/planning.md").unwrap();
    let mut commands = Vec::new();
    let mut printed = String::new();
    for line in page.split("```").skip(1).step_by(2).flat_map(|block| block.lines().skip(1)) {
        if line == "$ cp -r conf proposed" {
            std::fs::create_dir(home.file("proposed")).unwrap();
            std::fs::write(home.file("proposed/capacity-scheduler.xml"), home.read("conf/capacity-scheduler.xml"))
                .unwrap();
        } else if let Some(command) = line.strip_prefix("$ capsched ") {
            let arguments = Vec::from_iter(command.split(' ').map(argument));
            let result = run(&Vec::from_iter(arguments.iter().map(String::as_str)));
            assert_eq!(result.code, 0, "{command}: {}", result.stderr);
            printed = result.stdout;
            commands.push(arguments[0].clone());
            // The saved replies are of one moment, so the story goes on with what the same command recorded for real.
            if arguments[0] == "record" {
                assert!(home.read("work.jsonl").contains("application_"));
                std::fs::write(home.file("work.jsonl"), read("every-3s.jsonl")).unwrap();
            }
        } else if line.trim() != "⋮" {
            assert!(printed.contains(line), "{line}\nis not in\n{printed}");
        }
    }
    assert_eq!(commands, ["record", "usage", "recommend", "recommend", "plan"]);
    let advice: serde_json::Value = serde_json::from_str(&read("../recommended/advice.json")).unwrap();
    let written = home.read("proposed/capacity-scheduler.xml");
    for (key, value) in advice["set"].as_object().unwrap() {
        let property = format!("<name>{key}</name><value>{}</value>", value.as_str().unwrap());
        assert!(written.contains(&property), "the real cluster ran with {property}");
    }
}
