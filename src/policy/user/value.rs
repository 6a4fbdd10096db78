//! Between JSON and CEL. Through serde, `2` would become a uint and `replicas + 1` would fail.

use std::collections::HashMap;
use std::sync::Arc;

use cel::objects::{Key, Map};
use serde_json::Value as Json;

use crate::kube::{Object, without_secret_values};
use crate::links::Graph;

pub fn to_cel(json: &Json) -> cel::Value {
    match json {
        Json::Null => cel::Value::Null,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => match number.as_i64() {
            Some(integer) => cel::Value::Int(integer),
            None => number.as_f64().unwrap_or_default().into(),
        },
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => cel::Value::List(Arc::new(items.iter().map(to_cel).collect())),
        // As in an admission policy, a null field is an absent one.
        Json::Object(map) => map_of(
            map.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.clone(), to_cel(value))),
        ),
    }
}

pub fn map_of(entries: impl IntoIterator<Item = (String, cel::Value)>) -> cel::Value {
    entries.into_iter().collect::<HashMap<String, cel::Value>>().into()
}

/// The object as expressions see it: with its namespace filled in, and without a Secret's values.
pub fn visible<'a>(graph: &Graph<'a>, object: &Object<'a>) -> Json {
    let mut json = without_secret_values(object.value.to_json());
    if let (Some(namespace), Some(Json::Object(metadata))) =
        (graph.namespace(object), json.get_mut("metadata"))
    {
        metadata.insert("namespace".to_owned(), namespace.into());
    }
    json
}

pub fn to_json(value: &cel::Value) -> Result<Json, &'static str> {
    Ok(match value {
        cel::Value::Null => Json::Null,
        cel::Value::Bool(truth) => (*truth).into(),
        cel::Value::Int(number) => (*number).into(),
        cel::Value::UInt(number) => (*number).into(),
        cel::Value::Float(number) => {
            crate::yaml::number(*number).ok_or("the result is not a finite number")?.into()
        }
        cel::Value::String(text) => text.as_str().into(),
        cel::Value::List(items) => items.iter().map(to_json).collect::<Result<_, _>>()?,
        cel::Value::Map(map) => map_to_json(map)?,
        _ => return Err("the result is not JSON data; unwrap an optional with .orValue() or .value()"),
    })
}

fn map_to_json(map: &Map) -> Result<Json, &'static str> {
    let mut entries = Vec::new();
    for (key, value) in map.map.iter() {
        let Key::String(key) = key else { return Err("the result has a map key that is not a string") };
        entries.push((key.to_string(), to_json(value)?));
    }
    // CEL's maps have no order, and our output must have one.
    entries.sort_by(|(one, _), (other, _)| one.cmp(other));
    Ok(Json::Object(entries.into_iter().collect()))
}
