//! A tenants file: the queues of a Huawei MRS cluster with their limits, as the nearest settings of the Capacity Scheduler.

use std::collections::BTreeSet;

use super::Form;
use super::group::{Group, Part};
use crate::cluster::{format, inline_settings, size};
use crate::diagnostic::words::{self, decimal, quoted};
use crate::document::{Fault, Node, Value};
use crate::hadoop::{Dialect, Key, Partition, keys};
use crate::settings::{Entry, Place};

const VERSION: u32 = 1;

pub(super) fn is_file(document: &Node, groups: &[Group]) -> bool {
    let is_own = |group: &Group| ["settings", "site"].contains(&group.path.as_str());
    document.get("tenants").is_some_and(|list| matches!(list.value, Value::List(_))) && groups.iter().all(is_own)
}

/// A value, and the key and value in the file that give it.
#[derive(Clone, Copy)]
struct Given<'n, T>(T, &'n (Node, Node));

/// What a tenant has from those above it.
#[derive(Clone, Copy, Default)]
struct Above<'n> {
    /// Its part of the cluster.
    share: f64,
    am_share: Option<Given<'n, f64>>,
    is_fair: Option<Given<'n, bool>>,
    container_vcores: Option<Given<'n, i64>>,
    container_memory: Option<Given<'n, i64>>,
    /// The pool that a parent is bound to.
    bound: Option<&'n str>,
}

struct TenantsReader<'n> {
    file: &'n Place,
    entries: Vec<Entry>,
}

fn given<'n, T>(
    node: &'n Node,
    name: &str,
    read: impl FnOnce(&'n Node) -> Result<T, Fault>,
) -> Result<Option<Given<'n, T>>, Fault> {
    let pair = node
        .entries()?
        .iter()
        .find(|(key, value)| key.text().is_ok_and(|key| key == name) && !matches!(value.value, Value::Null));
    pair.map(|pair| Ok(Given(read(&pair.1)?, pair))).transpose()
}

fn percent(node: &Node) -> Result<f64, Fault> {
    let text = node.text()?;
    let percent = text.trim_end_matches(['%', ' ']).parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent.ok_or_else(|| node.fault(format!("{} is no percentage from 0 to 100", quoted(text))))
}

fn limit(node: &Node) -> Result<i64, Fault> {
    Some(node.whole::<i32>()?.into())
        .filter(|&limit| limit >= -1)
        .ok_or_else(|| node.fault("write -1 for no limit, 0 for none at all, or a count"))
}

/// Whether it is the second of two words.
fn is_second(words: [&str; 2]) -> impl Fn(&Node) -> Result<bool, Fault> {
    move |node| {
        let text = node.text()?;
        let place = words.iter().position(|word| text.eq_ignore_ascii_case(word));
        place
            .map(|at| at == 1)
            .ok_or_else(|| node.fault(format!("{} is not {}", quoted(text), words::list(words, "or"))))
    }
}

/// The pools other than the default that a tenant names.
fn own_pools(tenant: &Node) -> impl Iterator<Item = &str> {
    ["pool", "am_pool"].into_iter().filter_map(|key| tenant.get(key)?.text().ok()).filter(|&name| name != "default")
}

fn pools_within(tenant: &Node) -> BTreeSet<&str> {
    own_pools(tenant).chain(tenant.get("tenants").into_iter().flat_map(Node::items).flat_map(pools_within)).collect()
}

pub(super) fn groups(document: &Node, file: &Place) -> Result<Vec<Group>, Fault> {
    if let Some(Given(version, (_, node))) =
        given(document.exactly(&format::TENANTS)?, "version", Node::whole::<u32>)?.filter(|it| it.0 != VERSION)
    {
        return Err(node.fault(format!("version {version} needs a newer capsched")));
    }
    let mut reader = TenantsReader { file, entries: Vec::new() };
    reader.children(document, "root", Above { share: 1.0, ..Above::default() })?;
    let written = |name: &str| inline_settings(document.get(name).map_or(Ok(&[][..]), Node::entries)?, file);
    let own = written("settings")?;
    let site = written("site")?;
    let mut copy = Entry::copy(&[super::base::left(reader.entries, &own), own].concat(), &file.at(0..0));
    copy.dialect = Dialect::Tenants;
    let site = (!site.is_empty()).then(|| (Part::Site, Entry::copy(&site, &file.at(0..0))));
    Ok([(Part::Scheduler, copy)]
        .into_iter()
        .chain(site)
        .map(|(part, copy)| Group::of_xml(Form::Tenants, part, String::new(), copy, &file.at(0..0)))
        .collect())
}

