//! The fields that objects of every kind have, and the marks that Helm and Kustomize leave in them.

use super::field::Field;
use super::kinds::Kind;
use super::object::Object;

impl<'a> Object<'a> {
    pub fn root(&'a self) -> Field<'a> {
        Field::root(self)
    }

    pub fn spec(&'a self) -> Field<'a> {
        self.root().get("spec")
    }

    pub fn name_field(&'a self) -> Field<'a> {
        self.root().at(&["metadata", "name"])
    }

    pub fn labels(&'a self) -> Field<'a> {
        self.root().at(&["metadata", "labels"])
    }

    pub fn annotations(&'a self) -> Option<Field<'a>> {
        if self.is_annotated { Some(self.root().at(&["metadata", "annotations"])) } else { None }
    }

    pub fn annotation(&'a self, key: &str) -> Field<'a> {
        self.root().at(&["metadata", "annotations", key])
    }

    /// Only the API server gives an object a `uid`.
    pub fn is_from_a_dump(&self) -> bool {
        !self.value["metadata"]["uid"].is_null()
    }

    /// An annotation that is there.
    pub fn mark(&'a self, key: &str) -> Option<Field<'a>> {
        self.annotations()?.get(key).present()
    }

    pub fn is_hook(&'a self) -> bool {
        self.mark("helm.sh/hook").is_some()
    }

    /// Absent unless this is a workload.
    pub fn pod_template(&'a self) -> Option<Field<'a>> {
        if self.kind != Kind::Workload {
            return None;
        }
        let template = match &self.row?.pod_template {
            Some(keys) => keys.iter().fold(self.root(), |field, key| field.get(key)),
            None => self.spec().get("template"),
        };
        template.present()
    }

    /// The names that Kustomize has taken from this object, and has yet to fix references to.
    pub fn previous_names(&'a self) -> impl Iterator<Item = &'a str> {
        self.kustomize_list("internal.config.kubernetes.io/previousNames")
    }

    pub fn previous_namespaces(&'a self) -> impl Iterator<Item = &'a str> {
        self.kustomize_list("internal.config.kubernetes.io/previousNamespaces")
    }

    /// We run as a function or plugin, and Kustomize has yet to finish its build.
    pub fn is_in_kustomize_build(&'a self) -> bool {
        self.mark("kustomize.config.k8s.io/id").is_some()
    }

    /// Kustomize will still append a hash to the name.
    pub fn awaits_hash(&'a self) -> bool {
        self.annotation("internal.config.kubernetes.io/needsHashSuffix").str() == Some("enabled")
    }

    fn kustomize_list(&'a self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.mark(key).and_then(Field::str).into_iter().flat_map(|list| list.split(','))
    }
}
