//! An Ingress lists a host under `tls` that none of its rules has, while a rule's host has no certificate.

use crate::facts::Witness;
use crate::facts::names::{covers, is_substituted_later};
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Object};
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    graph.all(Kind::Ingress).iter().filter_map(|ingress| check_ingress(ingress)).collect()
}

fn check_ingress<'a>(ingress: &'a Object<'a>) -> Option<Finding> {
    let secured = ingress.spec().get("tls").items().flat_map(|entry| entry.get("hosts").items());
    let routed = ingress.spec().get("rules").items().map(|rule| rule.get("host"));
    let fits = |secured: Field<'a>, routed: Field<'a>| {
        secured.str().zip(routed.str()).is_none_or(|(one, other)| {
            one == other
                || covers([one], other)
                || covers([other], one)
                || is_substituted_later(one)
                || is_substituted_later(other)
        })
    };
    let idle: Vec<Field<'a>> =
        secured.clone().filter(|own| !routed.clone().any(|other| fits(*own, other))).collect();
    let bare: Vec<Field<'a>> = routed.filter(|own| !secured.clone().any(|other| fits(other, *own))).collect();
    let (host, meant) = (*idle.first()?, *bare.first()?);
    let finding = Finding::warning(host, format!("the TLS host {} is in no rule", host.json()))
        .because([Witness::new(meant, "this host gets the controller's default certificate")]);
    if idle.len() > 1 || bare.iter().any(|other| other.json() != meant.json()) {
        return Some(finding.help("several hosts fit equally well, so the choice is yours"));
    }
    let change = Change::replacing("the TLS host", host, meant.json().to_json());
    Some(
        finding
            .based_on(Strength::Sole)
            .repair(change.unsafe_as("the certificate may not be valid for that host")),
    )
}
