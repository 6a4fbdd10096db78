//! What a kustomization loads and changes, read from its files before Kustomize runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::manifests::{self, items, text};
use crate::system::boundary::{Boundary, real};
use crate::system::folder;

// Kustomize takes a key in any case, so keys are compared in capitals.
const RESOURCES: [&str; 3] = ["RESOURCES", "BASES", "COMPONENTS"];
const PLUGINS: [&str; 3] = ["GENERATORS", "TRANSFORMERS", "VALIDATORS"];
/// At any depth, in a kustomization or in the config of a built-in plugin.
const FILES: [&str; 9] = [
    "CRDS",
    "CONFIGURATIONS",
    "PATCHESSTRATEGICMERGE",
    "FILES",
    "ENV",
    "ENVS",
    "PATH",
    "PATHS",
    "TARGETFILEPATH",
];
/// The keys below these are the user's own words.
const FREE_TEXT: [&str; 8] = [
    "METADATA",
    "LABELS",
    "ANNOTATIONS",
    "COMMONLABELS",
    "COMMONANNOTATIONS",
    "PAIRS",
    "HELMCHARTS",
    "VALUE",
];
const PATCHES: [&str; 3] = ["PATCHES", "PATCHESJSON6902", "PATCHESSTRATEGICMERGE"];
/// These bear on no reference.
const INERT: [&str; 7] =
    ["APIVERSION", "KIND", "METADATA", "IMAGES", "REPLICAS", "SORTOPTIONS", "BUILDMETADATA"];
/// These rename or add objects, and leave an object's references to its own parts as they are.
const BETWEEN_OBJECTS: [&str; 6] =
    ["NAMESPACE", "NAMEPREFIX", "NAMESUFFIX", "CONFIGMAPGENERATOR", "SECRETGENERATOR", "GENERATOROPTIONS"];

/// The files that a Kustomize build would read, and what it would do beyond reading them.
#[derive(Default)]
pub struct Reach {
    /// Real paths, with the kustomizations themselves.
    pub files: BTreeSet<PathBuf>,
    /// Those of them whose objects it takes in.
    pub resources: BTreeSet<PathBuf>,
    /// The real path behind each that leads through a link.
    pub links: BTreeMap<PathBuf, PathBuf>,
    /// The kustomizations with `helmCharts`, each with the namespace that it gives them.
    pub with_charts: Vec<(PathBuf, Option<String>)>,
    /// The first thing that it would download.
    pub remote: Option<String>,
    /// Why it must not be built: it names a file outside the checkout, or we cannot tell what it names.
    pub obstacle: Option<String>,
    /// Each folder that is built into the configs of plugins, with the folder where their paths start.
    pub plugin_folders: Vec<(PathBuf, PathBuf)>,
    pub changes: Changes,
}

/// How the built objects differ from their files.
#[derive(Default)]
pub struct Changes {
    pub renames_or_adds: bool,
    pub patched_kinds: BTreeSet<String>,
    pub may_patch_any_kind: bool,
}

impl Changes {
    pub fn are_none(&self) -> bool {
        !self.renames_or_adds && !self.may_patch_any_kind && self.patched_kinds.is_empty()
    }

    pub fn may_patch(&self, kind: &str) -> bool {
        self.may_patch_any_kind || self.patched_kinds.contains(kind)
    }
}

impl Reach {
    /// Of a kustomization, or of a plugin's config, whose paths start at `root`.
    pub fn of(config: &Value, root: &Path, boundary: &Boundary) -> Self {
        let mut walk = Walk { reach: Self::default(), boundary, namespace: None };
        walk.kustomization(config, root);
        walk.reach
    }
}

/// The state of one walk through a kustomization and all that it includes.
struct Walk<'w> {
    reach: Reach,
    boundary: &'w Boundary,
    /// That of the nearest kustomization that has one.
    namespace: Option<String>,
}

