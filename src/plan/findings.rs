//! What goes wrong in a refresh, as findings that point at the new side's lines.

use std::collections::BTreeSet;

use super::Side;
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::{Key, keys};
use crate::queues::{Origin, Queue, RunState, Unrecovered, Unrefreshed, lineage};
use crate::settings::View;

/// Hadoop reads the resource types again, and then cannot compare a queue's old amounts with its new ones.
pub fn other_resources(old: &Side, new: &Side) -> Option<Finding> {
    let [before, after] = [old, new].map(|side| Some(BTreeSet::from_iter(side.config?.cluster.types.names())));
    let key = keys::RESOURCE_TYPES.name;
    let finding =
        Finding::new("refresh-resource-types", Severity::Error, format!("{key} cannot change while Hadoop runs"));
    let origin = new.settings.find(View::Site, key).map_or(Origin::Default, Origin::Set);
    (before? != after?).then(|| finding.help("restart the ResourceManagers").at(new.settings, origin, "changed"))
}

/// The nearest line on the new side to a queue that it may no longer have.
fn place(finding: Finding, path: &str, new: &Side, text: &str) -> Finding {
    let listing =
        lineage(path).find_map(|path| Some(new.at_path(path)?.listing).filter(|listing| !listing.is_default()));
    finding.queue(path).at(new.settings, listing.unwrap_or_default(), text)
}

/// `apps` are those that are known to be in the queue.
pub fn orphan(path: &str, apps: Option<&[String]>, new: &Side) -> Finding {
    let (whom, help) = match apps {
        Some(apps) => (words::list(apps, "and"), "follow the steps, which drain it first".to_owned()),
        None => (
            "any application in it".to_owned(),
            format!("follow the steps, which drain it first, or pass --assume-idle {}", words::shell_word(path)),
        ),
    };
    let message = format!("Hadoop drops {path} without waiting, and {whom} would never get another container");
    let finding = Finding::new("orphaned-applications", Severity::Error, message).help(help);
    let state = new.settings.find(View::Scheduler, &keys::STATE.on(path)).map_or(Origin::Default, Origin::Set);
    place(finding.at(new.settings, state, "this lets the refresh through"), path, new, "the queue goes here")
}

/// `path` is a managed parent.
pub fn unentitled(path: &str, is_mended_by_repeating: bool, new: &Side) -> Finding {
    let message = format!("after the refresh, the leaves of {path} have no guarantee, and their applications wait");
    let help = if is_mended_by_repeating {
        "follow the steps, or refresh a second time at once, and again after any failover to a standby that is older"
    } else {
        "follow the steps; a second refresh does not give it back"
    };
    let capacity = new.settings.find(View::Scheduler, &keys::CAPACITY.on(path)).map_or(Origin::Default, Origin::Set);
    let finding = Finding::new("refresh-managed-leaves", Severity::Error, message).help(help).queue(path);
    finding.at(new.settings, capacity, "the parent's capacity")
}

/// `fails_fast` is the key that makes this the end of the ResourceManager.
pub fn unrecovered(path: &str, cause: Unrecovered, apps: &[&str], fails_fast: Option<&Key>, new: &Side) -> Finding {
    let why = match cause {
        Unrecovered::Missing => format!("recovery does not find {path}"),
        Unrecovered::Ambiguous => format!("recovery looks for {path} by its short name, which another queue has too"),
        Unrecovered::NotALeaf => format!("{path} is no longer a leaf"),
        Unrecovered::Stopped => format!("{path} is stopped"),
        Unrecovered::NotMapped => format!("no mapping leads to {path}"),
        Unrecovered::TooManyApplications => format!("{path} has more applications than it allows"),
    };
    let apps = words::list(apps, "and");
    let finding = match fails_fast {
        Some(key) => {
            let message = format!("no ResourceManager comes up while there is {apps}: {why}, and {} is true", key.name);
            let switch = new.settings.find(View::Site, key.name).map_or(Origin::Default, Origin::Set);
            Finding::new("recovery-fails", Severity::Error, message).at(
                new.settings,
                switch,
                "no application is spared",
            )
        }
        None => Finding::new("recovery-kills", Severity::Error, format!("a restart or failover kills {apps}: {why}")),
    };
    let help = match cause {
        Unrecovered::Ambiguous => format!("let each end first, or move it to {path} by that full path"),
        _ => "let each end first, or move it to another queue".to_owned(),
    };
    place(finding.help(help), path, new, "the queues change here")
}

