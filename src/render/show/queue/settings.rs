//! What the file says about a queue.

use crate::queues::{Queue, TemplateKind};
use crate::render::show::layout::Page;

pub fn table(page: &mut Page, queue: &Queue) {
    page.heading("Settings");
    let all = page.shown.config.settings_of(&page.shown.input.settings, queue);
    let rows: Vec<_> = all
        .iter()
        .map(|setting| vec![setting.name.to_string(), value(&setting.value), page.shown.origin(setting.origin)])
        .collect();
    page.table(rows);
}

fn value(text: &str) -> String {
    match text {
        "" => "none",
        "2147483647" | "9223372036854775807" => "no limit",
        text => text,
    }
    .to_owned()
}

pub fn templates(page: &mut Page, queue: &Queue) {
    if !queue.creates_queues() {
        return;
    }
    page.heading("Template for new queues");
    let rows = queue.templates.iter().map(|template| {
        let applies = match template.kind {
            TemplateKind::Leaves => "leaves",
            TemplateKind::Parents => "parents",
            TemplateKind::Both => "all",
        };
        vec![
            applies.to_owned(),
            template.key.clone(),
            template.value.value.clone(),
            page.shown.origin(template.value.origin),
        ]
    });
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        page.table(rows);
    }
    page.line("  ", if queue.template_shares.is_empty() { "Unless the template says otherwise, a new queue has weight 1, and a new leaf no user-limit-factor and an AM percent of 1." } else { "What the template leaves out has its default, and the default capacity is 0." });
}
