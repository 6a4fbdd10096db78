//! How near a target's labels are to those that a selector asks for.

use smol_str::SmolStr;

use crate::facts::names;
use crate::infer::clue::SAME_WORDS;
use crate::kube::{Labels, RELEASE_LABELS};

/// In percent. The right value under another key is nearly as good as a match.
const VALUE_UNDER_OTHER_KEY: u32 = 90;

/// How alike the labels are, in percent, if each is missing or nearly the same. A label with
/// quite another value more likely marks a sibling component that is off.
pub fn nearness(wanted: &Labels<'_>, labels: &Labels<'_>, may_lack_some: bool) -> Option<u32> {
    let mut pairs = wanted.pairs.iter();
    let shares_one =
        pairs.any(|(key, value)| labels.get(key) == Some(value) && !RELEASE_LABELS.contains(key));
    let mut sum = 0;
    for (key, value) in &wanted.pairs {
        sum += match labels.get(key) {
            Some(same) if same == value => SAME_WORDS,
            Some(other) if !RELEASE_LABELS.contains(key) && differs_in_one_word(other, value, labels) => {
                names::likeness(other, value)
            }
            None if labels.has_value(value) => VALUE_UNDER_OTHER_KEY,
            None if may_lack_some && shares_one => 0,
            _ => return None,
        };
    }
    sum.checked_div(wanted.pairs.len() as u32)
}

/// `thanos-sidecar` and `thanos-discovery` do. `loki-ruler` and `loki-querier` do not: they share
/// only what other labels say too, and name sibling components.
fn differs_in_one_word(value: &str, wanted: &str, labels: &Labels<'_>) -> bool {
    let (words, wanted_words) = (names::words(value), names::words(wanted));
    let shared: Vec<&SmolStr> = words.intersection(&wanted_words).collect();
    let is_close = match wanted_words.len() - shared.len() {
        0 => true,
        1 => shared.len() > 1 || shared.len() == words.len(),
        _ => false,
    };
    if !is_close {
        return false;
    }
    let other_labels = labels.pairs.iter().filter(|(_, other)| other != value);
    let said_elsewhere: Vec<SmolStr> = other_labels.flat_map(|(_, other)| names::words(other)).collect();
    shared.iter().any(|word| !said_elsewhere.contains(word))
}

/// Whether some labels match, and the others may be set at run time, as a leader's is.
pub fn may_match_later(wanted: &Labels<'_>, labels: &Labels<'_>) -> bool {
    let mut some_match = false;
    for (key, value) in &wanted.pairs {
        if labels.get(key) == Some(value) {
            some_match = true;
        } else if names::is_identity_label(key) {
            return false;
        }
    }
    some_match
}

pub fn share_one(wanted: &Labels<'_>, labels: &Labels<'_>) -> bool {
    wanted.pairs.iter().any(|(key, value)| labels.get(key) == Some(value))
}

/// Whether a wanted label is there with another value.
pub fn contradict(wanted: &Labels<'_>, labels: &Labels<'_>) -> bool {
    wanted.pairs.iter().any(|(key, value)| labels.get(key).is_some_and(|other| other != value))
}
