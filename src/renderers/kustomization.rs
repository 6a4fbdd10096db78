//! What a controller changes in a kustomization before it builds it.

use serde_json::{Map, Value};

use super::manifests::items;
use super::values;

/// Their items are told apart by `name`.
const NAMED_LISTS: [&str; 2] = ["images", "replicas"];

/// A text replaces the kustomization's own, a map is merged into it, and a list is added to it.
pub fn edit(kustomization: &mut Map<String, Value>, edits: &Value) {
    for (key, edit) in edits.as_object().into_iter().flatten().filter(|(_, edit)| !is_blank(edit)) {
        // Kustomize takes a key in any case.
        let written =
            kustomization.keys().find(|written| written.eq_ignore_ascii_case(key)).unwrap_or(key).clone();
        let place = kustomization.entry(written).or_insert(Value::Null);
        if !edit.is_array() {
            values::merge(place, edit);
            continue;
        }
        let mut list = Vec::from_iter(items(place).cloned());
        for item in items(edit) {
            add_item(&mut list, item, NAMED_LISTS.contains(&key.as_str()));
        }
        *place = list.into();
    }
}

pub fn has_edits(edits: &Value) -> bool {
    edits.as_object().is_some_and(|edits| !edits.values().all(is_blank))
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

/// In a named item, a null takes a field away.
fn add_item(list: &mut Vec<Value>, item: &Value, is_named: bool) {
    if is_named {
        let place = list.iter().position(|listed| listed["name"] == item["name"]).unwrap_or(list.len());
        list.resize(list.len().max(place + 1), Value::Null);
        json_patch::merge(&mut list[place], item);
    } else if !item.is_string() || !list.contains(item) {
        list.push(item.clone());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn texts_replace_lists_grow_and_images_merge() {
        let mut kustomization = json!({
            "NamePrefix": "a-", "namespace": "own", "components": ["x"],
            "images": [{"name": "web", "newName": "mirror/web", "digest": "sha256:1"}],
        });
        let edits = json!({
            "namePrefix": "b-", "namespace": "", "components": ["x", "y"],
            "images": [{"name": "web", "newTag": "2", "digest": null}, {"name": "db", "newTag": "3"}],
        });
        super::edit(kustomization.as_object_mut().unwrap(), &edits);
        let images =
            json!([{"name": "web", "newName": "mirror/web", "newTag": "2"}, {"name": "db", "newTag": "3"}]);
        assert_eq!(
            kustomization,
            json!({"NamePrefix": "b-", "namespace": "own", "components": ["x", "y"], "images": images})
        );
    }
}
