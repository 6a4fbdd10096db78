//! Reads files, never through a link that leaves its checkout.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};

use super::boundary::{Boundary, refuse_links_out};

/// At most one byte more than `limit`, so that the caller can tell that there was more.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    refuse_links_out(path)?;
    let bytes = File::open(path).and_then(|file| read_some(file, limit));
    bytes.with_context(|| format!("cannot read {}", path.display()))
}

/// As `read`, from a stream.
pub fn read_some(source: impl Read, limit: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn text_or_empty(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The URLs of a git checkout's remotes.
pub fn git_remotes(checkout: &Boundary) -> Vec<String> {
    // In a worktree or submodule, `.git` is a file that names the folder.
    let pointer = text_or_empty(&checkout.root().join(".git"));
    let git = checkout.root().join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
    let config = text_or_empty(&git.join(text_or_empty(&git.join("commondir")).trim()).join("config"));
    let urls = config.lines().filter_map(|line| line.trim().strip_prefix("url")?.trim().strip_prefix('='));
    urls.map(|url| url.trim().to_owned()).collect()
}
