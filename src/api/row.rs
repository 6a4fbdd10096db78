//! The rows of `policies/api/rules/`: what the API server demands of each type, beyond its shape.
//! docs/development.md gives their keys.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::syntax::Syntax;
use crate::kube::Pointer;

/// Stands for a type, in the rows that hold for the root of every object.
pub const EVERY_OBJECT: &str = "object";

/// Each type's name, and its rows as JSON.
const TYPES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));
static POSITIONS: LazyLock<HashMap<&str, usize>> =
    LazyLock::new(|| TYPES.iter().map(|(name, _)| *name).zip(0..).collect());
static ROWS: [OnceLock<Vec<Row>>; TYPES.len()] = [const { OnceLock::new() }; TYPES.len()];

/// For each path, the values of which it has one. A null is "not set", and `"*"` is "set".
pub type Conditions = BTreeMap<Pointer, Vec<Value>>;

/// One demand of the API server, and the conditions under which it holds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Row {
    /// The values that it is about. By default, the type's own map.
    #[serde(default)]
    pub field: Pointer,
    /// Picks among those values. Its paths start at each, and the others' at the type's map.
    #[serde(default, rename = "where")]
    pub filter: Conditions,
    /// All must hold.
    #[serde(default)]
    pub when: Conditions,
    /// None may hold.
    #[serde(default)]
    pub unless: Conditions,
    pub demand: Demand,
    /// Texts that pass although they fail the demand.
    pub except: Option<Pattern>,
    /// The server tells an empty string, a zero or `false` from an absent value here.
    #[serde(default)]
    pub even_empty: bool,
    pub lifted_in: Option<String>,
    /// Takes the place of the demand's own words.
    pub says: Option<String>,
}

/// What a row asks of the values that it is about.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Demand {
    // Of a map.
    Requires(Vec<String>),
    Forbids(Vec<String>),
    /// Forbids fields that have no use under the row's first condition.
    HasNoUseFor(Vec<String>),
    AtLeastOne(Vec<Pointer>),
    AtMostOne(Vec<String>),
    Keys(Syntax),
    /// The first field, or each of its values, is at most the second's.
    Ordered(String, String),
    /// The two fields are equal if both are set.
    Equal(String, String),
    /// The two maps share no key.
    Disjoint(String, String),
    /// Each key of this syntax in the first map has an equal amount in the second.
    Mirrored(String, String, Syntax),
    /// Of all its values together.
    MostBytes(usize),
    // Of a text.
    OneOf(Vec<String>),
    Is(Syntax),
    Matches(Pattern),
    Avoids(Pattern),
    /// It is one of the values on this path.
    Among(Pointer),
    NotAmong(Pointer),
    /// It is these two values, with a dot between them.
    Joins(Pointer, Pointer),
    // Of a text, or of a list.
    Longest(usize),
    // Of a number or a quantity.
    Least(f64),
    Above(f64),
    Between(f64, f64),
    // Of a list.
    /// No two of its values on this path are equal.
    Unique(Pointer),
    /// If it has this item, it has no other.
    Alone(String),
}

/// A regular expression, compiled when a value first meets it.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn finds(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| Regex::new(&self.text).ok()).as_ref()
    }
}

/// The rows of a type, by its name in `policies/api/schemas.txt`.
pub fn of_type(name: &str) -> &'static [Row] {
    let Some(&position) = POSITIONS.get(name) else { return &[] };
    ROWS[position].get_or_init(|| serde_json::from_str(TYPES[position].1).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::schema::{Schema, Type};

    /// The schema at the end of a path.
    fn follow(mut schema: Schema<'static>, path: &Pointer) -> Option<Schema<'static>> {
        for step in path.steps() {
            schema = match schema.kind() {
                Type::List(item) | Type::Map(item) => item,
                _ => schema.field(step)?,
            };
        }
        Some(schema)
    }

    fn named_fields(demand: &Demand) -> Vec<&String> {
        match demand {
            Demand::Requires(keys)
            | Demand::Forbids(keys)
            | Demand::HasNoUseFor(keys)
            | Demand::AtMostOne(keys) => keys.iter().collect(),
            Demand::Ordered(one, other) | Demand::Equal(one, other) | Demand::Disjoint(one, other) => {
                vec![one, other]
            }
            _ => Vec::new(),
        }
    }

    #[test]
    fn every_row_parses_and_names_fields_that_its_type_has() {
        for (name, text) in TYPES {
            let rows: Vec<Row> = serde_json::from_str(text).unwrap_or_else(|error| panic!("{name}: {error}"));
            let schema = Schema::BuiltIn(if *name == EVERY_OBJECT { "core.v1.Pod" } else { name });
            for row in rows {
                let at = follow(schema, &row.field).unwrap_or_else(|| panic!("{name} lacks {}", row.field));
                for key in named_fields(&row.demand) {
                    assert!(matches!(at.kind(), Type::Map(_)) || at.field(key).is_some(), "{name}: {key}");
                }
                if let Demand::AtLeastOne(paths) = &row.demand {
                    assert!(paths.iter().all(|path| follow(at, path).is_some()), "{name}: {}", row.field);
                }
                assert!(row.except.iter().all(|pattern| pattern.regex().is_some()), "{name}: {}", row.field);
                for path in row.when.keys().chain(row.unless.keys()) {
                    assert!(path.is_from_root() || follow(schema, path).is_some(), "{name} lacks {path}");
                }
                if let Demand::Matches(pattern) | Demand::Avoids(pattern) = &row.demand {
                    assert!(pattern.regex().is_some() && row.says.is_some(), "{name}: {}", pattern.text);
                }
            }
        }
    }
}
