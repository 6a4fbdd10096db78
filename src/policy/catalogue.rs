//! The built-in policies, each joined with its description in `policies/`.

use anyhow::{Context, Result};

use super::definition::{Check, Policy, Rule};
use crate::yaml::Embedded;

/// Each with what it checks beside its dangling links. Of two repairs that touch the same place, the
/// earlier policy's lands first.
const CHECKS: &[(&str, &[Check])] = &[
    ("removed-api", &[super::shape::removed_api::check]),
    ("value-type", &[super::shape::value_type::check]),
    ("misplaced-field", &[super::shape::misplaced_field::check]),
    ("duplicate-entry", &[super::shape::duplicate_entry::check]),
    ("port-name", &[super::shape::port_name::check]),
    ("template-residue", &[super::shape::template_residue::check]),
    ("probe-port", &[super::probe_port::check, super::exec_probe::check_port]),
    ("probe-mtls", &[super::probe_mtls::check]),
    ("probe-scheme", &[super::probe_scheme::check, super::exec_probe::check_scheme]),
    ("probe-auth", &[super::probe_auth::check]),
    ("service-target-port", &[super::service_target_port::check]),
    ("service-selector", &[super::service_selector::check]),
    ("service-address", &[super::service_address::check]),
    ("route-backend", &[super::gateway::check_backend_grants, super::istio::check_subsets]),
    ("route-scheme", &[super::route_scheme::check]),
    ("route-tls", &[super::route_tls::check, super::gateway::check_certificate_grants]),
    (
        "route-parent",
        &[super::gateway::check_listeners, super::istio::check_hosts, super::istio::check_ports],
    ),
    ("monitor-port", &[]),
    ("monitor-selector", &[super::monitor_selector::check]),
    ("monitor-scheme", &[super::monitor_scheme::check]),
    ("monitor-server-name", &[super::monitor_server_name::check]),
    ("inject-ca", &[super::inject_ca::check]),
    ("certificate-dns-names", &[super::certificate_dns_names::check]),
    ("certificate-issuer", &[super::certificate_issuer::check]),
    ("certificate-secret", &[]),
    ("webhook-service", &[]),
    ("webhook-certificate", &[super::webhook_certificate::check]),
    ("webhook-replica-ca", &[super::webhook_replica_ca::check]),
    ("config-reference", &[]),
    ("volume-reference", &[super::volume_reference::check]),
    ("service-account", &[]),
    ("rbac-binding", &[]),
    ("statefulset-service", &[super::statefulset_service::check]),
    ("network-policy", &[super::network_policy::check]),
    ("scale-target", &[super::scale_target::check]),
    ("disruption-budget", &[super::disruption_budget::check]),
    ("workload-selector", &[super::workload_selector::check]),
    ("hook-order", &[super::hook_order::check]),
];

pub fn built_in() -> Result<Vec<Policy>> {
    /// Each file's id, its mode as JSON, and all of it as JSON.
    const FILES: &[(Option<&str>, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/policies.rs"));
    let policy = |&(id, checks): &(&str, &'static [Check])| {
        let file = FILES.iter().find(|(own, ..)| *own == Some(id));
        let (_, mode, description) = file.with_context(|| format!("policies/{id}.yaml is missing"))?;
        Ok(Policy {
            id: id.to_owned(),
            mode: serde_json::from_str(mode)?,
            description: Embedded::json(description),
            rule: Rule::BuiltIn(checks),
            follows_links: true,
        })
    };
    CHECKS.iter().map(policy).collect()
}
