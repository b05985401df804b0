//! What the benchmarks share.

use std::process::Command;

/// The binary that `CAPSCHED` names, such as a release's, or else this build's.
pub fn capsched() -> Command {
    Command::new(std::env::var_os("CAPSCHED").unwrap_or(env!("CARGO_BIN_EXE_capsched").into()))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn xml(settings: &[(String, String)]) -> String {
    let property = |(key, value): &(String, String)| {
        format!("<property><name>yarn.scheduler.capacity.{key}</name><value>{value}</value></property>\n")
    };
    format!("<configuration>\n{}</configuration>\n", settings.iter().map(property).collect::<String>())
}

/// Runs the parts that the command line names, or all.
pub fn run(parts: &[(&str, fn())]) {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (_, part) in parts.iter().filter(|(name, _)| named.is_empty() || named.iter().any(|it| it == name)) {
        part();
    }
}
