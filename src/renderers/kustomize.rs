//! `kustomize build`, always of a kustomization of ours in a temporary folder, and Flux's post-renderers.
//! Plugins stay off.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::manifests::{self, Sourced, items};
use super::values;
use crate::system::program::{Invocation, Limits};
use crate::system::temporary::{self, TempFolder};
use crate::yaml::Data;

const TEMPLATE: &str = "kubemend/template";

pub fn build(folder: &Path, kustomization: &Value, is_unrestricted: bool, limits: Limits) -> Result<Vec<u8>> {
    temporary::write(&folder.join("kustomization.yaml"), kustomization.to_string().as_bytes())?;
    let restrictor = if is_unrestricted { Some("LoadRestrictionsNone") } else { None };
    let kustomize = Invocation::new("kustomize", &["build"])
        .flag("load-restrictor", restrictor)
        .operands([folder])
        // A remote base must not clone a repository of this machine in turn, nor wait for a password.
        .variable("GIT_ALLOW_PROTOCOL", "https:http:ssh:git")
        .variable("GIT_TERMINAL_PROMPT", "0");
    kustomize.run(&[], limits)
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
    let built =
        manifests::parse("Kustomize's output", build(temporary.path(), &kustomization, false, limits)?)?;
    for mut object in built.values().map(Data::to_json) {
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

/// Applies a HelmRelease's `commonMetadata` to all but the chart's `crds/`.
pub fn with_common_metadata(render: Vec<u8>, common: &Value) -> Result<Vec<u8>> {
    let mut objects = manifests::sourced(&manifests::parse("Helm's output", render)?);
    for sourced in objects.iter_mut().filter(|sourced| !is_from_crds(sourced)) {
        add_metadata(&mut sourced.object, common);
    }
    Ok(manifests::stream(&objects))
}

/// Flux's `commonMetadata` reaches no pod template and no selector.
pub fn add_metadata(object: &mut Value, common: &Value) {
    for map in ["labels", "annotations"].into_iter().filter(|map| common[map].is_object()) {
        values::merge(object, &json!({"metadata": {map: common[map]}}));
    }
}

pub fn take_annotation(object: &mut Value, key: &str) -> Option<String> {
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_object_mut()?;
    let taken = annotations.shift_remove(key)?;
    if annotations.is_empty() {
        metadata.shift_remove("annotations");
    }
    manifests::text(&taken).map(str::to_owned)
}
