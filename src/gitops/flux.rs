//! What Flux would render for a Kustomization or a HelmRelease. Read in kustomize-controller,
//! helm-controller and fluxcd/pkg.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::inventory::{ClusterView, Data};
use super::revision::Revision;
use super::substitute::Variables;
use super::unit::{ChartRecipe, Recipe};
use crate::engine::Gap;
use crate::kube::sha256;
use crate::renderers::helm::Release;
use crate::renderers::kustomize::Overlay;
use crate::renderers::manifests::{self, items, scalar_text, text};
use crate::renderers::remote::Remote;
use crate::renderers::settings::{self, Typing};
use crate::renderers::values;
use crate::report::redact::Private;
use crate::system::folder;

pub fn kustomization<'s>(object: &'s Value, view: ClusterView<'s>, gaps: &mut Vec<Gap>) -> Result<Recipe> {
    let spec = &object["spec"];
    let folder = in_source(&spec["sourceRef"], text(&spec["path"]).unwrap_or("."), view)?;
    let mut settings = json!({"namespace": spec["targetNamespace"], "commonAnnotations": spec["commonMetadata"]["annotations"]});
    for key in ["namePrefix", "nameSuffix", "patches", "images"] {
        settings[key] = spec[key].clone();
    }
    if let Some(labels) = spec["commonMetadata"]["labels"].as_object() {
        settings["labels"] = json!([{"pairs": labels}]);
    }
    let components =
        items(&spec["components"]).filter_map(text).map(|path| view.checkout.resolve(&folder, path));
    let components = components
        .filter(|found| found.is_ok() || spec["ignoreMissingComponents"] != true)
        .collect::<Result<_>>()?;
    let overlay = Overlay { resources: resources(&folder)?, components, settings, is_unrestricted: true };
    Ok(Recipe::Overlay(overlay, variables(spec, view, gaps)))
}

/// Without a kustomization, Flux takes every manifest below, and each folder that has one as a whole.
fn resources(top: &Path) -> Result<Vec<PathBuf>> {
    let mut found: Vec<PathBuf> = Vec::new();
    for file in folder::list(top)?.all_files()? {
        let folders = file.ancestors().skip(1).take_while(|own| own.starts_with(top));
        match folders.filter(|own| folder::kustomization(own).is_some()).last() {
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
    let mut variables = Variables::default();
    for reference in items(&spec["postBuild"]["substituteFrom"]) {
        match data(reference, view, gaps) {
            Some(data) => variables.known.extend(data),
            None => variables.are_incomplete = true,
        }
    }
    let inline = spec["postBuild"]["substitute"].as_object().into_iter().flatten();
    variables.known.extend(inline.filter_map(|(name, value)| Some((name.clone(), scalar_text(value)?))));
    variables.known.values_mut().for_each(|value| value.retain(|c| c != '\n'));
    variables
}

/// `None`, and a gap, if only the cluster has it.
fn data(
    reference: &Value,
    view: ClusterView<'_>,
    gaps: &mut Vec<Gap>,
) -> Option<std::collections::BTreeMap<String, String>> {
    let reason = match view.data(reference) {
        Data::Plain(data) => return Some(data),
        Data::Absent if reference["optional"] == true => return Some(Default::default()),
        Data::Absent => "it is not in the repository",
        Data::Encrypted => "it is encrypted",
    };
    let name = crate::engine::qualified(view.namespace, text(&reference["name"]).unwrap_or_default());
    gaps.push(Gap::new(
        "value source",
        format!("{} {name}", text(&reference["kind"]).unwrap_or_default()),
        reason,
    ));
    None
}

/// Where a path of a source lies in the checkout.
fn in_source<'s>(reference: &'s Value, path: &str, view: ClusterView<'s>) -> Result<PathBuf> {
    let top = match reference["kind"].as_str().unwrap_or("GitRepository") {
        "GitRepository" => git_source(reference, view)?,
        "ExternalArtifact" => return in_artifact(&reference["name"], path, view),
        kind => bail!("its source is of the kind {kind}, which kubemend does not fetch"),
    };
    view.checkout.resolve(&top, path)
}

fn git_source<'s>(reference: &'s Value, view: ClusterView<'s>) -> Result<PathBuf> {
    // The one that `flux bootstrap` makes is the repository that holds it.
    if reference["name"] != "flux-system"
        && let Some(source) = view.source(reference)
        && let Some(url) = text(&source["spec"]["url"])
    {
        return view.checkout.source(url, Revision::of_flux(&source["spec"]["ref"]));
    }
    Ok(view.checkout.root().to_owned())
}

