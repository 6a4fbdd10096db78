//! Hides private values in a document's own text, for excerpts and diffs.

use std::ops::Range;

use super::patterns::{HIDDEN, Spans, is_no_secret};
use super::places::Place;
use super::redaction::Redaction;
use super::voice::mentions;
use crate::kube::Render;
use crate::yaml::{Node, Tree, printable, without_log_commands};

/// No document that can be read holds this control character.
const MASK: u8 = 0x1a;

/// A document's text with each hidden byte masked, so that offsets and lines stay true.
/// Without a tree, all of it is hidden.
pub fn masked(redaction: &Redaction, render: &Render, document: usize, tree: Option<&Tree>) -> String {
    let text = render.document(document).text();
    let mut bytes = text.as_bytes().to_vec();
    let Some(tree) = tree else {
        mask(&mut bytes);
        return String::from_utf8_lossy(&bytes).into_owned();
    };
    let mut finder = Finder { redaction, text, spans: Spans::new(), has_secret: false, has_alias: false };
    finder.search(Place::Open, &tree.root);
    // Its kind may come through an alias or a merge key, which the search does not follow.
    for secret in render.objects_in(document).filter(|object| render.value(*object)["kind"] == "Secret") {
        let node = tree.node(render.home(secret).1);
        finder.has_secret = true;
        finder.has_alias |= node.is_alias();
        finder.search(Place::Secret, node);
    }
    if finder.has_alias {
        finder.spans.extend(tree.anchored_spans());
    }
    finder.search_comments();
    for span in finder.spans.into_iter().chain(redaction.spans_in_path(text)) {
        mask(&mut bytes[span]);
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Of a repeated key, the last value counts.
fn last_under<'t>(entries: &[(&str, &'t str)], wanted: &str) -> Option<&'t str> {
    entries.iter().rfind(|(key, _)| *key == wanted).map(|(_, text)| *text)
}

fn mask(bytes: &mut [u8]) {
    let mut in_margin = false;
    for byte in bytes {
        in_margin = *byte == b'\n' || in_margin && *byte == b' ';
        if !in_margin && *byte != b'\r' {
            *byte = MASK;
        }
    }
}

/// Gathers the spans of a document's text that must be hidden.
struct Finder<'t> {
    redaction: &'t Redaction,
    text: &'t str,
    spans: Spans,
    has_secret: bool,
    /// Some hidden value is written elsewhere, under an anchor.
    has_alias: bool,
}

impl<'t> Finder<'t> {
    /// Where a scalar stands, without its quotes.
    fn unquoted(&self, span: &Range<usize>) -> Range<usize> {
        let written = &self.text[span.clone()];
        let is_quoted =
            written.len() > 1 && written.starts_with(['"', '\'']) && written.ends_with(['"', '\'']);
        if is_quoted { span.start + 1..span.end - 1 } else { span.clone() }
    }

    fn scalar(&self, node: &Node) -> &'t str {
        &self.text[self.unquoted(&node.span)]
    }

    fn search(&mut self, place: Place, node: &Node) {
        // The few keys that decide the places of the others.
        let deciding: Vec<(&str, &str)> = (node.entries())
            .filter(|(key, _)| ["kind", "name", "metadata", "data", "stringData"].contains(key))
            .map(|(key, value)| (key, self.scalar(value)))
            .collect();
        self.has_secret |= last_under(&deciding, "kind").is_some_and(|kind| kind.starts_with("Secret"));
        if place == Place::Private {
            self.spans.push(node.span.clone());
        }
        let mut is_scalar = true;
        for (key, value) in node.entries() {
            is_scalar = false;
            self.search(place.below(key, |sibling| last_under(&deciding, sibling)), value);
        }
        let mut previous = None;
        for item in node.items() {
            is_scalar = false;
            self.search(place.of_item(previous), item);
            previous = Some(self.scalar(item));
        }
        if !is_scalar {
            return;
        }
        if place.hides(self.scalar(node)) {
            self.has_alias |= node.is_alias();
            self.spans.push(node.span.clone());
        } else {
            let span = self.unquoted(&node.span);
            self.add(span.start, self.redaction.spans_in_value(&self.text[span]));
        }
    }

    fn add(&mut self, offset: usize, spans: Spans) {
        self.spans.extend(spans.into_iter().map(|span| offset + span.start..offset + span.end));
    }

    /// Ours may quote a hidden value, and one beside a Secret may hold a value that was set aside.
    fn search_comments(&mut self) {
        let mut hidden: Vec<&str> = self.spans.iter().map(|span| &self.text[self.unquoted(span)]).collect();
        hidden.retain(|value| !is_no_secret(value));
        hidden.sort_unstable();
        hidden.dedup();
        let mut line_start = 0;
        for line in self.text.split_inclusive('\n') {
            let mut marks = line.match_indices('#').map(|(at, _)| at);
            if let Some(at) = marks.find(|at| *at == 0 || line[..*at].ends_with([' ', '\t'])) {
                let (start, comment) = (line_start + at + 1, line[at + 1..].trim_end());
                if comment.starts_with(" kubemend(") {
                    self.add(start, self.redaction.spans_in_sentence(comment));
                    self.add(start, hidden.iter().flat_map(|value| mentions(comment, value)).collect());
                } else if self.has_secret && !comment.starts_with(" Source: ") {
                    self.spans.push(start..start + comment.len());
                } else {
                    self.add(start, self.redaction.spans_in_value(comment));
                }
            }
            line_start += line.len();
        }
    }
}

/// Part of a masked line, fit for a terminal. The mark does not give away a value's length.
pub fn shown(masked: &str) -> String {
    let mut shown = String::new();
    let mut was_masked = false;
    for c in masked.chars() {
        let is_masked = c == char::from(MASK);
        match c {
            '\t' => shown.push(c),
            _ if is_masked && was_masked => {}
            _ if is_masked => shown += HIDDEN,
            _ => shown += &printable(c.encode_utf8(&mut [0; 4])),
        }
        was_masked = is_masked;
    }
    without_log_commands(&shown)
}
