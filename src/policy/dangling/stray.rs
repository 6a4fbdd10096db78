//! A target that lies in another namespace, which the reference cannot reach from its own.

use serde_json::json;

use crate::facts::Witness;
use crate::finding::{Change, Finding};
use crate::infer::Strength;
use crate::kube::Kind;
use crate::links::{Graph, Known, Link, Named, Syntax};

/// The one object of that name, of the referrer's release, that nothing uses where it is.
pub fn find<'a>(graph: &'a Graph<'a>, link: &Link<'a>, named: Named<'a>) -> Option<Known<'a>> {
    let can_name_a_namespace = link.row.to.namespace.is_some() || link.row.syntax() != Syntax::Name;
    if can_name_a_namespace || !link.targets.is_empty() || named.namespace.is_none() {
        return None;
    }
    let mut strays = graph.known_as(named.name).filter(|known| is_stray(graph, link, named, *known));
    let first = strays.next()?;
    if strays.next().is_some() { None } else { Some(first) }
}

fn is_stray<'a>(graph: &'a Graph<'a>, link: &Link<'a>, named: Named<'a>, known: Known<'a>) -> bool {
    if known.made.is_some() || known.object.is_context || !graph.is_of_kind(link.row, named.kind, known) {
        return false;
    }
    if graph.are_of_two_releases(link.from(), known.object) {
        return false;
    }
    // One that states its namespace was put there on purpose, unless labels tie it to the referrer.
    let are_labelled = known.object.release().is_some() && link.from().release().is_some();
    // A binding that names an account does not use it.
    let is_used = graph.links_naming(known).any(|other| other.from().kind != Kind::Binding);
    (known.object.namespace.is_none() || are_labelled) && !is_used
}

pub fn moved<'a>(finding: Finding, named: Named<'a>, stray: Known<'a>) -> Finding {
    let (object, namespace) = (stray.object, named.namespace.unwrap_or_default());
    let edits = object.root().merge(json!({"metadata": {"namespace": namespace}}));
    let change =
        Change::new(format!("{object} is now in the namespace \"{namespace}\", where it is used"), edits);
    finding
        .based_on(Strength::Misplaced)
        .because([Witness::new(object.name_field(), "this has that name, in another namespace")])
        .proposing(change.offer("an upgrade deletes the object where it is now"))
}
