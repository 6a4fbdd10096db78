//! A port's name is invalid, missing or taken, or its number is given twice.

use foldhash::HashMap;
use serde_json::json;

use crate::api::shape::Departure;
use crate::facts::names::is_dns_label;
use crate::facts::{Container, Pod, Service, ServicePort, Target, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Port};
use crate::links::{Graph, Members};

const LONGEST_ON_A_CONTAINER: usize = 15;
const LONGEST_ON_A_SERVICE: usize = 63;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = graph.departures().iter().filter_map(repeated_number).collect();
    for (pod, container) in graph.containers().filter(|(pod, _)| !pod.generated) {
        let ports = container.field.get("ports");
        findings.extend(ports.items().filter_map(|port| invalid_on_container(graph, pod, container, port)));
        findings.extend(repeated_names(ports));
    }
    for service in graph.services() {
        findings.extend(service.ports.iter().filter_map(|port| on_service(service, port)));
        findings.extend(repeated_names(service.object.spec().get("ports")));
    }
    findings
}

/// Why a container's port cannot have this name.
fn flaw(name: &str) -> Option<&'static str> {
    if name.len() > LONGEST_ON_A_CONTAINER {
        Some("has more than 15 characters")
    } else if !is_dns_label(name) || name.contains("--") {
        Some("may have only small letters, digits and single dashes")
    } else if !name.contains(|c: char| c.is_ascii_lowercase()) {
        Some("has no letter")
    } else {
        None
    }
}

/// The nearest valid name of at most `longest` characters.
fn tidied(name: &str, longest: usize) -> String {
    let words: Vec<&str> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-").to_ascii_lowercase();
    joined[..joined.len().min(longest)].trim_end_matches('-').to_owned()
}

fn invalid_on_container<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    container: &Container<'a>,
    port: Field<'a>,
) -> Option<Finding> {
    let at = port.get("name");
    let old = at.str().filter(|name| !at.object.awaits_a_value_in(name))?;
    let finding = Finding::error(at, format!("the port name {} {}", at.json(), flaw(old)?));
    let new = tidied(old, LONGEST_ON_A_CONTAINER);
    let mut other_names = pod.ports().filter_map(|other| other.name).filter(|name| *name != old);
    if flaw(&new).is_some() || other_names.any(|name| tidied(name, LONGEST_ON_A_CONTAINER) == new) {
        return Some(finding.help("its shortened names are taken, so choose another yourself"));
    }
    let mut fields = vec![at];
    for field in callers(graph, pod, container, port) {
        if field.str() == Some(old) && !fields.contains(&field) {
            fields.push(field);
        }
    }
    let edits = fields.into_iter().flat_map(|field| field.replace(new.as_str())).collect();
    let change = Change::new(format!("the port {} is now \"{new}\"", at.json()), edits);
    Some(finding.proposing(change.offer("what calls the port by name from outside the render must follow")))
}

/// The fields that may name a container's port.
fn callers<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    container: &Container<'a>,
    port: Field<'a>,
) -> Vec<Field<'a>> {
    let mut fields: Vec<Field<'a>> = container.probes.iter().map(|probe| probe.field("port")).collect();
    for link in graph.links_from(pod.owner) {
        let names_a_port = link.row.member.as_ref().is_some_and(|member| member.of == Members::Ports);
        if names_a_port && link.container_name() == container.field.get("name").str() {
            fields.extend(link.members.iter().map(|member| member.field));
        }
    }
    for declared in Target::Pod(pod).ports().filter(|declared| declared.at == port) {
        fields.extend(graph.callers(&declared).map(|(_, caller)| caller.field));
    }
    for service_port in graph.services_of(pod).flat_map(|service| Target::Service(service).ports()) {
        for (_, caller) in graph.callers(&service_port) {
            // The others name the Service's port, whose own name may be as long as it likes.
            if caller.form.is_some_and(|form| form.is_on_pods()) {
                fields.push(caller.field);
            }
        }
    }
    fields
}

