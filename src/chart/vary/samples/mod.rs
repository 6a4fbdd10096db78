//! What goes into a value that is empty by default.

pub mod examples;
mod guess;
mod rows;
mod shape;

use std::collections::BTreeMap;

use serde_json::Value;
use shape::has_shape;
pub use shape::is_empty;

use super::variation::Family;
use crate::chart::reading::Reading;
use crate::chart::scratch::Chart;
use crate::chart::template::{How, ITEM};
use crate::renderers::values::{self, Key};

/// Every name in a sample of ours has it.
pub const MARK: &str = "sample-";

pub struct Samples<'s> {
    reading: &'s Reading,
    schema: &'s Value,
    examples: BTreeMap<Key, Value>,
}

impl<'s> Samples<'s> {
    pub fn new(chart: &Chart, reading: &'s Reading, schema: &'s Value) -> Self {
        Self { reading, schema, examples: examples::in_comments(&chart.values_text) }
    }

    /// The best that is known for a value, and where it comes from. `default` is null for one that is not declared.
    pub fn for_value(&self, key: &[String], default: &Value) -> Option<(Family, Value)> {
        if !is_empty(default) || selects(key) {
            return None;
        }
        if let Some(value) = rows::find(key, default, self.reading)
            && self.has_what_is_read(key, value)
        {
            return Some((Family::Sample, value.clone()));
        }
        if let Some(example) = self.examples.get(key)
            && has_shape(default, example)
        {
            return Some((Family::Example, with_two_items(example)));
        }
        let guess = guess::from_schema(self.schema, key).or(guess::from_uses(self.reading, key, default))?;
        if has_shape(default, &guess) { Some((Family::Guess, guess)) } else { None }
    }

    /// A template that takes a value apart may want another shape than the Kubernetes field has.
    fn has_what_is_read(&self, key: &[String], sample: &Value) -> bool {
        let item = values::child(key, ITEM);
        let first = match sample {
            Value::Array(items) => items.first(),
            Value::Object(map) => map.values().next(),
            _ => {
                return !self.reading.has_use(key, is_taken_apart)
                    && self.reading.names_below(key).is_empty();
            }
        };
        let first = first.unwrap_or(&Value::Null);
        if sample.is_array() && self.reading.has_use(key, |how| *how == How::Ranged { has_keys: true })
            || first.is_object()
                && self.reading.has_use(&item, |how| matches!(how, How::Printed | How::Passed))
        {
            return false;
        }
        let (of_item, of_value) = (self.reading.names_below(&item), self.reading.names_below(key));
        for name in of_item.iter().filter(|name| first.get(name).is_none()) {
            if guess::is_always_printed(self.reading, &values::child(&item, name)) {
                return false;
            }
        }
        (of_item.is_empty() || of_item.iter().any(|name| first.get(name).is_some()))
            && of_value.iter().all(|name| *name == ITEM || sample.get(name).is_some())
    }
}

pub fn is_taken_apart(how: &How) -> bool {
    matches!(how, How::Ranged { .. } | How::Serialized)
}

/// Labels that select are the user's to get right.
fn selects(key: &[String]) -> bool {
    let name = key.last().map(|name| name.to_lowercase()).unwrap_or_default();
    name.ends_with("labels") && (name.contains("match") || name.contains("selector"))
}

/// A lost line end shows only between two items.
fn with_two_items(example: &Value) -> Value {
    let Some([only]) = example.as_array().map(Vec::as_slice) else { return example.clone() };
    let mut second = only.clone();
    if let Some(Value::String(name)) = second.get_mut("name") {
        name.push('2');
    }
    Value::Array(vec![only.clone(), second])
}
