//! What names give away: the words that they share, and what those say.

use std::collections::BTreeSet;

use smol_str::{SmolStr, StrExt};

use super::conventions::{CONVENTIONS, PortPurpose, is_tls_word};
use crate::kube::is_filled_in_later;

/// Words that fit any port or Service.
const FILLER: [&str; 5] = ["port", "svc", "service", "tcp", "udp"];

/// In percent. Two names of two words each that have one in common just reach it.
const LEAST_LIKENESS: u32 = 30;

/// In a shorter word, one letter is all that tells `ro` from `rw`.
const SHORTEST_MISSPELT_WORD: usize = 4;

/// The limits of DNS, which Kubernetes puts on names.
const LONGEST_NAME: usize = 253;
const LONGEST_LABEL: usize = 63;

/// The words of a name in order and in lower case, without filler.
fn split(name: &str) -> Vec<SmolStr> {
    let mut words = Vec::new();
    let mut rest = name;
    loop {
        rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
        if rest.is_empty() {
            return words;
        }
        let (word, after) = rest.split_at(first_word_length(rest));
        let word = word.to_ascii_lowercase_smolstr();
        if !FILLER.contains(&word.as_str()) {
            words.push(word);
        }
        rest = after;
    }
}

/// Punctuation ends a word, and so does a capital after a small letter.
fn first_word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    for position in 1..bytes.len() {
        let is_camel_case = bytes[position - 1].is_ascii_lowercase() && bytes[position].is_ascii_uppercase();
        if is_camel_case || !bytes[position].is_ascii_alphanumeric() {
            return position;
        }
    }
    bytes.len()
}

pub fn words(name: &str) -> BTreeSet<SmolStr> {
    BTreeSet::from_iter(split(name))
}

/// Its letters and digits, in lower case.
pub fn letters(name: &str) -> impl Iterator<Item = char> {
    name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| char::from(byte.to_ascii_lowercase()))
}

/// The share of their words that two names have in common, in percent.
pub fn likeness(one: &str, other: &str) -> u32 {
    let (one, other) = (words(one), words(other));
    let shared = 100 * one.intersection(&other).count();
    shared.checked_div(one.union(&other).count()).unwrap_or(0) as u32
}

/// Whether `stale` looks like the candidate's name with another prefix, or without its suffix.
/// Sharing a release's name is not enough, as every object does: `shop-ui` and `shop-db-tls` name
/// other components than `shop` and `shop-tls`.
pub fn are_alike(candidate: &str, stale: &str) -> bool {
    let (candidate_words, stale_words) = (words(candidate), words(stale));
    let shared = likeness(candidate, stale);
    if stale_words.is_subset(&candidate_words) {
        return shared > 0;
    }
    if candidate_words.is_subset(&stale_words) {
        return shared > 0 && stale.ends_with(candidate);
    }
    if let Some(one) = purpose_of_extra_words(&candidate_words, &stale_words)
        && let Some(other) = purpose_of_extra_words(&stale_words, &candidate_words)
        && one != other
    {
        return false;
    }
    shared >= LEAST_LIKENESS && last_word(candidate) == last_word(stale)
}

/// The purpose that is named by those of `words` that `others` lacks.
fn purpose_of_extra_words(words: &BTreeSet<SmolStr>, others: &BTreeSet<SmolStr>) -> Option<PortPurpose> {
    PortPurpose::of_any(words.difference(others).map(|word| Some(word.as_str())))
}

pub fn last_word(name: &str) -> Option<&str> {
    name.rsplit(['-', '_', '.']).find(|word| !FILLER.contains(word))
}

/// A variable that nothing expanded, such as `$(NAME)` or `SERVICE_NAME`.
pub fn is_placeholder(text: &str) -> bool {
    if is_filled_in_later(text) {
        return false;
    }
    text.contains(['$', '<', '{', '%']) || text.split(['.', '/']).any(is_upper_snake_case)
}

fn is_upper_snake_case(word: &str) -> bool {
    word.contains('_') && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
}

/// Whether a label says which application or component an object is.
pub fn is_identity_label(key: &str) -> bool {
    ["app", "name", "component", "release", "chart", "heritage", "control-plane", "k8s-app"].contains(&key)
        || key.starts_with("app.kubernetes.io/")
        || key.starts_with("helm.sh/")
}

/// Whether a label changes from one version of a chart to the next.
pub fn is_volatile_label(key: &str) -> bool {
    ["version", "chart"].iter().any(|stem| key.contains(stem))
}

/// Like a password, token or key, and not like the place where one is kept.
pub fn names_a_credential(name: &str) -> bool {
    const ENDS: [&str; 9] =
        ["password", "passwd", "pass", "pwd", "passphrase", "token", "secret", "key", "credentials"];
    const PLACES: [&str; 5] = ["file", "path", "dir", "name", "enabled"];
    let words = split(name);
    words.iter().any(|word| ENDS.iter().any(|end| word.ends_with(end)))
        && words.last().is_some_and(|last| !PLACES.contains(&last.as_str()))
}

pub fn suggests_tls(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    CONVENTIONS.tls_stems.values.iter().any(|stem| lower.contains(stem))
}

/// The rest of `path`, if it is `folder` or lies below it.
pub fn within<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a port's name says that it speaks TLS, or plain HTTP.
pub fn says_tls(name: &str) -> Option<bool> {
    let words = split(name);
    if words.iter().any(|word| is_tls_word(word)) {
        Some(true)
    } else if words.iter().any(|word| CONVENTIONS.plain_words.contains(word.as_str())) {
        Some(false)
    } else {
        None
    }
}

/// Whether two names differ by a slip of the pen.
pub fn is_misspelling(one: &str, other: &str) -> bool {
    // The lengths come first, as the distance is costly.
    if one.len().abs_diff(other.len()) > 1 || one.len() > LONGEST_NAME {
        return false;
    }
    if strsim::osa_distance(one, other) != 1 {
        return false;
    }
    // Another digit is no slip: it names a sibling.
    if digits(one) != digits(other) {
        return false;
    }
    let mut pairs = one.split(['-', '_', '.']).zip(other.split(['-', '_', '.']));
    pairs.all(|(one, other)| one == other || one.len().max(other.len()) >= SHORTEST_MISSPELT_WORD)
}

fn digits(name: &str) -> Vec<u8> {
    name.bytes().filter(u8::is_ascii_digit).collect()
}

/// Whether a certificate with these DNS names is valid for `host`. A wildcard stands for one label.
pub fn covers<S: AsRef<str>>(names: impl IntoIterator<Item = S>, host: &str) -> bool {
    let host = host.trim_end_matches('.');
    names.into_iter().any(|name| match name.as_ref().strip_prefix("*.") {
        Some(domain) => host.split_once('.').is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(domain)),
        None => name.as_ref().eq_ignore_ascii_case(host),
    })
}

pub fn is_dns_label(text: &str) -> bool {
    if !(1..=LONGEST_LABEL).contains(&text.len()) || text.starts_with('-') || text.ends_with('-') {
        return false;
    }
    text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-')
}
