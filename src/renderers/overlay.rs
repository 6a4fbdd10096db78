//! Builds a folder of the checkout. A controller edits the kustomization first, so Kustomize gets a copy of
//! all that it loads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

use super::helm_charts::{self, HELM_GENERATED};
use super::kept::{Keeping, Program};
use super::kustomize::{self, take_annotation};
use super::manifests::{self, Sourced};
use super::reach::Reach;
use super::remote::Store;
use super::sourceignore::SourceIgnore;
use super::{kustomization, values};
use crate::kube::Checksum;
use crate::system::boundary::{Boundary, real};
use crate::system::folder;
use crate::system::program::Refusal;
use crate::system::temporary::{self, TempFolder};

const ORIGIN: &str = "config.kubernetes.io/origin";
/// The copy of the checkout, as the kustomization that we build sees it.
const COPY: &str = "../checkout";
const CHARTS_FILE: &str = ".kubemend-charts.yaml";

/// What Flux, Argo CD or the user asks to have built.
#[derive(Debug, Clone, Default)]
pub struct Overlay {
    pub folder: PathBuf,
    /// Where the folder has no kustomization, the resources of the one that Flux makes.
    pub generated: Option<Vec<PathBuf>>,
    /// Keys of a kustomization, such as `namespace` and `patches`.
    pub edits: Value,
    /// The `labels` and `annotations` that each built object gets.
    pub common_metadata: Value,
    /// A kustomization may load files outside its folder.
    pub is_unrestricted: bool,
    pub refuses_charts: bool,
    pub ignored: SourceIgnore,
}

/// What Kustomize gets. Each path starts at the top of the checkout.
#[derive(Default)]
struct Copy {
    files: BTreeMap<PathBuf, Vec<u8>>,
    links: BTreeMap<PathBuf, PathBuf>,
}

impl Overlay {
    pub fn of(folder: &Path) -> Self {
        Self { folder: real(folder), ..Self::default() }
    }

    pub fn reach(&self, boundary: &Boundary) -> Reach {
        let mut config = if self.edits.is_object() { self.edits.clone() } else { values::none() };
        config["resources"] = self.listed().unwrap_or(json!(["."]));
        let mut reach = Reach::of(&config, &self.folder, boundary);
        reach.changes.may_patch_any_kind |= !self.common_metadata.is_null();
        reach
    }

    fn listed(&self) -> Option<Value> {
        let paths = self.generated.as_ref()?.iter();
        Some(paths.map(|path| format!("./{}", folder::relative(&self.folder, path).display())).collect())
    }

    /// Each object's source is its base file.
    pub fn build(&self, store: &Store, boundary: &Boundary, keeping: Keeping) -> Result<Vec<Sourced>> {
        let mut reach = self.reach(boundary);
        self.complete(&mut reach, store, boundary)?;
        let copy = self.copy(&reach, store, boundary)?;
        let top = self.folder.strip_prefix(boundary.root())?;
        let keeping = if reach.remote.is_some() { Keeping::Never } else { keeping };
        let built = manifests::parse("Kustomize's output", self.output(&copy, top, store, keeping)?)?;
        let mut objects = manifests::sourced(&built);
        for Sourced { source, object } in &mut objects {
            take_annotation(object, HELM_GENERATED);
            *source = take_origin(object, boundary.root());
            kustomize::add_metadata(object, &self.common_metadata);
        }
        Ok(objects)
    }

    /// Adds what the configs of plugins name, and fails if any of it must not be loaded.
    fn complete(&self, reach: &mut Reach, store: &Store, boundary: &Boundary) -> Result<()> {
        if let Some(obstacle) = &reach.obstacle {
            bail!("{obstacle}");
        }
        if store.is_offline
            && let Some(remote) = &reach.remote
        {
            bail!("--offline rules out `kustomize build`, which would download {remote}");
        }
        // Only their build shows what these configs name. Inner folders come first, so each is safe to build.
        for (folder, root) in std::mem::take(&mut reach.plugin_folders) {
            let temporary = TempFolder::new()?;
            let kustomization = json!({
                "resources": [format!("./{}", folder::relative(temporary.path(), &folder).display())],
                "commonAnnotations": {"config.kubernetes.io/local-config": "false"},
            });
            let output =
                kustomize::build(temporary.path(), &kustomization, self.is_unrestricted, store.limits)?;
            for config in manifests::parse("Kustomize's output", output)?.values() {
                let mut named = Reach::of(&json!({"config": config.to_json()}), &root, boundary);
                self.complete(&mut named, store, boundary)?;
                reach.files.extend(named.files);
                reach.links.extend(named.links);
                reach.remote = reach.remote.take().or(named.remote);
            }
        }
        Ok(())
    }

