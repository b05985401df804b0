//! How a queue's guarantee and maximum come about.

use crate::diagnostic::words::{count, decimal, percent};
use crate::hadoop::{MEMORY, Partition, Resources};
use crate::queues::{Amount, Mode, Queue};
use crate::render::show::Scale;
use crate::render::show::layout::Page;

pub fn shares(page: &mut Page, scale: Scale, queue: &Queue, label: &Partition) {
    let config = scale.config;
    let part = scale.sizing.part(queue, label);
    let result =
        |share: f32, size: &Resources| match (scale.has_nodes, size[MEMORY] == 0 || scale.is_share(size[MEMORY])) {
            (true, _) if share.is_finite() => format!("{} of the partition = {}", percent(share), scale.inline(size)),
            (false, true) => format!("{} of the partition", scale.inline(size)),
            _ => scale.inline(size),
        };
    let guarantee = result(part.absolute_capacity, &part.guaranteed);
    let maximum = result(part.absolute_maximum, &part.maximum);
    let (Some(parent), Some(share)) = (config.parent(queue), queue.share(label)) else {
        page.fact("guarantee", &guarantee);
        return page.fact("maximum", &maximum);
    };
    let above = scale.sizing.part(parent, label);
    let name = &parent.path;
    let has = scale.inline(&above.guaranteed);
    let may_use = scale.inline(&above.maximum);
    let working = match (share.capacity.resources.as_deref(), share.capacity.weight) {
        _ if !config.cluster.legacy_mode => vector(scale, queue, parent, label),
        (Some(asked), _) if *asked == part.guaranteed => format!("{} as written", share.capacity.text),
        (Some(_), _) => format!("{} scaled with its siblings to {name}'s {has}", share.capacity.text),
        (_, Some(weight)) => {
            let all: f32 = config.children(parent).filter_map(|sibling| sibling.share(label)?.capacity.weight).sum();
            format!("weight {weight} / {} × {name}'s {}", decimal(all.into(), 4), percent(above.absolute_capacity))
        }
        _ => format!("{}% × {name}'s {}", share.capacity.percent, percent(above.absolute_capacity)),
    };
    page.fact("guarantee", &format!("{working} = {guarantee}"));
    let working = match share.maximum.origin.is_default() {
        _ if config.cluster.legacy_mode && !queue.is_absolute => {
            format!("{}% × {name}'s {}", share.maximum.percent, percent(above.absolute_maximum))
        }
        false if !config.cluster.legacy_mode || share.maximum.resources.is_some() => {
            format!("{} within {name}'s {may_use}", share.maximum.text)
        }
        _ => "all that its ancestors allow".to_owned(),
    };
    page.fact("maximum", &format!("{working} = {maximum}"));
    if config.cluster.legacy_mode
        && !share.maximum.origin.is_default()
        && share.maximum.in_brackets != queue.is_absolute
    {
        page.fact("", &format!("maximum-capacity {} is ignored: it is not in the capacity's form", share.maximum.text));
    }
    if !queue.may_use(label) {
        page.fact("", "none of it can be used: the label is not in accessible-node-labels");
    }
    if queue.creates_queues()
        && (label.is_default() || queue.template_shares.iter().any(|template| template.label == label))
    {
        new_leaves(page, scale, queue, label);
    }
}

/// For each resource, amounts are served first, percentages share what they leave, and weights the rest.
fn vector(scale: Scale, queue: &Queue, parent: &Queue, label: &Partition) -> String {
    let amount = |queue: &Queue, resource: usize| Some(queue.share(label)?.capacity.vector.as_ref()?[resource]);
    let guaranteed = |queue: &Queue, resource: usize| scale.sizing.part(queue, label).guaranteed[resource];
    let working = scale.resources().filter_map(|resource| {
        let siblings = || {
            scale
                .config
                .children(parent)
                .filter_map(|sibling| Some((amount(sibling, resource)?, guaranteed(sibling, resource))))
        };
        let served = |is_earlier: fn(Amount) -> bool| {
            siblings().filter(|&(amount, _)| is_earlier(amount)).map(|(_, size)| size).sum::<i64>()
        };
        let pool = |taken: i64| match (scale.one(resource, guaranteed(parent, resource)), taken) {
            (has, 0) => format!("{}'s {has}", parent.path),
            (has, _) => format!("({}'s {has} − {} served first)", parent.path, scale.one(resource, taken)),
        };
        Some(match amount(queue, resource)? {
            Amount::Absolute(size) => format!("{} out of {}", scale.exact().one(resource, size as i64), pool(0)),
            Amount::Percent(share) => {
                format!("{}% × {}", decimal(share, 3), pool(served(|other| other.mode() == Mode::Absolute)))
            }
            Amount::Weight(weight) => {
                let all: f64 =
                    siblings().filter(|(other, _)| other.mode() == Mode::Weight).map(|(other, _)| other.number()).sum();
                format!(
                    "weight {} / {} × {}",
                    decimal(weight, 3),
                    decimal(all, 3),
                    pool(served(|other| other.mode() != Mode::Weight))
                )
            }
        })
    });
    let mut working: Vec<String> = working.collect();
    working.dedup();
    if working.is_empty() {
        "no capacity that this mode can read".to_owned()
    } else {
        working.join("; ") + ", as far as that and its maximum allow"
    }
}

/// A managed parent gives each new leaf the template's capacity for as long as it has that much left.
fn new_leaves(page: &mut Page, scale: Scale, parent: &Queue, label: &Partition) {
    let has = &scale.sizing.part(parent, label).guaranteed;
    let most = i64::from(parent.most_children.value);
    let Some(template) = parent.template_shares.iter().find(|template| template.label == label) else {
        return page
            .fact("new leaves", &format!("are created until it has {}; more are rejected", count(most, "queue")));
    };
    let (each, fit) = match template.capacity.resources.as_deref() {
        Some(each) => (each.clone(), scale.config.calculator().how_many(has, each)),
        None => (has.times(template.capacity.fraction()), (100.0 / template.capacity.percent + 1e-3) as i64),
    };
    let rest = match (fit < most, parent.rejects_when_full) {
        (false, _) => format!("more than {most} are rejected"),
        (true, true) => format!("there is enough for {fit}, and more are rejected"),
        (true, false) => format!("there is enough for {fit}, further ones get 0, and more than {most} are rejected"),
    };
    let each = if each[MEMORY] == 0 { "nothing".to_owned() } else { scale.inline(&each) + " each" };
    page.fact("new leaves", &format!("are guaranteed {each}; {rest}"));
}
