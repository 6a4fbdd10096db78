//! Plain, quoted and block scalars. Each step gives `None` at what is not routine.

use memchr::{memchr2, memchr3};

use super::super::event::Quoting;
use super::super::lines::next_line;
use super::{Form, Scanner, require};

/// The bytes at which a plain scalar may end.
const MAY_END_PLAIN: [bool; 256] = set_of(b"\n\t:#,?[]{}");
const CANNOT_START_PLAIN: [bool; 256] = set_of(b"\0\n\t ?:,[]{}#&*!|>'\"%@`");

const fn set_of(mut bytes: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [first, rest @ ..] = bytes {
        (set[*first as usize], bytes) = (true, rest);
    }
    set
}

/// What one line end and the empty lines after it read as, where lines are folded.
fn fold(value: &mut String, empty_lines: usize) {
    value.extend(std::iter::repeat_n(if empty_lines == 0 { ' ' } else { '\n' }, empty_lines.max(1)));
}

impl Scanner<'_> {
    fn push_decoded(&mut self, value: String, quoting: Quoting, start: usize) {
        self.decoded.push(value);
        self.push(Form::Decoded(quoting), start..self.at);
    }

    /// From the start of a line: how many are empty, and where the next starts and has its content.
    fn past_empty_lines(&self, mut line: usize) -> (usize, usize, usize) {
        let mut count = 0;
        loop {
            match self.past_spaces(line) {
                end if self.byte(end) == b'\n' => (count, line) = (count + 1, end + 1),
                content => return (count, line, content),
            }
        }
    }

    /// One that stays on its line, as keys and the items of a flow collection do.
    pub(super) fn short_scalar(&mut self, in_flow: bool) -> Option<()> {
        let start = self.at;
        if matches!(self.byte(start), b'"' | b'\'') {
            return self.quoted_scalar(false);
        }
        self.at = self.plain_line_end(self.plain_start()?, in_flow)?;
        self.push(Form::Verbatim(Quoting::Plain), start..self.at);
        Some(())
    }

    fn plain_start(&self) -> Option<usize> {
        let first = self.byte(self.at);
        let is_dash = first == b'-' && matches!(self.byte(self.at + 1), b' ' | b'\n');
        require(!is_dash && !CANNOT_START_PLAIN[usize::from(first)])?;
        Some(self.at)
    }

    /// Where a plain scalar's part on this line ends, without the spaces after it.
    fn plain_line_end(&self, start: usize, in_flow: bool) -> Option<usize> {
        let (bytes, mut at) = (self.text.as_bytes(), start);
        loop {
            at += bytes[at..].iter().position(|byte| MAY_END_PLAIN[usize::from(*byte)])?;
            match (bytes[at], self.byte(at + 1)) {
                (b'\n', _) | (b':', b' ' | b'\n') => break,
                (b'#', _) if bytes[at - 1] == b' ' => break,
                (b'\t', _) => return None,
                (b'?', _) | (b':', b',' | b'[' | b']' | b'{' | b'}') if in_flow => return None,
                (b',' | b'[' | b']' | b'{' | b'}', _) if in_flow => break,
                _ => at += 1,
            }
        }
        Some(start + bytes[start..at].iter().rposition(|byte| *byte != b' ')? + 1)
    }

    /// It goes on over the lines that are indented beyond `column`.
    pub(super) fn plain_scalar(&mut self, column: usize) -> Option<()> {
        let (start, mut value) = (self.plain_start()?, String::new());
        self.at = self.plain_line_end(start, false)?;
        loop {
            let end = self.past_spaces(self.at);
            if self.byte(end) != b'\n' {
                break;
            }
            let (empty_lines, line, content) = self.past_empty_lines(end + 1);
            if content - line <= column || matches!(self.byte(content), b'#' | 0) {
                break;
            }
            if value.is_empty() {
                value.push_str(&self.text[start..self.at]);
            }
            fold(&mut value, empty_lines);
            self.at = self.plain_line_end(content, false)?;
            value.push_str(&self.text[content..self.at]);
        }
        if value.is_empty() {
            self.push(Form::Verbatim(Quoting::Plain), start..self.at);
        } else {
            self.push_decoded(value, Quoting::Plain, start);
        }
        Some(())
    }

    pub(super) fn quoted_scalar(&mut self, may_fold: bool) -> Option<()> {
        let (start, quote, mut value) = (self.at, self.byte(self.at), String::new());
        let quoting = if quote == b'"' { Quoting::Double } else { Quoting::Single };
        self.at += 1;
        loop {
            let rest = &self.text[self.at..];
            let length = match quoting {
                Quoting::Double => memchr3(quote, b'\n', b'\\', rest.as_bytes())?,
                _ => memchr2(quote, b'\n', rest.as_bytes())?,
            };
            let (part, is_first) = (&rest[..length], self.at == start + 1);
            self.at += length + 1;
            match (self.byte(self.at - 1), self.byte(self.at)) {
                (b'\'', b'\'') => {
                    value.push_str(&rest[..=length]);
                    self.at += 1;
                }
                (b'\n', _) if may_fold => {
                    value.push_str(part.trim_end_matches([' ', '\t']));
                    fold(&mut value, self.enter_next_quoted_line(self.at)?);
                }
                (b'\\', b'\n') if may_fold => {
                    value.push_str(part);
                    value.extend(std::iter::repeat_n('\n', self.enter_next_quoted_line(self.at + 1)?));
                }
                (b'\n', _) => return None,
                (b'\\', _) => {
                    value.push_str(part);
                    value.push(self.escaped()?);
                }
                _ if is_first => {
                    self.push(Form::Verbatim(quoting), start..self.at);
                    return Some(());
                }
                _ => {
                    self.push_decoded(value + part, quoting, start);
                    return Some(());
                }
            }
        }
    }

    /// Gives the number of empty lines on the way. In the first column a line might end the document.
    fn enter_next_quoted_line(&mut self, line: usize) -> Option<usize> {
        let (empty_lines, line, content) = self.past_empty_lines(line);
        self.at = content;
        require(content > line && self.byte(content) != b'\t')?;
        Some(empty_lines)
    }

    /// What follows a backslash.
    fn escaped(&mut self) -> Option<char> {
        self.at += 1;
        match self.byte(self.at - 1) {
            same @ (b'"' | b'\\' | b' ') => Some(same.into()),
            b'n' => Some('\n'),
            b'r' => Some('\r'),
            b't' => Some('\t'),
            b'u' => {
                let mut digits = self.text.get(self.at..self.at + 4)?.chars();
                self.at += 4;
                char::from_u32(digits.try_fold(0, |code, digit| Some(code * 16 + digit.to_digit(16)?))?)
            }
            _ => None,
        }
    }

    /// It takes in the empty lines after it, and ends at the start of a line.
    pub(super) fn block_scalar(&mut self, column: usize) -> Option<()> {
        let (start, folds, chomping) = (self.at, self.byte(self.at) == b'>', self.byte(self.at + 1));
        self.at += if matches!(chomping, b'-' | b'+') { 2 } else { 1 };
        self.at = self.line_end()?;
        let (_, first_line, content) = self.past_empty_lines(self.at);
        let indent = content - first_line;
        let is_led_astray = self.text[self.at..first_line].lines().any(|empty| empty.len() > indent);
        if indent <= column || is_led_astray || matches!(self.byte(content), b'\t' | 0) {
            return None;
        }
        let (margin, mut value, mut empty_lines) = (&self.text[first_line..content], String::new(), 0);
        // `None` before the first line.
        let mut was_flush: Option<bool> = None;
        while self.at < self.text.len() {
            let next = next_line(self.text, self.at);
            let line = &self.text[self.at..next - 1];
            match line.strip_prefix(margin).filter(|text| !text.is_empty()) {
                Some(text) => {
                    let is_flush = !text.starts_with([' ', '\t']);
                    if folds && is_flush && was_flush == Some(true) {
                        fold(&mut value, empty_lines);
                    } else {
                        value.extend(std::iter::repeat_n(
                            '\n',
                            empty_lines + usize::from(was_flush.is_some()),
                        ));
                    }
                    value.push_str(text);
                    (empty_lines, was_flush) = (0, Some(is_flush));
                }
                None if margin.starts_with(line) => empty_lines += 1,
                None => break,
            }
            self.at = next;
        }
        let line_ends = match chomping {
            b'-' => 0,
            b'+' => 1 + empty_lines,
            _ => 1,
        };
        value.extend(std::iter::repeat_n('\n', line_ends));
        self.push_decoded(value, Quoting::Block, start);
        Some(())
    }
}
