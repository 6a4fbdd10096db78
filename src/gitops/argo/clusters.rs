//! The clusters that Argo CD knows, from the config and from the Secrets in the repository.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::template::normalized;
use crate::gitops::checkout::{SECRET_TYPE, is_cluster_secret};
use crate::gitops::fields::is_zero;
use crate::gitops::inventory::{ClusterView, Data};
use crate::gitops::layout::Cluster;
use crate::kube::{Labels, Object, Selector};
use crate::yaml;

const LOCAL_NAME: &str = "in-cluster";
const LOCAL_SERVER: &str = "https://kubernetes.default.svc";

/// The parameters of each cluster that a selector picks, in Go's style.
pub fn selected(selector: &Value, view: ClusterView<'_>) -> Result<Vec<Value>> {
    let mut known = known(view)?;
    if known.is_empty() && !is_zero(selector) {
        bail!("it selects clusters, and none is known; list them under `clusters` in .kubemend.yaml");
    }
    if is_zero(selector) && known.iter().all(|cluster| server(cluster) != LOCAL_SERVER) {
        known.push(Cluster { name: LOCAL_NAME.to_owned(), ..Cluster::default() });
    }
    known.retain(|cluster| selects(selector, &json!(cluster.labels)));
    Ok(known.iter().map(parameters).collect())
}

pub fn selects(selector: &Value, labels: &Value) -> bool {
    if is_zero(selector) {
        return true;
    }
    let both = yaml::Data::from(&json!({"selector": selector, "labels": labels}));
    let both = Object::bare(&both);
    Selector::of(both.root().get("selector")).matches(&Labels::of(both.root().get("labels")))
}

/// The config beats a Secret of the same name.
fn known(view: ClusterView<'_>) -> Result<Vec<Cluster>> {
    let configured = &view.checkout.layout.clusters;
    let mut known = BTreeMap::new();
    for secret in view.all("Secret").filter(|secret| is_cluster_secret(secret)) {
        let Data::Plain(mut data) = Data::of(secret) else {
            if configured.is_empty() {
                bail!(
                    "a cluster's Secret is encrypted; list the clusters under `clusters` in .kubemend.yaml"
                );
            }
            continue;
        };
        let metadata = &secret["metadata"];
        let cluster = Cluster {
            name: data.remove("name").unwrap_or_default(),
            server: data.remove("server"),
            project: data.remove("project").unwrap_or_default(),
            labels: serde_json::from_value(metadata["labels"].clone()).unwrap_or_default(),
            annotations: serde_json::from_value(metadata["annotations"].clone()).unwrap_or_default(),
        };
        known.entry(cluster.name.clone()).or_insert(cluster);
    }
    for mut cluster in configured.iter().cloned() {
        cluster.labels.insert(SECRET_TYPE.to_owned(), "cluster".to_owned());
        known.insert(cluster.name.clone(), cluster);
    }
    Ok(known.into_values().collect())
}

/// Without a URL, the name will do to tell clusters apart.
fn server(cluster: &Cluster) -> &str {
    cluster.server.as_deref().unwrap_or(if cluster.name == LOCAL_NAME { LOCAL_SERVER } else { &cluster.name })
}

fn parameters(cluster: &Cluster) -> Value {
    json!({
        "name": cluster.name,
        "nameNormalized": normalized(&cluster.name),
        "server": server(cluster),
        "project": cluster.project,
        "metadata": {"labels": cluster.labels, "annotations": cluster.annotations},
    })
}
