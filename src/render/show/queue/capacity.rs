//! How a queue's guarantee and maximum come about.

use super::Page;
use crate::diagnostic::words::{count, decimal, percent};
use crate::hadoop::{MEMORY, Resources};
use crate::queues::{Queue, Share};
use crate::render::show::Scale;

pub fn shares(page: &mut Page, scale: Scale, queue: &Queue, label: &str) {
    let (config, part) = (scale.config, scale.sizing.part(queue, label));
    let result =
        |share: f32, size: &Resources| match (scale.has_nodes, size[MEMORY] == 0 || scale.is_share(size[MEMORY])) {
            (true, _) if share.is_finite() => format!("{} of the partition = {}", percent(share), scale.inline(size)),
            (false, true) => format!("{} of the partition", scale.inline(size)),
            _ => scale.inline(size),
        };
    let (guarantee, maximum) =
        (result(part.absolute_capacity, &part.guaranteed), result(part.absolute_maximum, &part.maximum));
    let (Some(parent), Some(share)) = (config.parent(queue), queue.share(label)) else {
        page.fact("guarantee", &guarantee);
        return page.fact("maximum", &maximum);
    };
    let (above, name) = (scale.sizing.part(parent, label), &parent.path);
    let (has, may_use) = (scale.inline(&above.guaranteed), scale.inline(&above.maximum));
    let working = match (&share.capacity.resources, share.capacity.weight) {
        _ if !config.cluster.legacy_mode => {
            format!(
                "{} out of {name}'s {has}, with amounts served first, then percentages, then weights,",
                share.capacity.text
            )
        }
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
    if let Some(template) = queue.template_shares.iter().find(|template| template.label == label) {
        new_leaves(page, scale, &part.guaranteed, template);
    }
}

/// A managed parent gives each new leaf the template's capacity for as long as it has that much left.
fn new_leaves(page: &mut Page, scale: Scale, has: &Resources, template: &Share) {
    let (each, fit) = match &template.capacity.resources {
        Some(each) => (each.clone(), scale.config.calculator().how_many(has, each)),
        None => (has.times(template.capacity.fraction()), (100.0 / template.capacity.percent + 1e-3) as i64),
    };
    let text = match each[MEMORY] {
        0 => "are guaranteed nothing".to_owned(),
        _ => format!(
            "are guaranteed {} each; there is enough for {}, and further ones get 0",
            scale.inline(&each),
            count(fit, "queue")
        ),
    };
    page.fact("new leaves", &text);
}
