//! JUnit XML, as CI services read it.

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

fn escape(text: &str) -> String {
    quick_xml::escape::escape(safe(text)).into_owned()
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let failures = cases.clone().filter(|case| matches!(case.body, Body::Failure { .. })).count();
    format!("tests=\"{}\" failures=\"{failures}\"", cases.count())
}

pub fn document(suites: &[Suite]) -> String {
    let (counts, suites) =
        (counts(suites.iter().flat_map(|suite| &suite.cases)), suites.iter().map(suite).collect::<String>());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"capsched\" {counts}>\n{suites}</testsuites>\n"
    )
}

fn suite(suite: &Suite) -> String {
    let name = escape(&suite.name);
    let cases: String = suite.cases.iter().map(|one| case(one, &name)).collect();
    format!("  <testsuite name=\"{name}\" {}>\n{cases}  </testsuite>\n", counts(suite.cases.iter()))
}

fn case(case: &Case, class: &str) -> String {
    let place =
        case.place.as_ref().map_or(String::new(), |(file, line)| format!(" file=\"{}\" line=\"{line}\"", escape(file)));
    let head = format!("    <testcase name=\"{}\" classname=\"{class}\"{place}", escape(&case.name));
    let text = |lines: &[String]| lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n");
    let body = match &case.body {
        Body::Passed => return head + "/>\n",
        Body::Noted(lines) => format!("<system-out>{}</system-out>", text(lines)),
        Body::Failure { kind, message, lines } => {
            format!("<failure type=\"{kind}\" message=\"{}\">{}</failure>", escape(message), text(lines))
        }
    };
    format!("{head}>\n      {body}\n    </testcase>\n")
}
