//! `capsched init`.

use std::path::PathBuf;

use super::releases::{listed, modelled};
use super::{Console, Exit, check};
use crate::error::{PathError, Unreadable};
use crate::hadoop::{NamedRelease, Release};
use crate::input::{self, Over, PROJECT_FILE, Survey};
use crate::lint::baseline::Baseline;
use crate::render::init::Outline;

#[derive(clap::Args)]
pub struct Flags {
    /// The top of the repository
    #[arg(default_value = ".")]
    directory: PathBuf,
    /// The release that the clusters run [default: 3.4, or else the newest that loads the file]
    #[arg(long, value_name = "RELEASE")]
    hadoop: Option<NamedRelease>,
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let directory = &flags.directory;
    let file = input::join(&flags.directory, PROJECT_FILE);
    if file.exists() {
        return Err(PathError::ProjectExists { file }.into());
    }
    listed(flags.hadoop.as_slice())?;
    let chosen = flags.hadoop.as_ref().map(|named| modelled(named, console));
    let usual = chosen.unwrap_or_default();
    let releases: Vec<Release> =
        [usual].into_iter().chain(Release::ALL.into_iter().rev().filter(|_| chosen.is_none())).collect();
    let survey = Survey::of(directory)?;
    if survey.clusters.is_empty() && survey.doubts.is_empty() {
        return Err(PathError::NoClusterInAnyForm { directory: directory.clone() }.into());
    }
    let releases = survey.clusters.iter().map(|cluster| cluster.first_to_load(&releases)).collect();
    let outline = Outline { directory, survey: &survey, usual, releases, is_chosen: chosen.is_some() };
    input::write(&file, outline.settings().as_bytes(), Over::Nothing)?;
    console.print(&outline.summary(console.terminal(&super::flags::ColorFlag::default())))?;
    if outline.releases.iter().all(Option::is_none) {
        let baseline = file.with_file_name(input::BASELINE_FILE);
        if !baseline.exists() {
            input::write(&baseline, Baseline::default().text().as_bytes(), Over::Nothing)?;
        }
        return Ok(Exit::Fine);
    }
    let mut quiet = Console {
        progress: &mut |_| {},
        sleep: console.sleep,
        began: console.began,
        catch_interrupt: console.catch_interrupt,
        stdin: console.stdin,
        stdout: &mut std::io::sink(),
        stderr: console.stderr,
        width: None,
        wants_color: false,
        hadoop_conf_dir: None,
        is_diff_driver: false,
        remarked: Default::default(),
    };
    check::run(&check::Flags::writing_baseline(directory), &mut quiet)
}
