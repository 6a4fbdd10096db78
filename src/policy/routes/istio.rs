//! Istio's subsets that have no pods, and a Gateway's hosts and ports.

use wildmatch::WildMatch;

use crate::facts::{Target, Witness};
use crate::finding::Finding;
use crate::kube::{Object, is_filled_in_later, may_be_same};
use crate::links::{Graph, Link, State};

const GROUP: &str = "networking.istio.io";

fn links<'a>(graph: &'a Graph<'a>, kind: &'static str) -> impl Iterator<Item = &'a Link<'a>> {
    graph.links().iter().filter(move |link| link.from().kind_name == kind && link.from().group() == GROUP)
}

/// A canary's pods may be another release's, so an empty subset shows only with everything in sight.
pub fn check_subsets<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    if !graph.context.is_complete {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for subset in links(graph, "DestinationRule").filter(|link| link.state == State::Unmatched) {
        let mut of_the_rule = graph.links_from(subset.from()).iter();
        if let Some(service) = of_the_rule.find_map(|link| link.target()?.service()) {
            let message = format!("the subset has none of the pods of {}", service.object);
            let help = "give the subset labels that some of those pods have, or drop it";
            findings.push(Finding::warning(subset.at, message).help(help));
        }
    }
    findings
}

/// A server's port is reached through a Service of the gateway's pods.
pub fn check_ports<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for link in links(graph, "Gateway") {
        for port in link.ports.iter().filter(|port| port.state == State::Unmatched) {
            let Some(wanted) = port.wanted else { continue };
            let pods = link.targets.iter().filter_map(|target| target.pod());
            let service = pods.flat_map(|pod| graph.services_of(pod)).next();
            let witness =
                service.map(|service| Witness::new(service.object.name_field(), "this selects those pods"));
            let message = format!("no Service of the gateway's pods has the port {wanted}");
            let help = "add the port to the gateway's Service, or use one that it has";
            findings.push(Finding::warning(port.field, message).because(witness).help(help));
        }
    }
    findings
}

pub fn check_hosts<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    links(graph, "VirtualService").filter_map(|link| unserved_hosts(graph, link)).collect()
}

fn unserved_hosts<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> Option<Finding> {
    let gateway = link.target().map(Target::object).filter(|target| target.group() == GROUP)?;
    let (servers, hosts) = (gateway.spec().get("servers"), link.from().spec().get("hosts").present()?);
    for entry in servers.items().flat_map(|server| server.get("hosts").strings()) {
        if hosts.strings().any(|host| serves(graph, gateway, entry, link.from(), host)) {
            return None;
        }
    }
    let finding = Finding::warning(hosts, format!("{gateway} serves none of the VirtualService's hosts"));
    let help = "add the host to a server of the Gateway, or name another Gateway";
    Some(finding.because([Witness::new(servers, "these are its hosts")]).help(help))
}

/// Whether an entry of a Gateway's `hosts`, such as `shop/*.example.com`, may admit a route's host.
fn serves<'a>(
    graph: &Graph<'a>,
    gateway: &Object<'a>,
    entry: &'a str,
    route: &Object<'a>,
    host: &str,
) -> bool {
    if is_filled_in_later(entry) || is_filled_in_later(host) {
        return true;
    }
    let (namespace, served) = entry.split_once('/').unwrap_or(("*", entry));
    let admitted = match namespace {
        "." => graph.namespace(gateway),
        "*" => None,
        named => Some(named),
    };
    may_be_same(admitted, graph.namespace(route))
        && (WildMatch::new(served).matches(host) || WildMatch::new(host).matches(served))
}
