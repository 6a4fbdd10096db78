//! Which port a reference would reach, if it named another Service.

use crate::facts::{Service, ServicePort, Target};
use crate::kube::Port;
use crate::links::{Graph, Known, Link, can_reach};

/// The Service's port that the link would reach, as it is written or with a port mended from the wrong layer.
pub fn port_on<'a>(
    graph: &'a Graph<'a>,
    link: &Link<'a>,
    service: &'a Service<'a>,
) -> Option<&'a ServicePort<'a>> {
    let reached = can_reach(graph, link, Target::Service(service)).unwrap_or_default();
    if let Some((_, port)) = reached.first().and_then(|port| port.of_service()) {
        return Some(port);
    }
    let written = match link.address() {
        Some(address) => Port::Number(address.port?),
        None => link.row.port.as_ref()?.forms().find_map(|form| form.at.get(link.at).port())?,
    };
    service.ports.iter().find(|port| service.leads_to(port, written))
}

/// True also if the link asks for no port.
pub fn has_port<'a>(graph: &'a Graph<'a>, link: &Link<'a>, known: Known<'a>) -> bool {
    if !asks_for_a_port(link) {
        return true;
    }
    let Some(service) = graph.service(known.object) else { return false };
    port_on(graph, link, service).is_some()
}

fn asks_for_a_port(link: &Link<'_>) -> bool {
    if link.address().is_some_and(|address| address.port.is_none()) {
        return false;
    }
    let Some(row) = &link.row.port else { return false };
    row.default.is_some() || row.forms().any(|form| form.at.get(link.at).exists())
}
