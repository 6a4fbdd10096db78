//! A HelmRelease's file may serve clusters that the user has not named, and a patch must fit them all.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::checkout::Checkout;
use super::declared::Controller;
use super::follow::{self, Done};
use super::request::Request;
use crate::engine::{Exemption, Gap};
use crate::renderers::remote::Store;
use crate::system::boundary::real;
use crate::system::folder;

/// What `path` leads to. To write patches, with every other use of its HelmReleases in the checkout.
pub fn render_all(
    path: &Path,
    checkout: &Checkout,
    request: &Request,
    exemptions: &[Exemption],
    store: &Store,
) -> Result<(Vec<Done>, Vec<Gap>)> {
    let (mut done, gaps) = follow::from(path, checkout, request, exemptions, store)?;
    let asked_for = BTreeSet::from_iter(done.iter().filter_map(written_release));
    if !request.writes_patches || asked_for.is_empty() || !has_kustomizations_outside(path, checkout, &done) {
        return Ok((done, gaps));
    }
    let (mut all, _) = follow::from(checkout.root(), checkout, request, exemptions, store)?;
    let found = BTreeSet::from_iter(all.iter().filter_map(written_release));
    for other in &mut all {
        other.is_context = written_release(other).is_none_or(|place| !asked_for.contains(&place));
    }
    done.retain(|done| written_release(done).is_none_or(|place| !found.contains(&place)));
    done.extend(all);
    Ok((done, gaps))
}

/// Whether the checkout has a Flux Kustomization that lies outside `path`, and was not reached from there.
fn has_kustomizations_outside(path: &Path, checkout: &Checkout, done: &[Done]) -> bool {
    let rendered: BTreeSet<&str> =
        done.iter().filter_map(|done| done.unit.declared_by.as_ref()?.file.as_deref()).collect();
    checkout.written().any(|(file, object)| {
        Controller::of(object) == Some(Controller::Kustomization)
            && !file.starts_with(real(path))
            && !rendered.contains(&*folder::shown(file))
    })
}

/// A HelmRelease's file, and its place there.
fn written_release(done: &Done) -> Option<(String, usize)> {
    let declared = done.unit.declared_by.as_ref().filter(|declared| declared.kind == "HelmRelease")?;
    Some((declared.file.clone()?, declared.place))
}
