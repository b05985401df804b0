//! `capsched init`.

use std::path::{Path, PathBuf};

use super::flags::modelled;
use super::{Console, Exit, check};
use crate::hadoop::{NamedRelease, Release};
use crate::input::{self, Input, Options, PROJECT_FILE};
use crate::lint::baseline::Baseline;
use crate::queues;
use crate::render::init::{self, Cluster};
use crate::settings::Unreadable;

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
    let (directory, file) = (&flags.directory, input::join(&flags.directory, PROJECT_FILE));
    if file.exists() {
        return Err(Unreadable(format!(
            "{} exists already; check --write-baseline renews the baseline",
            file.display()
        )));
    }
    let chosen = flags.hadoop.as_ref().map(|named| modelled(named, console));
    let usual = chosen.unwrap_or_default();
    let releases: Vec<Release> =
        [usual].into_iter().chain(Release::ALL.into_iter().rev().filter(|_| chosen.is_none())).collect();
    let cluster = |path: &PathBuf| Cluster {
        file: input::with_slashes(&input::relative(path, directory)),
        release: first_to_load(path, &releases),
    };
    let clusters: Vec<Cluster> = input::some_below(directory)?.iter().map(cluster).collect();
    input::replace(&file, init::settings(usual, &clusters).as_bytes())?;
    console.print(&init::summary(&file, usual, &clusters, console.terminal(&super::flags::ColorFlag::default())))?;
    if clusters.iter().all(|cluster| cluster.release.is_none()) {
        let baseline = file.with_file_name(input::BASELINE_FILE);
        if !baseline.exists() {
            input::replace(&baseline, Baseline::default().text().as_bytes())?;
        }
        return Ok(Exit::Fine);
    }
    let mut quiet = Console {
        progress: &mut |_| {},
        sleep: console.sleep,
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

fn first_to_load(path: &Path, releases: &[Release]) -> Option<Release> {
    let input = Input::read(path, &Options::default(), &mut std::io::empty()).ok()?;
    releases
        .iter()
        .copied()
        .find(|&release| queues::load(&input.settings, release).is_ok_and(|loaded| loaded.refusals.is_empty()))
}
