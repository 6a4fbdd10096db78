//! Helm renders only our own copy of a chart. That holds no link and no archive, so it reads nothing
//! that we have not looked at.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use flate2::read::GzDecoder;
use serde_json::Value;

use super::helmignore::{self, Rules};
use super::manifests::{self, items};
use super::schema;
use crate::engine::Gap;
use crate::kube::Checksum;
use crate::system::boundary::{Boundary, real};
use crate::system::{files, folder, temporary};

/// Helm's own limit.
pub const MAX_BYTES: u64 = 100 << 20;
/// As in an archive, a file or folder takes room even when it is empty.
const BYTES_PER_ENTRY: u64 = 512;
pub const MAX_DEPTH: usize = 16;

/// Copies one chart, with its subcharts and dependencies.
pub struct Copier {
    is_offline: bool,
    bytes_left: u64,
    /// The release turns off the validation of its values.
    pub skips_schemas: bool,
    /// Of all that it has been given.
    checksum: Option<Checksum>,
    /// The schemas that were left out.
    pub gaps: Vec<Gap>,
}

/// A chart's folder that is being copied.
struct Source<'s> {
    top: &'s Path,
    rules: Rules,
    boundary: &'s Boundary,
}

impl Copier {
    pub fn new(is_offline: bool) -> Self {
        Self { is_offline, bytes_left: MAX_BYTES, skips_schemas: false, checksum: None, gaps: Vec::new() }
    }

    pub fn with_checksum(self) -> Self {
        Self { skips_schemas: true, checksum: Some(Checksum::default()), ..self }
    }

    pub fn checksum(self) -> String {
        self.checksum.unwrap_or_default().text()
    }

    /// From a folder or an archive of the checkout.
    pub fn copy(&mut self, from: &Path, to: &Path, boundary: &Boundary) -> Result<()> {
        boundary.require(from)?;
        let copied = if from.is_dir() {
            self.copy_chart_folder(from, to, boundary)
        } else {
            files::read(from, MAX_BYTES).and_then(|archive| self.unpack(&archive, to, 0))
        };
        copied.with_context(|| format!("cannot read the chart {}", folder::shown(from)))
    }

    fn copy_chart_folder(&mut self, top: &Path, to: &Path, boundary: &Boundary) -> Result<()> {
        let (ignore_file, mut rules) = (top.join(helmignore::FILE_NAME), Vec::new());
        if ignore_file.exists() {
            boundary.require(&ignore_file)?;
            rules = manifests::bytes(&ignore_file)?;
        }
        let source = Source { top, rules: Rules::parse(&String::from_utf8_lossy(&rules))?, boundary };
        self.copy_folder(&source, top, to)
    }

    fn copy_folder(&mut self, source: &Source<'_>, folder: &Path, to: &Path) -> Result<()> {
        for path in folder::entries(folder)? {
            let within = path.strip_prefix(source.top)?;
            if within.ends_with(".git") || source.rules.ignore(within, path.is_dir()) {
                continue;
            }
            self.spend(BYTES_PER_ENTRY)?;
            if !source.boundary.holds(&path) {
                bail!("the link {} leads to nothing inside the checkout", folder::shown_link(&path));
            } else if path.is_dir() && folder.ancestors().any(|above| real(above) == real(&path)) {
                bail!("the link {} leads in a circle", folder::shown_link(&path));
            } else if path.is_dir() {
                self.copy_folder(source, &path, to)?;
            } else if path.is_file() {
                let bytes = files::read(&path, self.bytes_left)?;
                self.put(within, &bytes, to, 0)?;
            }
        }
        Ok(())
    }

