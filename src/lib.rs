//! Tells what Hadoop YARN will do with a `capacity-scheduler.xml`, before Hadoop sees it.
//!
//! ```
//! let report = capsched::check("fixtures/refused", capsched::Release::V3_4)?;
//! assert!(!report.loads);
//! assert_eq!(report.findings[0].rule, "capacity-sum");
//! # Ok::<(), capsched::Error>(())
//! ```
//!
//! Only the items documented here are stable. The library never prints, exits or reads the clock.

// Each module depends only on those above it.
#[doc(hidden)]
pub mod diagnostic;

#[doc(hidden)]
pub mod algorithms;

#[doc(hidden)]
pub mod document;

#[doc(hidden)]
pub mod hadoop;

#[doc(hidden)]
pub mod error;

#[doc(hidden)]
pub mod settings;

#[doc(hidden)]
pub mod queues;

#[doc(hidden)]
pub mod wording;

#[doc(hidden)]
pub mod cluster;

#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod forms;

#[doc(hidden)]
pub mod cgroup;

#[doc(hidden)]
pub mod lint;

#[doc(hidden)]
pub mod plan;

#[doc(hidden)]
pub mod edit;

#[doc(hidden)]
pub mod explain;

#[doc(hidden)]
pub mod expect;

#[doc(hidden)]
pub mod usage;

#[doc(hidden)]
pub mod recommend;

#[doc(hidden)]
pub mod input;

#[doc(hidden)]
pub mod render;

#[doc(hidden)]
pub mod cli;

use std::path::Path;

#[doc(inline)]
pub use {diagnostic::Severity, hadoop::Release, hadoop::UnknownRelease, render::Located as Finding};

/// The verdict on one configuration under one release.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Whether a ResourceManager would start on it.
    pub loads: bool,
    /// Every cause of a refusal, then the warnings and notes.
    pub findings: Vec<Finding>,
}

/// No verdict could be reached: a file would not open, or the input passes a stated limit.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(error::Unreadable);

/// Checks an XML file with the site files beside it, a conf directory or a scenario.
///
/// The nearest `capsched.toml` applies, except for its release and its baseline.
///
/// # Errors
///
/// Only when there is no verdict. A file that Hadoop would refuse, malformed XML included, gives a [`Report`].
pub fn check(path: impl AsRef<Path>, release: Release) -> Result<Report, Error> {
    let judge = || {
        let named = hadoop::NamedRelease { name: release.name(), release, is_stand_in: false };
        let options = input::Options { releases: vec![named], ..input::Options::default() };
        let source = input::ClusterSource::new(path.as_ref(), &options, &mut std::io::empty())?;
        let input = source.input()?;
        let project = &source.project;
        let mut verdicts = lint::judge(input.review(&project.section.policy, &project.selection()), &[release])?;
        input.qualify(&mut verdicts[0].refusals);
        Ok((input, verdicts))
    };
    let (input, verdicts) = judge().map_err(Error)?;
    let findings = verdicts
        .iter()
        .flat_map(lint::Verdict::findings)
        .map(|finding| Finding::new(finding, &input.settings.sources, &input.name));
    Ok(Report { loads: verdicts.iter().all(lint::Verdict::loads), findings: findings.collect() })
}
