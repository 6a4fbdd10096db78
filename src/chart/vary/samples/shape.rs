//! Whether a value is empty, and whether a sample fits it.

use serde_json::Value;

/// As a template's `if` sees it, but for `false` and 0, which are values of their own.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Object(map) => map.is_empty(),
        Value::Array(items) => items.is_empty(),
        other => other == "",
    }
}

pub fn has_shape(default: &Value, sample: &Value) -> bool {
    !is_empty(sample)
        && (default.is_null() || std::mem::discriminant(default) == std::mem::discriminant(sample))
}