impl Walk<'_> {
    fn kustomization(&mut self, kustomization: &Value, root: &Path) {
        let outer = self.namespace.clone();
        self.namespace = text(&kustomization["namespace"]).map(str::to_owned).or(outer.clone());
        self.charts(kustomization, root);
        for (key, value) in kustomization.as_object().into_iter().flatten() {
            let key = key.to_uppercase();
            if RESOURCES.contains(&key.as_str()) {
                for entry in items(value).filter_map(text) {
                    self.resource(entry, root);
                }
                continue;
            }
            if PLUGINS.contains(&key.as_str()) {
                for entry in items(value).filter_map(text) {
                    self.plugin(entry, root);
                }
            }
            self.files_below(&key, value, root);
            self.note_changes(&key, value, root);
        }
        self.namespace = outer;
    }

    fn charts(&mut self, kustomization: &Value, root: &Path) {
        let charts = items(&kustomization["helmCharts"]);
        if charts.clone().next().is_some() {
            self.reach
                .with_charts
                .extend(folder::kustomization(root).map(|file| (file, self.namespace.clone())));
        }
        for chart in charts {
            let folder = chart_folder(kustomization, chart, root);
            if folder.is_dir() && self.boundary.holds(&folder) {
                self.reach.files.insert(real(&folder));
            }
            for name in items(&chart["additionalValuesFiles"]).chain([&chart["valuesFile"]]).filter_map(text)
            {
                self.file(name, root);
            }
        }
    }

    fn resource(&mut self, entry: &str, root: &Path) {
        let Some(path) = self.local_base(entry, root) else { return };
        let Some(file) = folder::kustomization(&path) else {
            self.reach.resources.insert(path.clone());
            self.reach.files.insert(path);
            return;
        };
        if !self.boundary.holds(&file) {
            return self.refuse_outside(&folder::shown_link(&file));
        }
        // By its own name, as two folders may link to one file.
        if self.reach.files.insert(file.clone()) {
            for kustomization in self.documents(&file) {
                self.kustomization(&kustomization, &path);
            }
        }
    }

    /// An entry is a config in itself, a file of them, or a folder that builds them.
    fn plugin(&mut self, entry: &str, root: &Path) {
        if let Ok(configs) = manifests::documents("", entry.into())
            && configs.iter().any(Value::is_object)
        {
            for config in &configs {
                self.files_below("", config, root);
            }
            return;
        }
        let Some(path) = self.local_base(entry, root) else { return };
        if path.is_dir() {
            self.resource(entry, root);
            self.reach.plugin_folders.push((path, root.to_owned()));
        } else if path.is_file() {
            for config in self.documents(&path) {
                self.files_below("", &config, root);
            }
            self.reach.files.insert(path);
        } else {
            self.refuse(format!(
                "the plugin config {} cannot be read",
                entry.lines().next().unwrap_or_default()
            ));
        }
    }

    fn files_below(&mut self, key: &str, value: &Value, root: &Path) {
        match value {
            _ if FREE_TEXT.contains(&key) => {}
            Value::Array(items) => items.iter().for_each(|item| self.files_below(key, item, root)),
            Value::Object(map) => {
                for (key, value) in map {
                    self.files_below(&key.to_uppercase(), value, root);
                }
            }
            Value::String(entry) if FILES.contains(&key) => {
                self.file(entry, root);
                // A generator's file may be written `key=path`.
                if let Some((_, path)) = entry.split_once('=') {
                    self.file(path, root);
                }
            }
            _ => {}
        }
    }

    /// A `path` may also be that of a field, so one that names no file is let be.
    fn file(&mut self, entry: &str, root: &Path) {
        if ["http://", "https://"].iter().any(|scheme| entry.to_lowercase().starts_with(scheme)) {
            self.reach.remote.get_or_insert(entry.to_owned());
            return;
        }
        let path = joined(root, entry);
        if !path.exists() || path.is_dir() {
            return;
        }
        if self.boundary.holds(&path) {
            let file = self.behind_links(path);
            self.reach.files.insert(file);
        } else {
            self.refuse_outside(entry);
        }
    }

    fn behind_links(&mut self, path: PathBuf) -> PathBuf {
        let target = real(&path);
        if target != path {
            self.reach.links.insert(path, target.clone());
        }
        target
    }

    /// The real path of a file or folder, unless the entry is remote or outside the checkout.
    fn local_base(&mut self, entry: &str, root: &Path) -> Option<PathBuf> {
        let path = joined(root, entry);
        if entry.to_lowercase().contains("file://") {
            self.refuse_outside(entry);
        } else if is_remote(entry, path.exists()) {
            self.reach.remote.get_or_insert(entry.to_owned());
            self.reach.changes.may_patch_any_kind = true;
        } else if !self.boundary.holds(&path) {
            self.refuse_outside(entry);
        } else {
            return Some(self.behind_links(path));
        }
        None
    }

    fn documents(&mut self, file: &Path) -> Vec<Value> {
        match manifests::bytes(file).and_then(|bytes| manifests::documents(&folder::shown(file), bytes)) {
            Ok(documents) => documents,
            Err(error) => {
                self.refuse(format!("{error:#}"));
                Vec::new()
            }
        }
    }

    fn refuse_outside(&mut self, entry: &str) {
        self.refuse(format!("a kustomization loads {entry}, which is outside the checkout"));
    }

    fn refuse(&mut self, reason: String) {
        self.reach.obstacle.get_or_insert(reason);
        self.reach.changes.may_patch_any_kind = true;
    }

    fn note_changes(&mut self, key: &str, value: &Value, root: &Path) {
        if value.is_null() || value.as_array().is_some_and(Vec::is_empty) || INERT.contains(&key) {
            return;
        }
        if BETWEEN_OBJECTS.contains(&key) {
            self.reach.changes.renames_or_adds = true;
        } else if PATCHES.contains(&key) {
            for patch in items(value) {
                match self.patched_kinds(patch, root) {
                    Some(kinds) => self.reach.changes.patched_kinds.extend(kinds),
                    None => self.reach.changes.may_patch_any_kind = true,
                }
            }
        } else {
            self.reach.changes.may_patch_any_kind = true;
        }
    }

    fn patched_kinds(&self, patch: &Value, root: &Path) -> Option<Vec<String>> {
        if !patch["target"].is_null() {
            // A target's kind is a regular expression.
            let kind =
                text(&patch["target"]["kind"]).filter(|kind| kind.chars().all(char::is_alphanumeric))?;
            return Some(vec![kind.to_owned()]);
        }
        let entry = text(patch).or(text(&patch["path"])).or(text(&patch["patch"]))?;
        let path = joined(root, entry);
        let is_file = path.is_file() && self.boundary.holds(&path);
        let bytes = if is_file { manifests::bytes(&path).ok()? } else { entry.into() };
        let documents = manifests::documents("", bytes).ok()?;
        documents.iter().map(|document| Some(text(&document["kind"])?.to_owned())).collect()
    }
}

