//! What kinds of object there are. They are an open set: rows give each its group, scope and traits.

use foldhash::HashMap;
use serde::Deserialize;

use crate::yaml::one_or_many;

/// What a kind is to us, by API group too: a Knative Service is no Service.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// It has a pod template.
    Workload,
    Service,
    Endpoints,
    ConfigMap,
    Secret,
    ServiceAccount,
    Role,
    Binding,
    Ingress,
    Monitor,
    Certificate,
    Issuer,
    Definition,
    ApiService,
    Prometheus,
    Alertmanager,
    Vault,
    VictoriaMetrics,
    Collector,
    NetworkPolicy,
    Budget,
    Grant,
    /// A custom resource with no row, which an operator may turn into anything.
    #[serde(skip)]
    Custom,
    #[default]
    Other,
}

impl Kind {
    /// Whether we know the pods that it stands for.
    pub fn has_pods(self) -> bool {
        matches!(
            self,
            Self::Workload
                | Self::Prometheus
                | Self::Alertmanager
                | Self::Vault
                | Self::VictoriaMetrics
                | Self::Collector
        )
    }
}

/// Whether the objects of a kind live in a namespace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    #[default]
    Namespace,
    Cluster,
}

/// What a row of the policies says of one or more kinds.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct KindRow {
    #[serde(deserialize_with = "one_or_many")]
    pub group: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub kind: Vec<String>,
    #[serde(default)]
    pub is: Kind,
    #[serde(default)]
    pub scope: Scope,
    /// The keys that lead to a workload's pod template. Without this, `spec` and `template`.
    pub pod_template: Option<Vec<String>>,
    /// JSON Pointers of the fields that cannot change once the object exists.
    #[serde(default)]
    pub immutable: Vec<String>,
    /// A controller renders further objects from it.
    #[serde(default)]
    pub deploys: bool,
}

/// Every kind that a row describes.
#[derive(Debug, Default)]
pub struct Kinds {
    rows: Vec<KindRow>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Kinds {
    /// Of two rows for one kind, the later counts.
    pub fn extend(&mut self, rows: Vec<KindRow>) {
        for row in rows {
            for kind in &row.kind {
                self.by_name.entry(kind.clone()).or_default().push(self.rows.len());
            }
            self.rows.push(row);
        }
    }

    /// Whether a kind's bare name means the kind of this group: `Service` does not mean Knative's.
    pub fn is_meant_by(&self, kind: &str, group: &str) -> bool {
        self.row(None, kind).is_none_or(|known| known.group.iter().any(|listed| listed == group))
    }

    /// With no group, the first kind of that name.
    pub fn row(&self, group: Option<&str>, kind: &str) -> Option<&KindRow> {
        let mut rows = self.by_name.get(kind)?.iter().map(|&index| &self.rows[index]);
        match group {
            Some(group) => rows.rfind(|row| row.group.iter().any(|listed| listed == group)),
            None => rows.next(),
        }
    }
}

/// A kind as a Role or a webhook's rule names it, by the usual plural.
pub fn resource_of(kind: &str) -> String {
    let kind = kind.to_ascii_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if kind == "endpoints" => kind,
        _ if kind.ends_with(['s', 'x']) => format!("{kind}es"),
        _ => format!("{kind}s"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_resource_is_the_plural_of_its_kind() {
        let resources =
            ["Secret", "Ingress", "NetworkPolicy", "Gateway", "Endpoints"].map(super::resource_of);
        assert_eq!(resources, ["secrets", "ingresses", "networkpolicies", "gateways", "endpoints"]);
    }
}
