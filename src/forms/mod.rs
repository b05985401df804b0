//! The forms that settings are kept in, other than Hadoop's XML.
//!
//! [`read`] tells the form from the content. `lines` and `tree` find each `group` of settings in a file, `embedded` is for
//! XML within a value and `jinja` for templates, `tenants` reads a tenants file, and `pick` chooses among them. The result stands for the file as XML,
//! which `base` may lay over another. `patch` carries an edit of that XML back, and [`write`] is for `convert`.

pub mod base;
mod bounds;
mod embedded;
mod group;
mod jinja;
mod lines;
mod others;
pub mod patch;
mod pick;
mod tenants;
mod tree;
pub mod write;

use group::{Group, Part};
pub use jinja::Variables;

use crate::document::{Fault, Node};
use crate::error::{FormError, Unreadable};
use crate::hadoop::PREFIX;
use crate::settings::{File, Place, template_marker};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Xml,
    Scenario,
    Properties,
    Env,
    Ambari,
    Emr,
    Dataproc,
    /// JSON too.
    Yaml,
    Configmap,
    SchedulerConf,
    Jinja,
    Tenants,
}

impl Form {
    pub const ALL: [Self; 12] = [
        Self::Xml,
        Self::Scenario,
        Self::Properties,
        Self::Env,
        Self::Ambari,
        Self::Emr,
        Self::Dataproc,
        Self::Yaml,
        Self::Configmap,
        Self::SchedulerConf,
        Self::Jinja,
        Self::Tenants,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Xml => "xml",
            Self::Scenario => "scenario",
            Self::Properties => "properties",
            Self::Env => "env",
            Self::Ambari => "ambari",
            Self::Emr => "emr",
            Self::Dataproc => "dataproc",
            Self::Yaml => "yaml",
            Self::Configmap => "configmap",
            Self::SchedulerConf => "scheduler-conf",
            Self::Jinja => "jinja",
            Self::Tenants => "tenants",
        }
    }
}

/// What the operator has said of how a file is to be read.
#[derive(Default)]
pub struct Reading {
    pub form: Option<Form>,
    pub pick: Option<String>,
    pub variables: Option<Variables>,
}

pub enum Content {
    /// Hadoop's own form, whether Hadoop can read it or not.
    Xml,
    Scenario(Node, Place),
    Other(Converted),
}

pub struct Converted {
    pub form: Form,
    pub config: File,
    /// The `yarn-site.xml` and `resource-types.xml` that the same document holds.
    pub site: Vec<File>,
    pub remarks: Vec<String>,
    /// How the operator's file can be edited, if it can.
    pub layout: Option<patch::Layout>,
}

enum Found {
    Xml,
    Scenario(Node, Place),
    Groups(Vec<Group>),
}

pub fn read(file: &File, reading: &Reading) -> Result<Content, Unreadable> {
    Ok(match find(file, reading)? {
        Found::Xml => Content::Xml,
        Found::Scenario(document, place) => Content::Scenario(document, place),
        Found::Groups(groups) => Content::Other(pick::scheduler(&file.name, groups, reading)?),
    })
}

/// What `--pick` can name in a document.
pub fn scheduler_paths(file: &File, reading: &Reading) -> Vec<String> {
    let Ok(Found::Groups(groups)) = find(file, reading) else { return Vec::new() };
    groups.into_iter().filter(|group| group.part == Part::Scheduler).map(|group| group.path).collect()
}

/// For a file that is named as the site.
pub fn read_site(file: File, reading: &Reading) -> Result<Vec<File>, Unreadable> {
    match find(&file, reading)? {
        Found::Xml => Ok(vec![file]),
        Found::Scenario(..) => pick::site(&file.name, Vec::new(), reading),
        Found::Groups(groups) => pick::site(&file.name, groups, reading),
    }
}

