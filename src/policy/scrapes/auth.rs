//! A scrape sends no credentials to a port that demands a token or a password.

use serde_json::json;

use super::listeners;
use crate::facts::Listener;
use crate::finding::{Change, Finding};
use crate::kube::Field;
use crate::links::{Endpoint, Graph};

const ACCOUNT_TOKEN: &str = "/var/run/secrets/kubernetes.io/serviceaccount/token";
const CREDENTIALS: [&str; 6] =
    ["authorization", "bearerTokenFile", "bearerTokenSecret", "basicAuth", "oauth2", "headers"];

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (endpoint, listener) in
        listeners::sharing(graph, |listener| Some(&listener.token.as_ref()?.open_paths))
    {
        findings.extend(lacks_token(graph, endpoint, listener));
    }
    for (endpoint, listener) in listeners::sharing(graph, |listener| listener.password.as_ref().map(|_| ())) {
        if !sends_credentials(graph, endpoint) {
            let finding =
                Finding::warning(endpoint.at, "the endpoint sends no password to a port that demands one");
            findings
                .push(finding.because(listener.password.clone()).help("set `basicAuth` to a Secret's keys"));
        }
    }
    findings
}

fn is_given(field: Field<'_>) -> bool {
    field.str().is_some() || field.items().next().is_some() || field.entries().any(|(_, part)| is_given(part))
}

fn sends_credentials<'a>(graph: &'a Graph<'a>, endpoint: Endpoint<'a>) -> bool {
    let mut holders =
        endpoint.scrape_classes(graph).chain([endpoint.at, endpoint.at.get("vm_scrape_params")]);
    holders.any(|holder| CREDENTIALS.iter().any(|key| is_given(holder.get(key))))
}

/// Such servers take a client certificate in a token's place.
pub fn needs_a_token<'a>(graph: &'a Graph<'a>, endpoint: Endpoint<'a>, listener: &Listener<'a>) -> bool {
    listener.token.as_ref().is_some_and(|token| !token.spares(endpoint.path()))
        && !sends_credentials(graph, endpoint)
        && !endpoint.has_client_certificate(graph)
}

fn lacks_token<'a>(graph: &'a Graph<'a>, endpoint: Endpoint<'a>, listener: &Listener<'a>) -> Option<Finding> {
    if !needs_a_token(graph, endpoint, listener) {
        return None;
    }
    // A role may let anyone in, and a scrape class outside the render may send a token.
    let finding = Finding::warning(endpoint.at, "the endpoint sends no token to a port that demands one")
        .because([listener.token.as_ref()?.witness.clone()]);
    // A PodMonitor has no such field, and a token must not travel in plain text.
    if endpoint.at.object.kind_name != "ServiceMonitor" || !endpoint.uses_tls() {
        return Some(
            finding.help(
                "scrape over HTTPS, with `authorization` set to a token whose account may get that path",
            ),
        );
    }
    let edits = endpoint.at.merge(json!({"bearerTokenFile": ACCOUNT_TOKEN}));
    let change = Change::new("the scrape now sends Prometheus's own token", edits)
        .noting("Prometheus's account also needs a ClusterRole that lets it get that path.");
    Some(finding.proposing(change.offer("whoever answers there can then act as Prometheus in the cluster")))
}
