//! A port's name is invalid, missing or taken, or its number is given twice.

use foldhash::HashMap;
use serde_json::json;

use crate::facts::names::{is_dns_label, is_substituted_later};
use crate::facts::shape::Departure;
use crate::facts::{Container, Pod, Service, ServicePort, Target, Witness};
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::{Field, Kind, Port};
use crate::links::Graph;

const LONGEST: usize = 15;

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

fn flaw(name: &str) -> Option<&'static str> {
    match name {
        _ if is_substituted_later(name) || name.contains("$(") => None,
        _ if name.len() > LONGEST => Some("has more than 15 characters"),
        _ if !is_dns_label(name) || name.contains("--") => {
            Some("may have only small letters, digits and single dashes")
        }
        _ if !name.contains(|c: char| c.is_ascii_lowercase()) => Some("has no letter"),
        _ => None,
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
    let (at, old) = (port.get("name"), port.get("name").str()?);
    let finding = Finding::rejected(at, format!("the port name {} {}", at.json(), flaw(old)?));
    let new = tidied(old, LONGEST);
    let is_taken = |other: &str| other != old && tidied(other, LONGEST) == new;
    if flaw(&new).is_some() || pod.ports().filter_map(|own| own.name).any(is_taken) {
        return Some(finding.help("no shorter name of it is free, so the choice is yours"));
    }
    // A monitor reaches it by a Service's port, whose own name may be as long as it likes.
    let own = Target::Pod(pod).ports().filter(|own| own.at == port).flat_map(|own| graph.callers(&own));
    let fronts = graph.services_of(pod).flat_map(|service| Target::Service(service).ports());
    let through = fronts
        .flat_map(|front| graph.callers(&front))
        .filter(|(_, link)| link.form.is_some_and(|form| form.is_on_pods()));
    let linked = own.chain(through).map(|(_, link)| link.field);
    let hooks = container.field.get("lifecycle").entries().map(|(_, hook)| hook.at(&["httpGet", "port"]));
    let mut fields: Vec<Field<'a>> = vec![at];
    for field in container.probes.iter().map(|probe| probe.field("port")).chain(hooks).chain(linked) {
        if field.str() == Some(old) && !fields.contains(&field) {
            fields.push(field);
        }
    }
    let edits = fields.into_iter().flat_map(|field| field.replace(new.as_str())).collect();
    let change = Change::new(format!("the port {} is now \"{new}\"", at.json()), edits);
    Some(finding.repair(change.unsafe_as("what calls the port by name from outside the render must follow")))
}

fn on_service<'a>(service: &Service<'a>, port: &ServicePort<'a>) -> Option<Finding> {
    let Some(name) = port.name else {
        return (service.ports.iter().any(|other| other.at.json() != port.at.json()))
            .then(|| unnamed(service, port));
    };
    let (at, target) = (port.at.get("name"), port.at.get("targetPort"));
    if !is_dns_label(name) && !name.contains(['$', '{']) {
        let finding = Finding::rejected(
            at,
            format!("the port name {} may have only small letters, digits and dashes", at.json()),
        );
        let new =
            Some(tidied(name, 63)).filter(|new| !new.is_empty() && service.port(Port::Name(new)).is_none());
        let change = new.map(|new| {
            Change::replacing("the port name", at, new).unsafe_as("what calls the port by name must follow")
        });
        return Some(finding.or_help(change.ok_or_else(|| "give it another name".to_owned())));
    }
    // One that a pod declares is renamed there, and digits are a number in quotes.
    let wanted = port
        .target
        .name()
        .filter(|_| port.target.digits().is_none() && service.backends(port).next().is_none())?;
    let message = format!("the targetPort {} {}", target.json(), flaw(wanted)?);
    Some(Finding::rejected(target, message).help("no pod can have a port of that name"))
}

fn unnamed<'a>(service: &Service<'a>, port: &ServicePort<'a>) -> Finding {
    let message = format!("port {} has no name, which each of a Service's several ports needs", port.number);
    let finding = Finding::rejected(port.at, message);
    let declared = |wanted: Port<'a>| {
        service.pods.iter().find_map(|pod| pod.declared(wanted).filter(|own| own.protocol == port.protocol))
    };
    let behind = declared(port.target).or(declared(Port::Number(port.number)));
    let is_free = |name: &&str| is_dns_label(name) && service.port(Port::Name(name)).is_none();
    let shares_it =
        |other: &ServicePort<'a>| other.name.is_none() && other != port && other.target == port.target;
    let naming = |name: &str| {
        Change::new(
            format!("port {} is now named \"{name}\"", port.number),
            port.at.merge(json!({"name": name})),
        )
    };
    match behind
        .and_then(|own| Some((own.at, own.name.filter(is_free)?)))
        .filter(|_| !service.ports.iter().any(shares_it))
    {
        Some((at, name)) => finding
            .based_on(Strength::Agreement)
            .because([Witness::new(at, "this is the container's port")])
            .repair(naming(name).safe()),
        // A name that says no protocol leaves a mesh to detect it.
        None => match Some(format!("port-{}-{}", port.number, port.protocol.to_ascii_lowercase()))
            .filter(|name| is_free(&name.as_str()))
        {
            Some(name) => finding
                .repair(naming(&name).unsafe_as("the name is made up, and something may expect another")),
            None => finding.help("give it a name"),
        },
    }
}

fn repeated_names(ports: Field<'_>) -> Vec<Finding> {
    let mut seen = HashMap::default();
    let check = |port| {
        let name = Field::get(port, "name");
        let first: Field<'_> = seen.insert(name.str()?, port).filter(|first| first.json() != port.json())?;
        let finding = Finding::rejected(name, format!("two ports have the name {}", name.json()));
        Some(
            finding
                .because([Witness::new(first, "this is the first")])
                .help("rename the one that nothing calls"),
        )
    };
    ports.items().filter_map(check).collect()
}

fn repeated_number(departure: &Departure<'_>) -> Option<Finding> {
    let Departure::Repeat { first, again, key: "ports", list_keys } = departure else { return None };
    let number = again.get(list_keys.first()?).json();
    let finding = match again.object.kind {
        _ if first.json() == again.json() => return None,
        Kind::Service => Finding::rejected(*again, format!("the Service has port {number} twice")),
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
