//! The files of variables that go with a template, grouped as Ansible merges them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::test_files::is_scenario;
use super::{files, paths};
use crate::forms::Variables;

/// In the order in which they win.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// The `defaults` of the template's role.
    Role,
    /// The group `all` of the inventory in this directory.
    All(PathBuf),
    /// Another group or a host, by its inventory and its name; or a file that stands alone.
    Group(PathBuf, PathBuf),
}

fn lists_groups(directory: &Path) -> bool {
    ["group_vars", "host_vars"].iter().any(|name| directory.ends_with(name))
}

fn owner(file: &Path, template: &Path) -> Owner {
    let role = paths::directory(paths::directory(template));
    match file.ancestors().find(|entry| lists_groups(paths::directory(entry))) {
        _ if file.starts_with(role.join("defaults")) => Owner::Role,
        Some(entry) => {
            let inventory = paths::directory(paths::directory(entry)).to_owned();
            let name = entry.with_extension("");
            if name.ends_with("group_vars/all") { Owner::All(inventory) } else { Owner::Group(inventory, name) }
        }
        None => Owner::Group(file.to_owned(), file.to_owned()),
    }
}

pub fn is_in_inventory(file: &Path) -> bool {
    file.ancestors().skip(1).any(lists_groups)
}

/// Those of `candidates` that give a variable which the template uses, by itself or through another variable.
pub fn feeding<'a>(template: &Path, candidates: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    let read = |file: &PathBuf| {
        let mut variables = Variables::default();
        // Ansible's files of variables need no ending.
        let is_wanted = paths::is_document(file) || file.extension().is_none() && is_in_inventory(file);
        is_wanted.then(|| variables.add(&files::read(file).ok()?).ok()).flatten().map(|()| (file.clone(), variables))
    };
    let all: Vec<(PathBuf, Variables)> = candidates.filter_map(read).collect();
    let mut waiting = Vec::from_iter(Variables::used_by(&files::peek(template).unwrap_or_default()));
    let mut seen = BTreeSet::new();
    let mut found = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if seen.insert(name.clone()) {
            for (file, further) in all.iter().filter_map(|(file, variables)| Some((file, variables.behind(&name)?))) {
                found.insert(file.clone());
                waiting.extend(further);
            }
        }
    }
    found.into_iter().filter(|file| !is_scenario(file)).collect()
}

/// The files of variables of each cluster that a template may make, the weakest first. A group has the role's defaults and
/// its inventory's `all` below it.
pub fn environments(template: &Path, others: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let mut owned = BTreeMap::<Owner, Vec<PathBuf>>::new();
    for file in feeding(template, others.iter()) {
        owned.entry(owner(&file, template)).or_default().push(file);
    }
    let files_of = |owners: &[&Owner]| owners.iter().filter_map(|owner| owned.get(owner)).flatten().cloned().collect();
    let has_groups =
        |inventory: &PathBuf| owned.keys().any(|it| matches!(it, Owner::Group(own, _) if own == inventory));
    let environment = |owner: &Owner| match owner {
        Owner::Role => (owned.len() == 1).then(|| files_of(&[owner])),
        Owner::All(inventory) => (!has_groups(inventory)).then(|| files_of(&[&Owner::Role, owner])),
        Owner::Group(inventory, _) => Some(files_of(&[&Owner::Role, &Owner::All(inventory.clone()), owner])),
    };
    owned.keys().filter_map(environment).collect()
}
