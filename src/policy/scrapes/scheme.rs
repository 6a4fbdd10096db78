//! A scrape speaks HTTP to a TLS listener, or the reverse, or has no client certificate.

use foldhash::HashMap;
use serde_json::json;

use super::{auth, listeners, server_name};
use crate::facts::{Fact, TargetPort};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::infer::all_speak_tls;
use crate::links::{Endpoint, Graph};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Monitors with one broad selector share their list of ports, which is asked about once.
    let mut known: HashMap<*const [TargetPort<'a>], Option<Fact<'a>>> = HashMap::default();
    for endpoint in graph.endpoints().filter(|endpoint| !endpoint.is_redirected(graph)) {
        let tls = known.entry(endpoint.scraped).or_insert_with(|| speak_tls(graph, endpoint.scraped));
        findings.extend(
            wrong_scheme(graph, endpoint, tls.clone()).or_else(|| lacks_certificate(graph, endpoint)),
        );
    }
    findings
}

fn speak_tls<'a>(graph: &'a Graph<'a>, ports: &'a [TargetPort<'a>]) -> Option<Fact<'a>> {
    let backends: Vec<_> = ports.iter().flat_map(|port| port.backends()).collect();
    all_speak_tls(graph, &backends)
}

fn wrong_scheme<'a>(graph: &'a Graph<'a>, endpoint: Endpoint<'a>, tls: Option<Fact<'a>>) -> Option<Finding> {
    let scheme = endpoint.at.get("scheme");
    if scheme.str().is_some_and(|scheme| !["http", "https"].contains(&scheme.to_ascii_lowercase().as_str())) {
        return None;
    }
    let tls = tls?;
    if tls.holds == endpoint.uses_tls() {
        return None;
    }
    let new = if tls.holds { "https" } else { "http" };
    let mut change =
        Change::new(format!("the endpoint's scheme is now {new}"), endpoint.at.merge(json!({"scheme": new})));
    if tls.holds {
        let needs = still_needs(graph, endpoint);
        if !needs.is_empty() {
            change = change.noting(format!("Over TLS, the scrape also needs: {}.", needs.join("; ")));
        }
        let finding = Finding::error(scheme, "the endpoint scrapes a TLS port over plain HTTP");
        return Some(
            finding
                .because([tls.witness])
                .proposing(change.propose(Proof::Contradiction, Strength::Agreement)),
        );
    }
    // Istio's sidecar, for one, answers TLS in front of a plain listener.
    if endpoint.at.at(&["tlsConfig", "certFile"]).exists() {
        return None;
    }
    let finding = Finding::warning(scheme, "the endpoint scrapes a plain HTTP port over TLS");
    let risk = "the scrape, and any token that it sends, would no longer be encrypted";
    Some(finding.because([tls.witness]).proposing(change.offer(risk)))
}

/// What a scrape lacks once it speaks TLS.
fn still_needs<'a>(graph: &'a Graph<'a>, endpoint: Endpoint<'a>) -> Vec<&'static str> {
    let mut needs = Vec::new();
    let tls = endpoint.at.get("tlsConfig");
    if !tls.get("insecureSkipVerify").is_true() && endpoint.scrape_classes(graph).next().is_none() {
        if listeners::common(graph, endpoint.scraped, listeners::is_self_signed).is_some() {
            needs.push("a certificate for the server, as no CA verifies the one that it signs itself");
        }
        if !server_name::names_a_ca(tls) {
            needs.push("a `ca`");
        }
        if tls.get("serverName").str().is_none() {
            needs.push("a `serverName`");
        }
    }
    let listener = listeners::common(graph, endpoint.scraped, |listener| listener.token.as_ref().map(|_| ()));
    if listener.is_some_and(|listener| auth::needs_a_token(graph, endpoint, listener)) {
        needs.push("a token");
    }
    needs
}

fn lacks_certificate<'a>(graph: &'a Graph<'a>, endpoint: Endpoint<'a>) -> Option<Finding> {
    if !endpoint.uses_tls() || endpoint.has_client_certificate(graph) {
        return None;
    }
    let mut backends = endpoint.scraped.iter().flat_map(|port| port.backends());
    let demand =
        backends.find_map(|(pod, number)| graph.listener(pod, number, false)?.demands_certificate(true))?;
    // A scrape class outside the render may supply one.
    let message = "the endpoint has no client certificate for a port that demands one";
    let finding = Finding::warning(endpoint.at.get("tlsConfig"), message).because([demand.clone()]);
    Some(finding.help("set tlsConfig's `cert` and `keySecret` to a certificate that the server trusts"))
}
