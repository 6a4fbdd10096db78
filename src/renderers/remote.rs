//! Gets charts: `helm pull` downloads those of repositories and registries, and a cache keeps the pinned ones.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::chart_files::{self, Copier, MAX_BYTES, MAX_DEPTH};
use super::helm::Release;
use super::kept::KeptRenders;
use super::manifests::{self, items, text};
use crate::kube::sha256;
use crate::report::redact;
use crate::system::boundary::{Boundary, real};
use crate::system::program::{Invocation, Limits};
use crate::system::temporary::{self, TempFolder};
use crate::system::{files, folder, save};

#[derive(Debug, Clone, Default)]
pub struct Remote {
    pub url: String,
    /// Absent where an OCI URL names the chart itself.
    pub chart: Option<String>,
    pub version: Option<String>,
    pub is_plain_http: bool,
    /// The URL is `REPOSITORY/CHART`, of a repository that the user has given to `helm repo add`.
    pub is_alias: bool,
}

impl Remote {
    pub fn is_pinned(&self) -> bool {
        let version = self.version.as_deref().unwrap_or_default().trim_start_matches(['=', 'v']);
        self.url.contains("@sha256:") || semver::Version::parse(version).is_ok()
    }

    fn is_oci(&self) -> bool {
        self.url.starts_with("oci://")
    }

    fn pull(&self, destination: Option<&Path>) -> Invocation {
        let (repository, chart) = match &self.chart {
            Some(chart) if self.is_oci() => (None, format!("{}/{chart}", self.url.trim_end_matches('/'))),
            Some(chart) => (Some(self.url.as_str()), chart.clone()),
            None => (None, self.url.clone()),
        };
        self.pull_from(repository, &chart, destination)
    }

    fn pull_from(&self, repository: Option<&str>, chart: &str, destination: Option<&Path>) -> Invocation {
        Invocation::new("helm", &["pull"])
            .flag("repo", repository)
            .flag("version", &self.version)
            .switch("plain-http", self.is_plain_http)
            .flag("destination", destination)
            .operands([chart])
    }

    /// The chart's archive.
    fn download(&self, limits: Limits) -> Result<Vec<u8>> {
        let destination = TempFolder::new()?;
        if redact::credentials_in(&self.url) == self.url {
            self.pull(Some(destination.path())).run(&[], limits)?;
        } else {
            self.pull_with_login(destination.path(), limits)?;
        }
        let archive = folder::list(destination.path())?.files.pop().context("helm pull wrote no chart")?;
        files::read(&archive, MAX_BYTES)
    }

    /// The URL reaches Helm in a list of repositories of our own, and not among its arguments.
    fn pull_with_login(&self, destination: &Path, limits: Limits) -> Result<()> {
        let (Some(chart), false) = (&self.chart, self.is_oci()) else {
            bail!("its URL holds a login, which belongs in `helm registry login`");
        };
        let folder = TempFolder::new()?;
        let config = folder.path().join("repositories.yaml");
        let repositories = json!({"repositories": [{"name": "source", "url": self.url}]});
        temporary::write(&config, repositories.to_string().as_bytes())?;
        let update = Invocation::new("helm", &["repo", "update"]);
        for helm in [update, self.pull_from(None, &format!("source/{chart}"), Some(destination))] {
            let helm = helm.variable("HELM_REPOSITORY_CONFIG", &config);
            helm.variable("HELM_REPOSITORY_CACHE", folder.path()).run(&[], limits)?;
        }
        Ok(())
    }

    fn place_in_cache(&self) -> Option<PathBuf> {
        // An alias may stand for another repository tomorrow.
        if !self.is_pinned() || self.is_alias {
            return None;
        }
        Some(folder::cache()?.join("charts/v1").join(sha256(&self.identity()) + ".tgz"))
    }

    fn identity(&self) -> String {
        let (chart, version) = (self.chart.as_deref(), self.version.as_deref());
        format!("{}\0{}\0{}", self.url, chart.unwrap_or_default(), version.unwrap_or_default())
    }
}

pub fn is_url(text: &str) -> bool {
    ["http://", "https://", "oci://"].iter().any(|scheme| text.starts_with(scheme))
}

/// Holds the copies of charts for as long as a run lasts.
pub struct Store {
    pub is_offline: bool,
    pub limits: Limits,
    /// What charts find in the cluster, unless their release says otherwise.
    pub kube_version: Option<String>,
    pub api_versions: Vec<String>,
    /// Only where a run renders two revisions.
    pub kept: Option<KeptRenders>,
    checksums: Mutex<HashMap<String, String>>,
    scratch: TempFolder,
    copies: AtomicUsize,
}

