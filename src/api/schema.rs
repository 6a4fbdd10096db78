//! The fields and types of an object: from the embedded table of built-in kinds, or from a CRD.
//!
//! After two lines of versions, a line of `policies/api/schemas.txt` is `apiVersion/Kind type`, or
//! `type field=type…`. A type may start with `{}` for a map, or with `[key,…]` for a list. A field's
//! name ends in `!` if it is required, and in `|` if one of those so marked is.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;

use crate::kube::Object;
use crate::yaml::{Data, steps};

/// Each line's first word, and the rest.
const LINES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/schemas.rs"));
static LINE_BY_NAME: LazyLock<HashMap<&str, usize>> =
    LazyLock::new(|| LINES.iter().map(|(name, _)| *name).zip(0..).collect());
static FIELDS_BY_LINE: [OnceLock<Vec<Property<'static>>>; LINES.len()] =
    [const { OnceLock::new() }; LINES.len()];

/// The schema of one value: a type's name in the built-in table, or a part of a CRD.
#[derive(Debug, Clone, Copy)]
pub enum Schema<'a> {
    BuiltIn(&'static str),
    Custom(&'a Data),
    /// Of the items of a list that keeps unknown fields, which then holds for them too.
    Preserved(&'a Data),
}

/// Whether a field must be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Optional,
    Required,
    OneOf,
}

/// One field that a schema allows.
#[derive(Debug, Clone, Copy)]
pub struct Property<'a> {
    pub name: &'a str,
    pub schema: Schema<'a>,
    pub need: Need,
}

/// What kind of value a schema asks for.
#[derive(Clone, Copy)]
pub enum Type<'a> {
    String,
    /// Base64.
    Bytes,
    Integer,
    Number,
    Boolean,
    /// An integer or a string.
    Either,
    /// A number or a string.
    Quantity,
    List(Schema<'a>),
    Map(Schema<'a>),
    Object(Fields<'a>),
    Any,
}

/// The fields that a schema allows in a map.
#[derive(Clone, Copy)]
pub enum Fields<'a> {
    BuiltIn(&'static [Property<'static>]),
    Custom { schema: &'a Data, are_open: bool },
}

pub fn is_built_in_group(group: &str) -> bool {
    !group.contains('.') || kinds().any(|name| name.split_once('/').is_some_and(|(known, _)| known == group))
}

/// Each as `apiVersion/Kind`.
pub fn kinds() -> impl Iterator<Item = &'static str> {
    LINES.iter().map(|(name, _)| *name).filter(|name| name.contains('/'))
}

impl<'a> Schema<'a> {
    pub const METADATA: Self = Self::BuiltIn("meta.v1.ObjectMeta");

    pub fn of_kind(api_version: &str, kind: &str) -> Option<Self> {
        LINE_BY_NAME.get(format!("{api_version}/{kind}").as_str()).map(|&line| Self::BuiltIn(LINES[line].1))
    }

    /// Whether Kubernetes itself has, or had, the object's group.
    pub fn is_built_in(object: &Object<'_>) -> bool {
        is_built_in_group(object.group())
    }

    pub fn of_every_kind() -> impl Iterator<Item = Self> {
        LINES.iter().filter(|(name, _)| name.contains('/')).map(|(_, text)| Self::BuiltIn(text))
    }

    pub fn kind(self) -> Type<'a> {
        match self {
            Self::BuiltIn(name) => built_in(name),
            Self::Custom(schema) => custom(schema, false),
            Self::Preserved(schema) => custom(schema, true),
        }
    }

    /// The fields that tell a list's items apart. Empty if items may repeat.
    pub fn list_keys(self) -> Vec<&'a str> {
        match self {
            Self::BuiltIn(name) => {
                let keys = name.strip_prefix('[').and_then(|rest| rest.split(']').next()).unwrap_or_default();
                keys.split_terminator(',').collect()
            }
            Self::Custom(schema) | Self::Preserved(schema) => {
                schema["x-kubernetes-list-map-keys"].items().iter().filter_map(Data::as_str).collect()
            }
        }
    }

    /// Whether it is a list in which no two items may be equal.
    pub fn is_set(self) -> bool {
        matches!(self, Self::Custom(schema) | Self::Preserved(schema) if schema["x-kubernetes-list-type"] == "set")
    }

    /// The value of one of `list_keys` in an item that leaves it out.
    pub fn default_of_list_key(self, key: &str) -> Option<Cow<'a, str>> {
        match self {
            Self::BuiltIn(_) if key == "protocol" => Some("TCP".into()),
            Self::BuiltIn(_) => None,
            Self::Custom(schema) | Self::Preserved(schema) => {
                match schema["items"]["properties"][key].get("default")? {
                    Data::String(text) => Some(text.as_str().into()),
                    other => Some(other.to_string().into()),
                }
            }
        }
    }

    /// Of what lies at a JSON Pointer.
    pub fn at(self, pointer: &str) -> Option<Self> {
        steps(pointer).try_fold(self, |schema, step| match schema.kind() {
            Type::List(item) if step.parse::<usize>().is_ok() => Some(item),
            _ => schema.field(&step),
        })
    }

    pub fn field(self, name: &str) -> Option<Self> {
        match self.kind() {
            Type::Object(fields) => fields.get(name),
            _ => None,
        }
    }
}

