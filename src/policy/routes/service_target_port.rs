//! An operator's Service gets one port twice. A `targetPort` that its pods lack is a dangling link.

use crate::facts::operator::vault;
use crate::finding::{Change, Finding};
use crate::kube::Kind;
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for resource in graph.all(Kind::Vault) {
        for (name, at, (added, number)) in vault::port_collisions(resource) {
            let message = format!(
                "the operator adds its own port \"{added}\" ({number}) to the Service, so with \"{name}\" the Service is rejected"
            );
            let summary =
                format!("the servicePorts entry \"{name}\" is gone, as the operator adds that port itself");
            let risk = format!("whatever calls the port \"{name}\" must call \"{added}\" instead");
            findings
                .push(Finding::error(at, message).proposing(Change::new(summary, at.remove()).offer(&risk)));
        }
    }
    findings
}
