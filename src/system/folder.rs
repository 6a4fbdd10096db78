//! Finds the files in folders, and tells what a folder is.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use super::boundary::{Boundary, real, refuse_links_out};
use crate::engine::Gap;

pub const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The files below a folder, and the links that were not followed.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// Links to folders, which are not followed.
    pub linked_folders: Vec<PathBuf>,
    /// Links that are named like manifests and lead out of the checkout.
    pub links_out: Vec<PathBuf>,
}

impl Listing {
    pub fn retain(&mut self, is_kept: impl Fn(&Path) -> bool) {
        for paths in [&mut self.files, &mut self.linked_folders, &mut self.links_out] {
            paths.retain(|path| is_kept(path));
        }
    }

    /// What was passed over.
    pub fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for link in &self.linked_folders {
            gaps.push(Gap::new("linked folder", shown_link(link), "links to folders are not followed"));
        }
        for link in &self.links_out {
            gaps.push(Gap::new("linked file", shown_link(link), "it leads out of the checkout"));
        }
        gaps
    }

    /// For a render that would be wrong without one of them.
    pub fn all_files(self) -> Result<Vec<PathBuf>> {
        if let Some(link) = self.links_out.first() {
            bail!("the link {} leads out of the checkout", shown_link(link));
        }
        Ok(self.files)
    }
}

/// The globs of the config's `exclude`.
#[derive(Debug, Clone, Default)]
pub struct Exclusion(pub Vec<GlobMatcher>);

impl Exclusion {
    /// Whether a glob matches the path, or a folder above it, from the top of the checkout.
    pub fn covers(&self, path: &Path, top: &Path) -> bool {
        let Ok(within) = path.strip_prefix(top) else { return false };
        self.0.iter().any(|glob| within.ancestors().any(|step| glob.is_match(step)))
    }
}

/// What is below a folder and not hidden, in a stable order.
pub fn list(folder: &Path) -> Result<Listing> {
    refuse_links_out(folder)?;
    let boundary = Boundary::of(folder);
    let mut listing = Listing::default();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        let is_link = entry.depth() > 0 && entry.path_is_symlink();
        let path = entry.into_path();
        if is_link && path.is_dir() {
            listing.linked_folders.push(path);
        } else if is_link && path.exists() && !boundary.holds(&path) {
            if is_manifest(&path) {
                listing.links_out.push(path);
            }
        } else if path.is_file() {
            listing.files.push(path);
        }
    }
    Ok(listing)
}

/// The files of these names at any depth, in hidden folders too, as far as folders can be read.
pub fn find(folder: &Path, names: &[&str]) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| is_named(path, names)).collect()
}

pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '['])
}

/// In it, only `**` crosses a slash.
pub fn glob(pattern: &str) -> Result<GlobMatcher> {
    let glob =
        GlobBuilder::new(pattern.trim_start_matches("./").trim_matches('/')).literal_separator(true).build();
    Ok(glob.with_context(|| format!("the pattern {pattern} is malformed"))?.compile_matcher())
}

/// The files below a folder whose paths from there match a glob.
pub fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let (glob, mut files) = (glob(pattern)?, list(folder)?.files);
    files.retain(|file| file.strip_prefix(folder).is_ok_and(|within| glob.is_match(within)));
    Ok(files)
}

/// Where kubemend keeps things between runs.
pub fn cache() -> Option<PathBuf> {
    let of_xdg = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = of_xdg.or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
    Some(real(&caches).join("kubemend"))
}

fn is_visible(entry: &walkdir::DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// What is right in a folder, hidden or not, in a stable order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    refuse_links_out(folder)?;
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

/// As `shown`, of the link itself and not of its target.
pub fn shown_link(link: &Path) -> String {
    let name = Path::new(&shown(link.parent().unwrap_or(link))).join(link.file_name().unwrap_or_default());
    name.display().to_string().trim_start_matches("./").to_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|extension| extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted)))
}

pub fn is_manifest(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"])
}

pub fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name().is_some_and(|file_name| names.iter().any(|name| file_name == *name))
}

pub fn is_chart(path: &Path) -> bool {
    path.join("Chart.yaml").is_file() || path.is_file() && has_extension(path, &["tgz"])
}

pub fn kustomization(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// From one absolute path to another.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect()
}

/// As the user would write it: from the working folder, if it lies below that.
pub fn shown(path: &Path) -> String {
    let (here, path) = (real(Path::new(".")), real(path));
    match path.strip_prefix(here) {
        Ok(within) if within.as_os_str().is_empty() => ".".to_owned(),
        Ok(within) => within.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}
