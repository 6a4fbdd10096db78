//! Gathers what is private in a run, and hides it in values and sentences.

use std::collections::{BTreeSet, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use super::known::{Known, SHORTEST_PART, is_like_words};
use super::names::{is_credential, may_be_credential};
use super::patterns::{self, HIDDEN, Spans, is_no_secret, pieces, replaced};
use super::places::Place;
use crate::kube::{Identity, Render};
use crate::yaml::Data;

/// A value that must not be shown, wherever it was copied to.
#[derive(Debug, Clone)]
pub struct Private {
    pub text: String,
    /// Otherwise it only stands beside credentials, as a database's name does in a Secret.
    pub is_credential: bool,
}

impl Private {
    /// The scalars of values that come from a Secret.
    pub fn all_in(values: &Value) -> Vec<Self> {
        let mut found = Vec::new();
        Place::Private.visit("", &values.into(), &mut |_, key, text| {
            found.push(Self { text: text.to_owned(), is_credential: may_be_credential(key) });
        });
        found
    }
}

/// Who will read a report, which decides how short a value may be and still be hidden.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// Is not served by a report in which every `http` and `5432` of some Secret is hidden.
    User,
    Stranger,
}

impl Reader {
    fn may_not_see(self, value: &Private) -> bool {
        const SHORTEST_CREDENTIAL: usize = 4;
        let shortest = if value.is_credential { SHORTEST_CREDENTIAL } else { SHORTEST_PART };
        !is_no_secret(&value.text) && (self == Self::Stranger || value.text.len() >= shortest)
    }
}

/// Hides the private values of one run in whatever is shown.
#[derive(Default)]
pub struct Redaction {
    known: Known,
}

impl Redaction {
    /// `given` are those that the renders may not hold.
    pub fn new(renders: &[&Render], given: &[Private], reader: Reader) -> Self {
        let mut private = given.to_vec();
        let objects = renders.iter().flat_map(|render| render.values());
        for object in objects.filter(|object| object["kind"] != "CustomResourceDefinition") {
            gather(object, &mut private);
        }
        for Private { text, .. } in private.clone() {
            let inner = patterns::in_value(&text).into_iter();
            private.extend(inner.map(|span| Private { text: text[span].to_owned(), is_credential: true }));
        }
        private.retain(|value| reader.may_not_see(value));
        let mut known = Known::default();
        if private.is_empty() {
            return Self { known };
        }
        let mut stores = HashSet::new();
        for object in renders.iter().flat_map(|render| render.values()) {
            note_names(object, &mut known.public, &mut stores);
        }
        // A value that is also a name is no copy, and to hide the name would only point it out.
        for Private { text, is_credential } in private {
            let is_name = known.public.contains(&text);
            if stores.contains(text.as_str()) || !is_credential && known.starts_a_name(&text) {
                continue;
            } else if is_name && is_like_words(&text) || text.len() < SHORTEST_PART && reader == Reader::User
            {
                known.add_whole(&text);
            } else {
                known.add(&text);
            }
        }
        Self { known }
    }

    /// It is hidden however short or common it is.
    pub fn add(&mut self, value: &str) {
        self.known.add(value);
    }

    pub(super) fn spans_in_value(&self, text: &str) -> Spans {
        [patterns::in_value(text), self.known.in_value(text)].concat()
    }

    /// A word counts only where the sentence quotes it, or within a name.
    pub(super) fn spans_in_sentence(&self, text: &str) -> Spans {
        let mut spans = [patterns::in_sentence(text), self.known.in_prose(text)].concat();
        let mut values = quotations(text);
        let words = pieces(text, |c| c.is_whitespace() || "\"`(),".contains(c));
        values.extend(words.into_iter().filter(|word| is_like_a_name(&text[word.clone()])));
        for value in values {
            let within = self.spans_in_value(&text[value.clone()]).into_iter();
            spans.extend(within.map(|span| value.start + span.start..value.start + span.end));
        }
        spans
    }

    /// For a text that is all the user's: a scalar, a name, a word of a command, a renderer's message.
    pub fn value(&self, text: &str) -> String {
        replaced(text, self.spans_in_value(text))
    }

    /// For a text of ours that may quote values.
    pub fn sentence(&self, text: &str) -> String {
        replaced(text, self.spans_in_sentence(text))
    }

    /// For keys and paths, which are mostly Kubernetes' own words.
    pub fn path(&self, text: &str) -> String {
        replaced(text, self.spans_in_path(text))
    }

