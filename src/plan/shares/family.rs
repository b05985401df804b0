//! One parent's children in one partition, with sizes that can be changed and then written back.

use super::apportion;
use super::form::{Form, usual_mode};
use crate::error::ShareError;
use crate::hadoop::{MEMORY, Partition, Resources, keys};
use crate::queues::{Config, Mode, Queue};
use crate::settings::Rewrite;

pub struct Family<'c> {
    config: &'c Config,
    label: &'c Partition,
    pub form: Form,
    members: Vec<Member<'c>>,
}

struct Member<'c> {
    path: String,
    /// `None` for one that is new here.
    queue: Option<&'c Queue>,
    sizes: Vec<f64>,
}

impl<'c> Family<'c> {
    /// `total` is what the nodes have in that partition, if they are known.
    pub fn of(
        config: &'c Config,
        parent: &'c Queue,
        label: &'c Partition,
        total: Option<&Resources>,
    ) -> Result<Self, ShareError> {
        Ok(Self::in_form(config, parent, label, Form::of(config, parent, label, total)?))
    }

    /// With a size for every resource, as a share needs that passes between families. Where the parent has no children
    /// yet, they are written as those of `model` are.
    pub fn by_resource(
        config: &'c Config,
        [parent, model]: [&'c Queue; 2],
        label: &'c Partition,
        total: Option<&Resources>,
    ) -> Result<Self, ShareError> {
        let usual = usual_mode(config, if parent.is_leaf() { model } else { parent });
        let form = Form::with(config, parent, (label, total), config.cluster.types.names().len(), usual)?;
        Ok(Self::in_form(config, parent, label, form))
    }

    fn in_form(config: &'c Config, parent: &'c Queue, label: &'c Partition, form: Form) -> Self {
        let member = |queue: &'c Queue| Member {
            path: queue.path.clone(),
            queue: Some(queue),
            sizes: form.amounts(queue, label),
        };
        Self { config, label, members: config.children(parent).map(member).collect(), form }
    }

    /// Those of a child, which becomes one with nothing if it is new.
    pub fn sizes(&mut self, path: &str) -> &mut Vec<f64> {
        let at = self.members.iter().position(|member| member.path == path).unwrap_or(self.members.len());
        if at == self.members.len() {
            self.members.push(Member { path: path.to_owned(), queue: None, sizes: vec![0.0; self.form.wholes.len()] });
        }
        &mut self.members[at].sizes
    }

    /// Adds `sizes` to a child's, or with a `sign` of -1 takes them away.
    pub fn add(&mut self, path: &str, sizes: &[f64], sign: f64) {
        for (own, more) in self.sizes(path).iter_mut().zip(sizes) {
            *own += sign * more;
        }
    }

    /// Takes a child out, and returns the sizes that it had.
    pub fn take(&mut self, path: &str) -> Vec<f64> {
        let sizes = self.sizes(path).clone();
        self.members.retain(|member| member.path != path);
        sizes
    }

    /// Adds `sizes` to these children's, in proportion to what they have.
    pub fn hand_out(&mut self, sizes: &[f64], paths: &[&str]) {
        for (resource, more) in sizes.iter().enumerate() {
            let had = Vec::from_iter(paths.iter().map(|path| self.sizes(path)[resource]));
            self.divide(resource, had.iter().sum::<f64>() + more, paths.iter().copied().zip(had));
        }
    }

    /// Gives the children parts of `total`, in the proportions of the numbers beside them.
    pub fn divide<'p>(&mut self, resource: usize, total: f64, parts: impl Iterator<Item = (&'p str, f64)>) {
        let (paths, weights): (Vec<&str>, Vec<f64>) = parts.unzip();
        for (path, size) in paths.into_iter().zip(apportion(total, &weights, self.form.per_unit(resource))) {
            self.sizes(path)[resource] = size;
        }
    }

    /// Makes the whole smaller by `sizes`, which a child has lost. Returns that loss in the units of the family above,
    /// where the parent has `parents`.
    pub fn shrink(&mut self, sizes: &[f64], parents: &[f64]) -> Vec<f64> {
        let lost = converted(sizes, [&self.form.wholes, parents]);
        for (whole, size) in self.form.wholes.iter_mut().zip(sizes) {
            *whole -= size;
        }
        lost
    }

    /// Makes the whole larger, as the parent has gone from `parents` to that plus `gain` in the family above. Returns the
    /// gain in the units of this family, for a child to take.
    pub fn grow(&mut self, gain: &[f64], parents: &[f64]) -> Vec<f64> {
        if parents[MEMORY] > 0.0 || gain[MEMORY] == 0.0 {
            let mut sizes = converted(gain, [parents, &self.form.wholes]);
            for (resource, size) in sizes.iter_mut().enumerate() {
                // A resource that the parent lacked has no proportion, but an amount of it is the same on each level.
                if parents[resource] == 0.0 && self.form.has_amounts(resource) {
                    *size = gain[resource];
                }
                self.form.wholes[resource] += *size;
            }
            return sizes;
        }
        // The parent had nothing, so all that it has now is the newcomer's.
        for member in &mut self.members {
            member.sizes.fill(0.0);
        }
        for (resource, &gain) in gain.iter().enumerate() {
            let all = if self.form.mode == Mode::Weight { 1.0 } else { 100.0 };
            self.form.wholes[resource] = if self.form.has_amounts(resource) { gain } else { all };
        }
        self.form.wholes.clone()
    }

    /// Sets each capacity that has changed.
    pub fn write(&self, file: &mut Rewrite) {
        let rows = Vec::from_iter(self.members.iter().map(|member| (member.queue, member.sizes.as_slice())));
        for (member, text) in self.members.iter().zip(self.form.texts(self.config, self.label, &rows)) {
            if let Some(text) = text {
                file.set(&keys::CAPACITY.on_partition(&member.path, self.label), &text);
            }
        }
    }
}

/// The same parts of `to` as `sizes` are of `from`. A resource of which there is none goes by memory.
fn converted(sizes: &[f64], [from, to]: [&[f64]; 2]) -> Vec<f64> {
    let part = |resource: usize| Some(sizes[resource] / from[resource]).filter(|part| part.is_finite());
    to.iter().enumerate().map(|(resource, to)| to * part(resource).or(part(MEMORY)).unwrap_or(0.0)).collect()
}
