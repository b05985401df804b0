use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "maximum-in-other-form",
    severity: Severity::Warning,
    summary: "A maximum is a percentage while the capacity is absolute, or the reverse.",
    why: "In legacy mode Hadoop ignores that maximum, so the queue has none.",
    example: Example {
        given: &["root.default.capacity=[memory=16Gi,vcores=4]", "root.etl.capacity=[memory=64Gi,vcores=16]"],
        bad: &["root.etl.maximum-capacity=50"],
        good: &["root.etl.maximum-capacity=[memory=128Gi,vcores=32]"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (queue, Share { maximum, capacity, .. }) in
        cx.shares().filter(|(queue, _)| cx.config.cluster.legacy_mode && !queue.is_root())
    {
        let (form, wanted) = match queue.is_absolute {
            true if maximum.percent < 100.0 => (Mode::Percentage, "[memory=…,vcores=…]"),
            false if maximum.resources.is_some() => (Mode::Absolute, "a percentage"),
            _ => continue,
        };
        let message = format!(
            "Hadoop ignores the maximum of {}: it is {}, but the capacity is {}",
            queue.path,
            form.name(),
            capacity.mode().name()
        );
        let finding = RULE.finding(message).at(cx.settings, maximum.origin, "has no effect").at(
            cx.settings,
            capacity.origin,
            "capacity",
        );
        found.push(finding.help(format!("write the maximum as {wanted}")));
    }
}
