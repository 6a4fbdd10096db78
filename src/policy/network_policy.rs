//! A pod's NetworkPolicies block a port that the render itself calls.

use foldhash::HashSet;
use serde_json::json;

use crate::facts::{Pod, Witness};
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Port};
use crate::links::{Graph, Link};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    if graph.all(Kind::NetworkPolicy).is_empty() {
        return Vec::new();
    }
    let is_call = |link: &&Link<'a>| link.row.speaks.is_some() || link.address().is_some();
    // A scrape that names no port tries them all.
    let calls = graph
        .links()
        .iter()
        .filter(is_call)
        .flat_map(|link| &link.ports)
        .filter(|port| port.wanted.is_some());
    let (mut findings, mut seen) = (Vec::new(), HashSet::default());
    for call in calls.filter(|call| call.at.object.kind != Kind::Service) {
        for (pod, number) in
            call.reached.iter().filter(|port| port.protocol == "TCP").flat_map(|port| port.backends())
        {
            if seen.insert((pod.owner.id, number)) {
                findings.extend(blocked(graph, pod, number, call.field));
            }
        }
    }
    findings
}

fn admits<'a>(pod: &Pod<'a>, rule: Field<'a>, number: u16) -> bool {
    let covers = |entry: Field<'a>| {
        let last = entry.get("endPort").port_number();
        entry.get("protocol").str().unwrap_or("TCP") == "TCP"
            && match entry.get("port").port() {
                Some(Port::Number(first)) => (first..=last.unwrap_or(first)).contains(&number),
                Some(name) => pod.resolve(name).map_or(!pod.ports_are_known(), |own| own == number),
                None => true,
            }
    };
    rule.get("ports").items().next().is_none() || rule.get("ports").items().any(covers)
}

fn blocked<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>, number: u16, caller: Field<'a>) -> Option<Finding> {
    let guards = |link: &&Link<'a>| {
        let types = link.from().spec().get("policyTypes");
        link.from().kind == Kind::NetworkPolicy
            && link.at == link.from().root()
            && (types.items().next().is_none() || types.strings().any(|own| own == "Ingress"))
    };
    let policies: Vec<&Link<'a>> = graph.links_to(pod.owner).filter(guards).collect();
    // Another project's policy may admit anything.
    policies.iter().all(|link| link.row.port.is_some()).then_some(())?;
    let rules: Vec<Field<'a>> =
        policies.iter().flat_map(|link| link.from().spec().get("ingress").items()).collect();
    // A policy with no rules is a baseline, which others are meant to open. A port that dangles is mended first.
    let dangles =
        |link: &&Link<'a>| link.ports.iter().all(|port| port.state.dangles()) && !link.ports.is_empty();
    let first = *rules.iter().find(|rule| !rule.object.is_context)?;
    if rules.iter().any(|rule| admits(pod, *rule, number))
        || policies.iter().any(dangles)
        || pod.spec.get("hostNetwork").is_true()
    {
        return None;
    }
    let message = format!("no policy admits port {number} of {}, which {} calls", pod.owner, caller.object);
    let finding = Finding::warning(first.get("ports"), message)
        .based_on(Strength::Chain)
        .because([Witness::new(caller, "this calls the port")]);
    let [rule] = rules[..] else {
        return Some(finding.help("add the port to the rule that admits its callers"));
    };
    let port =
        pod.declared(Port::Number(number)).and_then(|own| own.name).map_or(Port::Number(number), Port::Name);
    let edits = rule.append("ports", vec![json!({"port": port.json(), "protocol": "TCP"})]);
    let change = Change::new(format!("the rule now admits port {port} too"), edits);
    Some(finding.repair(change.unsafe_as("it opens the port to all that the rule admits")))
}
