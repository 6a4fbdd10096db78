//! A map has a key twice, so that a value is lost. Often the map was meant to be two.

use foldhash::HashSet;
use indexmap::IndexMap;
use serde_json::{Map, Value};

use crate::finding::{Change, Finding};
use crate::kube::{Field, Identity, Object, Pointer};
use crate::yaml::{self, Data, child_pointer};

/// A key and its value, as written.
type Entry<'a> = (&'a str, &'a Data);

const TAKES_EFFECT: &str = "what was being dropped now takes effect";

pub fn check<'a>(object: &'a Object<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (pointer, entries) in object.maps_with_lost_values() {
        let Ok(path) = Pointer::try_from(pointer.to_owned()) else { continue };
        let map = path.get(object.root());
        let glued = if pointer.is_empty() {
            glued_objects(map, &entries)
        } else {
            glued_items(map, pointer, &entries)
        };
        match glued {
            Some(finding) => findings.push(finding),
            None => findings.extend(lost_values(map, pointer, &entries)),
        }
    }
    findings
}

/// Whether the object is several, for want of a `---` between them.
pub fn is_glued(object: &Object<'_>) -> bool {
    let mut maps = object.maps_with_lost_values();
    maps.any(|(pointer, entries)| pointer.is_empty() && as_objects(&entries).is_some())
}

/// The entries, cut before each that `starts_anew`, given the keys since the last cut.
fn runs<'e, 'a>(
    entries: &'e [Entry<'a>],
    starts_anew: fn(&str, &HashSet<&str>) -> bool,
) -> Vec<&'e [Entry<'a>]> {
    let (mut runs, mut start, mut keys) = (Vec::new(), 0, HashSet::default());
    for (index, (key, _)) in entries.iter().enumerate() {
        if starts_anew(key, &keys) {
            runs.push(&entries[start..index]);
            start = index;
            keys.clear();
        }
        keys.insert(*key);
    }
    runs.push(&entries[start..]);
    runs
}

fn to_map(entries: &[Entry<'_>]) -> Map<String, Value> {
    entries.iter().map(|(key, value)| ((*key).to_owned(), value.to_json())).collect()
}

fn as_objects<'e, 'a>(entries: &'e [Entry<'a>]) -> Option<Vec<&'e [Entry<'a>]>> {
    let objects = runs(entries, |key, keys| matches!(key, "apiVersion" | "kind") && keys.contains(key));
    for object in &objects {
        let keys: HashSet<&str> = object.iter().map(|(key, _)| *key).collect();
        if keys.len() < object.len()
            || ["apiVersion", "kind", "metadata"].iter().any(|key| !keys.contains(key))
        {
            return None;
        }
    }
    Some(objects)
}

fn glued_objects(root: Field<'_>, entries: &[Entry<'_>]) -> Option<Finding> {
    let mut objects: Vec<Map<String, Value>> = as_objects(entries)?.into_iter().map(to_map).collect();
    let last = objects.pop()?;
    let mut lost: Vec<Value> = objects.into_iter().map(Value::Object).collect();
    lost.iter_mut().for_each(strip_separator);
    let names = Vec::from_iter(lost.iter().map(|object| Identity::of(&object.into()).to_string())).join(", ");
    let kind = root.get("kind");
    let finding = Finding::error(
        kind,
        format!("no --- stands between this object and {names}, so only this one is applied"),
    );
    // `kubemend patches` prints the objects that a repair adds, as they are.
    if lost.iter().any(|object| object["kind"] == "Secret") {
        return Some(finding.help("put a line of --- between them"));
    }
    let mut edits = kind.replace(kind.json().to_json());
    for (_, left_over) in root.entries().filter(|(key, _)| !last.contains_key(*key)) {
        edits.extend(left_over.remove());
    }
    let change = Change::new(format!("a --- now parts {names} from {}", root.object), edits);
    Some(finding.proposing(change.adding(lost).settling(every_key("", entries)).offer(TAKES_EFFECT)))
}

/// If it was the line end before a `---` that got lost, the last value ends in the dashes.
fn strip_separator(value: &mut Value) {
    match value {
        Value::Array(items) => items.last_mut().into_iter().for_each(strip_separator),
        Value::Object(map) => map.values_mut().next_back().into_iter().for_each(strip_separator),
        Value::String(text) if !text.contains('\n') => {
            if let Some(meant) = text.strip_suffix("---") {
                *value = as_read(meant);
            }
        }
        _ => {}
    }
}

fn as_read(unquoted: &str) -> Value {
    yaml::plain(unquoted).map_or_else(|| unquoted.into(), |value| value.to_json())
}

