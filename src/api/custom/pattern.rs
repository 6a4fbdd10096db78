//! Go's regular expressions. The `regex` crate's differ in small ways: its `\w` takes all of Unicode,
//! and it gives `[`, `&&`, `--` and `\<` meanings where Go sees characters.

use std::cell::RefCell;
use std::fmt::Write;

use foldhash::HashMap;
use regex::Regex;

thread_local! {
    /// A CRD repeats its patterns, and each round of mends asks again.
    static COMPILED: RefCell<HashMap<String, Option<Regex>>> = RefCell::default();
}

/// `None` if the pattern cannot be read.
pub fn matches(pattern: &str, text: &str) -> Option<bool> {
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            compiled.insert(pattern.to_owned(), translated(pattern).and_then(|ours| Regex::new(&ours).ok()));
        }
        Some(compiled.get(pattern)?.as_ref()?.is_match(text))
    })
}

/// What stands for one character.
enum Atom<'p> {
    Character(char),
    /// In the `regex` crate's words.
    Class(&'p str),
}

fn translated(pattern: &str) -> Option<String> {
    let (mut ours, mut rest) = (String::new(), pattern);
    while let Some(first) = rest.chars().next() {
        match first {
            '[' => push_class(&mut rest, &mut ours)?,
            '{' if repeat_length(rest).is_some() => ours.push_str(take(&mut rest, repeat_length)?),
            '\\' if rest[1..].starts_with(['A', 'z']) => ours.push_str(take(&mut rest, |_| Some(2))?),
            '\\' if rest[1..].starts_with(['b', 'B']) => {
                write!(ours, "(?-u:{})", take(&mut rest, |_| Some(2))?).ok()?
            }
            '\\' | '{' | '}' | ']' => push_atom(&atom(&mut rest)?, &mut ours),
            _ => ours.push_str(take(&mut rest, |_| Some(first.len_utf8()))?),
        }
    }
    Some(ours)
}

fn take<'p>(rest: &mut &'p str, length: impl Fn(&str) -> Option<usize>) -> Option<&'p str> {
    let (taken, left) = rest.split_at_checked(length(rest)?)?;
    *rest = left;
    Some(taken)
}

/// Of `{2}`, `{2,}` or `{2,5}`. Any other brace is a character.
fn repeat_length(text: &str) -> Option<usize> {
    let inside = &text[1..];
    let length = inside.find(|c: char| !c.is_ascii_digit() && c != ',')?;
    let is_repeat = inside.starts_with(|c: char| c.is_ascii_digit())
        && inside[length..].starts_with('}')
        && inside[..length].matches(',').count() <= 1;
    if is_repeat { Some(length + 2) } else { None }
}

fn push_class(rest: &mut &str, ours: &mut String) -> Option<()> {
    ours.push_str(take(rest, |text| Some(if text.starts_with("[^") { 2 } else { 1 }))?);
    // The first member may be a `]`.
    loop {
        let member = match rest.strip_prefix("[:").and_then(|name| name.find(":]")) {
            Some(length) => Atom::Class(take(rest, |_| Some(length + "[::]".len()))?),
            None => atom(rest)?,
        };
        push_atom(&member, ours);
        if matches!(member, Atom::Character(_)) && rest.starts_with('-') && !rest.starts_with("-]") {
            ours.push_str(take(rest, |_| Some(1))?);
            push_atom(&atom(rest)?, ours);
        }
        if rest.starts_with(']') {
            ours.push_str(take(rest, |_| Some(1))?);
            return Some(());
        }
    }
}

fn atom<'p>(rest: &mut &'p str) -> Option<Atom<'p>> {
    let mut characters = rest.chars();
    let first = characters.next()?;
    if first != '\\' {
        *rest = characters.as_str();
        return Some(Atom::Character(first));
    }
    let escaped = characters.next()?;
    let atom = match escaped {
        'd' => Atom::Class("[0-9]"),
        'D' => Atom::Class("[^0-9]"),
        'w' => Atom::Class("[0-9A-Za-z_]"),
        'W' => Atom::Class("[^0-9A-Za-z_]"),
        's' => Atom::Class(r"[\t\n\f\r ]"),
        'S' => Atom::Class(r"[^\t\n\f\r ]"),
        't' => Atom::Character('\t'),
        'n' => Atom::Character('\n'),
        'r' => Atom::Character('\r'),
        'f' => Atom::Character('\x0c'),
        'v' => Atom::Character('\x0b'),
        'p' | 'P' => return take(rest, |text| escape_length(text, 1)).map(Atom::Class),
        'x' => {
            let digits = take(rest, |text| escape_length(text, 2))?[2..].trim_matches(['{', '}']);
            return char::from_u32(u32::from_str_radix(digits, 16).ok()?).map(Atom::Character);
        }
        _ if escaped.is_ascii() && !escaped.is_ascii_alphanumeric() => Atom::Character(escaped),
        _ => return None,
    };
    *rest = characters.as_str();
    Some(atom)
}

/// Of `\pL` or `\x41`, or of their forms with braces.
fn escape_length(text: &str, without_braces: usize) -> Option<usize> {
    if text[2..].starts_with('{') { Some(text.find('}')? + 1) } else { Some(2 + without_braces) }
}

fn push_atom(atom: &Atom<'_>, ours: &mut String) {
    match atom {
        Atom::Character(character) => ours.push_str(&regex::escape(character.encode_utf8(&mut [0; 4]))),
        Atom::Class(class) => ours.push_str(class),
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_pattern_means_what_it_does_in_go() {
        for (pattern, fitting, other) in [
            (r"^\w+$", "a_1", "é"),
            (r"^[\w-.]+$", "a-b.c", "a/b"),
            (r"^[^\s]+$", "a\u{a0}b", "a b"),
            (r"^[a[b]+$", "[a", "]"),
            (r"^[]a]+$", "]a", "b"),
            (r"^[a&&b]$", "&", "c"),
            (r"^[+--]$", ",", "."),
            (r"^a{,2}$", "a{,2}", "aa"),
            (r"^a{1,2}\<{b}$", "aa<{b}", "aaa<{b}"),
            (r"^[[:alpha:]\x60\p{N}]+\b", "a`1", "-"),
            (r"^(?i)(abort|warn)?$", "Warn", "stop"),
        ] {
            assert_eq!(
                (matches(pattern, fitting), matches(pattern, other)),
                (Some(true), Some(false)),
                "{pattern}"
            );
        }
    }

    #[test]
    fn a_pattern_that_cannot_be_read_gives_no_answer() {
        for pattern in [r"\Qa\E", "[a", "(", "\\", r"\xé", r"\p", "[[:"] {
            assert_eq!(matches(pattern, "a"), None, "{pattern}");
        }
    }
}
