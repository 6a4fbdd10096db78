//! Which state of a git repository a source asks for, and the files of one that is pinned.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::renderers::manifests::scalar_text;
use crate::system::boundary::Boundary;
use crate::system::program::Limits;
use crate::system::temporary::TempFolder;
use crate::system::{folder, git};

/// What a source's `ref` or `targetRevision` names.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Revision {
    /// The working tree is what a branch is about to become.
    Branch,
    Tag(String),
    Commit(String),
    Range(String),
    /// Argo CD has one field for all of the above.
    Unknown(String),
}

impl Revision {
    /// From a GitRepository's `ref`, in Flux's order of precedence.
    pub fn of_flux(reference: &Value) -> Self {
        if let Some(commit) = nonempty(&reference["commit"]) {
            return Self::Commit(commit);
        }
        if let Some(name) = nonempty(&reference["name"]) {
            return name.strip_prefix("refs/tags/").map_or(Self::Branch, |tag| Self::Tag(tag.to_owned()));
        }
        if let Some(range) = nonempty(&reference["semver"]) {
            return Self::Range(range);
        }
        nonempty(&reference["tag"]).map_or(Self::Branch, Self::Tag)
    }

    pub fn of_argo(target: &Value) -> Self {
        let name = scalar_text(target).unwrap_or_default();
        if name.is_empty() || name == "HEAD" || name.starts_with("refs/heads/") || name.contains("${") {
            Self::Branch
        } else if let Some(tag) = name.strip_prefix("refs/tags/") {
            Self::Tag(tag.to_owned())
        } else if name.contains(['*', '^', '~', '<', '>', ' ']) {
            Self::Range(name)
        } else {
            Self::Unknown(name)
        }
    }

    /// `None` for the working tree.
    pub fn snapshot(&self, checkout: &Path, limits: Limits) -> Result<Option<Snapshot>> {
        let (name, commit) = match self {
            Self::Branch => return Ok(None),
            Self::Range(range) => {
                bail!("its source is the newest tag of {range}, which only the server knows")
            }
            Self::Tag(name) => (name, git::commit(checkout, &format!("refs/tags/{name}"), limits)),
            Self::Commit(name) if !git::is_hash(name) => bail!("its source's commit {name} is no hash"),
            Self::Commit(name) => (name, git::commit(checkout, name, limits)),
            Self::Unknown(name) => {
                for branch in [format!("refs/heads/{name}"), format!("refs/remotes/origin/{name}")] {
                    if git::commit(checkout, &branch, limits).is_some() {
                        return Ok(None);
                    }
                }
                match git::commit(checkout, &format!("refs/tags/{name}"), limits) {
                    Some(commit) => (name, Some(commit)),
                    None if git::is_hash(name) => (name, git::commit(checkout, name, limits)),
                    // A shallow clone has neither branches nor tags, so only the name tells them apart.
                    None if is_version(name) => (name, None),
                    None => return Ok(None),
                }
            }
        };
        let commit = commit.with_context(|| {
            format!("its source is pinned to {name}, which git does not find here; fetch it")
        })?;
        let folder = git::export(checkout, &commit, limits)?;
        Ok(Some(Snapshot::of(name, folder)))
    }
}

fn nonempty(field: &Value) -> Option<String> {
    scalar_text(field).filter(|text| !text.is_empty())
}

/// As `v1.2` and `shop-1.2.3` are.
fn is_version(name: &str) -> bool {
    let mut steps = name.split(['-', '/', '@']);
    steps.any(|step| {
        let step = step.trim_start_matches('v');
        step.contains('.') && step.starts_with(|first: char| first.is_ascii_digit())
    })
}

/// Files beside the working tree: the repository at another revision, or another repository.
#[derive(Debug)]
pub struct Snapshot {
    pub name: String,
    pub boundary: Boundary,
    /// The folder in which the user finds files of the same names.
    home: Option<PathBuf>,
    _folder: Option<TempFolder>,
}

impl Snapshot {
    fn of(name: &str, folder: TempFolder) -> Self {
        Self {
            name: name.to_owned(),
            boundary: Boundary::of(folder.path()),
            home: None,
            _folder: Some(folder),
        }
    }

    pub fn of_base(name: &str, folder: TempFolder, checkout: &Path) -> Self {
        Self { home: Some(checkout.to_owned()), ..Self::of(name, folder) }
    }

    pub fn of_other_checkout(top: &Path) -> Self {
        let boundary = Boundary::at(top);
        Self { name: folder::shown(top), home: Some(boundary.root().to_owned()), boundary, _folder: None }
    }

    /// A file's name for a report. A pinned one is named as `git show` takes it, since our copy will be gone.
    pub fn shown(&self, file: &Path) -> Option<String> {
        let within = self.boundary.within(file)?;
        match &self.home {
            Some(home) => Some(folder::shown(&home.join(within))),
            None => Some(format!("{}:{within}", self.name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn flux_takes_a_commit_before_a_name_a_range_a_tag_and_a_branch() {
        let mut all =
            json!({"commit": "c", "name": "refs/tags/n", "semver": "1.x", "tag": "t", "branch": "b"});
        let mut found = Vec::new();
        for key in ["commit", "name", "semver", "tag", "branch"] {
            found.push(format!("{:?}", Revision::of_flux(&all)));
            all[key] = Value::Null;
        }
        assert_eq!(found, [r#"Commit("c")"#, r#"Tag("n")"#, r#"Range("1.x")"#, r#"Tag("t")"#, "Branch"]);
    }

    #[test]
    fn a_version_is_told_from_a_branch() {
        assert!(["v1.2.3", "1.2", "shop-0.9.0", "1.2.3-rc.1"].into_iter().all(is_version));
        assert!(!["main", "release-2", "env/prod", "v2"].into_iter().any(is_version));
    }
}
