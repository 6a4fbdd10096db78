//! A Flux HelmRelease.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::source;
use crate::engine::Gap;
use crate::gitops::inventory::ClusterView;
use crate::gitops::unit::Recipe;
use crate::kube::sha256;
use crate::renderers::chart_recipe::{ChartRecipe, Layer};
use crate::renderers::helm::Release;
use crate::renderers::manifests::{items, scalar_text, text};
use crate::renderers::remote::Remote;
use crate::renderers::values;

/// The longest release name that Helm takes.
const MOST_NAME_BYTES: usize = 53;
/// Flux cuts a longer name, and fills it up with a dash and the start of its hash.
const KEPT_NAME_BYTES: usize = 40;
const HASH_DIGITS: usize = 12;

pub fn recipe<'s>(object: &'s Value, view: ClusterView<'s>, gaps: &mut Vec<Gap>) -> Result<Recipe> {
    let (spec, install) = (&object["spec"], &object["spec"]["install"]);
    let mut recipe = match &spec["chartRef"] {
        Value::Null => chart(&spec["chart"]["spec"], view)?,
        reference => referenced_chart(reference, view)?,
    };
    let (name, target) =
        (text(&object["metadata"]["name"]).unwrap_or_default(), text(&spec["targetNamespace"]));
    let composed = target.map_or(name.to_owned(), |target| format!("{target}-{name}"));
    recipe.skips_schemas =
        [install, &spec["upgrade"]].iter().any(|action| action["disableSchemaValidation"] == true);
    recipe.release = Release {
        name: shortened(text(&spec["releaseName"]).unwrap_or(&composed)),
        namespace: target.or(view.namespace).unwrap_or("default").to_owned(),
        skips_crds: install["crds"] == "Skip" || install["skipCRDs"] == true,
        skips_hooks: install["disableHooks"] == true,
        post_renderers: items(&spec["postRenderers"])
            .filter(|renderer| renderer["kustomize"].is_object())
            .cloned()
            .collect(),
        common_metadata: spec["commonMetadata"].clone(),
        ..recipe.release
    };
    super::values::add_all(&mut recipe.release, spec, view, gaps)?;
    Ok(Recipe::chart(recipe))
}

fn shortened(name: &str) -> String {
    if name.len() <= MOST_NAME_BYTES {
        return name.to_owned();
    }
    format!("{}-{}", &name[..name.floor_char_boundary(KEPT_NAME_BYTES)], &sha256(name)[..HASH_DIGITS])
}

fn source_spec<'s>(reference: &'s Value, view: ClusterView<'s>) -> Result<&'s Value> {
    let [kind, name] = ["kind", "name"].map(|key| text(&reference[key]).unwrap_or_default());
    let source =
        view.source(reference).with_context(|| format!("its {kind} {name} is not in the repository"))?;
    Ok(&source["spec"])
}

fn referenced_chart<'s>(reference: &'s Value, view: ClusterView<'s>) -> Result<ChartRecipe> {
    match reference["kind"].as_str().unwrap_or_default() {
        "HelmChart" => chart(
            source_spec(reference, view)?,
            ClusterView { namespace: text(&reference["namespace"]).or(view.namespace), ..view },
        ),
        "OCIRepository" => Ok(ChartRecipe::remote(in_registry(source_spec(reference, view)?)?)),
        _ => Ok(ChartRecipe::local(source::path(reference, ".", view)?)),
    }
}

/// From the `spec` of an OCIRepository.
fn in_registry(spec: &Value) -> Result<Remote> {
    let (url, pin) = (text(&spec["url"]).unwrap_or_default(), &spec["ref"]);
    let mut remote =
        Remote { url: url.to_owned(), is_plain_http: spec["insecure"] == true, ..Remote::default() };
    if let Some(digest) = text(&pin["digest"]) {
        remote.url = format!("{url}@{digest}");
    } else if text(&pin["semver"]).and(text(&pin["semverFilter"])).is_some() {
        bail!("its source picks a tag by semverFilter, which Helm cannot do");
    } else {
        // A tag cannot hold the plus sign of a version.
        remote.version =
            scalar_text(&pin["semver"]).or(scalar_text(&pin["tag"]).map(|tag| tag.replace('_', "+")));
    }
    Ok(remote)
}

/// From the `spec` of a HelmChart, or of the template of one.
fn chart<'s>(spec: &'s Value, view: ClusterView<'s>) -> Result<ChartRecipe> {
    let (name, reference) = (text(&spec["chart"]).context("it names no chart")?, &spec["sourceRef"]);
    let mut recipe = if reference["kind"] == "HelmRepository" {
        let repository = source_spec(reference, view)?;
        ChartRecipe::remote(Remote {
            url: text(&repository["url"]).unwrap_or_default().to_owned(),
            chart: Some(name.to_owned()),
            version: scalar_text(&spec["version"]),
            is_plain_http: repository["insecure"] == true,
            is_alias: false,
        })
    } else {
        ChartRecipe::local(source::path(reference, name, view)?)
    };
    recipe.ignores_missing_values = spec["ignoreMissingValuesFiles"] == true;
    for file in items(&spec["valuesFiles"]).chain([&spec["valuesFile"]]).filter_map(text) {
        recipe.replaces_defaults = true;
        if recipe.remote.is_some() {
            recipe.layers.push(Layer::InChart(file.to_owned()));
            continue;
        }
        let path = source::path(reference, file, view);
        if path.is_ok() || !recipe.ignores_missing_values {
            recipe.layers.push(Layer::Given(values::read_values(&path?)?));
        }
    }
    Ok(recipe)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_release_name_ends_in_its_hash() {
        assert_eq!(super::shortened(&"a".repeat(53)), "a".repeat(53));
        assert_eq!(super::shortened(&"a".repeat(54)), format!("{}-a3f01b693925", "a".repeat(40)));
    }
}