    fn copy(&self, reach: &Reach, store: &Store, boundary: &Boundary) -> Result<Copy> {
        let top = boundary.root();
        let mut copy = Copy::default();
        for file in reach.files.iter().filter(|file| file.is_file() && !self.ignored.ignores(file)) {
            copy.files.insert(file.strip_prefix(top)?.to_owned(), manifests::bytes(file)?);
        }
        for (link, target) in &reach.links {
            if let Ok(link) = link.strip_prefix(top) {
                copy.links.insert(link.to_owned(), target.strip_prefix(top)?.to_owned());
            }
        }
        let mut rewritten: BTreeMap<PathBuf, Map<String, Value>> = BTreeMap::new();
        if let Some(resources) = self.listed() {
            let made = json!({"resources": resources, "buildMetadata": ["originAnnotations"]});
            rewritten.insert(self.folder.join(folder::KUSTOMIZATIONS[0]), keys_of(made));
        }
        for (file, namespace) in &reach.with_charts {
            if self.refuses_charts {
                bail!("{} has helmCharts, which Flux does not render", folder::shown(file));
            }
            let (written, folder) = (manifests::first_document(file), file.parent().unwrap_or(file));
            // A controller's namespace replaces that of the kustomization which it edits.
            let edited = if folder == self.folder { manifests::text(&self.edits["namespace"]) } else { None };
            let objects =
                helm_charts::render(&written, folder, edited.or(namespace.as_deref()), store, boundary)?;
            copy.files.insert(folder.join(CHARTS_FILE).strip_prefix(top)?.to_owned(), objects);
            let mut keys = keys_of(written);
            keys.retain(|key, _| key != "helmCharts" && key != "helmGlobals");
            kustomization::edit(&mut keys, &json!({"resources": [CHARTS_FILE]}));
            rewritten.insert(file.clone(), keys);
        }
        if kustomization::has_edits(&self.edits) {
            let file = match folder::kustomization(&self.folder) {
                Some(file) if self.generated.is_none() => file,
                _ => self.folder.join(folder::KUSTOMIZATIONS[0]),
            };
            let written = keys_of(manifests::first_document(&file));
            kustomization::edit(rewritten.entry(file).or_insert(written), &self.edits);
        }
        for (file, keys) in rewritten {
            copy.files
                .insert(file.strip_prefix(top)?.to_owned(), Value::Object(keys).to_string().into_bytes());
        }
        Ok(copy)
    }

    fn output(&self, copy: &Copy, top: &Path, store: &Store, keeping: Keeping) -> Result<Vec<u8>> {
        let Some(kept) = &store.kept else { return self.run(copy, top, store) };
        let mut checksum = Checksum::default();
        checksum.add(format!("{top:?} {} {:?}", self.is_unrestricted, copy.links).as_bytes());
        for (file, bytes) in &copy.files {
            checksum.add(file.as_os_str().as_encoded_bytes());
            checksum.add(bytes);
        }
        let key = kept.key(Program::Kustomize, &checksum.text());
        if let Some(output) = kept.get(&key, keeping) {
            return Ok(output.bytes);
        }
        let output = self.run(copy, top, store)?;
        kept.put(&key, &output, keeping, &[]);
        Ok(output)
    }

    fn run(&self, copy: &Copy, top: &Path, store: &Store) -> Result<Vec<u8>> {
        let temporary = TempFolder::new()?;
        let root = temporary.path().join("checkout");
        for (file, bytes) in &copy.files {
            temporary::write(&root.join(file), bytes)?;
        }
        for (link, target) in &copy.links {
            temporary::link(&root.join(link), &root.join(target))?;
        }
        let ours = json!({"resources": [Path::new(COPY).join(top)], "buildMetadata": ["originAnnotations"]});
        let mut built =
            kustomize::build(&temporary.path().join("top"), &ours, self.is_unrestricted, store.limits);
        if let Some(refusal) = built.as_mut().err().and_then(|error| error.downcast_mut::<Refusal>()) {
            refusal.message = refusal.message.replace(&*root.to_string_lossy(), ".").replace(COPY, ".");
        }
        built
    }
}

fn keys_of(kustomization: Value) -> Map<String, Value> {
    if let Value::Object(keys) = kustomization { keys } else { Map::new() }
}

fn take_origin(object: &mut Value, checkout: &Path) -> Option<String> {
    let origin = values::parse(ORIGIN, &take_annotation(object, ORIGIN)?).ok()?;
    let path = origin["path"].as_str().or(origin["configuredIn"].as_str())?;
    if !origin["repo"].is_null() {
        return Some(path.to_owned());
    }
    let file = checkout.join(Path::new(path).strip_prefix(COPY).ok()?);
    if file.ends_with(CHARTS_FILE) {
        return Some(folder::shown(&folder::kustomization(file.parent()?)?));
    }
    Some(folder::shown(&file))
}
