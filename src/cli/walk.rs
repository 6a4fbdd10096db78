//! Picks the manifests and policy files from the paths that the user has named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::config;
use crate::engine::Gap;
use crate::system::boundary::{Boundary, real};
use crate::system::folder::{self, Exclusion, KUSTOMIZATIONS, Listing, has_extension, is_named};

pub const RENDER_FIRST: &str = "render it first, as in `kubemend check --render CHART`";
/// The YAML files of a fixture.
pub const INPUT: &str = "input.yaml";
pub const EXPECTED: &str = "expected.yaml";
const PREVIOUS: &str = "previous.yaml";
pub const CONFIG: &str = "config.yaml";

/// A file that is named is taken as it is. A file that is reached twice is taken once.
fn expand(paths: &[PathBuf], mut pick: impl FnMut(Listing) -> Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        found.extend(if path.is_dir() { pick(folder::list(path)?) } else { vec![path.clone()] });
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(real(path)));
    Ok(found)
}

/// The files, and what is passed over on the way to them.
pub fn manifests(paths: &[PathBuf], excluded: &Exclusion) -> Result<(Vec<PathBuf>, Vec<Gap>)> {
    if let Some(archive) = paths.iter().find(|path| path.is_file() && folder::is_chart(path)) {
        bail!("{}: this looks like a chart, so {RENDER_FIRST}", archive.display());
    }
    let mut gaps = Vec::new();
    let found = expand(paths, |mut listing| {
        if !excluded.0.is_empty() {
            let checkout = Boundary::of_working_folder();
            listing.retain(|path| !excluded.covers(&real(path), checkout.root()));
        }
        gaps.extend(listing.gaps());
        let mut files = listing.files;
        // A patch is part of an object, and would look broken by itself.
        let mut patches = HashSet::new();
        for kustomization in files.iter().filter(|path| is_named(path, &KUSTOMIZATIONS)) {
            gaps.push(Gap::unrendered("kustomization", folder::shown(kustomization)));
            patches.extend(patch_files(kustomization));
        }
        files.retain(|path| folder::is_manifest(path) && !patches.contains(&real(path)));
        files
    })?;
    // Some templates are valid YAML, and `fix` would mend their placeholders away.
    if let Some(template) = found.iter().find(|path| is_template_of_a_chart(path)) {
        bail!("{}: this is a template of a chart, so {RENDER_FIRST}", template.display());
    }
    Ok((found, gaps))
}

fn patch_files(kustomization: &Path) -> Vec<PathBuf> {
    let Ok(file) = config::own_file(kustomization) else { return Vec::new() };
    let listed =
        ["patches", "patchesStrategicMerge"].iter().filter_map(|key| file.value()[key].as_array()).flatten();
    let paths = listed.filter_map(|patch| patch.as_str().or(patch["path"].as_str()));
    paths.filter_map(|path| Some(real(&kustomization.parent()?.join(path)))).collect()
}

/// A folder's fixtures are not policies.
pub fn is_policy_file(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml"])
        && !is_named(path, &[INPUT, EXPECTED, PREVIOUS, CONFIG, config::FILE_NAME])
}

pub fn policy_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    expand(paths, |listing| listing.files.into_iter().filter(|path| is_policy_file(path)).collect())
}

fn is_template_of_a_chart(path: &Path) -> bool {
    real(path)
        .ancestors()
        .any(|folder| is_named(folder, &["templates"]) && folder.with_file_name("Chart.yaml").exists())
}