/// An ArtifactGenerator copies folders of the repository into an artifact.
fn in_artifact(name: &Value, path: &str, view: ClusterView<'_>) -> Result<PathBuf> {
    let artifacts =
        view.all("ArtifactGenerator").flat_map(|generator| items(&generator["spec"]["artifacts"]));
    let mut copies =
        artifacts.filter(|artifact| artifact["name"] == *name).flat_map(|artifact| items(&artifact["copy"]));
    let found = copies.find_map(|copy| {
        let from = text(&copy["from"])?.split_once('/')?.1.strip_suffix("**")?;
        let rest = Path::new(path.trim_start_matches("./"))
            .strip_prefix(text(&copy["to"])?.strip_prefix("@artifact/")?)
            .ok()?;
        view.checkout.resolve(view.checkout.root(), Path::new(from).join(rest)).ok()
    });
    found.with_context(|| format!("no ArtifactGenerator copies {path} from this checkout"))
}

pub fn helm_release<'s>(object: &'s Value, view: ClusterView<'s>, gaps: &mut Vec<Gap>) -> Result<Recipe> {
    let spec = &object["spec"];
    let mut recipe = match &spec["chartRef"] {
        Value::Null => chart(&spec["chart"]["spec"], view)?,
        reference => referenced_chart(reference, view)?,
    };
    let (name, target) =
        (text(&object["metadata"]["name"]).unwrap_or_default(), text(&spec["targetNamespace"]));
    let composed = target.map_or(name.to_owned(), |target| format!("{target}-{name}"));
    recipe.release = Release {
        name: shortened(text(&spec["releaseName"]).unwrap_or(&composed)),
        namespace: target.or(view.namespace).unwrap_or("default").to_owned(),
        skips_crds: spec["install"]["crds"] == "Skip" || spec["install"]["skipCRDs"] == true,
        post_renderers: items(&spec["postRenderers"])
            .filter(|own| own["kustomize"].is_object())
            .cloned()
            .collect(),
        ..recipe.release
    };
    for reference in items(&spec["valuesFrom"]) {
        let (key, Some(data)) =
            (text(&reference["valuesKey"]).unwrap_or("values.yaml"), data(reference, view, gaps))
        else {
            continue;
        };
        match data.get(key) {
            Some(written) => add_values(&mut recipe.release, reference, written)?,
            None if reference["optional"] == true => {}
            None => bail!("its valuesFrom names the key {key}, which {} lacks", reference["name"]),
        }
    }
    spec["values"].is_object().then(|| values::merge(&mut recipe.release.values, &spec["values"]));
    Ok(Recipe::Chart(Box::new(recipe)))
}

fn add_values(release: &mut Release, reference: &Value, written: &str) -> Result<()> {
    let name = text(&reference["name"]).unwrap_or_default();
    let Some(path) = text(&reference["targetPath"]) else {
        values::merge(&mut release.values, &values::parse(name, written)?);
        return Ok(());
    };
    let is_quoted = ['"', '\''].iter().any(|quote| written.starts_with(*quote) && written.ends_with(*quote));
    let (value, typing) = if reference["literal"] == true {
        (settings::escaped(written, ",[]{}"), Typing::Text)
    } else if is_quoted {
        (written.trim_matches(['"', '\'']).to_owned(), Typing::Text)
    } else {
        (written.to_owned(), Typing::Guessed)
    };
    let parsed = settings::parse(&format!("{path}={value}"), typing);
    for mut setting in parsed.with_context(|| format!("in its valuesFrom {name}"))? {
        setting.is_secret = reference["kind"] == "Secret";
        release.settings.push(setting);
    }
    Ok(())
}

