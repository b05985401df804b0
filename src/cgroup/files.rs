//! The files that a NodeManager writes, with its exact values.

use super::quota::{LEAST_CORES, Quota};
use super::{Fault, File, Node, Step, Version, cores};
use crate::diagnostic::words::{count, decimal};
use crate::hadoop::{Key, keys};

/// Where a host has its cgroups unless the site says otherwise.
const USUAL_MOUNT: &str = "/sys/fs/cgroup";

/// As it was granted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Container {
    /// In MB; 0 where it is not known.
    pub memory: i64,
    pub vcores: i64,
    pub is_opportunistic: bool,
}

/// One container's cgroup.
pub struct Written {
    pub container: Container,
    pub cpu: Vec<File>,
    /// What the memory cgroup has, or would have once it is switched on.
    pub memory: Vec<File>,
    pub writes_memory: bool,
    pub steps: Vec<Step>,
    /// As the kernel keeps it.
    pub(super) weight: i64,
    pub(super) quota: Option<Quota>,
    /// In MB.
    pub(super) soft_limit: i64,
}

impl Written {
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.cpu.iter().chain(self.memory.iter().filter(|_| self.writes_memory))
    }
}

impl Node<'_> {
    pub fn parent_files(&self) -> Vec<File> {
        self.quota.map_or_else(Vec::new, |quota| self.version.quota_files(quota))
    }

    /// The key that says where cgroups are mounted, if one does.
    pub fn mount_key(&self) -> Option<&'static Key> {
        let all =
            [&keys::CGROUP_V2_MOUNT, &keys::CGROUP_MOUNT].into_iter().skip(usize::from(self.version == Version::One));
        all.into_iter().find(|key| !self.site.text(key).is_empty())
    }

    /// The directory of YARN's parent cgroup for `cpu` or `memory`.
    pub fn directory(&self, controller: &str) -> String {
        let mount = self.mount_key().map_or(USUAL_MOUNT.to_owned(), |key| self.site.text(key));
        let controller = if self.version == Version::One { controller } else { "" };
        let hierarchy = self.site.text(&keys::CGROUP_HIERARCHY);
        let parts = [controller, hierarchy.trim_matches('/')].into_iter().filter(|part| !part.is_empty());
        parts.fold(mount.trim_end_matches('/').to_owned(), |path, part| path + "/" + part)
    }

    pub fn write(&self, container: Container) -> Result<Written, Fault> {
        let (name, each) = self.version.weight();
        let (least, most) = self.version.weights();
        let is_demoted = container.is_opportunistic && self.site.profile.demotes_opportunistic_containers();
        let (weight, how) = match each * container.vcores {
            _ if is_demoted => (least, "the least, for an opportunistic container".to_owned()),
            weight if weight > most && self.version == Version::Two => (most, "the most".to_owned()),
            weight => (weight, format!("{each} × {}", count(container.vcores, "vcore"))),
        };
        let mut written = Written {
            container,
            cpu: vec![(name, weight.to_string())],
            memory: Vec::new(),
            writes_memory: self.site.is_on(&keys::CGROUP_MEMORY) && self.site.is_on(&keys::CGROUP_ENFORCED),
            steps: vec![Step::new(format!("{name} = {weight}: {how}"), &[])],
            weight: weight.clamp(least, most),
            quota: None,
            soft_limit: 0,
        };
        let (quota, text) = self.quota_of(container.vcores)?;
        written.cpu.extend(quota.into_iter().flat_map(|quota| self.version.quota_files(quota)));
        written.steps.push(Step::new(text, &[&keys::CGROUP_STRICT]));
        written.quota = quota;
        match self.add_memory(&mut written, is_demoted) {
            Err(fault) if self.site.is_on(&keys::CGROUP_MEMORY) => Err(fault),
            _ => Ok(written),
        }
    }

    /// A container's quota, and the sentence that works it out.
    pub fn quota_of(&self, vcores: i64) -> Result<(Option<Quota>, String), Fault> {
        if !self.site.is_on(&keys::CGROUP_STRICT) {
            return Ok((None, "A container has no quota of its own, since usage is not strict".to_owned()));
        } else if vcores == i64::from(self.vcores) {
            return Ok((None, "A container with all the node's vcores has no quota of its own".to_owned()));
        }
        let all = self.cores("usage is strict")?;
        let own = vcores as f32 * all / self.vcores as f32;
        let sum =
            format!("{vcores} of {} × {} = {}", count(self.vcores, "vcore"), cores(all.into()), cores(own.into()));
        let quota = Quota::of(own).ok_or_else(|| {
            let help = "ask for more vcores, give the node fewer, or let YARN use more of the host";
            let message =
                format!("the container fails to start: {sum}, and a NodeManager refuses less than {LEAST_CORES}");
            Fault::refused(message, help, &[&keys::CGROUP_STRICT, &keys::NODE_VCORES, &keys::NODE_CPU_PERCENT])
        })?;
        let form = quota.time.map_or("which is too large to be written, so there is none".to_owned(), |time| {
            format!("written as {time} µs in every {}", quota.period)
        });
        Ok((Some(quota), format!("Quota = {sum}, {form}")))
    }

    fn add_memory(&self, written: &mut Written, is_demoted: bool) -> Result<(), Fault> {
        let percent = self.site.soft_percent()?;
        let memory = written.container.memory;
        let [hard, soft] = self.version.memory_files();
        let swappiness = (self.version == Version::One).then(|| self.site.swappiness()).transpose()?;
        written.soft_limit = if is_demoted { 0 } else { (memory as f32 * (percent / 100.0)) as i64 };
        written.memory = vec![(hard, format!("{memory}M")), (soft, format!("{}M", written.soft_limit))];
        written
            .memory
            .extend(swappiness.map(|own| ("memory.swappiness", if is_demoted { 100 } else { own }.to_string())));
        let keys = [&keys::CGROUP_SOFT_PERCENT, &keys::CGROUP_SWAPPINESS];
        if memory == 0 {
            return Ok(());
        }
        written.steps.push(if is_demoted {
            Step::new(format!("{soft} = 0, for an opportunistic container"), &[])
        } else {
            Step::new(
                format!(
                    "{soft} = {}% of {memory} MB = {} MB, rounded down",
                    decimal(percent.into(), 3),
                    written.soft_limit
                ),
                &keys[..1 + usize::from(swappiness.is_some())],
            )
        });
        Ok(())
    }
}
