//! go-yaml accepts a few forms that libyaml refuses. Each is masked with as many other bytes, so
//! that spans stay true, and unmasked in the scalar that holds it.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::event::{Event, Events, Token};
use super::{ReadError, libyaml};

/// Each mask costs another parse. This bounds the bytes that are parsed again.
const MAX_BYTES_REPARSED: usize = 8 << 20;
const MARK: &str = "\u{feff}";

/// A text, with the masks that it has needed so far.
pub struct Masked<'text> {
    original: &'text str,
    text: Cow<'text, str>,
    /// Characters that stand in for others, with what they read as.
    stand_ins: Vec<(char, &'static str)>,
    colons: BTreeSet<usize>,
    reparsed: usize,
}

impl<'text> Masked<'text> {
    pub fn new(text: &'text str) -> Self {
        let mut masked = Self {
            original: text,
            text: text.into(),
            stand_ins: Vec::new(),
            colons: BTreeSet::new(),
            reparsed: 0,
        };
        if text.contains(MARK)
            && let Some(stand_in) = masked.stand_in('\u{e000}'..='\u{e03f}', MARK)
        {
            masked.text = text.replace(MARK, &stand_in).into();
        }
        masked
    }

    pub fn events(&self) -> impl Events {
        Unmasking { masked: self, parser: libyaml::Parser::new(&self.text), unmasked: String::new() }
    }

    /// Masks what `error` stumbled over. False if go-yaml would stumble too.
    pub fn widen(&mut self, error: &ReadError) -> bool {
        self.reparsed += error.offset;
        let rest = self.text.get(error.offset..).unwrap_or_default();
        if self.reparsed > MAX_BYTES_REPARSED {
            false
        } else if error.cause.starts_with("found unknown escape") && rest.starts_with("\\'") {
            self.mask_escaped_apostrophes(error.offset).is_some()
        } else if error.cause.starts_with("found unexpected ':'") && rest.starts_with(':') {
            self.text.to_mut().replace_range(error.offset..=error.offset, "_");
            self.colons.insert(error.offset)
        } else {
            false
        }
    }

    /// Masks each `\'` from `start` to the end of its double-quoted scalar.
    fn mask_escaped_apostrophes(&mut self, start: usize) -> Option<()> {
        let stand_in = self.stand_in('\u{7c0}'..='\u{7ff}', "'")?;
        let mut at = start;
        loop {
            at += self.text.get(at..)?.find(['\\', '"'])?;
            match self.text.as_bytes()[at..] {
                [b'"', ..] => return Some(()),
                [_, b'\'', ..] => self.text.to_mut().replace_range(at..at + 2, &stand_in),
                _ => {}
            }
            at += 2;
        }
    }

    fn stand_in(
        &mut self,
        mut choices: impl Iterator<Item = char>,
        reads_as: &'static str,
    ) -> Option<String> {
        if let Some((known, _)) = self.stand_ins.iter().find(|(_, text)| *text == reads_as) {
            return Some(known.to_string());
        }
        let unused = choices.find(|&c| !self.original.contains(c))?;
        self.stand_ins.push((unused, reads_as));
        Some(unused.to_string())
    }
}

/// libyaml's events, with each scalar as it was before it was masked.
struct Unmasking<'m> {
    masked: &'m Masked<'m>,
    parser: libyaml::Parser<'m>,
    unmasked: String,
}

impl Events for Unmasking<'_> {
    #[inline]
    fn next(&mut self) -> Result<Event<'_>, ReadError> {
        let Masked { stand_ins, colons, .. } = self.masked;
        let mut event = self.parser.next()?;
        if let Token::Scalar(text, _) = &mut event.token
            && !(stand_ins.is_empty() && colons.is_empty())
        {
            self.unmasked = (*text).to_owned();
            for (stand_in, reads_as) in stand_ins {
                self.unmasked = self.unmasked.replace(*stand_in, reads_as);
            }
            // A masked colon always ends its scalar.
            if !event.span.is_empty() && colons.contains(&(event.span.end - 1)) {
                self.unmasked = format!("{}:", self.unmasked.strip_suffix('_').unwrap_or(&self.unmasked));
            }
            *text = &self.unmasked;
        }
        Ok(event)
    }
}
