//! A running cluster: its ResourceManager, or replies that were saved from it.

mod address;
mod host;
mod http;
mod manager;
mod watch;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use address::Address;
use host::scheduler_file;
pub use host::urls_of_host;
pub use manager::{Detail, Unanswered};
pub use watch::Watcher;

use super::{Options, SCHEDULER_FILE, ScenarioFile, files};
use crate::algorithms::sort;
use crate::cluster::rest::{ClusterReport, ReplyKind};
use crate::error::{ClusterError, Unreadable};
use crate::hadoop::Release;
use crate::settings::Settings;

/// How to ask a ResourceManager.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub user_name: Option<String>,
    pub ca_cert: Option<PathBuf>,
    /// Has the login and the password for a gateway.
    pub netrc_file: Option<PathBuf>,
    pub seconds: Option<u32>,
}

pub fn is_url(path: &Path) -> bool {
    path.to_str()
        .and_then(|text| text.split_once("://"))
        .is_some_and(|(scheme, _)| scheme.chars().all(|c| c.is_ascii_alphabetic()))
}

/// Whether an argument is an address with a user in it, with or without a scheme. A password may have any character.
pub fn holds_password(argument: &str) -> bool {
    let value = argument.strip_prefix("--").and_then(|flag| flag.split_once('=')).map_or(argument, |(_, value)| value);
    let Some((user, host)) = value.rsplit_once('@').filter(|_| !Path::new(value).exists()) else { return false };
    let port = host.split('/').next().and_then(|host| host.rsplit_once(':')?.1.parse::<u16>().ok());
    match user.split_once("://").filter(|_| is_url(Path::new(value))) {
        // After a host and a path, an at sign is the page's own, as in a query for a Kerberos principal.
        Some((_, rest)) => {
            rest.split_once('/')
                .is_none_or(|(first, _)| first.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err()))
                || port.is_some()
        }
        None => port.is_some() && user.split_once(':').is_some_and(|(name, _)| !name.contains('=')),
    }
}

/// `None` unless the file begins as a reply does.
fn kind_of(path: &Path) -> Option<ReplyKind> {
    const START: usize = 1024;
    let mut start = Vec::with_capacity(START);
    std::fs::File::open(Some(path).filter(|path| path.is_file())?)
        .and_then(|file| file.take(START as u64).read_to_end(&mut start))
        .ok()?;
    ReplyKind::of(&start)
}

/// The files of a directory of saved replies, or the one file; none if `path` is something else.
fn saved(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        // A reply of settings alone is one of the forms, which has lines to point to.
        return Vec::from_iter(kind_of(path).filter(|&kind| kind != ReplyKind::Settings).map(|_| path.to_owned()));
    };
    if path.join(SCHEDULER_FILE).exists() {
        return Vec::new();
    }
    let is_hidden = |file: &Path| file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut all: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|file| file.is_file() && !is_hidden(file)).collect();
    sort::by(&mut all, Ord::cmp);
    if all.iter().any(|file| kind_of(file).is_some()) { all } else { Vec::new() }
}

pub fn is_cluster(path: &Path) -> bool {
    is_url(path) || !saved(path).is_empty()
}

/// `None` where `path` is neither a URL nor saved replies. `app` is wanted even if it has finished.
pub fn report(path: &Path, access: &Access, app: Option<&str>) -> Result<Option<ClusterReport>, Unreadable> {
    if is_url(path) {
        return manager::ask(&path.to_string_lossy(), access, app).map(Some);
    }
    let all = saved(path);
    let mut report = ClusterReport::new(&path.display().to_string());
    for file in &all {
        // Notes and error pages may lie beside the replies.
        match report.add(&files::read(file)?.bytes) {
            Err(why) if kind_of(file).is_some() => {
                return Err(Unreadable::unusable(file.display(), why));
            }
            _ => {}
        }
    }
    Ok((!all.is_empty()).then_some(report))
}

/// Asks each of a pair in turn, until one answers. Saved replies stand for a cluster that does not change.
pub fn poll(sources: &[PathBuf], access: &Access, detail: Detail) -> Result<ClusterReport, Unanswered> {
    let for_good = |why| Unanswered { why, may_pass: false };
    let mut faults = Vec::new();
    for source in sources {
        if !is_url(source) {
            let neither = || ClusterError::NotAUrl { path: source.clone() }.into();
            return report(source, access, None).and_then(|saved| saved.ok_or_else(neither)).map_err(for_good);
        }
        match manager::poll(&source.to_string_lossy(), access, detail) {
            Err(Unanswered { why, may_pass: true }) => faults.push(why),
            outcome => return outcome,
        }
    }

    Err(Unanswered { why: ClusterError::NoneAnswers(faults).into(), may_pass: true })
}

/// Asks each of a host's ResourceManagers, until one answers. With the report comes the configuration, if the host has it.
pub fn report_from_host(
    conf: Option<&PathBuf>,
    options: &Options,
    app: Option<&str>,
) -> Result<(ClusterReport, Option<PathBuf>), Unreadable> {
    report_from_any(urls_of_host(conf, options)?, conf, options, app)
}

/// As [`report_from_host`], where the operator has not asked for the cluster, so that no default address is tried.
pub fn report_from_named_host(
    conf: &PathBuf,
    options: &Options,
    app: &str,
) -> Result<(ClusterReport, Option<PathBuf>), Unreadable> {
    report_from_any(host::named_urls_of_host(conf, options)?, Some(conf), options, Some(app))
}

fn report_from_any(
    urls: Vec<String>,
    conf: Option<&PathBuf>,
    options: &Options,
    app: Option<&str>,
) -> Result<(ClusterReport, Option<PathBuf>), Unreadable> {
    let mut faults = Vec::new();
    for url in urls {
        match manager::ask(&url, &options.access, app) {
            Ok(report) => return Ok((report, conf.map(|conf| scheduler_file(conf)).filter(|config| config.exists()))),
            Err(fault) => faults.push(fault),
        }
    }

    Err(ClusterError::NoneAnswers(faults).into())
}

/// The release that a report is read as, unless the operator names one.
pub fn release(report: &ClusterReport, named: Option<Release>) -> Release {
    named.or(report.release().map(|own| own.release)).unwrap_or_default()
}

pub fn scenario(
    report: &ClusterReport,
    file: Option<&Settings>,
    named: Option<Release>,
) -> Result<Rc<ScenarioFile>, Unreadable> {
    ScenarioFile::of(&report.name, &report.snapshot(file, release(report, named))?)
}
