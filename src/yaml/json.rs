//! Events with spans for a JSON text that `serde_json` has already accepted. libyaml cannot stand
//! in: it refuses surrogate pairs and long keys.

use super::ReadError;
use super::event::{Event, Events, Quoting, Token};

/// Gives the events of one JSON value.
pub struct Parser<'text> {
    text: &'text str,
    offset: usize,
    decoded: String,
}

impl<'text> Parser<'text> {
    pub fn new(text: &'text str) -> Self {
        Self { text, offset: 0, decoded: String::new() }
    }
}

fn is_gap(c: char) -> bool {
    c.is_ascii_whitespace() || c == ',' || c == ':'
}

impl Events for Parser<'_> {
    fn next(&mut self) -> Result<Event<'_>, ReadError> {
        let rest = self.text[self.offset..].trim_start_matches(is_gap);
        let start = self.text.len() - rest.len();
        let (token, length) = match rest.as_bytes().first() {
            None => (Token::End, 0),
            Some(b'{') => (Token::Map { flow: true }, 1),
            Some(b'[') => (Token::List { flow: true }, 1),
            Some(b'}' | b']') => (Token::Close, 1),
            Some(b'"') => {
                let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
                let Some(Ok(text)) = strings.next() else {
                    return Err(ReadError::new(start, "found a JSON string with a bad escape"));
                };
                self.decoded = text;
                (Token::Scalar(&self.decoded, Quoting::Double), strings.byte_offset())
            }
            Some(_) => {
                let length = rest.find(|c| is_gap(c) || c == '}' || c == ']').unwrap_or(rest.len());
                (Token::Scalar(&rest[..length], Quoting::Plain), length)
            }
        };
        self.offset = start + length;
        Ok(Event::bare(token, start..self.offset))
    }
}
