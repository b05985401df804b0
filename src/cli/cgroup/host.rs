//! The flags that describe a node's hardware, which `cgroup` and `simulate` share.

use crate::cgroup::{Host, Sheet, Site, Version};
use crate::error::{CgroupError, Unreadable};
use crate::input::ClusterSource;

#[derive(clap::Args)]
#[group(id = "hardware")]
#[command(next_help_heading = "Host")]
pub struct HostFlags {
    /// A node's physical cores: sockets times cores per socket in lscpu
    #[arg(long, value_name = "N")]
    host_cores: Option<u32>,
    /// A node's logical processors, as nproc --all prints
    #[arg(long, value_name = "N")]
    host_processors: Option<u32>,
    /// 1 or 2 [default: yarn-site.xml's]
    #[arg(long, value_name = "VERSION")]
    cgroup: Option<Version>,
}

impl HostFlags {
    /// The flags beat a scenario's `host` and `cgroup`. `found` is the version of a real directory.
    pub fn sheet<'a>(
        &self,
        source: &ClusterSource,
        name: &str,
        site: Site<'a>,
        found: Option<Version>,
    ) -> Result<Sheet<'a>, Unreadable> {
        let document = source.document();
        let own = Host::of_scenario(document).map_err(|fault| source.located(fault))?;
        let host = Host {
            cores: self.host_cores.or(own.cores),
            processors: self.host_processors.or(own.processors),
            vcores: None,
        }
        .checked()?;
        let named = Version::of_scenario(document).map_err(|fault| source.located(fault))?;
        let version = found.or(self.cgroup).or(named).unwrap_or(site.version());
        if self.cgroup.is_some_and(|own| own != version) {
            return Err(CgroupError::OtherVersion(version as u8).into());
        }
        let mut sheet = Sheet::new(name, site, version, host);
        if !site.settings.has_site && !source.is_scenario() {
            sheet
                .answer
                .remarks
                .push("No yarn-site.xml was read, so Hadoop's defaults stand for it; --site names one.".to_owned());
        }
        Ok(sheet)
    }
}
