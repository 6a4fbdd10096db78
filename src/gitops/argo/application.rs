//! An Argo CD Application.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::source::{self, Source};
use super::{chart, directory, kustomize};
use crate::gitops::fields::is_zero;
use crate::gitops::inventory::ClusterView;
use crate::gitops::unit::Recipe;
use crate::renderers::chart_recipe::ChartRecipe;
use crate::renderers::manifests::{self, scalar_text, text};
use crate::renderers::remote::Remote;
use crate::system::folder;

/// One for each source that is more than a `ref` for values.
pub fn recipes(application: &Value, view: ClusterView<'_>) -> Vec<Result<Recipe>> {
    let mut recipes = Vec::new();
    for spec in source::all(application) {
        if spec["ref"].is_null() || !is_zero(&spec["path"]) || !is_zero(&spec["chart"]) {
            recipes.push(recipe(Source { application, spec, checkout: view.checkout }, view));
        }
    }
    recipes
}

/// The cluster that it deploys to, unless that is Argo CD's own.
pub fn destination(application: &Value) -> Option<&str> {
    let destination = &application["spec"]["destination"];
    let named = text(&destination["name"]).or(text(&destination["server"]));
    named.filter(|name| *name != "in-cluster" && !name.contains("kubernetes.default.svc"))
}

fn recipe(source: Source<'_>, view: ClusterView<'_>) -> Result<Recipe> {
    let url = text(&source.spec["repoURL"]).context("it names no source")?;
    if !source.spec["plugin"].is_null() {
        bail!("a plugin renders it, and kubemend runs none");
    } else if text(&source.spec["chart"]).is_some() || url.starts_with("oci://") {
        return chart::recipe(source, ChartRecipe::remote(remote(source.spec, url)));
    }
    let path = source.checkout.resolve(&source.top()?, text(&source.spec["path"]).unwrap_or("."))?;
    let spec = with_overrides(source, &path)?;
    let source = Source { spec: &spec, ..source };
    // A block that holds only defaults chooses nothing.
    let chosen = ["helm", "kustomize", "directory"].into_iter().find(|key| !is_zero(&spec[key]));
    match chosen.unwrap_or_else(|| tool_for(&path)) {
        "helm" => chart::recipe(source, ChartRecipe::local(path)),
        "kustomize" => Ok(Recipe::overlay(kustomize::overlay(source, &path, view)?)),
        _ => Ok(Recipe::Files(directory::files(&path, &spec["directory"])?)),
    }
}

/// What Argo CD renders a folder with, if the source does not say.
fn tool_for(path: &Path) -> &'static str {
    if folder::kustomization(path).is_some() {
        "kustomize"
    } else if folder::is_chart(path) {
        "helm"
    } else {
        "directory"
    }
}

fn remote(spec: &Value, url: &str) -> Remote {
    let version = scalar_text(&spec["targetRevision"]);
    Remote {
        url: if url.contains("://") { url.to_owned() } else { format!("oci://{url}") },
        chart: text(&spec["chart"]).map(str::to_owned),
        version: version.filter(|version| !["", "HEAD"].contains(&version.as_str())),
        ..Remote::default()
    }
}

/// Argo CD's image updater, for one, keeps its settings beside the manifests.
fn with_overrides(source: Source<'_>, path: &Path) -> Result<Value> {
    let mut spec = source.spec.clone();
    let application = text(&source.application["metadata"]["name"]).unwrap_or_default();
    for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{application}.yaml")] {
        let file = path.join(name);
        source.checkout.boundary_around(path).require(&file)?;
        let overrides = manifests::first_document(&file);
        if overrides.is_object() {
            json_patch::merge(&mut spec, &overrides);
        }
    }
    Ok(spec)
}
