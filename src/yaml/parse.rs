//! Chooses how a document's text is parsed, and maps what the parser saw back onto that text.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::budget::Budget;
use super::data::Data;
use super::encoding::as_kubernetes_reads;
use super::event::{Event, Events, Token};
use super::mask::Masked;
use super::read::read;
use super::skip::{self, Skip};
use super::tree::Tree;
use super::{ReadError, json, lines, routine};

/// How a document is parsed, each time that it is.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub skip: Option<&'static Skip>,
    /// The text holds stand-ins for bytes that were not UTF-8.
    pub damaged: bool,
    /// Even where it is routine.
    pub by_libyaml: bool,
}

/// Past the separator line and byte order marks.
pub fn body_start(text: &str) -> Result<usize, ReadError> {
    let mut body = text.trim_start_matches('\u{feff}');
    if let Some(rest) = body.strip_prefix("---") {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if !line.trim().is_empty() && !line.trim().starts_with('#') {
            let cause = "found text after the document separator `---`";
            return Err(ReadError::new(text.len() - rest.len(), cause));
        }
        body = after.strip_prefix('\u{feff}').unwrap_or(after);
    }
    Ok(text.len() - body.len())
}

pub fn parse(
    text: &str,
    is_json: bool,
    reading: Reading,
    with_tree: bool,
    budget: &Budget,
) -> Result<(Data, Tree), ReadError> {
    let start = body_start(text)?;
    let body = &text[start..];
    let whole = Placement { start, cuts: &[], length: text.len(), reading };
    if is_json {
        check_json(body).map_err(|error| whole.error(error))?;
        return read(whole.of(json::Parser::new(body)), with_tree, budget);
    }
    if let Some(skip) = reading.skip {
        let blocks = skip::blocks(body, skip.key);
        if !blocks.is_empty() {
            let cuts = skip::cuts(&blocks);
            let placement = Placement { cuts: &cuts, ..whole };
            // With an anchor in sight, an alias may hide in a block that we did not read.
            if let Ok((value, mut tree)) =
                parse_yaml(&skip::without(body, &blocks), placement, with_tree, budget)
                && tree.anchors.is_empty()
                && (skip.count_unneeded)(&value) == blocks.len()
            {
                let mut spans = blocks.iter().map(|block| start + block.start..start + block.end);
                skip::restore(&mut tree.root, skip.key, &mut spans);
                return Ok((value, tree));
            }
        }
    }
    parse_yaml(body, whole, with_tree, budget).map_err(|error| with_unseen_cause(text, error))
}

/// The parser's own words do not name a character that looks like a space.
fn with_unseen_cause(text: &str, error: ReadError) -> ReadError {
    if error.past_limit {
        return error;
    }
    let offset = text.floor_char_boundary(error.offset);
    let start = lines::line_start(text, offset);
    let near = &text[lines::line_start(text, text.floor_char_boundary(start.saturating_sub(1)))
        ..lines::next_line(text, offset)];
    let has_tab =
        text[offset..].starts_with('\t') || text[start..].trim_start_matches([' ', '-']).starts_with('\t');
    let unseen = if has_tab {
        "the line has a tab where YAML needs spaces"
    } else if near.contains('\u{a0}') {
        "this line or the one above has a no-break space (U+00A0), which YAML takes for text"
    } else {
        return error;
    };
    ReadError { cause: format!("{}: {unseen}", error.cause), ..error }
}

fn check_json(text: &str) -> Result<(), ReadError> {
    serde_json::from_str::<IgnoredAny>(text).map(drop).map_err(|error| {
        let before: usize = text.split_inclusive('\n').take(error.line() - 1).map(str::len).sum();
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        ReadError::new(before + error.column().saturating_sub(1), format!("invalid JSON: {cause}"))
    })
}

fn parse_yaml(
    text: &str,
    placement: Placement<'_>,
    with_tree: bool,
    budget: &Budget,
) -> Result<(Data, Tree), ReadError> {
    let text: Cow<'_, str> = if text.ends_with('\n') { text.into() } else { format!("{text}\n").into() };
    if !placement.reading.by_libyaml
        && let Some(events) = routine::Parser::new(&text)
    {
        return read(placement.of(events), with_tree, budget);
    }
    let mut masked = Masked::new(&text);
    loop {
        let result = read(placement.of(masked.events()), with_tree, budget);
        match result {
            Err(error) if placement.cuts.is_empty() => {
                let offset = error.offset.saturating_sub(placement.start);
                if !masked.widen(&ReadError { offset, ..error.clone() }) {
                    return Err(error);
                }
            }
            result => return result,
        }
    }
}

/// How the text that a parser sees lies in the document.
#[derive(Clone, Copy)]
struct Placement<'p> {
    start: usize,
    cuts: &'p [(usize, usize)],
    length: usize,
    reading: Reading,
}

impl<'p> Placement<'p> {
    fn of<E>(self, events: E) -> Placed<'p, E> {
        Placed { events, placement: self, repaired: String::new() }
    }

    #[inline]
    fn offset(&self, offset: usize) -> usize {
        let passed = self.cuts.partition_point(|(at, _)| *at <= offset);
        let missing = self.cuts[..passed].last().map_or(0, |(_, missing)| *missing);
        (self.start + offset + missing).min(self.length)
    }

    fn error(&self, error: ReadError) -> ReadError {
        ReadError { offset: self.offset(error.offset), ..error }
    }
}

/// A parser's events, with their spans in the whole document.
struct Placed<'p, E> {
    events: E,
    placement: Placement<'p>,
    repaired: String,
}

impl<E: Events> Events for Placed<'_, E> {
    #[inline(always)]
    fn next(&mut self) -> Result<Event<'_>, ReadError> {
        let Self { events, placement, repaired } = self;
        let mut event = events.next().map_err(|error| placement.error(error))?;
        event.span = placement.offset(event.span.start)..placement.offset(event.span.end);
        if placement.reading.damaged
            && let Token::Scalar(text, _) = &mut event.token
        {
            *repaired = as_kubernetes_reads(text);
            *text = repaired;
        }
        Ok(event)
    }
}
