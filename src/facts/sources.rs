//! The ConfigMap or Secret that a name stands for. Settings, mounts and links all read this one answer.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::kube::{Field, Index, Kind, Namespace, Object};

/// The answers so far, by kind, namespace and name.
pub type Resolved<'a> = RefCell<HashMap<(Kind, Namespace<'a>, &'a str), Option<&'a Object<'a>>>>;

/// The ConfigMaps and Secrets of a render. Links cannot hold these answers alone, because a link's
/// port depends on the settings that they give.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub(super) index: &'a Index<'a>,
    pub(super) resolved: &'a Resolved<'a>,
}

impl<'a> Sources<'a> {
    /// Also by the name that it had until Kustomize changed it.
    pub fn find(self, kind: Kind, namespace: Namespace<'a>, name: &'a str) -> Option<&'a Object<'a>> {
        let mut resolved = self.resolved.borrow_mut();
        *resolved
            .entry((kind, namespace, name))
            .or_insert_with(|| self.index.find_renamed(namespace, name, |object| object.kind == kind))
    }

    /// The one that a field of a pod names.
    pub(super) fn named_by(self, kind: Kind, name: Field<'a>) -> Option<&'a Object<'a>> {
        self.find(kind, self.index.namespace(name.object), name.str()?)
    }
}
