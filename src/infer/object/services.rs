//! The clues that only a Service gives: its ports, its pods, and the certificate that they serve.

use super::names;
use super::search::Search;
use crate::facts::names::{are_alike, is_placeholder, last_word, says_tls};
use crate::facts::{Role, Service, ServicePort, Target};
use crate::infer::clue::Clue;
use crate::infer::protocol::speaks_tls;
use crate::infer::served::{Material, Served};
use crate::infer::veto::{Doubt, Veto};
use crate::kube::{Kind, Port, may_be_same};
use crate::links::{Call, Graph, Known, Link, can_reach};

pub fn weigh(search: &mut Search<'_>) {
    let (graph, link) = (search.graph, search.link);
    let call = Call::of(link);
    if call.is_some_and(|call| trusts_another_release(search, call)) {
        return search.candidates.retain(|_| false);
    }
    let (mut nearby, is_all) = search.nearby();
    // The Services that the trusted Certificate names may lie anywhere.
    if let Some(certificate) = call.and_then(|call| graph.injected(call.caller)) {
        let named = certificate.spec().get("dnsNames").strings().filter_map(|host| host.split('.').next());
        let services = named.filter_map(|name| graph.find(Kind::Service, graph.namespace(certificate), name));
        nearby.extend(services.map(|object| Known::real(graph, object)));
    }
    let fitting: Vec<Known<'_>> =
        nearby.iter().copied().filter(|known| has_port(graph, link, *known)).collect();
    for &known in &nearby {
        let Some(service) = graph.service(known.object).filter(|_| known.made.is_none()) else { continue };
        call.into_iter().for_each(|call| by_certificate(search, call, service));
        if fitting.contains(&known) {
            names::resemblance(search, known, &fitting);
            by_use(search, service, is_all && fitting.iter().all(|other| *other == known));
        }
    }
    let supported: Vec<Known<'_>> = search.candidates.supported().map(|candidate| candidate.value).collect();
    for service in supported
        .into_iter()
        .filter(|known| known.made.is_none())
        .filter_map(|known| graph.service(known.object))
    {
        match call {
            Some(call) => judge_for_webhook(search, call, service),
            None => judge(search, service),
        }
    }
}

/// The Service's port that the link would reach, as it is written or with a port mended from the wrong layer.
fn port_on<'a>(
    graph: &'a Graph<'a>,
    link: &Link<'a>,
    service: &'a Service<'a>,
) -> Option<&'a ServicePort<'a>> {
    let reached = can_reach(graph, link, Target::Service(service))
        .and_then(|ports| Some(ports.first()?.of_service()?.1));
    reached.or_else(|| {
        let written = || link.row.port.as_ref()?.forms().find_map(|form| form.at.get(link.at).port());
        let wanted = link.address().map_or_else(written, |address| address.port.map(Port::Number))?;
        service.ports.iter().find(|port| service.leads_to(port, wanted))
    })
}

fn has_port<'a>(graph: &'a Graph<'a>, link: &Link<'a>, known: Known<'a>) -> bool {
    let asks_for_one = link.address().is_none_or(|address| address.port.is_some())
        && link.row.port.as_ref().is_some_and(|row| {
            row.default.is_some() || row.forms().any(|form| form.at.get(link.at).exists())
        });
    !asks_for_one
        || graph.service(known.object).is_some_and(|service| port_on(graph, link, service).is_some())
}

