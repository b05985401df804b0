//! Reads the limits that only a tenants file can set.

use crate::hadoop::{Key, keys};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{Queue, Sourced, Tenant};
use crate::settings::QueuePath;

impl Tenant {
    pub(super) fn read(reader: &mut SettingsReader, path: QueuePath, parent: Option<&Queue>) -> Self {
        let at = At::Queue(path);
        let above = parent.and_then(|parent| Some((parent.id, parent.tenant.as_ref()?)));
        let mut pool = |key: &Key, place: usize, usual: Option<&Sourced<String>>| {
            let own = reader.text(key, at).map(|name| if name == "default" { String::new() } else { name });
            let usual = || {
                usual.filter(|it| it.is_own()).cloned().or_else(|| above.map(|(id, it)| it.pools[place].inherited(id)))
            };
            if own.is_own() { own } else { usual().unwrap_or(own) }
        };
        let containers = pool(&keys::TENANT_POOL, 0, None);
        let pools = [containers.clone(), pool(&keys::TENANT_AM_POOL, 1, Some(&containers))];
        let mut crosses = |key: &Key, place: usize| match (reader.boolean(key, at), above) {
            (own, Some((id, above))) if !own.is_own() => above.crosses[place].inherited(id),
            (own, _) => own,
        };
        Self {
            pools,
            crosses: [crosses(&keys::TENANT_CROSSES, 0), crosses(&keys::TENANT_AM_CROSSES, 1)],
            container: [&keys::TENANT_VCORES, &keys::TENANT_MEMORY].map(|key| reader.integer(key, at)),
            running_per_user: reader.integer(&keys::TENANT_USER_APPS, at),
            pending: reader.integer(&keys::TENANT_PENDING, at),
            is_inactive: reader.text(&keys::TENANT_ACTIVITY, at).map(|word| word == "INACTIVE"),
        }
    }
}
