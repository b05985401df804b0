//! `check --format github`: workflow commands, which GitHub shows beside the lines.

use super::annotation::Annotated;
use crate::diagnostic::Severity;
use crate::render::{Located, safe};

pub fn commands(file: &Annotated) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let lines = file.annotations.iter().map(|one| {
        let Located { file, line, column, rule, severity, .. } = &one.at;
        let level = if *severity == Severity::Note { "notice" } else { severity.name() };
        let file = data(&safe(file)).replace(':', "%3A").replace(',', "%2C");
        format!("::{level} file={file},line={line},col={column},title=capsched {rule}::{}\n", data(&one.text()))
    });
    lines.collect()
}
