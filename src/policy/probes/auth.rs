//! An HTTP probe sends no password to a listener that demands one.

use super::overrides::ProbeChange;
use super::probed::{self, Probed};
use crate::facts::Handler;
use crate::finding::Finding;
use crate::links::Graph;

const GIVES_UP_THE_CHECK: &str = "it gives up the health check, which an Authorization header would keep";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let probes = probed::speaking(graph).into_iter();
    probes.filter_map(|(probed, port)| check_probe(graph, probed, port)).collect()
}

fn check_probe<'a>(graph: &'a Graph<'a>, probed: Probed<'a>, port: u16) -> Option<Finding> {
    let demand = probed.listener_on(graph, port)?.password.clone()?;
    if probed.probe.handler != Handler::Http || probed.probe.sends_header("authorization") {
        return None;
    }
    let message = format!("{} sends no password to a port that demands one", probed.subject());
    let change = probed.change(graph, ProbeChange::Tcp, "is now a TCP probe, as its port demands a password");
    let finding = Finding::error(probed.probe.field("port"), message).because([demand]);
    Some(finding.or_help(change.map(|change| change.offer(GIVES_UP_THE_CHECK))))
}
