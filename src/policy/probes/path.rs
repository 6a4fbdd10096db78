//! A server has moved its paths below a prefix, and a probe still asks for the old one.

use super::probed;
use crate::facts::Handler;
use crate::finding::Finding;
use crate::links::Graph;
use crate::policy::prefix;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (probed, port) in probed::all(graph) {
        let probe = probed.probe;
        // An operator puts the prefix before the paths that it generates.
        if probe.handler != Handler::Http || probe.generated {
            continue;
        }
        if let Some(listener) = probed.listener_on(graph, port) {
            findings.extend(prefix::lacking(
                listener,
                probe.at.get("httpGet"),
                probe.path,
                &probed.subject(),
            ));
        }
    }
    findings
}
