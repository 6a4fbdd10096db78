//! The clues for a Service that the API server calls: a webhook's, or an aggregated API's.

use super::search::{Candidate, Candidates, ObjectSearch};
use super::service_port::port_on;
use crate::facts::names::{are_alike, is_placeholder, last_word, says_tls};
use crate::facts::{Pod, PortPurpose, Service, ServicePort};
use crate::infer::clue::{Clue, SAME_WORDS};
use crate::infer::protocol::{common_purpose, speaks_tls};
use crate::infer::served::{Material, Served};
use crate::infer::veto::Veto;
use crate::kube::{Kind, Port};
use crate::links::{Call, Graph, Known, Named};

/// The caller injects a Certificate that lies beside the missing Service, and that the render has
/// under no name or namespace: both are someone else's.
pub fn trusts_another_release<'a>(search: &ObjectSearch<'a>, call: Call<'a>) -> bool {
    for link in search.graph.links_from(call.caller) {
        let Some(injected) = link.named() else { continue };
        if !link.state.dangles() || injected.kind != "Certificate" {
            continue;
        }
        if injected.namespace == search.named.namespace && is_foreign(search.graph, injected) {
            return true;
        }
    }
    false
}

/// Whether the release has Certificates, and none that could be this one.
fn is_foreign<'a>(graph: &'a Graph<'a>, certificate: &Named<'a>) -> bool {
    if is_placeholder(certificate.name) || graph.known_as(certificate.name).next().is_some() {
        return false;
    }
    let (ours, _) = graph.nearby(certificate.kind, graph.release_namespace, &[certificate.name]);
    !ours.is_empty() && !ours.iter().any(|other| are_alike(other.name, certificate.name))
}

/// The Services that the injected Certificate names. They may lie anywhere.
pub fn named_by_trusted_certificate<'a>(graph: &'a Graph<'a>, call: Call<'a>) -> Vec<Known<'a>> {
    let mut services = Vec::new();
    let Some(certificate) = graph.injected(call.caller) else { return services };
    for host in certificate.spec().get("dnsNames").strings() {
        let name = host.split('.').next().unwrap_or(host);
        if let Some(service) = graph.find(Kind::Service, graph.namespace(certificate), name) {
            services.push(Known::real(graph, service));
        }
    }
    services
}

/// The caller trusts a certificate; a Service that serves it, or that it names, is the one.
pub fn by_certificate<'a>(
    search: &ObjectSearch<'a>,
    candidates: &mut Candidates<'a>,
    call: Call<'a>,
    service: &'a Service<'a>,
) {
    let graph = search.graph;
    let injected = graph.injected(call.caller);
    let candidate = candidates.of(Known::real(graph, service.object));
    if let (Some(certificate), Some(host)) = (injected, graph.host(service.object)) {
        let dns_names = certificate.spec().get("dnsNames");
        if dns_names.strings().any(|name| name == host) {
            candidate.support(Clue::NamedByTrustedCertificate, dns_names);
        }
    }
    if injected.is_none() && !call.ca_bundle().exists() {
        return;
    }
    let Some(port) = port_on(graph, call.link, service) else { return };
    let Some(served) = Served::through(graph, service, port, PortPurpose::Webhook) else { return };
    match &served.material {
        Material::Certificate(certificate) if injected == Some(*certificate) => {
            candidate.support(Clue::ServesTrustedCertificate, served.mount.name);
        }
        Material::Pem { chain, .. } => match call.trusted().and_then(|roots| chain.is_trusted_by(&roots)) {
            Some(true) => candidate.support(Clue::ServesTrustedCertificate, served.mount.name),
            Some(false) if service.object.name != search.named.name => {
                candidate.veto(Veto::Untrusted, served.mount.name);
            }
            _ => {}
        },
        _ => {}
    }
}

/// Who else calls the Service, and what it is named for.
pub fn by_use<'a>(
    search: &ObjectSearch<'a>,
    candidate: &mut Candidate<'a>,
    call: Call<'a>,
    service: &'a Service<'a>,
) {
    let graph = search.graph;
    let at = service.object.name_field();
    let sibling = graph.calls_to(service).find(|other| have_one_job(*other, call));
    if let Some(sibling) = sibling {
        candidate.support(Clue::SiblingAgrees, sibling.reference());
    } else if let Some(other) = graph.calls_to(service).next() {
        candidate.veto(Veto::Claimed, other.reference());
    }
    if service.object.name == call.caller.name {
        candidate.support(Clue::LikeReferrer(SAME_WORDS), at);
    }
    if let Some(port) = port_on(graph, search.link, service)
        && purpose_behind(graph, service, port) == Some(PortPurpose::Webhook)
    {
        candidate.support(Clue::SameRole(PortPurpose::Webhook), at);
    }
}

