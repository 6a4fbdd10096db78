//! Gives block lists the order and the items that are wanted, by moving whole lines. The splicer pairs items
//! by their place, and would write one item's values into the text, and beside the comments, of another.

use std::ops::Range;

use super::data::Data;
use super::layout::TextEdit;
use super::lines;
use super::tree::{Node, Shape, Tree};
use super::write::Style;

/// The edits for the outermost lists that need one. `text` must end in a line end.
pub fn edits(text: &str, tree: &Tree, old: &Data, new: &Data) -> Vec<TextEdit> {
    let mut arranger = Arranger { text, style: Style::of(text, &tree.root), edits: Vec::new() };
    arranger.node(&tree.root, old, new);
    arranger.edits
}

/// Walks a document beside its old and new value, and gathers the edits for its lists.
struct Arranger<'t> {
    text: &'t str,
    style: Style,
    edits: Vec<TextEdit>,
}

impl Arranger<'_> {
    fn node(&mut self, node: &Node, old: &Data, new: &Data) {
        if old == new {
            return;
        }
        for (key, child) in node.entries() {
            self.node(child, &old[key], &new[key]);
        }
        let Shape::List { items, flow: false } = &node.shape else { return };
        let (old, new) = (old.items(), new.items());
        if new.is_empty() || items.len() != old.len() {
            return;
        }
        let origins = origins(old, new);
        if !origins.iter().copied().eq((0..old.len()).map(Some)) {
            let edit = self.rearranged(items, &origins, new);
            self.edits.extend(edit);
            return;
        }
        for (item, (old, new)) in items.iter().zip(old.iter().zip(new)) {
            self.node(item, old, new);
        }
    }

    fn rearranged(&self, items: &[Node], origins: &[Option<usize>], new: &[Data]) -> Option<TextEdit> {
        let first = items.first()?.span.start;
        let first_line = lines::line_start(self.text, first);
        if self.text[first_line..first].trim() != "-" {
            return None;
        }
        let column = lines::indent(&self.text[first_line..]);
        // An item takes along the comments above it.
        let start = self.start_of_comments_above(first_line);
        let mut end = start;
        let mut blocks: Vec<Range<usize>> = Vec::new();
        for item in items {
            let line_after = if item.ends_with_line() { lines::line_start } else { lines::next_line };
            let block = end..line_after(self.text, item.span.end);
            end = block.end;
            blocks.push(block);
        }
        let mut list = String::new();
        for (origin, value) in origins.iter().zip(new) {
            list += &match origin {
                Some(index) => {
                    self.text.get(blocks[*index].clone())?.replace(lines::line_end_style(self.text), "\n")
                }
                None => format!("{}{}\n", " ".repeat(column), self.style.item(&value.to_json(), column)),
            };
        }
        Some((start..end, list))
    }

    fn start_of_comments_above(&self, mut start: usize) -> usize {
        while self.text[..start].ends_with('\n') {
            let above = lines::line_start(self.text, start - 1);
            if !self.text[above..start].trim_start().starts_with('#') {
                break;
            }
            start = above;
        }
        start
    }
}

/// For each new item, the old one that it continues.
fn origins(old: &[Data], new: &[Data]) -> Vec<Option<usize>> {
    let mut origins = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    let likenesses: [fn(&Data, &Data) -> bool; 3] = [Data::eq, has_same_name, has_same_first_entry];
    for is_like in likenesses {
        for (place, (origin, item)) in origins.iter_mut().zip(new).enumerate() {
            if origin.is_some() {
                continue;
            }
            // Most items have stayed where they were, so the search starts there.
            let place = place.min(old.len());
            *origin = (place..old.len())
                .chain(0..place)
                .find(|&index| !is_taken[index] && is_like(&old[index], item));
            if let Some(index) = *origin {
                is_taken[index] = true;
            }
        }
    }
    // What is left of a list that keeps its length was changed in place.
    for (place, origin) in origins.iter_mut().enumerate() {
        if old.len() == new.len() && origin.is_none() && !is_taken[place] {
            *origin = Some(place);
        }
    }
    origins
}

fn has_same_name(old: &Data, new: &Data) -> bool {
    old["name"].is_string() && old["name"] == new["name"]
        || old["metadata"]["name"].is_string() && old["metadata"]["name"] == new["metadata"]["name"]
}

fn has_same_first_entry(old: &Data, new: &Data) -> bool {
    old.pairs().first().is_some_and(|(key, value)| new.get(key.as_str()) == Some(value))
}
