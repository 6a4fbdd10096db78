//! A chart's values: reading them, and merging them as Helm does.

use std::path::Path;

use anyhow::{Result, bail};
use serde_json::{Map, Value};

use super::manifests;
use crate::system::folder;
use crate::yaml::{LineIndex, child_pointer};

pub type Key = Vec<String>;

pub fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.iter().for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value))
        }
        (base, over) => *base = over.clone(),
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

/// The file as it is shown, and the line of a key there, within one of its objects or in any document.
pub fn written_at(
    file: &Path,
    object: Option<usize>,
    above: &[&str],
    key: &[String],
) -> Option<(String, usize)> {
    let render = manifests::read(file).ok()?;
    let steps = above.iter().copied().chain(key.iter().map(String::as_str));
    let pointer = steps.fold(String::new(), |pointer, step| child_pointer(&pointer, step));
    let mut documents = match object {
        Some(object) if object < render.object_count() => render.home(object).0..render.home(object).0 + 1,
        _ => 0..render.document_count(),
    };
    let document = render
        .document(documents.rfind(|index| render.document(*index).value().pointer(&pointer).is_some())?);
    let (text, start) = (document.text(), document.tree().ok()?.locate(&pointer).start);
    // A map or list may start on a line below its key.
    let line_end = text[start..].find('\n').map_or(text.len(), |end| start + end);
    let is_the_key =
        |line: &str| line.contains(key[key.len() - 1].as_str()) && !line.trim_start().starts_with('#');
    let lines_above = text[..line_end].lines().rev().position(is_the_key).unwrap_or(0);
    Some((folder::shown(file), document.position(&LineIndex::new(text), start).0.saturating_sub(lines_above)))
}

/// Every value that maps lead to, with its key. `--set` would replace a list whole, so none is entered.
pub fn nodes(values: &Value) -> Vec<(Key, &Value)> {
    let below = values.as_object().into_iter().flatten().flat_map(|(name, child)| {
        let within = [(Key::new(), child)].into_iter().chain(nodes(child));
        within.map(move |(key, node)| ([vec![name.clone()], key].concat(), node))
    });
    below.collect()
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