/// Two webhooks do, and so do two versions of one aggregated API. Another API has a server of its own.
fn have_one_job(one: Call<'_>, other: Call<'_>) -> bool {
    match (is_aggregated_api(one), is_aggregated_api(other)) {
        (true, true) => one.caller.spec().get("group").json() == other.caller.spec().get("group").json(),
        (one, other) => one == other,
    }
}

fn is_aggregated_api(call: Call<'_>) -> bool {
    call.caller.kind == Kind::ApiService
}

/// Whether the API server could call the Service, and be answered.
pub fn judge<'a>(
    search: &ObjectSearch<'a>,
    candidates: &mut Candidates<'a>,
    call: Call<'a>,
    service: &'a Service<'a>,
) {
    let graph = search.graph;
    let known = Known::real(graph, service.object);
    let candidate = candidates.of(known);
    let Some(port) = port_on(graph, call.link, service) else {
        if !service.ports.iter().any(could_serve_webhooks) {
            candidates.remove(&known);
        }
        return;
    };
    let at = service.object.name_field();
    if service.is_headless() {
        candidate.veto(Veto::HeadlessBehindWebhook, at);
    }
    let purpose = purpose_behind(graph, service, port);
    if let Some(purpose) = purpose
        && !purpose.can_serve(PortPurpose::Webhook)
        && !search.is_named_for(purpose)
    {
        candidate.veto(Veto::OtherRole(purpose), at);
    }
    // A Service that has the written name is the one, even if it leads to the wrong port.
    let has_written_name = known.name == search.named.name || candidate.has(&Clue::Renamed);
    if !has_written_name {
        judge_backends(graph, candidate, call, service, port);
    }
    candidate.fits = purpose == Some(PortPurpose::Webhook)
        || is_named_for_tls(port)
        || Served::through(graph, service, port, PortPurpose::Webhook).is_some();
}

fn judge_backends<'a>(
    graph: &'a Graph<'a>,
    candidate: &mut Candidate<'a>,
    call: Call<'a>,
    service: &'a Service<'a>,
    port: &ServicePort<'a>,
) {
    let needs_webhook_port = !is_aggregated_api(call) && graph.calls_to(service).all(is_aggregated_api);
    for (pod, number) in service.backends(port) {
        if needs_webhook_port && has_webhook_port_elsewhere(pod, number) {
            candidate.veto(Veto::MissesWebhookPort, service.object.name_field());
        }
        if let Some(tls) = speaks_tls(graph, pod, number)
            && !tls.holds
        {
            candidate.veto(Veto::CrossesTls, tls.witness.at);
        }
    }
}

/// Whether the pod has ports that are named for webhooks, and `number` is none of them.
fn has_webhook_port_elsewhere(pod: &Pod<'_>, number: u16) -> bool {
    let mut has_one = false;
    for port in pod.ports() {
        if port.name.and_then(PortPurpose::of) == Some(PortPurpose::Webhook) {
            if port.number == number {
                return false;
            }
            has_one = true;
        }
    }
    has_one
}

fn could_serve_webhooks(port: &ServicePort<'_>) -> bool {
    port.role().is_none_or(|purpose| purpose.can_serve(PortPurpose::Webhook))
}

fn is_named_for_tls(port: &ServicePort<'_>) -> bool {
    port.name.and_then(says_tls) == Some(true) || port.target.name().and_then(says_tls) == Some(true)
}

/// What a Service's port is for: by the listeners of its pods, or else by its names.
fn purpose_behind<'a>(
    graph: &'a Graph<'a>,
    service: &'a Service<'a>,
    port: &ServicePort<'a>,
) -> Option<PortPurpose> {
    let backends: Vec<(&'a Pod<'a>, u16)> = service.backends(port).collect();
    let by_listeners = common_purpose(graph, &backends);
    if by_listeners.is_some() && by_listeners != Some(PortPurpose::Web) {
        return by_listeners;
    }
    let mut names = backends.iter().map(|(pod, number)| pod.declared(Port::Number(*number))?.name);
    let container_port_name = names.next().flatten().filter(|first| names.all(|other| other == Some(first)));
    // A Service's name starts with its release's, which may be anything.
    PortPurpose::of_any([port.name, port.target.name(), container_port_name, last_word(service.object.name)])
}