    pub(super) fn spans_in_path(&self, text: &str) -> Spans {
        self.known.in_prose(text)
    }

    pub fn identity(&self, identity: Identity) -> Identity {
        let namespace = identity.namespace.as_deref().map(|namespace| self.value(namespace));
        Identity { name: self.value(&identity.name), namespace, ..identity }
    }

    pub fn object(&self, object: &Data) -> Value {
        self.data(Place::Open, object)
    }

    /// A value that stands, or would stand, at a pointer into an object.
    pub fn field(&self, object: &Data, pointer: &str, value: &Data) -> Value {
        self.data(Place::at(object, pointer), value)
    }

    /// Whether such a value holds a credential, or a copy of a Secret's value.
    pub fn is_private(&self, object: &Data, pointer: &str, value: &Data) -> bool {
        let mut is_private = false;
        Place::at(object, pointer).visit("", value, &mut |place, _, text| {
            let is_hidden = place.hides(text) || !self.spans_in_value(text).is_empty();
            is_private |= is_hidden && place != Place::Copy && !is_no_secret(text);
        });
        is_private
    }

    fn data(&self, place: Place, value: &Data) -> Value {
        let text = match value {
            Data::Null => return Value::Null,
            Data::Object(_) if place == Place::Private => return HIDDEN.into(),
            Data::Object(map) => {
                let pairs = map.pairs().iter();
                return pairs
                    .map(|(key, child)| (self.path(key), self.data(place.in_map(value, key), child)))
                    .collect();
            }
            Data::Array(items) => {
                let items = items.iter().enumerate();
                return items.map(|(index, item)| self.data(place.in_list(value, index), item)).collect();
            }
            Data::String(text) => text.to_string(),
            Data::Bool(_) | Data::Number(_) => value.to_string(),
        };
        let shown = if place.hides(&text) { HIDDEN.to_owned() } else { self.value(&text) };
        if shown == text { value.to_json() } else { shown.into() }
    }
}

fn gather(object: &Data, private: &mut Vec<Private>) {
    let is_secret = object["kind"] == "Secret";
    Place::Open.visit("", object, &mut |place, key, text| {
        if place == Place::Copy || !place.hides(text) {
            return;
        }
        let is_credential = is_credential(key) || is_secret && may_be_credential(key);
        private.push(Private { text: text.to_owned(), is_credential });
        if is_secret
            && let Ok(decoded) = BASE64_STANDARD.decode(text.replace('\n', ""))
            && let Ok(text) = String::from_utf8(decoded)
        {
            private.push(Private { text, is_credential });
        }
    });
}

/// `stores` gets the names and keys of Secrets and ConfigMaps, which references spell out.
fn note_names<'o>(object: &'o Data, public: &mut BTreeSet<String>, stores: &mut HashSet<&'o str>) {
    const LONGEST_NAME: usize = 253;
    const LONGEST_RUN: usize = 8;
    let metadata = &object["metadata"];
    for name in ["name", "namespace"].iter().filter_map(|key| metadata[key].as_str()) {
        let words = pieces(&name[..name.floor_char_boundary(LONGEST_NAME)], |c| !c.is_alphanumeric());
        for (index, first) in words.iter().enumerate() {
            for last in words[index..].iter().take(LONGEST_RUN) {
                public.insert(name[first.start..last.end].to_owned());
            }
        }
        public.insert(name.to_owned());
    }
    if object["kind"] == "Secret" || object["kind"] == "ConfigMap" {
        stores.extend(metadata["name"].as_str());
        let entries = object["data"].pairs().iter().chain(object["stringData"].pairs());
        stores.extend(entries.map(|(key, _)| key.as_str()));
    }
}

/// What stands between double quotes or backticks.
fn quotations(text: &str) -> Spans {
    let (mut spans, mut open, mut is_escaped) = (Spans::new(), None, false);
    for (at, c) in text.char_indices() {
        match open {
            Some((start, quote)) if c == quote && !is_escaped => {
                spans.push(start..at);
                open = None;
            }
            None if c == '"' || c == '`' => open = Some((at + 1, c)),
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    spans
}

/// As `shop-db`, `prod/shop` and `8080` are, but no word and no small count.
fn is_like_a_name(word: &str) -> bool {
    const LONGEST_COUNT: usize = 3;
    let word = word.trim_end_matches(['.', ':', ';']);
    word.len() > LONGEST_COUNT && word.contains(|c: char| !c.is_alphabetic() && c != '\'')
}
