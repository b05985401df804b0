//! `show` as a page for tenants: a view for each parent, with its chart, its children, and the details of the one chosen.

use std::collections::HashMap;

use super::Shown;
use crate::cluster::time;
use crate::diagnostic::{Finding, Severity, words};
use crate::queues::Queue;
use crate::render::figures::Figures;
use crate::render::html::icicle::{self, Icicle};
use crate::render::html::{self, escape};

struct Page<'a> {
    shown: &'a Shown<'a>,
    top: &'a Queue,
    /// By queue. Those about no queue are root's.
    findings: HashMap<usize, Vec<&'a Finding>>,
    /// For each queue, whether it or one below it has a warning.
    is_warned: Vec<bool>,
    style: String,
}

pub fn render(shown: &Shown, top: &Queue, only: Option<&str>, findings: &[Finding]) -> String {
    let config = shown.config;
    let mut page = Page {
        shown,
        top,
        findings: HashMap::new(),
        is_warned: vec![false; config.queues.len()],
        style: String::new(),
    };
    for finding in findings {
        let queue = finding.queue.as_deref().and_then(|path| config.at_path(path)).unwrap_or(config.root());
        page.findings.entry(queue.id.index()).or_default().push(finding);
        config.lineage(queue).for_each(|it| page.is_warned[it.id.index()] |= finding.severity > Severity::Note);
    }
    let labels: Vec<&str> = shown.chosen(only).collect();
    let link = |(at, label): (usize, &&str)| {
        format!("<a href=\"#{}\">{}</a>", id(at, top), escape(&shown.partition_title(label)))
    };
    let mut body = if labels.len() > 1 {
        format!("<nav aria-label=\"Partitions\">{}</nav>\n", labels.iter().enumerate().map(link).collect::<String>())
    } else {
        String::new()
    };
    for (at, label) in labels.iter().enumerate() {
        let is_shown = shown.in_partition(label);
        let has_view = |queue: &Queue| queue.id == top.id || queue.children.iter().any(|child| is_shown[child.index()]);
        for parent in config.subtree(top).iter().filter(|queue| has_view(queue)) {
            let children: Vec<&Queue> = config.children(parent).filter(|child| is_shown[child.id.index()]).collect();
            let leaves: Vec<&Queue> = children.iter().copied().filter(|child| !has_view(child)).collect();
            body += &page.view((at, label), parent, &children, &leaves);
        }
    }
    let legend = "Shares are of the partition. The limits of AMs and of one user are the most on an idle cluster. ⚠ marks a warning in or below a queue.";
    body += &html::paragraphs("faint", [legend.to_owned()].into_iter().chain(shown.caveats()));
    html::page(&shown.title(), &page.style, &body)
}

fn id(partition: usize, queue: &Queue) -> String {
    format!("p{partition}q{}", queue.id.index())
}

impl Page<'_> {
    fn mark(&self, queue: &Queue) -> &'static str {
        if self.is_warned[queue.id.index()] { "⚠ " } else { "" }
    }

    fn view(&mut self, (at, label): (usize, &str), parent: &Queue, children: &[&Queue], leaves: &[&Queue]) -> String {
        let (shown, scale) = (self.shown, self.shown.scale(label));
        let link = |queue: &Queue, text: &str| format!("<a href=\"#{}\">{}</a>", id(at, queue), escape(text));
        let mut above: Vec<String> =
            shown.config.lineage(parent).filter(|it| it.id >= self.top.id).map(|it| link(it, &it.name)).collect();
        above.reverse();
        let row = |queue: &&Queue| {
            let it = Figures::of(scale, queue, label);
            let name = format!("{}{}", self.mark(queue), link(queue, &it.marked(&queue.name)));
            vec![name, html::gauge(it.shares[0], it.shares[1]), escape(&it.guarantee()), escape(&it.maximum())]
        };
        let table = if children.is_empty() {
            String::new()
        } else {
            html::table(&["Queue", "Share", "Guaranteed", "Maximum"], children.iter().map(row))
        };
        let chart = Icicle { scale, label, mark: &|queue| self.mark(queue), link: &|queue| Some(id(at, queue)) };
        let chart = chart.draw(parent, chart.height(parent));
        let details: String = [parent]
            .iter()
            .chain(leaves)
            .map(|queue| self.details((at, label), queue, queue.id == parent.id))
            .collect();
        for own in leaves.iter().map(|leaf| id(at, leaf)) {
            self.style += &format!(
                "#{own}:target ~ .chart [href=\"#{own}\"] .box {{ stroke: var(--solid); stroke-width: 7; }}\n"
            );
        }
        format!(
            "<section class=\"view{}\">\n{details}<div class=\"chart\">\n<h2>{}</h2>\n<p>{}</p>\n{chart}{}{table}</div>\n</section>\n",
            if at == 0 && parent.id == self.top.id { " first" } else { "" },
            escape(&shown.partition_title(label)),
            above.join(" › "),
            icicle::key(),
        )
    }

    fn details(&self, (at, label): (usize, &str), queue: &Queue, is_own: bool) -> String {
        let (shown, scale) = (self.shown, self.shown.scale(label));
        let it = Figures::of(scale, queue, label);
        let mut facts = vec![
            ("State", it.marked(queue.state.value.name())),
            ("Guaranteed", it.guarantee()),
            ("Maximum", it.maximum()),
        ];
        if let Some(limits) = it.limits {
            facts.extend([("One user", it.one_user.join(", ")), ("AMs", it.am_limit.join(", "))]);
            let counts = || format!("{}, and {} for one user", limits.applications(), limits.applications_per_user());
            facts.extend((!scale.lacks_nodes_for(queue)).then(|| ("Applications", counts())));
            facts.push(("Largest container", scale.exact().inline(&shown.largest_container(queue))));
            let lifetime = u32::try_from(queue.maximum_lifetime.value).ok().filter(|&seconds| seconds > 0);
            facts.extend(lifetime.map(|seconds| ("Killed after", time::text(seconds))));
            facts.push((
                "Preempted",
                if shown.config.preemption_disabled(queue) { "never" } else { "above its guarantee" }.to_owned(),
            ));
        }
        facts.extend(
            (!queue.children.is_empty())
                .then(|| ("Below it", words::count(shown.config.subtree(queue).len() - 1, "queue"))),
        );
        facts.extend(shown.bookable(queue).map(|text| ("Bookings", text)));
        facts.extend(queue.creates_queues().then(|| ("New queues", "created on demand".to_owned())));
        facts.extend(queue.takes_applications().then(|| ("Who may submit", shown.submitters(queue))));
        let facts: String =
            facts.iter().map(|(name, text)| format!("<dt>{name}</dt><dd>{}</dd>", escape(text))).collect();
        let finding = |one: &&Finding| {
            let is_note = one.severity == Severity::Note;
            let name = format!("{}{}[{}]", if is_note { "" } else { "⚠ " }, one.severity.name(), one.rule);
            let class = if is_note { "faint" } else { "careful" };
            format!(
                "<p><b class=\"{class}\">{name}</b> {}. <span class=\"faint\">Help: {}</span></p>",
                escape(&one.message),
                escape(&one.help)
            )
        };
        let findings: String = self.findings.get(&queue.id.index()).into_iter().flatten().map(finding).collect();
        let class = if is_own { " class=\"own\"" } else { "" };
        format!(
            "<article id=\"{}\"{class} tabindex=\"-1\"><h2>{}</h2><dl>{facts}</dl>{findings}</article>\n",
            id(at, queue),
            escape(&queue.path)
        )
    }
}
