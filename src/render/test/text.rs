//! `test` for a terminal: a line for each scenario, and each failure in full.

use owo_colors::Style;

use super::Suite;
use crate::diagnostic::words::count;
use crate::render::{Terminal, safe};

pub fn suite(suite: &Suite, terminal: Terminal) -> String {
    let (word, style) =
        if suite.failures() == 0 { ("ok  ", Style::new().green()) } else { ("FAIL", Style::new().red().bold()) };
    let (all, path) = (suite.cases.len(), safe(&suite.path));
    let mut text = format!(
        "{} {path} on Hadoop {}: {} of {all} hold\n",
        terminal.paint(word, style),
        suite.release,
        all - suite.failures()
    );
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

pub fn summary(suites: &[Suite]) -> String {
    let (all, failed) = (
        suites.iter().map(|suite| suite.cases.len()).sum::<usize>(),
        suites.iter().map(Suite::failures).sum::<usize>(),
    );
    format!(
        "{} in {}: {} passed, {failed} failed.\n",
        count(all, "expectation"),
        count(suites.len(), "run"),
        all - failed
    )
}

impl super::Failure {
    pub(super) fn cause(&self) -> Option<String> {
        let reason = self.reason.map_or(String::new(), |reason| format!(" ({reason})"));
        self.because.as_ref().map(|because| format!("{because}{reason}"))
    }
}
