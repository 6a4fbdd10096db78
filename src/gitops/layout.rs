//! What `.kubemend.yaml` says of a repository, where its objects do not.

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::system::folder::Exclusion;

/// The parts of the config that describe the repository.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub excluded: Exclusion,
    /// The local checkout of each git URL.
    pub sources: BTreeMap<String, PathBuf>,
    pub clusters: Vec<Cluster>,
    pub environments: BTreeMap<String, Environment>,
}

/// A cluster that Argo CD knows.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cluster {
    pub name: String,
    /// The URL of its API server.
    pub server: Option<String>,
    #[serde(default)]
    pub project: String,
    #[serde(default)]
    pub labels: BTreeMap<String, String>,
    #[serde(default)]
    pub annotations: BTreeMap<String, String>,
}

/// A chart that someone installs by hand. Its paths start at the top of the checkout.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Environment {
    pub chart: PathBuf,
    /// Values files. A later one beats an earlier.
    #[serde(default)]
    pub values: Vec<PathBuf>,
    pub namespace: Option<String>,
    /// The release's name. By default, that of the environment.
    pub release: Option<String>,
}
