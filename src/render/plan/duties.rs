//! What a repository asks of a cluster besides a sound refresh: that its variants take turns, and that its promises hold.

use serde_json::Value;

use super::{Block, MOST_FINDINGS, Mood, PlanReport, RUNBOOK, Section, json};
use crate::diagnostic::Finding;
use crate::diagnostic::words::count;
use crate::plan::Side;
use crate::render::test::{self, Suite};

impl PlanReport {
    /// Adds to the last plan what goes wrong in a refresh to the variant `to`.
    pub fn add_turn(&mut self, to: &Side, findings: &[Finding]) {
        if !findings.is_empty() {
            let blocks = findings.iter().take(MOST_FINDINGS).map(|one| self.finding(one, to)).collect();
            self.extend_last_page("Variants", blocks, ("variants", json::findings(findings, to)));
            self.fail_last_page("Not safe: a refresh between the cluster's variants goes wrong.".to_owned());
        }
    }

    /// Adds to the last plan the scenarios that were played on its new side.
    pub fn add_promises(&mut self, suites: &[Suite]) {
        let all: usize = suites.iter().map(|suite| suite.cases.len()).sum();
        let failed: usize = suites.iter().map(Suite::failures).sum();
        if all == 0 {
            return;
        }
        let mut blocks = vec![Block::Paragraph(format!("Of {}, {} kept.", count(all, "promise"), all - failed))];
        let cases = suites.iter().flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
        let broken = cases.filter_map(|(suite, case)| {
            let failure = case.failure.as_ref()?;
            let because = failure.cause().map_or(String::new(), |cause| format!(": {cause}"));
            let text = format!(
                "{}:{} expects that {}, but {}{because}.",
                suite.path, case.line, case.expected, failure.actual
            );
            Some(Block::Item("-".to_owned(), text))
        });
        blocks.extend(broken.take(MOST_FINDINGS));
        self.extend_last_page("Promises", blocks, ("promises", test::files(suites)));
        if failed > 0 {
            self.fail_last_page(format!("Not allowed: {} would not be kept.", count(failed, "promise")));
        }
    }

    /// The section comes before the steps, which are the page's conclusion.
    fn extend_last_page(&mut self, title: &str, blocks: Vec<Block>, (key, items): (&str, Value)) {
        let Some(page) = self.pages.last_mut() else { return };
        if let (Some(Value::Array(all)), Value::Array(items)) = (page.json.get_mut(key), items) {
            all.extend(items);
        }
        let at = page.sections.iter().position(|it| [title, "Steps", RUNBOOK].contains(&it.title.as_str()));
        match at.unwrap_or(page.sections.len()) {
            at if page.sections.get(at).is_some_and(|own| own.title == title) => {
                page.sections[at].blocks.extend(blocks)
            }
            at => page.sections.insert(at, Section { title: title.to_owned(), blocks }),
        }
    }

    /// A graver reason that the page has already stays its last line.
    fn fail_last_page(&mut self, verdict: String) {
        if let Some(page) = self.pages.last_mut().filter(|page| page.mood != Mood::Bad) {
            (page.json["passed"], page.json["verdict"]) = (false.into(), verdict.as_str().into());
            (page.verdict, page.mood) = (verdict, Mood::Bad);
        }
        self.count_last_page();
    }
}
