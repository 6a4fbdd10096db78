//! Names the word that was probably meant, where a user has misspelt one of ours.

/// A longer text is no slip of one of our words, and may be a credential.
const LONGEST_WORD: usize = 32;
/// Comparing two words costs the product of their lengths.
const MOST_BYTES_COMPARED: usize = 100;
/// By Jaro and Winkler's measure, in which 1 is equal. Below this, a suggestion would mislead.
const LEAST_LIKENESS: f64 = 0.75;

/// Serde's message without the content that it quotes, as the file may be anything but ours. Only a slip
/// of one of our words stays, with the word that was probably meant.
pub fn with_suggestion(message: &str) -> String {
    let starts = ["invalid type: ", "invalid value: ", "unknown field", "unknown variant", "duplicate entry"];
    let Some(start) = starts.iter().filter_map(|start| message.find(start)).min() else {
        return message.to_owned();
    };
    let (mistake, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let Some(quote) = mistake.get(start..).and_then(|rest| rest.find(['`', '"'])) else {
        return message.to_owned();
    };
    let (head, quoted) = mistake.split_at(start + quote);
    let word = quoted.trim_matches('`');
    let known = expected.split('`').skip(1).step_by(2);
    let suggestion = nearest(word, known.filter(|known| word.len() <= 2 * known.len()));
    let is_word =
        word.len() <= LONGEST_WORD && word.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c));
    if is_word && !suggestion.is_empty() {
        format!("{mistake}{suggestion}")
    } else if expected.is_empty() {
        head.trim_end().to_owned()
    } else {
        format!("{}, expected {expected}", head.trim_end())
    }
}

/// ``; did you mean `x`?``, or nothing if no known word is near.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> String {
    let word = word[..word.floor_char_boundary(MOST_BYTES_COMPARED)].to_ascii_lowercase();
    let scored = known
        .into_iter()
        .map(|known| (strsim::jaro_winkler(&word, &known.as_ref().to_ascii_lowercase()), known));
    let best = scored
        .filter(|(score, _)| *score > LEAST_LIKENESS)
        .max_by(|(one, _), (other, _)| one.total_cmp(other));
    best.map(|(_, known)| format!("; did you mean `{}`?", known.as_ref())).unwrap_or_default()
}
