//! A pod's NetworkPolicies block a port that the render itself calls.

use foldhash::HashSet;
use serde_json::json;

use crate::facts::names::is_identity_label;
use crate::facts::{Pod, Witness};
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Port, Selector};
use crate::links::{Graph, Link};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    if graph.all(Kind::NetworkPolicy).is_empty() {
        return Vec::new();
    }
    let (mut findings, mut seen) = (Vec::new(), HashSet::default());
    for link in graph.links().iter().filter(|link| is_a_call(link)) {
        // A scrape that names no port tries them all.
        for call in link.ports.iter().filter(|port| port.wanted.is_some()) {
            let reached = call.reached.iter().filter(|port| port.protocol == "TCP");
            for (pod, number) in reached.flat_map(|port| port.backends()) {
                if seen.insert((pod.owner.id, number)) {
                    findings.extend(blocked(graph, pod, number, call.field));
                }
            }
        }
    }
    findings
}

fn is_a_call(link: &Link<'_>) -> bool {
    (link.row.speaks.is_some() || link.address().is_some()) && link.from().kind != Kind::Service
}

/// Whether the link is a policy's choice of the pods whose incoming traffic it limits.
fn guards_ingress(link: &Link<'_>) -> bool {
    if link.from().kind != Kind::NetworkPolicy || link.at != link.from().root() {
        return false;
    }
    let types = link.from().spec().get("policyTypes");
    types.items().next().is_none() || types.strings().any(|name| name == "Ingress")
}

fn admits<'a>(pod: &Pod<'a>, rule: Field<'a>, number: u16) -> bool {
    let ports = rule.get("ports");
    ports.items().next().is_none() || ports.items().any(|entry| covers(pod, entry, number))
}

fn covers<'a>(pod: &Pod<'a>, entry: Field<'a>, number: u16) -> bool {
    if entry.get("protocol").str().unwrap_or("TCP") != "TCP" {
        return false;
    }
    match entry.get("port").port() {
        Some(Port::Number(first)) => {
            (first..=entry.get("endPort").port_number().unwrap_or(first)).contains(&number)
        }
        Some(name) => pod.resolve(name).map_or(!pod.ports_are_known(), |resolved| resolved == number),
        None => true,
    }
}

fn blocked<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, number: u16, caller: Field<'a>) -> Option<Finding> {
    if pod.spec.get("hostNetwork").is_true() {
        return None;
    }
    let mut rules = Vec::new();
    for policy in graph.links_to(pod.owner).filter(|link| guards_ingress(link)) {
        // Another project's policy may admit anything, and a port that dangles is mended first.
        let dangles = !policy.ports.is_empty() && policy.ports.iter().all(|port| port.state.dangles());
        if policy.row.port.is_none() || dangles {
            return None;
        }
        for rule in policy.from().spec().get("ingress").items() {
            if admits(pod, rule, number) {
                return None;
            }
            rules.push(rule);
        }
    }
    // A policy with no rules is a baseline, which others are meant to open.
    let first = rules.iter().find(|rule| !rule.object.is_context)?;
    let is_annotation = caller.place().pointer.ends_with("prometheus.io~1port");
    let calls =
        if is_annotation { "Prometheus scrapes".to_owned() } else { format!("{} calls", caller.object) };
    let message = format!("no policy admits port {number} of {}, which {calls}", pod.owner);
    let finding = Finding::warning(first.get("ports"), message)
        .based_on(Strength::Chain)
        .because([Witness::new(caller, "this calls the port")]);
    let [rule] = rules[..] else {
        return Some(finding.help("add the port to the rule that admits its callers"));
    };
    let name = pod.declared(Port::Number(number)).and_then(|declared| declared.name);
    let port = name.map_or(Port::Number(number), Port::Name);
    let edits = rule.append("ports", vec![json!({"port": port.json(), "protocol": "TCP"})]);
    let change = Change::new(format!("the rule now admits port {port} too"), edits);
    Some(finding.proposing(change.offer("it opens the port to all that the rule admits")))
}

/// A scraped port is admitted, but not from Prometheus.
pub fn check_scrapers<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    if graph.all(Kind::NetworkPolicy).is_empty() {
        return Vec::new();
    }
    let (mut findings, mut seen) = (Vec::new(), HashSet::default());
    for endpoint in graph.endpoints().filter(|endpoint| endpoint.at.get("port").exists()) {
        for (pod, number) in endpoint.scraped.iter().flat_map(|port| port.backends()) {
            if seen.insert((pod.owner.id, number)) {
                findings.extend(closed_to_prometheus(graph, pod, number, endpoint.at));
            }
        }
    }
    findings
}

fn closed_to_prometheus<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    number: u16,
    endpoint: Field<'a>,
) -> Option<Finding> {
    let mut peers = Vec::new();
    for policy in graph.links_to(pod.owner).filter(|link| guards_ingress(link)) {
        policy.row.port.as_ref()?;
        for rule in policy.from().spec().get("ingress").items().filter(|rule| admits(pod, *rule, number)) {
            rule.get("from").items().next()?;
            peers.extend(rule.get("from").items());
        }
    }
    let selecting = graph.links_to(endpoint.object).filter(|link| link.from().kind == Kind::Prometheus);
    let scrapers: Vec<&Pod<'a>> = selecting.filter_map(|link| graph.pod_of(link.from())).collect();
    if pod.spec.get("hostNetwork").is_true()
        || peers.iter().any(|peer| may_be_a_scraper(*peer, pod, &scrapers))
    {
        return None;
    }
    let peer = peers.iter().find(|peer| !peer.object.is_context)?;
    let message = format!(
        "port {number} of {} is scraped, but is open only to pods that are not Prometheus's",
        pod.owner
    );
    let finding = Finding::warning(*peer, message)
        .because([Witness::new(endpoint.get("port"), "this scrapes the port")]);
    Some(finding.help("admit Prometheus's pods to that port"))
}

/// With no Prometheus in sight, only a peer that names the scraped application itself is ruled out.
fn may_be_a_scraper<'a>(peer: Field<'a>, scraped: &Pod<'a>, scrapers: &[&Pod<'a>]) -> bool {
    let Some(selector) = peer.get("podSelector").present().map(Selector::of) else { return true };
    if !scrapers.is_empty() {
        return scrapers.iter().any(|scraper| selector.matches(&scraper.labels));
    }
    if scraped.owner.kind == Kind::Prometheus && selector.matches(&scraped.labels) {
        return true;
    }
    let mut wanted = selector.labels.pairs.iter();
    !wanted.any(|(key, value)| is_identity_label(key) && scraped.labels.get(key) == Some(value))
}
