//! What Argo CD would render for an Application. Read in its user guide and its API types.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::checkout::Checkout;
use super::revision::Revision;
use super::substitute::Variables;
use super::unit::{ChartRecipe, Recipe};
use crate::renderers::helm::Release;
use crate::renderers::kustomize::Overlay;
use crate::renderers::manifests::{self, items, scalar_text, text};
use crate::renderers::remote::Remote;
use crate::renderers::settings::{self, Setting, Typing};
use crate::renderers::values;
use crate::system::folder;

fn sources(application: &Value) -> Vec<&Value> {
    let spec = &application["spec"];
    if items(&spec["sources"]).next().is_some() {
        items(&spec["sources"]).collect()
    } else {
        vec![&spec["source"]]
    }
}

/// One for each source that is more than a `ref` for values.
pub fn recipes(application: &Value, checkout: &Checkout) -> Vec<Result<Recipe>> {
    let renders =
        |source: &&Value| source["ref"].is_null() || !source["path"].is_null() || !source["chart"].is_null();
    sources(application)
        .into_iter()
        .filter(renders)
        .map(|source| recipe(application, source, checkout))
        .collect()
}

/// The cluster that it deploys to, unless that is Argo CD's own.
pub fn destination(application: &Value) -> Option<&str> {
    let destination = &application["spec"]["destination"];
    let named = text(&destination["name"]).or(text(&destination["server"]));
    named.filter(|name| *name != "in-cluster" && !name.contains("kubernetes.default.svc"))
}

fn recipe(application: &Value, source: &Value, checkout: &Checkout) -> Result<Recipe> {
    let url = text(&source["repoURL"]).context("it names no source")?;
    if !source["plugin"].is_null() {
        bail!("a plugin renders it, and kubemend runs none");
    } else if text(&source["chart"]).is_some() || url.starts_with("oci://") {
        let url = if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
        let version = scalar_text(&source["targetRevision"])
            .filter(|version| !["", "HEAD"].contains(&version.as_str()));
        let remote =
            Remote { url, chart: text(&source["chart"]).map(str::to_owned), version, is_plain_http: false };
        return chart(
            application,
            source,
            ChartRecipe {
                remote: Some(remote),
                release: Release::of(PathBuf::new()),
                ..ChartRecipe::default()
            },
            checkout,
        );
    }
    let top = checkout.source(url, Revision::of_argo(&source["targetRevision"]))?;
    let path = checkout.resolve(&top, text(&source["path"]).unwrap_or("."))?;
    let mut source = source.clone();
    // Argo CD's image updater, for one, keeps its settings beside the manifests.
    for name in [
        ".argocd-source.yaml".to_owned(),
        format!(".argocd-source-{}.yaml", text(&application["metadata"]["name"]).unwrap_or_default()),
    ] {
        let file = path.join(name);
        checkout.boundary_around(&top).require(&file)?;
        let overrides = manifests::first_document(&file);
        if overrides.is_object() {
            json_patch::merge(&mut source, &overrides);
        }
    }
    let source = &source;
    match (&source["directory"], folder::is_chart(&path), folder::kustomization(&path)) {
        (Value::Null, true, _) if source["kustomize"].is_null() => chart(
            application,
            source,
            ChartRecipe { release: Release::of(path), ..ChartRecipe::default() },
            checkout,
        ),
        (Value::Null, _, Some(_)) => {
            Ok(Recipe::Overlay(overlay(&path, &source["kustomize"], checkout)?, Variables::default()))
        }
        (directory, ..) => files(&path, directory),
    }
}

