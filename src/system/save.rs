//! Writes files all or not at all, and never through a link that leaves its checkout.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::TempPath;

use super::boundary::refuse_links_out;
use super::cleanup;

/// A file's new content and its old, both waiting beside it.
struct Staged {
    target: PathBuf,
    new: TempPath,
    old: Option<TempPath>,
}

/// `path` may also be a device or pipe, such as /dev/stderr.
pub fn one(path: &Path, bytes: &[u8]) -> Result<()> {
    refuse_links_out(path)?;
    if is_stream(path) {
        let written = File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes));
        return written.with_context(|| format!("cannot write {}", path.display()));
    }
    unless_changed(&[(path, bytes)], &[])
}

fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
        || path.starts_with("/dev/fd")
        || path == Path::new("/dev/stderr")
        || path == Path::new("/dev/stdout")
}

/// Makes its folder too, which only the user can enter.
pub fn privately(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path.parent().unwrap_or(path))?;
    one(path, bytes)
}

pub fn remove(path: &Path) -> Result<()> {
    refuse_links_out(path)?;
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))
}

/// Nothing is replaced until everything is written, and a failed replacement undoes the earlier ones.
/// Each file of `read` must still hold what it did.
pub fn unless_changed(files: &[(&Path, &[u8])], read: &[(&Path, &[u8])]) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let _signals_wait = cleanup::hold()?;
    let mut staged = Vec::new();
    for (path, bytes) in files {
        let keeps_old = files.len() > 1;
        staged
            .push(stage(path, bytes, keeps_old).with_context(|| format!("cannot write {}", path.display()))?);
    }
    for (path, was) in read {
        if !path.is_file() || !fs::read(path).is_ok_and(|now| now == *was) {
            bail!("{} changed while kubemend ran, so no file was written", path.display());
        }
    }
    let mut replaced = Vec::new();
    for Staged { target, new, old } in staged {
        if let Err(error) = new.persist(&target) {
            restore(replaced)?;
            return Err(error.error).with_context(|| format!("cannot replace {}", target.display()));
        }
        replaced.extend(old.map(|old| (target, old)));
    }
    Ok(())
}

fn restore(replaced: Vec<(PathBuf, TempPath)>) -> Result<()> {
    for (target, old) in replaced {
        old.persist(&target).with_context(|| format!("cannot restore {}", target.display()))?;
    }
    Ok(())
}

fn stage(path: &Path, bytes: &[u8], keeps_old: bool) -> Result<Staged> {
    refuse_links_out(path)?;
    let metadata = fs::metadata(path).ok();
    if metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        bail!("the file is read-only");
    }
    // Through a link to its target, so that the link stays.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut old = None;
    if keeps_old && metadata.is_some() {
        old = Some(write_beside(&target, metadata.as_ref(), &fs::read(&target)?)?);
    }
    Ok(Staged { new: write_beside(&target, metadata.as_ref(), bytes)?, old, target })
}

fn write_beside(target: &Path, like: Option<&fs::Metadata>, bytes: &[u8]) -> Result<TempPath> {
    let folder = target.parent().unwrap_or(target);
    let mut file =
        tempfile::Builder::new().prefix(".kubemend-").make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = like {
        #[cfg(unix)]
        copy_owner(metadata, file.as_file());
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}

/// Only root may give a file away; for others it becomes theirs, as with any editor.
#[cfg(unix)]
fn copy_owner(from: &fs::Metadata, to: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(to, Some(from.uid()), Some(from.gid()));
}
