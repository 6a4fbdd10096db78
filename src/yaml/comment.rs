//! Comment lines above the values that they speak of.

use super::layout::TextEdit;
use super::tree::Tree;
use super::{lines, printable};

/// A line to write above the value at `pointer`.
pub struct Comment {
    pub pointer: String,
    pub text: String,
}

pub fn line(text: &str) -> String {
    format!("# {}\n", printable(text))
}

pub fn edits(text: &str, tree: &Tree, comments: &[Comment]) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    for comment in comments {
        // Only in block style is it sure that no scalar runs on from the line before.
        let path = tree.path(&comment.pointer);
        let last_block = path.iter().take_while(|step| !step.in_flow).last();
        let start = lines::line_start(text, last_block.map_or(tree.root.span.start, |step| step.head.start));
        edits.push((start..start, " ".repeat(lines::indent(&text[start..])) + &line(&comment.text)));
    }
    edits
}
