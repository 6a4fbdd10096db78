//! Strategic merge, as Kustomize's `kyaml/yaml/merge2` and `kyaml/yaml/walk` do it. Unlike them, it leaves
//! alone what the patch does not mention.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::builtin::{Builtin, FieldSchema, Fields};
use super::resource::Quoted;
use crate::renderers::manifests::scalar_text;
use crate::yaml::child_pointer;

const DIRECTIVE: &str = "$patch";

/// The value of a `$patch` key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Directive {
    Merge,
    Replace,
    Delete,
}

/// Why a patch does not apply. It quotes no value, which may be a Secret's.
pub struct Mismatch {
    /// In the patch.
    pub pointer: String,
    pub cause: String,
}

/// The values of an item's merge keys. An absent one is empty.
type ItemKey = Vec<String>;

/// Null stands for what is absent or deleted, here and in the functions below.
pub fn merge(object: &Value, patch: &Value, quoted: &Quoted, builtin: &Builtin) -> Result<Value, Mismatch> {
    Merger { builtin, quoted }.map(object, patch, None, "")
}

/// Applies one strategic merge patch.
struct Merger<'b> {
    builtin: &'b Builtin,
    quoted: &'b Quoted,
}

impl<'b> Merger<'b> {
    fn field(
        &self,
        old: &Value,
        patch: &Value,
        schema: Option<&'b FieldSchema>,
        pointer: &str,
    ) -> Result<Value, Mismatch> {
        if patch.is_null() {
            return Ok(Value::Null);
        }
        if !old.is_null() && shape(old) != shape(patch) {
            let cause = format!("the patch has {} where the object has {}", shape(patch), shape(old));
            return Err(Mismatch { pointer: pointer.to_owned(), cause });
        }
        let fields = schema.and_then(|schema| self.builtin.fields_of(schema));
        match (patch, schema.and_then(|schema| schema.merge_keys.as_ref())) {
            (Value::Object(_), _) => self.map(old, patch, fields, pointer),
            (Value::Array(items), Some(keys)) => self.list(old, items, keys, fields, pointer),
            _ => Ok(patch.clone()),
        }
    }

    fn map(
        &self,
        old: &Value,
        patch: &Value,
        fields: Option<&'b Fields>,
        pointer: &str,
    ) -> Result<Value, Mismatch> {
        // This also finds a built-in object that a custom resource holds.
        let fields = fields.or(self.builtin.fields_of_object(old)).or(self.builtin.fields_of_object(patch));
        let mut merged = match directive(patch, pointer)? {
            Directive::Delete => return Ok(Value::Null),
            Directive::Replace => Map::new(),
            Directive::Merge => old.as_object().cloned().unwrap_or_default(),
        };
        for (key, change) in patch.as_object().into_iter().flatten() {
            if key == DIRECTIVE {
                continue;
            }
            let schema = fields.and_then(|fields| fields.get(key));
            let before = merged.get(key).unwrap_or(&Value::Null);
            // A value that replaces a quoted one gets its quotes, and so is a string.
            if let Some(text) = scalar_text(change)
                && before.as_str().is_some_and(|before| self.quoted.has(key, before))
            {
                merged.insert(key.clone(), text.into());
                continue;
            }
            match self.field(before, change, schema, &child_pointer(pointer, key))? {
                Value::Null => merged.shift_remove(key),
                value => merged.insert(key.clone(), value),
            };
        }
        Ok(Value::Object(merged))
    }

    fn list(
        &self,
        old: &Value,
        patch: &[Value],
        keys: &[String],
        fields: Option<&'b Fields>,
        pointer: &str,
    ) -> Result<Value, Mismatch> {
        let mut old = old.as_array().cloned().unwrap_or_default();
        let mut changes = Vec::new();
        for (index, item) in patch.iter().enumerate() {
            let pointer = format!("{pointer}/{index}");
            if is_list_directive(item) {
                match directive(item, &pointer)? {
                    Directive::Delete => return Ok(Value::Null),
                    Directive::Replace => old.clear(),
                    Directive::Merge => {}
                }
                continue;
            }
            // Kustomize answers an item without its key by dropping the object's own items.
            let cause = match keys.first() {
                Some(key) if text_at(item, key).is_empty() => {
                    format!("the item lacks `{key}`, its merge key")
                }
                None if scalar_text(item).is_none() => "the item must be a scalar".to_owned(),
                _ => {
                    changes.push((pointer, item));
                    continue;
                }
            };
            return Err(Mismatch { pointer, cause });
        }
        if keys.is_empty() {
            return Ok(union(changes.into_iter().map(|(_, item)| item).chain(&old)));
        }
        self.keyed_items(old, &changes, keys, fields)
    }

