use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "no-reservable-queue",
    severity: Severity::Note,
    summary: "The reservation system is on, but no queue is reservable.",
    why: "The reservation system is for booking containers ahead of time. Some guides confuse it with reserving a node \
          for a large container, which the scheduler always does, and which needs no setting.",
    example: Example {
        given: &["site yarn.resourcemanager.reservation-system.enable=true"],
        bad: &[],
        good: &["root.etl.reservable=true"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let switch = cx.config.cluster.reservations;
    if switch.value && !cx.config.has_plans() {
        let finding =
            RULE.finding("the reservation system is on, but no queue is reservable, so nothing can be booked");
        let help = "delete this: nodes are reserved for large containers without it; or set reservable on a leaf";
        found.push(finding.at(cx.settings, switch.origin, "only for booking ahead of time").help(help));
    }
}
