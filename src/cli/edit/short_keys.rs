//! The other flags of `edit` take a queue's short name, so people try one in `--set` too. There it would be a variable.

use crate::error::{TenantError, Unreadable};
use crate::hadoop::{PREFIX, Release, keys};
use crate::input::ClusterSource;
use crate::queues;

/// `set` has the keys of `--set` that are not the scheduler's.
pub fn refuse(file: &ClusterSource, release: Release, set: &[(String, String)]) -> Result<(), Unreadable> {
    if set.is_empty() {
        return Ok(());
    }
    let settings = file.input()?.settings;
    let Some(config) = queues::load(&settings, release)?.config else { return Ok(()) };
    let is_used =
        |key: &str| settings.all().any(|(_, it)| it.value.iter().any(|value| value.contains(&format!("${{{key}"))));
    let known = || keys::ALL.iter().filter(|it| it.is_after_prefix());
    for (key, _) in set.iter().filter(|(key, _)| !key.starts_with("yarn.") && !is_used(key)) {
        let of_queue =
            key.split_once('.').and_then(|(name, rest)| Some(format!("{}.{rest}", config.find(name).one()?.path)));
        let is_like_a_key = known().any(|it| key.ends_with(&format!(".{}", it.name))) && !key.starts_with("env.");
        let meant = match of_queue {
            _ if known().any(|it| it.name == key) => [PREFIX, key].concat(),
            Some(full) => full,
            None if is_like_a_key => format!("root.{key}"),
            None => continue,
        };
        return Err(TenantError::ShortKey { key: key.clone(), meant }.into());
    }
    Ok(())
}
