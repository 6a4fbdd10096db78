//! One document of a stream: its text, its value, and verified edits to both.

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::budget::Budget;
use super::comment::{self, Comment};
use super::data::Data;
use super::parse::{Reading, body_start, parse};
use super::pointer::steps;
use super::tree::Tree;
use super::write::Style;
use super::{LineIndex, ReadError, Skip, layout, lines, outline, splice};

/// Cheap to clone. Its text starts with its `---` line, if it has one.
#[derive(Debug, Clone)]
pub struct Document {
    source: Rc<String>,
    range: Range<usize>,
    first_line: usize,
    in_json_stream: bool,
    reading: Reading,
    content: Rc<Content>,
}

#[derive(Debug, Default)]
struct Content {
    value: Data,
    overridden: Vec<String>,
    /// A bit for each walk that has found nothing in this value.
    passed: Cell<u8>,
    tree: OnceCell<Option<Box<Tree>>>,
}

impl Content {
    fn new(value: Data, tree: &mut Tree) -> Rc<Self> {
        Rc::new(Self { value, overridden: std::mem::take(&mut tree.overridden), ..Self::default() })
    }
}

impl Document {
    pub(super) fn unread(
        source: Rc<String>,
        range: Range<usize>,
        first_line: usize,
        in_json_stream: bool,
        reading: Reading,
    ) -> Self {
        Self { source, range, first_line, in_json_stream, reading, content: Rc::default() }
    }

    pub fn text(&self) -> &str {
        &self.source[self.range.clone()]
    }

    /// Null until the document is read.
    pub fn value(&self) -> &Data {
        &self.content.value
    }

    /// The JSON Pointers of the keys that are given twice.
    pub fn overridden_keys(&self) -> &[String] {
        &self.content.overridden
    }

    /// Runs a walk that depends on the value alone, unless it has found nothing before. `walk` says whether it has.
    pub fn walk_unless_passed(&self, number: u8, walk: impl FnOnce() -> bool) {
        let passed = &self.content.passed;
        if passed.get() & 1 << number == 0 && !walk() {
            passed.set(passed.get() | 1 << number);
        }
    }

    /// A value's text, and the column at which it starts a line, if it does. `None` behind an anchor or tag.
    pub fn written(&self, pointer: &str) -> Option<(&str, Option<usize>)> {
        let tree = self.content.tree.get_or_init(|| self.tree().ok().map(Box::new)).as_ref()?;
        let span = tree.path(pointer).get(steps(pointer).count().checked_sub(1)?)?.node.span.clone();
        let text = self.text().get(span.clone()).filter(|text| !text.starts_with(['&', '*', '!']))?;
        Some((text, lines::margin(self.text(), span.start).map(str::len)))
    }

    /// Its value with the blocks that `read_skipping` stepped over, if any. In a JSON Schema there, the
    /// properties that none of `values` sets are null or gone, and so are the descriptions.
    pub fn outline(&self, values: Option<&[&Data]>) -> Option<Data> {
        self.reading.skip?;
        let reading = Reading { skip: None, ..self.reading };
        let text = outline::pruned(self.text(), values);
        Some(parse(&text, self.in_json_stream, reading, false, &Budget::default()).ok()?.0)
    }

    /// Line and column in the stream, both from one.
    pub fn position(&self, index: &LineIndex, offset: usize) -> (usize, usize) {
        let text = self.text();
        let offset = text.floor_char_boundary(offset);
        let (number, line) = index.line(offset);
        let before = text[line.start..offset].trim_start_matches('\u{feff}');
        (self.first_line + number, 1 + if index.is_ascii { before.len() } else { before.chars().count() })
    }

    pub fn read(&mut self, budget: &Budget) -> Result<(), ReadError> {
        let (value, mut tree) = self.parse(false, budget)?;
        self.content = Content::new(value, &mut tree);
        Ok(())
    }

    /// Reads it as `read` does, stepping over the blocks of `skip` now and in every later parse.
    pub fn read_skipping(&mut self, skip: Option<&'static Skip>, budget: &Budget) -> Result<(), ReadError> {
        self.reading.skip = skip;
        self.content = Rc::default();
        self.read(budget)
    }

    /// Parses again: few documents ever need their spans, so none keeps them.
    pub fn tree(&self) -> Result<Tree, ReadError> {
        Ok(self.parse(true, &Budget::default())?.1)
    }

