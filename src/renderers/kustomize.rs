//! `kustomize build`, always of a kustomization of ours in a temporary folder. Plugins stay off.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::manifests::{self, Sourced, items};
use super::reach::Reach;
use super::values;
use crate::system::boundary::{Boundary, real};
use crate::system::folder;
use crate::system::program::{Invocation, Limits};
use crate::system::temporary::{self, TempFolder};
use crate::yaml::Data;

const ORIGIN: &str = "config.kubernetes.io/origin";
const TEMPLATE: &str = "kubemend/template";

/// What Flux, Argo CD or the user asks to have built.
#[derive(Debug, Clone, Default)]
pub struct Overlay {
    pub resources: Vec<PathBuf>,
    pub components: Vec<PathBuf>,
    /// Further keys of the kustomization, such as `namespace` and `patches`.
    pub settings: Value,
    /// A kustomization may load files outside its folder, as under Flux.
    pub is_unrestricted: bool,
}

/// What a build may do.
#[derive(Clone, Copy)]
pub struct Permit<'p> {
    pub boundary: &'p Boundary,
    pub is_offline: bool,
    pub limits: Limits,
}

impl Overlay {
    pub fn of(folder: &Path) -> Self {
        Self { resources: vec![folder.to_owned()], ..Self::default() }
    }

    pub fn reach(&self, boundary: &Boundary) -> Reach {
        Reach::of(&self.kustomization(boundary.root()), boundary.root(), boundary)
    }

    /// As it would be written in `here`.
    fn kustomization(&self, here: &Path) -> Value {
        let mut kustomization = json!({
            "resources": relative(here, &self.resources),
            "components": relative(here, &self.components),
            "buildMetadata": ["originAnnotations"],
        });
        if self.settings.is_object() {
            values::merge(&mut kustomization, &self.settings);
        }
        kustomization
    }

    /// Each object's source is its base file.
    pub fn build(&self, permit: Permit<'_>) -> Result<Vec<Sourced>> {
        let temporary = TempFolder::new()?;
        let here = temporary.path();
        let kustomization = self.kustomization(here);
        permit.require(Reach::of(&kustomization, here, permit.boundary), self.is_unrestricted)?;
        let mut objects = Vec::new();
        for mut object in build(here, &kustomization, self.is_unrestricted, permit.limits)? {
            objects.push(Sourced { source: take_origin(&mut object, here), object });
        }
        Ok(objects)
    }
}

/// Kustomize takes no absolute path for a folder.
fn relative(here: &Path, paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| format!("./{}", folder::relative(here, &real(path)).display())).collect()
}

impl Permit<'_> {
    fn require(self, reach: Reach, is_unrestricted: bool) -> Result<()> {
        if let Some(obstacle) = reach.obstacle {
            bail!(obstacle);
        }
        if self.is_offline
            && let Some(remote) = reach.remote
        {
            bail!("--offline rules out `kustomize build`, which would download {remote}");
        }
        // Only their build shows what these configs name. Inner folders come first, so each is safe to build.
        for (folder, root) in &reach.plugin_folders {
            let temporary = TempFolder::new()?;
            let settings = json!({"commonAnnotations": {"config.kubernetes.io/local-config": "false"}});
            let kustomization = Overlay { settings, ..Overlay::of(folder) }.kustomization(temporary.path());
            for config in build(temporary.path(), &kustomization, is_unrestricted, self.limits)? {
                let named = Reach::of(&json!({"config": config}), root, self.boundary);
                self.require(named, is_unrestricted)?;
            }
        }
        Ok(())
    }
}

/// Applies an item of a HelmRelease's `postRenderers` to all but the chart's `crds/`.
pub fn post_render(render: Vec<u8>, post_renderer: &Value, limits: Limits) -> Result<Vec<u8>> {
    let (mut objects, mut patched): (Vec<Sourced>, Vec<Sourced>) =
        manifests::sourced(&manifests::parse("Helm's output", render)?).into_iter().partition(is_from_crds);
    for Sourced { source, object } in &mut patched {
        let template = source.take().unwrap_or_default();
        values::merge(object, &json!({"metadata": {"annotations": {TEMPLATE: template}}}));
    }
    let temporary = TempFolder::new()?;
    temporary::write(&temporary.path().join("render.yaml"), &manifests::stream(&patched))?;
    let given = &post_renderer["kustomize"];
    let kustomization = json!({"resources": ["render.yaml"], "patches": inline_patches(&given["patches"]), "images": given["images"]});
    for mut object in build(temporary.path(), &kustomization, false, limits)? {
        objects.push(Sourced { source: take_annotation(&mut object, TEMPLATE), object });
    }
    Ok(manifests::stream(&objects))
}

/// A patch of Flux has only these keys, so it names no file and no URL.
fn inline_patches(patches: &Value) -> Value {
    items(patches).map(|patch| json!({"patch": patch["patch"], "target": patch["target"]})).collect()
}

fn is_from_crds(object: &Sourced) -> bool {
    object.source.as_ref().is_some_and(|source| source.contains("/crds/") && !source.contains("/templates/"))
}

fn build(folder: &Path, kustomization: &Value, is_unrestricted: bool, limits: Limits) -> Result<Vec<Value>> {
    temporary::write(&folder.join("kustomization.yaml"), kustomization.to_string().as_bytes())?;
    let kustomize = Invocation::new("kustomize", &["build"])
        .flag("load-restrictor", is_unrestricted.then_some("LoadRestrictionsNone"))
        .operands([folder])
        // A remote base must not clone a repository of this machine in turn, nor wait for a password.
        .variable("GIT_ALLOW_PROTOCOL", "https:http:ssh:git")
        .variable("GIT_TERMINAL_PROMPT", "0");
    let built = manifests::parse("Kustomize's output", kustomize.run(&[], limits)?)?;
    Ok(built.values().map(Data::to_json).collect())
}

fn take_origin(object: &mut Value, here: &Path) -> Option<String> {
    let origin = values::parse(ORIGIN, &take_annotation(object, ORIGIN)?).ok()?;
    let path = origin["path"].as_str().or(origin["configuredIn"].as_str())?;
    if origin["repo"].is_null() { Some(folder::shown(&here.join(path))) } else { Some(path.to_owned()) }
}

fn take_annotation(object: &mut Value, key: &str) -> Option<String> {
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
    let taken = annotations.shift_remove(key)?;
    if annotations.is_empty() {
        metadata.shift_remove("annotations");
    }
    manifests::text(&taken).map(str::to_owned)
}