/// Where Kustomize looks for an item of `helmCharts` before it pulls it.
pub fn chart_folder(kustomization: &Value, chart: &Value, root: &Path) -> PathBuf {
    let home = joined(root, text(&kustomization["helmGlobals"]["chartHome"]).unwrap_or("charts"));
    let name = text(&chart["name"]).unwrap_or_default();
    match (text(&chart["repo"]), manifests::scalar_text(&chart["version"])) {
        (Some(_), Some(version)) => joined(&home, &format!("{name}-{version}/{name}")),
        _ => joined(&home, name),
    }
}

/// As Kustomize joins them: `..` takes back the step before it, even if that is a link.
fn joined(root: &Path, entry: &str) -> PathBuf {
    if Path::new(entry).is_absolute() {
        return entry.into();
    }
    let mut path = root.to_owned();
    for step in Path::new(entry).components() {
        match step {
            Component::ParentDir => drop(path.pop()),
            Component::Normal(name) => path.push(name),
            _ => {}
        }
    }
    path
}

/// Kustomize clones what looks like a repository even if a folder has that name.
fn is_remote(entry: &str, exists: bool) -> bool {
    let entry = entry.to_lowercase();
    let (first_step, _) = entry.split_once('/').unwrap_or((&entry, ""));
    if entry.contains("://") || ["git::", "gh:", "github.com"].iter().any(|start| entry.starts_with(start)) {
        return true;
    }
    if first_step.contains('@') && entry.contains([':', '/']) {
        return true;
    }
    let starts_with_host = first_step.contains('.') && !first_step.starts_with('.') && entry.contains('/');
    !exists && (entry.contains(':') || starts_with_host)
}
