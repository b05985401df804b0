//! Files whose content cannot be taken as settings, and settings that cannot be written in a form.

use super::JinjaError;
use crate::diagnostic::Template;
use crate::diagnostic::words::{self, quoted, shell_word};
use crate::hadoop::PREFIX;

/// A file gives no settings, or not one set of them. A `place` is `FILE:LINE`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FormError {
    #[error("an external DTD is not read; declare its entities inside the DOCTYPE")]
    ExternalDtd,
    #[error("parameter entities are not read; write out their declarations")]
    ParameterEntities,
    #[error("external entities are not read; use xi:include")]
    ExternalEntities,
    #[error("{file} is empty")]
    Empty { file: String },
    #[error("{file} is a sched-conf change, not a configuration; capsched plan OLD {} applies it", shell_word(.file))]
    Mutation { file: String },
    #[error("{file} is {kind}")]
    Trace { file: String, kind: TraceKind },
    #[error(
        "{file} is a ResourceManager's list of which nodes have which label, with no queues; capsched takes that from its nodes reply"
    )]
    LabelList { file: String },
    #[error("{file}:{line}: this is an unrendered {language} template; {}", .language.advice())]
    Unrendered { file: String, line: u32, language: Template },
    #[error("{place}: {cause}")]
    Jinja { place: String, cause: JinjaError },
    #[error("{place}: this line begins a merge conflict")]
    MergeConflict { place: String },
    #[error("{place}: this line is not KEY=VALUE; mend it, or put # before it")]
    NotKeyValue { place: String },
    #[error("{place}: this line goes on from a backslash, but {NO_CONTINUATION}")]
    Continued { place: String },
    #[error("{place}: a quote or a bracket opens here and is never closed")]
    OpenQuote { place: String },
    #[error("{place}: Compose ends this value at its closing quote; put the quotes around all of it")]
    AfterQuote { place: String },
    #[error("{place}: {cause}")]
    Gcloud { place: String, cause: GcloudError },
    #[error(
        "{place}: neither the apache/hadoop image nor Big Data Europe's reads {name}; begin it with CAPACITY-SCHEDULER.XML_, YARN-SITE.XML_ or YARN_CONF_, or check the XML that your image writes"
    )]
    UnreadVariable { place: String, name: String },
    #[error(
        "{place}: the image's shell cannot read {name}; write _ for a dot, __ for an underscore and ___ for a dash"
    )]
    ConfName { place: String, name: String },
    #[error("{place}: FILE.XML_ variables and FILE_CONF_ variables are for different images; keep those of yours")]
    TwoImages { place: String },
    #[error("{place}: {key} {cause}")]
    Value { place: String, key: String, cause: ValueError },
    /// `pick` is empty unless `--pick` was given.
    #[error("{file} has {what} in {}: {}; {}", words::count(.places.len(), "place"), words::list(.places, "and"), how_to_pick(.pick))]
    Several { file: String, what: &'static str, places: Vec<String>, pick: String },
    /// The remark says where they stand.
    #[error("{remark}; name it capacity-scheduler")]
    OnlyAstray { remark: String },
    #[error("{file} has no setting that begins with {PREFIX}")]
    NoSettings { file: String },
    #[error("{file} has no setting that begins with {PREFIX}, only yarn-site settings; give it with --site")]
    OnlySite { file: String },
    #[error("{file} has no yarn-site settings")]
    NoSite { file: String },
    #[error("{file} is a scenario; name a file of settings or a conf directory here")]
    Scenario { file: String },
    #[error("the base {file} is a scenario; name the settings")]
    BaseIsScenario { file: String },
    #[error("the base {file} cannot be read: {refusal}")]
    BrokenBase { file: String, refusal: String },
    #[error("{file} is a tenants file, which takes no --base; it has its own settings and site")]
    TenantsWithBase { file: String },
    #[error("{file} cannot be read: {refusal}")]
    Broken { file: String, refusal: String },
    #[error("{file}: line {line}: expected USER : GROUP GROUP…")]
    Groups { file: String, line: usize },
}

const NO_CONTINUATION: &str = "Ambari and Docker have no continuation lines; put the whole value on one line";

/// A `--properties` list that gcloud refuses, or reads otherwise than it looks.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GcloudError {
    #[error(
        "the item {} is not FILE:KEY=VALUE{}",
        .after.as_ref().map_or("at the start of the list".to_owned(), |key| format!("after {key}")),
        if *.has_commas { "; gcloud cuts this list at every comma, so begin it with ^#^ and put # between the items" } else { "" }
    )]
    NoItem { after: Option<String>, has_commas: bool },
    #[error("gcloud takes the white space before this item as a part of its key; take it out")]
    SpaceBeforeKey,
    #[error("the list begins with ^^, which names no delimiter; write ^#^")]
    EmptyDelimiter,
    #[error("{key} is in two --properties flags, which gcloud refuses")]
    InTwoFlags { key: String },
    #[error("the shell fills in this part of --properties; echo the list, and pipe it to capsched check -")]
    FromShell,
}

