//! How flags spell the values of the library's enums, and what help and completions say of each.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::diagnostic::Severity;
use crate::forms::Form;
use crate::forms::write::Target;
use crate::render::check::Format;

impl ValueEnum for Severity {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Note, Self::Warning, Self::Error]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = match self {
            Self::Note => "Worth knowing, and often intended",
            Self::Warning => "The file loads, but almost surely does not do what its author meant",
            Self::Error => "Hadoop refuses the file, or the repository ranks the rule so",
        };
        Some(PossibleValue::new(self.name()).help(help))
    }
}

impl ValueEnum for Form {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).aliases((*self == Self::Yaml).then_some("json")))
    }
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Xml, Self::SiteXml, Self::Properties, Self::Emr, Self::Ambari, Self::Yaml]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Xml => ("xml", "capacity-scheduler.xml"),
            Self::SiteXml => {
                ("site-xml", "The yarn-site.xml that goes with it, with only the settings that capsched reads")
            }
            Self::Properties => ("properties", "key=value text, as Ambari takes it"),
            Self::Emr => ("emr", "An Amazon EMR configuration list"),
            Self::Ambari => ("ambari", "The configurations of an Ambari blueprint"),
            Self::Yaml => ("yaml", "A map for each file"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Text, Self::Concise, Self::Json, Self::Sarif, Self::Junit, Self::Github, Self::Gitlab]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Text => "text",
            Self::Concise => "concise",
            Self::Json => "json",
            Self::Sarif => "sarif",
            Self::Junit => "junit",
            Self::Github => "github",
            Self::Gitlab => "gitlab",
        }))
    }
}
