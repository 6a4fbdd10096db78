//! An Application's folder of plain manifests.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;
use wildmatch::WildMatch;

use crate::renderers::manifests::{self, text};
use crate::system::folder;

const SKIP_MARKER: &str = "+argocd:skip-file-rendering";
/// Each pair of braces multiplies the patterns that a glob stands for.
const MOST_BRACES: usize = 8;
const MOST_ALTERNATIVES: usize = 256;

pub fn files(path: &Path, directory: &Value) -> Result<Vec<PathBuf>> {
    let mut files = folder::list(path)?.all_files()?;
    files.retain(|file| directory["recurse"] == true || file.parent() == Some(path));
    if let Some(include) = text(&directory["include"]) {
        files.retain(|file| matches(include, path, file));
    }
    if let Some(exclude) = text(&directory["exclude"]) {
        files.retain(|file| !matches(exclude, path, file));
    }
    if files.iter().any(|file| folder::has_extension(file, &["jsonnet"])) {
        bail!("it holds Jsonnet, which kubemend does not evaluate");
    }
    files.retain(|file| folder::is_manifest(file) && !is_skipped(file) && manifests::may_hold_objects(file));
    Ok(files)
}

/// Whether a glob matches the path of a file from `top`.
fn matches(glob: &str, top: &Path, file: &Path) -> bool {
    let name = file.strip_prefix(top).unwrap_or(file).to_string_lossy();
    alternatives(glob).iter().any(|pattern| WildMatch::new(pattern).matches(&name))
}

fn is_skipped(file: &Path) -> bool {
    manifests::bytes(file).is_ok_and(|bytes| memchr::memmem::find(&bytes, SKIP_MARKER.as_bytes()).is_some())
}

/// The patterns that the braces of a glob stand for.
fn alternatives(glob: &str) -> Vec<String> {
    if glob.matches('{').count() <= MOST_BRACES
        && let Some((head, after)) = glob.split_once('}')
        && let Some((before, choices)) = head.rsplit_once('{')
    {
        let globs = choices.split(',').map(|choice| format!("{before}{}{after}", choice.trim()));
        return globs.flat_map(|glob| alternatives(&glob)).take(MOST_ALTERNATIVES).collect();
    }
    vec![glob.to_owned()]
}
