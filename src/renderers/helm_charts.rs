//! Kustomize's `helmCharts`. We render them ourselves, since with `--enable-helm` a kustomization chooses
//! Helm's arguments. Read in Kustomize's HelmChartInflationGenerator.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::chart_recipe::{ChartRecipe, Layer};
use super::kept::Keeping;
use super::manifests::{self, items, scalar_text, text};
use super::reach::chart_folder;
use super::remote::{Remote, Store};
use super::values;
use crate::system::boundary::Boundary;

/// Kustomize leaves the namespace of such an object to Helm.
pub const HELM_GENERATED: &str = "internal.config.kubernetes.io/helm-generated";

/// The objects of all the charts of the kustomization in `folder`.
pub fn render(
    kustomization: &Value,
    folder: &Path,
    namespace: Option<&str>,
    store: &Store,
    boundary: &Boundary,
) -> Result<Vec<u8>> {
    let mut objects = Vec::new();
    for chart in items(&kustomization["helmCharts"]) {
        let name = text(&chart["name"]).context("an item of its helmCharts has no name")?;
        let recipe = recipe(chart, chart_folder(kustomization, chart, folder), folder, boundary);
        let mut recipe = recipe.with_context(|| format!("in its helmCharts, {name}"))?;
        recipe.release.namespace = text(&chart["namespace"]).or(namespace).unwrap_or("default").to_owned();
        store.describe_cluster(&mut recipe.release);
        let rendered = recipe.render(store, boundary, Keeping::Whole)?;
        objects.extend(manifests::sourced(&manifests::parse("Helm's output", rendered.output.bytes)?));
    }
    for sourced in &mut objects {
        values::merge(&mut sourced.object, &json!({"metadata": {"annotations": {HELM_GENERATED: "true"}}}));
    }
    Ok(manifests::stream(&objects))
}

fn recipe(chart: &Value, home: PathBuf, folder: &Path, boundary: &Boundary) -> Result<ChartRecipe> {
    if let Some(key) = ["nameTemplate", "devel"].iter().find(|key| !chart[**key].is_null()) {
        bail!("kubemend does not implement {key}");
    }
    let mut recipe = match text(&chart["repo"]) {
        Some(url) if !home.is_dir() => ChartRecipe::remote(Remote {
            url: url.to_owned(),
            chart: scalar_text(&chart["name"]),
            version: scalar_text(&chart["version"]),
            ..Remote::default()
        }),
        _ => ChartRecipe::local(home),
    };
    recipe.layers = layers(chart, folder, boundary)?;
    let release = &mut recipe.release;
    release.name = text(&chart["releaseName"]).unwrap_or("release-name").to_owned();
    release.skips_crds = chart["includeCRDs"] != true;
    release.skips_hooks = chart["skipHooks"] == true;
    release.skips_tests = chart["skipTests"] == true;
    release.kube_version = scalar_text(&chart["kubeVersion"]);
    release.api_versions = items(&chart["apiVersions"]).filter_map(scalar_text).collect();
    Ok(recipe)
}

fn values_file(name: &str, folder: &Path, boundary: &Boundary) -> Result<Layer> {
    if name.contains("://") {
        bail!("a values file is a URL, and kubemend downloads none");
    }
    boundary.require(&folder.join(name))?;
    Ok(Layer::Given(values::read_values(&folder.join(name))?))
}

fn layers(chart: &Value, folder: &Path, boundary: &Boundary) -> Result<Vec<Layer>> {
    let file = text(&chart["valuesFile"]).map(|name| values_file(name, folder, boundary)).transpose()?;
    let inline = chart["valuesInline"].as_object().map(|map| Layer::Given(map.clone().into()));
    let first = match text(&chart["valuesMerge"]) {
        Some("replace") if inline.is_some() => [inline, None],
        Some("merge") => [inline, file.or(Some(Layer::InChart("values.yaml".to_owned())))],
        _ => [file, inline],
    };
    let mut layers = Vec::from_iter(first.into_iter().flatten());
    for name in items(&chart["additionalValuesFiles"]).filter_map(text) {
        layers.push(values_file(name, folder, boundary)?);
    }
    Ok(layers)
}
