//! The built-in policies, each joined with its description in `policies/`.

use anyhow::{Context, Result};

use super::definition::{Check, Policy, Rule};
use super::{certificates, gitops, pods, probes, routes, scrapes, shape, upgrades, workloads};
use crate::yaml::Embedded;

/// These two are about a chart and not its render, so `chart/` finds their faults.
pub const TEMPLATE_ERROR: &str = "template-error";
pub const UNUSED_VALUE: &str = "unused-value";

/// Each with what it checks beside its dangling links. Of two repairs that touch the same place, the
/// earlier policy's lands first.
const CHECKS: &[(&str, &[Check])] = &[
    ("removed-api", &[shape::removed_api::check]),
    ("value-type", &[shape::value_type::check]),
    ("misplaced-field", &[shape::misplaced_field::check]),
    (
        "duplicate-entry",
        &[upgrades::ownership::check, gitops::shared_object::check, shape::duplicate_entry::check],
    ),
    ("port-name", &[shape::port_name::check]),
    ("template-residue", &[shape::template_residue::check]),
    ("invalid-value", &[shape::invalid_value::check]),
    ("missing-field", &[shape::missing_field::check]),
    ("conflicting-field", &[shape::conflicting_field::check]),
    ("probe-port", &[probes::port::check, probes::exec::check_port]),
    ("probe-mtls", &[probes::mtls::check]),
    ("probe-scheme", &[probes::scheme::check, probes::exec::check_scheme]),
    ("probe-auth", &[probes::auth::check]),
    ("probe-path", &[probes::path::check]),
    ("service-target-port", &[routes::service_target_port::check, routes::left_behind::check_services]),
    ("service-selector", &[routes::service_selector::check]),
    ("service-address", &[routes::service_address::check, routes::pod_address::check]),
    ("route-backend", &[routes::gateway::check_backend_grants, routes::istio::check_subsets]),
    ("route-scheme", &[routes::scheme::check]),
    ("route-tls", &[routes::tls::check, routes::gateway::check_certificate_grants]),
    (
        "route-parent",
        &[routes::gateway::check_listeners, routes::istio::check_hosts, routes::istio::check_ports],
    ),
    ("monitor-port", &[routes::left_behind::check_monitors]),
    ("monitor-selector", &[scrapes::selector::check]),
    ("monitor-scheme", &[scrapes::scheme::check]),
    ("monitor-server-name", &[scrapes::server_name::check]),
    ("monitor-path", &[scrapes::path::check]),
    ("monitor-auth", &[scrapes::auth::check]),
    ("monitor-timeout", &[scrapes::timeout::check]),
    ("inject-ca", &[certificates::inject_ca::check]),
    ("certificate-dns-names", &[certificates::dns_names::check]),
    ("certificate-issuer", &[certificates::issuer::check]),
    ("certificate-secret", &[]),
    ("webhook-service", &[]),
    ("webhook-certificate", &[certificates::webhook::check]),
    ("webhook-replica-ca", &[certificates::replica_ca::check]),
    ("config-reference", &[pods::sub_path::check]),
    ("volume-reference", &[workloads::volume::check, workloads::volume::check_claims]),
    ("service-account", &[]),
    ("rbac-binding", &[]),
    ("statefulset-service", &[workloads::statefulset_service::check]),
    ("network-policy", &[routes::network_policy::check, routes::network_policy::check_scrapers]),
    ("scale-target", &[workloads::scale_target::check]),
    ("disruption-budget", &[workloads::disruption_budget::check]),
    ("workload-selector", &[workloads::selector::check]),
    ("pod-start", &[pods::start::check, pods::image::check, pods::late_variable::check]),
    ("service-link", &[pods::service_link::check]),
    ("rollout-deadlock", &[workloads::rollout::check]),
    ("install-order", &[workloads::install_order::check]),
    ("hook-order", &[workloads::hook_order::check]),
    ("immutable-field", &[upgrades::immutable_field::check]),
    (upgrades::loss::ID, &[upgrades::loss::check]),
    (upgrades::regenerated_secret::ID, &[upgrades::regenerated_secret::check]),
    ("gitops-reference", &[gitops::cycle::check]),
    (TEMPLATE_ERROR, &[]),
    (UNUSED_VALUE, &[]),
];

/// Each file's id, its mode as JSON, and all of it as JSON.
const FILES: &[(Option<&str>, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/policies.rs"));

pub fn built_in() -> Result<Vec<Policy>> {
    let mut policies = Vec::new();
    for &(id, checks) in CHECKS {
        let file = FILES.iter().find(|(file_id, ..)| *file_id == Some(id));
        let (_, mode, description) = file.with_context(|| format!("policies/{id}.yaml is missing"))?;
        policies.push(Policy {
            id: id.to_owned(),
            mode: serde_json::from_str(mode)?,
            description: Embedded::json(description),
            rule: Rule::BuiltIn(checks),
            follows_links: true,
        });
    }
    Ok(policies)
}
