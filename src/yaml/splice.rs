//! Finds the smallest text edits that turn a document's value into another.
//!
//! It compares values rather than replaying operations, so any number of JSON Patches take one
//! pass. The caller reads the result again, which also catches an edit that leaks through an anchor.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::data::{Data, Map};
use super::event::Quoting;
use super::layout::{self, Insertion, Member, TextEdit};
use super::lines;
use super::pointer::steps;
use super::tree::{Entry, Key, Node, Shape, Tree};
use super::write::{Style, has_members, needs_escape};

/// `text` must end in a line end.
pub fn splice(text: &str, tree: &Tree, old: &Data, new: &Data) -> Option<Vec<TextEdit>> {
    let mut splicer = Splicer { text, tree, edits: Vec::new(), edited_anchors: HashMap::default() };
    splicer.node(&tree.root, Slot::Inline, Style::of(text, &tree.root), old, new)?;
    Some(splicer.edits)
}

/// Where a value stands, which decides how it is written anew.
#[derive(Clone, Copy)]
enum Slot<'t> {
    BlockEntry(&'t Entry),
    BlockItem,
    FlowEntry(&'t Entry),
    Inline,
}

/// What gives a key its value once duplicates and merges are settled.
#[derive(Clone, Copy)]
enum Origin<'t> {
    Entry(usize),
    Merged(&'t Data),
}

/// Walks a document beside its old and new value, and gathers the edits.
struct Splicer<'t> {
    text: &'t str,
    tree: &'t Tree,
    edits: Vec<TextEdit>,
    /// An alias whose anchor was already edited to the wanted value can stay.
    edited_anchors: HashMap<usize, &'t Data>,
}

impl<'t> Splicer<'t> {
    fn node(
        &mut self,
        node: &'t Node,
        slot: Slot<'t>,
        style: Style,
        old: &'t Data,
        new: &'t Data,
    ) -> Option<()> {
        if old == new {
            return Some(());
        }
        self.edited_anchors.extend(node.anchor.map(|anchor| (anchor, new)));
        let style = style.inside(self.text, node);
        let edits_before = self.edits.len();
        let edited_within = match (&node.shape, old, new) {
            (Shape::Alias(anchor), ..) if self.edited_anchors.get(anchor) == Some(&new) => Some(()),
            (Shape::Map { entries, flow }, Data::Object(old), Data::Object(new)) => {
                self.map(entries, *flow, style, old, new)
            }
            (Shape::List { items, flow }, Data::Array(old), Data::Array(new)) => {
                self.list(items, *flow, style, old, new)
            }
            (Shape::Scalar(Quoting::Block), Data::String(old), Data::String(new)) => {
                let by_lines = self.pieces(node, old.split('\n').collect(), new.split('\n').collect());
                // A folded scalar's lines are not those of its value.
                by_lines.or_else(|| self.pieces(node, old.split(' ').collect(), new.split(' ').collect()))
            }
            _ => None,
        };
        edited_within.or_else(|| {
            self.edits.truncate(edits_before);
            self.rewrite(node, slot, style, &new.to_json())
        })
    }

    /// Edits a block scalar where it differs, so that a script keeps its other lines.
    fn pieces(&mut self, node: &Node, old: Vec<&str>, new: Vec<&str>) -> Option<()> {
        let mut cursor = node.span.start + self.text[node.span.clone()].find('\n')?;
        let mut edits = Vec::new();
        for (was, now) in old.iter().zip(&new) {
            let (was, now) = was.strip_suffix('\n').zip(now.strip_suffix('\n')).unwrap_or((was, now));
            let start = cursor + self.text.get(cursor..node.span.end)?.find(was)?;
            cursor = start + was.len();
            if was != now {
                if !can_replace_in_block(was, now) {
                    return None;
                }
                edits.push((start..cursor, now.to_owned()));
            }
        }
        if old.len() != new.len() || edits.is_empty() {
            return None;
        }
        self.edits.extend(edits);
        Some(())
    }

    fn origins(&self, entries: &'t [Entry]) -> HashMap<&'t str, Origin<'t>> {
        let mut origins = HashMap::default();
        for (index, entry) in entries.iter().enumerate() {
            match &entry.key {
                Key::Name(name) => drop(origins.insert(name.as_str(), Origin::Entry(index))),
                Key::Merge(maps) => {
                    for (anchor, map) in maps {
                        let edited = anchor.and_then(|anchor| self.edited_anchors.get(&anchor).copied());
                        let map = edited.filter(|edited| edited.is_object()).map_or(map.pairs(), Data::pairs);
                        origins.extend(map.iter().map(|(key, value)| (key.as_str(), Origin::Merged(value))));
                    }
                }
            }
        }
        origins
    }

