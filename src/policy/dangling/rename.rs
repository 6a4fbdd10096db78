//! The edits that aim a reference at another object.

use serde_json::Value;

use crate::facts::names::is_placeholder;
use crate::finding::{Change, NEEDS_NAMESPACE};
use crate::kube::may_be_same;
use crate::links::{Graph, Known, Link, Named, Syntax};

/// `name`, or `namespace/name`.
fn qualified(namespace: Option<&str>, name: &str) -> String {
    namespace.map_or(name.to_owned(), |namespace| format!("{namespace}/{name}"))
}

pub fn as_written(named: Named<'_>) -> String {
    qualified(named.stated_namespace, named.name)
}

pub fn rename<'a>(
    graph: &Graph<'a>,
    link: &Link<'a>,
    named: Named<'a>,
    meant: Known<'a>,
) -> Result<Change, String> {
    let namespace = namespace_to_state(graph, link, named, meant)?;
    if let Some(old) = named.address() {
        let zone = old.host.splitn(3, '.').nth(2);
        let host: Vec<&str> = [meant.name].into_iter().chain(namespace).chain(zone).collect();
        return Ok(Change::readdressing(named.field, &old, &(host.join(".") + &old.whole[old.host.len()..])));
    }
    let new = qualified(namespace, meant.name);
    let text = match (link.row.syntax(), namespace) {
        (Syntax::NamespacedName, _) => new.clone(),
        (Syntax::ServiceHost, Some(namespace)) => {
            let written = named.field.str().and_then(|host| host.split_once(".svc"));
            format!(
                "{}.{namespace}.svc{}",
                meant.name,
                written.map_or(".cluster.local", |(_, domain)| domain)
            )
        }
        _ => meant.name.to_owned(),
    };
    let mut edits = named.field.merge(text.into());
    if let (Some(path), Some(namespace)) = (&link.row.to.namespace, namespace) {
        edits.extend(path.set(link.at, namespace.into()));
    }
    let mut summary = format!("the {} {} is now ", named.kind, Value::from(as_written(named)));
    if meant.kind != named.kind {
        summary += &format!("the {} ", meant.kind);
        let fields = link.row.to.kind.as_ref();
        if let Some(path) = fields.and_then(|fields| fields.at.as_ref()) {
            edits.extend(path.set(link.at, meant.kind.into()));
        }
        if let Some(path) = fields.and_then(|fields| fields.api_version.as_ref())
            && meant.made.is_none()
        {
            edits.extend(path.set(link.at, meant.object.api_version.into()));
        }
    }
    Ok(Change::new(format!("{summary}{}", Value::from(new)), edits))
}

/// `None` if the reference can do without one.
fn namespace_to_state<'a>(
    graph: &Graph<'a>,
    link: &Link<'a>,
    named: Named<'a>,
    meant: Known<'a>,
) -> Result<Option<&'a str>, &'static str> {
    let can_state_one = link.row.to.namespace.is_some() || link.row.syntax() != Syntax::Name;
    let is_elsewhere = can_state_one && !may_be_same(meant.namespace, graph.namespace(link.from()));
    if named.stated_namespace.is_none() && !named.lacks_namespace && !is_elsewhere {
        return Ok(None);
    }
    let stated =
        named.stated_namespace.filter(|namespace| !is_placeholder(namespace) && *namespace != meant.name);
    meant.namespace.or(stated).map(Some).ok_or(NEEDS_NAMESPACE)
}
