//! The pods that operators generate from custom resources, so that policies need not know
//! operators apart.

mod installed;
mod labels;
mod opentelemetry;
mod overrides;
pub mod prometheus;
pub mod vault;
mod victoriametrics;

pub use installed::Installed;

use super::pod::Pod;
use crate::kube::{Kind, Namespace, Object};

pub(super) fn generated_pod<'a>(
    installed: &Installed<'a>,
    resource: &'a Object<'a>,
    namespace: Namespace<'a>,
) -> Option<Pod<'a>> {
    match resource.kind {
        Kind::Prometheus | Kind::Alertmanager => Some(prometheus::pod(installed, resource)),
        Kind::Vault => Some(vault::pod(installed, resource)),
        Kind::VictoriaMetrics => Some(victoriametrics::pod(resource)),
        Kind::Collector => Some(opentelemetry::pod(resource, namespace)),
        _ => None,
    }
}
