//! From a chart in the checkout or in a repository, with its layers of values, to its render.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;

use super::chart_files::Copier;
use super::helm::Release;
use super::kept::{Keeping, Kept, Program};
use super::remote::{Remote, Store};
use super::values;
use crate::engine::Gap;
use crate::report::redact::{self, Private};
use crate::system::boundary::{Boundary, real};
use crate::system::{folder, temporary};

#[derive(Debug, Clone, Default)]
pub struct ChartRecipe {
    pub release: Release,
    /// Without this, the release names its chart's path.
    pub remote: Option<Remote>,
    /// A later one beats an earlier, and the release's own values beat all.
    pub layers: Vec<Layer>,
    pub ignores_missing_values: bool,
    /// The layers replace the chart's values.yaml, as Flux's `valuesFiles` do.
    pub replaces_defaults: bool,
    pub skips_schemas: bool,
}

#[derive(Debug, Clone)]
pub enum Layer {
    Given(Value),
    /// A values file of the chart, or a glob of them.
    InChart(String),
}

pub struct ChartRender {
    pub output: Kept,
    /// With our copy of its chart. A render that was kept has none.
    pub release: Option<Release>,
    pub gaps: Vec<Gap>,
    /// Where renders are kept, its key there.
    pub kept_as: Option<String>,
}

impl ChartRecipe {
    pub fn local(chart: PathBuf) -> Self {
        Self { release: Release::of(chart), ..Self::default() }
    }

    pub fn remote(remote: Remote) -> Self {
        Self { remote: Some(remote), ..Self::local(PathBuf::new()) }
    }

    pub fn render(&self, store: &Store, boundary: &Boundary, keeping: Keeping) -> Result<ChartRender> {
        let mut kept_as = None;
        if let Some(kept) = &store.kept {
            let key = kept.key(Program::Helm, &self.inputs(store, boundary)?);
            if let Some(output) = kept.get(&key, keeping) {
                return Ok(ChartRender { output, release: None, gaps: Vec::new(), kept_as: Some(key) });
            }
            kept_as = Some(key);
        }
        let (release, gaps) = self.copy(store, boundary)?;
        let bytes = release.render(store.limits)?;
        if let (Some(kept), Some(key)) = (&store.kept, &kept_as) {
            // What was not checked must be told again.
            let keeping = if gaps.is_empty() { keeping } else { Keeping::Never };
            kept.put(key, &bytes, keeping, &self.credentials());
        }
        Ok(ChartRender { output: Kept { bytes, is_redacted: false }, release: Some(release), gaps, kept_as })
    }

    /// The release with a copy of its chart, and what that copy lacks.
    pub fn copy(&self, store: &Store, boundary: &Boundary) -> Result<(Release, Vec<Gap>)> {
        let (mut copier, copy) = (Copier::new(store.is_offline), store.new_place());
        copier.skips_schemas = self.skips_schemas;
        self.copy_chart(&mut copier, &copy, store, boundary)?;
        let mut merged = self.layered_values(&copy)?;
        if self.replaces_defaults {
            temporary::write(&copy.join("values.yaml"), merged.to_string().as_bytes())?;
            merged = values::none();
        }
        values::merge(&mut merged, &self.release.values);
        Ok((Release { chart: copy, values: merged, ..self.release.clone() }, copier.gaps))
    }

    /// Without those of the chart's own files.
    pub fn given_values(&self) -> Value {
        let mut given = values::none();
        for layer in &self.layers {
            if let Layer::Given(values) = layer {
                values::merge(&mut given, values);
            }
        }
        self.release.values_over(given)
    }

    /// Those among the values that it is given.
    pub fn credentials(&self) -> Vec<Private> {
        let credentials = redact::credentials_among(&self.given_values()).into_iter();
        credentials.map(|text| Private { text, is_credential: true }).collect()
    }

    fn copy_chart(&self, copier: &mut Copier, to: &Path, store: &Store, boundary: &Boundary) -> Result<()> {
        if let Some(remote) = &self.remote {
            return copier.unpack(&store.get(remote)?, to, 0);
        }
        copier.copy(&self.release.chart, to, boundary)?;
        store.add_dependencies(copier, &self.release.chart, to, boundary, 0)
    }

    /// All that decides the render, wherever its chart lies.
    fn inputs(&self, store: &Store, boundary: &Boundary) -> Result<String> {
        let mut placeless = self.clone();
        let chart = std::mem::take(&mut placeless.release.chart);
        if self.remote.as_ref().is_some_and(Remote::is_pinned) {
            return Ok(format!("{placeless:?}"));
        }
        let checksum = store.checksum_of_chart(format!("{chart:?} {:?}", self.remote), || {
            let mut copier = Copier::new(store.is_offline).with_checksum();
            self.copy_chart(&mut copier, &store.new_place(), store, boundary)?;
            Ok(copier.checksum())
        })?;
        Ok(format!("{checksum} {placeless:?}"))
    }

    fn layered_values(&self, copy: &Path) -> Result<Value> {
        let mut merged = values::none();
        for layer in &self.layers {
            let name = match layer {
                Layer::InChart(name) => name,
                Layer::Given(values) => {
                    values::merge(&mut merged, values);
                    continue;
                }
            };
            let files = self.files_in_chart(copy, name)?;
            if files.is_empty() && !self.ignores_missing_values {
                bail!("its chart has no values file {name}");
            }
            for file in files {
                values::merge(&mut merged, &values::read_values(&file)?);
            }
        }
        Ok(merged)
    }

    fn files_in_chart(&self, copy: &Path, name: &str) -> Result<Vec<PathBuf>> {
        if !folder::is_glob(name) {
            let file = real(&copy.join(name));
            return Ok(if file.starts_with(copy) && file.is_file() { vec![file] } else { Vec::new() });
        }
        let mut files = folder::matching(copy, name)?;
        // A file that is named keeps its own place.
        for layer in &self.layers {
            if let Layer::InChart(named) = layer {
                files.retain(|file| *file != copy.join(named));
            }
        }
        Ok(files)
    }
}
