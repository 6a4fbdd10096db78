//! Edits, with the words that describe them.

use serde_json::Value;

use crate::kube::{Edit, Field};
use crate::links::address::{self, Address};

#[derive(Debug, Clone)]
pub struct Change {
    /// What is different afterwards. It becomes the comment in the output.
    pub summary: String,
    /// What it leaves undone, or what the user should know.
    pub notes: Vec<String>,
    /// What it gives up or may break, as far as its policy knows.
    pub risk: Option<String>,
    pub edits: Vec<Edit>,
    /// New objects.
    pub additions: Vec<Value>,
    /// Repeated keys of the edited object, as JSON Pointers, whose overridden entries go from the text.
    pub settled_keys: Vec<String>,
    /// It rewrites a part of a text, so another repair of the same text does not contradict it.
    pub is_partial: bool,
    /// It removes one item, whatever becomes of the others in that list.
    pub removes_alone: bool,
}

impl Change {
    pub fn new(summary: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            summary: summary.into(),
            notes: Vec::new(),
            risk: None,
            edits,
            additions: Vec::new(),
            settled_keys: Vec::new(),
            is_partial: false,
            removes_alone: false,
        }
    }

    /// Puts `new` where `field` is, and says so.
    pub fn replacing(what: &str, field: Field<'_>, new: impl Into<Value>) -> Self {
        let new = new.into();
        Self::new(format!("{what} {} is now {new}", field.json()), field.replace(new))
    }

    /// Puts `new` wherever the address stands in the field's text.
    pub fn readdressing(field: Field<'_>, old: &Address<'_>, new: &str) -> Self {
        let text = address::replaced(field.str().unwrap_or_default(), old, new);
        let change = Self::new(format!("the address {} is now {new}", old.whole), field.replace(text));
        Self { is_partial: true, ..change }
    }

    pub fn alone(self, removes_alone: bool) -> Self {
        Self { removes_alone, ..self }
    }

    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn risking(self, risk: &str) -> Self {
        Self { risk: Some(risk.to_owned()), ..self }
    }

    pub fn settling(self, settled_keys: Vec<String>) -> Self {
        Self { settled_keys, ..self }
    }

    pub fn adding(self, additions: Vec<Value>) -> Self {
        Self { additions, ..self }
    }
}
