use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "reservations-off",
    severity: Severity::Warning,
    summary: "A queue is reservable, but the reservation system is off.",
    why: "Nothing can be booked. Without a `yarn-site.xml` this is a note.",
    example: Example {
        given: &["root.etl.reservable=true"],
        bad: &["site yarn.resourcemanager.reservation-system.enable=false"],
        good: &["site yarn.resourcemanager.reservation-system.enable=true"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let switch = cx.config.cluster.reservations;
    let key = &keys::RESERVATIONS;
    let plans: Vec<&Queue> = cx.config.plans().collect();
    if !plans.is_empty() && !switch.value && !cx.is_attempted(key) {
        let paths = words::list(plans.iter().map(|plan| &plan.path), "or");
        let finding = RULE.finding(format!("nothing can be booked in {paths}, since {} is off", key.name));
        let finding =
            plans.iter().fold(finding, |finding, plan| finding.at(cx.settings, plan.kind.origin, "reservable"));
        let finding = finding
            .at(cx.settings, switch.origin, "off")
            .help("set that to true in yarn-site.xml, or delete reservable");
        found.push(cx.resting_on(finding, switch.origin, key));
    }
}
