//! Hosts, containers and directories for which no cgroup values can be given.

use std::path::PathBuf;

use crate::diagnostic::words::count;

/// This is no refusal of Hadoop's, which `cgroup` reports as its answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CgroupError {
    #[error("name a container: --vcores 2 --memory 4g, --app ID or --observed DIR")]
    NoContainer,
    #[error(
        "there is no capacity-scheduler.xml to say what is granted; put it beside yarn-site.xml, or pass --granted"
    )]
    NoScheduler,
    #[error("--vcores and --memory must list as many sizes as each other, or one for all")]
    UnevenLists,
    #[error("a container has from 1 to {most} vcores, not {vcores}")]
    Vcores { vcores: i64, most: u32 },
    #[error("a container has from 1 to {most} MB, not {memory}")]
    Memory { memory: i64, most: i32 },
    #[error("a host has from 1 to {most} cores and processors, not {cores}")]
    HostCores { cores: u32, most: u32 },
    #[error("a host has no fewer logical processors than cores; are the two swapped?")]
    FewerProcessors,
    #[error(transparent)]
    NeedsHost(NeedsHost),
    #[error("the nodes differ in vcores; name the one that is shared, as in --nodes 1x64g:16")]
    UnequalNodes,
    #[error("that is {}, and the node has {vcores}, so the scheduler would not place them together", count(.held, "vcore"))]
    Overbooked { held: i64, vcores: i32 },
    #[error("{file} has no applications; with --app, name a scenario or a URL")]
    NoApps { file: String },
    #[error("{app} has no container to show; its sizes are hidden, so ask as its owner, with --user-name or kinit")]
    HiddenApp { app: String },
    #[error("{app} has no container to show; save the reply of /ws/v1/cluster/nodes too")]
    NodesUnseen { app: String },
    #[error("{app} has no container to show; it is {state}")]
    IdleApp { app: String, state: String },
    #[error("{app} has no container to show; capsched explain says why")]
    NothingGranted { app: String },
    #[error(
        "{directory} has neither cpu.shares nor cpu.weight; name a container's directory, such as /sys/fs/cgroup/cpu/hadoop-yarn/container_…"
    )]
    NotACgroup { directory: String },
    #[error("{file} in {directory} is not as the kernel writes it; copy it again with cat")]
    Garbled { file: String, directory: PathBuf },
    #[error("the directory is of cgroup v{0}; leave --cgroup out")]
    OtherVersion(u8),
}

/// The answer turns on hardware that was not given. `since` says why.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NeedsHost {
    #[error("{since}, so the answer depends on the host's physical cores; give them with --host-cores")]
    Cores { since: String },
    #[error(
        "{since}, so the answer depends on the host's logical processors, which this site counts as cores; give them with --host-processors"
    )]
    Processors { since: String },
}
