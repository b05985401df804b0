//! Findings as the formats for editors and CI services need them: one place, and text that is safe to show.

use std::path::Path;

use super::Checked;
use crate::input;
use crate::render::{Located, safe};

pub struct Annotated {
    pub name: String,
    pub annotations: Vec<Annotation>,
}

pub struct Annotation {
    pub at: Located,
    pub blocks: bool,
}

impl Annotated {
    pub fn new(checked: &Checked) -> Self {
        let name = &checked.input.name;
        let annotation = |(finding, aside): (_, String)| {
            let mut at = Located::new(finding, &checked.input.settings.sources, name);
            if at.file == input::SET_FLAG {
                (at.file, at.line, at.column) = (name.clone(), 1, 1);
            }
            at.file = input::with_slashes(Path::new(&at.file));
            at.message = safe(&at.message) + &aside;
            let depends = finding.depends_on.as_ref().map(|what| format!("; this depends on {what}"));
            at.help = safe(&(at.help + &depends.unwrap_or_default()));
            Annotation { blocks: at.severity >= checked.fail_on, at }
        };
        Self { name: name.clone(), annotations: checked.shown().into_iter().map(annotation).collect() }
    }
}

impl Annotation {
    /// As compilers write it.
    pub fn line(&self) -> String {
        let Located { file, line, column, severity, rule, message, .. } = &self.at;
        format!("{}:{line}:{column}: {}[{rule}]: {message}", safe(file), severity.name())
    }

    pub fn text(&self) -> String {
        format!("{}\nhelp: {}", self.at.message, self.at.help)
    }
}

/// Each annotation with a name that outlives edits elsewhere in its file, by which a service follows it.
pub fn fingerprinted(files: &[Annotated]) -> Vec<(&Annotation, String)> {
    let mut seen = std::collections::HashMap::<String, usize>::new();
    let all = files.iter().flat_map(|file| file.annotations.iter().map(move |one| (file, one)));
    all.map(|(file, one)| {
        let Located { rule, queue, property, .. } = &one.at;
        let key = [&file.name, *rule, queue.as_deref().unwrap_or(""), property.as_deref().unwrap_or("")].join("\0");
        let times = seen.entry(key.clone()).and_modify(|times| *times += 1).or_default();
        (one, sha1_smol::Sha1::from(format!("{key}\0{times}")).digest().to_string())
    })
    .collect()
}
