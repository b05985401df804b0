//! The verdict on one configuration: Hadoop's refusals, and what it accepts but should not.

pub mod rules;

use crate::diagnostic::{Finding, Severity};
use crate::hadoop::Release;
use crate::queues::{self, Config, Sizing};
use crate::settings::{Settings, Unreadable};

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    check: fn(&Context, &mut Vec<Finding>),
}

impl Rule {
    fn finding(&self, message: impl Into<String>) -> Finding {
        Finding::new(self.name, self.severity, message)
    }
}

/// What a rule looks at.
struct Context<'a> {
    settings: &'a Settings,
    config: &'a Config,
    /// Shares, whatever the nodes.
    nominal: &'a Sizing,
}

#[derive(Debug)]
pub struct Verdict {
    pub release: Release,
    pub loads: bool,
    pub queues: usize,
    /// Errors first, and each severity in the order of the files.
    pub findings: Vec<Finding>,
    /// Variables that had no value in a setting that Hadoop reads.
    pub unresolved: Vec<String>,
}

pub fn judge(settings: &Settings, release: Release) -> Result<Verdict, Unreadable> {
    let loaded = queues::load(settings, release)?;
    let (loads, unresolved) = (loaded.refusals.is_empty(), loaded.unresolved_names());
    let mut findings = loaded.refusals;
    if let Some(config) = &loaded.config {
        let context = Context { settings, config, nominal: &Sizing::nominal(config) };
        rules::ALL.iter().for_each(|rule| (rule.check)(&context, &mut findings));
    }
    findings.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.place()));
    Ok(Verdict { release, loads, queues: loaded.config.map_or(0, |config| config.queues.len()), findings, unresolved })
}
