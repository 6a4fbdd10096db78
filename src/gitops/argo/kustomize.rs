//! The `kustomize` of an Application's source, which Argo CD applies with `kustomize edit`.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::source::Source;
use crate::gitops::inventory::ClusterView;
use crate::renderers::manifests::{items, scalar_text, text};
use crate::renderers::overlay::Overlay;

pub fn overlay(source: Source<'_>, path: &Path, view: ClusterView<'_>) -> Result<Overlay> {
    let kustomize = &source.spec["kustomize"];
    let components = source.checkout.components(path, kustomize)?;
    let images = items(&kustomize["images"]).filter_map(text).map(|written| image(&source.expand(written)));
    let mut edits = json!({
        "components": components,
        "images": Value::from_iter(images),
        "replicas": Value::from_iter(items(&kustomize["replicas"]).map(replicas)),
    });
    for key in ["namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches"] {
        edits[key] = kustomize[key].clone();
    }
    if kustomize["commonAnnotationsEnvsubst"] == true {
        edits["commonAnnotations"] = expanded(source, &kustomize["commonAnnotations"]);
    }
    let labels = expanded(source, &kustomize["commonLabels"]);
    if kustomize["labelWithoutSelector"] != true {
        edits["commonLabels"] = labels;
    } else if labels.is_object() {
        edits["labels"] =
            json!([{"pairs": labels, "includeTemplates": kustomize["labelIncludeTemplates"] == true}]);
    }
    Ok(Overlay { edits, is_unrestricted: may_load_from_anywhere(view), ..Overlay::of(path) })
}

/// Argo CD's `argocd-cm` can allow that. If it is not in the repository, it may well do so.
fn may_load_from_anywhere(view: ClusterView<'_>) -> bool {
    let Some((_, config)) = view.inventory.named("ConfigMap", "argocd-cm").first() else { return true };
    text(&config["data"]["kustomize.buildOptions"])
        .is_some_and(|flags| flags.contains("LoadRestrictionsNone"))
}

fn expanded(source: Source<'_>, map: &Value) -> Value {
    let mut expanded = Value::Null;
    for (key, value) in map.as_object().into_iter().flatten() {
        expanded[key] = source.expand(&scalar_text(value).unwrap_or_default()).into();
    }
    expanded
}

fn replicas(written: &Value) -> Value {
    let count = scalar_text(&written["count"]).and_then(|count| count.parse::<u64>().ok());
    json!({"name": written["name"], "count": count})
}

/// From `[OLD=]NAME[:TAG][@DIGEST]`, where a star keeps what the kustomization has.
fn image(written: &str) -> Value {
    let (old, new) = written.split_once('=').map_or((None, written), |(old, new)| (Some(old), new));
    let (tagged, digest) = new.split_once('@').map_or((new, None), |(tagged, digest)| (tagged, Some(digest)));
    let split = tagged.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (name, tag) = split.map_or((tagged, None), |(name, tag)| (name, Some(tag)));
    let mut image = json!({"name": old.unwrap_or(name)});
    for (key, value) in [("newName", old.and(Some(name))), ("newTag", tag), ("digest", digest)] {
        if value != Some("*") {
            image[key] = value.into();
        }
    }
    image
}
