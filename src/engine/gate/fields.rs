//! The third question, as far as the edited fields answer it: does an edit admit more, drop a
//! value, change a meaning, or fail the next upgrade?

use json_patch::PatchOperation;
use serde_json::Value;

use super::objection::{Answer, Objection};
use crate::api::fields::{FieldRow, Stakes};
use crate::api::refusal::{Class, Refusal};
use crate::api::schema::Schema;
use crate::api::shape::Departure;
use crate::api::update;
use crate::finding::{Proof, Proposal};
use crate::kube::{Edit, Kind, Object};
use crate::links::Graph;
use crate::yaml::Data;

const ADMITS_MORE: Objection = Objection::Cost("without that field, more is admitted, allowed or selected");
const MAY_ADMIT_MORE: Objection =
    Objection::Cost("in a custom resource, an absent field may admit more than an empty one");
const DROPS_A_VALUE: Objection = Objection::Cost("it drops a value that someone wrote");
const MAY_BE_OCTAL: Objection =
    Objection::Cost("the digits of a file mode may be meant as octal or as decimal");
const EMPTY_MEANS_ALL: Objection =
    Objection::Cost("an empty selector picked nothing, and would pick everything");
const IMMUTABLE: Objection = Objection::Cost(
    "the field cannot change once the object exists, so the next upgrade of an installed release fails",
);
const MERGED_BY_NUMBER: Objection = Objection::Cost(
    "Helm 3 merges ports by number alone, so on an upgrade the edit lands on the other port of that number",
);

/// The highest of the reference's own stakes and those of the edited fields.
pub fn stakes<'a>(graph: &'a Graph<'a>, proposal: &Proposal) -> Stakes {
    let mut highest = proposal.aim.as_ref().map_or(Stakes::Pod, |aim| aim.stakes);
    for edit in &proposal.change.edits {
        for row in FieldRow::of_field(&graph.objects[edit.object], edit.path()) {
            highest = highest.max(row.stakes.unwrap_or(highest));
        }
    }
    highest
}

pub fn does_nothing_else<'a>(graph: &'a Graph<'a>, proposal: &Proposal) -> Answer {
    let edits = &proposal.change.edits;
    for edit in edits {
        let object = &graph.objects[edit.object];
        if keeps_what_is_installed(graph, object, edit) {
            continue;
        }
        // An object that is refused cannot have been installed.
        if proposal.proof != Proof::Refused {
            survives_an_upgrade(graph, object, edit)?;
        }
        let Some(old) = object.value.pointer(edit.path()) else { continue };
        match &edit.operation {
            PatchOperation::Remove(_) if is_forbidden(graph, object, old) => {}
            PatchOperation::Remove(_) => may_remove(object, edit.path(), old, edits)?,
            PatchOperation::Replace(replace) => may_replace(object, edit.path(), old, &replace.value, edits)?,
            _ => {}
        }
    }
    Ok(())
}

/// Whether the API server forbids the value beside a field that decides what the object is.
fn is_forbidden<'a>(graph: &'a Graph<'a>, object: &Object<'a>, value: &Data) -> bool {
    let departures = graph.departures();
    let first = departures.partition_point(|departure| departure.field().object.id < object.id);
    for departure in departures[first..].iter().take_while(|departure| departure.field().object == object) {
        if let Departure::Refused(Refusal {
            at, class: Class::Conflicting { with, is_decided: true }, ..
        }) = departure
            && std::ptr::eq(at.json(), value)
        {
            return with.exists();
        }
    }
    false
}

fn may_remove(object: &Object<'_>, path: &str, old: &Data, edits: &[Edit]) -> Answer {
    if old.is_null() || has_an_equal_item(object, path, old) {
        return Ok(());
    }
    let rows = FieldRow::of_field(object, path);
    let is_moved = edits.iter().filter_map(Edit::value).any(|new| holds(new, old));
    if !is_moved && rows.iter().any(|row| row.absent_means_all) {
        return Err(ADMITS_MORE);
    }
    if is_hollow(old) {
        let is_built_in =
            Schema::of_kind(object.api_version, object.kind_name).is_some() || !object.group().contains('.');
        return if is_built_in || path.starts_with("/metadata/") { Ok(()) } else { Err(MAY_ADMIT_MORE) };
    }
    let is_placeholder = rows.iter().any(|row| row.injected);
    if is_moved
        || is_placeholder
        || is_replaced_by_a_sibling(object, path, edits)
        || stands_at_another_level(object, path, old)
    {
        return Ok(());
    }
    Err(DROPS_A_VALUE)
}

fn may_replace(object: &Object<'_>, path: &str, old: &Data, new: &Value, edits: &[Edit]) -> Answer {
    if path == "/apiVersion" {
        return keeps_empty_selectors_empty(object, edits);
    }
    let rows = FieldRow::of_field(object, path);
    let is_ambiguous_mode = new.is_number() && old.as_str().is_some_and(|digits| !digits.starts_with('0'));
    if is_ambiguous_mode && rows.iter().any(|row| row.octal) {
        return Err(MAY_BE_OCTAL);
    }
    let new = Data::from(new);
    if !is_a_scalar(&new) && is_hollow(&new) && !is_hollow(old) && rows.iter().any(|row| row.absent_means_all)
    {
        return Err(ADMITS_MORE);
    }
    if is_a_scalar(old) || is_a_scalar(&new) {
        return Ok(());
    }
    if count_values(&new) < count_values(old) { Err(DROPS_A_VALUE) } else { Ok(()) }
}

