//! The `capsched` command: hands the process's arguments, streams and environment to the library.

use std::env;
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::time::{Duration, Instant, SystemTime};

use capsched::cli::{self, Console, Progress};
use capsched::cluster::time;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// For the static binaries, since musl's own is slow. It needs a C compiler, which other builds do without.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A run that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(500);

fn main() -> ExitCode {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let columns = variable("COLUMNS").and_then(|columns| columns.to_str()?.parse().ok());
    let began = Instant::now();
    let mut console = Console {
        stdin: &mut io::stdin(),
        stdout: &mut io::stdout(),
        stderr: &mut io::stderr(),
        progress: &mut progress(),
        sleep: &mut |pause| {
            std::thread::sleep(pause);
            began.elapsed()
        },
        began: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        catch_interrupt: &|flag| {
            // Where no handler can be set, Ctrl-C ends the process as it otherwise does.
            let _ = flag::register_conditional_default(SIGINT, flag.clone()).and_then(|_| flag::register(SIGINT, flag));
        },
        width: columns.or_else(|| terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())),
        wants_color: io::stdout().is_terminal()
            && variable("NO_COLOR").is_none()
            && variable("TERM").is_none_or(|term| term != "dumb"),
        hadoop_conf_dir: variable("HADOOP_CONF_DIR").map(Into::into),
        is_diff_driver: variable("GIT_DIFF_PATH_COUNTER").is_some(),
        remarked: Default::default(),
    };
    ExitCode::from(cli::run(env::args_os(), &mut console) as u8)
}

/// A bar on standard error, which `indicatif` draws only on a terminal.
fn progress() -> impl FnMut(Progress) {
    let began = Instant::now();
    let mut next = PATIENCE;
    let mut bar = None::<ProgressBar>;
    move |progress| {
        let (position, length, message) = match progress {
            Progress::Over => {
                if let Some(bar) = bar.take() {
                    bar.finish_and_clear();
                }
                return;
            }
            _ if began.elapsed() < next => return,
            Progress::Played { second, last } => (second, last, format!("played {:>6}", time::rough(second))),
            Progress::Tried(count) => (0, None, format!("looking for remedies: {count} tried")),
            Progress::Searched(count) => {
                (0, None, format!("searching: {count} runs played; Ctrl-C gives the best so far"))
            }
        };
        // Wording a message takes longer than playing a quiet second.
        next = began.elapsed() + Duration::from_millis(50);
        let bar = bar.get_or_insert_with(|| {
            let template = if length.is_some() { "{msg} {wide_bar} {eta} left" } else { "{msg}" };
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(length.unwrap_or(0).into()).with_style(style)
        });
        bar.set_position(position.into());
        bar.set_message(message);
    }
}
