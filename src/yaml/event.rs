//! What the YAML and JSON parsers hand to the reader. Its text is lent until the next event.

use std::ops::Range;

use super::ReadError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Plain,
    Single,
    Double,
    Block,
}

#[derive(Clone, Copy)]
pub enum Token<'e> {
    Scalar(&'e str, Quoting),
    Alias(&'e str),
    List {
        flow: bool,
    },
    Map {
        flow: bool,
    },
    Close,
    /// The first document is over. Kubernetes ignores what follows it.
    End,
}

pub struct Event<'e> {
    pub token: Token<'e>,
    pub span: Range<usize>,
    pub anchor: Option<&'e str>,
    pub tag: Option<&'e str>,
}

impl<'e> Event<'e> {
    pub fn bare(token: Token<'e>, span: Range<usize>) -> Self {
        Self { token, span, anchor: None, tag: None }
    }
}

pub trait Events {
    fn next(&mut self) -> Result<Event<'_>, ReadError>;
}