impl<'n> TenantsReader<'n> {
    fn set<T: Copy>(&mut self, name: String, given: Option<Given<T>>, text: impl Fn(T) -> String) {
        if let Some(Given(value, (key, written))) = given {
            let [name_at, value_at] = [key, written].map(|node| self.file.at(node.bytes.clone()));
            self.entries.push(Entry {
                name,
                value: text(value),
                is_final: false,
                description: None,
                name_at,
                value_at,
            });
        }
    }

    fn children(&mut self, parent: &'n Node, path: &str, above: Above<'n>) -> Result<(), Fault> {
        let Some(list @ Given(children, _)) = given(parent, "tenants", |list| Ok(list.items()))? else { return Ok(()) };
        let name = |child: &'n Node| {
            let name =
                child.exactly(&format::TENANT)?.get("name").ok_or_else(|| child.fault("a tenant needs a name"))?;
            let is_plain =
                |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
            Some(name.text()?)
                .filter(is_plain)
                .ok_or_else(|| name.fault("a tenant's name takes letters, digits, - and _"))
        };
        let names = children.iter().map(name).collect::<Result<Vec<_>, _>>()?;
        self.set(keys::QUEUES.on(path), Some(Given((), &(list.1.0.clone(), list.1.0.clone()))), |()| names.join(","));
        for pool in pools_within(parent).into_iter().filter(|_| path == "root") {
            self.set(keys::CAPACITY.on_partition(path, Partition::of(pool)), Some(list), |_| "100".to_owned());
        }
        children.iter().zip(names).try_for_each(|(child, name)| self.tenant(child, &format!("{path}.{name}"), above))
    }

    fn tenant(&mut self, node: &'n Node, path: &str, above: Above<'n>) -> Result<(), Fault> {
        let on = |key: &Key| key.on(path);
        let number = |number: f64| decimal(number, 6);
        let capacity = given(node, "capacity", percent)?
            .ok_or_else(|| node.fault(format!("{path} needs a capacity, in percent of its parent's")))?;
        self.set(on(&keys::CAPACITY), Some(capacity), number);
        self.set(on(&keys::MAXIMUM_CAPACITY), given(node, "max_capacity", percent)?, number);
        self.set(on(&keys::STATE), given(node, "state", is_second(["OPEN", "CLOSED"]))?.filter(|it| it.0), |_| {
            "STOPPED".to_owned()
        });
        self.set(on(&keys::PARALLEL_APPS), given(node, "max_running_apps", limit)?.filter(|it| it.0 >= 0), |it| {
            it.to_string()
        });
        let memory = |node: &Node| if node.text()? == "-1" { Ok(-1) } else { node.read(size::megabytes) };
        let vcores = given(node, "max_container_vcores", limit)?;
        let memory = given(node, "max_container_memory", memory)?;
        for key in [&keys::TENANT_USER_APPS, &keys::TENANT_PENDING] {
            self.set(on(key), given(node, own_name(key), limit)?, |it| it.to_string());
        }
        self.set(on(&keys::TENANT_VCORES), vcores, |it| it.to_string());
        self.set(on(&keys::TENANT_MEMORY), memory, |it| it.to_string());
        for key in [&keys::TENANT_CROSSES, &keys::TENANT_AM_CROSSES] {
            self.set(on(key), given(node, own_name(key), Node::boolean)?, |it| it.to_string());
        }
        let activity = ["ACTIVE", "INACTIVE"];
        self.set(on(&keys::TENANT_ACTIVITY), given(node, "activity", is_second(activity))?, |it| {
            activity[usize::from(it)].to_owned()
        });
        // A limit on containers counts only where both are given, and never lifts that of a tenant above.
        let has_both = [vcores, memory].iter().all(|limit| limit.is_some_and(|it| it.0 >= 0));
        let least = |own: Option<Given<'n, i64>>, above| {
            [own.filter(|_| has_both), above].into_iter().flatten().min_by_key(|it| it.0)
        };
        let own = Above {
            share: above.share * capacity.0 / 100.0,
            am_share: given(node, "am_share", percent)?.or(above.am_share),
            is_fair: given(node, "allocation", is_second(["FIFO", "FAIR"]))?.or(above.is_fair),
            container_vcores: least(vcores, above.container_vcores),
            container_memory: least(memory, above.container_memory),
            bound: above.bound.or(own_pools(node).next()),
        };
        self.pools(node, path, capacity, above.bound)?;
        if node.get("tenants").is_some_and(|list| !list.items().is_empty()) {
            return self.children(node, path, own);
        }
        self.set(on(&keys::AM_PERCENT), own.am_share, |percent| number(percent / 100.0));
        self.set(on(&keys::ORDERING_POLICY), own.is_fair.filter(|it| it.0), |_| "fair".to_owned());
        self.set(on(&keys::ALLOCATION_VCORES), own.container_vcores, |it| it.to_string());
        self.set(on(&keys::ALLOCATION_MB), own.container_memory, |it| it.to_string());
        // A tenant's one user may fill it up to its maximum.
        self.set(on(&keys::USER_FACTOR), Some(capacity).filter(|_| own.share > 0.0), |_| {
            number((1.0 / own.share).ceil())
        });
        Ok(())
    }

    /// A pool is all its tenant's, and the tenants below that one share it as they share the default pool.
    fn pools(&mut self, node: &'n Node, path: &str, capacity: Given<f64>, bound: Option<&str>) -> Result<(), Fault> {
        let pool = given(node, "pool", Node::text)?;
        let within = pools_within(node);
        self.set(keys::TENANT_POOL.on(path), pool, String::from);
        self.set(keys::TENANT_AM_POOL.on(path), given(node, "am_pool", Node::text)?, String::from);
        // A space is the default partition, where an empty value would be the parent's.
        self.set(keys::DEFAULT_LABEL.on(path), pool.filter(|it| it.0 != "default" || bound.is_some()), |name| {
            if name == "default" { " " } else { name }.to_owned()
        });
        let all: BTreeSet<&str> = within.into_iter().chain(bound).collect();
        self.set(keys::LABELS.on(path), Some(capacity), |_| {
            if all.is_empty() { " ".to_owned() } else { Vec::from_iter(all.iter().copied()).join(",") }
        });
        for &name in &all {
            self.set(keys::CAPACITY.on_partition(path, Partition::of(name)), Some(capacity), |percent| {
                decimal(if bound == Some(name) { percent } else { 100.0 }, 6)
            });
        }
        Ok(())
    }
}

