//! The policies for the way that traffic takes: routes, Services and NetworkPolicies.

pub mod gateway;
pub mod istio;
pub mod left_behind;
pub mod network_policy;
pub mod pod_address;
pub mod scheme;
pub mod service_address;
pub mod service_selector;
pub mod service_target_port;
pub mod tls;
