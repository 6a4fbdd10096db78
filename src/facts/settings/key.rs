//! The name of a setting. `server.ssl.client-auth`, `clientAuth` nested under `server.ssl`, and
//! `SERVER_SSL_CLIENT_AUTH` are all one name.

use std::cell::OnceCell;

use serde::Deserialize;
use serde_json::Value;
use smol_str::SmolStr;

use crate::facts::names::letters;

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

#[derive(Debug, Deserialize)]
#[serde(from = "SmolStr")]
pub struct Key {
    pub(super) written: SmolStr,
    pub(super) folded: SmolStr,
    pub(super) layer: Layer,
    /// Each word with the number of its group, and a bit for each group that is required.
    words: OnceCell<(Vec<(SmolStr, u32)>, u32)>,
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
        Self { folded: letters(&written).collect(), written, layer, words: OnceCell::new() }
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
        const LONGEST_NAME: usize = 48;
        let (words, required) = self.words.get_or_init(|| {
            let groups = || self.written.trim_start_matches(['-', '~']).split(' ').zip(0..u32::BITS);
            let words = groups().flat_map(|(group, at)| {
                group.trim_end_matches('?').split('|').map(move |word| (word.into(), at))
            });
            (
                words.collect(),
                groups().filter(|(group, _)| !group.ends_with('?')).fold(0, |all, (_, at)| all | 1 << at),
            )
        });
        // For each length of prefix that the words can spell, the groups that its spellings have used.
        let mut used: [Option<u32>; LONGEST_NAME + 1] = [None; LONGEST_NAME + 1];
        used[0] = (folded.len() <= LONGEST_NAME).then_some(0);
        for start in 0..folded.len().min(LONGEST_NAME) {
            let Some(before) = used[start] else { continue };
            let rest = &folded.as_bytes()[start..];
            let starts_it = |word: &[u8]| word.first() == rest.first() && rest.starts_with(word);
            for (word, at) in words.iter().filter(|(word, _)| starts_it(word.as_bytes())) {
                *used[start + word.len()].get_or_insert(0) |= before | 1 << at;
            }
        }
        used.get(folded.len()).copied().flatten().is_some_and(|used| used & required == *required)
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
            items.iter().for_each(|item| look_up(item, folded, found));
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