    /// `None` if the map must be written anew.
    fn map(
        &mut self,
        entries: &'t [Entry],
        flow: bool,
        style: Style,
        old: &'t Map,
        new: &'t Map,
    ) -> Option<()> {
        let origins = self.origins(entries);
        let merges = entries.iter().filter(|entry| entry.name().is_none());
        let mut merged = merges.flat_map(|entry| self.origins(std::slice::from_ref(entry)).into_keys());
        if merged.any(|key| new.get(key).is_none()) {
            return None;
        }
        let mut added = new
            .pairs()
            .iter()
            .filter(|(key, value)| match origins.get(key.as_str()) {
                Some(Origin::Merged(merged)) => *merged != value,
                origin => origin.is_none(),
            })
            .peekable();
        let mut members = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let slot = if flow { Slot::FlowEntry(entry) } else { Slot::BlockEntry(entry) };
            let name = entry.name();
            let live = name.filter(|name| matches!(origins[name], Origin::Entry(last) if last == index));
            let mut removed = name.is_some_and(|name| new.get(name).is_none());
            if let Some(name) = live {
                if let Some(value) = new.get(name) {
                    self.node(&entry.value, slot, style, old.get(name)?, value)?;
                } else if let Some((key, value)) =
                    added.next_if(|(key, _)| !origins.contains_key(key.as_str()))
                {
                    // A key that goes hands its place to one that comes.
                    self.edits.push((entry.key_span.clone(), style.key(key)));
                    self.node(&entry.value, slot, style, old.get(name)?, value)?;
                    removed = false;
                }
            }
            let span = entry.key_span.start..entry.value.span.end.max(entry.key_span.end);
            members.push(Member { span, ends_with_line: entry.value.ends_with_line(), removed });
        }
        let first = entries.first()?.key_span.start;
        let mut texts = Vec::new();
        for (key, value) in added {
            texts.push(if flow {
                format!("{}: {}", style.key(key), style.flow(&value.to_json()))
            } else {
                style.entry(key, &value.to_json(), lines::column(self.text, first))
            });
        }
        let insertion = Insertion { index: members.len(), texts };
        self.edits.extend(layout::rearrange(self.text, flow, &members, &insertion)?);
        Some(())
    }

    /// `None` if the list must be written anew.
    fn list(
        &mut self,
        items: &'t [Node],
        flow: bool,
        style: Style,
        old: &'t [Data],
        new: &'t [Data],
    ) -> Option<()> {
        let shorter = old.len().min(new.len());
        let prefix = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let suffix = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let suffix = suffix.min(shorter - prefix);
        let mut wanted = new.iter().peekable();
        let is_dropped: Vec<bool> =
            old.iter().map(|item| wanted.next_if(|next| *next == item).is_none()).collect();
        let only_drops = wanted.peek().is_none() && prefix + suffix < shorter;
        let paired = if only_drops { new.len() } else { shorter - suffix };
        let (prefix, suffix) = if only_drops { (paired, 0) } else { (prefix, suffix) };
        let slot = if flow { Slot::Inline } else { Slot::BlockItem };
        for index in prefix..paired {
            self.node(items.get(index)?, slot, style, &old[index], &new[index])?;
        }
        if old.len() == new.len() {
            return Some(());
        }
        let mut members = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let start = if flow { item.span.start } else { self.dash(item)? };
            let removed = if only_drops {
                *is_dropped.get(index)?
            } else {
                (paired..old.len() - suffix).contains(&index)
            };
            members.push(Member {
                span: start..item.span.end,
                ends_with_line: item.ends_with_line(),
                removed,
            });
        }
        let first = members.first()?.span.start;
        let mut texts = Vec::new();
        for value in &new[paired..new.len() - suffix] {
            let value = value.to_json();
            texts.push(if flow {
                style.flow(&value)
            } else {
                style.item(&value, lines::column(self.text, first))
            });
        }
        self.edits.extend(layout::rearrange(self.text, flow, &members, &Insertion { index: paired, texts })?);
        Some(())
    }

    /// Where the dash of a block list's item stands. Comments may lie between the two.
    fn dash(&self, item: &Node) -> Option<usize> {
        let mut before = &self.text[..item.span.start];
        loop {
            let start = lines::line_start(before, before.len());
            let code = before[start..].split('#').next().unwrap_or_default().trim_ascii_end();
            if !code.is_empty() {
                return Some(start + code.strip_suffix('-')?.len());
            }
            before = before.get(..start.checked_sub(1)?)?;
        }
    }

    /// Just past the colon of an entry, if it has one.
    fn colon_end(&self, entry: &Entry) -> Option<usize> {
        let rest = self.text[entry.key_span.end..].trim_ascii_start();
        Some(self.text.len() - rest.strip_prefix(':')?.len())
    }

    /// The rest of the line, if that is a comment.
    fn comment_after(&self, offset: usize) -> &'t str {
        let rest = self.text[offset..lines::next_line(self.text, offset)].trim_end_matches(['\r', '\n']);
        if rest.trim_start().starts_with('#') { rest } else { "" }
    }

    fn rewrite(&mut self, node: &Node, slot: Slot<'t>, style: Style, new: &Value) -> Option<()> {
        let anchor = node.anchor.map(|id| format!("&{} ", self.tree.anchors[id].name)).unwrap_or_default();
        let inline = match (new, &node.shape) {
            (Value::String(text), Shape::Scalar(quoting)) => style.string(text, *quoting),
            (Value::String(text), _) => style.string(text, Quoting::Plain),
            _ => style.flow(new),
        };
        let end = node.span.start + self.text[node.span.clone()].trim_ascii_end().len();
        let as_block = has_members(new) && anchor.is_empty();
        let in_place = !node.span.is_empty() && !node.is_block_collection();
        self.edits.push(match slot {
            Slot::BlockEntry(entry) if as_block => {
                let column = lines::column(self.text, entry.key_span.start);
                // A comment stays on its key's line.
                let comment = if in_place { self.comment_after(end) } else { "" };
                (
                    self.colon_end(entry)?..end + comment.len(),
                    format!("{comment}{}", style.after_colon(new, column)),
                )
            }
            Slot::BlockEntry(entry) if node.is_block_collection() => {
                let start = self.colon_end(entry)?;
                (start..end, format!(" {anchor}{inline}{}", self.comment_after(start)))
            }
            Slot::BlockItem if as_block => {
                let dash = self.dash(node)?;
                (dash..end, style.item(new, lines::column(self.text, dash)))
            }
            _ if in_place => (node.span.start..end, anchor + &inline),
            Slot::BlockEntry(entry) | Slot::FlowEntry(entry) => match self.colon_end(entry) {
                Some(start) => {
                    (start..if node.span.is_empty() { start } else { end }, format!(" {anchor}{inline}"))
                }
                None => (entry.key_span.end..entry.key_span.end, format!(": {inline}")),
            },
            Slot::BlockItem => (self.dash(node)?..end, format!("- {anchor}{inline}")),
            Slot::Inline => {
                (node.span.start..end, style.block(new, lines::column(self.text, node.span.start)))
            }
        });
        Some(())
    }
}

