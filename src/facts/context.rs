//! What the user knows and the render cannot show.

use std::collections::BTreeMap;
use std::rc::Rc;

use semver::Version;

use super::product::Product;
use crate::kube::{Kinds, Object, Render};

#[derive(Debug, Clone, Default)]
pub struct Context {
    pub namespace: Option<String>,
    /// What is installed in the cluster, and its version if stated.
    pub assumptions: BTreeMap<String, Option<Version>>,
    pub products: Rc<Vec<Product>>,
    /// Other releases, or a dump of the cluster.
    pub others: Rc<Render>,
    /// The input and `others` are all that there is.
    pub is_complete: bool,
}

impl Context {
    /// Those of the render, then the others.
    pub fn objects<'a>(&'a self, render: &'a Render, kinds: &'a Kinds) -> Vec<Object<'a>> {
        render.objects_with(&self.others, kinds, self.namespace.as_deref())
    }
}
