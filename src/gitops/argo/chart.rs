//! The `helm` of an Application's source.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::source::Source;
use crate::gitops::checkout::Checkout;
use crate::gitops::unit::Recipe;
use crate::renderers::chart_recipe::{ChartRecipe, Layer};
use crate::renderers::manifests::{self, items, scalar_text, text};
use crate::renderers::settings::{self, Setting, Typing};
use crate::renderers::values;
use crate::system::folder;

pub fn recipe(source: Source<'_>, mut recipe: ChartRecipe) -> Result<Recipe> {
    let (application, helm) = (source.application, &source.spec["helm"]);
    recipe.ignores_missing_values = helm["ignoreMissingValueFiles"] == true;
    recipe.skips_schemas = helm["skipSchemaValidation"] == true;
    recipe.layers = value_files(source, &recipe)?;
    recipe.release.settings = [parameters(source)?, file_parameters(source, &recipe)?].concat();
    let release = &mut recipe.release;
    release.values = match &helm["valuesObject"] {
        Value::Object(_) => helm["valuesObject"].clone(),
        _ => values::parse("helm.values", text(&helm["values"]).unwrap_or_default())?,
    };
    release.name =
        text(&helm["releaseName"]).or(text(&application["metadata"]["name"])).unwrap_or_default().to_owned();
    release.namespace = text(&helm["namespace"])
        .or(text(&application["spec"]["destination"]["namespace"]))
        .unwrap_or("default")
        .to_owned();
    release.skips_crds = helm["skipCrds"] == true;
    release.skips_tests = helm["skipTests"] == true;
    release.kube_version = scalar_text(&helm["kubeVersion"]);
    release.api_versions = items(&helm["apiVersions"]).filter_map(scalar_text).collect();
    Ok(Recipe::chart(recipe))
}

/// The folder of the checkout where a path starts, and the path. Within a remote chart there is no such folder.
fn locate(source: Source<'_>, recipe: &ChartRecipe, written: &str) -> Result<(Option<PathBuf>, String)> {
    let (top, path) = source.locate(written)?;
    if top.is_none() && recipe.remote.is_none() {
        return Ok((Some(recipe.release.chart.clone()), path));
    }
    Ok((top, path))
}

fn value_files(source: Source<'_>, recipe: &ChartRecipe) -> Result<Vec<Layer>> {
    let written = items(&source.spec["helm"]["valueFiles"]).filter_map(text);
    let located: Vec<_> = written.map(|path| locate(source, recipe, path)).collect::<Result<_>>()?;
    // A file that is named keeps its own place, and a glob passes over it.
    let mut taken = Vec::new();
    for (start, path) in &located {
        taken.extend(start.as_ref().and_then(|start| source.checkout.resolve(start, path).ok()));
    }
    let mut layers = Vec::new();
    for (start, path) in located {
        let Some(start) = start else {
            layers.push(Layer::InChart(path));
            continue;
        };
        let mut files = match files_at(source.checkout, &start, &path) {
            Err(_) if recipe.ignores_missing_values => continue,
            files => files?,
        };
        if folder::is_glob(&path) {
            files.retain(|file| !taken.contains(file));
            taken.extend_from_slice(&files);
        }
        for file in files {
            layers.push(Layer::Given(values::read_values(&file)?));
        }
    }
    Ok(layers)
}

fn files_at(checkout: &Checkout, start: &Path, path: &str) -> Result<Vec<PathBuf>> {
    let Some(first_wildcard) = path.find(['*', '?', '[']) else {
        return Ok(vec![checkout.resolve(start, path)?]);
    };
    let (fixed, pattern) = path.split_at(path[..first_wildcard].rfind('/').map_or(0, |slash| slash + 1));
    let files = folder::matching(&checkout.resolve(start, fixed)?, pattern)?;
    if files.is_empty() {
        bail!("no values file matches {path}");
    }
    Ok(files)
}

/// Helm applies `--set-string` after `--set`.
fn parameters(source: Source<'_>) -> Result<Vec<Setting>> {
    let mut parsed = Vec::new();
    for (is_forced, typing) in [(false, Typing::Guessed), (true, Typing::Text)] {
        let all = items(&source.spec["helm"]["parameters"]);
        for parameter in all.filter(|parameter| (parameter["forceString"] == true) == is_forced) {
            let mut value = source.expand(&scalar_text(&parameter["value"]).unwrap_or_default());
            if !value.starts_with('{') {
                value = value.replace("\\,", ",").replace(',', "\\,");
            }
            let name = text(&parameter["name"]).unwrap_or_default();
            let line = settings::parse(&format!("{name}={value}"), typing);
            parsed.extend(line.with_context(|| format!("in its parameter {name}"))?);
        }
    }
    Ok(parsed)
}

fn file_parameters(source: Source<'_>, recipe: &ChartRecipe) -> Result<Vec<Setting>> {
    let mut parsed = Vec::new();
    for parameter in items(&source.spec["helm"]["fileParameters"]) {
        let (start, path) = locate(source, recipe, text(&parameter["path"]).unwrap_or_default())?;
        let start =
            start.context("a fileParameter lies within its remote chart, where kubemend reads none")?;
        let content = String::from_utf8(manifests::bytes(&source.checkout.resolve(&start, path)?)?)?;
        let name = text(&parameter["name"]).unwrap_or_default();
        let line = format!("{name}={}", settings::escaped(&content, ",{"));
        parsed.extend(settings::parse(&line, Typing::Text).context("in its fileParameters")?);
    }
    Ok(parsed)
}
