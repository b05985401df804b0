//! The flags that describe a node's hardware, which `cgroup` and `simulate` share.

use std::collections::BTreeMap;

use crate::cgroup::{Container, Fault, Host, Node, Site, Version};
use crate::cluster::format;
use crate::document::Node as Document;
use crate::engine::{Allocation, Engine};
use crate::error::{CgroupError, Unreadable};
use crate::hadoop::{MEMORY, VCORES};
use crate::input::ClusterSource;
use crate::render::cgroup::{Answer, Row};

/// No host or container has more cores or vcores.
pub const MOST_CORES: u32 = 1_000_000;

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

/// How many containers there are of each size, on nodes of each count of vcores.
pub type Tally = BTreeMap<(Container, i32), u32>;

pub fn tally(engine: &Engine, one: &Allocation, tally: &mut Tally) {
    let container = Container { memory: one.size[MEMORY], vcores: one.size[VCORES], is_opportunistic: false };
    *tally.entry((container, engine.nodes[one.node].total[VCORES] as i32)).or_default() += 1;
}

/// Makes rows for one site and one kind of host.
pub struct Sheet<'a> {
    pub answer: Answer<'a>,
    pub host: Host,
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
        let own = |host: &Document| {
            let count = |name| host.exactly(&format::HOST)?.optional(name, Document::whole);
            Ok((count("cores")?, count("processors")?))
        };
        let (cores, processors) = document.optional("host", own).map_err(|it| source.located(it))?.unwrap_or_default();
        let host =
            Host { cores: self.host_cores.or(cores), processors: self.host_processors.or(processors), vcores: None };
        if let Some(count) = host.cores.into_iter().chain(host.processors).find(|it| !(1..=MOST_CORES).contains(it)) {
            return Err(CgroupError::HostCores { cores: count, most: MOST_CORES }.into());
        } else if host.cores.zip(host.processors).is_some_and(|(cores, processors)| processors < cores) {
            return Err(CgroupError::FewerProcessors.into());
        }
        let named = document.optional("cgroup", |it| it.read(str::parse)).map_err(|it| source.located(it))?;
        let version = found.or(self.cgroup).or(named).unwrap_or(site.version());
        if self.cgroup.is_some_and(|own| own != version) {
            return Err(CgroupError::OtherVersion(version as u8).into());
        }
        let no_site = (!site.settings.has_site && !source.is_scenario())
            .then(|| "No yarn-site.xml was read, so Hadoop's defaults stand for it; --site names one.".to_owned());
        let answer = Answer {
            source: name.to_owned(),
            site,
            reported_by: None,
            version,
            force: site.force(version),
            container_id: "CONTAINER_ID".to_owned(),
            rows: Vec::new(),
            faults: Vec::new(),
            observed: None,
            remarks: Vec::from_iter(no_site),
        };
        Ok(Sheet { answer, host })
    }
}

impl<'a> Sheet<'a> {
    pub fn node(&self, vcores: Option<i32>) -> Result<Node<'a>, Fault> {
        Node::start(self.answer.site, self.answer.version, Host { vcores, ..self.host })
    }

    pub fn add(&mut self, row: Result<Row<'a>, Fault>) {
        match row {
            Ok(row) => self.answer.rows.push(row),
            Err(fault) if self.answer.faults.contains(&fault) => {}
            Err(fault) => self.answer.faults.push(fault),
        }
    }

    pub fn granted(
        &self,
        container: Container,
        node_vcores: Option<i32>,
        count: Option<u32>,
    ) -> Result<Row<'a>, Fault> {
        let node = self.node(node_vcores)?;
        Ok(Row { written: node.write(container)?, node, asked: None, grant: Vec::new(), count, portion: None })
    }

    pub fn add_tally(&mut self, tally: &Tally) {
        for (&(container, vcores), &count) in tally {
            self.add(self.granted(container, Some(vcores), Some(count).filter(|&count| count > 0)));
        }
    }

    /// Hardware that is not known is asked for, unless a real cgroup has something to say without it.
    pub fn finish(self) -> Result<Answer<'a>, Unreadable> {
        let mut answer = self.answer;
        let lacking =
            answer.faults.iter().find_map(|it| if let Fault::NeedsHost(text) = it { Some(text) } else { None });
        match lacking {
            Some(text) if answer.observed.is_none() => return Err(CgroupError::NeedsHost(text.clone()).into()),
            Some(text) => answer.remarks.push(format!("Nothing is compared: {text}.")),
            None => {}
        }
        answer.faults.retain(|fault| matches!(fault, Fault::Refused { .. }));
        if let Some(first) = answer.rows.first() {
            answer.remarks.extend(first.node.remarks());
            if answer.rows.iter().any(|row| row.node.vcores != first.node.vcores)
                && self.host.cores.or(self.host.processors).is_some()
            {
                answer.remarks.push("The nodes differ in vcores, and the same hardware is taken for all.".to_owned());
            }
        }
        Ok(answer)
    }
}
