use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "tenant-setting-unused",
    severity: Severity::Warning,
    summary: "In a tenants file, a setting has no effect.",
    why: "`max_container_memory` and `max_container_vcores` take effect only if both are set. Scheduling across pools \
          needs a pool other than the default.",
    example: Example {
        given: &["tenant max_container_memory: 4g"],
        bad: &[],
        good: &["tenant max_container_vcores: 2"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (queue, tenant) in cx.config.queues.iter().filter_map(|queue| Some((queue, queue.tenant.as_ref()?))) {
        if let [alone] = tenant.container.iter().filter(|limit| limit.value >= 0).collect::<Vec<_>>()[..] {
            let finding = RULE.finding(format!(
                "{} limits only one of a container's vcores and memory, so neither is limited",
                queue.path
            ));
            found.push(
                finding
                    .at(cx.settings, alone.origin, "alone")
                    .help("set both max_container_vcores and max_container_memory"),
            );
        }
        let has_pool = cx
            .config
            .subtree(queue)
            .iter()
            .any(|below| below.tenant.as_ref().is_some_and(|it| it.bound_pool().is_some()));
        for switch in tenant.crossings().into_iter().filter(|switch| switch.value && switch.is_own() && !has_pool) {
            let finding = RULE.finding(format!("{} has no other pool to cross to", queue.path));
            found.push(
                finding
                    .at(cx.settings, switch.origin, "no effect")
                    .help("bind it to a pool with pool or am_pool, or delete this"),
            );
        }
    }
}
