//! The flags that change the tree or its form, in the order in which they were typed.

use clap::{ArgMatches, Args, Command, FromArgMatches};

use crate::algorithms::sort;
use crate::diagnostic::words::{decimal, quoted};
use crate::edit::{Migration, Operation, Share};

pub struct Operations(pub Vec<Operation>);

// Each flag's own list would lose the order between flags, so this struct is only for declaring them.
#[derive(Args)]
struct Declared {
    /// Add a leaf with a percentage of its parent, as in root.ml=15, or with a capacity such as 3w
    #[arg(long, value_name = "QUEUE=SHARE", value_parser = add)]
    add: Vec<Operation>,
    /// Give a queue a percentage of its parent, or a capacity such as 3w
    #[arg(long, value_name = "QUEUE=SHARE", value_parser = resize)]
    resize: Vec<Operation>,
    /// Remove a queue, with its keys, its mappings and all queues below it
    #[arg(long, value_name = "QUEUE", value_parser = remove)]
    remove: Vec<Operation>,
    /// Give a queue another name; its keys, labels and mappings go along
    #[arg(long, value_name = "QUEUE=NAME", value_parser = rename)]
    rename: Vec<Operation>,
    /// Put a queue under another parent, which may be a new one; every guarantee stays
    #[arg(long = "move", value_name = "QUEUE=PARENT", value_parser = relocate)]
    relocate: Vec<Operation>,
    /// Make a leaf the parent of several, as in etl=daily:60,hourly:40; with its own name among them, they are its siblings
    #[arg(long, value_name = "QUEUE=NAME:PERCENT,…", value_parser = split)]
    split: Vec<Operation>,
    /// Write the same settings in another way
    #[arg(long, value_name = "FORM", value_parser = migrations())]
    migrate: Vec<Operation>,
}

impl FromArgMatches for Operations {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut all = Vec::new();
        for flag in ["add", "resize", "remove", "rename", "relocate", "split", "migrate"] {
            let values = matches.get_many::<Operation>(flag).into_iter().flatten();
            all.extend(matches.indices_of(flag).into_iter().flatten().zip(values));
        }
        sort::by_key(&mut all, |&(index, _)| index);
        Ok(Self(all.into_iter().map(|(_, operation)| operation.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|all| *self = all)
    }
}

impl Args for Operations {
    fn augment_args(command: Command) -> Command {
        Declared::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Declared::augment_args_for_update(command)
    }
}

#[derive(Debug, thiserror::Error)]
enum Malformed {
    #[error("expected {0}")]
    Shape(&'static str),
    #[error("{} is not a percentage of the parent, from 0 to 100", quoted(.0))]
    NotPercent(String),
    #[error("the parts add up to {}%, not 100%", decimal(*.0, 4))]
    NotWhole(f64),
}

fn pair(text: &str, shape: &'static str) -> Result<(String, String), Malformed> {
    let sides = text.split_once('=').map(|(left, right)| (left.trim().to_owned(), right.trim().to_owned()));
    sides.filter(|(left, right)| !left.is_empty() && !right.is_empty()).ok_or(Malformed::Shape(shape))
}

fn percent(text: &str) -> Result<f64, Malformed> {
    let number = text.trim().trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    number.ok_or_else(|| Malformed::NotPercent(text.to_owned()))
}

fn share(text: &str) -> Result<(String, Share), Malformed> {
    let (queue, share) = pair(text, "QUEUE=PERCENT, as in root.ml=15")?;
    let is_written = share.starts_with('[') || share.strip_suffix('w').is_some_and(|it| it.parse::<f32>().is_ok());
    Ok((queue, if is_written { Share::Written(share) } else { Share::Percent(percent(&share)?) }))
}

fn add(text: &str) -> Result<Operation, Malformed> {
    share(text).map(|(queue, share)| Operation::Add(queue, share))
}

fn resize(text: &str) -> Result<Operation, Malformed> {
    share(text).map(|(queue, share)| Operation::Resize(queue, share))
}

fn remove(text: &str) -> Result<Operation, Malformed> {
    let is_name = !text.trim().is_empty() && !text.contains([',', '=']);
    is_name
        .then(|| Operation::Remove(text.trim().to_owned()))
        .ok_or(Malformed::Shape("one queue; repeat --remove for another"))
}

fn rename(text: &str) -> Result<Operation, Malformed> {
    pair(text, "QUEUE=NAME, as in adhoc=explore").map(|(queue, name)| Operation::Rename(queue, name))
}

fn relocate(text: &str) -> Result<Operation, Malformed> {
    pair(text, "QUEUE=PARENT, as in bi=root.prod").map(|(queue, parent)| Operation::Move(queue, parent))
}

fn split(text: &str) -> Result<Operation, Malformed> {
    const SHAPE: &str = "QUEUE=NAME:PERCENT,NAME:PERCENT, as in etl=daily:60,hourly:40";
    let (queue, parts) = pair(text, SHAPE)?;
    let part = |text: &str| {
        let (name, share) = text.split_once(':').ok_or(Malformed::Shape(SHAPE))?;
        Ok((name.trim().to_owned(), percent(share)?))
    };
    let parts = parts.split(',').map(part).collect::<Result<Vec<_>, _>>()?;
    let sum: f64 = parts.iter().map(|(_, percent)| percent).sum();
    // Three times 33.33 is meant as a whole.
    if (sum - 100.0).abs() > 0.05 { Err(Malformed::NotWhole(sum)) } else { Ok(Operation::Split(queue, parts)) }
}

fn migrations() -> impl clap::builder::TypedValueParser<Value = Operation> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(["weights", "percentages", "json-mappings"]).map(|name| {
        Operation::Migrate(match name.as_str() {
            "weights" => Migration::Weights,
            "percentages" => Migration::Percentages,
            _ => Migration::JsonMappings,
        })
    })
}
