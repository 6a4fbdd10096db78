//! One thing to render: a release, a kustomization, or plain files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use super::flux::substitute::Variables;
use super::pruning::Pruning;
use super::revision::Snapshot;
use crate::engine::Gap;
use crate::kube::Identity;
use crate::renderers::chart_recipe::ChartRecipe;
use crate::renderers::helm::Release;
use crate::renderers::kept::Keeping;
use crate::renderers::manifests::{self, Sourced};
use crate::renderers::overlay::Overlay;
use crate::renderers::remote::Store;
use crate::report::audit::Declaration;
use crate::system::boundary::{Boundary, real};
use crate::system::program::Refusal;
use crate::system::{files, folder};

/// One thing to render, and where its objects go.
#[derive(Debug, Clone)]
pub struct Unit {
    pub name: String,
    /// The units of one cluster are each other's context.
    pub cluster: String,
    /// For objects that state none.
    pub namespace: Option<String>,
    pub declared_by: Option<Declaration>,
    /// The object that declares it, then the one that deploys that, and so on.
    pub deployed_by: Vec<Identity>,
    pub pruning: Pruning,
    pub recipe: Recipe,
    /// Where its files lie, if not in the working tree.
    pub snapshot: Option<Arc<Snapshot>>,
    /// Its values or variables, or those of what deploys it, come from a Secret.
    pub reads_secrets: bool,
    /// All that its cluster has starts here.
    pub is_root: bool,
    /// What its render lacks.
    pub gaps: Vec<Gap>,
}

/// How a unit is rendered.
#[derive(Debug, Clone)]
pub enum Recipe {
    Chart(Box<ChartRecipe>),
    Overlay(Box<Overlay>, Variables),
    Files(Vec<PathBuf>),
    /// The Applications of an ApplicationSet.
    Generated(Vec<Value>),
    /// With the reason, and what a program has said.
    Impossible(String, Option<Refusal>),
}

/// The output of a unit, not yet parsed.
#[derive(Default)]
pub struct Rendered {
    /// Each with its name.
    pub streams: Vec<(String, Vec<u8>)>,
    /// With our copy of its chart.
    pub release: Option<Release>,
    pub gaps: Vec<Gap>,
    /// It was kept from an earlier run, without its Secrets' values.
    pub is_redacted: bool,
    pub kept_as: Option<String>,
}

impl Unit {
    pub fn new(name: String, cluster: String, recipe: Recipe) -> Self {
        Self {
            name,
            cluster,
            namespace: None,
            declared_by: None,
            deployed_by: Vec::new(),
            pruning: Pruning::ALWAYS,
            recipe,
            snapshot: None,
            reads_secrets: false,
            is_root: false,
            gaps: Vec::new(),
        }
    }

    pub fn given_values(&self) -> Value {
        if let Recipe::Chart(chart) = &self.recipe { chart.given_values() } else { Value::Null }
    }

    pub fn local_chart(&self) -> Option<&PathBuf> {
        match &self.recipe {
            Recipe::Chart(chart) if chart.remote.is_none() && self.snapshot.is_none() => {
                Some(&chart.release.chart)
            }
            _ => None,
        }
    }

    /// Tells apart the same object in two clusters or charts.
    pub fn scope(&self) -> String {
        self.declared_by.as_ref().map_or(self.cluster.clone(), ToString::to_string)
    }

    pub fn shown(&self, file: &Path) -> String {
        let pinned = self.snapshot.as_ref().and_then(|snapshot| snapshot.shown(file));
        pinned.unwrap_or_else(|| folder::shown(file))
    }

    pub fn boundary<'b>(&'b self, of_checkout: &'b Boundary) -> &'b Boundary {
        self.snapshot.as_ref().map_or(of_checkout, |snapshot| &snapshot.boundary)
    }

    /// The real paths of the files that it reads, or of its chart.
    pub fn reach(&self, boundary: &Boundary) -> BTreeSet<PathBuf> {
        match &self.recipe {
            Recipe::Overlay(overlay, _) => overlay.reach(self.boundary(boundary)).files,
            Recipe::Files(files) => files.iter().map(|file| real(file)).collect(),
            Recipe::Chart(chart) if chart.remote.is_none() => [real(&chart.release.chart)].into(),
            _ => BTreeSet::new(),
        }
    }

    pub fn render(&self, store: &Store, boundary: &Boundary, keeping: Keeping) -> Result<Rendered> {
        let mut rendered = Rendered::default();
        let (name, boundary) = (manifests::stream_name(&self.name), self.boundary(boundary));
        match &self.recipe {
            Recipe::Impossible(reason, None) => bail!("{reason}"),
            Recipe::Impossible(reason, Some(refusal)) => {
                return Err(anyhow!(refusal.clone()).context(reason.clone()));
            }
            Recipe::Chart(chart) => {
                let keeping = if self.reads_secrets { Keeping::Never } else { keeping };
                let chart = chart.render(store, boundary, keeping)?;
                rendered.streams.push((name, chart.output.bytes));
                (rendered.release, rendered.gaps) = (chart.release, chart.gaps);
                (rendered.is_redacted, rendered.kept_as) = (chart.output.is_redacted, chart.kept_as);
            }
            Recipe::Overlay(overlay, variables) => {
                let keeping = if self.reads_secrets { Keeping::Never } else { Keeping::Whole };
                let mut objects = overlay.build(store, boundary, keeping)?;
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
            Recipe::Generated(objects) => {
                let sourced = objects.iter().map(|object| Sourced { source: None, object: object.clone() });
                rendered.streams.push((name, manifests::stream(&Vec::from_iter(sourced))));
            }
        }
        Ok(rendered)
    }
}

impl Recipe {
    pub fn chart(recipe: ChartRecipe) -> Self {
        Self::Chart(Box::new(recipe))
    }

    pub fn impossible(cause: anyhow::Error) -> Self {
        match cause.downcast_ref::<Refusal>() {
            Some(refusal) => Self::Impossible(cause.to_string(), Some(refusal.clone())),
            None => Self::Impossible(format!("{cause:#}"), None),
        }
    }

    pub fn overlay(overlay: Overlay) -> Self {
        Self::Overlay(Box::new(overlay), Variables::default())
    }

    /// One of the files or folders that it starts from.
    pub fn first_path(&self) -> Option<&PathBuf> {
        match self {
            Self::Chart(chart) => Some(&chart.release.chart),
            Self::Overlay(overlay, _) => Some(&overlay.folder),
            Self::Files(files) => files.first(),
            Self::Generated(_) | Self::Impossible(..) => None,
        }
    }
}