/// The values that a HelmRelease takes from Secrets.
pub fn secret_values(spec: &Value, view: ClusterView<'_>) -> Vec<Private> {
    let mut release = Release::of(PathBuf::new());
    for reference in items(&spec["valuesFrom"]).filter(|reference| reference["kind"] == "Secret") {
        let key = text(&reference["valuesKey"]).unwrap_or("values.yaml");
        if let Data::Plain(data) = view.data(reference)
            && let Some(written) = data.get(key)
        {
            // One that cannot be read fails the release, and so reaches no render.
            let _ = add_values(&mut release, reference, written);
        }
    }
    Private::all_in(&release.values_over(values::none()))
}

/// Helm takes 53 characters.
fn shortened(name: &str) -> String {
    if name.len() <= 53 {
        name.to_owned()
    } else {
        format!("{}-{}", &name[..name.floor_char_boundary(40)], &sha256(name)[..12])
    }
}

fn source<'s>(reference: &'s Value, view: ClusterView<'s>) -> Result<&'s Value> {
    let [kind, name] = ["kind", "name"].map(|key| text(&reference[key]).unwrap_or_default());
    Ok(
        &view.source(reference).with_context(|| format!("its {kind} {name} is not in the repository"))?["spec"],
    )
}

fn remote(remote: Remote) -> ChartRecipe {
    ChartRecipe { remote: Some(remote), release: Release::of(PathBuf::new()), ..ChartRecipe::default() }
}

fn referenced_chart<'s>(reference: &'s Value, view: ClusterView<'s>) -> Result<ChartRecipe> {
    match reference["kind"].as_str().unwrap_or_default() {
        "HelmChart" => chart(
            source(reference, view)?,
            ClusterView { namespace: text(&reference["namespace"]).or(view.namespace), ..view },
        ),
        "OCIRepository" => {
            let spec = source(reference, view)?;
            let (url, pin) = (text(&spec["url"]).unwrap_or_default(), &spec["ref"]);
            // A tag cannot hold the plus sign of a version.
            let version =
                scalar_text(&pin["semver"]).or(scalar_text(&pin["tag"]).map(|tag| tag.replace('_', "+")));
            let (url, version) = text(&pin["digest"])
                .map_or((url.to_owned(), version), |digest| (format!("{url}@{digest}"), None));
            Ok(remote(Remote { url, chart: None, version, is_plain_http: spec["insecure"] == true }))
        }
        _ => Ok(ChartRecipe {
            release: Release::of(in_source(reference, ".", view)?),
            ..ChartRecipe::default()
        }),
    }
}

/// From the `spec` of a HelmChart, or of the template of one.
fn chart<'s>(spec: &'s Value, view: ClusterView<'s>) -> Result<ChartRecipe> {
    let (name, reference) = (text(&spec["chart"]).context("it names no chart")?, &spec["sourceRef"]);
    let files = items(&spec["valuesFiles"]).chain([&spec["valuesFile"]]).filter_map(text);
    let mut defaults = files.clone().next().map(|_| values::none());
    let ignores_missing_values = spec["ignoreMissingValuesFiles"] == true;
    if reference["kind"] == "HelmRepository" {
        let repository = source(reference, view)?;
        let url = text(&repository["url"]).unwrap_or_default().to_owned();
        let is_plain_http = repository["insecure"] == true;
        let found = remote(Remote {
            url,
            chart: Some(name.to_owned()),
            version: scalar_text(&spec["version"]),
            is_plain_http,
        });
        return Ok(ChartRecipe {
            inner_values: files.map(str::to_owned).collect(),
            ignores_missing_values,
            defaults,
            ..found
        });
    }
    let release = Release::of(in_source(reference, name, view)?);
    for file in files
        .map(|file| in_source(reference, file, view))
        .filter(|file| file.is_ok() || !ignores_missing_values)
    {
        values::merge(defaults.get_or_insert_default(), &values::read_values(&file?)?);
    }
    Ok(ChartRecipe { release, defaults, ..ChartRecipe::default() })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_release_name_ends_in_its_hash() {
        assert_eq!(super::shortened(&"a".repeat(53)), "a".repeat(53));
        assert_eq!(super::shortened(&"a".repeat(54)), format!("{}-a3f01b693925", "a".repeat(40)));
    }
}
