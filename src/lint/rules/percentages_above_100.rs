use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "percentages-above-100",
    severity: Severity::Warning,
    summary: "Outside legacy mode, the percentages of siblings add up to more than 100.",
    why: "Hadoop gives the queues their shares in the order in which they are listed, until nothing is left. So 80 and \
          60 become 80 and 20.",
    example: Example { given: &["legacy-queue-mode.enabled=false"], bad: &["root.default.capacity=80"], good: &[] },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    for (parent, Share { label, .. }) in cx.shares().filter(|_| !config.cluster.legacy_mode) {
        let percents = |resource: usize| {
            config.children(parent).filter_map(move |child| {
                let capacity = &child.share(label)?.capacity;
                let Amount::Percent(percent) = capacity.vector.as_ref()?[resource] else { return None };
                Some((child, capacity.origin, percent))
            })
        };
        let sum = |resource| percents(resource).map(|(.., percent)| percent).sum::<f64>();
        let Some(resource) = (0..config.cluster.types.names().len()).find(|&resource| sum(resource) > 100.05) else {
            continue;
        };
        let name = &config.cluster.types.names()[resource];
        let total = decimal(sum(resource), 2);
        let finding = RULE
            .finding(format!(
                "the children of {} ask for {total}% of its {name}, so those listed last get less",
                parent.path
            ))
            .help(format!("take {} points from them", decimal(sum(resource) - 100.0, 2)))
            .queue(&parent.path);
        found.push(percents(resource).fold(finding, |finding, (child, origin, percent)| {
            finding.at(cx.settings, origin, format!("{}: {}%", child.name, decimal(percent, 2)))
        }));
    }
}