/// Who else leads to the Service, and whom it leads to.
fn by_use<'a>(search: &mut Search<'a>, service: &'a Service<'a>, is_sole: bool) {
    let (graph, link, named) = (search.graph, search.link, search.named);
    let (known, at) = (Known::real(graph, service.object), service.object.name_field());
    let call = Call::of(link);
    // An unrelated name is another release's Service, or that of a component that is off.
    let is_related = names::is_alike(search, known)
        || call.is_some()
            && may_be_same(known.namespace, named.namespace)
            && (search.wants_role(Role::Webhook) || known.name == link.from().name);
    let candidate = search.candidates.of(known);
    if let Some(pod) =
        service.pods.iter().find(|pod| pod.owner.name == named.name && link.from().kind != Kind::Workload)
    {
        candidate.support(Clue::WorkloadsName, pod.owner.name_field());
    }
    if named.field == link.from().spec().get("serviceName") {
        // Only a headless Service gives pods names, and only peers need them.
        let has_peers = link.from().spec().get("replicas").json().as_u64().is_some_and(|count| count > 1);
        let is_of_use = service.is_headless() && has_peers
            || candidate.has(&Clue::ReleasePrefix)
            || candidate.has(&Clue::Misspelling);
        if is_of_use && service.pods.iter().any(|pod| pod.owner == link.from()) {
            candidate.support(Clue::SelectsThesePods, at);
            service.is_headless().then(|| candidate.support(Clue::Headless, at));
        } else {
            search.candidates.retain(|other| other.value != known);
        }
        return;
    }
    if !is_related || named.address().is_some() {
        return;
    }
    if is_sole {
        candidate.support(Clue::Only, at);
    }
    let Some(call) = call else { return };
    let has_same_job =
        |other: &Call<'a>| (other.caller.kind == Kind::ApiService) == (call.caller.kind == Kind::ApiService);
    match graph.calls_to(service).find(has_same_job) {
        Some(sibling) => candidate.support(Clue::SiblingAgrees, sibling.reference()),
        None => {
            graph.calls_to(service).take(1).for_each(|other| candidate.veto(Veto::Claimed, other.reference()))
        }
    }
    if known.name == call.caller.name {
        candidate.support(Clue::LikeReferrer(100), at);
    }
    if port_on(graph, link, service)
        .is_some_and(|port| role_behind(graph, service, port) == Some(Role::Webhook))
    {
        candidate.support(Clue::SameRole(Role::Webhook), at);
    }
}

fn judge<'a>(search: &mut Search<'a>, service: &'a Service<'a>) {
    let (graph, link) = (search.graph, search.link);
    let (known, at) = (Known::real(graph, service.object), service.object.name_field());
    if known.name == search.named.name && !has_port(graph, link, known) {
        return search.candidates.retain(|candidate| candidate.value != known);
    }
    let wants_metrics = search.wants_role(Role::Metrics);
    let candidate = search.candidates.of(known);
    let is_rival = |other: &&Link<'a>| {
        link.row.exclusive && other.row.policy == link.row.policy && !link.is_twin_of(other)
    };
    if let Some(other) = graph.links_naming(known).find(is_rival).and_then(Link::named) {
        candidate.veto(Veto::Claimed, other.field);
    }
    let is_named_for_it = known.name == link.from().name
        || candidate.has(&Clue::Renamed)
        || candidate.has(&Clue::ReleasePrefix);
    if !is_named_for_it
        && !wants_metrics
        && port_on(graph, link, service).and_then(ServicePort::role) == Some(Role::Metrics)
    {
        candidate.veto(Veto::OtherRole(Role::Metrics), at);
    }
    if service.is_headless() && !is_named_for_it && !candidate.has(&Clue::Headless) {
        candidate.doubt(Doubt::Headless);
    }
    // With a suffix more, it is as likely a sibling of the Service that is absent.
    candidate.fits = candidate.has(&Clue::Misspelling);
}

/// The caller injects a Certificate that lies beside the missing Service, and that the render has
/// under no name or namespace: both are someone else's.
fn trusts_another_release<'a>(search: &Search<'a>, call: Call<'a>) -> bool {
    let graph = search.graph;
    let injection =
        graph.links_from(call.caller).iter().filter(|link| link.state.dangles()).filter_map(Link::named);
    injection.filter(|named| named.kind == "Certificate").any(|named| {
        let (ours, _) = graph.nearby(named.kind, graph.release_namespace, &[named.name]);
        named.namespace == search.named.namespace
            && !is_placeholder(named.name)
            && graph.known_as(named.name).next().is_none()
            && !ours.is_empty()
            && !ours.iter().any(|certificate| are_alike(certificate.name, named.name))
    })
}

