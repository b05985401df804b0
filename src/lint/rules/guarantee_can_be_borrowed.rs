use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "guarantee-can-be-borrowed",
    severity: Severity::Note,
    summary: "Queues can borrow each other's guarantees, and preemption is off.",
    why: "A queue then gets its guarantee back only as the borrower's containers end.",
    example: Example {
        given: &[],
        bad: &["site yarn.resourcemanager.scheduler.monitor.enable=false"],
        good: &["site yarn.resourcemanager.scheduler.monitor.enable=true"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let switch = cx.config.cluster.preemption;
    let key = &keys::MONITOR;
    let can_borrow = |leaf: &&Queue| {
        cx.nominal.part(leaf, Partition::DEFAULT).maximum[MEMORY]
            > cx.nominal.part(leaf, Partition::DEFAULT).guaranteed[MEMORY].saturating_mul(101) / 100
    };
    if let Some(leaf) = cx.leaves().find(can_borrow).filter(|_| !switch.value && cx.leaves().count() > 1) {
        let finding = RULE
            .finding(format!("{} can borrow other queues' guarantees, and with preemption off they must wait for its containers to end", leaf.path))
            .at_listing(cx.settings, cx.config, leaf, "can borrow")
            .at(cx.settings, switch.origin, "off")
            .help(format!("set {} to true, or lower the maximums", key.name));
        found.push(cx.resting_on(Finding { property: Some(key.global()), ..finding }, switch.origin, key));
    }
}