    /// Fails unless the archive is whole, and holds a chart.
    pub fn unpack(&mut self, archive: &[u8], to: &Path, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            bail!("subcharts are nested deeper than the limit of {MAX_DEPTH} levels");
        }
        let unzipped =
            files::read_some(GzDecoder::new(archive), self.bytes_left).context("it is no archive")?;
        if unzipped.len() as u64 > self.bytes_left {
            return self.spend(u64::MAX);
        }
        for entry in tar::Archive::new(unzipped.as_slice()).entries()? {
            // The library's errors quote the archive's bytes.
            let Ok(entry) = entry else { bail!("it is no archive") };
            let within: PathBuf = entry.path()?.components().skip(1).collect();
            let stays_within = within.components().all(|step| matches!(step, Component::Normal(_)));
            self.spend(BYTES_PER_ENTRY)?;
            if entry.header().entry_type().is_file() && stays_within && within.file_name().is_some() {
                let bytes = files::read_some(entry, self.bytes_left)?;
                self.put(&within, &bytes, to, depth)?;
            }
        }
        if name_of(to).is_empty() {
            bail!("it holds no Chart.yaml with a name");
        }
        Ok(())
    }

    fn put(&mut self, within: &Path, bytes: &[u8], to: &Path, depth: usize) -> Result<()> {
        self.spend(bytes.len() as u64)?;
        if let Some(checksum) = &mut self.checksum {
            checksum.add(within.as_os_str().as_encoded_bytes());
            checksum.add(bytes);
        }
        // Its rules have been applied, and must not reach into what was an archive.
        if within == Path::new(helmignore::FILE_NAME) {
            return Ok(());
        }
        if is_packed_subchart(within) {
            let unpacked = self.unpack(bytes, &to.join(within).with_extension("unpacked"), depth + 1);
            return unpacked.with_context(|| within.display().to_string());
        }
        let is_schema = within.ends_with(schema::FILE_NAME) && within.parent().is_some_and(is_chart_folder);
        if is_schema && self.skips_schemas {
            return Ok(());
        }
        if is_schema && let Some(reason) = schema::obstacle(bytes, self.is_offline)? {
            self.gaps.push(Gap::new("values schema", within.display().to_string(), reason));
            return Ok(());
        }
        temporary::write(&to.join(within), bytes)
    }

    fn spend(&mut self, bytes: u64) -> Result<()> {
        let Some(left) = self.bytes_left.checked_sub(bytes) else {
            bail!("it is past the limit of {} MiB", MAX_BYTES >> 20);
        };
        self.bytes_left = left;
        Ok(())
    }
}

/// The top of a chart, or `charts/NAME` below such a folder.
fn is_chart_folder(within: &Path) -> bool {
    within.iter().count().is_multiple_of(2) && within.iter().step_by(2).all(|step| step == "charts")
}

fn is_packed_subchart(within: &Path) -> bool {
    let name = within.file_name().unwrap_or_default().to_string_lossy();
    is_chart_folder(within) && name.ends_with(".tgz") && !name.starts_with(['_', '.'])
}

/// Whether a `.tgz` holds a chart.
pub fn is_archive(path: &Path) -> bool {
    let Ok(bytes) = files::read(path, MAX_BYTES) else { return false };
    let mut archive = tar::Archive::new(GzDecoder::new(bytes.as_slice()).take(MAX_BYTES));
    let mut entries = archive.entries().into_iter().flatten().map_while(Result::ok);
    entries.any(|entry| entry.path().is_ok_and(|path| path.ends_with("Chart.yaml")))
}

/// The folders of a copy's subcharts.
pub fn subcharts(copy: &Path) -> Vec<PathBuf> {
    let mut folders = folder::entries(&copy.join("charts")).unwrap_or_default();
    folders.retain(|path| path.join("Chart.yaml").is_file());
    folders
}

/// From Chart.yaml, or from requirements.yaml in an older chart.
pub fn dependencies(folder: &Path) -> Vec<Value> {
    let mut dependencies = Vec::new();
    for file in ["Chart.yaml", "requirements.yaml"] {
        dependencies.extend(items(&manifests::first_document(&folder.join(file))["dependencies"]).cloned());
    }
    dependencies
}

pub fn name_of(folder: &Path) -> String {
    let chart = manifests::first_document(&folder.join("Chart.yaml"));
    manifests::scalar_text(&chart["name"]).unwrap_or_default()
}
