//! What a controller deletes. Read in the API types of Flux and Argo CD.

use serde_json::Value;

use crate::renderers::manifests::{items, text};

pub const ARGO_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

/// When the objects of a release are deleted from the cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pruning {
    /// An object that is no longer rendered is deleted.
    pub prunes: bool,
    /// Its objects are deleted with it.
    pub cascades: bool,
}

impl Pruning {
    /// As with Helm.
    pub const ALWAYS: Self = Self { prunes: true, cascades: true };

    pub fn of(object: &Value) -> Self {
        let (spec, policy) = (&object["spec"], &object["spec"]["syncPolicy"]);
        match text(&object["kind"]) {
            Some("Kustomization") => {
                let prunes = spec["prune"] == true;
                let cascades = match text(&spec["deletionPolicy"]) {
                    None | Some("MirrorPrune") => prunes,
                    Some(policy) => policy != "Orphan",
                };
                Self { prunes, cascades }
            }
            Some("Application") => {
                let mut finalizers = items(&object["metadata"]["finalizers"]).filter_map(text);
                Self {
                    prunes: policy["automated"]["prune"] == true && policy["automated"]["enabled"] != false,
                    cascades: finalizers.any(|finalizer| finalizer.starts_with(ARGO_FINALIZER)),
                }
            }
            Some("ApplicationSet") => {
                let keeps =
                    matches!(text(&policy["applicationsSync"]), Some("create-only" | "create-update"));
                Self { prunes: !keeps, cascades: true }
            }
            _ => Self::ALWAYS,
        }
    }
}
