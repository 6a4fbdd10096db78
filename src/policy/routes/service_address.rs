//! An HTTP URL names a port that its Service has, but for another protocol.

use crate::facts::{PortPurpose, Witness};
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::links::{Graph, Link};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    graph.links().iter().filter_map(check_link).collect()
}

fn check_link(link: &Link<'_>) -> Option<Finding> {
    let address = link.address().filter(|address| matches!(address.scheme, Some("http" | "https")))?;
    let (service, called) = link.ports.first()?.reached.first()?.of_service()?;
    // Peers often speak HTTP among themselves, so only a port that is named for raw TCP counts.
    let name =
        called.name.filter(|name| name.starts_with("tcp-") && called.role() == Some(PortPurpose::Wire))?;
    let meant = service.tcp_ports().find(|port| port.name == address.scheme)?;
    let field = link.named()?.field;
    let change = Change::readdressing(field, &address, &format!("{}:{}", address.host, meant.number));
    let finding =
        Finding::warning(field, format!("the URL {} speaks HTTP to the port \"{name}\"", address.whole))
            .based_on(Strength::Likeness)
            .because([Witness::new(meant.at, "this is named for the caller's protocol")]);
    Some(finding.proposing(change.offer("only the ports' names show what they speak")))
}
