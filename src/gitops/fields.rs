//! The fields of a HelmRelease, Kustomization or Application that may change its render, and that we do not follow.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

/// What we know of the `spec` of one kind.
#[derive(Deserialize)]
struct Row {
    kind: String,
    spec: Fields,
}

/// The keys of one map. Any that is not listed may change the render in a way that we do not follow.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Fields {
    /// We follow these.
    read: Vec<String>,
    /// These cannot change the render.
    inert: Vec<String>,
    within: BTreeMap<String, Fields>,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/gitops.json"))).unwrap_or_default()
});

/// Each as its keys, joined by dots.
pub fn not_followed(object: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for row in ROWS.iter().filter(|row| object["kind"] == row.kind) {
        row.spec.add_others(&object["spec"], "spec", &mut found);
    }
    found.dedup();
    found
}

/// To Go, such a field is as good as absent.
pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Object(map) => map.values().all(is_zero),
        Value::Array(items) => items.is_empty(),
        other => other.is_null() || other == false || other == "",
    }
}

impl Fields {
    fn add_others(&self, value: &Value, path: &str, found: &mut Vec<String>) {
        for item in value.as_array().into_iter().flatten() {
            self.add_others(item, path, found);
        }
        for (key, value) in value.as_object().into_iter().flatten() {
            if let Some(fields) = self.within.get(key) {
                fields.add_others(value, &format!("{path}.{key}"), found);
            } else if !self.read.contains(key) && !self.inert.contains(key) && !is_zero(value) {
                found.push(format!("{path}.{key}"));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::not_followed;

    #[test]
    fn a_field_that_no_row_has_is_named_unless_it_is_off() {
        let sources = json!([{"path": "a"}, {"kustomize": {"version": "v4", "namePrefix": "a-"}}]);
        let application = json!({"kind": "Application", "spec": {"sources": sources, "info": [1]}});
        assert_eq!(not_followed(&application), ["spec.sources.kustomize.version"]);
        for (is_on, expected) in [(true, vec!["spec.upgrade.preserveValues"]), (false, vec![])] {
            let release = json!({"kind": "HelmRelease", "spec": {"upgrade": {"preserveValues": is_on}}});
            assert_eq!(not_followed(&release), expected);
        }
        let kustomization = json!({"kind": "Kustomization", "spec": {"wait": true, "patchesJson6902": [{}]}});
        assert_eq!(not_followed(&kustomization), ["spec.patchesJson6902"]);
    }
}
