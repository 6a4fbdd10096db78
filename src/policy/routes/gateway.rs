//! The Gateway API's consent between namespaces: ReferenceGrants, and a listener's `allowedRoutes`.

use crate::facts::Witness;
use crate::finding::{Finding, Severity};
use crate::kube::{Field, Kind, Object};
use crate::links::{Graph, Link, Named};

const GROUP: &str = "gateway.networking.k8s.io";

/// The referrer's namespace and the target's, if both are known and differ.
fn crossing<'a>(graph: &Graph<'a>, link: &Link<'a>) -> Option<(&'a str, &'a str)> {
    let (from, to) = (graph.namespace(link.from())?, link.named()?.stated_namespace?);
    if from == to || link.targets.is_empty() || link.from().awaits_a_value_in(from) {
        return None;
    }
    Some((from, to))
}

pub fn check_backend_grants<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    graph.links().iter().filter_map(|link| lacks_grant(graph, link, "Service")).collect()
}

pub fn check_certificate_grants<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    graph.links().iter().filter_map(|link| lacks_grant(graph, link, "Secret")).collect()
}

fn lacks_grant<'a>(graph: &'a Graph<'a>, link: &Link<'a>, kind: &str) -> Option<Finding> {
    let named = link.named()?;
    if !link.row.needs_grant || named.kind != kind || is_for_a_mesh(link.from()) {
        return None;
    }
    let (from, to) = crossing(graph, link)?;
    for grant in graph.all(Kind::Grant) {
        if graph.namespace(grant) == Some(to) && allows(grant, link.from().kind_name, from, named) {
            return None;
        }
    }
    let severity = if graph.context.is_complete { Severity::Error } else { Severity::Warning };
    let message = format!(
        "no ReferenceGrant in \"{to}\" lets the {} use the {kind} \"{}\"",
        link.from().kind_name,
        named.name
    );
    let help =
        format!("add a ReferenceGrant to \"{to}\" that admits {}s from \"{from}\"", link.from().kind_name);
    Some(Finding::new(severity, named.field, message).help(help))
}

/// A route whose parents are Services needs no grant, as it only redirects its own callers (GEP-1294).
fn is_for_a_mesh<'a>(route: &'a Object<'a>) -> bool {
    let mut parents = route.spec().get("parentRefs").items();
    parents.clone().next().is_some() && parents.all(|parent| parent.get("kind").str() == Some("Service"))
}

/// Whether a grant lets objects of a kind and namespace refer to the named target.
fn allows<'a>(grant: &'a Object<'a>, kind: &str, namespace: &str, target: &Named<'a>) -> bool {
    let (mut from, mut to) = (grant.spec().get("from").items(), grant.spec().get("to").items());
    from.any(|entry| entry.get("kind").str() == Some(kind) && entry.get("namespace").str() == Some(namespace))
        && to.any(|entry| {
            entry.get("kind").str() == Some(target.kind)
                && entry.get("name").str().is_none_or(|name| name == target.name)
        })
}

pub fn check_listeners<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let parents = graph.links().iter().filter(|link| link.row.to.group.as_deref() == Some(GROUP));
    parents.filter_map(|link| fails_to_attach(graph, link)).collect()
}

fn fails_to_attach<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> Option<Finding> {
    let gateway = link.target()?.object();
    let (section, port) = (link.at.get("sectionName").str(), link.at.get("port"));
    let mut listeners: Vec<Field<'a>> = gateway.spec().get("listeners").items().collect();
    listeners.retain(|listener| section.is_none() || listener.get("name").str() == section);
    let witness = Witness::new(*listeners.first()?, "this is the listener");
    listeners.retain(|listener| port.port_number().is_none() || listener.get("port").json() == port.json());
    let (at, fault, help) = if listeners.is_empty() {
        (
            port,
            format!("has no such listener on port {}", port.json()),
            "name a listener's port, or drop `port`",
        )
    } else if crossing(graph, link).is_some() && listeners.into_iter().all(keeps_to_its_namespace) {
        (
            link.named()?.field,
            "admits only the routes of its own namespace".to_owned(),
            "admit this namespace in the listener's allowedRoutes, or move the route to the Gateway's",
        )
    } else {
        return None;
    };
    Some(
        Finding::error(at, format!("the route does not attach, as {gateway} {fault}"))
            .because([witness])
            .help(help),
    )
}

fn keeps_to_its_namespace(listener: Field<'_>) -> bool {
    listener.at(&["allowedRoutes", "namespaces", "from"]).str().is_none_or(|from| from == "Same")
}
