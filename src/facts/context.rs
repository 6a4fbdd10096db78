//! What the user knows and the render cannot show.

use std::collections::BTreeMap;
use std::rc::Rc;

use semver::Version;

use super::product::Product;
use crate::kube::{Identity, Kinds, Object, Render};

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
    /// What `others` were, beside that.
    pub previous_others: Rc<Render>,
    pub gitops: GitOps,
    /// The input and `others` are all that there is.
    pub is_complete: bool,
    /// The input is what a post-renderer gets, and Helm 3 keeps its hooks out of that.
    pub may_lack_hooks: bool,
}

/// What `--render` knows of how a render gets into its cluster.
#[derive(Debug, Clone, Default)]
pub struct GitOps {
    /// The HelmRelease, Kustomization or Application, then the one that deploys that, and so on.
    pub deployers: Vec<Identity>,
    /// Every release of the cluster was rendered.
    pub all_are_rendered: bool,
    /// The cluster was followed from its root, so it has no release or source that is out of sight.
    pub all_are_declared: bool,
}

impl Context {
    pub fn previous_objects<'a>(&'a self, kinds: &'a Kinds) -> Vec<Object<'a>> {
        let Some(previous) = &self.previous else { return Vec::new() };
        let mut objects = previous.objects_with(&self.previous_others, kinds, self.namespace.as_deref());
        for object in &mut objects {
            object.is_previous = true;
        }
        objects
    }

    /// Whether it deploys other objects, and those are in sight.
    pub fn has_rendered(&self, object: &Object<'_>) -> bool {
        self.gitops.all_are_rendered && object.row.is_some_and(|row| row.deploys)
    }

    /// Those of the render, then the others.
    pub fn objects<'a>(&'a self, render: &'a Render, kinds: &'a Kinds) -> Vec<Object<'a>> {
        let mut objects = render.objects_with(&self.others, kinds, self.namespace.as_deref());
        if let Some(deployer) = self.gitops.deployers.first() {
            for object in &mut objects[..render.object_count()] {
                object.deployer = Some(deployer);
            }
        }
        objects
    }
}
