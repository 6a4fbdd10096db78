//! Reads what a reference asks for, at a place that its row has found.

use super::address::{self, Address};
use super::link::{Named, Selected, Wanted};
use super::reference::{Content, NameField, Reference, Syntax};
use super::rows::Rows;
use crate::facts::names::suggests_tls;
use crate::kube::{Field, Index, Kind, Namespace, Object, Scope, Selector, is_filled_in_later, may_be_same};

/// `None` if nothing is asked for there.
pub fn wanted<'a>(index: &Index<'a>, rows: &Rows, row: &'a Reference, at: Field<'a>) -> Option<Wanted<'a>> {
    if row.to.own {
        Some(Wanted::Referrer)
    } else if row.to.name.is_some() {
        named(index, rows, row, at).map(Wanted::Named)
    } else {
        selected(index, row, at).map(Wanted::Selected)
    }
}

fn target_kind<'a>(row: &'a Reference, at: Field<'a>) -> Option<&'a str> {
    let kind = row.to.kind.as_ref()?;
    let written = kind.at.as_ref().and_then(|path| path.get(at).str());
    written.or(kind.default.as_deref())
}

/// The object that a reference names. `None` if it has no name or no kind.
pub fn named<'a>(index: &Index<'a>, rows: &Rows, row: &'a Reference, at: Field<'a>) -> Option<Named<'a>> {
    let name_field = row.to.name.as_ref()?;
    let field = name_field.at.get(at);
    let kind = target_kind(row, at)?;
    let text = field.str()?;
    let (stated_namespace, name) = match name_field.syntax {
        Syntax::Name => (row.to.namespace.as_ref().and_then(|path| path.get(at).str()), text),
        Syntax::NamespacedName => match text.split_once('/') {
            Some((namespace, name)) => (Some(namespace), name),
            None => (None, text),
        },
        Syntax::ServiceHost => service_host(text).unwrap_or((None, text)),
        Syntax::Addresses => return None,
    };
    // Both mean the referrer's namespace.
    let stated_namespace = stated_namespace.filter(|namespace| !["", "."].contains(namespace));

    let kind_row = rows.kinds.row(row.to.group.as_deref(), kind);
    let mut lacks_namespace = false;
    let mut namespace = if kind_row.is_some_and(|kind_row| kind_row.scope == Scope::Cluster) {
        None
    } else if stated_namespace.is_some() {
        stated_namespace
    } else if at.object.is_cluster_wide() {
        lacks_namespace = row.can_state_namespace();
        None
    } else if row.to.anywhere {
        None
    } else {
        index.namespace(at.object)
    };

    if name_field.syntax == Syntax::ServiceHost
        && let Some(meant) = namespace_of_half_host(index, text)
    {
        namespace = Some(meant);
    }

    let mut holds = row.to.holds;
    if holds.is_none() && row.key_pair_policy.is_some() && is_for_a_key_pair(at, field) {
        holds = Some(Content::KeyPair);
    }
    Some(Named { field, kind, name, stated_namespace, namespace, lacks_namespace, holds, host: None })
}

/// The Services that a text calls.
pub fn addresses<'a>(index: &Index<'a>, name_field: &NameField, at: Field<'a>) -> Vec<Named<'a>> {
    let field = name_field.at.get(at);
    let text = field.str().unwrap_or_default();
    let mut called = address::all(text, |address| means_a_service(index, field.object, address));
    if !called.is_empty() {
        // A repair rewrites an address wherever it stands in the text, so one such scheme is enough.
        let skipped = address::all(text, |address| has_skipped_scheme(name_field, address));
        called.retain(|address| skipped.iter().all(|other| other.whole != address.whole));
    }
    let mut services = Vec::new();
    for address in called {
        services.push(Named {
            field,
            kind: "Service",
            name: address.name,
            stated_namespace: address.namespace,
            namespace: address.namespace.or(index.namespace(field.object)),
            lacks_namespace: false,
            holds: None,
            host: Some(address.host),
        });
    }
    services
}

fn has_skipped_scheme(name_field: &NameField, address: &Address<'_>) -> bool {
    let Some(scheme) = address.scheme else { return false };
    name_field.skip_schemes.iter().any(|skipped| skipped.eq_ignore_ascii_case(scheme))
}

/// A host without `.svc` counts only where it stands as a host does, and is a Service's name or
/// starts like the referrer's.
fn means_a_service<'a>(index: &Index<'a>, referrer: &'a Object<'a>, address: &Address<'a>) -> bool {
    if address.is_qualified {
        return true;
    }
    // Without the dash, `redis:7` could be an image.
    let is_host_and_port = address.port.is_some() && address.name.contains('-');
    if !address.is_in_url && !is_host_and_port {
        return false;
    }
    let referrer_namespace = index.namespace(referrer);
    match address.namespace {
        None => starts_like(address.name, referrer) || has_service(index, referrer_namespace, address.name),
        // While namespaces are unknown, `example.com` would fit any Service called `example`.
        Some(_) => referrer_namespace.is_some() && has_service(index, address.namespace, address.name),
    }
}

