//! The arithmetic of capacities that are edited. A [`Resizing`] gives some queues a share of their parent, and takes it
//! from their siblings. It works on a [`Family`], whose [`Form`] turns any way of writing capacities into numbers.

mod divide;
mod family;
mod form;

use std::collections::BTreeSet;

pub(super) use divide::divide;
pub use divide::{apportion, divide_finely, text};
pub use family::Family;
pub use form::Form;

use crate::algorithms::sort;

use crate::error::{NameError, ShareError, Unreadable};
use crate::hadoop::{Partition, Resources, keys};
use crate::queues::{Config, Queue, QueueKind};
use crate::settings::Rewrite;

/// A queue, and the percentage of its parent that it is to have.
#[derive(Clone, Debug)]
pub struct Wish {
    pub queue: String,
    pub percent: f64,
}

pub struct Resizing<'a> {
    pub added: &'a [Wish],
    pub resized: &'a [Wish],
    /// The only siblings that give or take, if any are named.
    pub from: &'a [String],
    pub kept: &'a [String],
    pub label: &'a Partition,
    /// What the nodes have in that partition, if they are known.
    pub total: Option<Resources>,
}

/// A queue that gets a set share: its parent, its name, and the percent.
type Target<'c> = (&'c Queue, String, f64);

impl Resizing<'_> {
    /// Refuses a partition that neither a queue nor a node has.
    pub fn check_label(&self, config: &Config) -> Result<(), Unreadable> {
        let mut labels = config.partitions();
        labels.extend(
            config
                .queues
                .iter()
                .flat_map(|queue| &*queue.labels.value)
                .map(String::as_str)
                .filter(|&it| it != "*")
                .map(Partition::of),
        );
        if !labels.contains(self.label) && self.total.as_ref().is_none_or(Resources::is_zero) {
            let names = labels.iter().map(|label| label.name());
            return Err(NameError::UnknownPartition {
                name: self.label.to_string(),
                known: names.map(String::from).collect(),
            }
            .into());
        }
        Ok(())
    }

    pub fn apply(&self, config: &Config, file: &mut Rewrite) -> Result<(), Unreadable> {
        self.check_label(config)?;
        let resized = self.resized.iter().map(|wish| {
            let queue = config.named(&wish.queue)?;
            Ok((config.parent(queue).ok_or(ShareError::Root)?, queue.name.clone(), wish.percent))
        });
        let mut targets =
            self.added.iter().map(|wish| new_queue(config, wish)).chain(resized).collect::<Result<Vec<_>, _>>()?;
        sort::by_key(&mut targets, |(parent, ..)| parent.id);
        if let Some((_, name, _)) = targets
            .iter()
            .enumerate()
            .find_map(|(at, own)| targets[..at].iter().find(|it| (it.0.id, &it.1) == (own.0.id, &own.1)))
        {
            return Err(ShareError::Twice { name: name.clone() }.into());
        }
        let siblings = || targets.iter().flat_map(|(parent, ..)| config.children(parent));
        let is_free = |queue: &&Queue| {
            !targets.iter().any(|(parent, name, _)| queue.parent == Some(parent.id) && queue.name == *name)
        };
        let named = |names: &[String]| -> Result<BTreeSet<&str>, ShareError> {
            let find = |name: &String| {
                let found = siblings()
                    .filter(is_free)
                    .find(|it| it.name == *name || it.path == *name)
                    .map(|it| it.path.as_str());
                found.ok_or_else(|| match Vec::from_iter(siblings().filter(is_free).map(|it| it.name.clone())) {
                    none if none.is_empty() => ShareError::NoSibling { name: name.clone() },
                    siblings => ShareError::NotASibling { name: name.clone(), siblings },
                })
            };
            names.iter().map(find).collect()
        };
        let from = named(self.from)?;
        let kept = named(self.kept)?;
        let gives = |queue: &Queue| {
            is_free(&queue) && !kept.contains(&*queue.path) && (from.is_empty() || from.contains(&*queue.path))
        };
        targets.chunk_by(|a, b| a.0.id == b.0.id).try_for_each(|targets| self.share_out(config, targets, &gives, file))
    }

    fn share_out(
        &self,
        config: &Config,
        targets: &[Target],
        gives: &dyn Fn(&Queue) -> bool,
        file: &mut Rewrite,
    ) -> Result<(), Unreadable> {
        let parent = targets[0].0;
        let label = self.label;
        let mut family = Family::of(config, parent, label, self.total.as_ref())?;
        let form = &family.form;
        let is_target = |queue: &Queue| targets.iter().any(|(_, name, _)| queue.name == *name);
        let mut donors: Vec<&Queue> = config.children(parent).filter(|it| gives(it) && it.may_use(label)).collect();
        let has_some = |queue: &&Queue| form.amounts(queue, label).iter().any(|&amount| amount > 0.0);
        // Siblings that have nothing are given the rest only where they are named.
        if donors.iter().any(has_some) || self.from.is_empty() && donors.len() > 1 {
            donors.retain(has_some);
        }
        let others =
            || config.children(parent).filter(|it| !is_target(it) && !donors.iter().any(|donor| donor.id == it.id));
        let mut values = vec![Vec::new(); targets.len() + donors.len()];
        for (resource, &whole) in form.wholes.iter().enumerate() {
            let own: Vec<f64> = targets.iter().map(|target| form.rounded(resource, whole * target.2 / 100.0)).collect();
            let held: f64 = others().map(|it| form.amounts(it, label)[resource]).sum();
            let left = whole - held - own.iter().sum::<f64>();
            let may_leave_some = form.has_amounts(resource) || !form.is_plain();
            if left < -1e-6 || donors.is_empty() && left > 1e-6 && !may_leave_some {
                let [asked, free] = [own.iter().sum::<f64>(), whole - held].map(|it| it / whole * 100.0);
                let parent = parent.path.clone();
                return Err(if donors.is_empty() {
                    ShareError::NobodyGives { parent, asked, free }.into()
                } else {
                    ShareError::TooMuch { parent, asked, free }.into()
                });
            }
            let weights: Vec<f64> = donors.iter().map(|it| form.amounts(it, label)[resource]).collect();
            // What amounts and vectors leave unclaimed is used up first, and stays unclaimed otherwise.
            let unclaimed = whole - config.children(parent).map(|it| form.amounts(it, label)[resource]).sum::<f64>();
            let left = if may_leave_some { left.min((left - unclaimed).max(weights.iter().sum())) } else { left };
            let parts = apportion(left.max(0.0), &weights, form.per_unit(resource));
            for (all, one) in values.iter_mut().zip(own.into_iter().chain(parts)) {
                all.push(one);
            }
        }
        let paths = targets.iter().map(|(_, name, _)| format!("{}.{name}", parent.path));
        for (path, amounts) in paths.chain(donors.iter().map(|it| it.path.clone())).zip(values) {
            match config.at_path(&path) {
                Some(queue) if !queue.may_use(label) && *family.sizes(&path) != amounts => {
                    return Err(ShareError::LabelNotAccessible { path, label: label.to_string() }.into());
                }
                Some(_) => {}
                None => {
                    file.extend_list(&keys::QUEUES.on(&parent.path), &path[parent.path.len() + 1..]);
                    if !label.is_default() {
                        let plain = Form::with(
                            config,
                            parent,
                            (Partition::DEFAULT, self.total.as_ref()),
                            amounts.len(),
                            family.form.mode,
                        )?;
                        file.set(&keys::CAPACITY.on(&path), &plain.text(config, &vec![0.0; amounts.len()]));
                    }
                }
            }
            *family.sizes(&path) = amounts;
        }
        family.write(file);
        Ok(())
    }
}

