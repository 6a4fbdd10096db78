//! The readers of Flux's and Argo CD's objects, for the fuzzer. No program is run.

use super::checkout::Checkout;
use super::declared;
use super::flux::substitute::Variables;
use super::inventory::{ClusterView, Inventory};
use super::layout::Layout;
use crate::kube::Render;
use crate::system::boundary::Boundary;

/// `render` holds the objects of the checkout's files.
pub fn read(boundary: &Boundary, render: &Render) {
    let checkout = Checkout::at(boundary.clone(), Layout::default(), None);
    let mut inventory = Inventory::default();
    inventory.add(render, Some("apps"));
    let view = ClusterView { checkout: &checkout, inventory: &inventory, namespace: Some("apps") };
    let variables =
        Variables { known: [("PORT".to_owned(), "80".to_owned())].into(), ..Variables::default() };
    for (file, object) in checkout.written() {
        let mut object = object.clone();
        variables.apply(std::iter::once(&mut object));
        declared::leaf_units(&object, file, ".", view);
    }
}