fn chart(
    application: &Value,
    source: &Value,
    mut recipe: ChartRecipe,
    checkout: &Checkout,
) -> Result<Recipe> {
    let helm = &source["helm"];
    recipe.ignores_missing_values = helm["ignoreMissingValueFiles"] == true;
    for file in items(&helm["valueFiles"]).filter_map(text) {
        let path = match file.strip_prefix('$').and_then(|rest| rest.split_once('/')) {
            Some((name, path)) => {
                let other = sources(application).into_iter().find(|other| other["ref"] == name);
                let other = other.with_context(|| format!("no source has the ref {name}"))?;
                let url =
                    text(&other["repoURL"]).with_context(|| format!("the ref {name} has no repoURL"))?;
                checkout.resolve(&checkout.source(url, Revision::of_argo(&other["targetRevision"]))?, path)
            }
            None if recipe.remote.is_some() => {
                recipe.inner_values.push(file.to_owned());
                continue;
            }
            None => checkout.resolve(&recipe.release.chart, file),
        };
        if path.is_ok() || !recipe.ignores_missing_values {
            values::merge(&mut recipe.release.values, &values::read_values(&path?)?);
        }
    }
    let release = &mut recipe.release;
    let inline = match &helm["valuesObject"] {
        Value::Object(_) => helm["valuesObject"].clone(),
        _ => values::parse("helm.values", text(&helm["values"]).unwrap_or_default())?,
    };
    values::merge(&mut release.values, &inline);
    release.settings = parameters(application, helm)?;
    for parameter in items(&helm["fileParameters"]) {
        let path = checkout.resolve(&release.chart, text(&parameter["path"]).unwrap_or_default())?;
        let content = String::from_utf8(manifests::bytes(&path)?)?;
        let name = text(&parameter["name"]).unwrap_or_default();
        let line = format!("{name}={}", settings::escaped(&content, ",{"));
        release.settings.extend(settings::parse(&line, Typing::Text).context("in its fileParameters")?);
    }
    release.name =
        text(&helm["releaseName"]).or(text(&application["metadata"]["name"])).unwrap_or_default().to_owned();
    release.namespace = text(&helm["namespace"])
        .or(text(&application["spec"]["destination"]["namespace"]))
        .unwrap_or("default")
        .to_owned();
    release.skips_crds = helm["skipCrds"] == true;
    release.kube_version = scalar_text(&helm["kubeVersion"]);
    release.api_versions = items(&helm["apiVersions"]).filter_map(scalar_text).collect();
    Ok(Recipe::Chart(Box::new(recipe)))
}

/// Helm applies `--set-string` after `--set`.
fn parameters(application: &Value, helm: &Value) -> Result<Vec<Setting>> {
    let mut parsed = Vec::new();
    for (is_forced, typing) in [(false, Typing::Guessed), (true, Typing::Text)] {
        for parameter in
            items(&helm["parameters"]).filter(|parameter| (parameter["forceString"] == true) == is_forced)
        {
            let mut value =
                with_build_variables(&scalar_text(&parameter["value"]).unwrap_or_default(), application);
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

/// Of Argo CD's variables, those that the repository determines.
fn with_build_variables(value: &str, application: &Value) -> String {
    let known = [
        ("ARGOCD_APP_NAMESPACE", &application["spec"]["destination"]["namespace"]),
        ("ARGOCD_APP_NAME", &application["metadata"]["name"]),
    ];
    known.iter().fold(value.to_owned(), |value, (name, own)| {
        let own = text(own).unwrap_or_default();
        value.replace(&format!("${{{name}}}"), own).replace(&format!("${name}"), own)
    })
}

fn overlay(path: &Path, kustomize: &Value, checkout: &Checkout) -> Result<Overlay> {
    let mut settings = json!({});
    for key in ["namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches"] {
        settings[key] = kustomize[key].clone();
    }
    if let Some(labels) = kustomize["commonLabels"].as_object() {
        settings["labels"] =
            json!([{"pairs": labels, "includeSelectors": kustomize["labelWithoutSelector"] != true}]);
    }
    let components = items(&kustomize["components"]).filter_map(text);
    let components = components.map(|component| checkout.resolve(path, component));
    Ok(Overlay { settings, components: components.collect::<Result<_>>()?, ..Overlay::of(path) })
}

fn files(path: &Path, directory: &Value) -> Result<Recipe> {
    let matches = |key: &str, file: &Path| {
        let name = file.strip_prefix(path).ok()?.to_string_lossy();
        Some(
            alternatives(text(&directory[key])?).iter().any(|pattern| WildMatch::new(pattern).matches(&name)),
        )
    };
    let mut files = folder::list(path)?.all_files()?;
    files.retain(|file| directory["recurse"] == true || file.parent() == Some(path));
    files.retain(|file| matches("include", file) != Some(false) && matches("exclude", file) != Some(true));
    if files.iter().any(|file| folder::has_extension(file, &["jsonnet"])) {
        bail!("it holds Jsonnet, which kubemend does not evaluate");
    }
    files.retain(|file| folder::is_manifest(file) && manifests::may_hold_objects(file));
    Ok(Recipe::Files(files))
}

/// The patterns that the braces of a glob stand for.
fn alternatives(glob: &str) -> Vec<String> {
    const MOST: usize = 256;
    let group = glob.split_once('}').and_then(|(head, after)| Some((head.rsplit_once('{')?, after)));
    let Some(((before, choices), after)) = group.filter(|_| glob.matches('{').count() <= 8) else {
        return vec![glob.to_owned()];
    };
    choices
        .split(',')
        .flat_map(|choice| alternatives(&format!("{before}{}{after}", choice.trim())))
        .take(MOST)
        .collect()
}
