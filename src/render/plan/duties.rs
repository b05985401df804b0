//! What a repository asks of a cluster besides a sound refresh: that its variants take turns, and that its promises hold.

use super::json;
use super::page::{Block, MOST_FINDINGS, Mood, Topic};
use super::report::PlanReport;
use crate::diagnostic::Finding;
use crate::diagnostic::words::count;
use crate::plan::Side;
use crate::render::test::{self, Suite};

impl PlanReport {
    /// Adds to the last plan what goes wrong in a refresh to the variant `to`.
    pub fn add_turn(&mut self, to: &Side, findings: &[Finding]) {
        if !findings.is_empty() {
            let blocks = findings.iter().take(MOST_FINDINGS).map(|one| self.finding(one, to)).collect();
            self.extend_last_page(Topic::Variants, blocks);
            if let Some(plan) = self.last_plan() {
                plan.variants.extend(json::findings(&mut findings.iter(), to));
            }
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
        self.extend_last_page(Topic::Promises, blocks);
        if let Some(plan) = self.last_plan() {
            plan.promises.extend(suites.iter().map(test::json::scenario));
        }
        if failed > 0 {
            self.fail_last_page(format!("Not allowed: {} would not be kept.", count(failed, "promise")));
        }
    }

    /// Says of a resize which scenarios were not played on the new nodes, and if none was.
    pub fn add_unresized(&mut self, suites: &[Suite], paths: &[String]) {
        let own = |path| format!("{path} lists nodes that are not the cluster's, and was played on those.");
        let mut gaps: Vec<String> = paths.iter().map(own).collect();
        let is_untried = suites.iter().all(|suite| paths.contains(&suite.path));
        if is_untried {
            gaps.push(
                "No scenario was played on the new nodes, so whether the work still fits is not known.".to_owned(),
            );
        }
        if gaps.is_empty() {
            return;
        }
        self.extend_last_page(Topic::Promises, gaps.iter().cloned().map(Block::Paragraph).collect());
        if let Some(resize) = self.last_plan().and_then(|plan| plan.resize.as_mut()) {
            resize.unchecked.extend(gaps);
        }
        let Some(last) = self.clusters.last_mut().filter(|last| last.page.mood != Mood::Bad) else { return };
        last.page.mood = Mood::Careful;
        last.page.verdict += if is_untried { " No work was tried there." } else { "" };
        let verdict = last.page.verdict.clone();
        if let Some(plan) = self.last_plan() {
            plan.verdict = verdict;
        }
    }

    fn last_plan(&mut self) -> Option<&mut json::Planned> {
        self.clusters.last_mut()?.json.as_mut()?.plan_mut()
    }

    fn extend_last_page(&mut self, topic: Topic, blocks: Vec<Block>) {
        if let Some(last) = self.clusters.last_mut() {
            last.page.add(topic, blocks);
        }
    }

    /// A page that fails already keeps its verdict, whose reason is graver.
    fn fail_last_page(&mut self, verdict: String) {
        let Some(last) = self.clusters.last_mut().filter(|last| last.page.mood != Mood::Bad) else { return };
        last.page.verdict = verdict.clone();
        last.page.mood = Mood::Bad;
        if let Some(plan) = self.last_plan() {
            plan.passed = false;
            plan.verdict = verdict;
        }
        if let Some(sweep) = &mut self.sweep {
            sweep.count(Mood::Bad);
        }
    }
}
