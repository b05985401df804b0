//! The `capsched` command: hands the process's arguments, streams and environment to the library.

use std::env;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use capsched::cli::{self, Console};

fn main() -> ExitCode {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let columns = variable("COLUMNS").and_then(|columns| columns.to_str()?.parse().ok());
    let mut console = Console {
        stdin: &mut io::stdin(),
        stdout: &mut io::stdout(),
        stderr: &mut io::stderr(),
        width: columns.or_else(|| terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())),
        wants_color: io::stdout().is_terminal()
            && variable("NO_COLOR").is_none()
            && variable("TERM").is_none_or(|term| term != "dumb"),
        hadoop_conf_dir: variable("HADOOP_CONF_DIR").map(Into::into),
        remarked: Default::default(),
    };
    ExitCode::from(cli::run(env::args_os(), &mut console) as u8)
}