/// Whether one piece of a block scalar can take another's place, and leave its indentation as it is.
fn can_replace_in_block(old: &str, new: &str) -> bool {
    for piece in [old, new] {
        if piece.trim().is_empty() || piece.contains(|c| c != '\t' && needs_escape(c)) {
            return false;
        }
    }
    old.len() - old.trim_start().len() == new.len() - new.trim_start().len()
}

/// Removes all but the last entry of each key that these JSON Pointers name.
pub fn without_overridden(text: &str, tree: &Tree, keys: &[String]) -> Option<Vec<TextEdit>> {
    let mut by_map: HashMap<&str, HashSet<String>> = HashMap::default();
    for pointer in keys {
        let (map, _) = pointer.rsplit_once('/')?;
        by_map.entry(map).or_default().insert(steps(pointer).last()?.to_string());
    }
    let mut edits = Vec::new();
    for (map, names) in by_map {
        let Shape::Map { entries, flow } = &tree.node(map).shape else { return None };
        let (mut members, mut seen) = (Vec::new(), HashSet::default());
        for entry in entries.iter().rev() {
            members.push(Member {
                span: entry.key_span.start..entry.value.span.end.max(entry.key_span.end),
                ends_with_line: entry.value.ends_with_line(),
                removed: entry.name().is_some_and(|name| names.contains(name) && !seen.insert(name)),
            });
        }
        members.reverse();
        edits.extend(layout::rearrange(text, *flow, &members, &Insertion { index: 0, texts: Vec::new() })?);
    }
    Some(edits)
}
