//! Every Kustomize build of a checkout, as far as its files tell without running anything.

use super::checkout::Checkout;
use super::declared::{self, Controller};
use super::inventory::{ClusterView, Inventory};
use super::layout::Layout;
use super::unit::Recipe;
use crate::renderers::manifests::text;
use crate::renderers::overlay::Overlay;
use crate::renderers::reach::Reach;
use crate::system::boundary::Boundary;
use crate::system::folder;

/// One Kustomize build, and the files that it reads.
pub struct Build {
    /// The file of its kustomization, or of the Flux or Argo CD object that asks for it.
    pub name: String,
    pub reach: Reach,
}

pub fn builds(boundary: &Boundary) -> Vec<Build> {
    let mut builds = Vec::new();
    for file in folder::find(boundary.root(), &folder::KUSTOMIZATIONS) {
        let overlay = Overlay::of(file.parent().unwrap_or(&file));
        builds.push(Build { name: folder::shown_link(&file), reach: overlay.reach(boundary) });
    }
    let checkout = Checkout::at(boundary.clone(), Layout::default(), None);
    let inventory = Inventory::default();
    for (file, object) in checkout.written() {
        if matches!(Controller::of(object), None | Some(Controller::HelmRelease)) {
            continue;
        }
        let namespace = text(&object["metadata"]["namespace"]);
        let view = ClusterView { checkout: &checkout, inventory: &inventory, namespace };
        for unit in declared::leaf_units(object, file, ".", view) {
            if let Recipe::Overlay(overlay, _) = unit.recipe {
                builds.push(Build { name: folder::shown(file), reach: overlay.reach(boundary) });
            }
        }
    }
    builds
}