fn starts_like<'a>(name: &str, referrer: &'a Object<'a>) -> bool {
    referrer.prefixes().any(|prefix| name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('-')))
}

fn has_service<'a>(index: &Index<'a>, namespace: Namespace<'a>, name: &str) -> bool {
    let mut namesakes = index.named(name).iter();
    namesakes.any(|object| object.kind == Kind::Service && may_be_same(index.namespace(object), namespace))
}

/// The namespace, if one is stated, and the name. `None` for a host outside the cluster.
pub fn service_host(host: &str) -> Option<(Option<&str>, &str)> {
    let mut labels = host.split('.');
    match (labels.next()?, labels.next(), labels.next()) {
        (name, ..) if name.contains('*') => None,
        (name, None, _) => Some((None, name)),
        (name, Some(namespace), Some("svc")) => Some((Some(namespace), name)),
        _ => None,
    }
}

/// The second label of a host such as `api.shop`, if that namespace has such a Service. DNS would
/// complete this host, but a mesh takes it as it is.
pub fn namespace_of_half_host<'a>(index: &Index<'a>, host: &'a str) -> Option<&'a str> {
    let (name, namespace) = host.split_once('.')?;
    let service = index.find(Kind::Service, Some(namespace), name)?;
    // A Service whose namespace is unknown would fit `example.com` too.
    if index.namespace(service) == Some(namespace) { Some(namespace) } else { None }
}

/// Whether a Secret volume is meant for a certificate and its key: by the keys that it picks, or
/// else by its name, its Secret's or the path of a mount.
fn is_for_a_key_pair<'a>(source: Field<'a>, secret_name: Field<'a>) -> bool {
    let picked_keys: Vec<&str> =
        source.get("items").items().filter_map(|item| item.get("key").str()).collect();
    if !picked_keys.is_empty() {
        return picked_keys.contains(&"tls.key");
    }
    let Some(template) = source.object.pod_template() else { return false };
    let pod = template.get("spec");
    let volume = pod.get("volumes").items().find(|volume| has_secret_source(*volume, source));
    let volume_name = volume.and_then(|volume| volume.get("name").str());
    if secret_name.str().is_some_and(suggests_tls) || volume_name.is_some_and(suggests_tls) {
        return true;
    }
    for container in pod.get("containers").items() {
        for mount in container.get("volumeMounts").items() {
            if mount.get("name").str() == volume_name
                && mount.get("mountPath").str().is_some_and(suggests_tls)
            {
                return true;
            }
        }
    }
    false
}

fn has_secret_source<'a>(volume: Field<'a>, source: Field<'a>) -> bool {
    volume.get("secret") == source
        || volume.at(&["projected", "sources"]).items().any(|projected| projected.get("secret") == source)
}

fn selected<'a>(index: &Index<'a>, row: &'a Reference, at: Field<'a>) -> Option<Selected<'a>> {
    let field = row.to.labels.as_ref().or(row.to.selector.as_ref())?.get(at).present()?;
    let is_plain_map = row.to.labels.is_some();
    let selector = if is_plain_map { Selector::of_map(field) } else { Selector::of(field) };
    // An empty label selector picks everything, but an empty map picks nothing.
    if is_plain_map && selector.labels.pairs.is_empty() {
        return None;
    }
    Some(Selected {
        field,
        kind: target_kind(row, at)?,
        selector,
        namespaces: searched_namespaces(index, row, at),
    })
}

/// The selector that narrows the namespaces in which the row's own selector looks, if one is written.
pub fn namespace_selector<'a>(row: &Reference, at: Field<'a>) -> Option<Field<'a>> {
    row.to.namespace_selector.as_ref()?.get(at).present()
}

/// Where a selector looks. `None` is anywhere.
fn searched_namespaces<'a>(index: &Index<'a>, row: &Reference, at: Field<'a>) -> Vec<Namespace<'a>> {
    if row.to.anywhere || namespace_selector(row, at).is_some() {
        return vec![None];
    }
    if let Some(path) = &row.to.namespaces {
        let scope = path.get(at);
        let names = scope.get("matchNames").strings();
        if scope.get("any").is_true() || names.clone().any(is_filled_in_later) {
            return vec![None];
        }
        let listed: Vec<Namespace<'a>> = names.map(Some).collect();
        if !listed.is_empty() {
            return listed;
        }
    }
    vec![index.namespace(at.object)]
}
