//! Where the source of a Flux object lies in the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::gitops::inventory::ClusterView;
use crate::gitops::revision::Revision;
use crate::renderers::manifests::{items, text};
use crate::renderers::sourceignore::SourceIgnore;

/// Where a path of a source lies in the checkout.
pub fn path<'s>(reference: &'s Value, path: &str, view: ClusterView<'s>) -> Result<PathBuf> {
    let top = match reference["kind"].as_str().unwrap_or("GitRepository") {
        "GitRepository" => git_source(reference, view)?,
        "ExternalArtifact" => return in_artifact(&reference["name"], path, view),
        kind => bail!("its source is of the kind {kind}, which kubemend does not fetch"),
    };
    view.checkout.resolve(&top, path)
}

fn git_source<'s>(reference: &'s Value, view: ClusterView<'s>) -> Result<PathBuf> {
    // The one that `flux bootstrap` makes is the repository that holds it.
    if reference["name"] != "flux-system"
        && let Some(source) = view.source(reference)
        && let Some(url) = text(&source["spec"]["url"])
    {
        return view.checkout.source(url, Revision::of_flux(&source["spec"]["ref"]));
    }
    Ok(view.checkout.root().to_owned())
}

/// An ArtifactGenerator copies folders of the repository into an artifact.
fn in_artifact(name: &Value, path: &str, view: ClusterView<'_>) -> Result<PathBuf> {
    for generator in view.all("ArtifactGenerator") {
        for artifact in items(&generator["spec"]["artifacts"]).filter(|artifact| artifact["name"] == *name) {
            if let Some(found) = items(&artifact["copy"]).find_map(|copy| copied_from(copy, path, view)) {
                return Ok(found);
            }
        }
    }
    bail!("no ArtifactGenerator copies {path} from this checkout")
}

/// Where `path` of the artifact comes from, by a rule such as `{from: "@repo/apps/**", to: "@artifact/"}`.
fn copied_from(copy: &Value, path: &str, view: ClusterView<'_>) -> Option<PathBuf> {
    let (_alias, from) = text(&copy["from"])?.split_once('/')?;
    let from = from.strip_suffix("**")?;
    let to = text(&copy["to"])?.strip_prefix("@artifact/")?;
    let rest = Path::new(path.trim_start_matches("./")).strip_prefix(to).ok()?;
    view.checkout.resolve(view.checkout.root(), Path::new(from).join(rest)).ok()
}

/// What the source that holds `folder` leaves out.
pub fn ignored<'s>(reference: &'s Value, folder: &Path, view: ClusterView<'s>) -> Result<SourceIgnore> {
    let top = view.checkout.boundary_around(folder);
    let rules = view.checkout.source_ignore(top.root())?;
    match view.source(reference).and_then(|source| text(&source["spec"]["ignore"])) {
        Some(lines) => rules.with(top.root(), lines).context("in its source's ignore"),
        None => Ok(rules),
    }
}
