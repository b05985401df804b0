//! A standby is assumed to have started on the old side. These are the ways in which a change completes an earlier one,
//! which a standby that is older than that has never seen.

use super::diff::{ChangeKind, Diff};
use super::{Side, refresh};
use crate::diagnostic::words;
use crate::hadoop::{PREFIX, keys};
use crate::queues::{Live, State, Store, Unrefreshed};
use crate::settings::View;

const ADVICE: &str = "Restart the standby first, or say with --standby what it started on.";

/// What an older standby would do with `new` on its disk.
pub fn caveats([old, new]: [&Side; 2], store: Store) -> Vec<String> {
    let Some((before, after)) = old.config.zip(new.config) else { return Vec::new() };
    let mut earlier = Live::standby(old.settings, before.clone(), store);
    earlier.start_every_queue();
    let needs_a_stop = |fault: &Unrefreshed| {
        let is_stopped = fault.queue().and_then(|path| old.at_path(path)).is_some_and(|queue| old.is_stopped(queue));
        is_stopped && matches!(fault, Unrefreshed::Deleted { .. } | Unrefreshed::LeafToParent { .. })
    };
    let faults = refresh::topmost(earlier.hierarchy_faults(after, new.settings).filter(needs_a_stop).collect());
    let mut stopped: Vec<&str> = faults.iter().filter_map(Unrefreshed::queue).collect();
    stopped.extend(tidied_states([old, new]).filter(|_| store == Store::File));
    let is_unsaid = |path: &&str| new.at_path(path).is_some_and(|twin| !twin.state.is_own() && !new.is_stopped(twin));
    let running = old.queues().iter().filter(|queue| queue.state.is_own() && queue.state.value == State::Running);
    let started: Vec<&str> = running.map(|queue| queue.path.as_str()).filter(is_unsaid).collect();
    let mut caveats = Vec::new();
    if !stopped.is_empty() {
        let paths = words::list(stopped, "or");
        caveats.push(format!("A standby that started while {paths} was RUNNING refuses to become active. {ADVICE}"));
    }
    if !started.is_empty() {
        let paths = words::list(started, "or");
        caveats.push(format!("If the standby started while {paths} was STOPPED, a failover stops it again. {ADVICE}"));
    }
    caveats
}

/// Queues that are gone already, and whose `state` of STOPPED, which lets a standby delete them too, goes now.
fn tidied_states<'a>([old, new]: [&'a Side; 2]) -> impl Iterator<Item = &'a str> {
    let says_stopped = |side: &Side, name: &str| {
        let state = side.settings.value(side.profile, View::Scheduler, name);
        state.is_some_and(|state| state.text == State::Stopped.name())
    };
    old.settings.in_effect().filter_map(move |id| {
        let name = old.settings[id].name.as_str();
        let path = name.strip_prefix(PREFIX)?.strip_suffix(keys::STATE.name)?.strip_suffix('.')?;
        let is_gone = old.profile.stops_and_deletes_at_once() && old.at_path(path).or(new.at_path(path)).is_none();
        (is_gone && says_stopped(old, name) && !says_stopped(new, name)).then_some(path)
    })
}

/// An older standby may have an earlier queue of a name that is added. Nothing in the two files says that it does, and
/// most added queues are new, so this is no caveat.
pub fn hint(diff: &Diff, new: &Side) -> Option<String> {
    let arrivals =
        diff.changes.iter().filter(|it| matches!(it.kind, ChangeKind::Added | ChangeKind::Moved | ChangeKind::Renamed));
    let names = arrivals.filter_map(|change| Some(new.config?.name_for_hadoop(new.at_path(change.queue.as_ref()?)?)));
    let names = words::list(names, "or");
    (!names.is_empty()).then(|| {
        format!(
            "If a queue called {names} has been deleted since the standby started, a failover may fail or leave the \
             new one stopped; say with --standby what it started on."
        )
    })
}
