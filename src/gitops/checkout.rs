//! The git checkout that a repository's objects point into.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::Value;

use super::revision::{Revision, Snapshot};
use crate::kube::{Depth, Render};
use crate::renderers::manifests;
use crate::system::boundary::{Boundary, real};
use crate::system::program::Limits;
use crate::system::{files, folder};
use crate::yaml::Budget;

pub struct Checkout {
    pub boundary: Boundary,
    /// Each as `host_and_path` gives it.
    remotes: Vec<String>,
    /// For running `git`. Without them, every revision is the working tree.
    limits: Option<Limits>,
    snapshots: RefCell<HashMap<Revision, Option<Arc<Snapshot>>>>,
    written: OnceCell<Vec<(PathBuf, Value)>>,
}

/// What the URLs of one repository share, over HTTPS or SSH.
fn host_and_path(url: &str) -> String {
    let (has_scheme, rest) = url.split_once("://").map_or((false, url), |(_, rest)| (true, rest));
    let (authority, path) = rest.split_once(if has_scheme { '/' } else { ':' }).unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().unwrap_or_default().split(':').next().unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git")).to_lowercase()
}

impl Checkout {
    pub fn at(boundary: Boundary) -> Self {
        let mut urls = files::git_remotes(&boundary);
        // The remote of a clone from a folder says nothing of where the repository lives.
        urls.retain(|url| url.contains(':') && !url.contains("file://"));
        let remotes = urls.iter().map(|url| host_and_path(url)).collect();
        Self { boundary, remotes, limits: None, snapshots: RefCell::default(), written: OnceCell::new() }
    }

    pub fn with_pinned_revisions(self, limits: Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }

    pub fn root(&self) -> &Path {
        self.boundary.root()
    }

    /// The top folder of a git source. Fails if that is another repository, or a revision that is not here.
    pub fn source(&self, url: &str, revision: Revision) -> Result<PathBuf> {
        if !self.remotes.is_empty() && !url.contains("${") && !self.remotes.contains(&host_and_path(url)) {
            bail!("its source is another git repository, {}", url.rsplit('@').next().unwrap_or_default());
        }
        let Some(limits) = self.limits else { return Ok(self.root().to_owned()) };
        let mut snapshots = self.snapshots.borrow_mut();
        if !snapshots.contains_key(&revision) {
            snapshots.insert(revision.clone(), revision.snapshot(self.root(), limits)?.map(Arc::new));
        }
        Ok(snapshots[&revision].as_ref().map_or(self.root(), |snapshot| snapshot.boundary.root()).to_owned())
    }

    pub fn snapshot_holding(&self, path: &Path) -> Option<Arc<Snapshot>> {
        let snapshots = self.snapshots.borrow();
        snapshots.values().flatten().find(|snapshot| path.starts_with(snapshot.boundary.root())).cloned()
    }

    pub fn boundary_around(&self, path: &Path) -> Boundary {
        self.snapshot_holding(path).map_or(self.boundary.clone(), |snapshot| snapshot.boundary.clone())
    }

    /// A path from a folder of a source, or from the source's top if it starts with a slash. It must not
    /// leave the source.
    pub fn resolve(&self, folder: &Path, path: impl AsRef<Path>) -> Result<PathBuf> {
        let boundary = self.boundary_around(folder);
        let path = folder.strip_prefix(boundary.root()).unwrap_or(Path::new("")).join(path);
        let joined = boundary.root().join(path.strip_prefix("/").unwrap_or(&path));
        if !joined.exists() || !boundary.holds(&joined) {
            let pinned = self.snapshot_holding(folder).map(|snapshot| format!(" at {}", snapshot.name));
            bail!("{} is not in this checkout{}", path.display(), pinned.unwrap_or_default());
        }
        Ok(real(&joined))
    }

    pub fn within(&self, path: &Path) -> String {
        let within = folder::relative(self.root(), &real(path)).display().to_string();
        if within.is_empty() { ".".to_owned() } else { within }
    }

    /// The objects of Flux and Argo CD as they stand in files, with each one's file.
    pub fn written(&self) -> &[(PathBuf, Value)] {
        self.written.get_or_init(|| {
            let files = folder::list(self.root()).unwrap_or_default().files.into_iter();
            files
                .filter(|file| folder::is_manifest(file))
                .flat_map(|file| objects_of_controllers(&file))
                .collect()
        })
    }
}

fn objects_of_controllers(file: &Path) -> Vec<(PathBuf, Value)> {
    let is_theirs = |text: &str| text.contains("fluxcd.") || text.contains("argoproj.io");
    let mut render = Render::default();
    if let Ok(bytes) = manifests::bytes(file) {
        let _ = render.read("", bytes, Depth::Needed(&[]), &Budget::default());
    }
    let theirs = render.values().filter(|object| object["apiVersion"].as_str().is_some_and(is_theirs));
    theirs.map(|object| (file.to_owned(), object.to_json())).collect()
}

#[cfg(test)]
mod tests {
    use super::host_and_path;

    #[test]
    fn a_repository_is_its_host_and_path() {
        for url in [
            "https://git.example/acme/fleet",
            "https://ci:secret@Git.example/Acme/fleet.git/",
            "ssh://git@git.example:2222/acme/fleet.git",
            "git@git.example:acme/fleet.git",
        ] {
            assert_eq!(host_and_path(url), "git.example/acme/fleet");
        }
        assert_eq!(host_and_path("https://git.example/vendor/fleet"), "git.example/vendor/fleet");
    }
}
