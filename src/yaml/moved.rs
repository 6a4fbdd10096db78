//! Takes the comments of a field along when an edit moves it.

use std::ops::Range;

use super::data::Data;
use super::layout::{self, TextEdit};
use super::tree::{Node, Tree};
use super::{child_pointer, lines};

/// The comments of one key or item.
pub struct Carried {
    /// Where it stands after the edit.
    pointer: String,
    /// The whole lines right above it.
    above: Vec<Range<usize>>,
    /// With the blanks before it.
    behind: Range<usize>,
}

/// The values that only the old document has, and those that only the new has, each with its pointer.
#[derive(Default)]
struct Differences<'d> {
    gone: Vec<(String, &'d Data)>,
    new: Vec<(String, &'d Data)>,
}

/// The comments in each value that leaves one place and comes to another.
pub fn comments(text: &str, tree: &Tree, old: &Data, new: &Data) -> Vec<Carried> {
    let mut carried = Vec::new();
    if !text.contains('#') {
        return carried;
    }
    let mut differences = Differences::default();
    differences.find("", old, new);
    for (from, value) in differences.gone {
        let Some(index) = differences.new.iter().position(|(_, other)| *other == value) else { continue };
        let (to, _) = differences.new.remove(index);
        collect(text, tree, value, &from, &to, &mut carried);
    }
    carried
}

impl<'d> Differences<'d> {
    fn find(&mut self, pointer: &str, old: &'d Data, new: &'d Data) {
        match (old, new) {
            _ if old == new => {}
            (Data::Object(_), Data::Object(_)) => {
                for (key, was) in old.pairs() {
                    match new.get(key) {
                        Some(now) => self.find(&child_pointer(pointer, key), was, now),
                        None => self.gone.push((child_pointer(pointer, key), was)),
                    }
                }
                let added = new.pairs().iter().filter(|(key, _)| old.get(key).is_none());
                self.new.extend(added.map(|(key, now)| (child_pointer(pointer, key), now)));
            }
            (Data::Array(was), Data::Array(now)) if was.len() == now.len() => {
                for (index, (was, now)) in was.iter().zip(now).enumerate() {
                    self.find(&format!("{pointer}/{index}"), was, now);
                }
            }
            // A list of one becomes its item.
            (Data::Array(was), _) if was.len() == 1 => {
                self.gone.push((format!("{pointer}/0"), &was[0]));
                self.new.push((pointer.to_owned(), new));
            }
            (Data::Null, _) => self.new.push((pointer.to_owned(), new)),
            _ => {}
        }
    }
}

fn collect(text: &str, tree: &Tree, value: &Data, from: &str, to: &str, carried: &mut Vec<Carried>) {
    let Some((start, end)) = line_of(text, tree, from) else { return };
    // An item shares its line with its first key, which takes the comments.
    let is_item_with_keys = value.is_object() && start == tree.node(from).span.start;
    if !is_item_with_keys {
        let (above, behind) = (comment_lines_above(text, start), comment_behind(text, end));
        if !above.is_empty() || !behind.is_empty() {
            carried.push(Carried { pointer: to.to_owned(), above, behind });
        }
    }
    for (key, child) in value.pairs() {
        collect(text, tree, child, &child_pointer(from, key), &child_pointer(to, key), carried);
    }
    for (index, item) in value.items().iter().enumerate() {
        collect(text, tree, item, &format!("{from}/{index}"), &format!("{to}/{index}"), carried);
    }
}

/// Where a key or item of a block starts, and where a comment could follow on that line.
fn line_of(text: &str, tree: &Tree, pointer: &str) -> Option<(usize, usize)> {
    let path = tree.path(pointer);
    let step = path.get(super::steps(pointer).count().checked_sub(1)?).filter(|step| !step.in_flow)?;
    Some((step.head.start, end_on_line(text, &step.head, step.node)))
}

fn end_on_line(text: &str, head: &Range<usize>, node: &Node) -> usize {
    let line_end = lines::next_line(text, head.start);
    if !node.is_block_collection() && !node.span.is_empty() && node.span.end < line_end {
        return node.span.end;
    }
    // Only a colon, an anchor or a block scalar's header stands before the comment.
    let rest = text[head.end.min(line_end)..line_end].trim_end();
    head.end.min(line_end) + rest.find(" #").map_or(rest.len(), |at| rest[..at].trim_end().len())
}

fn comment_behind(text: &str, offset: usize) -> Range<usize> {
    let rest = text[offset..lines::next_line(text, offset)].trim_end();
    if rest.trim_start().starts_with('#') { offset..offset + rest.len() } else { offset..offset }
}

fn comment_lines_above(text: &str, offset: usize) -> Vec<Range<usize>> {
    let mut start = lines::line_start(text, offset);
    let indent = lines::indent(&text[start..]);
    let mut found = Vec::new();
    while start > 0 {
        let line = lines::line_start(text, start - 1)..start;
        let written = &text[line.clone()];
        if lines::indent(written) != indent
            || !written[indent..].starts_with('#')
            || written.starts_with("# Source: ")
        {
            break;
        }
        start = line.start;
        found.insert(0, line);
    }
    found
}

/// Keeps the comments that `edits` would lose or leave behind, and adds the edits that lift the latter.
pub fn lift(text: &str, carried: &mut Vec<Carried>, edits: &mut Vec<TextEdit>) {
    for comments in carried.iter_mut() {
        if !drops(text, edits, &comments.behind) {
            comments.behind = 0..0;
        }
        let Some(last) = comments.above.last().cloned() else { continue };
        if drops(text, edits, &last) {
            continue;
        } else if edits.iter().any(|(old, new)| old.start == last.end && !old.is_empty() && new.is_empty()) {
            edits.extend(comments.above.iter().map(|line| (line.clone(), String::new())));
        } else {
            comments.above.clear();
        }
    }
    carried.retain(|comments| !comments.above.is_empty() || !comments.behind.is_empty());
}

/// Whether an edit overwrites the comment at `span`, and does not write it again.
fn drops(text: &str, edits: &[TextEdit], span: &Range<usize>) -> bool {
    edits.iter().any(|(old, new)| {
        old.start <= span.start && span.end <= old.end && !new.contains(text[span.clone()].trim())
    })
}

/// `edited` with the comments of `text` in their new places.
pub fn put_back(text: &str, carried: &[Carried], edited: &str, tree: &Tree) -> Option<String> {
    let mut edits = Vec::new();
    for Carried { pointer, above, behind } in carried {
        let mut above: Vec<&str> = above.iter().map(|line| text[line.clone()].trim()).collect();
        let path = tree.path(pointer);
        let start = match line_of(edited, tree, pointer) {
            Some((start, end)) if comment_behind(edited, end).is_empty() => {
                edits.push((end..end, text[behind.clone()].to_owned()));
                start
            }
            // In a flow collection, or where a comment stands already, it gets a line of its own.
            _ => {
                above.extend(Some(text[behind.clone()].trim()).filter(|comment| !comment.is_empty()));
                path.iter()
                    .take_while(|step| !step.in_flow)
                    .last()
                    .map_or(tree.root.span.start, |step| step.head.start)
            }
        };
        let start = lines::line_start(edited, start);
        let margin = " ".repeat(lines::indent(&edited[start..]));
        edits.push((start..start, above.iter().map(|line| format!("{margin}{line}\n")).collect()));
    }
    layout::apply(edited, edits)
}
