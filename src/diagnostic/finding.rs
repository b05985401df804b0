//! One message about a configuration.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Refusal, Span};

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing, and often intended.
    Note,
    /// The file loads, but almost surely does not do what its author meant.
    Warning,
    /// Hadoop refuses the file, or the repository ranks the rule so.
    Error,
}

impl Severity {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub span: Span,
    pub property: String,
    /// The queue that the property is under.
    pub queue: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// Hadoop does just the same afterwards.
    Safe,
    Unsafe,
}

/// New text for some spans of the scheduler's file, to be applied together or not at all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub safety: Safety,
    pub edits: Vec<(Span, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    /// How many of the message's bytes only say where it applies, such as on the standby.
    pub lead_in: usize,
    pub help: String,
    pub queue: Option<String>,
    pub property: Option<String>,
    /// Where one finding stands for the same mistake in several places, each of them.
    pub members: Vec<Member>,
    /// The first label is the place at fault.
    pub labels: Vec<Label>,
    /// Something that only the cluster knows and that would make this finding void, with how to supply it.
    pub depends_on: Option<String>,
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn led_in_by(self, words: &str) -> Self {
        Self { message: format!("{words}{}", self.message), lead_in: words.len() + self.lead_in, ..self }
    }

    pub fn without_lead_in(&self) -> &str {
        &self.message[self.lead_in..]
    }

    pub fn new(rule: &'static str, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity,
            message: message.into(),
            lead_in: 0,
            help: String::new(),
            queue: None,
            property: None,
            members: Vec::new(),
            labels: Vec::new(),
            depends_on: None,
            fix: None,
        }
    }

    pub fn refusal(kind: Refusal, message: impl Into<String>) -> Self {
        Self::new(kind.name(), Severity::Error, message)
    }

    pub fn place(&self) -> Option<Span> {
        self.labels.first().map(|label| label.span)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn queue(self, path: &str) -> Self {
        Self { queue: Some(path.to_owned()), ..self }
    }

    pub fn depends_on(self, what: impl Into<String>) -> Self {
        Self { depends_on: Some(what.into()), ..self }
    }

    /// Offers a fix, if every one of its edits can be made.
    pub fn fix(self, safety: Safety, edits: impl IntoIterator<Item = Option<(Span, String)>>) -> Self {
        let edits: Option<Vec<_>> = edits.into_iter().collect();
        Self { fix: edits.filter(|edits| !edits.is_empty()).map(|edits| Fix { safety, edits }), ..self }
    }

    /// For the cases of a rule that are often intended.
    pub fn note_if(self, is_often_intended: bool) -> Self {
        Self { severity: if is_often_intended { Severity::Note } else { self.severity }, ..self }
    }

    /// Makes the last label, which is in `property`, a member.
    pub fn member(mut self, property: &str) -> Self {
        self.members.extend(self.labels.last().map(|label| Member {
            span: label.span,
            property: property.to_owned(),
            queue: None,
        }));
        self
    }

    /// Takes out the members that are `known`, and says whether any is left. The fix goes too, as it would edit them.
    pub fn keep_others(&mut self, known: impl FnMut(&mut Member) -> bool) -> bool {
        let gone: HashSet<Span> = self.members.extract_if(.., known).map(|member| member.span).collect();
        if let Some(first) = self.members.first().filter(|_| !gone.is_empty()) {
            self.labels.retain(|label| !gone.contains(&label.span));
            self.property = Some(first.property.clone());
            self.queue = first.queue.clone();
            self.fix = None;
        }
        !self.members.is_empty()
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }
}
