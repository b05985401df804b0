//! Reads the limits that only a tenants file can set.

use crate::hadoop::{OwnedPartition, keys};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{Pooling, Queue, QueueId, Tenant};
use crate::settings::QueuePath;

impl Tenant {
    pub(super) fn read(reader: &mut SettingsReader, path: QueuePath, parent: Option<&Queue>) -> Self {
        let at = At::Queue(path);
        let above = parent.and_then(|parent| Some((parent.id, parent.tenant.as_ref()?)));
        let read_pool = |reader: &mut SettingsReader, key| {
            reader.text(key, at).map(|name| if name == "default" { OwnedPartition::default() } else { name.into() })
        };
        let mut tasks =
            Pooling { pool: read_pool(reader, &keys::TENANT_POOL), crosses: reader.boolean(&keys::TENANT_CROSSES, at) };
        let mut ams = Pooling {
            pool: read_pool(reader, &keys::TENANT_AM_POOL),
            crosses: reader.boolean(&keys::TENANT_AM_CROSSES, at),
        };
        // A tenant that names a pool, and none for its AMs, has them there too.
        if !ams.pool.is_own() && tasks.pool.is_own() {
            ams.pool = tasks.pool.clone();
        }
        if let Some((id, above)) = above {
            tasks.inherit(&above.tasks, id);
            ams.inherit(&above.ams, id);
        }
        Self {
            tasks,
            ams,
            container: [&keys::TENANT_VCORES, &keys::TENANT_MEMORY].map(|key| reader.integer(key, at)),
            running_per_user: reader.integer(&keys::TENANT_USER_APPS, at),
            pending: reader.integer(&keys::TENANT_PENDING, at),
            is_inactive: reader.text(&keys::TENANT_ACTIVITY, at).map(|word| word == "INACTIVE"),
        }
    }
}

impl Pooling {
    fn inherit(&mut self, above: &Self, parent: QueueId) {
        if !self.pool.is_own() {
            self.pool = above.pool.inherited(parent);
        }
        if !self.crosses.is_own() {
            self.crosses = above.crosses.inherited(parent);
        }
    }
}
