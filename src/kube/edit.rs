//! JSON Patch operations on a field.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde_json::{Map, Value};

use super::{Field, ObjectId};
use crate::yaml::Data;

/// One JSON Patch operation on one object.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub object: ObjectId,
    pub operation: PatchOperation,
    /// It touches a Secret's values, so no report may show it.
    pub is_secret: bool,
}

impl Edit {
    pub fn path(&self) -> &str {
        self.operation.path().as_str()
    }

    /// What the operation writes.
    pub fn value(&self) -> Option<&Value> {
        match &self.operation {
            PatchOperation::Add(add) => Some(&add.value),
            PatchOperation::Replace(replace) => Some(&replace.value),
            _ => None,
        }
    }
}

/// Makes the edits of one object. `None` if one of them does not apply.
pub fn apply(object: &mut Data, edits: &[&Edit]) -> Option<()> {
    // Most edits replace a value, which needs no copy of the object as JSON.
    if edits.iter().all(|edit| matches!(edit.operation, PatchOperation::Replace(_))) {
        for edit in edits {
            *object.pointer_mut(edit.path())? = edit.value()?.into();
        }
        return Some(());
    }
    let mut value = object.to_json();
    let operations = Vec::from_iter(edits.iter().map(|edit| edit.operation.clone()));
    json_patch::patch_unsafe(&mut value, &operations).ok()?;
    *object = Data::from(&value);
    Some(())
}

/// These are for fields that are written; to create one, merge into its parent.
impl Field<'_> {
    pub fn replace(self, value: impl Into<Value>) -> Vec<Edit> {
        self.edit(PatchOperation::Replace(ReplaceOperation { path: self.path(), value: value.into() }))
    }

    pub fn remove(self) -> Vec<Edit> {
        self.edit(PatchOperation::Remove(RemoveOperation { path: self.path() }))
    }

    /// Makes this field hold `changes`, creating maps on the way. A null removes its key, as in a
    /// JSON Merge Patch.
    pub fn merge(self, changes: Value) -> Vec<Edit> {
        match changes {
            Value::Object(changes) if self.json().is_object() => {
                let mut edits = Vec::new();
                for (key, value) in changes {
                    edits.extend(match (self.get(&key), value) {
                        (child, Value::Null) if child.is_written() => child.remove(),
                        (_, Value::Null) => continue,
                        (child, value) if child.is_written() => child.merge(value),
                        (_, value) => self.add(&key, without_nulls(value)),
                    });
                }
                edits
            }
            same if *self.json() == same => Vec::new(),
            other => self.replace(without_nulls(other)),
        }
    }

    /// Appends to the list under `key`, creating it if need be.
    pub fn append(self, key: &str, items: Vec<Value>) -> Vec<Edit> {
        let list = self.get(key);
        if list.json().is_array() {
            return items.into_iter().flat_map(|item| list.add("-", without_nulls(item))).collect();
        }
        self.merge(Value::Object(Map::from_iter([(key.to_owned(), Value::Array(items))])))
    }

    fn add(self, step: &str, value: Value) -> Vec<Edit> {
        let mut path = self.path();
        path.push_back(step);
        self.edit(PatchOperation::Add(AddOperation { path, value }))
    }

    fn path(self) -> PointerBuf {
        PointerBuf::parse(self.place().pointer).unwrap_or_default()
    }

    fn edit(self, operation: PatchOperation) -> Vec<Edit> {
        // An absent field has its ancestor's path, which must not be overwritten.
        if !self.is_written() {
            return Vec::new();
        }
        let path = operation.path().as_str();
        let is_public = ["/metadata/", "/type", "/immutable"].iter().any(|start| path.starts_with(start))
            || path == "/metadata";
        let is_secret = self.object.kind_name == "Secret" && !is_public;
        vec![Edit { object: self.object.id, operation, is_secret }]
    }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(map) => {
            let kept = map.into_iter().filter(|(_, value)| !value.is_null());
            Value::Object(kept.map(|(key, value)| (key, without_nulls(value))).collect())
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        scalar => scalar,
    }
}
