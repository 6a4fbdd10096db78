//! Splits a stream into documents by lines, before any parsing, as Kubernetes does.

use std::rc::Rc;

use serde::de::IgnoredAny;

use super::Encoding;
use super::document::Document;
use super::parse::Reading;

pub const MAX_DOCUMENTS: usize = 500_000;

/// The documents, still unread. Joined, their texts are `text`. Past `MAX_DOCUMENTS`, one more
/// holds all the rest.
pub fn split(text: impl Into<Rc<String>>, encoding: Encoding) -> Vec<Document> {
    let reading = Reading { skip: None, damaged: encoding == Encoding::DamagedUtf8, by_libyaml: false };
    let source: Rc<String> = text.into();
    let content = source.trim_start_matches('\u{feff}');
    let json = json_starts(content);
    let is_json = json.is_some();
    let later = json.unwrap_or_else(|| separators(content));
    let ends = later.iter().map(|start| start + source.len() - content.len()).chain([source.len()]);
    let (mut start, mut line) = (0, 1);
    ends.map(|end| {
        let document = Document::unread(Rc::clone(&source), start..end, line, is_json, reading);
        line += memchr::memchr_iter(b'\n', document.text().as_bytes()).count();
        start = end;
        document
    })
    .collect()
}

fn separators(text: &str) -> Vec<usize> {
    memchr::memmem::find_iter(text.as_bytes(), "\n---").map(|at| at + 1).take(MAX_DOCUMENTS).collect()
}

fn opens_object(text: &str) -> bool {
    text.trim_ascii_start().starts_with('{')
}

/// Where the second and later values start, if the text is a stream of JSON objects.
fn json_starts(text: &str) -> Option<Vec<usize>> {
    if !opens_object(text) {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut starts = Vec::new();
    while let Some(Ok(_)) = values.next() {
        let rest = text[values.byte_offset()..].trim_ascii_start();
        if rest.is_empty() || starts.len() == MAX_DOCUMENTS {
            return Some(starts);
        }
        if starts.is_empty() && !opens_object(rest) {
            return None;
        }
        starts.push(text.len() - rest.len());
    }
    // A broken first value may still be YAML. A broken later one is reported when it is read.
    if starts.is_empty() { None } else { Some(starts) }
}
