//! The labels of generated pods whose values differ from pod to pod, or are the operator's to choose.

/// An operator's own, followed by those that a StatefulSet, Deployment or DaemonSet adds.
macro_rules! with_controllers {
    ($($key:expr),*) => {
        &[
            $($key,)*
            "statefulset.kubernetes.io/pod-name",
            "apps.kubernetes.io/pod-index",
            "controller-revision-hash",
            "pod-template-hash",
        ]
    };
}

const VERSION: &str = "app.kubernetes.io/version";
pub const INSTANCE: &str = "app.kubernetes.io/instance";

pub const PROMETHEUS: &[&str] =
    with_controllers![VERSION, "operator.prometheus.io/shard", "operator.prometheus.io/mode"];
pub const ALERTMANAGER: &[&str] = with_controllers![VERSION];
pub const VICTORIAMETRICS: &[&str] = with_controllers!["shard-num"];
/// Vault labels its own pod, where `serviceRegistrationEnabled` lets it.
pub const VAULT: &[&str] = with_controllers!["vault-active"];
pub const COLLECTOR: &[&str] = with_controllers![VERSION];
/// Its instance label holds the namespace.
pub const COLLECTOR_IN_UNKNOWN_NAMESPACE: &[&str] = with_controllers![VERSION, INSTANCE];
