//! JSON Patch, with the liberties that Kustomize's library takes with RFC 6902.

use json_patch::PatchOperation;
use serde_json::{Value, json};

use crate::renderers::manifests::scalar_text;

const OPERATIONS: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];
/// Each `copy` can double an object, so a short patch could fill the memory.
const MOST_COPIED_BYTES: usize = 8 << 20;
/// The same holds for its depth, and the stack.
const MOST_LEVELS: usize = 200;
const ANNOTATIONS: &str = "/metadata/annotations";
/// Kustomize tracks the items of a `ResourceList` by annotations that start so.
const TRACKING_ANNOTATIONS: [&str; 4] = [
    "internal.config.kubernetes.io/",
    "config.kubernetes.io/path",
    "config.kubernetes.io/index",
    "config.k8s.io/id",
];

/// One operation of a JSON 6902 patch.
pub struct Operation {
    /// Where it is written.
    pub place: String,
    op: String,
    path: String,
    from: Option<String>,
    value: Value,
}

impl Operation {
    pub fn read(written: &Value, place: String) -> Result<Self, String> {
        let Some(op) = written["op"].as_str().filter(|op| OPERATIONS.contains(op)) else {
            return Err(format!("{place}: `op` must be one of {}", OPERATIONS.join(", ")));
        };
        let from = if op == "move" || op == "copy" {
            Some(Self::read_pointer(written, "from", &place)?)
        } else {
            None
        };
        let path = Self::read_pointer(written, "path", &place)?;
        Ok(Self { op: op.to_owned(), path, from, value: written["value"].clone(), place })
    }

    fn read_pointer(written: &Value, key: &str, place: &str) -> Result<String, String> {
        match written[key].as_str() {
            Some(pointer) if pointer.is_empty() || pointer.starts_with('/') => Ok(pointer.to_owned()),
            _ => Err(format!("{place}: `{key}` must be a JSON Pointer, such as /spec/replicas")),
        }
    }

    /// The error quotes no value, which may be a Secret's.
    fn apply(&self, object: &mut Value, copied_bytes: &mut usize) -> Result<(), String> {
        let value = match &self.from {
            Some(from) => {
                let from = with_index_from_start(object, from, 0);
                let value = value_at(object, &from).ok_or_else(|| absent(&from))?.clone();
                if self.op == "move" {
                    perform(object, "remove", &from, Value::Null)?;
                } else {
                    *copied_bytes += value.to_string().len();
                }
                value
            }
            None => self.value.clone(),
        };
        if *copied_bytes > MOST_COPIED_BYTES {
            return Err(format!("the patches copy more than {} MiB", MOST_COPIED_BYTES >> 20));
        }
        if self.path.matches('/').count() + levels(&value) > MOST_LEVELS {
            return Err(format!("the object would be nested deeper than {MOST_LEVELS} levels"));
        }
        let inserts = matches!(self.op.as_str(), "add" | "move" | "copy");
        let path = with_index_from_start(object, &self.path, usize::from(inserts));
        match self.op.as_str() {
            "test" if value_at(object, &path) == Some(&value) => Ok(()),
            "test" => Err(format!("the test of {path} does not hold")),
            "remove" => perform(object, "remove", &path, value),
            // To replace a key that is absent adds it.
            "replace" if !parent(object, &path).is_some_and(Value::is_object) => {
                perform(object, "replace", &path, value)
            }
            _ => perform(object, "add", &path, value),
        }
    }
}

/// On failure, gives the operation that failed and the cause.
pub fn apply<'o>(
    object: &Value,
    operations: &'o [Operation],
    copied_bytes: &mut usize,
) -> Result<Value, (&'o Operation, String)> {
    let mut patched = object.clone();
    // Kustomize keeps notes of its own in each object's annotations, so a patch always finds that map.
    if let Some(metadata) = patched.get_mut("metadata").and_then(Value::as_object_mut)
        && metadata.get("annotations").is_none_or(Value::is_null)
    {
        metadata.insert("annotations".to_owned(), json!({}));
    }
    for operation in operations {
        operation.apply(&mut patched, copied_bytes).map_err(|cause| (operation, cause))?;
    }
    settle_annotations(object, &mut patched);
    Ok(patched)
}

/// Kustomize makes each a string, puts its own back, and drops an empty map.
fn settle_annotations(before: &Value, patched: &mut Value) {
    let old = before.pointer(ANNOTATIONS);
    let Some(metadata) = patched.get_mut("metadata").and_then(Value::as_object_mut) else { return };
    let mut annotations = metadata.get("annotations").and_then(Value::as_object).cloned().unwrap_or_default();
    for (key, value) in &mut annotations {
        if old.and_then(|old| old.get(key)) != Some(value) {
            *value = scalar_text(value).unwrap_or_else(|| value.to_string()).into();
        }
    }
    for (key, value) in old.and_then(Value::as_object).into_iter().flatten() {
        if TRACKING_ANNOTATIONS.iter().any(|start| key.starts_with(start)) {
            annotations.insert(key.clone(), value.clone());
        }
    }
    match old {
        _ if !annotations.is_empty() => metadata.insert("annotations".to_owned(), annotations.into()),
        Some(blank) if blank.is_null() || *blank == json!({}) => {
            metadata.insert("annotations".to_owned(), blank.clone())
        }
        _ => metadata.shift_remove("annotations"),
    };
}

fn perform(object: &mut Value, op: &str, path: &str, value: Value) -> Result<(), String> {
    let operation: PatchOperation =
        serde_json::from_value(json!({"op": op, "path": path, "value": value}))
            .map_err(|_| format!("{path} is no JSON Pointer; write `~` as `~0`, and `/` in a key as `~1`"))?;
    if json_patch::patch_unsafe(object, &[operation]).is_ok() {
        return Ok(());
    }
    match path.rsplit_once('/') {
        Some((above, _)) if parent(object, path).is_none() => {
            Err(format!("it has no map or list at {above}"))
        }
        _ => Err(absent(path)),
    }
}

fn absent(path: &str) -> String {
    format!("it has no {path}")
}

fn parent<'v>(object: &'v Value, path: &str) -> Option<&'v Value> {
    object.pointer(path.rsplit_once('/')?.0).filter(|parent| parent.is_object() || parent.is_array())
}

/// A key that a map lacks reads as null.
fn value_at<'v>(object: &'v Value, path: &str) -> Option<&'v Value> {
    match object.pointer(path) {
        None if parent(object, path)?.is_object() => Some(&Value::Null),
        found => found,
    }
}

/// A negative index counts from the end of its list, which is `growth` items longer for the last step.
fn with_index_from_start(object: &Value, path: &str, growth: usize) -> String {
    let mut resolved = String::new();
    let mut steps = path.split('/').skip(1).peekable();
    while let Some(step) = steps.next() {
        let mut step = step.to_owned();
        if let Some(from_end) = step.strip_prefix('-').and_then(|digits| digits.parse::<usize>().ok())
            && let Some(Value::Array(items)) = object.pointer(&resolved)
            && let Some(index) =
                (items.len() + if steps.peek().is_none() { growth } else { 0 }).checked_sub(from_end)
        {
            step = index.to_string();
        }
        resolved = format!("{resolved}/{step}");
    }
    resolved
}

fn levels(value: &Value) -> usize {
    match value {
        Value::Object(map) => 1 + map.values().map(levels).max().unwrap_or(0),
        Value::Array(items) => 1 + items.iter().map(levels).max().unwrap_or(0),
        _ => 0,
    }
}
