//! `<!-- capsched: ignore[RULE] reason -->`.

use std::collections::{BTreeSet, HashSet};

use super::rules::{unusable_mapping_target, unused_suppression};
use super::{Context, Rule, Verdict, rules};
use crate::diagnostic::{Finding, Span};
use crate::settings::Settings;

/// Drops what the comments suppress, and reports the comments that do nothing.
pub(super) fn apply(context: &Context, run: &[&Rule], findings: &mut Vec<Finding>) {
    let settings = context.settings;
    let elements: BTreeSet<Span> =
        settings.all().map(|(_, property)| property.span).filter(|_| !settings.asides.directives.is_empty()).collect();
    let mut unused = Vec::new();
    for (text, span, is_outside) in &settings.asides.directives {
        let Some((list, _reason)) = text.strip_prefix("ignore[").and_then(|rest| rest.split_once(']')) else {
            unused.push(unused_suppression::unreadable(*span));
            continue;
        };
        let element = covered(settings, &elements, *span);
        let covers = |span: Span| *is_outside || element.is_some_and(|element| element.contains(span));
        for name in list.split(',').map(str::trim) {
            let mut is_used = false;
            findings.retain_mut(|finding| {
                if finding.rule != name || !finding.labels.iter().any(|label| covers(label.span)) {
                    return true;
                }
                is_used = true;
                finding.members.iter().any(|member| covers(member.span))
                    && finding.keep_others(|member| covers(member.span))
            });
            // A rule that did not run, or lacked users' groups, may well have something to say in another run.
            let lacks_groups = name == unusable_mapping_target::RULE.name && context.users.is_empty();
            let has_run = run.iter().any(|rule| rule.name == name) && !lacks_groups;
            if !is_used && context.loads && (has_run || !rules::has(name)) {
                unused.push(unused_suppression::unused(*span, name));
            }
        }
    }
    findings.extend(unused.into_iter().filter(|_| run.iter().any(|rule| rule.name == unused_suppression::RULE.name)));
}

/// The property that a comment is in, or ends the line of, or else the next one.
fn covered(settings: &Settings, elements: &BTreeSet<Span>, comment: Span) -> Option<Span> {
    let source = &settings.sources[comment.source];
    let in_file = |element: &&Span| element.source == comment.source;
    let earlier = elements.range(..comment).next_back().filter(in_file);
    let earlier = earlier
        .filter(|element| element.contains(comment) || source.line_of(element.end) == source.line_of(comment.start));
    earlier.or_else(|| elements.range(comment..).next().filter(in_file)).copied()
}

/// A comment is unused only if it is unused under every release that was asked for.
pub(super) fn keep_those_that_any_release_uses(verdicts: &mut [Verdict]) {
    let is_unused = |finding: &Finding| finding.rule == unused_suppression::RULE.name;
    let unused = verdicts.iter().map(|verdict| verdict.lints.iter().filter(|it| is_unused(it)).cloned().collect());
    let kept: HashSet<Finding> = unused.reduce(|all, one| &all & &one).unwrap_or_default();
    for verdict in verdicts.iter_mut() {
        verdict.lints.retain(|finding| !is_unused(finding) || kept.contains(finding));
    }
}
