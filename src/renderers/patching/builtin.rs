//! What Kustomize knows of kinds, from `policies/kustomize/builtin.yaml`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::kube::Identity;

type ByName<T> = BTreeMap<String, T>;

/// The fields of a type that lead to a merged list.
pub type Fields = ByName<FieldSchema>;

/// The merge keys, scopes and name references that Kustomize has built in.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Builtin {
    kinds: ByName<ByName<String>>,
    types: ByName<Fields>,
    cluster_scoped: ByName<Vec<String>>,
    name_references: ByName<ByName<Vec<String>>>,
}

/// What a strategic merge needs to know of one field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FieldSchema {
    /// Of the field, or of its items.
    #[serde(rename = "type")]
    type_name: Option<String>,
    /// `None` unless it is a merged list.
    pub merge_keys: Option<Vec<String>>,
}

impl Builtin {
    pub fn load() -> Result<Self> {
        Ok(serde_yaml::from_str(include_str!("../../../policies/kustomize/builtin.yaml"))?)
    }

    pub fn fields_of_object(&self, object: &Value) -> Option<&Fields> {
        let kinds = self.kinds.get(object["apiVersion"].as_str()?)?;
        self.types.get(kinds.get(object["kind"].as_str()?)?)
    }

    pub fn fields_of(&self, field: &FieldSchema) -> Option<&Fields> {
        self.types.get(field.type_name.as_ref()?)
    }

    /// `None` for a cluster-wide object. Kustomize does not know the release's namespace, and takes `default`.
    pub fn namespace<'i>(&self, object: &'i Identity) -> Option<&'i str> {
        if self.cluster_scoped.get(&object.api_version).is_some_and(|kinds| kinds.contains(&object.kind)) {
            return None;
        }
        Some(object.namespace.as_deref().unwrap_or("default"))
    }

    pub fn is_same(&self, one: &Identity, other: &Identity) -> bool {
        one.name == other.name
            && one.kind == other.kind
            && one.api_version == other.api_version
            && self.namespace(one) == self.namespace(other)
    }

    /// The fields of a `referrer` that name an object of the kind `target`, as keys parted by slashes.
    pub fn name_references(&self, target: &str, referrer: &str) -> &[String] {
        match self.name_references.get(target).and_then(|referrers| referrers.get(referrer)) {
            Some(paths) => paths,
            None => &[],
        }
    }
}
