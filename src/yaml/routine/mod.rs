//! Events for the routine YAML that charts and generators write, several times faster than libyaml
//! gives them. It takes a document whole or not at all, and never finds fault: what it does not
//! take is libyaml's to read or refuse. The tests hold the two to the same values and spans.

mod scalars;
mod structure;

use std::ops::Range;

use super::ReadError;
use super::event::{Event, Events, Quoting, Token};

/// The first guess at the number of pieces: one for so many bytes, up to a limit.
const BYTES_PER_PIECE: usize = 4;
const MOST_PIECES_RESERVED: usize = 1024;

/// A compact event. A large document has millions, and all wait until its end is reached.
#[derive(Clone, Copy)]
struct Piece {
    form: Form,
    start: u32,
    end: u32,
}

/// A `Token` without its text.
#[derive(Clone, Copy)]
enum Form {
    /// Its value is its text, less any quotes.
    Verbatim(Quoting),
    /// Its value is the next of `decoded`.
    Decoded(Quoting),
    List {
        flow: bool,
    },
    Map {
        flow: bool,
    },
    Close,
}

/// Turns a whole text into pieces.
struct Scanner<'text> {
    text: &'text str,
    at: usize,
    /// Where the line that holds `at` starts, unless a scalar has since run over a line end.
    line: usize,
    pieces: Vec<Piece>,
    decoded: Vec<String>,
}

/// Hands out the pieces of a text that has proved to be routine.
pub struct Parser<'text> {
    text: &'text str,
    pieces: std::vec::IntoIter<Piece>,
    decoded: std::vec::IntoIter<String>,
    lent: String,
}

impl<'text> Parser<'text> {
    /// `None` unless `text` is routine, and ends in a line feed.
    pub fn new(text: &'text str) -> Option<Self> {
        if u32::try_from(text.len()).is_err() || !text.ends_with('\n') || !has_usual_characters(text) {
            return None;
        }
        let pieces = Vec::with_capacity((text.len() / BYTES_PER_PIECE).min(MOST_PIECES_RESERVED));
        let mut scanner = Scanner { text, at: 0, line: 0, pieces, decoded: Vec::new() };
        scanner.document()?;
        Some(Self {
            text,
            pieces: scanner.pieces.into_iter(),
            decoded: scanner.decoded.into_iter(),
            lent: String::new(),
        })
    }
}

/// No control character, no byte order mark, and no line end but the line feed.
fn has_usual_characters(text: &str) -> bool {
    const CHUNK: usize = 512;
    text.as_bytes().chunks(CHUNK).enumerate().all(|(index, chunk)| {
        if is_usual_ascii(chunk) {
            return true;
        }
        let start = text.floor_char_boundary(index * CHUNK);
        let end = text.floor_char_boundary(index * CHUNK + chunk.len());
        text[start..end].chars().all(is_usual)
    })
}

/// Without a branch for each byte, a chunk is checked many bytes at a time.
#[inline]
fn is_usual_ascii(chunk: &[u8]) -> bool {
    chunk.iter().fold(true, |all, byte| all & matches!(byte, b'\n' | b'\t' | b' '..=b'~'))
}

fn is_usual(c: char) -> bool {
    matches!(c, '\n' | '\t' | ' '..='~' | '\u{a0}'..='\u{2027}' | '\u{202a}'..='\u{fefe}' | '\u{10000}'..)
}

/// Leaves the document to libyaml unless this holds.
#[inline(always)]
fn require(is_routine: bool) -> Option<()> {
    if is_routine { Some(()) } else { None }
}

impl Scanner<'_> {
    /// Zero past the end, which no routine text holds.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn past_spaces(&self, mut at: usize) -> usize {
        while self.byte(at) == b' ' {
            at += 1;
        }
        at
    }

    fn push(&mut self, form: Form, span: Range<usize>) {
        self.pieces.push(Piece { form, start: span.start as u32, end: span.end as u32 });
    }
}

impl Events for Parser<'_> {
    #[inline(always)]
    fn next(&mut self) -> Result<Event<'_>, ReadError> {
        let Some(Piece { form, start, end }) = self.pieces.next() else {
            return Ok(Event::bare(Token::End, self.text.len()..self.text.len()));
        };
        let (start, end) = (start as usize, end as usize);
        let token = match form {
            Form::Verbatim(Quoting::Plain) => Token::Scalar(&self.text[start..end], Quoting::Plain),
            Form::Verbatim(quoting) => Token::Scalar(&self.text[start + 1..end - 1], quoting),
            Form::Decoded(quoting) => {
                self.lent = self.decoded.next().unwrap_or_default();
                Token::Scalar(&self.lent, quoting)
            }
            Form::List { flow } => Token::List { flow },
            Form::Map { flow } => Token::Map { flow },
            Form::Close => Token::Close,
        };
        Ok(Event::bare(token, start..end))
    }
}
