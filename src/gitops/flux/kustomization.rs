//! A Flux Kustomization.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::source;
use super::substitute::Variables;
use crate::engine::Gap;
use crate::gitops::inventory::ClusterView;
use crate::gitops::unit::Recipe;
use crate::renderers::manifests::{self, items, scalar_text, text};
use crate::renderers::overlay::Overlay;
use crate::renderers::sourceignore::SourceIgnore;
use crate::system::folder;

pub fn recipe<'s>(object: &'s Value, view: ClusterView<'s>, gaps: &mut Vec<Gap>) -> Result<Recipe> {
    let spec = &object["spec"];
    let folder = source::path(&spec["sourceRef"], text(&spec["path"]).unwrap_or("."), view)?;
    let ignored = source::ignored(&spec["sourceRef"], &folder, view)?;
    let components = view.checkout.components(&folder, spec)?;
    let edits = json!({
        "namespace": spec["targetNamespace"],
        "namePrefix": spec["namePrefix"],
        "nameSuffix": spec["nameSuffix"],
        "patches": spec["patches"],
        "components": components,
        "images": Value::from_iter(items(&spec["images"]).map(image)),
    });
    let overlay = Overlay {
        generated: if has_kustomization(&folder, &ignored) {
            None
        } else {
            Some(resources(&folder, &ignored)?)
        },
        edits,
        common_metadata: spec["commonMetadata"].clone(),
        is_unrestricted: true,
        refuses_charts: true,
        ignored,
        ..Overlay::of(&folder)
    };
    Ok(Recipe::Overlay(Box::new(overlay), variables(spec, view, gaps)))
}

/// A tag and a digest both choose the version, so one that is set clears the other.
fn image(written: &Value) -> Value {
    let mut image = json!({"name": written["name"]});
    if let Some(name) = text(&written["newName"]) {
        image["newName"] = name.into();
    }
    let [tag, digest] = ["newTag", "digest"].map(|key| text(&written[key]));
    if tag.or(digest).is_some() {
        (image["newTag"], image["digest"]) = (tag.into(), digest.into());
    }
    image
}

fn has_kustomization(path: &Path, ignored: &SourceIgnore) -> bool {
    folder::kustomization(path).is_some_and(|file| !ignored.ignores(&file))
}

/// Without a kustomization, Flux takes every manifest below, and each folder that has one as a whole.
fn resources(top: &Path, ignored: &SourceIgnore) -> Result<Vec<PathBuf>> {
    let mut found: Vec<PathBuf> = Vec::new();
    for file in folder::list(top)?.all_files()?.into_iter().filter(|file| !ignored.ignores(file)) {
        let folders = file.ancestors().skip(1).take_while(|ancestor| ancestor.starts_with(top));
        match folders.filter(|ancestor| has_kustomization(ancestor, ignored)).last() {
            Some(whole) => found.push(whole.to_owned()),
            None if folder::has_extension(&file, &["yaml", "yml"]) && manifests::may_hold_objects(&file) => {
                found.push(file)
            }
            None => {}
        }
    }
    found.dedup();
    Ok(found)
}

pub fn variables(spec: &Value, view: ClusterView<'_>, gaps: &mut Vec<Gap>) -> Variables {
    let post_build = &spec["postBuild"];
    let mut variables =
        Variables { is_always_on: post_build["substituteStrategy"] == "Always", ..Variables::default() };
    for reference in items(&post_build["substituteFrom"]) {
        match super::values::data(reference, view, gaps) {
            Some(data) => variables.known.extend(data),
            None => variables.are_incomplete = true,
        }
    }
    let inline = post_build["substitute"].as_object().into_iter().flatten();
    variables.known.extend(inline.filter_map(|(name, value)| Some((name.clone(), scalar_text(value)?))));
    for value in variables.known.values_mut() {
        value.retain(|character| character != '\n');
    }
    variables
}
