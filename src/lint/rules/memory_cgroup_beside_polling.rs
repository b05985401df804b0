use super::prelude::*;
use crate::cgroup::Fault;

pub static RULE: Rule = Rule {
    name: "memory-cgroup-beside-polling",
    severity: Severity::Warning,
    summary: "Before 3.2, the memory cgroup is on together with the memory checks.",
    why: "The NodeManager does not start. `yarn.nodemanager.pmem-check-enabled` and \
          `yarn.nodemanager.vmem-check-enabled` are both on by default, so switch them off.",
    example: Example {
        given: &[
            "hadoop 2.10",
            "site yarn.nodemanager.container-executor.class=org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor",
            "site yarn.nodemanager.resource.memory.enabled=true",
            "site yarn.nodemanager.vmem-check-enabled=false",
        ],
        bad: &["site yarn.nodemanager.pmem-check-enabled=true"],
        good: &["site yarn.nodemanager.pmem-check-enabled=false"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let site = cx.node_site();
    if let Some(Fault::Refused { message, help, keys }) =
        site.memory_beside_polling().filter(|_| site.has_linux_executor())
    {
        let finding =
            keys.iter().fold(RULE.finding(message), |finding, key| finding.at(cx.settings, cx.origin(key), "on"));
        found.push(finding.help(help));
    }
}
