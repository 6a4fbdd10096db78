//! Findings as compiler-style diagnostics, with colours for the stream to keep or strip.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexMap;

use super::audit::Audit;
use super::coverage;
use super::entry::{self, Entry, count};
use super::locate::Location;
use crate::engine::Fate;
use crate::finding::Severity;
use crate::yaml::printable;

type Mark<'e> = (&'e Location<'e>, AnnotationKind, String);

pub fn render(audit: &Audit<'_>, entries: &[Entry<'_>]) -> String {
    let renderer = Renderer::styled().term_width(200);
    let diagnostics = entry::new(entries).map(|entry| renderer.render(&[diagnostic(entry)]) + "\n\n");
    let hint = entry::new(entries)
        .next()
        .map(|_| "`kubemend diff` shows the edits, and `kubemend explain POLICY` the reasons.".to_owned());
    let lines = coverage::unrendered(audit)
        .into_iter()
        .chain(totals(audit, entries))
        .chain(hint)
        .chain(coverage::caveats(audit, entries));
    diagnostics.chain(lines.map(|line| printable(&line) + "\n")).collect()
}

fn diagnostic<'e>(entry: &'e Entry<'e>) -> Group<'e> {
    let level = if entry.severity() == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(printable(&entry.message)).id(entry.policy());
    let mut marks = vec![(&entry.at, AnnotationKind::Primary, format!("in {}", entry.at.object))];
    for (at, says) in &entry.evidence {
        let label =
            if at.object == entry.at.object { says.clone() } else { format!("{}: {says}", at.object) };
        marks.push((at, AnnotationKind::Context, label));
    }
    let mut by_line: IndexMap<(&str, usize, &str), Vec<Mark<'e>>> = IndexMap::new();
    for mark in marks {
        by_line.entry((mark.0.file, mark.0.line, &mark.0.excerpt)).or_default().push(mark);
    }
    let symptom = Some(&entry.verdict.policy.description.symptom).filter(|symptom| !symptom.is_empty());
    let notes = entry
        .provenance()
        .into_iter()
        .filter(|(label, _)| *label != "template" || entry.trace.file.is_none());
    let notes = notes.chain(symptom.map(|symptom| ("symptom", symptom.clone()))).chain(entry.remedies());
    let notes = notes.map(|(label, text)| Level::NOTE.with_name(label).message(printable(&text)));
    let source =
        entry.source().map(|(file, line)| line.into_iter().fold(Origin::path(printable(file)), Origin::line));
    Group::with_title(title)
        .elements(source)
        .elements(by_line.values().flat_map(|marks| excerpt(marks)))
        .elements(notes)
}

/// One line, with everything that is said about it.
fn excerpt<'e>(marks: &[Mark<'e>]) -> Vec<Element<'e>> {
    let at = marks[0].0;
    let annotations =
        marks.iter().map(|(at, kind, label)| kind.span(at.underlined.clone()).label(printable(label)));
    let snippet = Snippet::source(&at.excerpt).line_start(at.line).annotations(annotations);
    // The renderer counts the column in the excerpt, which may be cut short or partly hidden.
    if at.excerpt[..at.underlined.start].chars().count() + 1 == at.column {
        return vec![snippet.path(printable(at.file)).into()];
    }
    vec![Origin::path(printable(at.file)).line(at.line).char_column(at.column).into(), snippet.into()]
}

pub(super) fn totals(audit: &Audit<'_>, entries: &[Entry<'_>]) -> Vec<String> {
    let new: Vec<&Entry<'_>> = entry::new(entries).collect();
    let renders = match audit.trials.unwrap_or(audit.parts.len()) {
        1 => String::new(),
        renders => format!(" and {}", count(renders, "render")),
    };
    let (adjective, known) = match entries.len() - new.len() {
        0 => ("", String::new()),
        known => ("new ", format!(", beside {known} in the baseline")),
    };
    if audit.parts.is_empty() && !audit.extent.is_change {
        return vec!["Nothing was checked.".to_owned()];
    }
    let (adjective, known) = match audit.unchecked.len() {
        _ if !audit.extent.is_change => (adjective, known),
        _ if audit.parts.is_empty() => {
            return vec!["The change reaches no object that was rendered.".to_owned()];
        }
        spared => ("new ", format!("{known}; the change does not reach {}", count(spared, "other render"))),
    };
    let (place, counts) =
        (format!("in {}{renders}{known}", count(audit.object_count(), "object")), coverage::counts(audit));
    if new.is_empty() {
        let rest = if audit.failures.is_empty() { "No" } else { "In the rest, no" };
        return vec![format!("{rest} {adjective}faults {place}. {counts}")];
    }
    let errors = new.iter().filter(|entry| entry.severity() == Severity::Error).count();
    let with = |fate: Fate| new.iter().filter(|entry| entry.verdict.fate == fate).count();
    let more = match with(Fate::NeedsUnsafeFixes) {
        0 => String::new(),
        more => format!(", and {more} more with --unsafe-fixes"),
    };
    let (errors, warnings) = (count(errors, "error"), count(new.len() - errors, "warning"));
    vec![format!("{errors} and {warnings} {place}. kubemend mends {}{more}.", with(Fate::Mended)), counts]
}
