//! Reads other revisions of a checkout with `git`. Nothing is fetched, and the working tree is left alone.

use std::path::Path;

use anyhow::Result;

use super::program::{Invocation, Limits};
use super::temporary::{self, TempFolder};

fn git(checkout: &Path, command: &[&str]) -> Invocation {
    let top = checkout.to_string_lossy();
    Invocation::new("git", &[&["-C", &top], command].concat())
        .variable("GIT_CEILING_DIRECTORIES", checkout.parent().unwrap_or(checkout))
        .variable("GIT_NO_LAZY_FETCH", "1")
        .variable("GIT_LFS_SKIP_SMUDGE", "1")
}

/// The commit that a reference or hash names, if the checkout has it.
pub fn commit(checkout: &Path, revision: &str, limits: Limits) -> Option<String> {
    // Committed files can pass for a bare repository, whose config would choose programs for git to run.
    if !checkout.join(".git").exists() {
        return None;
    }
    let name = format!("{revision}^{{commit}}");
    let command = git(checkout, &["rev-parse", "--verify", "--quiet", "--end-of-options", &name]);
    let hash = String::from_utf8_lossy(&command.run(b"", limits).ok()?).trim().to_owned();
    if is_hash(&hash) { Some(hash) } else { None }
}

/// Where the checkout's history leaves that of a commit.
pub fn merge_base(checkout: &Path, commit: &str, limits: Limits) -> Option<String> {
    let found = git(checkout, &["merge-base", commit, "HEAD"]).run(b"", limits).ok()?;
    Some(String::from_utf8_lossy(&found).trim().to_owned()).filter(|hash| is_hash(hash))
}

/// As git abbreviates a hash by default.
const SHORTEST_HASH: usize = 7;

/// Whole or abbreviated.
pub fn is_hash(text: &str) -> bool {
    text.len() >= SHORTEST_HASH && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// The files of a commit, as a checkout of their own.
pub fn export(checkout: &Path, commit: &str, limits: Limits) -> Result<TempFolder> {
    let folder = TempFolder::new()?;
    // This folder marks the boundary, and holds an index that is not the user's.
    let own_git = folder.path().join(".git");
    temporary::write(&own_git.join("HEAD"), commit.as_bytes())?;
    // `git archive` would leave out what has `export-ignore`.
    let prefix = format!("--prefix={}/", folder.path().display());
    for command in [["read-tree", "--no-sparse-checkout", commit], ["checkout-index", "--all", &prefix]] {
        git(checkout, &command).variable("GIT_INDEX_FILE", own_git.join("index")).run(b"", limits)?;
    }
    Ok(folder)
}
