//! Maps and lists: in block style, or in flow style on one line. Each step gives `None` at what
//! is not routine.

use super::super::event::Quoting;
use super::super::lines::next_line;
use super::{Form, Scanner, require};

/// Scanning recurses, so a deeper document is left to libyaml.
const MOST_LEVELS: usize = 100;
/// Past it, a document is past the limit on values too, and is refused without filling memory first.
const MOST_PIECES: usize = 2_000_000;
/// libyaml looks for a key's colon only so far.
const LONGEST_KEY: usize = 512;

impl Scanner<'_> {
    pub(super) fn document(&mut self) -> Option<()> {
        self.enter_content()?;
        let column = self.column()?;
        if self.is_at_dash() {
            self.list(column, 0)?;
        } else {
            self.map(column, 0)?;
        }
        require(self.column().is_none())
    }

    /// Of the cursor. `None` at the end of the text.
    fn column(&self) -> Option<usize> {
        if self.at < self.text.len() { Some(self.at - self.line) } else { None }
    }

    fn is_at_dash(&self) -> bool {
        self.byte(self.at) == b'-' && matches!(self.byte(self.at + 1), b' ' | b'\n')
    }

    /// From the start of a line to the first character that is no blank and in no comment.
    fn enter_content(&mut self) -> Option<()> {
        loop {
            self.line = self.at;
            self.at = self.past_spaces(self.at);
            match self.byte(self.at) {
                b'\n' => self.at += 1,
                b'#' => self.at = next_line(self.text, self.at),
                b'\t' => return None,
                b'-' | b'.' if self.at == self.line => {
                    let rest = &self.text[self.at..];
                    return require(!rest.starts_with("---") && !rest.starts_with("..."));
                }
                _ => return Some(()),
            }
        }
    }

    /// Where the next line starts, if this one holds nothing more but a comment.
    pub(super) fn line_end(&self) -> Option<usize> {
        let at = self.past_spaces(self.at);
        match self.byte(at) {
            b'\n' => Some(at + 1),
            b'#' if at > self.at => Some(next_line(self.text, at)),
            _ => None,
        }
    }

    fn open(&mut self, form: Form, length: usize, depth: usize) -> Option<()> {
        self.push(form, self.at..self.at + length);
        self.at += length;
        require(depth < MOST_LEVELS)
    }

    fn close(&mut self, length: usize) {
        self.push(Form::Close, self.at..self.at + length);
        self.at += length;
    }

    fn has_room(&self) -> Option<()> {
        require(self.pieces.len() < MOST_PIECES)
    }

    fn map(&mut self, column: usize, depth: usize) -> Option<()> {
        self.open(Form::Map { flow: false }, 0, depth)?;
        while self.column() == Some(column) {
            self.key(false)?;
            self.member(column, true, depth + 1)?;
        }
        self.close(0);
        require(self.column() < Some(column))
    }

    fn list(&mut self, column: usize, depth: usize) -> Option<()> {
        self.open(Form::List { flow: false }, 0, depth)?;
        while self.column() == Some(column) && self.is_at_dash() {
            self.at += 1;
            self.member(column, false, depth + 1)?;
        }
        self.close(0);
        require(self.column() <= Some(column))
    }

    /// With its colon. If there is none, the cursor and the pieces are left anyhow.
    fn key(&mut self, in_flow: bool) -> Option<()> {
        let start = self.at;
        self.short_scalar(in_flow)?;
        self.at = self.past_spaces(self.at) + 1;
        let is_ended = in_flow || matches!(self.byte(self.at), b' ' | b'\n');
        require(self.byte(self.at - 1) == b':' && is_ended && self.at - start <= LONGEST_KEY)
    }

    fn is_at_key(&mut self) -> bool {
        let (at, pieces, decoded) = (self.at, self.pieces.len(), self.decoded.len());
        let is_key = self.key(false).is_some();
        self.at = at;
        self.pieces.truncate(pieces);
        self.decoded.truncate(decoded);
        is_key
    }

    /// What follows the colon or dash of a collection in `column`. It ends at the next content.
    fn member(&mut self, column: usize, in_map: bool, depth: usize) -> Option<()> {
        self.has_room()?;
        let mark = self.at;
        if let Some(next) = self.line_end() {
            self.at = next;
            self.enter_content()?;
            let is_list_beside = in_map && self.column() == Some(column) && self.is_at_dash();
            if self.column() <= Some(column) && !is_list_beside {
                self.push(Form::Verbatim(Quoting::Plain), mark..mark);
                return Some(());
            }
        } else {
            self.at = self.past_spaces(mark);
            if in_map {
                return self.value(column, depth);
            }
        }
        if self.is_at_dash() {
            self.list(self.column()?, depth)
        } else if self.is_at_key() {
            self.map(self.column()?, depth)
        } else {
            self.value(column, depth)
        }
    }

    /// Anything but a block collection.
    fn value(&mut self, column: usize, depth: usize) -> Option<()> {
        match self.byte(self.at) {
            b'|' | b'>' => {
                self.block_scalar(column)?;
                return self.enter_content();
            }
            b'[' | b'{' => self.flow(depth)?,
            b'"' | b'\'' => self.quoted_scalar(true)?,
            _ => self.plain_scalar(column)?,
        }
        self.at = self.line_end()?;
        self.enter_content()
    }

    fn flow(&mut self, depth: usize) -> Option<()> {
        let (form, closer) = match self.byte(self.at) {
            b'[' => (Form::List { flow: true }, b']'),
            b'{' => (Form::Map { flow: true }, b'}'),
            _ => return self.short_scalar(true),
        };
        self.open(form, 1, depth)?;
        self.at = self.past_spaces(self.at);
        while self.byte(self.at) != closer {
            self.has_room()?;
            if closer == b'}' {
                self.key(true)?;
                self.at = self.past_spaces(self.at);
            }
            self.flow(depth + 1)?;
            self.at = self.past_spaces(self.at);
            match self.byte(self.at) {
                b',' => self.at = self.past_spaces(self.at + 1),
                other => require(other == closer)?,
            }
        }
        self.close(1);
        Some(())
    }
}
