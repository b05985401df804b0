use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "other-scheduler",
    severity: Severity::Warning,
    summary: "`yarn-site.xml` chooses another scheduler.",
    why: "The ResourceManager then never reads this file. A class that Hadoop does not ship may extend the Capacity Scheduler, and is a note.",
    example: Example {
        given: &[],
        bad: &[
            "site yarn.resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
        ],
        good: &[
            "site yarn.resourcemanager.scheduler.class=org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler",
        ],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let other = cx
        .global(&keys::SCHEDULER_CLASS)
        .filter(|class| !class.value.contains("CapacityScheduler") && !class.value.contains("${"));
    found.extend(other.map(|class| {
        let name = classes::simple_name(&class.value);
        let is_hadoops = ["FairScheduler", "FifoScheduler"].contains(&name);
        RULE.finding(format!(
            "the ResourceManager runs {name}, which {} not read this file",
            if is_hadoops { "does" } else { "may" }
        ))
        .note_if(!is_hadoops)
        .at(cx.settings, class.origin, "another scheduler")
        .help("delete that setting to use the Capacity Scheduler, or else leave this file out of the check")
    }));
}
