//! From a field to its file, line and column.

use std::collections::HashMap;
use std::ops::Range;

use super::redact::{self, Redaction};
use crate::engine::Outcome;
use crate::kube::{Identity, Place, Render};
use crate::yaml::{LineIndex, Tree};

/// JSON may put a whole render on one line.
const CONTEXT_BYTES: usize = 100;

/// Where a field is written, as a report shows it.
pub struct Location<'o> {
    pub object: Identity,
    pub pointer: String,
    pub file: &'o str,
    pub template: Option<&'o str>,
    pub line: usize,
    pub column: usize,
    /// The line as it may be shown, and the part of it to underline.
    pub excerpt: String,
    pub underlined: Range<usize>,
}

impl Location<'_> {
    /// Stdin or a renderer's output, rather than a file.
    pub fn is_in_a_stream(&self) -> bool {
        self.file.starts_with('<') && self.file.ends_with('>')
    }
}

/// What is needed of a document to locate any field in it.
struct Parsed {
    tree: Option<Tree>,
    lines: LineIndex,
    masked: String,
}

/// Locates the fields of one outcome, and parses each document only once for that.
pub struct Locator<'o> {
    outcome: &'o Outcome<'o>,
    redaction: &'o Redaction,
    parsed: HashMap<(*const Render, usize), Parsed>,
}

impl<'o> Locator<'o> {
    pub fn new(outcome: &'o Outcome<'o>, redaction: &'o Redaction) -> Self {
        Self { outcome, redaction, parsed: HashMap::new() }
    }

    pub fn locate(&mut self, place: &'o Place) -> Location<'o> {
        let render = self.outcome.render_of(place.object);
        let (index, base) = render.home(place.object);
        let document = render.document(index);
        let Parsed { tree, lines, masked } = self.parsed.entry((render, index)).or_insert_with(|| {
            let tree = document.tree().ok();
            Parsed {
                masked: redact::masked(self.redaction, render, index, tree.as_ref()),
                lines: LineIndex::new(document.text()),
                tree,
            }
        });
        let span = tree.as_ref().map_or(0..0, |tree| tree.locate(&format!("{base}{}", place.pointer)));
        let (line, column) = document.position(lines, span.start);
        let whole = lines.line(span.start).1;
        let end = span.end.min(whole.end).min(span.start + CONTEXT_BYTES);
        let cuts = [
            whole.start.max(span.start.saturating_sub(CONTEXT_BYTES)),
            span.start,
            end,
            whole.end.min(end + CONTEXT_BYTES),
        ];
        let cuts = cuts.map(|cut| masked.floor_char_boundary(cut));
        let [before, within, after] =
            [0, 1, 2].map(|part| redact::shown(masked[cuts[part]..cuts[part + 1]].trim_end_matches('\r')));
        Location {
            object: self.redaction.identity(render.identity(place.object)),
            pointer: self.redaction.path(&place.pointer),
            file: render.file(place.object),
            template: render.template(place.object),
            line,
            column,
            underlined: before.len()..before.len() + within.len(),
            excerpt: before + &within + &after,
        }
    }
}
