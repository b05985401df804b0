use super::prelude::*;
use crate::cgroup::{Host, Node};

pub static RULE: Rule = Rule {
    name: "cpu-share-too-small",
    severity: Severity::Warning,
    summary: "With `strict-resource-usage`, the smallest container gets so little CPU that it fails to start.",
    why: "A NodeManager refuses a quota of less than a hundredth of a core. The finding says how many cores a host \
          needs for the quota to be large enough, and is a note if that is at most 8.",
    example: Example {
        given: &[
            "site yarn.nodemanager.container-executor.class=org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor",
            "site yarn.nodemanager.resource.cpu.enabled=true",
            "site yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage=true",
            "site yarn.nodemanager.resource.percentage-physical-cpu-limit=5",
        ],
        bad: &["site yarn.nodemanager.resource.cpu-vcores=256"],
        good: &["site yarn.nodemanager.resource.cpu-vcores=8"],
    },
    needs: Needs::Queues,
    check,
};

/// Any host has this many cores, and nearly any has the second.
const LEAST_HOSTS: [u32; 2] = [2, 8];
const LARGEST_HOST: u32 = 1024;

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let site = cx.node_site();
    if !site.is_on(&keys::CGROUP_STRICT) || !site.force(site.version()).cpu.is_empty() {
        return;
    }
    let counts_vcores = cx.config.calculator().is_dominant();
    let vcores = if counts_vcores { cx.config.cluster.minimum_allocation[VCORES].max(1) } else { 1 };
    let fails = |&cores: &u32| {
        let node =
            Node::start(site, site.version(), Host { cores: Some(cores), processors: Some(cores), vcores: None });
        node.is_ok_and(|node| node.quota_of(vcores).is_err())
    };
    let Some(most) = (LEAST_HOSTS[0]..=LARGEST_HOST).take_while(fails).last() else { return };
    let hosts =
        if most == LARGEST_HOST { "any host".to_owned() } else { format!("a host with fewer than {} cores", most + 1) };
    let finding = RULE.finding(format!("on {hosts}, a container of {} fails to start", words::count(vcores, "vcore")));
    let labels = [
        (if site.detects_vcores() { &keys::NODE_MULTIPLIER } else { &keys::NODE_VCORES }, "shared among these"),
        (&keys::NODE_CPU_PERCENT, "this much of the host"),
        (&keys::CGROUP_STRICT, "each part is a quota"),
    ];
    let finding =
        labels.into_iter().fold(finding, |finding, (key, text)| finding.at(cx.settings, cx.origin(key), text));
    found.push(
        finding.note_if(most < LEAST_HOSTS[1]).help("give a node fewer vcores, or let YARN use more of the host"),
    );
}