fn find(file: &File, reading: &Reading) -> Result<Found, Unreadable> {
    let text = file.text();
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| file.name.to_lowercase().ends_with(ending));
    let variables = reading.variables.as_ref().filter(|_| template_marker(&text).is_some());
    let is_markup = || {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or("<");
        first.starts_with('<')
            || ["{%", "{#", "{{"].iter().any(|mark| first.starts_with(mark)) && text.contains("<configuration")
    };
    let is_document = has_ending(&[".json", ".yaml", ".yml"]);
    // Hadoop would read a file of that name as XML, whatever it holds.
    let is_xml = || has_ending(&[".xml"]) || !is_document && is_markup();
    others::refuse_mutation(file)?;
    match reading.form {
        Some(Form::Xml) => return Ok(Found::Xml),
        // As XML, it would have the properties of every branch.
        None if variables.is_none() && has_ending(&[".j2", ".jinja", ".jinja2"]) && text.contains("{%") => {
            return Err(FormError::Template { file: file.name.clone() }.into());
        }
        None if variables.is_none() && is_xml() => return Ok(Found::Xml),
        _ => {}
    }
    let all = Place::all(&file.name, &*text);
    let is_lines = match reading.form {
        None | Some(Form::Dataproc | Form::Ambari | Form::Env) => lines::begins(&text),
        form => form == Some(Form::Properties),
    };
    if is_lines && !variables.is_some_and(|_| text.contains("{%")) {
        return lines::groups(&all).map(Found::Groups);
    }
    let documents = Node::parse_all(&text);
    if reading.form == Some(Form::Jinja) || variables.is_some() && (is_xml() || is_lines || documents.is_err()) {
        return render(&all, reading);
    }
    let documents = documents.map_err(|fault| others::unreadable(&all, &fault));
    let is_structured = documents.as_ref().is_ok_and(|all| all.iter().any(|it| it.text().is_err()));
    if !is_structured && !is_document && reading.form.is_none() {
        if text.contains("<configuration") {
            return Ok(Found::Xml);
        } else if text.lines().any(|line| line.contains(PREFIX) && lines::begins(line)) {
            return lines::groups(&all).map(Found::Groups);
        }
    }
    find_in(documents?, all, reading.form, variables)
}

fn find_in(
    documents: Vec<Node>,
    all: Place,
    form: Option<Form>,
    variables: Option<&Variables>,
) -> Result<Found, Unreadable> {
    let located = |fault: Fault| Unreadable::located(&all.original.name, fault);
    if documents.is_empty() {
        return Err(FormError::Empty { file: all.original.name.clone() }.into());
    }
    others::refuse_known(&all.original.name, &documents)?;
    let groups = if form == Some(Form::Scenario) { Vec::new() } else { tree::groups(&documents, &all)? };
    if form.map_or_else(|| tenants::is_file(&documents[0], &groups), |form| form == Form::Tenants) {
        return Node::only(documents)
            .and_then(|document| tenants::groups(&document, &all))
            .map(Found::Groups)
            .map_err(located);
    }
    if form.map_or_else(|| tree::may_be_scenario(&groups), |form| form == Form::Scenario) {
        return Ok(Found::Scenario(Node::only(documents).map_err(located)?, all));
    }
    let complete = |group: Group| group.rendered(variables, &documents).with_parameters(&documents);
    Ok(Found::Groups(groups.into_iter().map(complete).collect()))
}

/// A template may give XML, or any other form.
fn render(template: &Place, reading: &Reading) -> Result<Found, Unreadable> {
    let copy = reading.variables.as_ref().unwrap_or(&Variables::default()).render(template)?;
    if copy.xml.contains("<configuration") && copy.xml.trim_start().starts_with('<') {
        return Ok(Found::Groups(vec![Group::of_xml(Form::Jinja, Part::Scheduler, String::new(), copy, template)]));
    }
    find(&File::new(&format!("{} (rendered)", template.original.name), copy.xml.into_bytes()), &Reading::default())
}
