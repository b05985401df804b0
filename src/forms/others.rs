//! Names what a file is when it holds no settings to read.

use crate::cluster::rest::Mutation;
use crate::cluster::traces;
use crate::document::{Fault, Node};
use crate::settings::{File, Place, Unreadable, template_marker};

pub fn refuse_mutation(file: &File) -> Result<(), Unreadable> {
    let name = &file.name;
    match Mutation::begins(&file.bytes) {
        true => Err(Unreadable(format!(
            "{name} is a sched-conf change, not a configuration; capsched plan OLD {} applies it",
            crate::diagnostic::words::shell_word(name)
        ))),
        false => Ok(()),
    }
}

pub fn refuse_known(name: &str, documents: &[Node]) -> Result<(), Unreadable> {
    let has = |key: &str| documents.first().is_some_and(|first| first.get(key).is_some());
    let what = match traces::kind(documents) {
        Some(kind) => kind.advice(),
        None if ["labelsToNodesInfo", "labelsToNodes", "nodeToLabelsInfo", "nodeToLabels"].into_iter().any(has) => {
            "a ResourceManager's list of which nodes have which label, with no queues; capsched takes that from its nodes reply"
        }
        None => return Ok(()),
    };
    Err(Unreadable(format!("{name} is {what}")))
}

/// A template or a conflict explains broken YAML better than its syntax does.
pub fn unreadable(file: &Place, fault: &Fault) -> Unreadable {
    let (name, text) = (&file.original.name, file.text());
    let conflict = text.find("\n<<<<<<<").map(|at| file.at(at + 1..at + 1));
    let broken = text.lines().nth((fault.line as usize).saturating_sub(1)).unwrap_or("");
    Unreadable(match (conflict, template_marker(broken)) {
        (Some(place), _) => format!("{}: this line begins a merge conflict", place.cite()),
        (_, Some((_, language))) => {
            format!(
                "{name}:{}: this is an unrendered {language} template; {}",
                fault.line,
                crate::settings::rendering_advice(language)
            )
        }
        _ => fault.in_file(name),
    })
}
