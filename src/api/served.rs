//! The stable kinds that a version of Kubernetes serves: the schema table, less the rows of `policies/api/added.yaml`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use semver::Version;
use serde::Deserialize;

use super::schema;

/// The kinds that one version of Kubernetes added.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Addition {
    added_in: String,
    kinds: Vec<String>,
}

static ADDITIONS: LazyLock<Vec<Addition>> = LazyLock::new(|| {
    serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/added.json"))).unwrap_or_default()
});

fn minor_version(text: &str) -> Option<Version> {
    let mut numbers = text.trim_start_matches('v').split(['.', '-', '+']);
    Some(Version::new(numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?, 0))
}

/// Each as `apiVersion/Kind`. With no version, they are those of the schema table.
fn kinds(kubernetes: Option<&str>) -> Vec<&'static str> {
    let mut kinds = Vec::from_iter(schema::kinds());
    let Some(version) = kubernetes.and_then(minor_version) else { return kinds };
    for row in ADDITIONS.iter() {
        if minor_version(&row.added_in).is_some_and(|added| added > version) {
            kinds.retain(|kind| !row.kinds.iter().any(|added| added == kind));
        }
    }
    kinds
}

/// Those kinds and their API versions, as a chart may ask for either.
pub fn apis(kubernetes: Option<&str>) -> Vec<&'static str> {
    let mut apis = kinds(kubernetes);
    let versions = apis.iter().filter_map(|kind| Some(kind.rsplit_once('/')?.0));
    apis.extend(BTreeSet::from_iter(versions));
    apis
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_finds_the_api_of_the_aggregator() {
        assert!(apis(None).contains(&"apiregistration.k8s.io/v1"));
    }

    #[test]
    fn a_kind_is_served_from_the_version_that_added_it() {
        assert!(!ADDITIONS.is_empty());
        for row in ADDITIONS.iter() {
            let before = format!("v1.{}.9", minor_version(&row.added_in).unwrap().minor - 1);
            for kind in &row.kinds {
                assert!(kinds(Some(&row.added_in)).contains(&kind.as_str()), "{kind}");
                assert!(!kinds(Some(&before)).contains(&kind.as_str()), "{kind}");
            }
        }
    }
}
