//! One thing to render: a release, a kustomization, or plain files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::Value;

use super::revision::Snapshot;
use super::substitute::Variables;
use crate::engine::Gap;
use crate::renderers::chart_files::Copier;
use crate::renderers::helm::Release;
use crate::renderers::kustomize::{Overlay, Permit};
use crate::renderers::remote::{Remote, Store};
use crate::renderers::{manifests, values};
use crate::report::audit::Declaration;
use crate::system::boundary::{Boundary, real};
use crate::system::{files, folder, temporary};

#[derive(Debug, Clone)]
pub struct Unit {
    pub name: String,
    /// The units of one cluster are each other's context.
    pub cluster: String,
    /// For objects that state none.
    pub namespace: Option<String>,
    pub declared_by: Option<Declaration>,
    pub recipe: Recipe,
    /// Where its files lie, if not in the working tree.
    pub snapshot: Option<Arc<Snapshot>>,
    /// What its render lacks.
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Clone)]
pub enum Recipe {
    Chart(Box<ChartRecipe>),
    Overlay(Overlay, Variables),
    Files(Vec<PathBuf>),
    /// With the reason.
    Impossible(String),
}

#[derive(Debug, Clone, Default)]
pub struct ChartRecipe {
    pub release: Release,
    /// Without this, the release names its chart's path.
    pub remote: Option<Remote>,
    /// Values files inside the chart, which the release's own values beat.
    pub inner_values: Vec<String>,
    pub ignores_missing_values: bool,
    /// With `inner_values` over them, these replace the chart's values.yaml, as Flux's `valuesFiles` do.
    pub defaults: Option<Value>,
}

pub struct Rendered {
    /// Each with its name.
    pub streams: Vec<(String, Vec<u8>)>,
    /// With our copy of its chart.
    pub release: Option<Release>,
    pub gaps: Vec<Gap>,
}

impl Unit {
    pub fn new(name: String, cluster: String, recipe: Recipe) -> Self {
        Self { name, cluster, namespace: None, declared_by: None, recipe, snapshot: None, gaps: Vec::new() }
    }

    pub fn local_chart(&self) -> Option<&PathBuf> {
        match &self.recipe {
            Recipe::Chart(chart) if chart.remote.is_none() && self.snapshot.is_none() => {
                Some(&chart.release.chart)
            }
            _ => None,
        }
    }

    pub fn shown(&self, file: &Path) -> String {
        let pinned = self.snapshot.as_ref().and_then(|snapshot| snapshot.shown(file));
        pinned.unwrap_or_else(|| folder::shown(file))
    }

    /// The real paths of the files that it reads, or of its chart.
    pub fn reach(&self, boundary: &Boundary) -> BTreeSet<PathBuf> {
        match &self.recipe {
            Recipe::Overlay(overlay, _) => overlay.reach(boundary).files,
            Recipe::Files(files) => files.iter().map(|file| real(file)).collect(),
            _ => self.local_chart().into_iter().map(|chart| real(chart)).collect(),
        }
    }

    pub fn render(&self, store: &Store, boundary: &Boundary) -> Result<Rendered> {
        let mut rendered = Rendered { streams: Vec::new(), release: None, gaps: Vec::new() };
        let name = manifests::stream_name(&self.name);
        let boundary = self.snapshot.as_ref().map_or(boundary, |snapshot| &snapshot.boundary);
        match &self.recipe {
            Recipe::Impossible(reason) => bail!("{reason}"),
            Recipe::Chart(chart) => {
                let (mut copier, copy) = (Copier::new(store.is_offline), store.new_place());
                if let Some(remote) = &chart.remote {
                    copier.unpack(&store.get(remote)?, &copy, 0)?;
                } else {
                    copier.copy(&chart.release.chart, &copy, boundary)?;
                    if self.declared_by.is_some() {
                        store.add_dependencies(&mut copier, &chart.release.chart, &copy, boundary, 0)?;
                    }
                }
                let release = chart.release_of(&copy)?;
                rendered.streams.push((name, release.render(store.limits)?));
                (rendered.release, rendered.gaps) = (Some(release), copier.gaps);
            }
            Recipe::Overlay(overlay, variables) => {
                let permit = Permit { boundary, is_offline: store.is_offline, limits: store.limits };
                let mut objects = overlay.build(permit)?;
                variables.apply(objects.iter_mut().map(|sourced| &mut sourced.object));
                if let Some(snapshot) = &self.snapshot {
                    for sourced in &mut objects {
                        sourced.source =
                            sourced.source.take().and_then(|file| snapshot.shown(Path::new(&file)));
                    }
                }
                rendered.streams.push((name, manifests::stream(&objects)));
            }
            Recipe::Files(paths) => {
                for path in paths {
                    rendered.streams.push((self.shown(path), files::read(path, store.limits.max_bytes)?));
                }
            }
        }
        Ok(rendered)
    }
}

impl Recipe {
    /// One of the files or folders that it starts from.
    pub fn first_path(&self) -> Option<&PathBuf> {
        match self {
            Self::Chart(chart) => Some(&chart.release.chart),
            Self::Overlay(overlay, _) => overlay.resources.first().or(overlay.components.first()),
            Self::Files(files) => files.first(),
            Self::Impossible(_) => None,
        }
    }
}

impl ChartRecipe {
    fn release_of(&self, copy: &Path) -> Result<Release> {
        let mut merged = self.defaults.clone().unwrap_or_else(values::none);
        for name in &self.inner_values {
            let file = real(&copy.join(name));
            if file.starts_with(copy) && file.is_file() {
                values::merge(&mut merged, &values::read_values(&file)?);
            } else if !self.ignores_missing_values {
                bail!("its chart has no values file {name}");
            }
        }
        if self.defaults.is_some() {
            temporary::write(&copy.join("values.yaml"), merged.to_string().as_bytes())?;
            merged = values::none();
        }
        values::merge(&mut merged, &self.release.values);
        Ok(Release { chart: copy.to_owned(), values: merged, ..self.release.clone() })
    }
}
