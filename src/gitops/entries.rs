//! Where rendering starts: the charts, kustomizations and files below a path that nothing else there uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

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

/// What a path holds that can be rendered without rendering anything else first.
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
        // An entry that has a deployer is a bootstrap, which deploys itself.
        let is_below_clusters = is_cluster_folder(Path::new(&unit.cluster));
        let is_whole = is_below_clusters && checkout.root().join(&unit.cluster).starts_with(path);
        unit.is_root = is_whole || !unit.deployed_by.is_empty();
    }
    Ok(entries)
}

fn at(path: &Path, checkout: &Checkout, release: &Release) -> Result<Entries> {
    let units = if folder::is_chart(path) {
        of_chart(path, checkout, release)
    } else if folder::kustomization(path).is_some() {
        vec![of_kustomization(path, checkout)]
    } else if path.is_dir() {
        return below(path, checkout, release);
    } else {
        let cluster = cluster_of(path.parent().unwrap_or(path), checkout);
        vec![Unit::new(checkout.shown(path), cluster, Recipe::Files(vec![path.to_owned()]))]
    };
    Ok(Entries { units, ..Entries::default() })
}

/// One for each environment that the config has for it, unless the user gives values.
fn of_chart(path: &Path, checkout: &Checkout, release: &Release) -> Vec<Unit> {
    let mut units = Vec::new();
    let has_values = !release.files.is_empty() || !release.settings.is_empty();
    for (name, environment) in &checkout.layout.environments {
        if !has_values && real(&checkout.root().join(&environment.chart)) == path {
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
    let recipe = recipe_of_environment(name, environment, &namespace, checkout, given);
    let declaration = Declaration {
        kind: "chart".to_owned(),
        name: environment.chart.display().to_string(),
        cluster: name.to_owned(),
        ..Declaration::default()
    };
    let unit = Unit::new(declaration.to_string(), name.to_owned(), recipe.unwrap_or_else(Recipe::impossible));
    Unit { namespace: Some(namespace), declared_by: Some(declaration), ..unit }
}

fn recipe_of_environment(
    name: &str,
    environment: &Environment,
    namespace: &str,
    checkout: &Checkout,
    given: &Release,
) -> Result<Recipe> {
    let mut release = Release {
        chart: checkout.resolve(checkout.root(), &environment.chart)?,
        name: environment.release.clone().unwrap_or(name.to_owned()),
        namespace: namespace.to_owned(),
        ..given.clone()
    };
    for file in &environment.values {
        release.files.push(ValuesFile::read(&checkout.resolve(checkout.root(), file)?)?);
    }
    Ok(Recipe::chart(ChartRecipe { release, ..ChartRecipe::default() }))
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
    let within = folder.ancestors().take_while(|ancestor| ancestor.starts_with(checkout.root()));
    let outermost = within.filter(|ancestor| is_cluster_folder(ancestor)).last();
    checkout.within(outermost.unwrap_or(folder))
}

fn is_cluster_folder(folder: &Path) -> bool {
    folder.parent().is_some_and(|parent| parent.ends_with("clusters"))
}

fn below(top: &Path, checkout: &Checkout, release: &Release) -> Result<Entries> {
    let mut listing = folder::list(top)?;
    listing.retain(|path| !checkout.excludes(path));
    let mut entries = Entries::default();
    entries.gaps.extend(listing.gaps());
    for file in listing.files.extract_if(.., |file| is_helmfile(file)) {
        entries.units.push(of_helmfile(&file, checkout));
    }
    let charts = folders_holding(&listing.files, &["Chart.yaml"]);
    let tree = Tree { top, checkout, files: listing.files, charts };
    let written: Vec<_> =
        checkout.written().filter(|(file, _)| file.starts_with(top) && !tree.is_in_chart(file)).collect();
    // The real paths that something deploys or includes, and that are therefore no entries.
    let mut used = BTreeSet::new();
    tree.add_bootstraps(&written, &mut used, &mut entries);
    tree.add_kustomizations(&mut used, &mut entries);
    tree.add_plain_files(&written, &used, &mut entries);
    tree.add_charts(release, &used, &mut entries);
    Ok(entries)
}

fn folders_holding(files: &[PathBuf], names: &[&str]) -> BTreeSet<PathBuf> {
    let named = files.iter().filter(|file| folder::is_named(file, names));
    named.filter_map(|file| file.parent()).map(Path::to_owned).collect()
}

fn is_library(chart: &Path) -> bool {
    manifests::first_document(&chart.join("Chart.yaml"))["type"] == "library"
}

/// The files below a folder that is neither a chart nor a kustomization.
struct Tree<'t> {
    top: &'t Path,
    checkout: &'t Checkout,
    files: Vec<PathBuf>,
    charts: BTreeSet<PathBuf>,
}

impl Tree<'_> {
    fn is_in_chart(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|ancestor| self.charts.contains(ancestor))
    }

    fn cluster_of_file(&self, file: &Path) -> String {
        cluster_of(file.parent().unwrap_or(self.top), self.checkout)
    }

    /// Notes what each object of Flux or Argo CD deploys. One that deploys itself bootstraps a cluster.
    fn add_bootstraps(
        &self,
        written: &[&(PathBuf, Value)],
        used: &mut BTreeSet<PathBuf>,
        entries: &mut Entries,
    ) {
        let checkout = self.checkout;
        let inventory = Inventory::default();
        for (file, object) in written {
            let Some(controller) = Controller::of(object) else { continue };
            let namespace = text(&object["metadata"]["namespace"]);
            let view = ClusterView { checkout, inventory: &inventory, namespace };
            let real_file = real(file);
            let mut deploys_files = false;
            for unit in declared::leaf_units(object, file, &self.cluster_of_file(file), view) {
                let reach = unit.reach(&checkout.boundary);
                deploys_files |= !reach.is_empty();
                if reach.contains(&real_file) {
                    entries.units.push(unit);
                }
                used.extend(reach);
            }
            if deploys_files && controller != Controller::HelmRelease {
                let kind = text(&object["kind"]).unwrap_or_default();
                let name = text(&object["metadata"]["name"]).unwrap_or_default();
                entries.written.push((kind.to_owned(), name.to_owned(), file.clone()));
            }
        }
    }

    fn add_kustomizations(&self, used: &mut BTreeSet<PathBuf>, entries: &mut Entries) {
        let mut buildable = BTreeSet::new();
        for path in folders_holding(&self.files, &folder::KUSTOMIZATIONS) {
            if self.is_in_chart(&path) || self.charts.contains(&path) {
                continue;
            }
            let file = folder::kustomization(&path).unwrap_or_default();
            let reach = Overlay::of(&path).reach(&self.checkout.boundary);
            used.extend(reach.files.into_iter().filter(|other| *other != file));
            // Flux's own kind may be saved under this name too.
            let document = manifests::first_document(&file);
            if document["kind"] != "Component" && Controller::of(&document).is_none() {
                buildable.insert(file);
            }
        }
        for file in buildable.difference(used) {
            if let Some(path) = file.parent() {
                entries.units.push(of_kustomization(path, self.checkout));
            }
        }
    }

    /// One unit for each cluster that has objects of Flux or Argo CD, and one for all other files.
    fn add_plain_files(
        &self,
        written: &[&(PathBuf, Value)],
        used: &BTreeSet<PathBuf>,
        entries: &mut Entries,
    ) {
        let checkout = self.checkout;
        let declaring: BTreeSet<String> =
            written.iter().map(|(file, _)| self.cluster_of_file(file)).collect();
        let mut by_cluster: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for file in &self.files {
            if self.is_in_chart(file) || used.contains(&real(file)) {
                continue;
            }
            let is_kustomization = folder::is_named(file, &folder::KUSTOMIZATIONS)
                && written.iter().all(|(other, _)| other != file);
            if !folder::is_manifest(file) || is_kustomization || !manifests::may_hold_objects(file) {
                continue;
            }
            let mut cluster = self.cluster_of_file(file);
            if !declaring.contains(&cluster) {
                cluster = checkout.within(self.top);
            }
            by_cluster.entry(cluster).or_default().push(file.clone());
        }
        for (cluster, files) in by_cluster {
            let name = checkout.shown(&checkout.root().join(&cluster));
            entries.units.push(Unit::new(name, cluster, Recipe::Files(files)));
        }
    }

    fn add_charts(&self, release: &Release, used: &BTreeSet<PathBuf>, entries: &mut Entries) {
        let checkout = self.checkout;
        for (name, environment) in &checkout.layout.environments {
            let chart = checkout.root().join(&environment.chart);
            // An environment whose chart is missing still gets a unit, so that it is reported as not rendered.
            if chart.starts_with(self.top) && !folder::is_chart(&chart) {
                entries.units.push(of_environment(name, environment, checkout, release));
            }
        }
        let archives =
            self.files.iter().filter(|file| folder::is_chart(file) && chart_files::is_archive(file));
        for chart in self.charts.iter().chain(archives) {
            let is_entry = !used.contains(chart) || self.has_environment(chart);
            if is_entry && !self.is_in_chart(chart) && !is_library(chart) {
                entries.units.extend(of_chart(chart, checkout, release));
            }
        }
    }

    fn has_environment(&self, chart: &Path) -> bool {
        let mut environments = self.checkout.layout.environments.values();
        environments.any(|environment| real(&self.checkout.root().join(&environment.chart)) == chart)
    }
}
