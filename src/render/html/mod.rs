//! What the pages share. Each is one file with no script, which fetches nothing: selection is a link within the page.
//!
//! Rust gathers a page's words and figures into `Serialize` structs, and a template beside it holds all of the markup.
//! Every value that a template prints is escaped. `layout.html` is the frame of all pages, and `parts.html` has the macros
//! that several use.

mod abbreviations;
pub mod gauge;
pub mod icicle;
pub mod plots;
mod title;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Error, Output, State, UndefinedBehavior, Value, escape_formatter};
use serde::Serialize;

pub use self::title::Title;
use super::safe;
use crate::diagnostic::words::acts;

/// How many fills `layout.html` and `page.css` define.
pub const FILLS: usize = 6;

/// `template` is the text of a template that extends `layout.html`.
#[expect(clippy::expect_used, reason = "only a mistake in one of our templates can fail, and the tests render each")]
pub fn render(template: &'static str, page: &impl Serialize) -> String {
    try_render(template, Serde(page).into()).expect("the page's template is sound")
}

fn try_render(template: &'static str, page: Value) -> Result<String, Error> {
    // With all of its filters, the engine would be a good deal larger.
    let mut environment = Environment::empty();
    environment.add_filter("length", minijinja::filters::length);
    environment.add_filter("abbreviations", |markup: &str| Value::from_iter(abbreviations::explained(markup)));
    environment.add_test("defined", minijinja::tests::is_defined);
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    environment.set_formatter(print_value);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment
        .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?);
    environment.add_template("layout.html", include_str!("layout.html"))?;
    environment.add_template("parts.html", include_str!("parts.html"))?;
    environment.add_template("page.css", include_str!("page.css"))?;
    environment.render_str(template, page)
}

/// Spells out control characters and changes of direction, as on a terminal, before minijinja escapes the text.
fn print_value(output: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    match value.as_str().filter(|text| !value.is_safe() && text.contains(acts)) {
        Some(text) => escape_formatter(output, state, &Value::from(safe(text))),
        None => escape_formatter(output, state, value),
    }
}