pub fn refusal(fault: &Unrefreshed, new: &Side) -> Finding {
    let error = |rule, help: &str| Finding::new(rule, Severity::Error, fault.to_string()).help(help);
    let of_queue = |finding: Finding, path: &str, origin: fn(&Queue) -> Origin, text: &str| match new
        .at_path(path)
        .map(origin)
        .filter(|origin| !origin.is_default())
    {
        Some(origin) => finding.queue(path).at(new.settings, origin, text),
        None => place(finding, path, new, text),
    };
    let drain = |state: RunState| {
        let stop = if state == RunState::Running { "stop it with one refresh, " } else { "" };
        format!("{stop}wait until it is empty, restart any standby, then")
    };
    let anew = "follow the steps, which drain it, delete it and add it again; or restart";
    match fault {
        Unrefreshed::File(finding) => *finding.clone(),
        Unrefreshed::Store => {
            let store = new.settings.find(View::Site, keys::STORE.name).map_or(Origin::Default, Origin::Set);
            error("refresh-store", "plan with --format mutation, and send that to /ws/v1/cluster/scheduler-conf").at(
                new.settings,
                store,
                "not file",
            )
        }
        Unrefreshed::UnknownLabel(label) => {
            let switch = new.settings.find(View::Scheduler, &keys::LEGACY_MODE.global());
            error("refresh-legacy-mode", &format!("delete the keys for {label}, or restart")).at(
                new.settings,
                switch.map_or(Origin::Default, Origin::Set),
                "switched off",
            )
        }
        Unrefreshed::Deleted { queue, state } => {
            place(error("refresh-delete", &format!("{} delete it", drain(*state))), queue, new, "no longer listed")
        }
        Unrefreshed::Moved { from, to } => {
            place(error("refresh-move", anew), to.rsplit_once('.').map_or(to, |it| it.0), new, "listed here")
                .queue(from)
        }
        Unrefreshed::LeafToParent { queue, state } => place(
            error("refresh-leaf-to-parent", &format!("{} give it children", drain(*state))),
            queue,
            new,
            "children",
        ),
        Unrefreshed::Undeletable(queue) => place(
            error("refresh-delete", "stop it, wait until it is empty, and restart without it"),
            queue,
            new,
            "no longer listed",
        ),
        Unrefreshed::Unconvertible(queue) => place(
            error("refresh-leaf-to-parent", "stop it, wait until it is empty, and restart"),
            queue,
            new,
            "another kind of queue",
        ),
        Unrefreshed::Draining(queue) => of_queue(
            error("refresh-draining", "wait until its applications have ended, or move them"),
            queue,
            |queue| queue.state.origin,
            "running",
        ),
        Unrefreshed::ParentToManaged(queue) | Unrefreshed::ManagedToOther(queue) => {
            of_queue(error("refresh-managed-parent", anew), queue, |queue| queue.kind.origin, "another kind of queue")
        }
        Unrefreshed::ListedUnderManaged(queue) => {
            let help = "move the children to another parent, and restart";
            of_queue(error("refresh-managed-parent", help), queue, |queue| queue.kind.origin, "a managed parent")
        }
        Unrefreshed::LowerAllocation { queue, from, to } => {
            let lower = (0..from.kinds().min(to.kinds())).find(|&resource| to[resource] < from[resource]).unwrap_or(0);
            let origin =
                new.at_path(queue).and_then(|queue| queue.maximum_allocation.get(lower)).map(|most| most.origin);
            match origin.filter(|origin| !origin.is_default()) {
                Some(origin) => error("refresh-lower-allocation", anew).queue(queue).at(new.settings, origin, "lower"),
                None => place(error("refresh-lower-allocation", anew), queue, new, "the default is lower"),
            }
        }
        Unrefreshed::ManagedOverdrawn { queue, .. } => {
            let help = format!("set {} to false", keys::MANAGED_STRICT.name);
            of_queue(error("refresh-managed-parent", &help), queue, |queue| queue.kind.origin, "this parent")
        }
        Unrefreshed::StoppedParent { queue, parent } => {
            let help =
                format!("set {} to RUNNING too: removing the key does not start a queue", keys::STATE.on(parent));
            of_queue(error("refresh-stopped-parent", &help), queue, |queue| queue.state.origin, "running")
        }
    }
}
