use super::prelude::*;
use crate::queues::{Overridden, TemplateKind};

pub static RULE: Rule = Rule {
    name: "ignored-created-setting",
    severity: Severity::Warning,
    summary: "A setting is on the path of an auto-created leaf, which does not read it.",
    why: "Before Hadoop 3.4, a managed parent's leaf takes all its settings from the template. From 3.4, the template \
          wins for each key that it sets, and in legacy mode the capacities still come only from the template. A \
          flexible parent's leaf takes its ACLs from the template if the template has them. If `user-limit-factor` or \
          `maximum-am-resource-percent` is set on the path of such a leaf, Hadoop uses neither that value nor the \
          template's.",
    example: Example {
        given: &[
            "root.etl.auto-create-child-queue.enabled=true",
            "root.etl.leaf-queue-template.capacity=25",
            "root.etl.leaf-queue-template.user-limit-factor=2",
        ],
        bad: &["root.etl.nightly.user-limit-factor=4"],
        good: &[],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let ignored = cx.written.iter().filter(|written| written.is_set()).filter_map(|written| {
        let Meaning::ForCreated(path, QueueKey { template: None, .. }) = written.meaning else { return None };
        let parent =
            cx.config.owner(&written.property.name).filter(|owner| owner.creates_queues() && !path.contains('*'))?;
        let key = cx.name(written.id).strip_prefix(path)?.strip_prefix('.')?;
        Some(((parent.id, path, cx.config.overridden(parent, TemplateKind::Leaves, key)?), written.id))
    });
    for ((parent, path, overridden), keys) in grouped(ignored) {
        let parent = &cx.config[parent].path;
        let (fault, help) = match overridden {
            Overridden::TemplateAlone => {
                (format!("{path} takes this from the template of {parent} alone"), ALL_OR_LISTED)
            }
            Overridden::ByTemplate => (format!("the template of {parent} overrides it"), ALL_OR_LISTED),
            Overridden::ByDefault => (
                format!("once created, {path} has no such limit, even if the template sets one"),
                "delete it and set it in the template, or list the queue under its parent",
            ),
        };
        let names = words::list(keys.iter().map(|&key| cx.name(key)), "and");
        let finding =
            RULE.finding(format!("Hadoop {} ignores {names}: {fault}", cx.config.profile)).help(help).queue(parent);
        found.push(keys.iter().fold(finding, |finding, &key| finding.at_name(cx.settings, key, "has no effect")));
    }
}

const ALL_OR_LISTED: &str = "delete it, and change the template for all created leaves or list a queue of its own";