fn keeps_empty_selectors_empty(object: &Object<'_>, edits: &[Edit]) -> Answer {
    for path in FieldRow::of_kind(object).filter(|row| row.empty_means_all).flat_map(|row| &row.at) {
        let is_empty = object.value.pointer(path).is_some_and(|value| !value.is_null() && is_hollow(value));
        if is_empty && !edits.iter().any(|edit| edit.path() == path) {
            return Err(EMPTY_MEANS_ALL);
        }
    }
    Ok(())
}

fn is_a_scalar(value: &Data) -> bool {
    !value.is_array() && !value.is_object()
}

fn children(value: &Data) -> impl Iterator<Item = &Data> {
    value.items().iter().chain(value.pairs().iter().map(|(_, child)| child))
}

/// Empty, or made of nothing but empty parts.
fn is_hollow(value: &Data) -> bool {
    if is_a_scalar(value) { value.is_null() || *value == "" } else { children(value).all(is_hollow) }
}

fn count_values(value: &Data) -> usize {
    if is_a_scalar(value) { usize::from(!is_hollow(value)) } else { children(value).map(count_values).sum() }
}

/// Whether `old` is `new`, or lies somewhere in it.
fn holds(new: &Value, old: &Data) -> bool {
    match new {
        _ if old == new => true,
        Value::Array(items) => items.iter().any(|item| holds(item, old)),
        Value::Object(map) => map.values().any(|value| holds(value, old)),
        _ => false,
    }
}

/// The pointer of a field's parent, and its key or index there.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or_default()
}

fn has_an_equal_item(object: &Object<'_>, path: &str, old: &Data) -> bool {
    let items = object.value.pointer(split(path).0).map_or(&[][..], Data::items);
    items.iter().filter(|item| *item == old).nth(1).is_some()
}

/// As `httpGet` is by `tcpSocket`, or a port's `name` by its `number`.
fn is_replaced_by_a_sibling(object: &Object<'_>, path: &str, edits: &[Edit]) -> bool {
    let mut added = edits
        .iter()
        .filter(|edit| edit.object == object.id && matches!(edit.operation, PatchOperation::Add(_)));
    added.any(|edit| split(edit.path()).0 == split(path).0)
}

/// Whether a map above or below the field's own has the same key and value. Two fields called `name`
/// say two things, however equal they are.
fn stands_at_another_level(object: &Object<'_>, path: &str, old: &Data) -> bool {
    let (parent, key) = split(path);
    let Some(map) = object.value.pointer(parent) else { return false };
    if key == "name" || map.pairs().len() == 1 {
        return false;
    }
    let mut above = parent.match_indices('/').filter_map(|(end, _)| object.value.pointer(&parent[..end]));
    above.any(|map| map.get(key) == Some(old)) || children(map).any(|child| has_pair(child, key, old))
}

fn has_pair(value: &Data, key: &str, wanted: &Data) -> bool {
    value.get(key) == Some(wanted) || children(value).any(|child| has_pair(child, key, wanted))
}

/// The cluster has such a value already, so the edit changes nothing there.
fn keeps_what_is_installed<'a>(graph: &'a Graph<'a>, object: &'a Object<'a>, edit: &Edit) -> bool {
    let Some(installed) = graph.installed_self(object) else { return false };
    if !update::is_immutable(object, edit.path()) {
        return false;
    }
    let value = installed.value.pointer(edit.path()).unwrap_or(Data::NULL);
    edit.value().map_or(value.is_null(), |new| value == new)
}

fn survives_an_upgrade<'a>(graph: &'a Graph<'a>, object: &'a Object<'a>, edit: &Edit) -> Answer {
    // A hook is created anew each time.
    if object.is_hook() || object.annotation("argocd.argoproj.io/hook").exists() {
        return Ok(());
    }
    let path = edit.path();
    // With the installed render in sight, an edit that it would refuse is withheld outright.
    if graph.previous.is_none() && update::is_immutable(object, path) {
        return Err(IMMUTABLE);
    }
    if shares_its_number_with_an_earlier_port(object, path) == Some(true) {
        Err(MERGED_BY_NUMBER)
    } else {
        Ok(())
    }
}

/// `None` if the path leads into no port.
fn shares_its_number_with_an_earlier_port(object: &Object<'_>, path: &str) -> Option<bool> {
    let (holder, rest) = path.split_once("/ports/")?;
    let key = if object.kind == Kind::Service { "port" } else { "containerPort" };
    let ports = object.value.pointer(holder)?["ports"].items();
    let index: usize = rest.split('/').next()?.parse().ok()?;
    let number = ports.get(index)?.get(key)?;
    Some(ports[..index].iter().any(|earlier| earlier.get(key) == Some(number)))
}
