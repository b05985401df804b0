//! Removes a queue, and hands its shares to its siblings.

use super::add::has_share;
use super::draft::{Draft, Stage};
use super::{Request, follow, maximums};
use crate::diagnostic::words;
use crate::error::{ShareError, TenantError, Unreadable};
use crate::hadoop::{Partition, keys};
use crate::plan::shares::Family;
use crate::queues::{Mode, Queue, State};
use crate::settings::Rewrite;

pub fn remove(draft: &mut Draft, name: &str, request: &Request) -> Result<(), Unreadable> {
    let before = draft.now();
    let (queue, parent) = before.listed(name)?;
    if parent.children.len() == 1 && !parent.creates_queues() {
        return Err(TenantError::OnlyChild { path: queue.path.clone(), parent: parent.path.clone() }.into());
    }
    let siblings = Vec::from_iter(before.config.children(parent).filter(|it| it.id != queue.id));
    let named = |name: &String| {
        let found = siblings.iter().find(|it| it.name == *name || it.path == *name).map(|it| it.path.as_str());
        found.ok_or_else(|| TenantError::NotASibling {
            name: name.clone(),
            path: queue.path.clone(),
            siblings: siblings.iter().map(|it| it.name.clone()).collect(),
        })
    };
    let to = request.to.iter().map(named).collect::<Result<_, _>>()?;
    // A queue that is kept may be another operation's sibling, but it must be some queue.
    let kept =
        request.kept.iter().map(|name| named(name).or_else(|_| before.config.named(name).map(|it| it.path.as_str())));
    let heirs = Heirs { stage: &before, to, kept: kept.collect::<Result<_, _>>()? };
    let below = before.config.subtree(queue).iter().skip(1).filter(|it| it.listed_at.is_some()).count();
    let with = if below > 0 { format!(", with the {} below it", words::count(below, "queue")) } else { String::new() };
    draft.note(format!("{} is removed{with}.", queue.path));
    let notes = draft.change(|_, file| {
        let shares = queue.shares.iter().filter(|share| share.capacity.is_some() && !siblings.is_empty());
        let notes = shares.map(|share| heirs.hand_over(queue, &share.label, file)).collect::<Result<Vec<_>, _>>()?;
        before.erase(file, queue);
        Ok(notes)
    })?;
    draft.notes.extend(notes);
    draft.note_move(&queue.path, None);
    maximums::fit(draft, &before, true)?;
    follow::mappings(draft, &before, &|path| follow::going(path, &queue.path, None))
}

struct Heirs<'a> {
    stage: &'a Stage,
    /// The paths of those that the operator has chosen, and of those that are to get nothing.
    to: Vec<&'a str>,
    kept: Vec<&'a str>,
}

impl Heirs<'_> {
    /// Hands out what a queue has in one partition, and says who gets it.
    fn hand_over(&self, queue: &Queue, label: &Partition, file: &mut Rewrite) -> Result<String, Unreadable> {
        let config = &self.stage.config;
        let Some(parent) = config.parent(queue) else { return Ok(self.drop_label(label, file)) };
        let mut family = Family::of(config, parent, label, self.stage.total(label))?;
        let share = format!("Its share{}", label.qualifier());
        let is_steered = !self.to.is_empty() || !self.kept.is_empty();
        let heirs = self.among(parent, queue, label)?;
        let nothing = vec![0.0; family.form.wholes.len()];
        let sizes = std::mem::replace(family.sizes(&queue.path), nothing);
        let names = words::list(&heirs, "and");
        Ok(match family.form.mode {
            Mode::Absolute if family.form.is_plain() && (self.to.is_empty() || heirs.is_empty()) => {
                format!("{share} is left unclaimed; --to gives it to a sibling.")
            }
            // Children that have nothing of a label cannot add up to their parent's share, so that passes on too.
            _ if heirs.is_empty() => {
                family.write(file);
                self.hand_over(parent, label, file)?
            }
            Mode::Weight if family.form.is_plain() && !is_steered => {
                family.write(file);
                format!("{share} goes to its siblings, whose weights stay as they are.")
            }
            _ => {
                family.hand_out(&sizes, &heirs);
                family.write(file);
                format!("{share} goes to {names}.")
            }
        })
    }

    /// The paths of the siblings that take over. For a label there may be none.
    fn among(&self, parent: &Queue, queue: &Queue, label: &Partition) -> Result<Vec<&str>, ShareError> {
        let config = &self.stage.config;
        let siblings = || parent.children.iter().map(|&id| &config[id]).filter(|it| it.id != queue.id);
        let those = |is_meant: &dyn Fn(&Queue) -> bool| {
            let free = siblings().filter(|it| !self.kept.contains(&&*it.path) && is_meant(it));
            Some(Vec::from_iter(free.map(|it| it.path.as_str()))).filter(|all| !all.is_empty())
        };
        // A parent that has nothing could not pass it on to its children.
        let can_take = |it: &Queue| has_share(it, label) || it.may_use(label) && it.children.is_empty();
        let heirs = those(&|it| self.to.contains(&&*it.path) && (can_take(it) || label.is_default()))
            .or_else(|| those(&|it| has_share(it, label) && it.state.value == State::Running))
            .or_else(|| those(&|it| has_share(it, label)))
            .or_else(|| those(&|it| can_take(it) && label.is_default()));
        match heirs {
            None if label.is_default() || siblings().any(|it| has_share(it, label)) => {
                Err(ShareError::NobodyTakes { path: queue.path.clone(), place: label.qualifier() })
            }
            _ => Ok(heirs.unwrap_or_default()),
        }
    }

    /// Any key under a label makes Hadoop expect root's children to share all of it.
    fn drop_label(&self, label: &Partition, file: &mut Rewrite) -> String {
        let infix = keys::CAPACITY.for_label(label);
        let infix = infix.trim_end_matches(keys::CAPACITY.name);
        for key in self.stage.keys_below("root").iter().filter(|key| key.rest.contains(infix)) {
            file.erase(key.name);
        }
        format!("No other queue has a share of the label {label}, so the keys for that label are removed.")
    }
}
