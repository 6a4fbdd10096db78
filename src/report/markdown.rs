//! Findings for a pull request, or a report to a chart's maintainers. Strangers read it, so what the
//! user's values and the render's Secrets hold is hidden wherever it stands.

use std::fmt::Write;

use serde_json::{Value, json};

use super::audit::Audit;
use super::entry::{self, Entry, command_line, identity};
use super::private::Private;
use super::{coverage, redact, text};
use crate::kube::Edit;
use crate::yaml::{block_text, printable, steps};

pub fn render(audit: &Audit<'_>, entries: &[Entry<'_>]) -> String {
    let private = Private::of(audit);
    let mut page = String::from("## kubemend\n\n");
    for line in text::totals(audit, entries).iter().chain(&coverage::caveats(audit, entries)) {
        let _ = writeln!(page, "{}\n", prose(&private.hide(line)));
    }
    page.extend(entry::new(entries).map(|entry| section(entry, &private)));
    page.trim_end().to_owned() + "\n"
}

fn section(entry: &Entry<'_>, private: &Private) -> String {
    let shown = |text: &str| prose(&private.hide(text));
    let (object, description) = (shown(&entry.at.object.to_string()), &entry.verdict.policy.description);
    let message = shown(&entry.verdict.finding.message);
    let mut section =
        format!("### {}: {} in {object}\n\n{message}\n\n", entry.severity(), prose(entry.policy()));
    let in_file =
        (!entry.at.is_in_a_stream()).then(|| ("file", format!("{}:{}", entry.at.file, entry.at.line)));
    let symptom = Some(("symptom", description.symptom.clone())).filter(|(_, text)| !text.is_empty());
    let notes = in_file.into_iter().chain(entry.provenance()).chain(symptom).chain(entry.remedies());
    for (label, text) in notes.filter(|(label, _)| *label != "reproduce") {
        let _ = writeln!(section, "- **{label}:** {}", shown(&text));
    }
    if !entry.origin.command.is_empty() {
        let words: Vec<String> = entry.origin.command.iter().map(|word| private.hide(word)).collect();
        section += &fenced("sh", &printable(&command_line(words.iter().map(String::as_str))));
    }
    if let Some(repair) = &entry.verdict.finding.repair {
        let added = repair.additions.iter().flat_map(|object| marked('+', &redact::object(object)));
        let lines = repair.edits.iter().flat_map(|edit| hunk(entry, edit)).chain(added);
        section +=
            &fenced("diff", &Vec::from_iter(lines.map(|line| printable(&private.hide(&line)))).join("\n"));
    }
    section + "\n"
}

fn hunk(entry: &Entry<'_>, edit: &Edit) -> Vec<String> {
    let head = format!("@@ {} {} @@", identity(entry.outcome, edit.object), edit.path());
    if redact::is_hidden(edit) {
        return vec![head, format!("  {}", redact::HIDDEN)];
    }
    let key = steps(edit.path()).last().unwrap_or_default();
    let is_item = key == "-" || key.parse::<usize>().is_ok();
    let in_place = |value: &Value| if is_item { json!([value]) } else { json!({key.as_str(): value}) };
    let object = redact::object(&entry.outcome.render_of(edit.object).value(edit.object).to_json());
    let is_insertion = is_item && matches!(edit.operation, json_patch::PatchOperation::Add(_));
    let old = object.pointer(edit.path()).filter(|_| !is_insertion).map(|old| marked('-', &in_place(old)));
    let new = edit.value().map(|new| marked('+', &redact::object(&in_place(new))));
    [head].into_iter().chain(old.into_iter().chain(new).flatten()).collect()
}

fn marked(mark: char, value: &Value) -> Vec<String> {
    block_text(value).lines().map(|line| format!("{mark} {line}")).collect()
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
    let escape = |c: char| match c {
        '@' => "@&#8203;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '|' | '~' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.chars().map(escape).collect(),
        _ => format!("`{piece}`"),
    };
    if has_spans { text.split('`').enumerate().map(piece).collect() } else { piece((0, &text)) }
}
