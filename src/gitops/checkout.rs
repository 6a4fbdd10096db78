//! The git checkout that a repository's objects point into.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::Value;

use super::layout::Layout;
use super::revision::{Revision, Snapshot};
use crate::kube::{Depth, Render};
use crate::renderers::manifests;
use crate::renderers::sourceignore::SourceIgnore;
use crate::system::boundary::{Boundary, real};
use crate::system::program::Limits;
use crate::system::{files, folder};
use crate::yaml::{Budget, Data};

pub const SECRET_TYPE: &str = "argocd.argoproj.io/secret-type";

/// By repository and revision. `None` stands for the working tree.
type Snapshots = HashMap<(PathBuf, Revision), Option<Arc<Snapshot>>>;
/// Objects as they stand in files, each with its file.
type Written = Vec<(PathBuf, Value)>;

/// A repository's files, and those of the other revisions and repositories that its sources name.
pub struct Checkout {
    pub boundary: Boundary,
    pub layout: Layout,
    /// For running git and Helm. With `None`, no program is run.
    pub limits: Option<Limits>,
    /// Unless this is on, every revision is the working tree.
    pub reads_pins: Cell<bool>,
    /// The checkout that has the history, which the copy of a revision lacks.
    history: Boundary,
    /// Each as `host_and_path` gives it.
    remotes: Vec<String>,
    /// If its files are not the working tree.
    snapshot: Option<Arc<Snapshot>>,
    other_checkouts: HashMap<String, Arc<Snapshot>>,
    snapshots: RefCell<Snapshots>,
    source_ignores: RefCell<HashMap<PathBuf, SourceIgnore>>,
    /// By kind.
    written: OnceCell<BTreeMap<String, Written>>,
}

/// What the URLs of one repository share, over HTTPS or SSH.
fn host_and_path(url: &str) -> String {
    let (has_scheme, rest) = url.split_once("://").map_or((false, url), |(_, rest)| (true, rest));
    let (authority, path) = rest.split_once(if has_scheme { '/' } else { ':' }).unwrap_or((rest, ""));
    let host = authority.rsplit('@').next().unwrap_or_default().split(':').next().unwrap_or_default();
    format!("{host}/{}", path.trim_matches('/').trim_end_matches(".git")).to_lowercase()
}

impl Checkout {
    pub fn at(boundary: Boundary, layout: Layout, limits: Option<Limits>) -> Self {
        let mut urls = files::git_remotes(&boundary);
        // The remote of a clone from a folder says nothing of where the repository lives.
        urls.retain(|url| url.contains(':') && !url.contains("file://"));
        let mut remotes = Vec::from_iter(urls.iter().map(|url| host_and_path(url)));
        let mut other_checkouts = HashMap::new();
        for (url, top) in &layout.sources {
            if real(top) != boundary.root() {
                other_checkouts.insert(host_and_path(url), Arc::new(Snapshot::of_other_checkout(top)));
            } else if !remotes.is_empty() {
                remotes.push(host_and_path(url));
            }
        }
        Self {
            remotes,
            history: boundary.clone(),
            boundary,
            layout,
            limits,
            reads_pins: Cell::new(false),
            snapshot: None,
            other_checkouts,
            snapshots: RefCell::default(),
            source_ignores: RefCell::default(),
            written: OnceCell::new(),
        }
    }

    /// The same repository, with these files in place of the working tree.
    pub fn as_of(&self, snapshot: Snapshot) -> Self {
        let same = Self::at(self.history.clone(), self.layout.clone(), self.limits);
        Self { boundary: snapshot.boundary.clone(), snapshot: Some(Arc::new(snapshot)), ..same }
    }

    pub fn root(&self) -> &Path {
        self.boundary.root()
    }

    /// The top folder of a git source. Fails if that is another repository, or a revision that is not here.
    pub fn source(&self, url: &str, revision: Revision) -> Result<PathBuf> {
        let (repository, shown) = (host_and_path(url), url.rsplit('@').next().unwrap_or_default());
        let (history, top) = match self.other_checkouts.get(&repository) {
            Some(other) if !other.boundary.root().is_dir() => {
                bail!("{}, the checkout of {shown}, is no folder", other.name)
            }
            Some(other) => (other.boundary.root(), other.boundary.root()),
            None if self.remotes.is_empty() || url.contains("${") || self.remotes.contains(&repository) => {
                (self.history.root(), self.root())
            }
            None => bail!("its source is another git repository, {shown}"),
        };
        let limits = match self.limits {
            Some(limits) if self.reads_pins.get() => limits,
            _ => return Ok(top.to_owned()),
        };
        let (mut snapshots, key) = (self.snapshots.borrow_mut(), (history.to_owned(), revision));
        if !snapshots.contains_key(&key) {
            snapshots.insert(key.clone(), key.1.snapshot(history, limits)?.map(Arc::new));
        }
        Ok(snapshots[&key].as_ref().map_or(top, |snapshot| snapshot.boundary.root()).to_owned())
    }

