//! Where rendering starts: the charts, kustomizations and files below a path that nothing else there uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::checkout::Checkout;
use super::declared::{self, Controller};
use super::inventory::{ClusterView, Inventory};
use super::layout::Environment;
use super::unit::{Recipe, Unit};
use crate::engine::Gap;
use crate::renderers::chart_files;
use crate::renderers::chart_recipe::ChartRecipe;
use crate::renderers::helm::Release;
use crate::renderers::manifests::{self, text};
use crate::renderers::overlay::Overlay;
use crate::renderers::values::ValuesFile;
use crate::report::audit::Declaration;
use crate::system::boundary::{real, refuse_links_out};
use crate::system::folder;

#[derive(Default)]
pub struct Entries {
    pub units: Vec<Unit>,
    pub gaps: Vec<Gap>,
    /// The Kustomizations and Applications that are written below the path, by kind, name and file.
    pub written: Vec<(String, String, PathBuf)>,
}

pub fn find(path: &Path, checkout: &Checkout, release: &Release) -> Result<Entries> {
    refuse_links_out(path)?;
    let path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    let path = if folder::is_named(&path, &[&folder::KUSTOMIZATIONS[..], &["Chart.yaml"]].concat()) {
        path.parent().unwrap_or(&path)
    } else {
        &path
    };
    let mut entries = at(path, checkout, release)?;
    for unit in &mut entries.units {
        unit.snapshot = unit.recipe.first_path().and_then(|path| checkout.snapshot_holding(path));
        // One that is declared deploys itself.
        let is_below_clusters =
            Path::new(&unit.cluster).parent().is_some_and(|parent| parent.ends_with("clusters"));
        let is_whole = is_below_clusters && checkout.root().join(&unit.cluster).starts_with(path);
        unit.is_root = is_whole || !unit.deployed_by.is_empty();
    }
    Ok(entries)
}

fn at(path: &Path, checkout: &Checkout, release: &Release) -> Result<Entries> {
    let only = |unit: Unit| Ok(Entries { units: vec![unit], ..Entries::default() });
    if folder::is_chart(path) {
        Ok(Entries { units: of_chart(path, checkout, release), ..Entries::default() })
    } else if folder::kustomization(path).is_some() {
        only(of_kustomization(path, checkout))
    } else if path.is_dir() {
        below(path, checkout, release)
    } else {
        only(Unit::new(
            checkout.shown(path),
            cluster_of(path.parent().unwrap_or(path), checkout),
            Recipe::Files(vec![path.to_owned()]),
        ))
    }
}

/// One for each environment that the config has for it, unless the user gives values.
fn of_chart(path: &Path, checkout: &Checkout, release: &Release) -> Vec<Unit> {
    let mut units = Vec::new();
    let has_values = !release.files.is_empty() || !release.settings.is_empty();
    for (name, environment) in checkout.layout.environments.iter().filter(|_| !has_values) {
        if real(&checkout.root().join(&environment.chart)) == path {
            units.push(of_environment(name, environment, checkout, release));
        }
    }
    if units.is_empty() {
        let recipe = ChartRecipe {
            release: Release { chart: path.to_owned(), ..release.clone() },
            ..ChartRecipe::default()
        };
        let unit = Unit::new(checkout.shown(path), checkout.within(path), Recipe::chart(recipe));
        units.push(Unit { namespace: Some(release.namespace.clone()), ..unit });
    }
    units
}

fn of_environment(name: &str, environment: &Environment, checkout: &Checkout, given: &Release) -> Unit {
    let namespace = environment.namespace.clone().unwrap_or(given.namespace.clone());
    let recipe = || {
        let mut release = Release {
            chart: checkout.resolve(checkout.root(), &environment.chart)?,
            name: environment.release.clone().unwrap_or(name.to_owned()),
            namespace: namespace.clone(),
            ..given.clone()
        };
        for file in &environment.values {
            release.files.push(ValuesFile::read(&checkout.resolve(checkout.root(), file)?)?);
        }
        anyhow::Ok(Recipe::chart(ChartRecipe { release, ..ChartRecipe::default() }))
    };
    let declaration = Declaration {
        kind: "chart".to_owned(),
        name: environment.chart.display().to_string(),
        cluster: name.to_owned(),
        ..Declaration::default()
    };
    let unit =
        Unit::new(declaration.to_string(), name.to_owned(), recipe().unwrap_or_else(Recipe::impossible));
    Unit { namespace: Some(namespace), declared_by: Some(declaration), ..unit }
}

fn of_kustomization(path: &Path, checkout: &Checkout) -> Unit {
    Unit::new(checkout.shown(path), cluster_of(path, checkout), Recipe::overlay(Overlay::of(path)))
}

fn of_helmfile(file: &Path, checkout: &Checkout) -> Unit {
    let reason = "kubemend does not run helmfile; pipe `helmfile template` into `kubemend check`";
    Unit::new(checkout.shown(file), checkout.within(file), Recipe::Impossible(reason.to_owned(), None))
}

fn is_helmfile(file: &Path) -> bool {
    folder::is_named(file, &["helmfile.yaml", "helmfile.yml", "helmfile.yaml.gotmpl"])
        || file.parent().is_some_and(|parent| parent.ends_with("helmfile.d"))
}

