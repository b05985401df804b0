//! The command line as `--help`, the man page and the completions show it.
//!
//! Commands share whole groups of flags, and a script may give every command the same ones. So each accepts all of a
//! group, and this file knows which of them a command has no use for: they are not shown, and giving one is remarked on.

use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, CommandFactory};

use super::Cli;
use super::plan::PlanFlags;

const GROUPS: [&str; 2] = ["groups", "groups_file"];
const ACCESS: [&str; 4] = ["user_name", "netrc_file", "ca_cert", "timeout"];

/// The headings of shared flags, in the order in which they follow a command's own.
const SHARED: [&str; 5] = [PLAN, "Output", "Input", "Other forms", "ResourceManager"];
const PLAN: &str = "The plan of the change";

/// The ids of the flags that a command accepts and ignores.
fn unused(command: &str) -> Vec<&'static str> {
    match command {
        "convert" => [&["nodes"][..], &GROUPS].concat(),
        "record" => vec!["color"],
        "snapshot" => vec!["nodes"],
        "test" => ACCESS.to_vec(),
        "usage" => GROUPS.to_vec(),
        "wait" => [&["nodes", "color"][..], &GROUPS].concat(),
        _ => Vec::new(),
    }
}

/// A remark for each flag that was given in vain.
pub fn remarks(matches: &ArgMatches) -> Vec<String> {
    let Some((command, flags)) = matches.subcommand() else { return Vec::new() };
    let given = unused(command).into_iter().filter(|id| flags.value_source(id) == Some(ValueSource::CommandLine));
    given.map(|id| format!("--{} does not apply to {command}, and is passed over", id.replace('_', "-"))).collect()
}

/// For showing only. It is put together anew, since clap lists headings in the order in which their flags were added.
pub fn command() -> Command {
    let mut parser = Cli::command().disable_help_subcommand(true);
    parser.build();
    let top = described_as(&parser).bin_name("capsched").version(env!("CARGO_PKG_VERSION"));
    top.subcommand_required(true).arg_required_else_help(true).subcommands(parser.get_subcommands().map(arranged))
}

fn described_as(parser: &Command) -> Command {
    // clap takes only names that last as long as the process, which ends once it has printed this.
    let name: &'static str = parser.get_name().to_owned().leak();
    let mut command = Command::new(name);
    for (text, set) in [
        (parser.get_about(), Command::about as fn(Command, clap::builder::StyledStr) -> Command),
        (parser.get_long_about(), Command::long_about),
        (parser.get_after_help(), Command::after_help),
        (parser.get_after_long_help(), Command::after_long_help),
    ] {
        command = text.cloned().into_iter().fold(command, set);
    }
    command
}

fn arranged(parser: &Command) -> Command {
    let name = parser.get_name();
    let unused = unused(name);
    let of_plan = PlanFlags::augment_args(Command::new("plan"));
    let shown = |flag: &Arg| match flag.clone() {
        flag if unused.contains(&flag.get_id().as_str()) => flag.hide(true),
        flag if name != "plan"
            && shares_plan(parser)
            && of_plan.get_arguments().any(|it| it.get_id() == flag.get_id()) =>
        {
            flag.help_heading(PLAN)
        }
        // Only a plan has steps to write as changes to a configuration store.
        flag if name == "diff" && flag.get_id() == "format" => {
            let formats = flag.get_possible_values().into_iter().filter(|format| format.get_name() != "mutation");
            flag.help("For people, programs, a pull request or tenants")
                .value_parser(PossibleValuesParser::new(formats))
        }
        flag => flag,
    };
    let mut flags = Vec::from_iter(parser.get_arguments().filter(|flag| flag.get_id() != "help").map(shown));
    let rank = |flag: &Arg| SHARED.iter().position(|&heading| flag.get_help_heading() == Some(heading));
    crate::algorithms::sort::by_key(&mut flags, |flag| (rank(flag), rank(flag).is_some() && flag.get_id() != "hadoop"));
    let flags = flags.into_iter().enumerate().map(|(place, flag)| flag.display_order(place));
    described_as(parser).args(flags).groups(parser.get_groups().cloned())
}

/// Other commands have a `--force` or a `--fail-on` of their own.
fn shares_plan(parser: &Command) -> bool {
    parser.get_groups().any(|group| Some(group.get_id()) == PlanFlags::group_id().as_ref())
}
