//! Reads what a reference asks for, at a place that its row has found.

use super::address::{self, Address};
use super::link::{Named, Selected, Wanted};
use super::reference::{Content, Reference, Syntax};
use super::rows::Rows;
use crate::facts::names::{is_substituted_later, suggests_tls};
use crate::kube::{Field, Index, Kind, Scope, Selector, may_be_same};

/// `None` if nothing is asked for there.
pub fn wanted<'a>(index: &Index<'a>, rows: &Rows, row: &'a Reference, at: Field<'a>) -> Option<Wanted<'a>> {
    match &row.to {
        to if to.own => Some(Wanted::Own),
        to if to.name.is_some() => named(index, rows, row, at).map(Wanted::Named),
        _ => selected(index, row, at).map(Wanted::Selected),
    }
}

fn kind<'a>(row: &'a Reference, at: Field<'a>) -> Option<&'a str> {
    let kind = row.to.kind.as_ref()?;
    kind.at.as_ref().and_then(|path| path.get(at).str()).or(kind.default.as_deref())
}

pub fn named<'a>(index: &Index<'a>, rows: &Rows, row: &'a Reference, at: Field<'a>) -> Option<Named<'a>> {
    let written = row.to.name.as_ref()?;
    let (field, kind) = (written.at.get(at), kind(row, at)?);
    let text = field.str()?;
    let (stated_namespace, name) = match written.syntax {
        Syntax::Name => (row.to.namespace.as_ref().and_then(|path| path.get(at).str()), text),
        Syntax::NamespacedName => {
            text.split_once('/').map_or((None, text), |(namespace, name)| (Some(namespace), name))
        }
        Syntax::ServiceHost => service_host(text).unwrap_or((None, text)),
        Syntax::Addresses => return None,
    };
    let stated_namespace = stated_namespace.filter(|namespace| !["", "."].contains(namespace));
    let is_cluster_wide =
        rows.kinds.row(row.to.group.as_deref(), kind).is_some_and(|own| own.scope == Scope::Cluster);
    let home = index.namespace(at.object).filter(|_| !at.object.is_cluster_wide());
    let takes_namespace = row.to.namespace.is_some() || written.syntax != Syntax::Name;
    Some(Named {
        field,
        kind,
        name,
        stated_namespace,
        namespace: stated_namespace.or(home.filter(|_| !row.to.anywhere)).filter(|_| !is_cluster_wide),
        host: None,
        lacks_namespace: takes_namespace
            && stated_namespace.is_none()
            && at.object.is_cluster_wide()
            && !is_cluster_wide,
        holds: row
            .to
            .holds
            .or((row.key_pair_policy.is_some() && is_for_a_key_pair(at, field)).then_some(Content::KeyPair)),
    })
}

/// The Services that a text calls. A bare word counts only where it stands as a host does, and is a
/// Service's name or starts like the referrer's.
pub fn addresses<'a>(index: &Index<'a>, field: Field<'a>) -> Vec<Named<'a>> {
    let (text, home) = (field.str().unwrap_or_default(), index.namespace(field.object));
    let is_wanted = |own: &Address<'a>| {
        let stands_as_host = own.is_in_url || own.port.is_some() && own.name.contains('-');
        let is_ours = || {
            let mut prefixes = field.object.prefixes();
            prefixes.any(|prefix| own.name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('-')))
        };
        own.is_qualified
            || stands_as_host
                && (own.namespace.is_none() && is_ours()
                    || index.named(own.name).iter().any(|object| {
                        object.kind == Kind::Service
                            && may_be_same(index.namespace(object), own.namespace.or(home))
                    }) && (own.namespace.is_none() || home.is_some()))
    };
    let named = |address: Address<'a>| Named {
        field,
        kind: "Service",
        name: address.name,
        stated_namespace: address.namespace,
        namespace: address.namespace.or(home),
        lacks_namespace: false,
        holds: None,
        host: Some(address.host),
    };
    address::all(text, is_wanted).into_iter().map(named).collect()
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

/// By the keys that the volume picks, or else by its name, its Secret's or the path of a mount.
fn is_for_a_key_pair<'a>(source: Field<'a>, name: Field<'a>) -> bool {
    let mut picked = source.get("items").items().filter_map(|item| item.get("key").str()).peekable();
    if picked.peek().is_some() {
        return picked.any(|key| key == "tls.key");
    }
    let Some(pod) = source.object.pod_template().map(|template| template.get("spec")) else { return false };
    let holds_it = |volume: &Field<'a>| {
        volume.get("secret") == source
            || volume.at(&["projected", "sources"]).items().any(|own| own.get("secret") == source)
    };
    let volume = pod.get("volumes").items().find(holds_it).and_then(|volume| volume.get("name").str());
    let mounts = pod.get("containers").items().flat_map(|container| container.get("volumeMounts").items());
    let paths = mounts
        .filter(|mount| mount.get("name").str() == volume)
        .filter_map(|mount| mount.get("mountPath").str());
    name.str().into_iter().chain(volume).chain(paths).any(suggests_tls)
}

fn selected<'a>(index: &Index<'a>, row: &'a Reference, at: Field<'a>) -> Option<Selected<'a>> {
    let (field, selector) = match (&row.to.labels, &row.to.selector) {
        (Some(path), _) => (path.get(at), Selector::of_map(path.get(at))),
        (_, path) => (path.as_ref()?.get(at), Selector::of(path.as_ref()?.get(at))),
    };
    if row.to.labels.is_some() && selector.labels.pairs.is_empty() || !field.exists() {
        return None;
    }
    let scope = row.to.namespaces.as_ref().map(|path| path.get(at));
    let mut namespaces: Vec<Option<&'a str>> =
        scope.into_iter().flat_map(|scope| scope.get("matchNames").strings()).map(Some).collect();
    if row.to.anywhere
        || scope.is_some_and(|scope| scope.get("any").is_true())
        || namespaces.iter().flatten().any(|name| is_substituted_later(name))
    {
        namespaces = vec![None];
    } else if namespaces.is_empty() {
        namespaces.push(index.namespace(at.object));
    }
    Some(Selected { field, kind: kind(row, at)?, selector, namespaces })
}
