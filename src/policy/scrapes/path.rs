//! A server has moved its paths below a prefix, and a scrape still asks for the old one.

use super::listeners;
use crate::finding::Finding;
use crate::links::Graph;
use crate::policy::prefix;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (endpoint, listener) in listeners::sharing(graph, |listener| Some(&listener.prefix.as_ref()?.path)) {
        if !endpoint.relabels(graph, &["__metrics_path__"]) {
            findings.extend(prefix::lacking(listener, endpoint.at, endpoint.path(), "the endpoint"));
        }
    }
    findings
}
