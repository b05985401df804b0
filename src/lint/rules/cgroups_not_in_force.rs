use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "cgroups-not-in-force",
    severity: Severity::Warning,
    summary: "`strict-resource-usage` or a cgroup is switched on, but the NodeManagers do not use that cgroup.",
    why: "Only `LinuxContainerExecutor` uses cgroups. For CPU it also needs `CgroupsLCEResourcesHandler` or \
          `yarn.nodemanager.resource.cpu.enabled`. Without those, no cgroup limits the containers.",
    example: Example {
        given: &[
            "site yarn.nodemanager.container-executor.class=org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor",
            "site yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage=true",
        ],
        bad: &["site yarn.nodemanager.resource.cpu.enabled=false"],
        good: &["site yarn.nodemanager.resource.cpu.enabled=true"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let site = cx.node_site();
    let mut lacking = site.force(site.version()).cpu;
    let switches =
        [&keys::CGROUP_STRICT, &keys::CGROUP_CPU, &keys::CGROUP_MEMORY].into_iter().filter(|key| site.is_on(key));
    let switches: Vec<&Key> = switches.chain(site.names_cgroups_handler().then_some(&keys::CGROUP_HANDLER)).collect();
    lacking.retain(|(key, _)| {
        if key.name == keys::EXECUTOR.name {
            site.foreign_executor().is_none() && !cx.is_misspelt(key.name)
        } else {
            site.is_on(&keys::CGROUP_STRICT) && !cx.is_attempted(key)
        }
    });
    let Some(first) = switches.first().filter(|_| !lacking.is_empty()) else { return };
    let finding = RULE.finding(format!("{} has no effect, since that cgroup is not in force", first.name));
    let finding = switches.iter().fold(finding, |finding, key| finding.at(cx.settings, cx.origin(key), "no effect"));
    let finding =
        lacking.iter().fold(finding, |finding, (key, _)| finding.at(cx.settings, cx.origin(key), "leaves it off"));
    let all = words::list(lacking.iter().map(|(key, value)| format!("{} to {value}", key.name)), "and");
    found.push(finding.help(format!("set {all}, or delete this")));
}
