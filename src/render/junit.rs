//! JUnit XML, as CI services read it.

use std::io;

use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};

use crate::render::safe;

pub struct Suite {
    pub name: String,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    /// A file and a line.
    pub place: Option<(String, usize)>,
    pub body: Body,
}

pub enum Body {
    Passed,
    /// It passes, with these lines of output.
    Noted(Vec<String>),
    Failure {
        kind: &'static str,
        message: String,
        lines: Vec<String>,
    },
}

type XmlWriter = Writer<Vec<u8>>;

pub fn document(suites: &[Suite]) -> String {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    // Writing to memory cannot fail.
    _ = write_document(&mut writer, suites);
    String::from_utf8(writer.into_inner()).unwrap_or_default() + "\n"
}

fn failures(suite: &Suite) -> usize {
    suite.cases.iter().filter(|case| matches!(case.body, Body::Failure { .. })).count()
}

fn write_document(writer: &mut XmlWriter, suites: &[Suite]) -> io::Result<()> {
    let tests: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    let failures: usize = suites.iter().map(failures).sum();
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let attributes = [("name", "capsched"), ("tests", &tests.to_string()), ("failures", &failures.to_string())];
    element(writer, "testsuites", &attributes)
        .write_inner_content(|writer| suites.iter().try_for_each(|suite| write_suite(writer, suite)))?;
    Ok(())
}

fn write_suite(writer: &mut XmlWriter, suite: &Suite) -> io::Result<()> {
    let tests = suite.cases.len().to_string();
    element(
        writer,
        "testsuite",
        &[("name", &suite.name), ("tests", &tests), ("failures", &failures(suite).to_string())],
    )
    .write_inner_content(|writer| suite.cases.iter().try_for_each(|case| write_case(writer, case, &suite.name)))?;
    Ok(())
}

fn write_case(writer: &mut XmlWriter, case: &Case, class: &str) -> io::Result<()> {
    let place = case.place.as_ref().map(|(file, line)| (file, line.to_string()));
    let mut attributes = vec![("name", case.name.as_str()), ("classname", class)];
    if let Some((file, line)) = &place {
        attributes.extend([("file", file.as_str()), ("line", line)]);
    }
    let testcase = element(writer, "testcase", &attributes);
    match &case.body {
        Body::Passed => testcase.write_empty(),
        Body::Noted(lines) => testcase.write_inner_content(|writer| write_lines(writer, "system-out", &[], lines)),
        Body::Failure { kind, message, lines } => testcase.write_inner_content(|writer| {
            write_lines(writer, "failure", &[("type", kind), ("message", message)], lines)
        }),
    }?;
    Ok(())
}

fn write_lines(writer: &mut XmlWriter, name: &str, attributes: &[(&str, &str)], lines: &[String]) -> io::Result<()> {
    let text = lines.iter().map(|line| safe(line)).collect::<Vec<_>>().join("\n");
    element(writer, name, attributes).write_text_content(BytesText::new(&text))?;
    Ok(())
}

/// XML cannot hold most control characters even as references, so they are spelt out before the writer escapes the rest.
fn element<'w>(writer: &'w mut XmlWriter, name: &'w str, attributes: &[(&str, &str)]) -> ElementWriter<'w, Vec<u8>> {
    let mut element = writer.create_element(name);
    for &(key, value) in attributes {
        element = element.with_attribute((key, safe(value).as_str()));
    }
    element
}
