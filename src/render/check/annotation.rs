//! Findings as the formats for editors and CI services need them: one place, and text that is safe to show.

use std::path::Path;

use super::checked::Checked;
use crate::diagnostic::{Finding, Severity, Sources};
use crate::forms::base::is_stock_name;
use crate::hadoop::PREFIX;
use crate::input;
use crate::render::{Located, safe};
use crate::settings::Settings;

/// The rule under which a cluster that could not be read is reported, since a CI service shows only the report.
pub const UNREADABLE: &str = "unreadable";

pub struct Annotated {
    pub name: String,
    pub annotations: Vec<Annotation>,
}

pub struct Annotation {
    pub at: Located,
    pub blocks: bool,
}

/// Who shows the annotations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    Editor,
    /// It knows only the repository's files, by their paths from its top.
    Service,
}

impl Viewer {
    /// The name of a file that can be shown beside `input`. A built-in default, a flag or rendered text has none.
    fn name(self, file: &str, input: &str) -> Option<String> {
        let path = Some(Path::new(file)).filter(|path| input::is_file(path) || file == input)?;
        match input::repository_of(Path::new(input)).filter(|_| self == Self::Service && input::is_file(path)) {
            Some(top) => input::lexical(path).strip_prefix(top).ok().map(input::with_slashes),
            None => Some(input::with_slashes(path)),
        }
    }

    /// The first of a finding's places that has such a name, or else the top of the input.
    fn locate(self, finding: &Finding, sources: &Sources, input: &str) -> Located {
        let mut at = Located::new(finding, sources, input);
        at.move_to(|file| self.name(file, input), || self.name(input, input).unwrap_or_else(|| input.to_owned()));
        at
    }
}

/// An annotation has one place, and a default has none in the operator's files. So the help names the defaults that the
/// finding points at, and the top of the operator's settings is its last resort for a place.
fn with_defaults_told(finding: &Finding, settings: &Settings) -> Finding {
    let mut told = finding.clone();
    for label in &finding.labels {
        let span = settings.sources.home(label.span);
        let source = &settings.sources[span.source];
        if is_stock_name(&source.name) {
            let line = source.text.lines().nth(source.position(span.start).line - 1).unwrap_or_default();
            told.help += &format!("; {} has {}", source.name, line.trim_start_matches(PREFIX));
        }
    }
    if told.help == finding.help { told } else { told.label(settings.root_element, "") }
}

impl Annotated {
    pub fn new(checked: &Checked, viewer: Viewer) -> Self {
        let input = &checked.input;
        let of_instance = input.instance.as_ref().map_or(String::new(), |name| format!(" [for {name}]"));
        let annotation = |(finding, aside): (_, String)| {
            let finding = &with_defaults_told(finding, &input.settings);
            let mut at = viewer.locate(finding, &input.settings.sources, &input.name);
            at.message = safe(&(at.message + &of_instance)) + &aside;
            let depends = finding.depends_on.as_ref().map(|what| format!("; this depends on {what}"));
            at.help = safe(&(at.help + &depends.unwrap_or_default()));
            Annotation { blocks: at.severity >= checked.fail_on, at }
        };
        Self {
            name: input.name.clone() + &of_instance,
            annotations: checked.shown().into_iter().map(annotation).collect(),
        }
    }

    pub fn unreadable(file: &str, why: &str, viewer: Viewer) -> Self {
        let finding = Finding::new(UNREADABLE, Severity::Error, safe(why)).help("mend this, since it was not checked");
        let at = viewer.locate(&finding, &Sources::default(), file);
        Self { name: file.to_owned(), annotations: vec![Annotation { at, blocks: true }] }
    }
}

impl Annotation {
    /// As compilers write it.
    pub fn headline(&self) -> String {
        let Located { file, line, column, severity, rule, message, .. } = &self.at;
        format!("{}:{line}:{column}: {}[{rule}]: {message}", safe(file), severity.name())
    }

    /// With the help, since an editor shows nothing but this line.
    pub fn line(&self) -> String {
        let help = &self.at.help;
        if help.is_empty() { self.headline() } else { format!("{}; help: {help}", self.headline()) }
    }

    pub fn text(&self) -> String {
        format!("{}\nhelp: {}", self.at.message, self.at.help)
    }
}

/// Each annotation with a fingerprint, by which a service follows it from run to run. Edits elsewhere do not change it.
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