    /// This document, edited as little as possible to read as `wanted`. The result is read again,
    /// and refused unless it does.
    pub fn rewritten(&self, wanted: &Data, comments: &[Comment]) -> Result<Self, &'static str> {
        // The splicer works on whole lines; a missing last line end is lent and taken back.
        let lent = if self.text().ends_with('\n') { "" } else { lines::line_end_style(self.text()) };
        let finish = |text: &str| self.with_text(text.strip_suffix(lent).unwrap_or(text).to_owned());
        let whole =
            if lent.is_empty() { self.clone() } else { self.with_text(format!("{}{lent}", self.text())) };
        let tree = whole.tree().map_err(|_| "the document cannot be read")?;
        let refusal = if tree.anchors.is_empty() {
            "the edited text did not read back as intended"
        } else {
            "the edit would reach another place through a YAML anchor"
        };
        let text = whole.text();
        let edits = splice::splice(text, &tree, self.value(), wanted).ok_or(refusal)?;
        let spliced = layout::apply(text, edits.clone()).ok_or(refusal)?;
        let keeps_lines =
            edits.iter().all(|(old, new)| !text[old.clone()].contains('\n') && !new.contains('\n'));
        let was_there = |comment: &Comment| self.value().pointer(&comment.pointer).is_some();
        // While the old tree shows where the comments go, the new text needs none.
        let placed =
            (keeps_lines && comments.iter().all(was_there)).then(|| comment::edits(text, &tree, comments));
        drop(tree);
        let commented = match placed {
            _ if comments.is_empty() || self.is_json() => None,
            Some(placed) => layout::apply(text, [placed, edits].concat()),
            None => {
                let tree = finish(&spliced).tree().map_err(|_| refusal)?;
                layout::apply(&spliced, comment::edits(&spliced, &tree, comments))
            }
        };
        commented.into_iter().chain([spliced]).find_map(|text| finish(&text).verified(wanted)).ok_or(refusal)
    }

    /// A document that holds `value` and can follow this one, written in its style.
    pub fn followed_by(&self, value: &Value, comment: Option<&str>) -> Option<Self> {
        let style = Style::of(self.text(), &self.tree().ok()?.root);
        let separator = if self.in_json_stream { "" } else { "---\n" };
        let body = if self.is_json() {
            format!("{value:#}")
        } else {
            comment.map(comment::line).unwrap_or_default() + &style.block(value, 0)
        };
        let text = format!("{separator}{body}\n").replace('\n', lines::line_end_style(self.text()));
        self.with_text(text).verified(&value.into())
    }

    /// The line end that must come between this document and a next one.
    pub fn missing_line_end(&self) -> &'static str {
        let complete = self.in_json_stream || self.text().ends_with('\n');
        if complete { "" } else { lines::line_end_style(self.text()) }
    }

    fn is_json(&self) -> bool {
        let body = &self.text()[body_start(self.text()).unwrap_or(0)..];
        self.in_json_stream || serde_json::from_str::<IgnoredAny>(strip_comment_lines(body)).is_ok()
    }

    fn with_text(&self, text: String) -> Self {
        Self { range: 0..text.len(), source: Rc::new(text), ..self.clone() }
    }

    /// The same text, which libyaml will read even where it is routine.
    pub fn by_libyaml(&self) -> Self {
        Self { reading: Reading { by_libyaml: true, ..self.reading }, ..self.clone() }
    }

    /// By libyaml, so that a document which the routine parser has misread is never edited.
    fn verified(mut self, wanted: &Data) -> Option<Self> {
        let (value, mut tree) = self.by_libyaml().parse(false, &Budget::default()).ok()?;
        // Kubernetes would split the text at such a line, whatever a parser makes of it.
        let is_one_document = !self.text().contains("\n---");
        (is_one_document && value == *wanted).then(|| {
            self.content = Content::new(value, &mut tree);
            self
        })
    }

    fn parse(&self, with_tree: bool, budget: &Budget) -> Result<(Data, Tree), ReadError> {
        parse(self.text(), self.in_json_stream, self.reading, with_tree, budget)
    }
}

fn strip_comment_lines(mut text: &str) -> &str {
    while text.trim_ascii_start().starts_with('#') {
        text = text.trim_ascii_start().split_once('\n').map_or("", |(_, rest)| rest);
    }
    text
}
