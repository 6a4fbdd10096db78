//! A chart's values: reading them, and merging them as Helm does.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use super::manifests;
use crate::system::folder;
use crate::yaml::{LineIndex, child_pointer};

pub type Key = Vec<String>;

pub fn merge(base: &mut Value, over: &Value) {
    let (Value::Object(base_map), Value::Object(over_map)) = (&mut *base, over) else {
        *base = over.clone();
        return;
    };
    for (name, value) in over_map {
        merge(base_map.entry(name).or_insert(Value::Null), value);
    }
}

pub fn none() -> Value {
    Value::Object(Map::new())
}

/// Helm 3 and 4 read some files differently, so Helm gets the bytes, and `values` is our own reading.
#[derive(Debug, Clone)]
pub struct ValuesFile {
    pub bytes: Vec<u8>,
    pub values: Value,
}

impl ValuesFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = manifests::bytes(path)?;
        Ok(Self { values: of_bytes(&folder::shown(path), bytes.clone())?, bytes })
    }
}

pub fn read_values(path: &Path) -> Result<Value> {
    Ok(ValuesFile::read(path)?.values)
}

pub fn parse(name: &str, text: &str) -> Result<Value> {
    of_bytes(name, text.into())
}

fn of_bytes(name: &str, bytes: Vec<u8>) -> Result<Value> {
    let mut values = none();
    for document in manifests::documents(name, bytes)? {
        if !document.is_object() {
            bail!("{name}: values must be a map");
        }
        merge(&mut values, &document);
    }
    Ok(values)
}

/// The line of a value in a file, within one of its objects or in any document. `path` may have indices.
pub fn line_in(file: &Path, object: Option<usize>, path: &[String]) -> Option<usize> {
    let render = manifests::read(file).ok()?;
    let pointer = path.iter().fold(String::new(), |pointer, step| child_pointer(&pointer, step));
    let mut documents = match object {
        Some(object) if object < render.object_count() => render.home(object).0..render.home(object).0 + 1,
        _ => 0..render.document_count(),
    };
    let index = documents.rfind(|index| render.document(*index).value().pointer(&pointer).is_some())?;
    let document = render.document(index);
    let (text, start) = (document.text(), document.tree().ok()?.locate(&pointer).start);
    let line = document.position(&LineIndex::new(text), start).0;
    let name = path.last().filter(|step| step.parse::<usize>().is_err());
    // A map or list may start on a line below its key.
    let line_end = text[start..].find('\n').map_or(text.len(), |end| start + end);
    for (lines_above, above) in text[..line_end].lines().rev().enumerate() {
        if name.is_none_or(|name| above.contains(name.as_str())) && !above.trim_start().starts_with('#') {
            return Some(line.saturating_sub(lines_above));
        }
    }
    Some(line)
}

/// The scalars and lists among `given` that differ from the defaults.
pub fn overrides<'v>(given: &'v Value, defaults: &Value) -> Vec<(Key, &'v Value)> {
    let mut overrides = nodes(given);
    overrides.retain(|(key, value)| !value.is_object() && get(defaults, key) != *value);
    overrides
}

/// Every value that maps lead to, with its key. `--set` would replace a list whole, so none is entered.
pub fn nodes(values: &Value) -> Vec<(Key, &Value)> {
    let mut found = Vec::new();
    add_nodes(values, &[], &mut found);
    found
}

fn add_nodes<'v>(values: &'v Value, above: &[String], found: &mut Vec<(Key, &'v Value)>) {
    for (name, value) in values.as_object().into_iter().flatten() {
        let key = child(above, name);
        found.push((key.clone(), value));
        add_nodes(value, &key, found);
    }
}

/// Every scalar, in lists too.
pub fn scalars(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(map) => map.values().flat_map(scalars).collect(),
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Null => Vec::new(),
        scalar => vec![scalar],
    }
}

pub fn get<'v>(values: &'v Value, key: &[String]) -> &'v Value {
    key.iter().fold(values, |node, name| &node[name])
}

/// Also as null.
pub fn has(values: &Value, key: &[String]) -> bool {
    key.split_last().is_some_and(|(name, above)| get(values, above).get(name).is_some())
}

pub fn child(above: &[String], name: &str) -> Key {
    [above, &[name.to_owned()]].concat()
}
