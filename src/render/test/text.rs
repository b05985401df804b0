//! `test` for a terminal: a line for each scenario, and each failure in full.

use owo_colors::Style;

use super::suite::Suite;
use crate::diagnostic::words::count;
use crate::input::Coverage;
use crate::render::coverage::left_out;
use crate::render::lists::distinct;
use crate::render::{Terminal, safe};

pub fn suite(suite: &Suite, terminal: Terminal) -> String {
    let (word, style) =
        if suite.failures() == 0 { ("ok  ", Style::new().green()) } else { ("FAIL", Style::new().red().bold()) };
    let all = suite.cases.len();
    let name = safe(&suite.name());
    let mut text = format!("{} {name}: {} of {all} hold\n", terminal.paint(word, style), all - suite.failures());
    for case in &suite.cases {
        let Some(failure) = &case.failure else { continue };
        let name = if case.name == case.expected { String::new() } else { format!(" {}", case.name) };
        text += &terminal
            .paint(&terminal.paragraph("  ", &format!("{}:{}:{name}", suite.path, case.line)), Style::new().bold());
        text += &terminal.paragraph("    expected: ", &case.expected);
        text += &terminal.paragraph("    actual:   ", &failure.actual);
        text.extend(failure.cause().map(|cause| terminal.paragraph("    because:  ", &cause)));
    }
    text
}

pub fn summary(suites: &[Suite], unreadable: usize, coverage: &Coverage) -> String {
    let all = suites.iter().map(|suite| suite.cases.len()).sum::<usize>();
    let failed = suites.iter().map(Suite::failures).sum::<usize>();
    format!(
        "{} in {} on {}: {} passed, {failed} failed.{}\n",
        count(all, "expectation"),
        count(suites.len(), "run"),
        count(distinct(suites.iter().map(|suite| (&suite.cluster, &suite.instance)).collect()).len(), "cluster"),
        all - failed,
        left_out(unreadable, coverage)
    )
}
