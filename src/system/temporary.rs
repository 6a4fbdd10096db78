//! Temporary folders. They hold rendered Secrets, so only the user can enter one.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::boundary::real;
use super::cleanup;

/// It goes when it is dropped, or on a signal.
#[derive(Debug)]
pub struct TempFolder {
    path: PathBuf,
}

impl TempFolder {
    pub fn new() -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("kubemend-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut leftovers = cleanup::hold()?;
        let path = real(&builder.tempdir().context("cannot make a temporary folder")?.keep());
        leftovers.folders.push(path.clone());
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let mut leftovers = cleanup::lock();
        let _ = fs::remove_dir_all(&self.path);
        leftovers.folders.retain(|folder| *folder != self.path);
    }
}

/// Writes a file at any depth below a temporary folder, and nowhere else.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let leftovers = cleanup::hold()?;
    make_room(path, &leftovers.folders)?;
    fs::write(path, bytes).context("cannot write a temporary file")
}

/// Likewise for a link, unless the path leads somewhere already.
pub fn link(path: &Path, target: &Path) -> Result<()> {
    let leftovers = cleanup::hold()?;
    make_room(path, &leftovers.folders)?;
    #[cfg(unix)]
    if path.symlink_metadata().is_err() {
        std::os::unix::fs::symlink(target, path).context("cannot write a temporary link")?;
    }
    Ok(())
}

fn make_room(path: &Path, ours: &[PathBuf]) -> Result<()> {
    let climbs = path.components().any(|step| step == Component::ParentDir);
    if climbs || !ours.iter().any(|folder| path.starts_with(folder)) {
        bail!("{} is in no temporary folder", path.display());
    }
    fs::create_dir_all(path.parent().unwrap_or(path)).context("cannot make a temporary folder")
}
