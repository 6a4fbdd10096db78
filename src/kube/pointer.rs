//! The paths in a row: JSON Pointers in which `*` is every item, and `^` starts at the object's root.

use serde::Deserialize;
use serde_json::{Value, json};
use smol_str::SmolStr;

use super::edit::Edit;
use super::field::Field;
use crate::yaml;

/// A user's row may hold any path, and following one recurses once a step.
const MAX_STEPS: usize = 32;

/// A path in a row, such as `/spec/rules/*/host`.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Pointer {
    from_root: bool,
    steps: Vec<SmolStr>,
}

impl TryFrom<String> for Pointer {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = text.strip_prefix('^').unwrap_or(&text);
        let steps: Vec<SmolStr> = yaml::steps(path).collect();
        if !path.is_empty() && !path.starts_with('/') {
            Err(format!("`{text}` is no path: one starts with `/`, as in /spec/target/name"))
        } else if steps.len() > MAX_STEPS {
            Err(format!("the path is past the limit of {MAX_STEPS} steps"))
        } else {
            Ok(Self { from_root: path.len() < text.len(), steps })
        }
    }
}

impl std::fmt::Display for Pointer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let start = if self.from_root { "^" } else { "" };
        f.write_str(&self.steps.iter().fold(start.to_owned(), |path, step| yaml::child_pointer(&path, step)))
    }
}

impl Pointer {
    pub fn has_wildcard(&self) -> bool {
        self.steps.iter().any(|step| step == "*")
    }

    pub fn is_from_root(&self) -> bool {
        self.from_root
    }

    pub fn steps(&self) -> &[SmolStr] {
        &self.steps
    }

    pub fn last_step(&self) -> &str {
        self.steps.last().map_or("", SmolStr::as_str)
    }

    fn start<'a>(&self, base: Field<'a>) -> Field<'a> {
        if self.from_root { base.object.root() } else { base }
    }

    /// The field of a path with no `*`.
    pub fn get<'a>(&self, base: Field<'a>) -> Field<'a> {
        self.steps.iter().fold(self.start(base), |field, step| child(field, step))
    }

    /// Every field on this path that is written, and not null.
    pub fn each<'a>(&self, base: Field<'a>) -> Vec<Field<'a>> {
        let mut found = Vec::new();
        self.add_each(base, &mut found);
        found
    }

    pub fn add_each<'a>(&self, base: Field<'a>, found: &mut Vec<Field<'a>>) {
        fn descend<'a>(field: Field<'a>, steps: &[SmolStr], found: &mut Vec<Field<'a>>) {
            match steps {
                _ if !field.exists() => {}
                [] => found.push(field),
                [step, rest @ ..] if step == "*" => {
                    let children = field.items().chain(field.entries().map(|(_, value)| value));
                    children.for_each(|child| descend(child, rest, found));
                }
                [step, rest @ ..] => descend(child(field, step), rest, found),
            }
        }
        descend(self.start(base), &self.steps, found);
    }

    /// Writes the field, and the maps that lead to it. A null removes it.
    pub fn set(&self, base: Field<'_>, value: Value) -> Vec<Edit> {
        match self.get(base) {
            field if field.is_written() && value.is_null() => field.remove(),
            field if field.is_written() => field.merge(value),
            _ if value.is_null() => Vec::new(),
            _ => self.start(base).merge(self.nested(value)),
        }
    }

    /// The maps that lead along this path to `value`.
    pub fn nested(&self, value: Value) -> Value {
        self.steps.iter().rev().fold(value, |value, key| json!({key.as_str(): value}))
    }
}

fn child<'a>(field: Field<'a>, step: &str) -> Field<'a> {
    if field.json().is_array()
        && let Ok(index) = step.parse()
        && let Some(item) = field.items().nth(index)
    {
        return item;
    }
    field.get(step)
}
