//! Words, quotes and comments, as HCL and the config files of nginx and NATS share them.

pub const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token<'t> {
    Word(&'t str),
    Mark(char),
}

/// Each character of `marks` is a token of its own. An unclosed quote ends the tokens.
pub fn split<'t>(text: &'t str, marks: &'static str) -> impl Iterator<Item = Token<'t>> {
    tokens(text, marks, false)
}

pub fn split_with_block_comments<'t>(text: &'t str, marks: &'static str) -> impl Iterator<Item = Token<'t>> {
    tokens(text, marks, true)
}

fn tokens<'t>(
    mut text: &'t str,
    marks: &'static str,
    has_block_comments: bool,
) -> impl Iterator<Item = Token<'t>> {
    std::iter::from_fn(move || {
        text = skip_blanks_and_comments(text, marks, has_block_comments)?;
        let first = text.chars().next()?;
        let (token, length) = match first {
            _ if marks.contains(first) => (Token::Mark(first), 1),
            '"' | '\'' => {
                let end = closing_quote(text, first)?;
                (Token::Word(&text[1..end]), end + 1)
            }
            _ => {
                let end = word_end(text, marks);
                (Token::Word(&text[..end]), end)
            }
        };
        text = &text[length..];
        Some(token)
    })
}

/// `None` if a comment runs to the end of the text.
fn skip_blanks_and_comments<'t>(mut text: &'t str, marks: &str, has_block_comments: bool) -> Option<&'t str> {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() && !marks.contains(c));
        if has_block_comments && let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/")?.1;
        } else if text.starts_with('#') || text.starts_with("//") {
            text = &text[text.find('\n')?..];
        } else {
            return Some(text);
        }
    }
}

fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if c == quote && !escaped {
            return Some(at);
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

/// The braces of `${NAME}` belong to their word.
fn word_end(text: &str, marks: &str) -> usize {
    let mut in_variable = false;
    for (at, c) in text.char_indices() {
        if c == '{' && text[..at].ends_with('$') {
            in_variable = true;
        }
        if c.is_whitespace() || !in_variable && marks.contains(c) {
            return at;
        }
        if c == '}' {
            in_variable = false;
        }
    }
    text.len()
}
