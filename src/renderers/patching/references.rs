//! When a patch renames an object, Kustomize makes the references that it knows follow.

use serde_json::Value;

use super::builtin::Builtin;
use super::resource::Resource;
use crate::kube::{Identity, split_api_version};
use crate::yaml::steps;

/// An object's identity before and after a patch.
struct Rename<'b> {
    builtin: &'b Builtin,
    old: Identity,
    new: Identity,
    /// Where the patch is written.
    place: String,
}

pub fn follow_renames(resources: &mut [Resource<'_>], builtin: &Builtin) {
    let mut renames = Vec::new();
    for resource in resources.iter().filter(|resource| !resource.is_deleted) {
        for old in &resource.former {
            let (new, place) = (resource.identity.clone(), resource.changed_by.clone().unwrap_or_default());
            renames.push(Rename { builtin, old: old.clone(), new, place });
        }
    }
    if renames.is_empty() {
        return;
    }
    for referrer in resources.iter_mut().filter(|resource| !resource.is_deleted) {
        // Each rename looks at the names as they were, so that two objects can swap theirs.
        let before = referrer.value.to_json();
        let mut after = before.clone();
        for rename in &renames {
            for path in builtin.name_references(&rename.old.kind, &referrer.identity.kind) {
                let path = format!("/{path}");
                let keys = Vec::from_iter(steps(&path).map(String::from));
                rename.follow(&before, &mut after, &keys, builtin.namespace(&referrer.identity));
            }
            referrer.set(&after, &rename.place);
        }
    }
}

impl Rename<'_> {
    /// `namespace` is the referrer's. A cluster-wide one reaches into any.
    fn follow(&self, before: &Value, after: &mut Value, keys: &[String], namespace: Option<&str>) {
        match (before, keys) {
            (Value::Array(items), _) => {
                for (index, item) in items.iter().enumerate() {
                    self.follow(item, &mut after[index], keys, namespace);
                }
            }
            (Value::Object(_), [] | [_]) if self.names_another_kind(before) => {}
            (Value::Object(map), [key, rest @ ..]) => {
                if let Some(child) = map.get(key) {
                    self.follow(child, &mut after[key], rest, namespace);
                }
            }
            (Value::Object(_), []) => self.follow_name_and_namespace(before, after, namespace),
            (Value::String(name), []) if *name == self.old.name && self.is_reached_from(namespace) => {
                *after = self.new.name.as_str().into();
            }
            _ => {}
        }
    }

    /// As a binding's `roleRef` and subjects can.
    fn names_another_kind(&self, reference: &Value) -> bool {
        if !reference["name"].is_string() {
            return false;
        }
        let group = split_api_version(&self.old.api_version).0;
        reference["kind"].as_str().is_some_and(|kind| kind != self.old.kind)
            || reference["apiGroup"].as_str().is_some_and(|stated| !stated.is_empty() && stated != group)
    }

    fn follow_name_and_namespace(&self, before: &Value, after: &mut Value, namespace: Option<&str>) {
        let is_meant = match before["namespace"].as_str() {
            Some(stated) => {
                [&self.old, &self.new].iter().any(|identity| self.builtin.namespace(identity) == Some(stated))
            }
            None => self.is_reached_from(namespace),
        };
        if !is_meant || before["name"] != self.old.name.as_str() {
            return;
        }
        after["name"] = self.new.name.as_str().into();
        if let Some(namespace) = &self.new.namespace {
            after["namespace"] = namespace.as_str().into();
        }
    }

    fn is_reached_from(&self, namespace: Option<&str>) -> bool {
        let home = self.builtin.namespace(&self.new);
        home.is_none() || namespace.is_none() || home == namespace
    }
}
