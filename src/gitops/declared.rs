//! From a HelmRelease, Kustomization or Application to the units that it stands for.

use std::path::Path;

use serde_json::Value;

use super::inventory::ClusterView;
use super::unit::{Recipe, Unit};
use super::{argo, flux};
use crate::kube::{Identity, split_api_version};
use crate::renderers::manifests::{self, items, text};
use crate::report::audit::Declaration;
use crate::system::folder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Controller {
    Kustomization,
    HelmRelease,
    Application,
}

impl Controller {
    pub fn of(object: &Value) -> Option<Self> {
        match (split_api_version(object["apiVersion"].as_str()?).0, object["kind"].as_str()?) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::Kustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            _ => None,
        }
    }
}

pub fn units(object: &Value, file: Option<&Path>, cluster: &str, view: ClusterView<'_>) -> Vec<Unit> {
    let (spec, mut gaps) = (&object["spec"], Vec::new());
    let (recipes, namespace) = match Controller::of(object) {
        Some(Controller::Kustomization) => {
            (vec![flux::kustomization(object, view, &mut gaps)], text(&spec["targetNamespace"]))
        }
        Some(Controller::HelmRelease) => (vec![flux::helm_release(object, view, &mut gaps)], None),
        _ => (argo::recipes(object, view.checkout), text(&spec["destination"]["namespace"])),
    };
    let remote = argo::destination(object).or(text(&spec["kubeConfig"]["secretRef"]["name"]));
    let cluster = remote.map_or(cluster.to_owned(), |remote| format!("{cluster} ({remote})"));
    let mut declaration = declaration(object, file, &cluster, view.namespace);
    declaration.secrets = flux::secret_values(spec, view);
    if let Some(gap) = gaps.first() {
        declaration.doubt = Some(format!("its values from {} are unknown", gap.name));
    }
    let unit = |recipe: anyhow::Result<Recipe>| {
        let recipe = recipe.unwrap_or_else(|cause| Recipe::Impossible(format!("{cause:#}")));
        let namespace = if let Recipe::Chart(chart) = &recipe {
            Some(chart.release.namespace.as_str())
        } else {
            namespace
        };
        Unit {
            name: declaration.to_string(),
            cluster: cluster.clone(),
            namespace: namespace.map(str::to_owned),
            declared_by: Some(declaration.clone()),
            gaps: gaps.clone(),
            snapshot: recipe.first_path().and_then(|path| view.checkout.snapshot_holding(path)),
            recipe,
        }
    };
    recipes.into_iter().map(unit).collect()
}

fn declaration(object: &Value, file: Option<&Path>, cluster: &str, namespace: Option<&str>) -> Declaration {
    let Identity { kind, name, .. } = Identity::of(&object.into());
    let written = file.and_then(|file| {
        let render = manifests::read(file).ok()?;
        let of_kind: Vec<usize> =
            (0..render.object_count()).filter(|&id| render.value(id)["kind"] == kind.as_str()).collect();
        let is_named = |id: &&usize| {
            render.identity(**id).name == name
                && crate::kube::may_be_same(render.identity(**id).namespace.as_deref(), namespace)
        };
        // An overlay or a variable may have renamed it.
        let place = *of_kind.iter().find(is_named).or(of_kind.first().filter(|_| of_kind.len() == 1))?;
        Some((
            folder::shown(file),
            place,
            render.line(place, "/metadata/name"),
            render.value(place).to_json(),
        ))
    });
    let is_kept = |written: &Value| {
        let [written, built] =
            [written, object].map(|own| Vec::from_iter(items(&own["spec"]["postRenderers"])));
        written.len() == built.len()
            && written.iter().zip(built).all(|(own, built)| *own == built || own.to_string().contains("${"))
    };
    let doubt = match &written {
        None => Some("no file of the repository holds it as it is"),
        Some((.., written)) if !is_kept(written) => Some("an overlay sets its postRenderers"),
        _ => None,
    };
    let (file, place, line) =
        written.map_or((None, 0, None), |(file, place, line, _)| (Some(file), place, line));
    let (namespace, cluster) = (namespace.map(str::to_owned), cluster.to_owned());
    Declaration {
        kind,
        namespace,
        name,
        cluster,
        file,
        line,
        place,
        doubt: doubt.map(str::to_owned),
        secrets: Vec::new(),
    }
}
