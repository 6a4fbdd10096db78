//! What an edit of a field puts at stake: the rows of `policies/api/fields.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::kube::Object;

/// What a wrong edit would harm, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stakes {
    Scrape,
    Pod,
    Traffic,
    Credentials,
    Privilege,
    Upgrade,
}

/// What is at stake in editing some fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FieldRow {
    /// Without these, every kind.
    #[serde(default)]
    kinds: Vec<String>,
    pub at: Vec<String>,
    pub stakes: Option<Stakes>,
    /// Without the field, or a part of it, more is admitted, allowed or selected.
    #[serde(default)]
    pub absent_means_all: bool,
    /// An empty one picks everything, where in an older API version it picked nothing.
    #[serde(default)]
    pub empty_means_all: bool,
    /// People write its digits in octal, and the API takes a decimal number.
    #[serde(default)]
    pub octal: bool,
    /// A controller writes it, so that what a chart puts there may be a placeholder.
    #[serde(default)]
    pub injected: bool,
}

static ROWS: LazyLock<Vec<FieldRow>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/fields.json"))).unwrap_or_default()
});

impl FieldRow {
    pub fn of_kind(object: &Object<'_>) -> impl Iterator<Item = &'static Self> {
        ROWS.iter()
            .filter(|row| row.kinds.is_empty() || row.kinds.iter().any(|kind| kind == object.kind_name))
    }

    /// The rows that hold for the field at a JSON Pointer.
    pub fn of_field(object: &Object<'_>, pointer: &str) -> Vec<&'static Self> {
        let steps: Vec<&str> = pointer.split('/').skip(1).collect();
        Self::of_kind(object).filter(|row| row.at.iter().any(|path| leads_through(&steps, path))).collect()
    }
}

fn leads_through(steps: &[&str], path: &str) -> bool {
    match path.strip_prefix('/') {
        Some(from_root) => starts_with(steps, from_root),
        None => (0..steps.len()).any(|skipped| starts_with(&steps[skipped..], path)),
    }
}

fn starts_with(steps: &[&str], path: &str) -> bool {
    let mut steps = steps.iter();
    path.split('/').all(|wanted| steps.next().is_some_and(|step| wanted == "*" || wanted == *step))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::yaml::Data;

    fn means_all(kind: &str, pointer: &str) -> bool {
        let value = Data::from(&json!({"kind": kind}));
        FieldRow::of_field(&Object::bare(&value), pointer).iter().any(|row| row.absent_means_all)
    }

    #[test]
    fn a_row_holds_below_its_path_for_its_kinds_alone() {
        assert!(means_all("Role", "/rules/0/resourceNames"));
        assert!(means_all("Service", "/spec/loadBalancerSourceRanges"));
        assert!(means_all("CronJob", "/spec/jobTemplate/spec/template/spec/volumes/2/secret/items"));
        assert!(!means_all("Service", "/spec"));
        assert!(!means_all("Role", "/metadata/labels"));
        assert!(!means_all("ConfigMap", "/rules/0"));
    }
}
