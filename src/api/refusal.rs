//! Why the API server refuses an object whose fields all have the right names and types.

use std::borrow::Cow;

use super::syntax::Syntax;
use crate::kube::Field;

/// One value that the API server refuses, and what it would take instead.
pub struct Refusal<'a> {
    /// The refused value. A missing one is not written, or is empty.
    pub at: Field<'a>,
    /// The field's name, or that of the list which holds the value.
    pub key: &'a str,
    pub class: Class<'a>,
    pub allowed: Allowed<'a>,
    /// The version of Kubernetes from which the server may accept it.
    pub lifted_in: Option<&'static str>,
}

/// Whether a value is wrong, is lacking, or clashes with another.
#[derive(Clone, Copy)]
pub enum Class<'a> {
    Invalid,
    Missing,
    /// The value would do, but for another field.
    Conflicting {
        with: Field<'a>,
        /// `with` says what the object is, as a `type` does, and the refused field has no use there.
        is_decided: bool,
    },
}

/// What the server would accept.
pub enum Allowed<'a> {
    OneOf(Vec<&'a str>),
    Syntax(Syntax),
    /// The rest of a sentence that begins with the field's name: "must be at least 1".
    Rule(Cow<'a, str>),
}

impl<'a> Refusal<'a> {
    pub fn new(at: Field<'a>, key: &'a str, class: Class<'a>, allowed: Allowed<'a>) -> Self {
        Self { at, key, class, allowed, lifted_in: None }
    }
}

impl Allowed<'_> {
    /// The rest of a sentence that begins with the field's name.
    pub fn demand(&self) -> Cow<'_, str> {
        match self {
            Self::OneOf(values) => format!("must be {}", alternatives(values)).into(),
            Self::Syntax(syntax) => syntax.demand().into(),
            Self::Rule(rule) => Cow::Borrowed(rule),
        }
    }
}

/// As in "a, b or c".
pub fn alternatives(words: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}
