//! A written patch whose test fails stops the release, so it must fit each render that Flux may make.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::api::schema::is_built_in_group;
use crate::renderers::helm::Release;
use crate::renderers::manifests;
use crate::system::folder;

/// A helper may take the API as its argument, so in a chart that asks at all, any name of one may be meant.
static API: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#""(([a-z0-9-]+(?:\.[a-z0-9-]+)+)/v[0-9][a-z0-9]*(?:/[A-Za-z]+)?)""#).ok());

/// The other renders of a release, each with the words that tell it from the first.
pub fn of(release: &Release) -> Vec<(String, Release)> {
    let mut variants = vec![("on an upgrade".to_owned(), Release { is_upgrade: true, ..release.clone() })];
    if !release.common_metadata.is_null() {
        let patched = Release { common_metadata: Value::Null, ..release.clone() };
        variants.push(("before its commonMetadata is added".to_owned(), patched));
    }
    // The user has said what the cluster has.
    if !release.api_versions.is_empty() {
        return variants;
    }
    let asked = apis_asked_about(&release.chart);
    for api in &asked {
        let with_api = Release { api_versions: vec![api.clone()], ..release.clone() };
        variants.push((format!("in a cluster with the API {api}"), with_api));
    }
    if asked.len() > 1 {
        let with_all = Release { api_versions: Vec::from_iter(asked), ..release.clone() };
        variants.push(("in a cluster with all the APIs that its chart asks about".to_owned(), with_all));
    }
    variants
}

/// Without the built-in ones, which the version of Kubernetes settles.
fn apis_asked_about(chart: &Path) -> BTreeSet<String> {
    let (mut named, mut asks) = (BTreeSet::new(), false);
    let Some(pattern) = API.as_ref() else { return named };
    for file in folder::list(chart).unwrap_or_default().files {
        if !file.iter().any(|step| step == "templates") && !file.ends_with("values.yaml") {
            continue;
        }
        let bytes = manifests::bytes(&file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        asks |= text.contains(".APIVersions");
        for api in pattern.captures_iter(&text) {
            if !is_built_in_group(&api[2]) {
                named.insert(api[1].to_owned());
            }
        }
    }
    if asks { named } else { BTreeSet::new() }
}
