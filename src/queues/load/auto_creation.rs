//! The templates of managed and flexible parents.

use super::labels::LabelKeys;
use super::shares;
use crate::hadoop::{PREFIX, keys};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{Cluster, Queue, QueueKind, Sourced, Template, TemplateKind};
use crate::settings::View;

pub fn read(reader: &mut SettingsReader, cluster: &Cluster, labels: &LabelKeys, queue: &mut Queue) {
    if queue.is_leaf() {
        return;
    }
    let path = queue.path.clone();
    let at = At::Queue(reader.settings.queue(&path));
    let depth = reader.integer(&keys::FLEXIBLE_DEPTH, at).value;
    if queue.kind.value == QueueKind::Managed {
        let template = format!("{path}.leaf-queue-template");
        queue.most_children = reader.lenient().integer(&keys::MANAGED_QUEUES, at);
        queue.rejects_when_full = reader.boolean(&keys::MANAGED_STRICT, at).value;
        reader.class(&keys::MANAGED_POLICY, at, false);
        queue.template_shares = shares::read(reader, cluster, labels, reader.settings.queue(&template), None);
        collect(reader, &template, TemplateKind::Leaves, &mut queue.templates);
    } else if queue.flexible.value {
        queue.most_children = reader.lenient().integer(&keys::FLEXIBLE_QUEUES, at);
        // A template may stand under a path whose last parts are `*`. The more exact path wins.
        let mut parts: Vec<&str> = path.split('.').collect();
        for wildcards in 0..=usize::try_from(depth).unwrap_or(0).min(parts.len() - 1) {
            let first = parts.len() - wildcards;
            parts[first..].fill("*");
            let kinds = [("leaf-", TemplateKind::Leaves), ("parent-", TemplateKind::Parents), ("", TemplateKind::Both)];
            for (word, kind) in kinds {
                let template = format!("{}.auto-queue-creation-v2.{word}template", parts.join("."));
                collect(reader, &template, kind, &mut queue.templates);
            }
        }
    }
}

/// Hadoop parses most template values only when it creates a queue, so none is refused here.
fn collect(reader: &SettingsReader, template: &str, kind: TemplateKind, templates: &mut Vec<Template>) {
    let earlier = templates.len();
    for (property, key) in reader.settings.under(&[PREFIX, template, "."].concat()) {
        if !templates[..earlier].iter().any(|template| template.kind == kind && template.key == key) {
            let text = reader.peek(View::Scheduler, property).text.into_owned();
            templates.push(Template { kind, key: key.to_owned(), value: Sourced::new(text, property) });
        }
    }
}
