//! Redacts what is said of one finding. Its sentences may hold the values at its places unquoted.

use serde_json::Value;

use super::known::{SHORTEST_PART, escaped};
use super::patterns::{HIDDEN, Spans, is_no_secret, replaced};
use super::places::{CA_BUNDLE, Place};
use super::redaction::Redaction;
use crate::engine::Outcome;
use crate::finding::Finding;
use crate::kube::{Edit, ObjectId, PREVIOUS};
use crate::yaml::Data;

/// The run's redaction, together with the private values that one finding may mention.
pub struct Voice<'o> {
    pub redaction: &'o Redaction,
    outcome: &'o Outcome<'o>,
    /// The private values at the finding's places.
    values: Vec<String>,
}

impl<'o> Voice<'o> {
    pub fn of(finding: &Finding, edits: &[Edit], outcome: &'o Outcome<'o>, redaction: &'o Redaction) -> Self {
        let mut voice = Self { redaction, outcome, values: Vec::new() };
        for place in finding.places() {
            voice.note(place.object, &place.pointer, None);
            voice.note(place.object, "/metadata/name", None);
        }
        for edit in edits {
            voice.note(edit.object, edit.path(), None);
            voice.note(edit.object, edit.path(), edit.value().map(Data::from).as_ref());
        }
        voice.values.sort();
        voice.values.dedup();
        voice
    }

    fn object(&self, object: ObjectId) -> &'o Data {
        let render = self.outcome.render_of(object);
        if object % PREVIOUS < render.object_count() { render.value(object) } else { Data::NULL }
    }

    /// Takes note of `new`, or else of what is there.
    fn note(&mut self, object: ObjectId, pointer: &str, new: Option<&Data>) {
        let object = self.object(object);
        let Some(value) = new.or(object.pointer(pointer)) else { return };
        let is_scalar = !value.is_object() && !value.is_array();
        Place::at(object, pointer).visit("", value, &mut |place, _, text| {
            if is_no_secret(text) || !is_scalar && text.len() < SHORTEST_PART {
                return;
            }
            if place.hides(text) {
                self.values.extend([text.to_owned(), escaped(text)]);
            }
            let spans = self.redaction.spans_in_value(text);
            self.values.extend(spans.into_iter().map(|span| text[span].to_owned()));
        });
    }

    pub fn say(&self, sentence: &str) -> String {
        let mut spans = self.redaction.spans_in_sentence(sentence);
        for value in &self.values {
            spans.extend(mentions(sentence, value));
        }
        replaced(sentence, spans)
    }

    /// What an edit writes.
    pub fn written(&self, edit: &Edit) -> Option<Value> {
        let value = edit.value()?;
        if edit.is_secret {
            return Some(HIDDEN.into());
        }
        Some(self.redaction.field(self.object(edit.object), edit.path(), &value.into()))
    }

    pub fn operation(&self, edit: &Edit) -> Value {
        let mut operation = serde_json::to_value(&edit.operation).unwrap_or_default();
        operation["path"] = self.redaction.path(edit.path()).into();
        if let Some(value) = self.written(edit) {
            operation["value"] = value;
        }
        operation
    }
}

pub fn copies_a_certificate(edit: &Edit) -> bool {
    edit.path().rsplit('/').next() == Some(CA_BUNDLE) && edit.value().is_some()
}

/// Where a sentence gives this value. If it quotes a word, the same word unquoted is the sentence's own.
pub(super) fn mentions(sentence: &str, value: &str) -> Spans {
    const LONGEST_COMMON_WORD: usize = 3;
    if value.is_empty() {
        return Spans::new();
    }
    let (mut quoted, mut bare) = (Spans::new(), Spans::new());
    for (start, _) in sentence.match_indices(value) {
        let (before, after) = (&sentence[..start], &sentence[start + value.len()..]);
        if before.ends_with('"') && after.starts_with('"') {
            quoted.push(start..start + value.len());
        } else if !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric) {
            bare.push(start..start + value.len());
        }
    }
    let is_word = value.chars().all(char::is_alphabetic);
    if is_word && (!quoted.is_empty() || value.len() <= LONGEST_COMMON_WORD) {
        quoted
    } else {
        [quoted, bare].concat()
    }
}
