//! Values as YAML text, in the style of the document that they join. Lines end in `\n`.

use serde_json::Value;

use super::event::Quoting;
use super::tree::{Node, Shape};
use super::{lines, scalar};

/// For a document that shows no indentation of its own.
const USUAL_INDENT: usize = 2;

/// How a document indents and quotes.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    /// Columns from a key to the keys of its map.
    map_indent: usize,
    /// Columns from a key to the dashes of its list.
    list_indent: usize,
    /// Keys and strings get double quotes, as in JSON.
    quote_all: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { map_indent: USUAL_INDENT, list_indent: USUAL_INDENT, quote_all: false }
    }
}

/// `value` as a document in the default style.
pub fn block_text(value: &Value) -> String {
    Style::default().block(value, 0) + "\n"
}

/// `value` on one line, in the default style.
pub fn flow_text(value: &Value) -> String {
    Style::default().flow(value)
}

impl Style {
    pub fn of(text: &str, root: &Node) -> Self {
        let map_indent = first_indent(text, root, false).filter(|indent| *indent > 0).unwrap_or(USUAL_INDENT);
        let list_indent = first_indent(text, root, true).unwrap_or(map_indent);
        Self { map_indent, list_indent, quote_all: false }.inside(text, root)
    }

    /// The style within `node`: a map whose keys are all in double quotes passes that on.
    pub fn inside(self, text: &str, node: &Node) -> Self {
        match &node.shape {
            Shape::Map { entries, .. } if !entries.is_empty() => {
                let quote_all = entries.iter().all(|entry| text[entry.key_span.clone()].starts_with('"'));
                Self { quote_all, ..self }
            }
            _ => self,
        }
    }

    pub fn string(self, text: &str, like: Quoting) -> String {
        match like {
            Quoting::Single if !text.contains(needs_escape) => format!("'{}'", text.replace('\'', "''")),
            Quoting::Plain | Quoting::Block if !self.quote_all && is_safe_plain(text) => text.to_owned(),
            _ => quoted(text),
        }
    }

    pub fn key(self, key: &str) -> String {
        self.string(key, Quoting::Plain)
    }

    /// On one line.
    pub fn flow(self, value: &Value) -> String {
        match value {
            Value::String(text) => self.string(text, Quoting::Plain),
            Value::Array(items) => {
                let items: Vec<String> = items.iter().map(|item| self.flow(item)).collect();
                format!("[{}]", items.join(", "))
            }
            Value::Object(map) => {
                let pairs: Vec<String> = map
                    .iter()
                    .map(|(key, value)| format!("{}: {}", self.key(key), self.flow(value)))
                    .collect();
                format!("{{{}}}", pairs.join(", "))
            }
            _ => value.to_string(),
        }
    }

    /// For a cursor that already stands at `column`.
    pub fn block(self, value: &Value, column: usize) -> String {
        let members: Vec<String> = match value {
            _ if !has_members(value) => return self.flow(value),
            Value::Object(map) => map.iter().map(|(key, value)| self.entry(key, value, column)).collect(),
            _ => value.as_array().into_iter().flatten().map(|item| self.item(item, column)).collect(),
        };
        members.join(&format!("\n{:column$}", ""))
    }

    pub fn entry(self, key: &str, value: &Value, column: usize) -> String {
        format!("{}:{}", self.key(key), self.after_colon(value, column))
    }

    pub fn item(self, value: &Value, column: usize) -> String {
        format!("- {}", self.block(value, column + "- ".len()))
    }

    /// What follows the colon of a key at `column`.
    pub fn after_colon(self, value: &Value, column: usize) -> String {
        if let Some(text) = value.as_str().filter(|text| fits_a_literal(text)) {
            let inner = column + self.map_indent;
            return text
                .lines()
                .fold(" |-".to_owned(), |block, line| format!("{block}\n{:inner$}{line}", ""));
        } else if !has_members(value) {
            return format!(" {}", self.flow(value));
        }
        let inner = column + if value.is_array() { self.list_indent } else { self.map_indent };
        format!("\n{:inner$}{}", "", self.block(value, inner))
    }
}

pub fn has_members(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_object().is_some_and(|map| !map.is_empty())
}

/// How far the first block list, or block map, is indented from its key.
fn first_indent(text: &str, node: &Node, of_list: bool) -> Option<usize> {
    let Shape::Map { entries, flow: false } = &node.shape else {
        return node.items().iter().find_map(|item| first_indent(text, item, of_list));
    };
    entries.iter().find_map(|entry| {
        let value = &entry.value;
        let wanted = value.is_block_collection() && value.items().is_empty() != of_list;
        if wanted
            && let Some(margin) = lines::margin(text, value.span.start)
            && let Some(indent) = margin.len().checked_sub(lines::column(text, entry.key_span.start))
        {
            return Some(indent);
        }
        first_indent(text, value, of_list)
    })
}

/// Several lines that a block scalar holds with no indicator but `-`.
fn fits_a_literal(text: &str) -> bool {
    text.contains('\n')
        && text
            .split('\n')
            .all(|line| !line.is_empty() && line == line.trim() && !line.contains(needs_escape))
}

/// Narrower than YAML allows, so that no reader of any YAML version retypes the string.
fn is_safe_plain(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
        && scalar::plain(&text.to_ascii_lowercase()).is_none()
}

/// Controls, line breaks of every kind, and marks that reorder text on a screen.
pub(super) fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line, with nothing that a terminal or a parser would act on.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => shown.push_str("\\n"),
            '\t' => shown.push_str("\\t"),
            _ if needs_escape(c) => shown.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => shown.push(c),
        }
    }
    if shown.contains("##") { without_log_commands(&shown) } else { shown }
}

/// The runners of GitHub and Azure obey these anywhere in a line. JSON and YAML read the escape as `[`.
pub fn without_log_commands(text: &str) -> String {
    text.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")
}

/// A double-quoted string that JSON and YAML read alike.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}