/// As the file has it.
pub(super) fn own_name(key: &Key) -> &'static str {
    key.name.trim_start_matches("tenant.")
}

/// What `entries` hold that Hadoop has no setting for, in words. They are taken out.
pub(super) fn take_unequalled(entries: &mut Vec<Entry>) -> Vec<String> {
    let key_of = |entry: &Entry| keys::TENANT.iter().copied().find(|key| entry.name.ends_with(key.name));
    let own: Vec<Entry> = entries.extract_if(.., |entry| key_of(entry).is_some()).collect();
    let is_derived = |key: &Key| {
        [&keys::TENANT_POOL, &keys::TENANT_VCORES, &keys::TENANT_MEMORY].iter().any(|it| it.name == key.name)
    };
    let lost = own.iter().filter_map(|entry| {
        let key = key_of(entry).filter(|key| !is_derived(key) && !key.is_default(&entry.value))?;
        let path = entry.name.strip_prefix(crate::hadoop::PREFIX)?.strip_suffix(key.name)?.trim_end_matches('.');
        Some(format!("no equivalent: {}: {} of {path} ({})", own_name(key), entry.value, entry.value_at.cite()))
    });
    let fair = entries
        .iter()
        .filter(|entry| entry.name.ends_with(keys::ORDERING_POLICY.name) && entry.value == "fair")
        .take(1);
    lost.chain(fair.map(|_| {
        "nearest only: allocation: FAIR becomes ordering-policy fair, which is among all users' applications".to_owned()
    }))
    .collect()
}
