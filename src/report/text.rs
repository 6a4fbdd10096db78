//! Findings as compiler-style diagnostics, with colours for the stream to keep or strip.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexMap;
use textwrap::{Options, WordSplitter};

use super::audit::Audit;
use super::coverage;
use super::entry::{self, Entry, count};
use super::locate::Location;
use crate::engine::Fate;
use crate::finding::Severity;
use crate::yaml::printable;

type Mark<'e> = (&'e Location<'e>, AnnotationKind, String);

/// Longer lines of a render are cut short around what is marked.
const EXCERPT_WIDTH: usize = 200;
const NARROWEST: usize = 30;

/// `width` is that of the terminal, where there is one.
pub fn render(audit: &Audit<'_>, entries: &[Entry<'_>], width: Option<usize>) -> String {
    let renderer = Renderer::styled().term_width(EXCERPT_WIDTH);
    let mut text = String::new();
    for entry in entry::new(entries) {
        text += &(renderer.render(&[diagnostic(entry, width)]) + "\n\n");
    }
    let mut lines = coverage::unrendered(audit);
    lines.extend(totals(audit, entries));
    lines.extend(hint(audit, entries));
    lines.extend(coverage::caveats(audit, entries));
    for line in lines {
        text += &(wrapped(&line, width, 0) + "\n");
    }
    text
}

fn hint(audit: &Audit<'_>, entries: &[Entry<'_>]) -> Option<String> {
    entry::new(entries).next()?;
    // `kubemend diff` neither varies values nor compares revisions.
    let can_diff = !audit.extent.is_varied && !audit.extent.is_change;
    for (fate, flag) in [(Fate::Mended, ""), (Fate::NeedsUnsafeFixes, " --unsafe-fixes")] {
        if can_diff && entry::new(entries).any(|entry| entry.verdict.fate == fate) {
            return Some(format!(
                "`kubemend diff{flag}` shows the edits, and `kubemend explain POLICY` the reasons."
            ));
        }
    }
    Some("`kubemend explain POLICY` gives the reasons.".to_owned())
}

/// `taken` columns stand before each line.
fn wrapped(text: &str, width: Option<usize>, taken: usize) -> String {
    let Some(width) = width else { return printable(text) };
    textwrap::fill(&printable(text), at_spaces(width.saturating_sub(taken).max(NARROWEST)))
}

/// No name, path or flag is ever split.
pub(super) fn at_spaces<'o>(width: usize) -> Options<'o> {
    Options::new(width).break_words(false).word_splitter(WordSplitter::NoHyphenation)
}

fn diagnostic<'e>(entry: &'e Entry<'e>, width: Option<usize>) -> Group<'e> {
    let level = if entry.severity() == Severity::Error { Level::ERROR } else { Level::WARNING };
    let head = format!("{}[{}]: ", entry.severity(), entry.policy());
    let title = level.secondary_title(wrapped(&entry.message, width, head.len())).id(entry.policy());
    let mut group = Group::with_title(title).elements(sources(entry));
    if !entry.is_about_the_chart() {
        group = group.elements(excerpts(entry));
    }
    let mut notes = entry.provenance();
    notes.retain(|(label, _)| {
        *label != "template" || entry.trace.file.is_none() && entry.template_line().is_none()
    });
    let symptom = &entry.verdict.policy.description.symptom;
    if !symptom.is_empty() {
        notes.push(("symptom", symptom.clone()));
    }
    for (label, text) in notes.into_iter().chain(entry.remedies()) {
        // A command must stay on one line to be copied.
        let width = if label == "reproduce" { None } else { width };
        let taken = format!("      = {label}: ").len();
        group = group.element(Level::NOTE.with_name(label).message(wrapped(&text, width, taken)));
    }
    group
}

/// The files that the user would edit: their own values first, and then the template.
fn sources<'e>(entry: &'e Entry<'e>) -> Vec<Element<'e>> {
    let (mut sources, trace) = (Vec::new(), entry.trace);
    let template = trace.file.as_deref().or(entry.at.template);
    let shown = template.zip(trace.line).zip(entry.template_line());
    if let Some((file, line)) = entry.source()
        && (shown.is_none() || Some(file) != template)
    {
        sources.push(origin(file, line));
    }
    if let Some(((file, line), written)) = shown {
        let written = printable(&written);
        let marked = written.len() - written.trim_start().len()..written.len();
        let snippet = Snippet::source(written).line_start(line).path(printable(file));
        sources.push(snippet.annotation(AnnotationKind::Context.span(marked)).into());
    } else if let (Some(file), Some(_)) = (&trace.file, entry.place_of_cause()) {
        sources.push(origin(file, trace.line));
    }
    sources
}

fn origin(file: &str, line: Option<usize>) -> Element<'_> {
    let origin = Origin::path(printable(file));
    if let Some(line) = line { origin.line(line).into() } else { origin.into() }
}

fn excerpts<'e>(entry: &'e Entry<'e>) -> Vec<Element<'e>> {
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
    by_line.values().flat_map(|marks| excerpt(marks)).collect()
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
        0 => ("new ", known),
        spared => ("new ", format!("{known}; the change does not reach {}", count(spared, "other render"))),
    };
    let (place, counts) =
        (format!("in {}{renders}{known}", count(audit.object_count(), "object")), coverage::counts(audit));
    if new.is_empty() {
        let rest = if audit.failures.is_empty() { "No" } else { "In the rest, no" };
        return vec![format!("{rest} {adjective}faults {place}. {counts}")];
    }
    let errors = new.iter().filter(|entry| entry.severity() == Severity::Error).count();
    let mended = new.iter().filter(|entry| entry.verdict.fate == Fate::Mended).count();
    let more = match new.iter().filter(|entry| entry.verdict.fate == Fate::NeedsUnsafeFixes).count() {
        0 => String::new(),
        more => format!(", and {more} more with --unsafe-fixes"),
    };
    let (errors, warnings) = (count(errors, "error"), count(new.len() - errors, "warning"));
    vec![format!("{errors} and {warnings} {place}. kubemend mends {mended}{more}."), counts]
}