impl Store {
    pub fn new(is_offline: bool, limits: Limits) -> Result<Self> {
        let (kube_version, api_versions, checksums, copies) = Default::default();
        Ok(Self {
            is_offline,
            limits,
            kube_version,
            api_versions,
            kept: None,
            checksums,
            scratch: TempFolder::new()?,
            copies,
        })
    }

    pub fn describe_cluster(&self, release: &mut Release) {
        release.api_versions.extend_from_slice(&self.api_versions);
        release.kube_version = release.kube_version.take().or(self.kube_version.clone());
    }

    /// Many releases may share a chart, which is then read once.
    pub fn checksum_of_chart(
        &self,
        chart: String,
        work_out: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        if let Some(known) = self.checksums.lock().ok().and_then(|known| known.get(&chart).cloned()) {
            return Ok(known);
        }
        let checksum = work_out()?;
        if let Ok(mut known) = self.checksums.lock() {
            known.insert(chart, checksum.clone());
        }
        Ok(checksum)
    }

    /// Where one more copy can go.
    pub fn new_place(&self) -> PathBuf {
        self.scratch.path().join(self.copies.fetch_add(1, Ordering::Relaxed).to_string())
    }

    /// The chart's archive, which has been read as a chart.
    pub fn get(&self, remote: &Remote) -> Result<Vec<u8>> {
        if remote.identity().contains("${") {
            bail!("its chart is named by a variable that is not in the repository");
        } else if !is_url(&remote.url) && !remote.is_alias {
            bail!("its repository's URL starts with none of https://, http:// and oci://");
        }
        let cached = remote.place_in_cache();
        if let Some(Ok(archive)) = cached.as_ref().map(|path| files::read(path, MAX_BYTES))
            && require_chart(&archive).is_ok()
        {
            return Ok(archive);
        }
        if self.is_offline {
            let why = if remote.is_pinned() { "is not in the cache" } else { "has no pinned version" };
            bail!("its chart {why}, and --offline rules out `{}`", remote.pull(None));
        }
        let archive = remote.download(self.limits)?;
        require_chart(&archive).context("cannot read what helm pull has downloaded")?;
        if let Some(path) = cached {
            // A cache that cannot be written only costs time.
            let _ = save::privately(&path, &archive);
        }
        Ok(archive)
    }

    /// Adds the dependencies that a chart in git lacks to its copy, as Flux and Argo CD do.
    pub fn add_dependencies(
        &self,
        copier: &mut Copier,
        original: &Path,
        copy: &Path,
        boundary: &Boundary,
        depth: usize,
    ) -> Result<()> {
        if depth > MAX_DEPTH {
            bail!("its dependencies are nested deeper than the limit of {MAX_DEPTH} levels");
        }
        let mut present: Vec<String> =
            chart_files::subcharts(copy).iter().map(|folder| chart_files::name_of(folder)).collect();
        let lock = manifests::first_document(&copy.join("Chart.lock"));
        for (index, dependency) in chart_files::dependencies(copy).iter().enumerate() {
            let Some(name) = text(&dependency["name"]) else { continue };
            if present.iter().any(|other| other == name) {
                continue;
            }
            present.push(name.to_owned());
            let to = copy.join("charts").join(format!("dependency-{index}"));
            let url = dependency["repository"].as_str().unwrap_or_default();
            if let Some(path) = url.strip_prefix("file://") {
                let from = original.join(path);
                if !boundary.holds(&from) {
                    bail!("its dependency {name} is outside the checkout");
                }
                copier.copy(&real(&from), &to, boundary)?;
                self.add_dependencies(copier, &from, &to, boundary, depth + 1)?;
                continue;
            }
            let locked = items(&lock["dependencies"]).find(|locked| locked["name"] == name);
            let version = manifests::scalar_text(&locked.unwrap_or(dependency)["version"]);
            let remote =
                Remote { url: url.to_owned(), chart: Some(name.to_owned()), version, ..Remote::default() };
            copier.unpack(&self.get(&remote)?, &to, 0)?;
        }
        Ok(())
    }
}

fn require_chart(archive: &[u8]) -> Result<()> {
    Copier::new(false).unpack(archive, TempFolder::new()?.path(), 0)
}