    pub fn snapshot_holding(&self, path: &Path) -> Option<Arc<Snapshot>> {
        let snapshots = self.snapshots.borrow();
        let mut all = snapshots.values().flatten().chain(self.other_checkouts.values()).chain(&self.snapshot);
        all.find(|snapshot| path.starts_with(snapshot.boundary.root())).cloned()
    }

    /// As the user would name a file of it.
    pub fn shown(&self, path: &Path) -> String {
        self.snapshot
            .as_ref()
            .and_then(|snapshot| snapshot.shown(path))
            .unwrap_or_else(|| folder::shown(path))
    }

    /// Whether a path is left out: by the config, or because another repository is checked out there.
    pub fn excludes(&self, path: &Path) -> bool {
        let in_working_tree = self.history.root().join(path.strip_prefix(self.root()).unwrap_or(path));
        for other in self.other_checkouts.values() {
            let top = other.boundary.root();
            if top.starts_with(self.history.root()) && in_working_tree.starts_with(top) {
                return true;
            }
        }
        self.layout.excluded.covers(path, self.root())
    }

    pub fn source_ignore(&self, top: &Path) -> Result<SourceIgnore> {
        let mut known = self.source_ignores.borrow_mut();
        if !known.contains_key(top) {
            known.insert(top.to_owned(), SourceIgnore::read(top)?);
        }
        Ok(known[top].clone())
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
        let found = joined.canonicalize().ok().filter(|found| boundary.holds_real(found));
        let Some(found) = found else {
            let pinned = self.snapshot_holding(folder).map(|snapshot| format!(" at {}", snapshot.name));
            bail!("{} is not in this checkout{}", path.display(), pinned.unwrap_or_default());
        };
        Ok(found)
    }

    /// The `components` that Flux or Argo CD adds to the kustomization in `folder`. Both have the same fields.
    pub fn components<'s>(&self, folder: &Path, spec: &'s Value) -> Result<Vec<&'s str>> {
        let mut components = Vec::new();
        for component in manifests::items(&spec["components"]).filter_map(manifests::text) {
            match self.resolve(folder, component) {
                Ok(_) => components.push(component),
                Err(_) if spec["ignoreMissingComponents"] == true => {}
                Err(error) => return Err(error),
            }
        }
        Ok(components)
    }

    pub fn within(&self, path: &Path) -> String {
        let within = folder::relative(self.root(), &real(path)).display().to_string();
        if within.is_empty() { ".".to_owned() } else { within }
    }

    /// The objects of Flux and Argo CD as they stand in files, with each one's file.
    pub fn written(&self) -> impl Iterator<Item = &(PathBuf, Value)> + Clone {
        self.written_by_kind().values().flatten()
    }

    pub fn written_of(&self, kind: &str) -> impl Iterator<Item = &Value> + use<'_> {
        self.written_by_kind().get(kind).into_iter().flatten().map(|(_, object)| object)
    }

    fn written_by_kind(&self) -> &BTreeMap<String, Written> {
        self.written.get_or_init(|| {
            let mut by_kind: BTreeMap<String, Written> = BTreeMap::new();
            let files = folder::list(self.root()).unwrap_or_default().files;
            for file in files.iter().filter(|file| folder::is_manifest(file) && !self.excludes(file)) {
                for object in objects_of_controllers(file) {
                    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
                    by_kind.entry(kind).or_default().push((file.clone(), object));
                }
            }
            by_kind
        })
    }
}

pub fn is_cluster_secret(object: &Value) -> bool {
    object["kind"] == "Secret" && object["metadata"]["labels"][SECRET_TYPE] == "cluster"
}

fn objects_of_controllers(file: &Path) -> Vec<Value> {
    let mut render = Render::default();
    if let Ok(bytes) = manifests::bytes(file) {
        let _ = render.read("", bytes, Depth::Needed(&[]), &Budget::default());
    }
    render.values().filter(|object| is_for_a_controller(object)).map(Data::to_json).collect()
}

fn is_for_a_controller(object: &Data) -> bool {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    api_version.contains("fluxcd.")
        || api_version.contains("argoproj.io")
        || object["metadata"]["labels"][SECRET_TYPE] == "cluster"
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
