//! The edge of a checkout. Its content may be a stranger's, so no path or link in it leads outside.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

/// The top folder of a checkout, outside which nothing is read on its behalf.
#[derive(Debug, Clone)]
pub struct Boundary {
    root: PathBuf,
}

impl Boundary {
    /// The git checkout that holds a path. Outside git it is the working folder if that holds the path,
    /// and else the path's own folder.
    pub fn of(path: &Path) -> Self {
        let path = real(path);
        if let Some(boundary) = Self::around(&path) {
            return boundary;
        }
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
        Self { root: folder.to_owned() }
    }

    /// For a folder that the user has named as a checkout.
    pub fn at(top: &Path) -> Self {
        Self { root: real(top) }
    }

    pub fn of_working_folder() -> Self {
        Self::of(Path::new("."))
    }

    fn around(real_path: &Path) -> Option<Self> {
        if let Some(top) = real_path.ancestors().find(|folder| folder.join(".git").exists()) {
            return Some(Self { root: top.to_owned() });
        }
        // A container starts in `/`, which is nobody's checkout.
        let here = real(Path::new("."));
        if here.parent().is_some() && real_path.starts_with(&here) { Some(Self { root: here }) } else { None }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// With links resolved. `.git` counts as outside, as CI keeps its token there.
    pub fn holds(&self, path: &Path) -> bool {
        destination(path).is_some_and(|destination| self.holds_real(&destination))
    }

    /// For a path with no link in it.
    pub fn holds_real(&self, path: &Path) -> bool {
        match path.strip_prefix(&self.root) {
            Ok(within) => !within.iter().any(|step| step.eq_ignore_ascii_case(".git")),
            Err(_) => false,
        }
    }

    /// For a path that the checkout's content names. It need not exist.
    pub fn require(&self, path: &Path) -> Result<()> {
        if !self.holds(path) {
            bail!("{} is outside the checkout", path.display());
        }
        Ok(())
    }

    /// As it is written from the top of the checkout.
    pub fn within(&self, path: &Path) -> Option<String> {
        let path = real(path);
        let within = path.strip_prefix(&self.root).ok()?;
        if within.as_os_str().is_empty() { Some(".".to_owned()) } else { Some(within.display().to_string()) }
    }
}

/// The user may type any path, but where a link in a checkout leads is the checkout's choice.
pub fn refuse_links_out(path: &Path) -> Result<()> {
    // Without a last slash, which would have the link followed.
    let path: PathBuf = path.components().collect();
    for link in path.ancestors().filter(|step| step.is_symlink()) {
        let folder = real(&Path::new(".").join(link.parent().unwrap_or(link)));
        if Boundary::around(&folder).is_some_and(|boundary| !boundary.holds(link)) {
            bail!(
                "the link {} leads to nothing inside its checkout; name its target instead",
                link.display()
            );
        }
    }
    Ok(())
}

/// With links resolved, if it exists.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Where a file is, or would be made. `None` behind a link that leads nowhere.
fn destination(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|step| step.symlink_metadata().is_ok())?;
    Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
}