fn on_service<'a>(service: &Service<'a>, port: &ServicePort<'a>) -> Option<Finding> {
    let Some(name) = port.name else {
        let is_alone = service.ports.iter().all(|other| other.at.json() == port.at.json());
        return if is_alone { None } else { Some(unnamed(service, port)) };
    };
    if !is_dns_label(name) && !service.object.awaits_a_value_in(name) {
        return Some(invalid_on_service(service, port.at.get("name"), name));
    }
    // One that a pod declares is renamed there, and digits are a number in quotes.
    if port.target.digits().is_some() || service.backends(port).next().is_some() {
        return None;
    }
    let target = port.at.get("targetPort");
    let name = port.target.name().filter(|name| !service.object.awaits_a_value_in(name))?;
    let message = format!("the targetPort {} {}", target.json(), flaw(name)?);
    Some(
        Finding::error(target, message)
            .help("no pod can have a port of that name, so give the container port's name or number"),
    )
}

fn invalid_on_service<'a>(service: &Service<'a>, at: Field<'a>, name: &str) -> Finding {
    let finding = Finding::error(
        at,
        format!("the port name {} may have only small letters, digits and dashes", at.json()),
    );
    let new = tidied(name, LONGEST_ON_A_SERVICE);
    if !is_free(service, &new) {
        return finding.help("give it another name");
    }
    finding.proposing(
        Change::replacing("the port name", at, new).offer("what calls the port by name must follow"),
    )
}

fn is_free(service: &Service<'_>, name: &str) -> bool {
    is_dns_label(name) && service.port(Port::Name(name)).is_none()
}

fn unnamed<'a>(service: &Service<'a>, port: &ServicePort<'a>) -> Finding {
    let message = format!("port {} has no name, which each of a Service's several ports needs", port.number);
    let finding = Finding::error(port.at, message);
    if let Some((at, name)) = name_on_the_container(service, port) {
        return finding
            .based_on(Strength::Agreement)
            .because([Witness::new(at, "this is the container's port")])
            .proposing(naming(port, name).propose(Proof::Refused, Strength::Agreement));
    }
    // A name that says no protocol leaves a mesh to detect it.
    let name = format!("port-{}-{}", port.number, port.protocol.to_ascii_lowercase());
    if !is_free(service, &name) {
        return finding.help("give it a name");
    }
    finding.proposing(naming(port, &name).offer("the name is made up, and something may expect another"))
}

fn naming(port: &ServicePort<'_>, name: &str) -> Change {
    Change::new(format!("port {} is now named \"{name}\"", port.number), port.at.merge(json!({"name": name})))
}

/// The container's port behind a Service's, if no other port of the Service has a claim to its name.
fn name_on_the_container<'a>(service: &Service<'a>, port: &ServicePort<'a>) -> Option<(Field<'a>, &'a str)> {
    if service.ports.iter().any(|other| other.name.is_none() && other != port && other.target == port.target)
    {
        return None;
    }
    for wanted in [port.target, Port::Number(port.number)] {
        let mut declared = service.pods.iter().filter_map(|pod| pod.declared(wanted));
        if let Some(behind) = declared.find(|declared| declared.protocol == port.protocol) {
            return Some((behind.at, behind.name.filter(|name| is_free(service, name))?));
        }
    }
    None
}

fn repeated_names(ports: Field<'_>) -> Vec<Finding> {
    let (mut findings, mut seen) = (Vec::new(), HashMap::default());
    for port in ports.items() {
        let at = port.get("name");
        let Some(first) = at.str().and_then(|name| seen.insert(name, port)) else { continue };
        if first.json() != port.json() {
            let finding = Finding::error(at, format!("two ports have the name {}", at.json()));
            findings.push(
                finding
                    .because([Witness::new(first, "this is the first")])
                    .help("rename the one that nothing calls"),
            );
        }
    }
    findings
}

fn repeated_number(departure: &Departure<'_>) -> Option<Finding> {
    let Departure::Repeat { first, again, key: "ports", list_keys } = departure else { return None };
    let number = again.get(list_keys.first()?).json();
    let finding = match again.object.kind {
        _ if first.json() == again.json() => return None,
        Kind::Service => Finding::error(*again, format!("the Service has port {number} twice")),
        Kind::Workload => Finding::warning(
            *again,
            format!("the container has port {number} twice, which server-side apply rejects"),
        ),
        _ => return None,
    };
    Some(
        finding
            .because([Witness::new(*first, "this is the first")])
            .help("keep one, and have the callers of the other use it"),
    )
}
