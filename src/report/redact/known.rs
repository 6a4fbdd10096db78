//! Finds the copies of values that are known to be private.

use std::collections::{BTreeSet, HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::patterns::{Spans, pieces};

/// A shorter value is in too many other texts by chance.
pub const SHORTEST_PART: usize = 6;
/// A shorter word is in too many other texts, even between punctuation.
const SHORTEST_WORD: usize = 3;
/// Templates cut names short, so this much of a value's start gives it away.
const TELLING_START: usize = 12;
/// A line of a longer text that is this long and has no space, as in a key's PEM.
const SHORTEST_TELLING_LINE: usize = 16;
/// A match of this length counts whatever follows, and is stepped over. A text that repeats itself would
/// otherwise be compared anew at each of its characters.
const LONG_MATCH: usize = 256;

/// The private values of a run, in every form in which a text may hold them.
#[derive(Default)]
pub struct Known {
    /// By their first bytes. They count within any text.
    parts: HashMap<[u8; SHORTEST_PART], HashSet<String>>,
    /// They count between punctuation.
    words: HashSet<String>,
    /// They count only as a whole text.
    wholes: HashSet<String>,
    /// Names, and their runs of words, which no cut-short value is taken for.
    pub public: BTreeSet<String>,
}

impl Known {
    /// With the forms that templates and messages give it.
    pub fn add(&mut self, value: &str) {
        let value = value.trim();
        if value.contains('\n') {
            for line in value.lines().map(str::trim) {
                if line.len() >= SHORTEST_TELLING_LINE && !line.contains([' ', ':']) {
                    self.add_form(line);
                }
            }
        }
        self.add_form(value);
        if value.len() >= SHORTEST_PART {
            self.add_form(&value.to_lowercase());
            self.add_form(&value.to_uppercase());
            self.add_form(BASE64_STANDARD.encode(value).trim_end_matches('='));
            self.add_form(&utf8_percent_encode(value, NON_ALPHANUMERIC).to_string());
            self.add_form(&value.replace('\'', "''"));
            self.add_form(&value.replace(',', "\\,"));
            self.add_form(&escaped(value));
        }
    }

    fn add_form(&mut self, form: &str) {
        if !form.contains(char::is_alphanumeric) {
            return;
        }
        if let Some(start) = form.as_bytes().first_chunk() {
            self.parts.entry(*start).or_default().insert(form.to_owned());
        } else if form.len() >= SHORTEST_WORD && form.chars().all(char::is_alphanumeric) {
            self.words.insert(form.to_owned());
        } else {
            self.add_whole(form);
        }
    }

    /// As `postgres` starts a word of `shop-postgresql`.
    pub fn starts_a_name(&self, value: &str) -> bool {
        self.public.range(value.to_owned()..).next().is_some_and(|name| name.starts_with(value))
    }

    pub fn add_whole(&mut self, value: &str) {
        self.wholes.insert(value.to_owned());
    }

    pub fn in_value(&self, text: &str) -> Spans {
        let mut spans = self.parts_in(text);
        if self.wholes.contains(text) {
            spans.push(0..text.len());
        }
        if !self.words.is_empty() {
            let words = pieces(text, |c| !c.is_alphanumeric());
            spans.extend(words.into_iter().filter(|word| self.words.contains(&text[word.clone()])));
        }
        spans
    }

    /// Only those that no sentence of ours could hold.
    pub fn in_prose(&self, text: &str) -> Spans {
        let mut spans = self.parts_in(text);
        spans.retain(|span| !is_like_words(&text[span.clone()]));
        spans
    }

    fn parts_in(&self, text: &str) -> Spans {
        let mut spans = Spans::new();
        if self.parts.is_empty() {
            return spans;
        }
        let mut resume = 0;
        for (start, _) in text.char_indices() {
            if start < resume {
                continue;
            }
            let rest = &text[start..];
            let Some(values) = rest.as_bytes().first_chunk().and_then(|head| self.parts.get(head)) else {
                continue;
            };
            for value in values {
                let shared = rest.bytes().zip(value.bytes()).take_while(|(one, other)| one == other).count();
                let shared = rest.floor_char_boundary(shared);
                if shared >= LONG_MATCH {
                    resume = resume.max(start + shared);
                }
                if shared == value.len() || shared >= LONG_MATCH || self.is_cut_short(rest, shared, value) {
                    spans.push(start..start + shared);
                }
            }
        }
        spans
    }

    fn is_cut_short(&self, text: &str, shared: usize, value: &str) -> bool {
        let ends_there =
            text[shared..].chars().next().is_none_or(|c| c.is_whitespace() || "\"'`…".contains(c));
        shared >= TELLING_START
            && ends_there
            && !value.contains(['\n', ' '])
            && !self.public.contains(&text[..shared])
    }
}

pub fn is_like_words(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphabetic() || c == ' ' || c == '-')
}

/// As it stands between double quotes.
pub fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

#[cfg(test)]
mod tests {
    use super::Known;

    #[test]
    fn a_value_that_repeats_itself_is_one_match() {
        let mut known = Known::default();
        known.add(&"x7".repeat(5000));
        let spans = known.in_value(&format!("{}!", "x7".repeat(4000)));
        assert_eq!((spans.len(), spans[0].clone()), (1, 0..8000));
    }
}
