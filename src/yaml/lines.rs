//! Lines and columns of byte offsets.

use std::ops::Range;

pub fn line_start(text: &str, offset: usize) -> usize {
    let start = memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1);
    let has_mark = offset > start && text[start..].starts_with('\u{feff}');
    start + if has_mark { '\u{feff}'.len_utf8() } else { 0 }
}

/// Where the line after the one that holds `offset` starts.
pub fn next_line(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at + 1)
}

pub fn column(text: &str, offset: usize) -> usize {
    offset - line_start(text, offset)
}

pub fn indent(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// The blanks before `offset`, if nothing else precedes it on its line.
pub fn margin(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    if before.is_empty() || before.ends_with(['\n', '\u{feff}']) {
        Some(&text[before.len()..offset])
    } else {
        None
    }
}

pub fn line_end_style(text: &str) -> &'static str {
    if text[..next_line(text, 0)].ends_with("\r\n") { "\r\n" } else { "\n" }
}

/// For many look-ups in one text.
pub struct LineIndex {
    starts: Vec<usize>,
    length: usize,
    pub(super) is_ascii: bool,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        Self {
            starts: std::iter::once(0).chain(later).collect(),
            length: text.len(),
            is_ascii: text.is_ascii(),
        }
    }

    /// The line that holds `offset`: its number from zero, and its bytes without the line feed.
    pub fn line(&self, offset: usize) -> (usize, Range<usize>) {
        let number = self.starts.partition_point(|&start| start <= offset) - 1;
        let end = self.starts.get(number + 1).map_or(self.length, |next| next - 1);
        (number, self.starts[number]..end)
    }
}
