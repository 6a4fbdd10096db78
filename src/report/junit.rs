//! JUnit XML: a failed test case for each finding, and a passed one for each policy without any.

use quick_xml::escape::escape;

use super::audit::{Audit, Failure};
use super::coverage;
use super::entry::{self, Entry};
use crate::yaml::printable;

pub fn render<'p>(
    audit: &Audit<'_>,
    entries: &[Entry<'_>],
    policies: impl Iterator<Item = &'p str>,
) -> String {
    let entries: Vec<&Entry<'_>> = entry::new(entries).collect();
    let mut cases: Vec<String> =
        audit.failures.iter().map(|failure| unrendered_case(audit, failure)).collect();
    cases.extend(entries.iter().map(|entry| failed_case(entry)));
    for policy in policies {
        if entries.iter().all(|entry| entry.policy() != policy) {
            cases.push(format!(r#"<testcase classname="{policy}" name="no findings"/>"#));
        }
    }
    let totals = format!(
        r#"name="kubemend" tests="{}" failures="{}" errors="{}""#,
        cases.len(),
        entries.len(),
        audit.new_failures().count()
    );
    let cases: String = cases.iter().map(|case| format!("    {case}\n")).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn failed_case(entry: &Entry<'_>) -> String {
    let name = attribute(&format!("{} {}", entry.at.object, entry.at.pointer));
    let (file, line) = entry.source().unwrap_or((entry.at.file, Some(entry.at.line)));
    let line = line.map(|line| format!(r#" line="{line}""#)).unwrap_or_default();
    let (file, message) = (attribute(file), attribute(&entry.message));
    let failure = format!(
        r#"<failure type="{}" message="{message}">{}</failure>"#,
        entry.severity(),
        escape(entry.full_message())
    );
    format!(
        r#"<testcase classname="{}" name="{name}" file="{file}"{line}>{failure}</testcase>"#,
        entry.policy()
    )
}

fn unrendered_case(audit: &Audit<'_>, failure: &Failure) -> String {
    let (name, reason) = coverage::of_failure(audit, failure);
    let verdict = if audit.accepts(failure) { "skipped" } else { "error" };
    let (name, reason) = (attribute(&name), attribute(&reason));
    format!(r#"<testcase classname="not-rendered" name="{name}"><{verdict} message="{reason}"/></testcase>"#)
}

fn attribute(text: &str) -> String {
    escape(printable(text)).into_owned()
}
