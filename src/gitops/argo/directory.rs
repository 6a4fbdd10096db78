//! An Application's folder of plain manifests.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::Value;
use wildmatch::WildMatch;

use crate::renderers::manifests::{self, text};
use crate::system::folder;

const SKIP_MARKER: &str = "+argocd:skip-file-rendering";

pub fn files(path: &Path, directory: &Value) -> Result<Vec<PathBuf>> {
    let matches = |key: &str, file: &Path| {
        let name = file.strip_prefix(path).ok()?.to_string_lossy();
        Some(
            alternatives(text(&directory[key])?).iter().any(|pattern| WildMatch::new(pattern).matches(&name)),
        )
    };
    let mut files = folder::list(path)?.all_files()?;
    files.retain(|file| directory["recurse"] == true || file.parent() == Some(path));
    files.retain(|file| matches("include", file) != Some(false) && matches("exclude", file) != Some(true));
    if files.iter().any(|file| folder::has_extension(file, &["jsonnet"])) {
        bail!("it holds Jsonnet, which kubemend does not evaluate");
    }
    files.retain(|file| folder::is_manifest(file) && !is_skipped(file) && manifests::may_hold_objects(file));
    Ok(files)
}

fn is_skipped(file: &Path) -> bool {
    manifests::bytes(file).is_ok_and(|bytes| memchr::memmem::find(&bytes, SKIP_MARKER.as_bytes()).is_some())
}

/// The patterns that the braces of a glob stand for.
fn alternatives(glob: &str) -> Vec<String> {
    const MOST: usize = 256;
    let group = glob.split_once('}').and_then(|(head, after)| Some((head.rsplit_once('{')?, after)));
    let Some(((before, choices), after)) = group.filter(|_| glob.matches('{').count() <= 8) else {
        return vec![glob.to_owned()];
    };
    choices
        .split(',')
        .flat_map(|choice| alternatives(&format!("{before}{}{after}", choice.trim())))
        .take(MOST)
        .collect()
}
