//! A Certificate lacks the name by which the API server calls its Service.

use std::collections::BTreeMap;

use serde_json::Value;

use super::called_names::lacked_name;
use crate::facts::Witness;
use crate::facts::names::covers;
use crate::finding::{Change, Finding, NEEDS_NAMESPACE, Proof, Proposal};
use crate::infer::Strength;
use crate::kube::{Kind, Object, ObjectId};
use crate::links::{Authority, Call, Graph};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    // One finding for each name that a Certificate lacks, however many webhooks call it.
    let mut lacking: BTreeMap<(ObjectId, String), (&'a Object<'a>, Call<'a>)> = BTreeMap::new();
    let mut calls: Vec<Call<'a>> = graph.calls().collect();
    calls.dedup_by_key(|call| (call.caller.id, call.destination()));
    for call in calls {
        if let Some((certificate, host)) = lacked_name(graph, call) {
            lacking.entry((certificate.id, host)).or_insert((certificate, call));
        }
    }
    let mut findings = Vec::new();
    for ((_, host), (certificate, call)) in lacking {
        let message = format!(
            "the Certificate lacks the name \"{host}\", by which the API server calls the Service that serves it"
        );
        let finding = Finding::error(certificate.spec().get("dnsNames"), message)
            .because([Witness::new(call.reference(), "this is the call")]);
        // Unless the Service's namespace is known, the call's may be the stale one.
        if call.service.is_some_and(|service| graph.namespace(service.object).is_some()) {
            findings.push(finding.or_help(mend(graph, certificate, &host)));
        } else {
            findings.push(finding.help(NEEDS_NAMESPACE));
        }
    }
    findings
}

/// Names are only ever added: a stale one may still be in use, and does no harm.
fn mend<'a>(graph: &'a Graph<'a>, certificate: &'a Object<'a>, host: &str) -> Result<Proposal, String> {
    let listed: Vec<&str> = certificate.spec().get("dnsNames").strings().collect();
    let authority = graph.authority(certificate);
    if authority == Authority::Public {
        return Err(
            "an ACME issuer signs no cluster names; give the webhook a Certificate from a private issuer"
                .to_owned(),
        );
    }
    let mut added: Vec<String> = Vec::new();
    for name in listed.iter().filter_map(|name| as_it_would_read_now(graph, certificate, name, host)) {
        if !listed.contains(&name.as_str()) && !added.contains(&name) {
            added.push(name);
        }
    }
    if !covers(&added, host) {
        added.insert(0, host.to_owned());
    }
    let summary = format!("the Certificate now covers {}", added.join(", "));
    let edits = certificate.spec().append("dnsNames", added.into_iter().map(Value::from).collect());
    let mut change = Change::new(summary, edits);
    if authority == Authority::Unknown
        && !listed.is_empty()
        && listed.iter().all(|name| is_public(graph, name))
    {
        change = change.risking("its names are all public, so its issuer may refuse a cluster name");
    }
    Ok(change.propose(Proof::Contradiction, Strength::Chain))
}

fn is_public<'a>(graph: &'a Graph<'a>, name: &'a str) -> bool {
    let Some((first, rest)) = name.split_once('.') else { return false };
    let is_a_service = !rest.contains('.') && graph.find(Kind::Service, None, first).is_some();
    !is_a_service && !name.contains(".svc") && !name.ends_with(".local")
}

/// A listed name such as `pod.service.old.svc`, in the namespace of `host` and under the Service's present name.
fn as_it_would_read_now<'a>(
    graph: &'a Graph<'a>,
    certificate: &'a Object<'a>,
    name: &'a str,
    host: &str,
) -> Option<String> {
    let namespace = host.split('.').nth(1).unwrap_or_default();
    let (front, zone) = name.split_once(".svc")?;
    if !zone.is_empty() && !zone.starts_with('.') {
        return None;
    }
    let (labels, _old_namespace) = front.rsplit_once('.')?;
    let (pod, service) = labels.split_at(labels.rfind('.').map_or(0, |dot| dot + 1));
    let service = match graph
        .find_renamed(graph.namespace(certificate), service, |object| object.kind == Kind::Service)
    {
        Some(found) => found.name,
        None if service == "*" => service,
        None => return None,
    };
    Some(format!("{pod}{service}.{namespace}.svc{zone}"))
}
