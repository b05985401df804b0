//! `cgroup` for a terminal: whether it is in force, the files, what they mean, and the working.

use owo_colors::Style;

use crate::cgroup::{Answer, Container, File, Observed, Row, Version, Written};
use crate::diagnostic::words::{self, count, decimal};
use crate::hadoop::Key;
use crate::render::answer::{assignment, cited, section, sentence};
use crate::render::{Terminal, safe, table};

pub fn render(answer: &Answer, terminal: Terminal) -> String {
    let lines =
        |all: Vec<String>, lead: &str| all.iter().map(|line| terminal.paragraph(lead, &sentence(line))).collect();
    let settings: String = answer.settings().iter().map(|setting| cited(setting, terminal)).collect();
    let mut parts = vec![force(answer, terminal)];
    parts.extend(answer.observed.iter().map(|it| section("Observed", observed(it, terminal), terminal)));
    parts.extend(refusals(answer, terminal));
    match answer.lone() {
        Some(row) => parts.extend(in_full(answer, row, terminal)),
        None => parts.push(sizes(answer, terminal)),
    }
    parts.extend([
        section("Working", lines(answer.steps().iter().map(|step| step.text.clone()).collect(), "  "), terminal),
        section("Settings", settings, terminal),
        section("Mind", lines(answer.remarks.clone(), "- "), terminal),
    ]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// For the end of a simulation's report.
pub fn brief(answer: &Answer, terminal: Terminal) -> String {
    let parts = [force(answer, terminal), sizes(answer, terminal)].into_iter().chain(refusals(answer, terminal));
    section("Cgroups", parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"), terminal)
}

fn force(answer: &Answer, terminal: Terminal) -> String {
    let cpu = &answer.force.cpu;
    let memory = &answer.force.memory;
    let head = match (cpu.is_empty(), memory.is_empty()) {
        (true, true) => "The CPU and memory cgroups are in force",
        (true, false) => "The CPU cgroup is in force, and the memory cgroup is not",
        (false, true) => "The memory cgroup is in force, and the CPU cgroup is not",
        (false, false) => "No cgroup is in force",
    };
    let place = format!("({}, Hadoop {}, cgroup v{})", answer.source, answer.site.profile, answer.version as u8);
    let mut text = terminal.paint(&terminal.paragraph("", &sentence(head)), Style::new().bold())
        + &terminal.paint(&terminal.paragraph("", &place), Style::new().dimmed());
    let is_shared =
        |(key, _): &&(&Key, &str)| [cpu, memory].iter().all(|all| all.iter().any(|(own, _)| own.name == key.name));
    let lists: [(&str, Vec<_>); 3] = [
        ("both", cpu.iter().filter(is_shared).collect()),
        ("CPU", cpu.iter().filter(|it| !is_shared(it)).collect()),
        ("memory", memory.iter().filter(|it| !is_shared(it)).collect()),
    ];
    if !(cpu.is_empty() && memory.is_empty()) {
        text += &terminal.paragraph(
            "",
            "What follows is what these would give, in yarn-site.xml and after a restart of the NodeManagers:",
        );
    }
    for (whose, all) in lists.iter().filter(|(_, all)| !all.is_empty()) {
        text += &format!("  For {whose}\n");
        text.extend(all.iter().map(|(key, value)| {
            format!("    {}\n", terminal.paint(&assignment(key.name, value), Style::new().cyan()))
        }));
    }
    text
}

fn refusals<'a>(answer: &'a Answer, terminal: Terminal) -> impl Iterator<Item = String> + 'a {
    answer.refusals().map(move |(message, help, settings)| {
        let settings: String = settings.iter().map(|setting| cited(setting, terminal)).collect();
        terminal.paint(&terminal.paragraph("error: ", message), Style::new().red().bold())
            + &settings
            + &terminal.paragraph("  help: ", help)
    })
}

fn size(it: Container) -> String {
    let memory = if it.memory > 0 { format!("{} and ", words::memory(it.memory)) } else { String::new() };
    format!("{memory}{}", count(it.vcores, "vcore"))
}

fn listing(directory: &str, aside: &str, files: &[File], terminal: Terminal) -> String {
    let rows: String = files.iter().map(|(name, value)| format!("    {name:28}{value}\n")).collect();
    if files.is_empty() {
        rows
    } else {
        format!("  {}{aside}\n{rows}", terminal.paint(&(safe(directory) + "/"), Style::new().cyan()))
    }
}

fn parent(row: &Row, terminal: Terminal) -> String {
    listing(&row.node.directory("cpu"), "", &row.node.parent_files(), terminal)
}

fn in_full(answer: &Answer, row: &Row, terminal: Terminal) -> [String; 3] {
    let Row { node, written, asked, .. } = row;
    let granted = written.container;
    let own = |controller| format!("{}/{}", node.directory(controller), answer.container_id);
    let kind = if granted.is_opportunistic { ", opportunistic" } else { "" };
    let container = match asked.filter(|asked| *asked != granted) {
        Some(asked) => format!("It asks for {}, and is granted {}{kind}.", size(asked), size(granted)),
        None => format!("It is granted {}{kind}.", size(granted)),
    };
    let memory = if granted.memory > 0 { &written.memory[..] } else { &[] };
    let files = match answer.version {
        Version::Two if written.writes_memory => listing(&own("cpu"), "", &[&written.cpu, memory].concat(), terminal),
        _ => {
            let aside = if written.writes_memory { "" } else { "  (once switched on)" };
            listing(&own("cpu"), "", &written.cpu, terminal) + &listing(&own("memory"), aside, memory, terminal)
        }
    };
    let line = |lead: &str, lacking: &[_], text: String| {
        terminal.paragraph(lead, &format!("{}{text}.", if lacking.is_empty() { "" } else { "once in force, " }))
    };
    let mut meaning = line("  CPU: ", &answer.force.cpu, node.cpu_meaning(written));
    meaning
        .extend((!memory.is_empty()).then(|| line("  Memory: ", &answer.force.memory, node.memory_meaning(written))));
    [
        section("Container", terminal.paragraph("  ", &container), terminal),
        section("Files", parent(row, terminal) + &files, terminal),
        section("What they mean", meaning, terminal),
    ]
}

/// The value of the second memory file, which holds the soft limit in both versions of cgroups.
fn soft_limit(written: &Written) -> Option<&String> {
    let (_, value) = written.memory.get(1).filter(|_| written.writes_memory && written.container.memory > 0)?;
    Some(value)
}

/// A column that no row fills is left out.
fn sizes(answer: &Answer, terminal: Terminal) -> String {
    let Some(first) = answer.rows.first() else { return String::new() };
    let short = |it: Container| {
        format!("{}{}", if it.memory > 0 { words::memory(it.memory) + " + " } else { String::new() }, it.vcores)
    };
    let cpu =
        |it: crate::cgroup::Portion| it.cores.map_or(decimal(it.share * 100.0, 2) + "%", |cores| decimal(cores, 3));
    let has_kinds = answer.rows.iter().any(|row| row.node.vcores != first.node.vcores);
    let cells = |Row { node, asked, written, count, portion, .. }: &Row| {
        let quota: Vec<&str> = written.cpu[1..].iter().rev().map(|(_, value)| value.as_str()).collect();
        [
            ("COUNT", count.map(|count| count.to_string())),
            ("ASKED", asked.filter(|asked| *asked != written.container).map(short)),
            ("GRANTED", Some(short(written.container))),
            ("NODE", has_kinds.then(|| node.vcores.to_string())),
            (if answer.version == Version::One { "SHARES" } else { "WEIGHT" }, Some(written.cpu[0].1.clone())),
            ("QUOTA/PERIOD", (!quota.is_empty()).then(|| quota.join(" ").replace(' ', "/"))),
            ("SOFT", soft_limit(written).cloned()),
            ("LEAST", portion.is_none().then(|| cpu(node.guarantee(written)))),
            ("GETS", portion.map(|it| cpu(it) + if it.is_throttled { "*" } else { "" })),
            ("MOST", Some(node.ceiling(written).map_or("all".to_owned(), |(cores, _)| decimal(cores, 3)))),
        ]
    };
    let all: Vec<_> = answer.rows.iter().map(cells).collect();
    let columns: Vec<usize> = (0..all[0].len()).filter(|&at| all.iter().any(|row| row[at].1.is_some())).collect();
    let header: Vec<&str> = columns.iter().map(|&at| all[0][at].0).collect();
    let rows: Vec<Vec<String>> =
        all.iter().map(|row| columns.iter().map(|&at| row[at].1.clone().unwrap_or_default()).collect()).collect();
    let each = match first.portion {
        Some(_) => "GETS is each one's CPU while all of these are busy, with * where its quota holds it",
        None => "LEAST is its CPU under contention",
    };
    let has_soft_limit = answer.rows.iter().any(|row| soft_limit(&row.written).is_some());
    let soft = if has_soft_limit { ", and SOFT is the soft memory limit" } else { "" };
    let legend = format!(
        "Sizes are memory + vcores{soft}. {each}, and MOST is on an idle node; both are in cores unless in percent."
    );
    let parent = parent(first, terminal);
    format!(
        "{parent}{}{}{}",
        if parent.is_empty() { "" } else { "\n" },
        table::render(&header, &rows, 0, terminal),
        terminal.paragraph("", &legend)
    )
}

fn observed(Observed { observation, compared, counts_vcores }: &Observed, terminal: Terminal) -> String {
    let (_, verdict, changes) = observation.verdict(*counts_vcores);
    let mut text = terminal.paint(&terminal.paragraph("  ", &verdict), Style::new().bold());
    for (whose, reading) in [("The container", &observation.container), ("The parent", &observation.parent)] {
        let figures = reading.throttling().filter(|it| it.periods > 0);
        text.extend(figures.map(|it| terminal.paragraph("  ", &format!("{whose} was {}.", it.text()))));
    }
    text.extend(changes.iter().map(|change| terminal.paragraph("  - ", change)));
    let differing = compared.iter().filter(|it| !it.agrees()).map(|it| {
        let whose = if it.is_parent { "The parent's " } else { "" };
        terminal.paragraph(
            "  ✗ ",
            &format!("{whose}{} is {}, where these settings give {}.", it.file, it.found, it.expected),
        )
    });
    let differing: String = differing.collect();
    text + &match differing.is_empty() {
        _ if compared.is_empty() => String::new(),
        true => terminal.paragraph(
            "  ✓ ",
            &format!("All {} in {} are as these settings give.", count(compared.len(), "value"), observation.name),
        ),
        false => {
            differing
                + &terminal.paragraph(
                    "  ",
                    "The node may have another yarn-site.xml or other hardware, or was not restarted since a change.",
                )
        }
    }
}
