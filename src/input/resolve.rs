//! From what the flags, a scenario, `capsched.toml` and the files say of a cluster to what holds. Nothing here reads a file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::checkout::Checkout;
use super::{FormOptions, Options, Project, Site};
use crate::cluster::{Nodes, NodesFlag, NodesOption};
use crate::hadoop::NamedRelease;
use crate::settings::File;

#[derive(Clone)]
pub enum SiteFile {
    At(PathBuf, Checkout),
    /// A scenario, or a document in another form, holds the settings itself, and perhaps only some of them.
    Inline {
        files: Vec<File>,
        is_whole: bool,
    },
    /// The operator wants none.
    None,
}

#[derive(Clone)]
pub enum NodeList {
    /// Their sizes may be the site's, which is read later.
    Flags(Vec<NodesFlag>, NodesOption),
    Listed(Nodes),
}

/// What one source says of a cluster. What it does not say is empty.
#[derive(Clone, Default)]
pub struct Statement {
    pub site: Option<SiteFile>,
    pub releases: Vec<NamedRelease>,
    pub nodes: Option<NodeList>,
    pub users: BTreeMap<String, Vec<String>>,
}

fn node_list(flags: &[NodesFlag], option: NodesOption) -> Option<NodeList> {
    (!flags.is_empty()).then(|| NodeList::Flags(flags.to_vec(), option))
}

impl Statement {
    pub fn of_flags(flags: &Options) -> Self {
        let site = match &flags.site {
            Site::Usual => None,
            Site::File(path) => Some(SiteFile::At(path.clone(), Checkout::default())),
            Site::None => Some(SiteFile::None),
        };
        Self {
            site,
            releases: flags.releases.clone(),
            nodes: node_list(&flags.nodes, NodesOption::Nodes),
            users: flags.users.clone(),
        }
    }

    /// `users` are those of its `groups-file`.
    pub fn of_project(project: &Project, users: BTreeMap<String, Vec<String>>, checkout: &Checkout) -> Self {
        let site = project.section.site.clone().map(|site| SiteFile::At(site, checkout.clone()));
        Self {
            site,
            releases: project.releases.clone(),
            nodes: node_list(&project.nodes, NodesOption::ProjectFile),
            users,
        }
    }

    fn or(self, weaker: Self) -> Self {
        Self {
            site: self.site.or(weaker.site),
            releases: if self.releases.is_empty() { weaker.releases } else { self.releases },
            nodes: self.nodes.or(weaker.nodes),
            users: weaker.users.into_iter().chain(self.users).collect(),
        }
    }
}

/// Whose site counts, where a scenario and the scheduler's file each have one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SiteOf {
    Scenario,
    File,
}

/// Everything that is said of a cluster, the strongest first.
#[derive(Clone, Default)]
pub struct Statements {
    pub flags: Statement,
    pub scenario: Statement,
    /// The site within the scheduler's own document.
    pub in_document: Option<SiteFile>,
    /// `None` outside any `capsched.toml`.
    pub project: Option<Statement>,
    /// The release that the scheduler's own document names.
    pub stated_release: Option<NamedRelease>,
    pub beside: Option<SiteFile>,
    /// Another's site, for a file that has none: the other side's in a comparison, or a running cluster's.
    pub stand_in: Option<SiteFile>,
}

impl Statements {
    pub fn resolve(&self) -> Statement {
        self.flags.clone().or(self.scenario.clone()).or(self.of_files())
    }

    /// What holds for a commit, which knows no scenario.
    pub fn resolve_without_scenario(&self) -> Statement {
        self.flags.clone().or(self.of_files())
    }

    /// Nothing overrules the release that the document names.
    pub fn follows_document(&self) -> bool {
        self.stated_release.is_some() && Self { stated_release: None, ..self.clone() }.resolve().releases.is_empty()
    }

