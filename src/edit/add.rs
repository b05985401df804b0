//! Adds and resizes queues.

use super::draft::{Draft, Stage};
use super::queue_keys::OwnKey;
use super::{Operation, Request, Share, descendants, follow, maximums};
use crate::diagnostic::words::{self, shell_word};
use crate::error::{ShareError, TenantError, Unreadable};
use crate::hadoop::{Key, OwnedPartition, Partition, USER_INFIX, ValueKind, keys};
use crate::plan::shares::{Resizing, Wish, new_place, text};
use crate::queues::{Queue, QueueKind};
use crate::settings::Rewrite;

/// `batch` has only additions and new sizes.
pub fn add_and_resize(draft: &mut Draft, batch: &[Operation], request: &Request) -> Result<(), Unreadable> {
    let before = draft.now();
    let config = &before.config;
    let label = request.partition.map_or(Partition::DEFAULT, |label| config.partition_called(label));
    let model = request.like.map(|name| config.named(name)).transpose()?;
    let (mut added, mut resized) = (Vec::new(), Vec::new());
    for operation in batch {
        match operation {
            Operation::Add(path, share) => {
                let (parent, name) = new_place(config, path)?;
                added.push((format!("{}.{name}", parent.path), share));
            }
            Operation::Resize(name, share) => resized.push((config.named(name)?.path.clone(), share)),
            _ => {}
        }
    }
    for (queues, verb) in [(&added, "is added with"), (&resized, "gets")] {
        for (path, share) in queues {
            draft.note(format!("{path} {verb} {}{}.", in_words(share), label.qualifier()));
        }
    }
    for (path, _) in added.iter().filter(|(path, _)| !before.keys_below(path).is_empty()) {
        let found = words::list(before.keys_below(path).iter().map(|key| key.rest), "and");
        draft.note(format!("These keys were set for {path} already, and now count: {found}."));
    }
    draft.change(|stage, file| share_out(stage, [&added, &resized], (request, label), file))?;
    descendants::fit(draft, &before, label)?;
    if let Some(model) = model {
        for (path, share) in &added {
            take_after(draft, (path, share), (&before, model), request)?;
        }
        maximums::fit(draft, &before, false)?;
    }
    follow::mappings(draft, &before, &|path| Some(path.to_owned()))?;
    draft.added.extend(added.into_iter().map(|(path, _)| path));
    draft.changed.extend(resized.into_iter().map(|(path, _)| path));
    Ok(())
}

fn in_words(share: &Share) -> String {
    match share {
        Share::Percent(percent) => format!("{}% of its parent", text(*percent)),
        Share::Written(capacity) => format!("the capacity {capacity}"),
    }
}

type Shares<'a> = [(String, &'a Share)];

fn share_out(
    stage: &Stage,
    [added, resized]: [&Shares; 2],
    (request, label): (&Request, &Partition),
    file: &mut Rewrite,
) -> Result<(), Unreadable> {
    let wishes = |all: &Shares| -> Vec<Wish> {
        let wish = |(path, share): &(String, &Share)| match share {
            Share::Percent(percent) => Some(Wish { queue: path.clone(), percent: *percent }),
            Share::Written(_) => None,
        };
        all.iter().filter_map(wish).collect()
    };
    let [new, changed] = [added, resized].map(wishes);
    let total = stage.total(label).cloned();
    let resizing = Resizing { added: &new, resized: &changed, from: request.from, kept: request.kept, label, total };
    match new.len() + changed.len() {
        count if count == added.len() + resized.len() => return resizing.apply(&stage.config, file),
        0 if request.from.is_empty() => resizing.check_label(&stage.config)?,
        _ => return Err(TenantError::WrittenBesidePercent.into()),
    }
    for (at, (path, share)) in added.iter().chain(resized).enumerate() {
        let (Share::Written(capacity), Some((parent, name))) = (share, path.rsplit_once('.')) else {
            return Err(ShareError::Root.into());
        };
        if added.iter().chain(resized).take(at).any(|(other, _)| other == path) {
            return Err(ShareError::Twice { name: name.to_owned() }.into());
        }
        if at < added.len() {
            file.extend_list(&keys::QUEUES.on(parent), name);
        }
        file.set(&keys::CAPACITY.on_partition(path, label), capacity);
    }
    Ok(())
}

/// Copies the limits and label access of `model` to a new queue. A key that the file has for it already stays.
fn take_after(
    draft: &mut Draft,
    (path, share): (&str, &Share),
    (before, model): (&Stage, &Queue),
    request: &Request,
) -> Result<(), Unreadable> {
    if !model.children.is_empty() && !model.creates_queues() && model.kind.value != QueueKind::Plan {
        return Err(TenantError::LikeAParent { path: model.path.clone() }.into());
    }
    // The new queue's applications go to this label unasked, so they could not run without a share of it.
    let home = model
        .default_label
        .as_ref()
        .map(|it| &*it.value)
        .filter(|&it| has_share(model, it) && request.partition.is_none());
    let copied = draft.change(|_, file| {
        // An absolute queue needs a capacity in each label that one of its keys names.
        let fits = |key: &OwnKey| key.parts().0.is_default() || !model.is_absolute || Some(key.parts().0) == home;
        let mut copied = Vec::new();
        for key in before.own_keys(model).iter().filter(|key| is_limit(key) && fits(key)) {
            if file.written(&key.on(path)).is_empty() {
                file.set(&key.on(path), &file.written(key.name));
                copied.push(key.rest.to_owned());
            }
        }
        Ok(words::list(copied, "and"))
    })?;
    draft.note(match copied.as_str() {
        "" => format!("{} sets no limits of its own, so there are none to copy.", model.path),
        _ => format!("It has these keys from {}: {copied}. Who may submit is not copied.", model.path),
    });
    if let Some(label) = home.filter(|it| !it.is_default()) {
        draft.change(|stage, file| share_out(stage, [&[], &[(path.to_owned(), share)]], (request, label), file))?;
        descendants::fit(draft, before, label)?;
        draft.note(format!("It gets {}{} too, since that is its default label.", in_words(share), label.qualifier()));
    }
    let now = draft.now();
    let lacks = |label: &&OwnedPartition| {
        has_share(model, label) && now.config.at_path(path).is_some_and(|it| !has_share(it, label))
    };
    for label in model.shares.iter().map(|share| &share.label).filter(|label| !label.is_default()).filter(lacks) {
        let flags = format!("--resize {}=PERCENT --partition {}", shell_word(path), shell_word(label.as_str()));
        draft.note(format!("It has no share of the label {label} yet, which {flags} gives it."));
    }
    Ok(())
}

pub fn has_share(queue: &Queue, label: &Partition) -> bool {
    queue.share(label).is_some_and(|share| share.capacity.is_some())
}

/// Not the queue's place, size or state, and nothing that names people, in a template or otherwise. Whoever may
/// administer a queue may submit to it.
fn is_limit(key: &OwnKey) -> bool {
    let is_own: [&Key; 3] = [&keys::QUEUES, &keys::CAPACITY, &keys::STATE];
    let is_acl = |it: &&Key| (it.kind == ValueKind::Acl || *it == &keys::PRIORITY_ACL) && key.rest.ends_with(it.name);
    !is_own.iter().any(|it| key.is(it)) && !keys::ALL.iter().any(is_acl) && !key.rest.contains(USER_INFIX)
}
