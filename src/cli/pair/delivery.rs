//! What a runbook needs to know of a pair's files.

use std::path::{Path, PathBuf};

use super::{Format, Pair};
use crate::cli::Console;
use crate::input::{ClusterSource, PROJECT_FILE, SCHEDULER_FILE, SITE_FILE, TYPES_FILE};
use crate::plan::{Plan, Side};
use crate::render::plan::{Delivery, NewFile};
use crate::settings::Layer;

impl Pair<'_> {
    /// `directory` is where the steps are written.
    pub fn delivery(
        &self,
        plan: &Plan,
        new: &Side,
        format: Format,
        directory: Option<&Path>,
        console: &Console,
    ) -> Delivery {
        let goes_by_store = self.store.is_some();
        let file = self.new.writable_path().ok();
        let companions = plan.companions.iter().filter(|name| file.is_some_and(|file| keeps_its_name(name, file, new)));
        Delivery {
            new: self.new_file(console),
            companions: companions.map(PathBuf::from).collect(),
            directory: directory.filter(|_| !goes_by_store || format == Format::Mutation).map(PathBuf::from),
            can_be_repeated: self.can_be_repeated,
            goes_by_store,
            url: self.old.as_ref().and_then(ClusterSource::url).map(String::from),
            access: self.new.options.access.clone(),
        }
    }

    fn new_file(&self, console: &Console) -> NewFile {
        let hosts_own = console.hadoop_conf_dir.as_ref().and_then(|conf| conf.join(SCHEDULER_FILE).canonicalize().ok());
        match (&self.body, self.new.writable_path().map(PathBuf::from)) {
            _ if self.is_edited => NewFile::Nowhere,
            (Some((path, is_json)), _) if path.is_file() => NewFile::Body { path: path.clone(), is_json: *is_json },
            (Some(_), _) | (_, Err(_)) => NewFile::Nowhere,
            (None, Ok(file)) if self.new.config.copied.is_some() || self.new.kept.is_some() => NewFile::OtherForm(file),
            (None, Ok(file)) if hosts_own.is_some() && file.canonicalize().ok() == hosts_own => NewFile::InPlace(file),
            (None, Ok(file)) => NewFile::Xml(file),
        }
    }
}

/// Whether a file beside the scheduler's has the same name on the cluster. A site may be kept under any name.
fn keeps_its_name(name: &str, scheduler_file: &Path, new: &Side) -> bool {
    let path = Path::new(name);
    let settings = new.settings;
    let is_site =
        settings.all().any(|(_, it)| it.layer == Layer::Site && settings.sources[it.span.source].name == name);
    let has_hadoops_name = [SITE_FILE, TYPES_FILE].iter().any(|own| path.ends_with(own));
    path.is_file()
        && (has_hadoops_name || !is_site && !path.ends_with(PROJECT_FILE) && path.parent() == scheduler_file.parent())
}