fn new_queue<'c>(config: &'c Config, wish: &Wish) -> Result<Target<'c>, Unreadable> {
    let (parent, name) = new_place(config, &wish.queue)?;
    Ok((parent, name.to_owned(), wish.percent))
}

/// The parent and the name of a queue that is to be at `path`. A bare name is one under root.
pub fn new_place<'c, 'p>(config: &'c Config, path: &'p str) -> Result<(&'c Queue, &'p str), Unreadable> {
    let (parent, name) = path.rsplit_once('.').unwrap_or(("root", path));
    let parent = config.named(parent)?;
    check_name(name)?;
    if config.children(parent).any(|child| child.name == name) {
        Err(ShareError::Exists { path: format!("{}.{name}", parent.path) }.into())
    } else if matches!(parent.kind.value, QueueKind::Managed | QueueKind::Plan | QueueKind::Unbooked) {
        Err(ShareError::CreatesItsChildren { parent: parent.path.clone() }.into())
    } else {
        Ok((parent, name))
    }
}

/// Refuses a name that a list of queues, a key or a mapping would take apart.
pub fn check_name(name: &str) -> Result<(), ShareError> {
    let is_bad = name.is_empty()
        || name == "root"
        || name.contains(|c: char| ".,:*%$".contains(c) || c.is_whitespace() || c.is_control());
    if is_bad { Err(ShareError::BadName { name: name.to_owned() }) } else { Ok(()) }
}
