use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "ignored-template-capacity",
    severity: Severity::Warning,
    summary: "A managed parent has absolute resources, and its template's capacity is in a form that counts as 0.",
    why: "Under a managed parent with absolute resources, Hadoop 3.1 to 3.3 read only a percentage from the template. \
          Later releases in legacy mode read only absolute resources. With the other form, the ResourceManager starts, \
          but the created leaves have no guarantee. Their applications are rejected, or can wait for ever.",
    example: Example {
        given: &[
            "root.default.capacity=[memory=8192]",
            "root.etl.capacity=[memory=8192]",
            "root.etl.auto-create-child-queue.enabled=true",
        ],
        bad: &["root.etl.leaf-queue-template.capacity=25"],
        good: &["root.etl.leaf-queue-template.capacity=[memory=2048]"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for parent in cx.config.queues.iter().filter(|queue| queue.kind.value == QueueKind::Managed && queue.is_absolute) {
        let [read, ignored] = match cx.config.ignores_percent_template(parent.is_absolute) {
            true => [Mode::Absolute, Mode::Percentage],
            false if !cx.config.profile.has_absolute_templates() => [Mode::Percentage, Mode::Absolute],
            false => continue,
        };
        let capacities = parent.template_shares.iter().map(|share| &share.capacity);
        let capacities: Vec<_> =
            capacities.filter(|it| (it.is_some() || it.in_brackets) && it.mode() == ignored).collect();
        let Some(own) = parent.share(Partition::DEFAULT).filter(|_| !capacities.is_empty()) else { continue };
        let message = format!(
            "the leaves that {} creates get no capacity: Hadoop {} ignores {} in the template of an absolute parent",
            parent.path,
            cx.config.profile,
            ignored.plural()
        );
        let finding = capacities
            .iter()
            .fold(RULE.finding(message), |finding, capacity| finding.at(cx.settings, capacity.origin, "counts as 0"));
        found.push(
            finding
                .at(cx.settings, own.capacity.origin, "the parent's capacity")
                .help(format!("use {} in the template", read.plural()))
                .queue(&parent.path),
        );
    }
}
