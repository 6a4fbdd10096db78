//! A read-only view of one value in an object. A value of the wrong type reads as absent, so no
//! input can crash a policy.

use std::borrow::Cow;
use std::fmt;

use serde_json::Value;

use super::object::{Object, ObjectId, PREVIOUS};
use crate::yaml::Data;

/// Where a field is, in a form that outlives the object.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub object: ObjectId,
    pub pointer: String,
}

/// A value in an object, or the place where an absent one would be.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub object: &'a Object<'a>,
    /// The value, or the nearest ancestor of one that is not written.
    nearest: &'a Data,
    written: bool,
}

impl<'a> Field<'a> {
    pub(super) fn root(object: &'a Object<'a>) -> Self {
        Self { object, nearest: object.value, written: true }
    }

    fn child(self, value: &'a Data) -> Self {
        Self { nearest: value, ..self }
    }

    pub fn get(self, key: &str) -> Self {
        let child = self.json().get(key);
        child.map_or(Self { written: false, ..self }, |value| self.child(value))
    }

    pub fn at(self, keys: &[&str]) -> Self {
        keys.iter().fold(self, |field, key| field.get(key))
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.json().items().iter().map(move |item| self.child(item))
    }

    pub fn entries(self) -> impl DoubleEndedIterator<Item = (&'a str, Self)> {
        self.json().pairs().iter().map(move |(key, value)| (key.as_str(), self.child(value)))
    }

    pub fn json(self) -> &'a Data {
        if self.written { self.nearest } else { Data::NULL }
    }

    /// Written, and not null.
    pub fn exists(self) -> bool {
        !self.json().is_null()
    }

    pub(super) fn is_written(self) -> bool {
        self.written
    }

    pub fn present(self) -> Option<Self> {
        if self.exists() { Some(self) } else { None }
    }

    /// A string that is not empty.
    pub fn str(self) -> Option<&'a str> {
        self.json().as_str().filter(|text| !text.is_empty())
    }

    pub fn strings(self) -> impl Iterator<Item = &'a str> + Clone {
        self.items().filter_map(Self::str)
    }

    /// Any scalar, as text.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.json() {
            Data::String(text) => Some(text.as_str().into()),
            scalar @ (Data::Number(_) | Data::Bool(_)) => Some(scalar.to_string().into()),
            _ => None,
        }
    }

    pub fn is_true(self) -> bool {
        self.json().is_true()
    }

    pub fn port_number(self) -> Option<u16> {
        u16::try_from(self.json().as_u64()?).ok().filter(|number| *number > 0)
    }

    pub fn port(self) -> Option<Port<'a>> {
        self.port_number().map(Port::Number).or_else(|| self.str().map(Port::Name))
    }

    /// Of the field, or of its nearest written ancestor.
    pub fn place(self) -> Place {
        let object = if self.object.is_previous { PREVIOUS + self.object.id } else { self.object.id };
        Place { object, pointer: self.object.pointer_to(self.nearest) }
    }

    /// Its text in the input, and the column at which it starts a line, if it does.
    pub fn as_written(self) -> Option<(&'a str, Option<usize>)> {
        if !self.written {
            return None;
        }
        let (document, base) = self.object.home?;
        document.written(&format!("{base}{}", self.place().pointer))
    }

    /// Tells fields apart without the cost of a path.
    pub fn address(self) -> *const Data {
        self.nearest
    }
}

impl PartialEq for Field<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.nearest, other.nearest) && self.written == other.written
    }
}

/// A port as a reference names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Port<'a> {
    Name(&'a str),
    Number(u16),
}

impl<'a> Port<'a> {
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Number(_) => None,
        }
    }

    /// The number, even where quotes have made a name of it.
    pub fn digits(self) -> Option<u16> {
        match self {
            Self::Name(name) => name.parse().ok().filter(|number| *number > 0),
            Self::Number(number) => Some(number),
        }
    }

    pub fn matches(self, name: Option<&str>, number: u16) -> bool {
        match self {
            Self::Name(wanted) => name == Some(wanted),
            Self::Number(wanted) => number == wanted,
        }
    }

    pub fn json(self) -> Value {
        match self {
            Self::Name(name) => name.into(),
            Self::Number(number) => number.into(),
        }
    }
}

impl fmt::Display for Port<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "\"{name}\""),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}
