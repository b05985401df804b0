//! `explain --diagnostics`: Hadoop's message is replayed where a configuration bears it out, and else taken as it is.

use super::{Inquiry, Outcome, Stage, may_have_labels};
use crate::cli::show;
use crate::cluster::{Clue, Paste, RejectionClue};
use crate::engine;
use crate::error::ClusterError;
use crate::explain::{Explanation, guesses};
use crate::hadoop::keys;
use crate::input::{ClusterSource, ScenarioFile, SiteOf};
use crate::queues;
use crate::render::explain::{Answer, Subject};

impl<'a> Inquiry<'a, '_> {
    pub(super) fn pasted(&mut self, paste: &Paste) -> Outcome {
        let named = self.flags.config.as_ref().or(self.flags.path.as_ref());
        let source = show::path(named, self.console)
            .ok()
            .filter(|path| named.is_some() || path.join(crate::input::SCHEDULER_FILE).exists());
        let source = source.map(|path| self.open(&path)).transpose()?;
        let name = self
            .flags
            .diagnostics
            .as_ref()
            .filter(|file| file.as_os_str() != "-")
            .map_or("the paste".to_owned(), |file| file.display().to_string());
        if paste.clue.is_none() && paste.state.is_none() {
            return Err(ClusterError::NoMessage { paste: name }.into());
        } else if let Some(Clue::FairScheduler) = paste.clue {
            return Err(ClusterError::FairSchedulerMessage { paste: name }.into());
        }
        self.replayed(paste, source, name)
    }

    pub(super) fn replayed(&mut self, paste: &Paste, source: Option<ClusterSource<'a>>, name: String) -> Outcome {
        let as_told = |mut one: Explanation, name, lacking: String| {
            let is_open = one.reason.is_some() || !one.unknown.is_empty() || one.state.is(engine::Stage::Running);
            let id = crate::diagnostic::words::shell_word(paste.app.as_deref().unwrap_or("APPLICATION_ID"));
            let asks = format!("The ResourceManager knows the rest: capsched explain http://RM:8088 --app {id}");
            one.unknown.extend(
                one.reason
                    .map(|_| lacking)
                    .into_iter()
                    .chain((is_open && !one.state.is(engine::Stage::Rejected)).then_some(asks)),
            );
            Ok(Some(Answer {
                source: name,
                release: None,
                at: None,
                subject: Subject::One(Box::new(one)),
                unknown: Vec::new(),
            }))
        };
        let Some(source) = source else {
            return as_told(
                paste.explain(None),
                name,
                "Without the configuration no line is named and no remedy is tried; give it with --config.".to_owned(),
            );
        };
        let mut stage = self.stage(source)?;
        if matches!(paste.clue, Some(Clue::Rejected { reason: RejectionClue::AclDenied, .. }))
            && !stage.input.settings.has_site
        {
            stage.input.settings = stage.input.settings.with(&[(keys::ACLS_ENABLED.global(), "true".to_owned())]);
        }
        let loaded = queues::load(&stage.input.settings, stage.release)?;
        let Some(config) = loaded.accepted() else { return self.play(stage, |_| Ok(None)) };
        let nodes = stage.input.nodes.as_ref().map(|nodes| nodes.groups()).filter(|groups| !groups.is_empty());
        let all = guesses(paste, config, nodes, may_have_labels(config, &stage.input));
        let reported_by = stage.source.is_snapshot().then(|| stage.input.name.clone());
        for guess in &all {
            let source = stage.source.clone().with_scenario(&ScenarioFile::of(&name, &guess.scenario)?, SiteOf::File);
            let mut input = source.input()?;
            // The guess has its own nodes, whatever the flags say.
            input.nodes = source.scenario_nodes();
            input.settings = stage.input.settings.clone();
            input.users = stage.input.users.clone();
            let own = Stage {
                source,
                input,
                release: stage.release,
                reported_by: reported_by.clone(),
                has_real_nodes: guess.has_real_nodes,
            };
            let played = self.play(own, |situation| {
                situation.bears_out(paste).then(|| Ok(Subject::One(Box::new(situation.retell(paste)?)))).transpose()
            });
            // A label that the site has switched off, say, is one more way for a guess to be wrong.
            if let Ok(Some(mut answer)) = played {
                answer.unknown = vec![guess.assumes.clone()];
                return Ok(Some(answer));
            }
        }
        let lacking = match paste.queue {
            _ if !matches!(paste.clue, Some(Clue::Rejected { .. }))
                && paste.queue.as_ref().is_none_or(|name| config.find(name).one().is_none()) =>
            {
                let why = paste.queue.as_ref().map_or("The text names no queue".to_owned(), |name| {
                    format!("{name} is not in the file, and may have been created")
                });
                format!("{why}, so no remedy is tried.")
            }
            _ if !all.is_empty() => format!(
                "{} on Hadoop {} does not give this message{}, so no remedy is tried. Is it what the cluster runs?",
                stage.source.config.name,
                stage.release,
                if nodes.is_some() { " with these nodes" } else { "" }
            ),
            None => "The text does not name the queue, so no remedy is tried; give the whole report.".to_owned(),
            Some(_) if nodes.is_none() => {
                "No remedy is tried without the nodes; give them, as in --nodes 10x64g:16.".to_owned()
            }
            Some(_) => "The message has too little to be replayed, so no remedy is tried.".to_owned(),
        };
        as_told(paste.explain(Some((config, &stage.input.settings))), name, lacking)
    }
}
