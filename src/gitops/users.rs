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
    let own = BTreeSet::from_iter(done.iter().filter_map(written_release));
    let rendered: BTreeSet<&str> =
        done.iter().filter_map(|own| own.unit.declared_by.as_ref()?.file.as_deref()).collect();
    let has_others = || {
        let kustomizations = checkout
            .written()
            .filter(|(_, object)| Controller::of(object) == Some(Controller::Kustomization));
        kustomizations
            .map(|(file, _)| file)
            .any(|file| !file.starts_with(real(path)) && !rendered.contains(&*folder::shown(file)))
    };
    if !request.writes_patches || own.is_empty() || !has_others() {
        return Ok((done, gaps));
    }
    let (mut all, _) = follow::from(checkout.root(), checkout, request, exemptions, store)?;
    let found = BTreeSet::from_iter(all.iter().filter_map(written_release));
    all.iter_mut().for_each(|other| {
        other.is_context = written_release(other).is_none_or(|place| !own.contains(&place))
    });
    done.retain(|own| written_release(own).is_none_or(|place| !found.contains(&place)));
    done.extend(all);
    Ok((done, gaps))
}

/// A HelmRelease's file, and its place there.
fn written_release(done: &Done) -> Option<(String, usize)> {
    let declared = done.unit.declared_by.as_ref().filter(|own| own.kind == "HelmRelease")?;
    Some((declared.file.clone()?, declared.place))
}
