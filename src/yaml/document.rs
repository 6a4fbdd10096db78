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
use super::repeats::Repeats;
use super::tree::Tree;
use super::write::Style;
use super::{LineIndex, ReadError, Skip, arrange, layout, lines, moved, outline, splice};

const ENCRYPTED: &str = "it is encrypted with SOPS, and could not be decrypted after an edit";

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

/// What reading a document gave. Its clones share it.
#[derive(Debug, Default)]
struct Content {
    value: Data,
    overridden: Vec<Repeats>,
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

    pub fn repeats(&self) -> &[Repeats] {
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
    /// properties that none of `values` sets, and that have no default, are null or gone.
    /// So are the descriptions.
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
        Ok(self.parse(true, &Budget::for_reading_again())?.1)
    }

    /// This document, edited as little as possible to read as `wanted`. The result is read again,
    /// and refused unless it does.
    pub fn rewritten(&self, wanted: &Data, comments: &[Comment]) -> Result<Self, &'static str> {
        if changes_encrypted(self.value(), wanted) {
            return Err(ENCRYPTED);
        }
        // The splicer works on whole lines; a missing last line end is lent and taken back.
        let lent = if self.text().ends_with('\n') { "" } else { lines::line_end_style(self.text()) };
        let whole =
            if lent.is_empty() { self.clone() } else { self.with_text(format!("{}{lent}", self.text())) };
        let tree = whole.tree().map_err(|_| "the document cannot be read")?;
        let refusal = if tree.anchors.is_empty() {
            "the edited text did not read back as intended"
        } else {
            "the edit would reach another place through a YAML anchor"
        };
        let text = whole.text();
        let mut edits = splice::splice(text, &tree, self.value(), wanted).ok_or(refusal)?;
        let mut carried = moved::comments(text, &tree, self.value(), wanted);
        moved::lift(text, &mut carried, &mut edits);
        let mut spliced = layout::apply(text, edits.clone()).ok_or(refusal)?;
        if !carried.is_empty() {
            let tree = self.with_text(spliced.clone()).tree().map_err(|_| refusal)?;
            spliced = moved::put_back(text, &carried, &spliced, &tree).ok_or(refusal)?;
        }
        let keeps_lines = carried.is_empty()
            && edits.iter().all(|(old, new)| !text[old.clone()].contains('\n') && !new.contains('\n'));
        // While the old tree shows where the comments go, the new text needs none.
        let fits_old_tree =
            keeps_lines && comments.iter().all(|comment| self.value().pointer(&comment.pointer).is_some());
        let placed = if fits_old_tree { Some(comment::edits(text, &tree, comments)) } else { None };
        drop(tree);
        let commented = match placed {
            _ if comments.is_empty() || self.is_json() => None,
            Some(placed) => layout::apply(text, [placed, edits].concat()),
            None => {
                let tree = self.without_lent(&spliced, lent).tree().map_err(|_| refusal)?;
                layout::apply(&spliced, comment::edits(&spliced, &tree, comments))
            }
        };
        let mut candidates = commented.into_iter().chain([spliced]);
        candidates.find_map(|text| self.without_lent(&text, lent).verified(wanted)).ok_or(refusal)
    }

    /// With `text`, less the line end that was lent to the splicer.
    fn without_lent(&self, text: &str, lent: &str) -> Self {
        self.with_text(text.strip_suffix(lent).unwrap_or(text).to_owned())
    }

    /// For a change that the user demands. Where no small edit makes it, as under an anchor, the value is
    /// written anew below the comments that head the document.
    pub fn rewritten_or_anew(&self, wanted: &Data) -> Result<Self, &'static str> {
        if changes_encrypted(self.value(), wanted) {
            return Err(ENCRYPTED);
        }
        let arranged = self.with_lists_arranged(wanted);
        let refusal = match arranged.as_ref().unwrap_or(self).rewritten(wanted, &[]) {
            Ok(document) => return Ok(document),
            Err(refusal) => refusal,
        };
        let tree = self.tree().map_err(|_| refusal)?;
        let body = &self.text()[body_start(self.text()).unwrap_or(0)..];
        let head = &self.text()[..self.text().len() - strip_comment_lines(body).trim_ascii_start().len()];
        let body = Style::of(self.text(), &tree.root).block(&wanted.to_json(), 0) + "\n";
        let text = head.to_owned() + &body.replace('\n', lines::line_end_style(self.text()));
        self.with_text(text).verified(wanted).ok_or(refusal)
    }

    /// With the items of its block lists where `wanted` has them, though not yet with their new values.
    fn with_lists_arranged(&self, wanted: &Data) -> Option<Self> {
        // Each round reaches one level deeper into lists within lists. The splicer takes any that are left.
        const MOST_ROUNDS: usize = 6;
        let lent = self.missing_line_end();
        let mut document = self.with_text(format!("{}{lent}", self.text()));
        for _ in 0..MOST_ROUNDS {
            let edits = arrange::edits(document.text(), &document.tree().ok()?, document.value(), wanted);
            if edits.is_empty() {
                break;
            }
            document = self.with_text(layout::apply(document.text(), edits)?);
            document.read(&Budget::for_reading_again()).ok()?;
        }
        let mut document = self.with_text(document.text().strip_suffix(lent)?.to_owned());
        document.read(&Budget::for_reading_again()).ok()?;
        Some(document)
    }

    /// The byte order mark belongs to the stream, and outlasts its first document.
    pub fn left_when_removed(&self) -> Option<Self> {
        const MARK: &str = "\u{feff}";
        if !self.text().starts_with(MARK) {
            return None;
        }
        Some(Self { content: Rc::default(), ..self.with_text(MARK.to_owned()) })
    }

    /// The same value, in a text that has each of these keys only where it counts.
    pub fn without_overridden(&self, keys: &[String]) -> Result<Self, &'static str> {
        const REFUSAL: &str = "the text does not read the same without the repeated keys";
        if keys.is_empty() {
            return Ok(self.clone());
        }
        let tree = self.tree().map_err(|_| REFUSAL)?;
        let edits = splice::without_overridden(self.text(), &tree, keys).ok_or(REFUSAL)?;
        let text = layout::apply(self.text(), edits).ok_or(REFUSAL)?;
        self.with_text(text).verified(self.value()).ok_or(REFUSAL)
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
        let (value, mut tree) = self.by_libyaml().parse(false, &Budget::for_reading_again()).ok()?;
        // Kubernetes would split the text at such a line, whatever a parser makes of it.
        let is_one_document = !self.text().contains("\n---");
        if !is_one_document || value != *wanted {
            return None;
        }
        self.content = Content::new(value, &mut tree);
        Some(self)
    }

    fn parse(&self, with_tree: bool, budget: &Budget) -> Result<(Data, Tree), ReadError> {
        parse(self.text(), self.in_json_stream, self.reading, with_tree, budget)
    }
}

/// SOPS signs all values of a file, the plain ones too.
pub fn is_encrypted(document: &Data) -> bool {
    document["sops"].is_object()
}

fn changes_encrypted(old: &Data, new: &Data) -> bool {
    let mut items = old["items"].items().iter().zip(new["items"].items());
    is_encrypted(old) || items.any(|(old, new)| is_encrypted(old) && old != new)
}

fn strip_comment_lines(mut text: &str) -> &str {
    while text.trim_ascii_start().starts_with('#') {
        text = text.trim_ascii_start().split_once('\n').map_or("", |(_, rest)| rest);
    }
    text
}
