//! Edited copies of an input's scheduler file, as a ResourceManager would read them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::ClusterSource;
use crate::error::Unreadable;
use crate::hadoop::{Scope, keys};
use crate::plan::Drafts;
use crate::settings::{Settings, View};

impl ClusterSource<'_> {
    fn draft(&self, bytes: &[u8], overrides: &[(String, String)]) -> Result<Settings, Unreadable> {
        self.settings(&self.config.with(bytes), self.config_path.as_deref(), overrides)
    }
}

impl Drafts for ClusterSource<'_> {
    fn bytes(&self) -> &[u8] {
        &self.config.bytes
    }

    fn read(&self, bytes: &[u8]) -> Result<Settings, Unreadable> {
        self.draft(bytes, &[])
    }

    /// Most of the site's keys keep the values that the ResourceManager started with.
    fn reread<'s>(
        &self,
        bytes: &[u8],
        fresh: Cow<'s, Settings>,
        running: &Settings,
    ) -> Result<Cow<'s, Settings>, Unreadable> {
        let is_kept = |name: &&String| {
            keys::ALL.iter().any(|key| key.scope == Scope::Site && key.needs_restart() && key.is_named(name))
        };
        let names = [&*fresh, running].into_iter().flat_map(Settings::all).map(|(_, property)| &property.name);
        let value =
            |settings: &Settings, name| settings.find(View::Site, name).and_then(|id| settings[id].value.clone());
        let names: BTreeSet<&String> = names
            .filter(|name| name.starts_with("yarn.") && value(&fresh, name) != value(running, name))
            .filter(is_kept)
            .collect();
        let kept: Vec<_> =
            names.into_iter().map(|name| (name.clone(), value(running, name).unwrap_or_default().into())).collect();
        if kept.is_empty() { Ok(fresh) } else { self.draft(bytes, &kept).map(Cow::Owned) }
    }
}
