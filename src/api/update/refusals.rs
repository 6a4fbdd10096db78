//! Holds an object against its installed self, row by row.

use base64::Engine;
use serde_json::{Map, Value};

use super::difference::Comparison;
use super::rows::{Rule, UpdateRow};
use crate::api::quantity;
use crate::api::schema::{Schema, Type};
use crate::kube::{Kind, Object};
use crate::yaml::{Data, steps};

/// A field whose change the API server refuses.
pub struct UpdateRefusal<'a> {
    /// The pointer of the field that cannot change.
    pub field: &'a str,
    /// The pointers within it at which the two objects differ.
    pub differences: Vec<String>,
    /// Why it is refused, if the field itself may change.
    pub because: Option<&'static str>,
    /// A merge patch of the installed object after which the change is accepted.
    pub patch: Option<&'static str>,
}

/// Whether a change at this pointer may be refused once the object exists, whatever it was before.
pub fn is_immutable<'a>(object: &'a Object<'a>, pointer: &str) -> bool {
    // A Secret's `stringData` ends up in its `data`.
    let pointer = if object.kind == Kind::Secret {
        pointer.replacen("/stringData", "/data", 1)
    } else {
        pointer.to_owned()
    };
    let rows = UpdateRow::of(object)
        .filter(|row| row.because.is_none() && row.was.holds(object) && !row.excepts(&pointer));
    let mut fields =
        rows.flat_map(|row| &row.at).chain(object.row.into_iter().flat_map(|row| &row.immutable));
    fields.any(|field| {
        pointer.strip_prefix(field.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    })
}

pub fn refusals<'a, 'b>(installed: &'b Object<'b>, object: &'a Object<'a>) -> Vec<UpdateRefusal<'a>> {
    let mut found: Vec<UpdateRefusal<'a>> = Vec::new();
    if installed.value == object.value || installed.is_encrypted || object.is_encrypted {
        return found;
    }
    for row in UpdateRow::of(object).filter(|row| row.was.holds(installed) && row.is.holds(object)) {
        for field in &row.at {
            let differences = differences(installed, object, field, Some(row));
            if !differences.is_empty() && found.iter().all(|known| known.field != field) {
                found.push(UpdateRefusal {
                    field,
                    differences,
                    because: row.because.as_deref(),
                    patch: row.patch.as_deref(),
                });
            }
        }
    }
    for field in object.row.into_iter().flat_map(|row| &row.immutable) {
        let differences = differences(installed, object, field, None);
        if !differences.is_empty() {
            found.push(UpdateRefusal { field, differences, because: None, patch: None });
        }
    }
    found
}

fn differences(
    installed: &Object<'_>,
    object: &Object<'_>,
    field: &str,
    row: Option<&UpdateRow>,
) -> Vec<String> {
    let (was, is) = (stored(installed, field), stored(object, field));
    let is_from_cluster = installed.value["metadata"]["uid"].is_string();
    let ignores_what_only_was = is_from_cluster && row.is_none_or(|row| row.filled_in);
    let is_refused = match row.map_or(Rule::Frozen, |row| row.rule) {
        Rule::SetOnce if was.is_null() => false,
        Rule::StaysIfAbsent if is.is_null() || is == "" => false,
        Rule::Grows => {
            quantity::of(&was).zip(quantity::of(&is)).is_some_and(|(was, is)| quantity::exceeds(was, is))
        }
        Rule::Extended => !ignores_what_only_was && !was.items().iter().all(|item| is.items().contains(item)),
        Rule::KeepsStoredVersion => {
            let mut stored = was.items().iter().filter(|version| version["storage"].is_true());
            stored.any(|stored| is.items().iter().all(|version| version["name"] != stored["name"]))
        }
        Rule::Frozen | Rule::SetOnce | Rule::StaysIfAbsent => {
            let mut comparison =
                Comparison { kind: object.kind_name, row, ignores_what_only_was, differences: Vec::new() };
            comparison.compare(field, &was, &is, schema_at(object, field));
            return comparison.differences;
        }
    };
    if is_refused { vec![field.to_owned()] } else { Vec::new() }
}

/// The field as the server stores it.
fn stored(object: &Object<'_>, field: &str) -> Data {
    let written = object.value.pointer(field).unwrap_or(Data::NULL);
    if object.kind != Kind::Secret || field != "/data" {
        return written.clone();
    }
    let mut data: Map<String, Value> =
        written.pairs().iter().map(|(key, value)| (key.to_string(), value.to_json())).collect();
    for (key, value) in object.value["stringData"].pairs() {
        data.insert(
            key.to_string(),
            base64::prelude::BASE64_STANDARD.encode(value.as_str().unwrap_or_default()).into(),
        );
    }
    Data::from(&Value::Object(data))
}

fn schema_at(object: &Object<'_>, field: &str) -> Option<Schema<'static>> {
    let mut schema = Schema::of_kind(object.api_version, object.kind_name)?;
    for step in steps(field) {
        schema = match schema.kind() {
            Type::List(item) | Type::Map(item) => item,
            _ => schema.field(&step)?,
        };
    }
    Some(schema)
}
