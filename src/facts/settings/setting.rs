//! One setting, and where it stands.

use crate::kube::{Field, Kind};

/// A flag, a variable or a key of a file, with its value.
#[derive(Clone)]
pub struct Setting<'a> {
    /// As the user wrote it, for messages. Messages never hold the value, which may be a Secret's.
    pub name: String,
    /// `None` if it is set to something that the render does not show.
    pub value: Option<String>,
    pub at: Field<'a>,
    /// A flag's value is the next word, which may just as well be an argument of its own.
    pub(super) detached: bool,
    pub from_secret: bool,
    pub in_file: bool,
    /// It was found by the words of its name, not by a spelling that a row lists.
    pub by_words: bool,
}

impl<'a> Setting<'a> {
    pub(super) fn new(name: impl Into<String>, value: Option<String>, at: Field<'a>) -> Self {
        Self {
            name: name.into(),
            value,
            at,
            detached: false,
            in_file: false,
            by_words: false,
            from_secret: at.object.kind == Kind::Secret,
        }
    }
}