    fn of_files(&self) -> Statement {
        let site = |site: &Option<SiteFile>| Statement { site: site.clone(), ..Statement::default() };
        let project = self.project.clone().unwrap_or_default();
        let stated = Statement { releases: Vec::from_iter(self.stated_release.clone()), ..Statement::default() };
        site(&self.in_document).or(project).or(stated).or(site(&self.beside)).or(site(&self.stand_in))
    }

    /// The site and the release of an earlier scenario stay, where this one names none.
    pub fn with_scenario(self, mut scenario: Statement, site_of: SiteOf) -> Self {
        let stand_in = self.stand_in.or(scenario.site.take_if(|_| site_of == SiteOf::File));
        let earlier = Statement { site: self.scenario.site, releases: self.scenario.releases, ..Statement::default() };
        Self { scenario: scenario.or(earlier), stand_in, ..self }
    }

    /// Two sides of one cluster have one release and one set of nodes, which are the new side's if it names any. Only
    /// documents that each name their release may differ in it, as in an upgrade.
    pub fn of_sides([old, new]: [Self; 2], share_site: bool) -> [Self; 2] {
        let releases = new.scenario.clone().or(old.scenario.clone()).releases;
        let stated_release = new.stated_release.clone().or(old.stated_release.clone());
        let shared = new.project.clone().or(old.project.clone());
        let sites = [&old, &new].map(|side| side.resolve().site.filter(|site| !matches!(site, SiteFile::None)));
        let stand_in = sites.into_iter().flatten().next().filter(|_| share_site);
        [old, new].map(|side| {
            let own = side.project.unwrap_or_default();
            let project = shared.clone().map(|shared| Statement {
                site: own.site,
                users: if own.users.is_empty() { shared.users.clone() } else { own.users },
                ..shared
            });
            let scenario = Statement { releases: releases.clone(), ..side.scenario };
            let stated_release = side.stated_release.or(stated_release.clone());
            Self { scenario, project, stated_release, stand_in: side.stand_in.or(stand_in.clone()), ..side }
        })
    }
}

/// How the scheduler's file is to be read.
pub fn forms(flags: &FormOptions, project: &Project) -> FormOptions {
    let section = &project.section;
    FormOptions {
        form: flags.form,
        pick: flags.pick.clone().or(section.pick.clone()),
        base: flags.base.clone().or(section.base.clone()),
        vars: if flags.vars.is_empty() { &section.vars } else { &flags.vars }.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(name: &str) -> Option<SiteFile> {
        Some(SiteFile::At(name.into(), Checkout::default()))
    }

    fn saying(name: &str) -> Statement {
        Statement { site: site(name), ..Statement::default() }
    }

    fn resolved(said: &Statements) -> String {
        match said.resolve().site {
            Some(SiteFile::At(path, _)) => path.display().to_string(),
            _ => String::new(),
        }
    }

    #[test]
    fn each_source_beats_the_one_before() {
        let mut said = Statements { stand_in: site("other"), ..Statements::default() };
        assert_eq!(resolved(&said), "other");
        said.beside = site("beside");
        assert_eq!(resolved(&said), "beside");
        said.project = Some(saying("project"));
        assert_eq!(resolved(&said), "project");
        said.in_document = site("document");
        assert_eq!(resolved(&said.clone().with_scenario(saying("scenario"), SiteOf::File)), "document");
        said = said.with_scenario(saying("scenario"), SiteOf::Scenario);
        assert_eq!(resolved(&said), "scenario");
        said.flags = saying("flag");
        assert_eq!(resolved(&said), "flag");
    }

    #[test]
    fn a_side_without_a_site_has_the_other_sides() {
        let sides = || [Statements::default(), Statements { beside: site("new"), ..Statements::default() }];
        assert_eq!(Statements::of_sides(sides(), true).each_ref().map(resolved), ["new", "new"]);
        assert_eq!(Statements::of_sides(sides(), false).each_ref().map(resolved), ["", "new"]);
    }
}
