//! An `issuerRef` that no issuer could match. One that merely names none is a dangling link.

use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Kind, Object};
use crate::links::Graph;

const GROUP: &str = "cert-manager.io";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    graph.all(Kind::Certificate).iter().filter_map(|certificate| check_certificate(certificate)).collect()
}

fn check_certificate<'a>(certificate: &'a Object<'a>) -> Option<Finding> {
    let reference = certificate.spec().get("issuerRef");
    let (group, kind) = (reference.get("group"), reference.get("kind"));
    match group.str() {
        None | Some(GROUP) => {}
        Some(written) if written.starts_with("cert-manager.io/") || written == "certmanager.k8s.io" => {
            let message =
                format!("no issuer has the API group {}, so the Certificate is never issued", group.json());
            let change = Change::replacing("the issuer's group", group, GROUP);
            return Some(
                Finding::error(group, message)
                    .proposing(change.propose(Proof::Contradiction, Strength::Misplaced)),
            );
        }
        // An external issuer has rules of its own.
        Some(_) => return None,
    }
    for meant in ["Issuer", "ClusterIssuer"] {
        if kind.str().is_some_and(|written| written != meant && written.eq_ignore_ascii_case(meant)) {
            let message = format!("cert-manager knows no issuer of the kind {}", kind.json());
            let change = Change::replacing("the issuer's kind", kind, meant);
            return Some(
                Finding::error(kind, message)
                    .proposing(change.propose(Proof::Contradiction, Strength::Misplaced)),
            );
        }
    }
    if reference.get("name").str().is_some() {
        return None;
    }
    let finding = Finding::error(reference, "issuerRef has no name, so the Certificate is rejected");
    Some(finding.help("set the chart's issuer value"))
}
