//! Who can really submit to a queue and administer it, in JSON.

use serde::Serialize;

use crate::queues::{Enforcement, Grant, Queue, Right};
use crate::render::json::Object;
use crate::render::show::Shown;
use crate::render::show::audit::{Audit, Holders, Reaching};
use crate::render::show::rights::Closed;

/// Who can use a queue, or the queues that it creates. Unlike `may_submit`, this counts administrators, templates,
/// `yarn.acl.enable` and the queue's state. Mappings may still send a user elsewhere, which `--user` tells.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct EffectiveAccess {
    /// Why the queue takes no application from anyone, or null if it takes them.
    closed: Option<WhyClosed>,
    /// Who can submit.
    submit: Who,
    /// Who can kill or move the applications of others.
    administer: Who,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum WhyClosed {
    Stopped,
    NoApplications,
}

/// Those who have one right.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Who {
    /// Whether the lists decide: `on` if they do, `off` if `yarn.acl.enable` is off, `unknown` if nothing says whether it
    /// is, `external` under another authorizer, and `unseen` if a running cluster does not show them.
    acls: Acls,
    /// Whether everyone has the right. Null where that cannot be told.
    everyone: Option<bool>,
    /// The users that the lists name. Empty if they name everyone.
    users: Vec<String>,
    /// The groups that the lists name. Empty if they name everyone.
    groups: Vec<String>,
    /// For each user whose groups were given, whether that user has the right. Null where that cannot be told.
    known_users: Object<Option<bool>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum Acls {
    On,
    Off,
    Unknown,
    External,
    Unseen,
}

/// The answer to `--access`: who has each right in at least one of `queues`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AccessReport {
    /// As it was given.
    pattern: String,
    /// Who can submit.
    submit: Granted,
    /// Who can kill or move the applications of others.
    administer: Granted,
    /// What else bears on who gets in, in words.
    remarks: Vec<String>,
}

/// Those who have one right, and the lists that give it.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Granted {
    #[serde(flatten)]
    who: Who,
    /// Each list that names somebody.
    grants: Vec<ReachingList>,
}

/// A list, and the queues in which it counts.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ReachingList {
    #[serde(flatten)]
    list: List,
    /// The paths of those queues.
    queues: Vec<String>,
    /// Those in which it would count if they took applications.
    closed_queues: Vec<String>,
}

/// One access control list.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct List {
    /// `acl_submit_applications`, `acl_administer_queue` or `yarn.admin.acl`.
    key: &'static str,
    /// The path of the queue that has it, in which `*` stands for the name of a new queue. Null for `yarn.admin.acl`.
    set_on: Option<String>,
    /// Whether that queue gets it on being created.
    of_new_queue: bool,
    /// Whether it names everyone.
    everyone: bool,
    /// The users that it names.
    users: Vec<String>,
    /// The groups that it names.
    groups: Vec<String>,
    /// The file that sets it, or null for Hadoop's default.
    file: Option<String>,
    /// The line in that file, from 1.
    line: Option<usize>,
}

impl List {
    pub fn new(shown: &Shown, grant: &Grant) -> Self {
        let settings = &shown.input.settings;
        let place = grant.acl.origin.property().map(|property| settings.sources.place(settings[property].value_span));
        let acl = &grant.acl.value;
        Self {
            key: grant.key(),
            set_on: grant.holder().map(String::from),
            of_new_queue: grant.is_of_created_queue(),
            everyone: acl.everyone,
            users: acl.users.iter().cloned().collect(),
            groups: acl.groups.iter().cloned().collect(),
            file: place.map(|(file, _)| file.to_owned()),
            line: place.map(|(_, line)| line),
        }
    }
}

impl Who {
    fn new(shown: &Shown, holders: &Holders) -> Self {
        let listed = &holders.listed;
        let (acls, everyone) = match shown.access().enforcement(holders.right) {
            Enforcement::On => (Acls::On, Some(listed.everyone)),
            Enforcement::Off => (Acls::Off, Some(true)),
            Enforcement::Unknown => (Acls::Unknown, listed.everyone.then_some(true)),
            Enforcement::Elsewhere => (Acls::External, None),
            Enforcement::Unseen => (Acls::Unseen, None),
        };
        Self {
            acls,
            everyone: if holders.is_usable { everyone } else { Some(false) },
            users: listed.users.iter().cloned().collect(),
            groups: listed.groups.iter().cloned().collect(),
            known_users: holders.known_users.iter().copied().collect(),
        }
    }
}

impl EffectiveAccess {
    pub fn new(shown: &Shown, queue: &Queue) -> Self {
        let who = |right| Who::new(shown, &Holders::of(shown, &[queue], right));
        let closed = shown.closed(queue).map(|closed| match closed {
            Closed::Stopped => WhyClosed::Stopped,
            Closed::NoApplications => WhyClosed::NoApplications,
        });
        Self { closed, submit: who(Right::Submit), administer: who(Right::Administer) }
    }
}

impl AccessReport {
    pub fn new(shown: &Shown, audit: &Audit) -> Self {
        let paths = |queues: &[&Queue]| queues.iter().map(|queue| queue.path.clone()).collect();
        let list = |it: &Reaching| ReachingList {
            list: List::new(shown, &it.grant),
            queues: paths(&it.open),
            closed_queues: paths(&it.closed),
        };
        let [submit, administer] = audit.rights.each_ref().map(|holders| {
            let is_shown = shown.access().enforcement(holders.right) != Enforcement::Unseen;
            Granted {
                who: Who::new(shown, holders),
                grants: holders.grants.iter().filter(|_| is_shown).map(list).collect(),
            }
        });
        Self { pattern: audit.pattern.to_owned(), submit, administer, remarks: audit.remarks() }
    }
}
