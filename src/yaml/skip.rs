//! Steps over large blocks by their indentation, which is many times faster than parsing them.

use std::ops::Range;

use super::data::Data;
use super::lines;
use super::tree::{Node, Shape};

/// Which blocks to step over. They read as null.
#[derive(Debug, Clone, Copy)]
pub struct Skip {
    /// The key of such blocks.
    pub key: &'static str,
    /// How many such nulls the document has in places where nothing needs them. Unless that is
    /// all that were stepped over, the document is parsed in full.
    pub count_unneeded: fn(&Data) -> usize,
}

/// The lines below each `key` that stands alone on its line, in order, outermost only.
pub fn blocks(text: &str, key: &str) -> Vec<Range<usize>> {
    let key = format!("{key}:");
    let finder = memchr::memmem::Finder::new(&key);
    let (mut blocks, mut from) = (Vec::new(), 0);
    while let Some(found) = finder.find(&text.as_bytes()[from..]) {
        let key_start = from + found;
        from = lines::next_line(text, key_start);
        let alone = text[key_start + key.len()..from].trim_ascii().is_empty();
        if alone && let Some(margin) = lines::margin(text, key_start) {
            let end = block_end(text, from, margin.len());
            if end > from {
                blocks.push(from..end);
            }
            from = end;
        }
    }
    blocks
}

pub fn block_end(text: &str, start: usize, key_indent: usize) -> usize {
    let bytes = text.as_bytes();
    let (mut line, mut end, margin) = (start, start, vec![b' '; key_indent + 1]);
    let line_ends = memchr::memchr_iter(b'\n', &bytes[start..]).map(|line_feed| start + line_feed + 1);
    let unended_line = if text.ends_with('\n') { None } else { Some(text.len()) };
    for next in line_ends.chain(unended_line) {
        let first_in_margin = if bytes[line..next].starts_with(&margin) {
            None
        } else {
            bytes[line..next].iter().take(key_indent + 1).find(|&&byte| byte != b' ')
        };
        match first_in_margin {
            None => end = next,
            Some(b'\n' | b'\r' | b'#') => {}
            Some(_) => break,
        }
        line = next;
    }
    end
}

pub fn without(text: &str, blocks: &[Range<usize>]) -> String {
    let mut kept = String::new();
    let mut from = 0;
    for block in blocks {
        kept.push_str(&text[from..block.start]);
        from = block.end;
    }
    kept + &text[from..]
}

/// For each skipped block, where the parser's text lacks it and how many bytes it lacks so far.
pub fn cuts(blocks: &[Range<usize>]) -> Vec<(usize, usize)> {
    let mut missing = 0;
    let mut cuts = Vec::with_capacity(blocks.len());
    for block in blocks {
        missing += block.len();
        cuts.push((block.end - missing, missing));
    }
    cuts
}

/// Gives the null that each skipped block left behind that block's span.
pub fn restore(node: &mut Node, key: &str, spans: &mut dyn Iterator<Item = Range<usize>>) {
    let mut end = node.span.end;
    match &mut node.shape {
        Shape::List { items, .. } => {
            for item in items {
                restore(item, key, spans);
                end = end.max(item.span.end);
            }
        }
        Shape::Map { entries, .. } => {
            for entry in entries {
                let is_skipped = entry.name() == Some(key) && entry.value.span.is_empty();
                if is_skipped && let Some(span) = spans.next() {
                    entry.value = Node { span, anchor: None, shape: Shape::Skipped };
                } else {
                    restore(&mut entry.value, key, spans);
                }
                end = end.max(entry.value.span.end);
            }
        }
        _ => {}
    }
    node.span.end = end;
}
