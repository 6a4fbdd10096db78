//! A route speaks plain text to a port that speaks TLS.

use crate::facts::names::says_tls;
use crate::facts::{TargetPort, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::{Strength, all_speak_tls, common_purpose, speaks_tls};
use crate::links::{Graph, Link, PlainText};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    graph.links().iter().filter_map(|link| check_link(graph, link)).collect()
}

fn backend_port<'a>(link: &'a Link<'a>) -> Option<&'a TargetPort<'a>> {
    link.ports.first()?.reached.first()
}

/// The row's entry by which the route speaks plain text to this port.
fn plain_text_row<'a>(
    graph: &'a Graph<'a>,
    link: &'a Link<'a>,
    port: &TargetPort<'a>,
) -> Option<&'a PlainText> {
    for row in &link.row.plain_text {
        if !row.when.holds(link.at) || row.unless_port.iter().any(|when| when.holds(port.at)) {
            continue;
        }
        if row.backend.is_none() || row.backend == common_purpose(graph, &port.backends()).or(port.role()) {
            return Some(row);
        }
    }
    None
}

/// What shows that every pod behind the port speaks TLS.
fn tls_behind<'a>(graph: &'a Graph<'a>, port: &TargetPort<'a>) -> Option<Witness<'a>> {
    let backends = port.backends();
    if let Some(tls) = all_speak_tls(graph, &backends) {
        return if tls.holds { Some(tls.witness) } else { None };
    }
    if backends.is_empty() || backends.iter().any(|&(pod, number)| speaks_tls(graph, pod, number).is_some()) {
        return None;
    }
    if port.name.is_none() || port.names().into_iter().any(|name| says_tls(name) != Some(true)) {
        return None;
    }
    let witness = Witness::new(port.at, "this port is named for TLS");
    Some(Witness { doubt: Some("only its name shows what the port speaks"), ..witness })
}

fn check_link<'a>(graph: &'a Graph<'a>, link: &'a Link<'a>) -> Option<Finding> {
    let (at, port) = (link.ports.first()?.field, backend_port(link)?);
    let row = plain_text_row(graph, link, port)?;
    let route = link.from().kind_name;
    let Some(witness) = tls_behind(graph, port) else {
        let mut facts =
            port.backends().into_iter().filter_map(|(pod, number)| speaks_tls(graph, pod, number));
        let tls = facts.find(|tls| tls.holds)?;
        let message = format!("the {route} speaks plain text to a Service of which some pods speak TLS");
        return Some(
            Finding::warning(at, message)
                .because([tls.witness])
                .help("turn TLS on for all of its pods, or for none"),
        );
    };
    let finding = Finding::error(at, format!("the {route} speaks plain text to a port that speaks TLS"))
        .because([witness]);
    if row.cure.is_empty() {
        return Some(finding.help("have the route encrypt again, or pass TLS through"));
    }
    // A cure that starts at the object's root holds for all of its backends.
    if row.cure.keys().any(|path| path.is_from_root()) && !cures_every_backend(graph, link, row) {
        return Some(finding.help("its other backends may speak something else, so split it in two"));
    }
    let edits = row.cure.iter().flat_map(|(path, value)| path.set(link.at, value.clone()));
    let change = Change::new("the route now speaks TLS to its backend", edits.collect());
    Some(match &row.caveat {
        Some(caveat) => finding.doubting("it may work as it is").proposing(change.offer(caveat)),
        None => finding.proposing(change.propose(Proof::Contradiction, Strength::Chain)),
    })
}

fn cures_every_backend<'a>(graph: &'a Graph<'a>, link: &Link<'a>, row: &PlainText) -> bool {
    for other in graph.links_from(link.from()).iter().filter(|other| !other.row.plain_text.is_empty()) {
        let Some(port) = backend_port(other) else { return false };
        let has_same_cure = plain_text_row(graph, other, port).is_some_and(|theirs| theirs.cure == row.cure);
        if !has_same_cure || tls_behind(graph, port).is_none() {
            return false;
        }
    }
    true
}
