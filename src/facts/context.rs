//! What the user knows and the render cannot show.

use std::collections::BTreeMap;
use std::rc::Rc;

use semver::Version;

use super::product::Product;
use crate::kube::{Kinds, Object, Render};

/// The flags and files that describe the cluster around a render.
#[derive(Debug, Clone, Default)]
pub struct Context {
    pub namespace: Option<String>,
    /// What is installed in the cluster, and its version if stated.
    pub assumptions: BTreeMap<String, Option<Version>>,
    pub products: Rc<Vec<Product>>,
    /// Other releases, or a dump of the cluster.
    pub others: Rc<Render>,
    /// The render that is installed. It has no objects on a first install.
    pub previous: Option<Rc<Render>>,
    /// The input and `others` are all that there is.
    pub is_complete: bool,
    /// The input is what a post-renderer gets, and Helm 3 keeps its hooks out of that.
    pub may_lack_hooks: bool,
}

impl Context {
    pub fn previous_objects<'a>(&'a self, kinds: &'a Kinds) -> Vec<Object<'a>> {
        let mut objects = self.previous.as_ref().map(|previous| previous.objects(kinds)).unwrap_or_default();
        for object in &mut objects {
            object.is_previous = true;
        }
        objects
    }

    /// Those of the render, then the others.
    pub fn objects<'a>(&'a self, render: &'a Render, kinds: &'a Kinds) -> Vec<Object<'a>> {
        render.objects_with(&self.others, kinds, self.namespace.as_deref())
    }
}
