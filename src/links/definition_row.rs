//! The `definition` of a reference row: a name that objects of a third kind define, as a
//! DestinationRule does the subset of a Service.

use serde::Deserialize;

use super::when::When;
use crate::kube::{Object, Pointer};
use crate::yaml::one_or_many;

/// Where such a name is written, and where it is defined.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct DefinitionRow {
    pub at: Pointer,
    /// What one is called in messages.
    pub noun: String,
    pub group: String,
    #[serde(deserialize_with = "one_or_many")]
    pub kind: Vec<String>,
    /// The list of definitions in such an object. Each has a `name`.
    pub list: Pointer,
    /// Only the objects that refer to the row's target count.
    #[serde(default)]
    pub same_target: bool,
    /// The definitions that apply if no name is written.
    pub default_when: Option<When>,
    #[serde(default)]
    pub silent: bool,
}

impl DefinitionRow {
    pub fn is_given_by(&self, object: &Object<'_>) -> bool {
        self.kind.iter().any(|kind| kind == object.kind_name) && self.group == object.group()
    }
}