    /// The patch's items come first, and then the object's others.
    fn keyed_items(
        &self,
        mut old: Vec<Value>,
        changes: &[(String, &Value)],
        keys: &[String],
        fields: Option<&'b Fields>,
    ) -> Result<Value, Mismatch> {
        let all_items = Vec::from_iter(changes.iter().map(|(_, item)| *item).chain(&old));
        // A second key, such as a port's protocol, counts only if some item has it.
        let mut keys = keys.to_vec();
        keys.retain(|key| all_items.iter().any(|item| !text_at(item, key).is_empty()));
        let mut merged = Vec::new();
        for item_key in item_keys(&all_items, &keys) {
            let Some((pointer, change)) = changes.iter().find(|(_, item)| has_key(item, &keys, &item_key))
            else {
                merged.extend(old.iter().find(|item| has_key(item, &keys, &item_key)).cloned());
                continue;
            };
            let position = old.iter().position(|item| has_key(item, &keys, &item_key));
            let before = position.map_or(&Value::Null, |position| &old[position]);
            let item = self.map(before, change, fields, pointer)?;
            if item.is_null() {
                // An item that lacks a key which others have is out of Kustomize's reach.
                old.retain(|item| {
                    !has_key(item, &keys, &item_key) || key_of(item, &keys).contains(&String::new())
                });
                continue;
            }
            // Kustomize lays the object's items over the merged ones last, which undoes an item's replacement.
            if let Some(position) = position
                && directive(change, pointer)? == Directive::Merge
            {
                old[position] = item.clone();
            }
            merged.push(item);
        }
        for item in old {
            lay_over(&mut merged, item, &keys);
        }
        Ok(Value::Array(merged))
    }
}

fn shape(value: &Value) -> &'static str {
    match value {
        Value::Object(_) => "a map",
        Value::Array(_) => "a list",
        _ => "a scalar",
    }
}

fn directive(map: &Value, pointer: &str) -> Result<Directive, Mismatch> {
    let Some(written) = map.get(DIRECTIVE) else { return Ok(Directive::Merge) };
    match written.as_str() {
        Some("merge") => Ok(Directive::Merge),
        Some("replace") => Ok(Directive::Replace),
        Some("delete") => Ok(Directive::Delete),
        _ => Err(Mismatch {
            pointer: child_pointer(pointer, DIRECTIVE),
            cause: "`$patch` must be merge, replace or delete".to_owned(),
        }),
    }
}

/// An item that holds nothing but `$patch` speaks of its whole list.
fn is_list_directive(item: &Value) -> bool {
    item.as_object().is_some_and(|map| map.len() == 1 && map.contains_key(DIRECTIVE))
}

fn union<'v>(scalars: impl Iterator<Item = &'v Value>) -> Value {
    let distinct: IndexSet<&Value> = scalars.collect();
    distinct.into_iter().cloned().collect()
}

fn text_at(item: &Value, key: &str) -> String {
    scalar_text(&item[key]).unwrap_or_default()
}

fn key_of(item: &Value, keys: &[String]) -> ItemKey {
    keys.iter().map(|key| text_at(item, key)).collect()
}

/// An empty part of `item_key` matches anything.
fn has_key(item: &Value, keys: &[String], item_key: &[String]) -> bool {
    keys.iter().zip(item_key).all(|(key, part)| part.is_empty() || text_at(item, key) == *part)
}

/// Each once. An item that lacks the second key takes it from one that has the same first.
fn item_keys(items: &[&Value], keys: &[String]) -> IndexSet<ItemKey> {
    let written = Vec::from_iter(items.iter().map(|item| key_of(item, keys)));
    let mut distinct = IndexSet::new();
    for item_key in written.iter().filter(|item_key| item_key.first().is_some_and(|first| !first.is_empty()))
    {
        if is_complete(item_key) {
            distinct.insert(item_key.clone());
            continue;
        }
        let completed = written.iter().find(|other| is_complete(other) && other[0] == item_key[0]);
        distinct.insert(completed.unwrap_or(item_key).clone());
    }
    distinct
}

fn is_complete(item_key: &ItemKey) -> bool {
    !item_key.iter().any(String::is_empty)
}

/// With one merge key the item takes the place of its like, and with two it goes to the end.
fn lay_over(merged: &mut Vec<Value>, item: Value, keys: &[String]) {
    let item_key = key_of(&item, keys);
    if item_key.first().is_none_or(String::is_empty) {
        merged.push(item);
    } else if keys.len() > 1 {
        merged.retain(|other| !has_key(other, keys, &item_key));
        merged.push(item);
    } else if let Some(like) = merged.iter_mut().find(|other| has_key(other, keys, &item_key)) {
        *like = item;
    } else {
        merged.push(item);
    }
}
