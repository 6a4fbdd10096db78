//! Renders the revision that a change starts from, in a copy of the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::checkout::Checkout;
use super::follow::{self, Done};
use super::request::Request;
use super::revision::Snapshot;
use crate::engine::Exemption;
use crate::renderers::remote::Store;
use crate::renderers::values::ValuesFile;
use crate::system::boundary::Boundary;
use crate::system::git;

/// The files of the merge base of `revision` and the checkout.
pub fn snapshot(revision: &str, checkout: &Boundary, request: &Request) -> Result<Snapshot> {
    let (root, limits) = (checkout.root(), request.limits);
    let commit = git::commit(root, revision, limits).with_context(|| {
        format!("--base names {revision}, which git does not find in {}; fetch it", root.display())
    })?;
    let base = git::merge_base(root, &commit, limits).with_context(|| {
        format!("git finds no commit that {revision} and HEAD share; fetch the whole history")
    })?;
    Ok(Snapshot::of_base(revision, git::export(root, &base, limits)?, root))
}

/// What `path` led to in the base. Its failures are compared with the change's, and never reported.
pub fn render(
    path: &Path,
    base: &Checkout,
    request: &Request,
    exemptions: &[Exemption],
    store: &Store,
) -> Result<Vec<Done>> {
    let checkout = Boundary::of(path);
    let Some(path) = in_base(path, &checkout, base) else { return Ok(Vec::new()) };
    let mut request = request.clone();
    let given = request.flags.iter().filter(|(flag, _)| *flag == "--values");
    for (file, (_, name)) in request.release.files.iter_mut().zip(given) {
        if let Some(earlier) = in_base(Path::new(name), &checkout, base)
            && let Ok(earlier) = ValuesFile::read(&earlier)
        {
            *file = earlier;
        }
    }
    Ok(follow::from(&path, base, &request, exemptions, store)?.0)
}

/// The base's copy of a path of the checkout, if it has one.
fn in_base(path: &Path, checkout: &Boundary, base: &Checkout) -> Option<PathBuf> {
    let copy = base.root().join(checkout.within(path)?);
    if copy.exists() { Some(copy) } else { None }
}