fn how_to_pick(pick: &str) -> String {
    match pick {
        "" => "choose one with --pick and its path, or a part that only it has".to_owned(),
        _ => format!("--pick {pick} does not name exactly one of them"),
    }
}

/// Why a setting's value is no text that Hadoop could have. Each sentence follows the key.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ValueError {
    #[error("is in quotes, which some tools keep as part of the value; take them off")]
    Quoted,
    #[error("is a list; Hadoop takes one text, with commas between the items")]
    List,
    #[error("has keys of its own, and no value")]
    Map,
    #[error("is computed by {function} when it is deployed; check the deployed settings")]
    Computed { function: String },
    #[error("is a template's {{{{ … }}}}, which needs quotes")]
    BareTemplate,
    #[error("has an unrendered {{{{ … }}}}; {}", Template::Jinja.advice())]
    Unrendered,
    #[error("cannot be rendered: {0}")]
    Jinja(JinjaError),
    #[error("holds the control character {}, which Hadoop's XML cannot", .0.escape_default())]
    Control(char),
    #[error("ends in a backslash, but {NO_CONTINUATION}")]
    Continued,
    #[error("has spaces around its =, so Ambari would read users as groups; write KEY=USERS or KEY= GROUPS")]
    PaddedAcl,
    #[error("is a YAML value that deploy tools do not read as text; put it in quotes")]
    NotText,
    #[error("is a number or a boolean, which gcloud refuses here; put it in quotes")]
    NotString,
    #[error("gets its value from outside this file; write it here, or check the XML that the image writes")]
    FromOutside,
    #[error("is only a part of the service's variables; pipe docker compose config to capsched check -")]
    PartOfService,
    #[error("has a ${{…}} that Compose refuses; write $$ for a $ that is meant for Hadoop")]
    ComposeTemplate,
    #[error("has several lines, of which the image keeps the first; put the whole value on one line")]
    SeveralLines,
    #[error("has a < or & that the image pastes into XML, which Hadoop then cannot read; write &lt; or &amp;")]
    Markup,
    #[error("has a & that the image's sed turns into a tag, and Hadoop then cannot read the file; write \\&amp;")]
    SedAmpersand,
    #[error("has a backslash that the image's sed takes as an escape; write two")]
    SedEscape,
    #[error("takes the template's variable {name}, which has no value; give it one under instantiator")]
    NoTemplateVariable { name: String },
    #[error("is not a list of well-formed <property> elements")]
    BrokenValve,
}

impl ValueError {
    /// Whether Hadoop cannot read the file that the value is in, so that it counts even if capsched has no use for it.
    pub fn breaks_the_file(&self) -> bool {
        matches!(self, Self::Markup | Self::SedAmpersand)
    }
}

/// A file of recorded work, which holds no settings. Each sentence completes "the file is".
#[derive(Clone, Debug, thiserror::Error)]
pub enum TraceKind {
    #[error("a recording, with no queues; name a configuration, and give this with --workload")]
    Recording,
    #[error("a Scheduler Load Simulator trace, with no queues; give it to simulate with --workload")]
    Jobs,
    #[error("a Scheduler Load Simulator node file, with no queues; give it to simulate with --workload")]
    Nodes,
    #[error(
        "for the Scheduler Load Simulator's SYNTH generator: it has distributions, not jobs; write them as a scenario's events, with repeat and every"
    )]
    Synthetic,
    #[error("a Rumen trace; Hadoop's rumen2sls.sh makes one of it that simulate takes with --workload")]
    Rumen,
}

/// `convert` cannot give the form that is asked for.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ConvertError {
    #[error("{file} cannot be converted: {refusal}; capsched check shows where")]
    Broken { file: String, refusal: String },
    #[error("{file} has no settings to convert; capsched check says why")]
    NoSettings { file: String },
    #[error("{} cannot be written as KEY=VALUE; choose another form", quoted(.key))]
    NotKeyValue { key: String },
    #[error("Ambari would change the white space in the value of {}; take it out, or choose another form", quoted(.key))]
    WhiteSpace { key: String },
    #[error("a setting holds {}, which is not printed; write a file with -o", .0.escape_default())]
    Unprintable(char),
}