fn built_in<'a>(name: &'static str) -> Type<'a> {
    match name {
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "integer" => Type::Integer,
        "number" => Type::Number,
        "boolean" => Type::Boolean,
        "either" => Type::Either,
        "quantity" => Type::Quantity,
        _ if name.starts_with('[') => {
            Type::List(Schema::BuiltIn(name.split_once(']').map_or("", |(_, item)| item)))
        }
        _ if name.starts_with("{}") => Type::Map(Schema::BuiltIn(&name[2..])),
        _ => LINE_BY_NAME.get(name).map_or(Type::Any, |&line| {
            Type::Object(Fields::BuiltIn(FIELDS_BY_LINE[line].get_or_init(|| {
                LINES[line].1.split_ascii_whitespace().filter_map(built_in_property).collect()
            })))
        }),
    }
}

/// From `name=type` in the table, where `name!` is required and `name|` is one of several of which one is.
fn built_in_property(field: &'static str) -> Option<Property<'static>> {
    let (marked, schema) = field.split_once('=')?;
    let need = if marked.ends_with('!') {
        Need::Required
    } else if marked.ends_with('|') {
        Need::OneOf
    } else {
        Need::Optional
    };
    Some(Property { name: marked.trim_end_matches(['!', '|']), schema: Schema::BuiltIn(schema), need })
}

fn custom(schema: &Data, is_preserved: bool) -> Type<'_> {
    let preserves = is_preserved || schema["x-kubernetes-preserve-unknown-fields"].is_true();
    let others = &schema["additionalProperties"];
    match schema["type"].as_str() {
        _ if schema["x-kubernetes-int-or-string"].is_true() => Type::Either,
        _ if schema["x-kubernetes-embedded-resource"].is_true() => Type::Any,
        Some("string") => Type::String,
        Some("integer") => Type::Integer,
        Some("number") => Type::Number,
        Some("boolean") => Type::Boolean,
        Some("array") if preserves => Type::List(Schema::Preserved(&schema["items"])),
        Some("array") => Type::List(Schema::Custom(&schema["items"])),
        Some("object") if !schema["properties"].is_object() && (preserves || !others.is_null()) => {
            Type::Map(Schema::Custom(others))
        }
        Some("object") => Type::Object(Fields::Custom { schema, are_open: preserves || others.is_true() }),
        _ => Type::Any,
    }
}

impl<'a> Fields<'a> {
    pub fn get(self, name: &str) -> Option<Schema<'a>> {
        match self {
            Self::BuiltIn(all) => {
                all.iter().find(|property| property.name == name).map(|property| property.schema)
            }
            Self::Custom { schema, .. } => schema["properties"].get(name).map(Schema::Custom),
        }
    }

    pub fn all(self) -> Vec<Property<'a>> {
        let schema = match self {
            Self::BuiltIn(all) => return all.to_vec(),
            Self::Custom { schema, .. } => schema,
        };
        let mut all = Vec::new();
        for (name, property) in schema["properties"].pairs() {
            let is_listed = schema["required"].items().iter().any(|other| *other == name.as_str());
            let need =
                if is_listed && property.get("default").is_none() { Need::Required } else { Need::Optional };
            all.push(Property { name, schema: Schema::Custom(property), need });
        }
        all
    }

    /// Whether it keeps fields that it does not list.
    pub fn are_open(self) -> bool {
        matches!(self, Self::Custom { are_open: true, .. })
    }
}

impl Type<'_> {
    /// Whether the server can decode the value itself, whatever lies within it. A null is no value.
    pub fn admits(self, value: &Data) -> bool {
        let is_integer = matches!(value, Data::Number(number) if !number.is_f64());
        value.is_null()
            || match self {
                Self::String | Self::Bytes => value.is_string(),
                Self::Integer => is_integer,
                Self::Number => matches!(value, Data::Number(_)),
                Self::Boolean => matches!(value, Data::Bool(_)),
                Self::Either => is_integer || value.is_string(),
                Self::Quantity => matches!(value, Data::Number(_)) || value.is_string(),
                Self::List(_) => value.is_array(),
                Self::Map(_) | Self::Object(_) => value.is_object(),
                Self::Any => true,
            }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::String | Self::Bytes => "a string",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::Either => "an integer or a string",
            Self::Quantity => "a quantity",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Object(_) | Self::Any => "a map",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_of_this_format_and_every_type_in_it_is_defined() {
        assert!(include_str!("../../policies/api/schemas.txt").starts_with("version 1\n"));
        for (_, text) in LINES.iter().filter(|(name, _)| !name.contains('/')) {
            let names: Vec<&str> =
                text.split(' ').filter_map(|field| field.split(['!', '|', '=']).next()).collect();
            assert!(names.is_sorted(), "{names:?}");
            for name in text.split(' ').filter_map(|field| field.rsplit(['=', ']', '}']).next()) {
                assert!(name == "any" || !matches!(built_in(name), Type::Any), "{name}");
            }
        }
    }
}