/// By Flux's convention, all below `clusters/NAME` is one cluster. Elsewhere each folder is its own.
fn cluster_of(folder: &Path, checkout: &Checkout) -> String {
    let within = folder.ancestors().take_while(|own| own.starts_with(checkout.root()));
    let named = within.filter(|own| own.parent().is_some_and(|parent| parent.ends_with("clusters"))).last();
    checkout.within(named.unwrap_or(folder))
}

fn below(top: &Path, checkout: &Checkout, release: &Release) -> Result<Entries> {
    let (mut listing, mut entries) = (folder::list(top)?, Entries::default());
    listing.retain(|path| !checkout.excludes(path));
    entries.gaps.extend(listing.gaps());
    entries.units.extend(
        listing.files.extract_if(.., |file| is_helmfile(file)).map(|file| of_helmfile(&file, checkout)),
    );
    let folders = |names: &[&str]| -> BTreeSet<PathBuf> {
        listing
            .files
            .iter()
            .filter(|file| folder::is_named(file, names))
            .filter_map(|file| Some(file.parent()?.to_owned()))
            .collect()
    };
    let charts = folders(&["Chart.yaml"]);
    let is_in_chart = |path: &Path| path.ancestors().skip(1).any(|own| charts.contains(own));
    let written: Vec<_> =
        checkout.written().filter(|(file, _)| file.starts_with(top) && !is_in_chart(file)).collect();
    let (mut used, inventory) = (BTreeSet::new(), Inventory::default());
    for (file, object) in written.iter().filter(|(_, object)| Controller::of(object).is_some()) {
        let view = ClusterView {
            checkout,
            inventory: &inventory,
            namespace: text(&object["metadata"]["namespace"]),
        };
        let cluster = cluster_of(file.parent().unwrap_or(top), checkout);
        let units = declared::leaf_units(object, file, &cluster, view);
        let reach: BTreeSet<PathBuf> = units.iter().flat_map(|unit| unit.reach(&checkout.boundary)).collect();
        if Controller::of(object) != Some(Controller::HelmRelease) && !reach.is_empty() {
            let [kind, name] = [&object["kind"], &object["metadata"]["name"]]
                .map(|own| text(own).unwrap_or_default().to_owned());
            entries.written.push((kind, name, file.clone()));
        }
        // The one that bootstraps a cluster deploys itself.
        let real_file = real(file);
        let deploys_itself =
            |unit: &Unit| reach.contains(&real_file) && unit.reach(&checkout.boundary).contains(&real_file);
        entries.units.extend(units.into_iter().filter(deploys_itself));
        used.extend(reach);
    }
    let mut kustomizations = folders(&folder::KUSTOMIZATIONS);
    kustomizations.retain(|own| !is_in_chart(own) && !charts.contains(own));
    let mut listed = BTreeSet::new();
    for own in &kustomizations {
        let file = folder::kustomization(own).unwrap_or_default();
        used.extend(
            Overlay::of(own).reach(&checkout.boundary).files.into_iter().filter(|other| *other != file),
        );
        // Flux's own kind may be saved under this name too.
        let document = manifests::first_document(&file);
        listed
            .extend((document["kind"] != "Component" && Controller::of(&document).is_none()).then_some(file));
    }
    let unused = listed.iter().filter(|file| !used.contains(*file)).filter_map(|file| file.parent());
    entries.units.extend(unused.map(|own| of_kustomization(own, checkout)));
    let declaring: BTreeSet<String> =
        written.iter().filter_map(|(file, _)| Some(cluster_of(file.parent()?, checkout))).collect();
    let mut plain: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for file in listing.files.iter().filter(|file| !is_in_chart(file) && !used.contains(&real(file))) {
        let is_kustomization =
            folder::is_named(file, &folder::KUSTOMIZATIONS) && written.iter().all(|(own, _)| own != file);
        if folder::is_manifest(file) && !is_kustomization && manifests::may_hold_objects(file) {
            let cluster = Some(cluster_of(file.parent().unwrap_or(top), checkout))
                .filter(|own| declaring.contains(own));
            plain.entry(cluster.unwrap_or_else(|| checkout.within(top))).or_default().push(file.clone());
        }
    }
    let of_files = |(cluster, files): (String, Vec<PathBuf>)| {
        Unit::new(checkout.shown(&checkout.root().join(&cluster)), cluster, Recipe::Files(files))
    };
    entries.units.extend(plain.into_iter().map(of_files));
    let archives =
        listing.files.iter().filter(|file| folder::is_chart(file) && chart_files::is_archive(file));
    let is_library = |chart: &Path| manifests::first_document(&chart.join("Chart.yaml"))["type"] == "library";
    let environments = &checkout.layout.environments;
    let has_environment =
        |chart: &Path| environments.values().any(|own| real(&checkout.root().join(&own.chart)) == chart);
    for (name, environment) in environments {
        let chart = checkout.root().join(&environment.chart);
        // This names it as not rendered.
        if chart.starts_with(top) && !folder::is_chart(&chart) {
            entries.units.push(of_environment(name, environment, checkout, release));
        }
    }
    let unused = charts.iter().chain(archives).filter(|own| {
        !is_in_chart(own) && (!used.contains(*own) || has_environment(own)) && !is_library(own)
    });
    entries.units.extend(unused.flat_map(|own| of_chart(own, checkout, release)));
    Ok(entries)
}
