//! Findings for a pull request, or a report to a chart's maintainers. Strangers read it, so all of the
//! user's values are hidden too.

use std::fmt::Write;

use serde_json::{Value, json};

use super::audit::Audit;
use super::entry::{self, Entry, count, identity};
use super::redact::{HIDDEN, Reader, Redaction};
use super::{changes, coverage, text};
use crate::finding::Severity;
use crate::kube::Edit;
use crate::yaml::{block_text, printable, steps};

/// It takes no room, and keeps GitHub from seeing a mention or an address.
const ZERO_WIDTH_SPACE: &str = "&#8203;";

/// GitHub refuses a longer comment.
const MOST_CHARACTERS: usize = 65_536;
/// For the line that says what is left out.
const RESERVE: usize = 200;

pub fn render(audit: &Audit<'_>) -> String {
    let mut redaction = audit.redaction_for(Reader::Stranger);
    for value in audit.parts.iter().flat_map(|part| &part.origin.user_values) {
        redaction.add(value);
    }
    let entries = entry::entries_under(audit, || &redaction);
    let mut page = head(audit, &entries, &redaction);
    page.extend(entry::new(&entries).map(section));
    page.trim_end().to_owned() + "\n"
}

/// One comment for a pull request, whose readers see the values in the repository anyway.
pub fn of_change(audit: &Audit<'_>) -> String {
    let redaction = audit.redaction_for(Reader::Stranger);
    let entries = entry::entries_under(audit, || &redaction);
    let mut page = head(audit, &entries, &redaction);
    page.truncate(page.floor_char_boundary(MOST_CHARACTERS / 2));
    let mut findings = Vec::from_iter(entry::new(&entries));
    findings.sort_by_key(|entry| entry.severity() != Severity::Error);
    let findings = add_what_fits(&mut page, findings.into_iter().map(section));
    let mut diffs = Vec::new();
    for release in changes::releases(audit, &redaction) {
        for object in &release.objects {
            let title = prose(&format!("{}: {}", release.name, object.title));
            let diff = if object.lines.is_empty() {
                String::new()
            } else {
                fenced("diff", &object.lines.join("\n"))
            };
            diffs.push(format!("#### {title}\n{diff}\n"));
        }
    }
    let objects = add_what_fits(&mut page, diffs.into_iter());
    if findings + objects > 0 {
        let (findings, objects) = (count(findings, "finding"), count(objects, "changed object"));
        let _ = writeln!(page, "{findings} and {objects} do not fit here. `kubemend changes` prints all.");
    }
    page.trim_end().to_owned() + "\n"
}

/// Returns how many do not.
fn add_what_fits(page: &mut String, sections: impl Iterator<Item = String>) -> usize {
    let mut left_out = 0;
    for section in sections {
        if page.len() + section.len() + RESERVE <= MOST_CHARACTERS {
            *page += &section;
        } else {
            left_out += 1;
        }
    }
    left_out
}

fn head(audit: &Audit<'_>, entries: &[Entry<'_>], redaction: &Redaction) -> String {
    let mut head = String::from("## kubemend\n\n");
    for line in coverage::unrendered(audit) {
        let _ = writeln!(head, "{}\n", prose(&redaction.sentence(&line)));
    }
    for line in text::totals(audit, entries) {
        let _ = writeln!(head, "{}\n", prose(&line));
    }
    for line in coverage::caveats(audit, entries) {
        let _ = writeln!(head, "{}\n", prose(&redaction.sentence(&line)));
    }
    head
}

fn section(entry: &Entry<'_>) -> String {
    let (policy, object) = (prose(entry.policy()), prose(&entry.at.object.to_string()));
    let mut section =
        format!("### {}: {policy} in {object}\n\n{}\n\n", entry.severity(), prose(&entry.message));
    let mut notes = Vec::new();
    if !entry.at.is_in_a_stream() {
        notes.push(("file", format!("{}:{}", entry.at.file, entry.at.line)));
    }
    notes.extend(entry.provenance().into_iter().filter(|(label, _)| *label != "reproduce"));
    let symptom = &entry.verdict.policy.description.symptom;
    if !symptom.is_empty() {
        notes.push(("symptom", symptom.clone()));
    }
    for (label, text) in notes.into_iter().chain(entry.remedies()) {
        let _ = writeln!(section, "- **{label}:** {}", prose(&text));
    }
    if !entry.origin.command.is_empty() {
        section += &fenced("sh", &printable(&entry.command()));
    }
    if let Some(repair) = &entry.verdict.repair {
        let mut lines: Vec<String> = repair.edits.iter().flat_map(|edit| hunk(entry, edit)).collect();
        for object in &repair.additions {
            lines.extend(marked('+', &entry.voice.redaction.object(&object.into())));
        }
        section += &fenced("diff", &Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n"));
    }
    section + "\n"
}

fn hunk(entry: &Entry<'_>, edit: &Edit) -> Vec<String> {
    let redaction = entry.voice.redaction;
    let path = redaction.path(edit.path());
    let mut lines = vec![format!("@@ {} {path} @@", identity(entry.outcome, edit.object, redaction))];
    let key = steps(&path).last().unwrap_or_default();
    let is_item = key == "-" || key.parse::<usize>().is_ok();
    let in_place = |value: Value| if is_item { json!([value]) } else { json!({key.as_str(): value}) };
    let object = entry.outcome.render_of(edit.object).value(edit.object);
    let is_insertion = is_item && matches!(edit.operation, json_patch::PatchOperation::Add(_));
    if !is_insertion && let Some(old) = object.pointer(edit.path()) {
        lines.extend(marked('-', &in_place(redaction.field(object, edit.path(), old))));
    }
    if let Some(new) = entry.voice.written(edit) {
        lines.extend(marked('+', &in_place(new)));
    }
    lines
}

fn marked(mark: char, value: &Value) -> Vec<String> {
    let text = block_text(value).replace(&format!("\"{HIDDEN}\""), HIDDEN);
    text.lines().map(|line| format!("{mark} {line}")).collect()
}

/// The fence is longer than any run of backticks within.
fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("\n{fence}{language}\n{text}\n{fence}\n")
}

/// Keeps code spans, and lets nothing else become a link, an image, HTML or a mention.
fn prose(text: &str) -> String {
    let text = printable(text);
    let has_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    if !has_spans {
        return escaped(&text);
    }
    let mut prose = String::new();
    for (index, piece) in text.split('`').enumerate() {
        let is_code = index % 2 == 1;
        prose += &if is_code { format!("`{piece}`") } else { escaped(piece) };
    }
    prose
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        if "\\`*_[]<>&#|~$".contains(c) {
            escaped.push('\\');
        }
        let ends_www = c == '.'
            && escaped
                .get(escaped.len().saturating_sub(3)..)
                .is_some_and(|end| end.eq_ignore_ascii_case("www"));
        if ends_www || text[at..].starts_with("://") {
            escaped += ZERO_WIDTH_SPACE;
        }
        escaped.push(c);
        if c == '@' {
            escaped += ZERO_WIDTH_SPACE;
        }
    }
    escaped
}
