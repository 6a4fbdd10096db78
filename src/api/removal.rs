//! The API versions that Kubernetes has removed: the rows of `policies/api/removed.yaml`.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use serde_json::Value;

use super::schema::Schema;
use crate::kube::{Object, Pointer};
use crate::yaml::Data;

/// API versions of some kinds that one version of Kubernetes stopped serving, and their successor.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Removal {
    api_versions: Vec<String>,
    kinds: Vec<String>,
    pub removed_in: String,
    pub successor: Option<String>,
    /// The old version's defaults, where the successor has others.
    #[serde(default)]
    pub defaults: BTreeMap<Pointer, Value>,
    /// The fields that the successor lacks.
    #[serde(default)]
    pub drops: Vec<Pointer>,
    pub reshape: Option<Reshape>,
    /// What the successor does otherwise, and no default makes up for.
    pub risk: Option<String>,
    /// As in a CRD, where the successor's would not do.
    schema: Option<Value>,
    #[serde(skip)]
    schema_as_read: OnceLock<Data>,
    /// Why it cannot be moved without its author.
    pub by_hand: Option<String>,
}

/// The kinds whose fields must be rewritten for the successor.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reshape {
    Workload,
    Ingress,
    Budget,
}

static REMOVALS: LazyLock<Vec<Removal>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/removed.json"))).unwrap_or_default()
});

impl Removal {
    pub fn of(object: &Object<'_>) -> Option<&'static Self> {
        if !is_prerelease(object.api_version) {
            return None;
        }
        REMOVALS.iter().find(|row| {
            row.api_versions.iter().any(|version| version == object.api_version)
                && row.kinds.iter().any(|kind| kind == object.kind_name)
        })
    }

    /// Its own, or the successor's, which has its fields but for `drops`.
    pub fn schema(&'static self, kind: &str) -> Option<Schema<'static>> {
        match &self.schema {
            Some(schema) => Some(Schema::Custom(self.schema_as_read.get_or_init(|| schema.into()))),
            None => Schema::of_kind(self.successor.as_deref()?, kind),
        }
    }
}

fn is_prerelease(api_version: &str) -> bool {
    api_version.contains("beta") || api_version.contains("alpha")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::product::parse_version;

    #[test]
    fn every_row_has_a_version_and_a_served_successor_or_a_reason() {
        assert!(!REMOVALS.is_empty());
        for row in REMOVALS.iter() {
            assert!(
                parse_version(&row.removed_in).is_some()
                    && row.api_versions.iter().all(|version| is_prerelease(version))
            );
            match &row.successor {
                Some(successor) => assert!(
                    row.kinds.iter().all(|kind| Schema::of_kind(successor, kind).is_some()),
                    "{:?}",
                    row.kinds
                ),
                None => assert!(row.by_hand.is_some(), "{:?}", row.kinds),
            }
        }
    }
}
