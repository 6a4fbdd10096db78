//! An Ingress lists a host under `tls` that none of its rules has, while a rule's host has no certificate.

use crate::facts::Witness;
use crate::facts::names::covers;
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Object, is_filled_in_later};
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    graph.all(Kind::Ingress).iter().filter_map(|ingress| check_ingress(ingress)).collect()
}

/// A host that is not written stands for any.
fn may_be_one_host(one: Field<'_>, other: Field<'_>) -> bool {
    let (Some(one), Some(other)) = (one.str(), other.str()) else { return true };
    if is_filled_in_later(one) || is_filled_in_later(other) {
        return true;
    }
    one == other || covers([one], other) || covers([other], one)
}

/// Those of `hosts` that match none of `others`.
fn unmatched<'a>(hosts: &[Field<'a>], others: &[Field<'a>]) -> Vec<Field<'a>> {
    let mut left = hosts.to_vec();
    left.retain(|host| !others.iter().any(|other| may_be_one_host(*host, *other)));
    left
}

fn check_ingress<'a>(ingress: &'a Object<'a>) -> Option<Finding> {
    let secured =
        Vec::from_iter(ingress.spec().get("tls").items().flat_map(|entry| entry.get("hosts").items()));
    let routed = Vec::from_iter(ingress.spec().get("rules").items().map(|rule| rule.get("host")));
    let (unrouted, unsecured) = (unmatched(&secured, &routed), unmatched(&routed, &secured));
    let (host, meant) = (*unrouted.first()?, *unsecured.first()?);
    let finding = Finding::warning(host, format!("the TLS host {} is in no rule", host.json()))
        .because([Witness::new(meant, "this host gets the controller's default certificate")]);
    if unrouted.len() > 1 || unsecured.iter().any(|other| other.json() != meant.json()) {
        return Some(finding.help("several hosts fit equally well, so choose one yourself"));
    }
    let change = Change::replacing("the TLS host", host, meant.json().to_json());
    Some(
        finding
            .based_on(Strength::Sole)
            .proposing(change.offer("the certificate may not be valid for that host")),
    )
}
