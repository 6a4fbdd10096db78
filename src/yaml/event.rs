//! What the YAML and JSON parsers hand to the reader. Its text is lent until the next event.

use std::ops::Range;

use super::ReadError;

/// How a scalar is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Plain,
    Single,
    Double,
    Block,
}

/// What an event is. A collection opens with `List` or `Map`, and ends with `Close`.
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

/// A token, with where it is written.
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

/// A parser.
pub trait Events {
    fn next(&mut self) -> Result<Event<'_>, ReadError>;
}