/// The caller trusts a certificate; a Service that serves it, or that it names, is the one.
fn by_certificate<'a>(search: &mut Search<'a>, call: Call<'a>, service: &'a Service<'a>) {
    let graph = search.graph;
    let injected = graph.injected(call.caller);
    let candidate = search.candidates.of(Known::real(graph, service.object));
    if let (Some(certificate), Some(host)) = (injected, graph.host(service.object)) {
        let names = certificate.spec().get("dnsNames");
        if names.strings().any(|name| name == host) {
            candidate.support(Clue::NamedByTrustedCertificate, names);
        }
    }
    let port = port_on(graph, call.link, service).filter(|_| injected.is_some() || call.ca_bundle().exists());
    let Some(served) = port.and_then(|port| Served::through(graph, service, port, Role::Webhook)) else {
        return;
    };
    match &served.material {
        Material::Certificate(certificate) if injected == Some(*certificate) => {
            candidate.support(Clue::ServesTrustedCertificate, served.mount.name);
        }
        Material::Pem { chain, .. } => match call.trusted().and_then(|roots| chain.is_trusted_by(&roots)) {
            Some(true) => candidate.support(Clue::ServesTrustedCertificate, served.mount.name),
            Some(false) if service.object.name != search.named.name => {
                candidate.veto(Veto::Untrusted, served.mount.name)
            }
            _ => {}
        },
        _ => {}
    }
}

fn judge_for_webhook<'a>(search: &mut Search<'a>, call: Call<'a>, service: &'a Service<'a>) {
    let graph = search.graph;
    let (known, at) = (Known::real(graph, service.object), service.object.name_field());
    let is_misplaced = known.name == search.named.name || search.candidates.of(known).has(&Clue::Renamed);
    let could_answer = |port: &ServicePort<'a>| port.role().is_none_or(|role| role.can_serve(Role::Webhook));
    let Some(port) = port_on(graph, call.link, service) else {
        return search
            .candidates
            .retain(|candidate| candidate.value != known || service.ports.iter().any(could_answer));
    };
    let candidate = search.candidates.of(known);
    if service.is_headless() {
        candidate.veto(Veto::HeadlessBehindWebhook, at);
    }
    let role = role_behind(graph, service, port);
    if let Some(role) =
        role.filter(|role| !role.can_serve(Role::Webhook) && Role::of(search.named.name) != Some(*role))
    {
        candidate.veto(Veto::OtherRole(role), at);
    }
    for (pod, number) in service.backends(port) {
        let mut webhook_ports =
            pod.ports().filter(|own| own.name.and_then(Role::of) == Some(Role::Webhook)).peekable();
        let misses_it = webhook_ports.peek().is_some() && webhook_ports.all(|own| own.number != number);
        let is_called = graph.calls_to(service).any(|other| other.caller.kind != Kind::ApiService);
        if misses_it && !is_misplaced && !is_called && call.caller.kind != Kind::ApiService {
            candidate.veto(Veto::MissesWebhookPort, at);
        }
        if let Some(plain) = speaks_tls(graph, pod, number).filter(|tls| !tls.holds && !is_misplaced) {
            candidate.veto(Veto::CrossesTls, plain.witness.at);
        }
    }
    let is_named_for_tls =
        port.name.into_iter().chain(port.target.name()).any(|name| says_tls(name) == Some(true));
    candidate.fits = role == Some(Role::Webhook)
        || is_named_for_tls
        || Served::through(graph, service, port, Role::Webhook).is_some();
}

fn role_behind<'a>(graph: &'a Graph<'a>, service: &'a Service<'a>, port: &ServicePort<'a>) -> Option<Role> {
    let behind = service.backends(port).next();
    let listener = behind
        .and_then(|(pod, number)| graph.listener(pod, number, false)?.role)
        .filter(|role| *role != Role::Web);
    let declared = behind.and_then(|(pod, number)| pod.declared(Port::Number(number))?.name);
    // A Service's name starts with its release's, which may be anything.
    listener.or(Role::of_any([port.name, port.target.name(), declared, last_word(service.object.name)]))
}