fn every_key(map: &str, entries: &[Entry<'_>]) -> Vec<String> {
    entries.iter().map(|(key, _)| child_pointer(map, key)).collect()
}

/// Items of a list that are one, for want of a dash or of the line end before it.
fn glued_items(item: Field<'_>, pointer: &str, entries: &[Entry<'_>]) -> Option<Finding> {
    let (list, index) = pointer.rsplit_once('/')?;
    let list = Pointer::try_from(list.to_owned()).ok()?.get(item.object.root());
    if !list.json().is_array() {
        return None;
    }
    let index: usize = index.parse().ok()?;
    let parts = with_lost_line_ends(entries).or_else(|| with_lost_dashes(entries))?;
    let count = parts.len();
    let first_repeat = runs(entries, |key, keys| keys.contains(key)).get(1)?.first()?.0;
    let message = format!("{count} items of this list have run together, and only the last values count");
    let mut items: Vec<Value> = list.items().map(|item| item.json().to_json()).collect();
    items.splice(index..=index, parts.into_iter().map(Value::Object));
    let change =
        Change::new(format!("the {count} items that had run together are apart"), list.replace(items));
    let proposal = change.settling(every_key(pointer, entries)).offer(TAKES_EFFECT);
    Some(Finding::warning(item.get(first_repeat), message).proposing(proposal))
}

/// Several keys, repeated in the same order.
fn with_lost_dashes(entries: &[Entry<'_>]) -> Option<Vec<Map<String, Value>>> {
    let items = runs(entries, |key, keys| keys.contains(key));
    let first_key = entries.first()?.0;
    if items.iter().any(|item| item.len() < 2 || item[0].0 != first_key) {
        return None;
    }
    Some(items.into_iter().map(to_map).collect())
}

/// In `- watch- apiGroups:`, the next item's first key has become part of a list's last value, and
/// that key's own list follows in the same.
fn with_lost_line_ends(entries: &[Entry<'_>]) -> Option<Vec<Map<String, Value>>> {
    let (mut items, mut item) = (Vec::new(), Map::new());
    for (key, value) in entries {
        if item.contains_key(*key) {
            return None;
        }
        let values = value.items();
        let Some((index, (last, next_key))) =
            values.iter().enumerate().find_map(|(index, value)| Some((index, seam(value)?)))
        else {
            item.insert((*key).to_owned(), value.to_json());
            continue;
        };
        let before = values[..index].iter().map(Data::to_json).chain([as_read(last)]);
        item.insert((*key).to_owned(), before.collect());
        items.push(std::mem::take(&mut item));
        item.insert(next_key.to_owned(), values[index + 1..].iter().map(Data::to_json).collect());
    }
    items.push(item);
    if items.len() > 1 { Some(items) } else { None }
}

/// The value and the key that were read as one key.
fn seam(item: &Data) -> Option<(&str, &str)> {
    match item.pairs() {
        [(key, Data::Null)] => key.as_str().split_once("- "),
        _ => None,
    }
}

fn lost_values(map: Field<'_>, pointer: &str, entries: &[Entry<'_>]) -> Vec<Finding> {
    let mut by_key: IndexMap<&str, Vec<&Data>> = IndexMap::new();
    for (key, value) in entries {
        by_key.entry(key).or_default().push(value);
    }
    let mut findings = Vec::new();
    for (key, values) in by_key {
        let at = map.get(key);
        if values.iter().all(|value| *value == at.json()) {
            continue;
        }
        let finding = Finding::warning(
            at,
            format!("the key {} is given twice, and only the last counts", Value::from(key)),
        );
        findings.push(match joined(&values) {
            Some(whole) => {
                let change =
                    Change::new(format!("{key} is given once, with all of its entries"), at.replace(whole));
                finding.proposing(change.settling(vec![child_pointer(pointer, key)]).offer(TAKES_EFFECT))
            }
            None => {
                finding.help("Kustomize and strict validation reject the two, so keep the one that was meant")
            }
        });
    }
    findings
}

/// Lists of maps, or maps that agree wherever they share a key. A list of words, such as a command,
/// is one value, and an empty one may be there to undo the other.
fn joined(values: &[&Data]) -> Option<Value> {
    if values.iter().all(|value| !value.items().is_empty() && value.items().iter().all(Data::is_object)) {
        let mut seen = HashSet::default();
        let items = values.iter().flat_map(|value| value.items()).filter(|item| seen.insert(*item));
        return Some(items.map(Data::to_json).collect());
    }
    let mut whole = Map::new();
    for value in values {
        if value.pairs().is_empty() {
            return None;
        }
        for (key, child) in value.pairs() {
            if whole.insert(key.as_str().to_owned(), child.to_json()).is_some_and(|earlier| *child != earlier)
            {
                return None;
            }
        }
    }
    Some(whole.into())
}
