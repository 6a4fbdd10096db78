//! The name of a setting. `server.ssl.client-auth`, `clientAuth` nested under `server.ssl`, and
//! `SERVER_SSL_CLIENT_AUTH` are all one name.

use std::cell::OnceCell;

use serde::Deserialize;
use serde_json::Value;
use smol_str::SmolStr;

use crate::facts::names::letters;

/// Where a key is looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    /// `name`
    Anywhere,
    /// `--name`
    Flag,
    /// `$NAME`
    Variable,
    /// `.name`, within the stanza that a row's `each` found
    Stanza,
    /// `~cert|crt tls|ssl?`, a flag or variable by its words; `--~…` for a flag alone
    Words { flags_only: bool },
}

/// A setting's name, as a product row writes it.
#[derive(Debug, Deserialize)]
#[serde(from = "SmolStr")]
pub struct Key {
    pub(super) written: SmolStr,
    pub(super) folded: SmolStr,
    pub(super) layer: Layer,
    pattern: OnceCell<WordPattern>,
}

/// `cert|crt tls|ssl?` has two groups of words, of which the first is required.
#[derive(Debug, Default)]
struct WordPattern {
    /// Each word, with the bit of its group.
    words: Vec<(SmolStr, u32)>,
    /// The bits of the groups that have no `?`.
    required: u32,
}

impl WordPattern {
    fn parse(written: &str) -> Self {
        let mut pattern = Self::default();
        for (group, position) in written.trim_start_matches(['-', '~']).split(' ').zip(0..u32::BITS) {
            let bit = 1 << position;
            if !group.ends_with('?') {
                pattern.required |= bit;
            }
            pattern.words.extend(group.trim_end_matches('?').split('|').map(|word| (word.into(), bit)));
        }
        pattern
    }

    fn spells(&self, folded: &str) -> bool {
        const LONGEST_NAME: usize = 48;
        if folded.len() > LONGEST_NAME {
            return false;
        }
        // For each length of prefix that the words can spell, the groups that its spellings have used.
        let mut used: [Option<u32>; LONGEST_NAME + 1] = [None; LONGEST_NAME + 1];
        used[0] = Some(0);
        for start in 0..folded.len() {
            let Some(before) = used[start] else { continue };
            let rest = &folded.as_bytes()[start..];
            for (word, bit) in &self.words {
                // The first letter rules most words out, and is cheaper to compare.
                if word.as_bytes().first() == rest.first() && rest.starts_with(word.as_bytes()) {
                    *used[start + word.len()].get_or_insert(0) |= before | bit;
                }
            }
        }
        used[folded.len()].is_some_and(|groups| groups & self.required == self.required)
    }
}

impl From<SmolStr> for Key {
    fn from(written: SmolStr) -> Self {
        let layer = match written.as_bytes().first() {
            _ if written.trim_start_matches('-').starts_with('~') => {
                Layer::Words { flags_only: written.starts_with('-') }
            }
            Some(b'-') => Layer::Flag,
            Some(b'$') => Layer::Variable,
            Some(b'.') => Layer::Stanza,
            _ => Layer::Anywhere,
        };
        Self { folded: letters(&written).collect(), written, layer, pattern: OnceCell::new() }
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.written)
    }
}

impl Key {
    /// Whether a folded name is made of this key's words alone, with one of each group that has no `?`.
    pub(super) fn has_words_of(&self, folded: &str) -> bool {
        self.pattern.get_or_init(|| WordPattern::parse(&self.written)).spells(folded)
    }

    /// A value, written by mistake where a setting's name belongs.
    pub fn is_an_address(&self) -> bool {
        self.written.contains(':') || self.folded.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    folded.extend(letters(name));
    folded
}

/// Every value under a folded name, however the file nests or dots it. Lists are looked through.
pub fn look_up<'v>(value: &'v Value, folded: &str, found: &mut Vec<&'v Value>) {
    match value {
        Value::Array(items) if items.iter().any(Value::is_object) => {
            for item in items {
                look_up(item, folded, found);
            }
        }
        Value::Null => {}
        _ if folded.is_empty() => found.push(value),
        Value::Object(map) => {
            for (name, child) in map {
                let rest = letters(name).try_fold(folded, |rest, letter| rest.strip_prefix(letter));
                if let Some(rest) = rest.filter(|rest| rest.len() < folded.len()) {
                    look_up(child, rest, found);
                }
            }
        }
        _ => {}
    }
}
