//! A value of the shape that a chart's schema or its templates expect. What it holds is made up.

use serde_json::{Map, Value, json};

use crate::chart::reading::Reading;
use crate::chart::template::{How, ITEM};
use crate::renderers::values;

const FIRST: &str = "sample-one";
const SECOND: &str = "sample-two";
/// These keep a sample short enough to show.
const MAX_DEPTH: usize = 5;
const MOST_FIELDS: usize = 12;

/// Only where the schema says what a list's items are. A map's keys show better in its templates.
pub fn from_schema(schema: &Value, key: &[String]) -> Option<Value> {
    let list = key.iter().fold(schema, |above, name| &above["properties"][name]);
    let items = list.get("items")?;
    Some(json!([of_schema(items, FIRST, 0)?, of_schema(items, SECOND, 0)?]))
}

fn of_schema(schema: &Value, text: &str, depth: usize) -> Option<Value> {
    if let Some(choice) = schema["enum"].get(0) {
        return Some(choice.clone());
    }
    match schema["type"].as_str()? {
        "string" => Some(text.into()),
        "integer" | "number" => Some(1.into()),
        "boolean" => Some(true.into()),
        "array" if depth < MAX_DEPTH => Some(json!([of_schema(&schema["items"], text, depth + 1)?])),
        "object" if depth < MAX_DEPTH => {
            let mut map = Map::new();
            for (name, below) in schema["properties"].as_object()?.iter().take(MOST_FIELDS) {
                map.extend(of_schema(below, text, depth + 1).map(|value| (name.clone(), value)));
            }
            Some(map.into())
        }
        _ => None,
    }
}

pub fn from_uses(reading: &Reading, key: &[String], default: &Value) -> Option<Value> {
    of_uses(reading, key, default, FIRST, 0)
}

fn of_uses(reading: &Reading, key: &[String], default: &Value, text: &str, depth: usize) -> Option<Value> {
    if depth > MAX_DEPTH {
        return None;
    }
    if reading.has_use(key, |how| matches!(how, How::Ranged { .. })) {
        let item = values::child(key, ITEM);
        let [first, second] = [FIRST, SECOND].map(|text| of_item(reading, &item, text, depth + 1));
        let has_keys = reading.has_use(key, |how| *how == How::Ranged { has_keys: true });
        let is_map = default.is_object() || default.is_null() && has_keys;
        return Some(if is_map { json!({FIRST: first, SECOND: second}) } else { json!([first, second]) });
    }
    let mut fields = Map::new();
    for name in reading.names_below(key).into_iter().filter(|name| *name != ITEM).take(MOST_FIELDS) {
        let field = values::child(key, name);
        let value = of_uses(reading, &field, &Value::Null, text, depth + 1);
        if value.is_none() && is_always_printed(reading, &field) {
            return None;
        }
        fields.extend(value.map(|value| (name.clone(), value)));
    }
    if fields.is_empty() { of_whole(reading, key, default, text) } else { Some(fields.into()) }
}

/// A sample that lacks such a value leaves a gap in the output.
pub fn is_always_printed(reading: &Reading, key: &[String]) -> bool {
    reading.has_use(key, |how| *how == How::Printed) && !reading.has_use(key, |how| *how == How::Tested)
}

fn of_item(reading: &Reading, item: &[String], text: &str, depth: usize) -> Value {
    if let Some(value) = of_uses(reading, item, &Value::Null, text, depth) {
        return value;
    }
    // A map fits both below a key and beside other keys.
    if reading.has_use(item, |how| *how == How::Serialized) { json!({text: "first"}) } else { text.into() }
}

/// For a value that is written out as it is. `None` where the YAML around it may demand another shape.
fn of_whole(reading: &Reading, key: &[String], default: &Value, text: &str) -> Option<Value> {
    // A helper that is given the map above may do anything with it, and a text is also true.
    let mut is_written = reading.reads_of(key).is_empty();
    for place in reading.reads_of(key).iter().map(|read| &read.place) {
        match place.how {
            How::Compared(ref compared) if default.is_null() => return Some(compared.as_str().into()),
            How::Serialized if place.field.is_none() => return None,
            How::Printed | How::Passed if !place.is_inline => return None,
            How::Serialized | How::Printed | How::Passed | How::Required => is_written = true,
            _ => {}
        }
    }
    Some(match default {
        Value::Array(_) => json!([{FIRST: "first", SECOND: "second"}, {FIRST: "third", SECOND: "fourth"}]),
        Value::Object(_) => json!({FIRST: "first", SECOND: "second"}),
        _ if is_written || default.is_string() => text.into(),
        _ => true.into(),
    })
}
