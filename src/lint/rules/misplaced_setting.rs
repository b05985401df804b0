use super::prelude::*;
use crate::hadoop;

pub static RULE: Rule = Rule {
    name: "misplaced-setting",
    severity: Severity::Warning,
    summary: "A setting is on a kind of queue that does not read it.",
    why: "Children do not inherit a parent's user limits, application limits or `maximum-am-resource-percent`. A \
          setting for parents does nothing on a leaf, a template does nothing until auto-creation is switched on, and \
          root's capacity is always 100. A value that is in effect anyway is not reported.",
    example: Example {
        given: &["root.etl.queues=daily,hourly", "root.etl.daily.capacity=50", "root.etl.hourly.capacity=50"],
        bad: &["root.etl.user-limit-factor=2"],
        good: &["root.etl.daily.user-limit-factor=2"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let misplaced = cx.written.iter().filter(|written| written.is_set()).filter_map(|written| {
        let Meaning::OnQueue(queue, on) = written.meaning else { return None };
        if on.template.is_none() && on.key.kind == hadoop::ValueKind::Capacity && !queue.is_root() {
            return None;
        }
        let (fault, help) = fault(cx, queue, on, &cx.text(written.id))
            .filter(|_| cx.config.profile.has_key(on.template.unwrap_or(on.key)))?;
        Some(((queue.id, fault, help), written.id))
    });
    for ((queue, fault, help), keys) in grouped(misplaced) {
        let names = words::list(keys.iter().map(|&key| cx.name(key)), "and");
        let finding = RULE.finding(format!("Hadoop ignores {names}: {fault}")).help(help).queue(&cx.config[queue].path);
        found.push(keys.iter().fold(finding, |finding, &key| finding.at_name(cx.settings, key, "has no effect")));
    }
}

fn fault(cx: &Context, queue: &Queue, on: QueueKey, text: &str) -> Option<(String, String)> {
    let key = on.key;
    let path = &queue.path;
    let kind = queue.kind.value;
    let is_on = |switch: &Key| match switch.name {
        name if name == keys::MANAGED.name => kind == QueueKind::Managed,
        name if name == keys::FLEXIBLE.name => queue.flexible.value,
        _ => kind == QueueKind::Plan,
    };
    let switch = on.template.or(match key.name {
        _ if key.is_default(text) => None,
        _ if keys::PLAN.iter().any(|plan| plan.name == key.name) => Some(&keys::RESERVABLE),
        name if key.scope == Scope::Parent && name.starts_with("auto-create") => Some(&keys::MANAGED),
        name if key.scope == Scope::Parent && name.starts_with("auto-queue") => Some(&keys::FLEXIBLE),
        _ => None,
    });
    match (switch, key.scope) {
        (Some(switch), _) if is_on(switch) || cx.is_misspelt(&switch.on(path)) => None,
        (Some(switch), _) => Some((
            format!("{} is not on for {path}", switch.name),
            format!("set {} to true, or delete it", switch.on(path)),
        )),
        (_, Scope::Leaf) if !queue.is_leaf() && kind != QueueKind::Plan && !holds_below(cx, queue, on, text) => {
            let help = if queue.creates_queues() {
                "set it in the template for new leaves"
            } else {
                "set it on each leaf below"
            };
            Some((format!("{path} is a parent, and leaves do not inherit this"), help.to_owned()))
        }
        (_, Scope::Parent) if queue.is_leaf() && !key.is_default(text) => {
            Some((format!("{path} is a leaf"), "set it on the parent".to_owned()))
        }
        _ if queue.is_root()
            && key.name == keys::CAPACITY.name
            && on.label.is_default()
            && java::float(text).is_some_and(|percent| percent != 100.0) =>
        {
            Some(("root always has the whole cluster".to_owned(), "delete it".to_owned()))
        }
        _ => None,
    }
}

/// Whether every leaf below has this value anyway or sets its own, as where a tool writes each key on each queue.
fn holds_below(cx: &Context, parent: &Queue, on: QueueKey, text: &str) -> bool {
    let wider = cx.global(on.key).filter(|_| cx.config.profile.is_scheduler_wide(on.key));
    let is_usual =
        wider.map_or(on.key.is_default(text) || text.trim() == "*", |wider| on.key.means_the_same(&wider.value, text));
    let sets_its_own =
        |leaf: &Queue| cx.settings.find(View::Scheduler, &on.key.on_partition(&leaf.path, on.label)).is_some();
    is_usual
        || !parent.creates_queues()
            && cx.config.subtree(parent).iter().filter(|queue| queue.is_leaf()).all(sets_its_own)
}
