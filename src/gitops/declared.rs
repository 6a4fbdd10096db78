//! From a HelmRelease, Kustomization, Application or ApplicationSet to the units that it stands for.

use std::path::Path;

use anyhow::anyhow;
use serde_json::Value;

use super::argo::{application, set};
use super::fields;
use super::flux::{self, kustomization, release};
use super::inventory::{ClusterView, Data};
use super::pruning::Pruning;
use super::unit::{Recipe, Unit};
use crate::engine::Gap;
use crate::kube::{Identity, ObjectId, Render, may_be_same, split_api_version};
use crate::renderers::manifests::{self, items, text};
use crate::report::audit::Declaration;
use crate::system::folder;

/// The kinds of Flux and Argo CD from which a controller renders further objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Controller {
    Kustomization,
    HelmRelease,
    Application,
    ApplicationSet,
    ResourceSet,
}

impl Controller {
    pub fn of(object: &Value) -> Option<Self> {
        Self::of_kind(object["apiVersion"].as_str()?, object["kind"].as_str()?)
    }

    pub fn of_kind(api_version: &str, kind: &str) -> Option<Self> {
        match (split_api_version(api_version).0, kind) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::Kustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet") => Some(Self::ApplicationSet),
            ("fluxcd.controlplane.io", "ResourceSet") => Some(Self::ResourceSet),
            _ => None,
        }
    }
}

pub fn units(object: &Value, file: Option<&Path>, cluster: &str, view: ClusterView<'_>) -> Vec<Unit> {
    let (spec, mut gaps) = (&object["spec"], Vec::new());
    let (recipes, namespace) = match Controller::of(object) {
        Some(Controller::Kustomization) => {
            (vec![kustomization::recipe(object, view, &mut gaps)], text(&spec["targetNamespace"]))
        }
        Some(Controller::HelmRelease) => (vec![release::recipe(object, view, &mut gaps)], None),
        Some(Controller::Application) => {
            (application::recipes(object, view), text(&spec["destination"]["namespace"]))
        }
        Some(Controller::ApplicationSet) => {
            (vec![set::applications(object, view).map(Recipe::Generated)], view.namespace)
        }
        _ => (vec![Err(anyhow!("kubemend does not evaluate its templates"))], None),
    };
    let remote = application::destination(object).or(text(&spec["kubeConfig"]["secretRef"]["name"]));
    let cluster = remote.map_or(cluster.to_owned(), |remote| format!("{cluster} ({remote})"));
    let mut declaration = declaration(object, file, &cluster, view.namespace);
    declaration.secrets = flux::values::secret_values(spec, view);
    if let Some(gap) = gaps.first() {
        declaration.doubt = Some(format!("its values from {} are unknown", gap.name));
    }
    for field in fields::not_followed(object) {
        let reason = "it may change the render, and kubemend does not follow it";
        gaps.push(Gap::new("field", format!("{field} of {declaration}"), reason));
        declaration.doubt = Some(format!("kubemend does not follow its {field}"));
    }
    let identity = Identity {
        namespace: declaration.namespace.clone(),
        api_version: String::new(),
        ..Identity::of(&object.into())
    };
    let mut units = Vec::new();
    for recipe in recipes {
        let recipe = recipe.unwrap_or_else(Recipe::impossible);
        let namespace = match &recipe {
            Recipe::Chart(chart) => Some(chart.release.namespace.as_str()),
            _ => namespace,
        };
        units.push(Unit {
            name: declaration.to_string(),
            cluster: cluster.clone(),
            namespace: namespace.map(str::to_owned),
            declared_by: Some(declaration.clone()),
            deployed_by: vec![identity.clone()],
            pruning: Pruning::of(object),
            reads_secrets: reads_secrets(spec, view),
            is_root: false,
            gaps: gaps.clone(),
            snapshot: recipe.first_path().and_then(|path| view.checkout.snapshot_holding(path)),
            recipe,
        });
    }
    units
}

/// Like [`units`], but an ApplicationSet gives the units of its Applications.
pub fn leaf_units(object: &Value, file: &Path, cluster: &str, view: ClusterView<'_>) -> Vec<Unit> {
    match Controller::of(object) {
        Some(Controller::ApplicationSet) => {
            let applications = set::applications(object, view).unwrap_or_default();
            applications.iter().flat_map(|application| units(application, None, cluster, view)).collect()
        }
        // It cannot deploy itself, so nothing will ask for its line.
        Some(Controller::HelmRelease) => units(object, None, cluster, view),
        _ => units(object, Some(file), cluster, view),
    }
}

fn reads_secrets(spec: &Value, view: ClusterView<'_>) -> bool {
    let mut references = items(&spec["valuesFrom"]).chain(items(&spec["postBuild"]["substituteFrom"]));
    references
        .any(|reference| reference["kind"] == "Secret" && matches!(view.data(reference), Data::Plain(_)))
}

fn declaration(object: &Value, file: Option<&Path>, cluster: &str, namespace: Option<&str>) -> Declaration {
    let Identity { kind, name, .. } = Identity::of(&object.into());
    let mut declaration = Declaration {
        kind,
        namespace: namespace.map(str::to_owned),
        name,
        cluster: cluster.to_owned(),
        ..Declaration::default()
    };
    if let Some(file) = file
        && let Ok(render) = manifests::read(file)
        && let Some(place) = place_in(&render, &declaration)
    {
        declaration.file = Some(folder::shown(file));
        declaration.place = place;
        declaration.line = render.line(place, "/metadata/name");
        if !keeps_post_renderers(&render.value(place).to_json(), object) {
            declaration.doubt = Some("an overlay sets its postRenderers".to_owned());
        }
    } else {
        declaration.doubt = Some("no file of the repository holds it as it is".to_owned());
    }
    declaration
}

/// Which object of a file is the declared one.
fn place_in(file: &Render, declared: &Declaration) -> Option<ObjectId> {
    let of_kind: Vec<ObjectId> =
        (0..file.object_count()).filter(|&id| file.value(id)["kind"] == declared.kind.as_str()).collect();
    // An overlay or a variable may have renamed it, so the only one of its kind needs no name.
    if let [only] = of_kind[..] {
        return Some(only);
    }
    of_kind.into_iter().find(|&id| {
        let Identity { name, namespace, .. } = file.identity(id);
        name == declared.name && may_be_same(namespace.as_deref(), declared.namespace.as_deref())
    })
}

/// Whether the build has left a HelmRelease's `postRenderers` as they are written, but for variables.
fn keeps_post_renderers(written: &Value, built: &Value) -> bool {
    let written = Vec::from_iter(items(&written["spec"]["postRenderers"]));
    let built = Vec::from_iter(items(&built["spec"]["postRenderers"]));
    written.len() == built.len()
        && written
            .iter()
            .zip(built)
            .all(|(written, built)| *written == built || written.to_string().contains("${"))
}
