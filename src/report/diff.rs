//! What the filter would change, as a unified diff with colours for the stream to keep or strip.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::github::as_no_command;
use super::redact::{self, Reader, Redaction};
use crate::engine::Outcome;
use crate::kube::Render;
use crate::yaml::{block_text, printable};

const CONTEXT_LINES: usize = 3;

/// A line of the diff, and where it stands in its document.
struct Line {
    tag: ChangeTag,
    document: usize,
    index: usize,
}

pub fn render(outcome: &Outcome<'_>, redaction: &Redaction) -> String {
    let changed = (0..outcome.original.stream_count()).filter(|stream| outcome.mended.is_edited(*stream));
    changed.map(|stream| stream_diff(outcome, stream, redaction)).collect()
}

/// Between two renders as data, whatever their layout and comments.
pub fn of_values(old: &Render, new: &Render) -> String {
    let redaction = Redaction::new(&[old, new], &[], Reader::User);
    let (old, new) = (as_sorted_data(old, &redaction), as_sorted_data(new, &redaction));
    similar::TextDiff::from_lines(old, new).unified_diff().to_string()
}

fn as_sorted_data(render: &Render, redaction: &Redaction) -> String {
    let mut text = String::new();
    for object in render.values() {
        let mut value = redaction.object(object);
        value.sort_all_objects();
        let _ = write!(text, "---\n{}", block_text(&value));
    }
    text
}

/// Document by document, which keeps it linear however many have changed.
fn lines(outcome: &Outcome<'_>, stream: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for &document in outcome.mended.stream_documents(stream) {
        let was_there = document < outcome.original.document_count();
        let old: Vec<&str> =
            if was_there { outcome.original.document(document).text().lines().collect() } else { Vec::new() };
        let new: Vec<&str> = outcome.mended.document(document).text().lines().collect();
        let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
        let changes = operations.iter().flat_map(|operation| operation.iter_changes(&old, &new));
        lines.extend(changes.map(|change| Line {
            tag: change.tag(),
            document,
            index: change.new_index().or(change.old_index()).unwrap_or(0),
        }));
    }
    lines
}

fn stream_diff(outcome: &Outcome<'_>, stream: usize, redaction: &Redaction) -> String {
    let lines = lines(outcome, stream);
    let mut hunks: Vec<std::ops::Range<usize>> = Vec::new();
    for (at, _) in lines.iter().enumerate().filter(|(_, line)| line.tag != ChangeTag::Equal) {
        let around = at.saturating_sub(CONTEXT_LINES)..lines.len().min(at + CONTEXT_LINES + 1);
        match hunks.last_mut() {
            Some(last) if last.end >= around.start => last.end = around.end,
            _ => hunks.push(around),
        }
    }
    let (name, bold) = (printable(outcome.original.stream_name(stream)), Style::new().bold());
    let mut text = format!("{bold}--- {name}{bold:#}\n{bold}+++ {name}{bold:#}\n");
    let (mut old, mut new) = (Side::new(&outcome.original, redaction), Side::new(&outcome.mended, redaction));
    let (mut old_line, mut new_line, mut passed) = (1, 1, 0);
    for hunk in hunks {
        (old_line, new_line) = (old_line + hunk.start - passed, new_line + hunk.start - passed);
        passed = hunk.end;
        let hunk = &lines[hunk];
        let old_count = hunk.iter().filter(|line| line.tag != ChangeTag::Insert).count();
        let new_count = hunk.iter().filter(|line| line.tag != ChangeTag::Delete).count();
        let title = title(hunk, &outcome.mended, redaction);
        let cyan = AnsiColor::Cyan.on_default();
        let _ = writeln!(text, "{cyan}@@ -{old_line},{old_count} +{new_line},{new_count} @@{cyan:#}{title}");
        (old_line, new_line) = (old_line + old_count, new_line + new_count);
        for line in hunk {
            let (style, shown) = match line.tag {
                ChangeTag::Delete => (AnsiColor::Red.on_default(), old.show(line)),
                ChangeTag::Insert => (AnsiColor::Green.on_default(), new.show(line)),
                ChangeTag::Equal => (Style::new(), new.show(line)),
            };
            let shown = as_no_command(shown);
            let _ = writeln!(text, "{style}{}{shown}{style:#}", line.tag);
        }
    }
    text
}

/// What follows a hunk's `@@`: the object that it changes, if that document holds only one.
fn title(hunk: &[Line], render: &Render, redaction: &Redaction) -> String {
    let Some(changed) = hunk.iter().find(|line| line.tag != ChangeTag::Equal) else { return String::new() };
    match Vec::from_iter(render.objects_in(changed.document))[..] {
        [only] => format!(" {}", printable(&redaction.identity(render.identity(only)).to_string())),
        _ => String::new(),
    }
}

/// One side of the diff, with the masked lines of the document that is being shown.
struct Side<'r> {
    render: &'r Render,
    redaction: &'r Redaction,
    document: Option<usize>,
    lines: Vec<String>,
}

impl<'r> Side<'r> {
    fn new(render: &'r Render, redaction: &'r Redaction) -> Self {
        Self { render, redaction, document: None, lines: Vec::new() }
    }

    fn show(&mut self, line: &Line) -> String {
        if self.document.replace(line.document) != Some(line.document) {
            let tree = self.render.document(line.document).tree().ok();
            self.lines = redact::masked(self.redaction, self.render, line.document, tree.as_ref())
                .lines()
                .map(str::to_owned)
                .collect();
        }
        self.lines
            .get(line.index)
            .map(|line| redact::shown(line.trim_start_matches('\u{feff}')))
            .unwrap_or_default()
    }
}
