//! GitHub Actions workflow commands, which become annotations.

use super::audit::Audit;
use super::coverage;
use super::entry::{self, Entry};
use crate::yaml::printable;

/// GitHub Actions obeys a line that starts with `::`, even behind spaces.
pub(super) fn as_no_command(line: String) -> String {
    if line.trim_start().starts_with("::") { line.replacen(':', "\\u003a", 1) } else { line }
}

pub fn render(audit: &Audit<'_>, entries: &[Entry<'_>]) -> String {
    let mut text = String::new();
    let unrendered: Vec<String> = coverage::unrendered(audit).iter().map(|line| printable(line)).collect();
    if !unrendered.is_empty() {
        let level = if audit.new_failures().next().is_some() { "error" } else { "notice" };
        text += &format!("::{level} title=kubemend::{}\n", data(&unrendered.join("\n")));
    }
    for entry in entry::new(entries) {
        text += &annotation(entry);
    }
    for caveat in coverage::caveats(audit, entries) {
        text += &format!("::notice title=kubemend::{}\n", data(&printable(&caveat)));
    }
    text
}

fn annotation(entry: &Entry<'_>) -> String {
    let place = match entry.source() {
        Some((file, Some(line))) => format!("file={},line={line}", property(file)),
        Some((file, None)) => format!("file={}", property(file)),
        None => format!("file={},line={},col={}", property(entry.at.file), entry.at.line, entry.at.column),
    };
    let title = property(&format!("kubemend({})", entry.policy()));
    format!("::{} {place},title={title}::{}\n", entry.severity(), data(&entry.full_message()))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
