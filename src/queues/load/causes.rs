//! Names the true cause of refusals that are only its symptoms.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::algorithms::sort;
use crate::diagnostic::{Finding, Refusal, Safety, Span, words};
use crate::hadoop::{PREFIX, Partition, keys};
use crate::queues::Origin;
use crate::queues::refusals::hints;
use crate::settings::{Layer, PropertyId, Settings, template_marker};

/// Gathers the refusals of template expressions into one, and marks those that rest on an unresolved variable.
pub fn name(settings: &Settings, unresolved: &[(String, PropertyId)], mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let mut are_first = findings.iter().map(|finding| seen.insert(finding)).collect::<Vec<_>>().into_iter();
    findings.retain(|_| are_first.next() == Some(true));
    if findings.is_empty() {
        return findings;
    }
    let templates = settings
        .all()
        .filter_map(|(id, property)| Some((property.value_span, (id, template_marker(property.value.as_ref()?)?.1))));
    let templates: BTreeMap<Span, _> = sort::into_map(templates);
    let mut blamed = BTreeSet::new();
    findings.retain(|finding| {
        let touched: Vec<_> = touched(finding, &templates).collect();
        blamed.extend(touched.iter().copied());
        touched.is_empty()
    });
    let unrendered = blamed.first().map(|&&(_, language)| {
        blamed.iter().fold(Finding::unrendered(language), |finding, &&(id, _)| {
            finding.at(settings, Origin::Set(id), "not rendered")
        })
    });
    let variables: BTreeMap<Span, _> =
        sort::into_map(unresolved.iter().map(|(name, user)| (settings[*user].value_span, name)));
    for finding in &mut findings {
        let Some(variable) = touched(finding, &variables).next().copied() else { continue };
        if finding.rule == Refusal::InvalidValue.name() && finding.message.contains("${") {
            finding.rule = Refusal::UnresolvedVariable.name();
            finding.message += &format!(", since ${{{variable}}} has no value");
            finding.help = match variable.starts_with("env.") {
                true if variable.contains('-') => {
                    "write the value out: this release does not read the environment".to_owned()
                }
                true => "set that variable for the ResourceManager, or write the value out".to_owned(),
                false => format!("define {variable} as a property, or write the value out"),
            };
        }
        finding.depends_on = Some(format!(
            "a setting not given: if the ResourceManager has {variable}, pass --set {}=…",
            words::shell_word(variable)
        ));
    }
    unrendered.into_iter().chain(join_newer_forms(findings)).collect()
}

/// The entries for the values in which a finding has a label.
fn touched<'v, T>(finding: &Finding, values: &'v BTreeMap<Span, T>) -> impl Iterator<Item = &'v T> {
    finding.labels.iter().filter_map(|label| {
        let (value, entry) = values.range(..=Span { end: usize::MAX, ..label.span }).next_back()?;
        value.contains(label.span).then_some(entry)
    })
}

/// A file written for a newer release is one cause, however many of its values show it.
fn join_newer_forms(findings: Vec<Finding>) -> Vec<Finding> {
    let (newer, mut all): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|finding| finding.rule == Refusal::NeedsNewerRelease.name());
    let mut by_help = BTreeMap::<String, Finding>::new();
    for finding in newer {
        by_help
            .entry(finding.help.clone())
            .and_modify(|first| first.labels.extend(finding.labels.clone()))
            .or_insert(finding);
    }
    all.extend(by_help.into_values());
    all
}

/// Why root has no queues: most often the file is not what it was taken for.
pub fn no_queues(settings: &Settings) -> Finding {
    let root = settings.root_element;
    let written = || settings.all().filter(|(_, property)| property.layer == Layer::Scheduler);
    let is_ours = |name: &str| name.starts_with(PREFIX);
    if settings.sources.text(root).starts_with("<allocations") {
        return Finding::fair_scheduler(root);
    }
    if let Some((id, _)) = written().find(|(_, property)| property.name.starts_with("mapred.capacity-scheduler.")) {
        let help = format!(
            "list the queues in {PREFIX}root.queues, and rename each mapred.capacity-scheduler.queue.NAME.KEY to \
             {PREFIX}root.NAME.KEY"
        );
        return Finding::refusal(
            Refusal::Hadoop1File,
            "this file is for Hadoop 1's JobTracker, so YARN finds no queues",
        )
        .at_name(settings, id, "YARN ignores mapred.capacity-scheduler keys")
        .help(help);
    }
    let key = keys::QUEUES.on("root");
    let finding = Finding::refusal(Refusal::NoQueues, format!("root has no queues: {key} is not set")).queue("root");
    if let Some(hint) = hints::missing_key(settings, &key, &|_| false) {
        return finding.label(hint.span, hint.label).help(hint.help).fix(Safety::Unsafe, [hint.edit]);
    }
    let in_name = written().find_map(|(_, property)| Some((property.name_span, template_marker(&property.name)?.1)));
    let in_text = || {
        let (place, language) = template_marker(&settings.sources[root.source].text)?;
        Some((root.source.span(place), language)).filter(|_| !written().any(|(_, property)| is_ours(&property.name)))
    };
    if let Some((span, language)) = in_name.or_else(in_text) {
        return Finding::unrendered(language).label(span, "not rendered");
    }
    let unlisted: Vec<_> =
        hints::capacities_under(settings, "root", Partition::DEFAULT).map(|(_, name)| name).collect();
    let help = match unlisted.as_slice() {
        [] if !written().any(|(_, property)| is_ours(&property.name)) => {
            format!("check that this is the right file: none of its keys begins with {PREFIX}")
        }
        [] => format!(
            "add {key} (such as \"default\"), and a capacity for each queue; if this file only overrides another, check \
             the merged result"
        ),
        names => format!("add {key}, listing the queues that have a capacity here: {}", words::list(names, "and")),
    };
    finding.label(root, "no list of queues in here").help(help)
}
