//! What the three policies for the API server's refusals share.

use serde_json::Value;

use super::removed_api::KUBERNETES;
use crate::api::refusal::{Allowed, Class, Refusal};
use crate::api::shape::Departure;
use crate::facts::product::parse_version;
use crate::finding::Finding;
use crate::links::Graph;

/// Those that hold for the cluster's version, if that is known.
pub fn refusals<'a>(graph: &'a Graph<'a>) -> Vec<&'a Refusal<'a>> {
    let cluster = graph.context.assumptions.get(KUBERNETES).cloned().flatten();
    let mut refusals = Vec::new();
    for departure in graph.departures() {
        let Departure::Refused(refusal) = departure else { continue };
        let lifted_in = refusal.lifted_in.and_then(parse_version);
        if lifted_in.is_none() || cluster < lifted_in {
            refusals.push(refusal);
        }
    }
    refusals
}

/// Says what is allowed. It is a warning if the cluster may be of a version that allows more.
pub fn finding(graph: &Graph<'_>, refusal: &Refusal<'_>) -> Finding {
    let name = Value::from(if refusal.key.is_empty() { refusal.at.object.kind_name } else { refusal.key });
    let message = match (refusal.class, &refusal.allowed) {
        (Class::Missing, Allowed::OneOf(_)) => {
            format!("{name} is required, and {}", refusal.allowed.demand())
        }
        (_, allowed) => format!("{name} {}", allowed.demand()),
    };
    let is_version_known = graph.context.assumptions.get(KUBERNETES).is_some_and(Option::is_some);
    match refusal.lifted_in {
        Some(version) if !is_version_known => {
            Finding::error(refusal.at, format!("{message}, before Kubernetes {version}"))
                .doubting("the cluster may accept it: pass --assume kubernetes=VERSION")
        }
        _ => Finding::error(refusal.at, message),
    }
}

/// What the user can do where there is no repair. `action` is as in "add the field".
pub fn by_hand(finding: Finding, action: &str) -> Finding {
    let mut help = format!("{action} in the manifest, or in the chart's values or template");
    if finding.doubt.is_some() {
        help += "; if the cluster is newer, pass --assume kubernetes=VERSION";
    }
    finding.help(help)
}
