//! A value has a type that the API server cannot decode there.

use serde_json::{Value, json};

use super::{misplaced_field, repeated_key};
use crate::api::schema::{Schema, Type};
use crate::api::shape::{self, Departure};
use crate::facts::decode_base64;
use crate::finding::{Change, Finding, Proof, Proposal};
use crate::infer::Strength;
use crate::kube::{Field, Pointer};
use crate::links::Graph;
use crate::yaml::{self, Data};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for departure in graph.departures() {
        let &Departure::WrongType { at, key, wanted } = departure else { continue };
        if misplaced_field::is_a_misplaced_list(at, wanted) || repeated_key::is_glued(at.object) {
            continue;
        }
        let message = format!("{} must be {}, but is {}", Value::from(key), wanted.noun(), noun(at.json()));
        let finding = Finding::error(at, message);
        findings.push(match cure(at, key, wanted) {
            Some(cure) => finding.proposing(cure),
            None => finding.help("write it as that type; the render does not show which value was meant"),
        });
    }
    findings
}

fn noun(value: &Data) -> &'static str {
    match value {
        Data::Bool(_) => "a boolean",
        Data::Number(_) => "a number",
        Data::Array(_) => "a list",
        Data::Object(_) => "a map",
        Data::String(_) | Data::Null => "a string",
    }
}

fn retyped(at: Field<'_>, key: &str, new: Value) -> Change {
    Change::new(format!("{} is now {}", Value::from(key), noun(&Data::from(&new))), at.replace(new))
}

fn is_empty(value: &Data) -> bool {
    match value {
        Data::Array(_) => value.items().is_empty(),
        Data::Object(_) => value.pairs().is_empty(),
        _ => *value == "",
    }
}

fn cure<'a>(at: Field<'a>, key: &str, wanted: Type<'a>) -> Option<Proposal> {
    match (wanted, at.json()) {
        (Type::String, Data::Number(_) | Data::Bool(_)) => {
            Some(retyped(at, key, scalar_text(at)?.into()).propose(Proof::Refused, Strength::Misplaced))
        }
        (Type::Bytes, Data::Number(_) | Data::Bool(_)) => {
            let text = scalar_text(at).filter(|text| decode_base64(text).is_some())?;
            Some(retyped(at, key, text.into()).offer("the value may be plain text that was never encoded"))
        }
        (Type::String, value) if !is_empty(value) || is_a_file(at) => {
            beside_its_map(at, key).or_else(|| as_embedded_text(at, key))
        }
        // The core group's name is empty.
        (Type::List(_), value) if key == "apiGroups" && *value == "" => {
            Some(retyped(at, key, json!([""])).propose(Proof::Refused, Strength::Misplaced))
        }
        (_, value) if is_empty(value) => Some(without_empty_value(at, key, wanted)),
        (Type::Integer | Type::Number | Type::Boolean, Data::String(text)) => unquoted(at, key, text, wanted),
        (Type::List(item), value) if shape::fits(at, item) && !may_be_several_items(at) => Some(
            retyped(at, key, Value::Array(vec![value.to_json()]))
                .propose(Proof::Refused, Strength::Misplaced),
        ),
        // A pull secret has a single field, so a bare name can only be that.
        (Type::Object(fields), Data::String(name))
            if matches!(fields.all()[..], [only] if only.name == "name") && !may_be_several_items(at) =>
        {
            Some(retyped(at, key, json!({"name": name})).propose(Proof::Refused, Strength::Misplaced))
        }
        _ => None,
    }
}

/// For a field that is indented into the map before it, as `annotations` into `labels`.
fn beside_its_map(at: Field<'_>, key: &str) -> Option<Proposal> {
    let pointer = at.place().pointer;
    let holder = pointer.rsplitn(3, '/').nth(2)?;
    let schema = match holder {
        "/metadata" => Schema::METADATA,
        _ => Schema::of_kind(at.object.api_version, at.object.kind_name)?.at(holder)?,
    };
    let map = Pointer::try_from(holder.to_owned()).ok()?.get(at.object.root());
    if map.get(key).exists() || !shape::fits(at, schema.field(key)?) {
        return None;
    }
    let summary = format!("{key} now stands in {}", if holder.is_empty() { "/" } else { holder });
    let edits = [map.merge(json!({key: at.json()})), at.remove()].concat();
    Some(Change::new(summary, edits).propose(Proof::Refused, Strength::Misplaced))
}

fn is_a_file(at: Field<'_>) -> bool {
    at.object.root().get("data").entries().any(|(_, value)| value == at)
}

fn may_be_several_items(at: Field<'_>) -> bool {
    at.str().is_some_and(|text| text.contains([' ', ',', '[', '\n']))
}

/// An unset value of a chart leaves an empty one of some other type.
fn without_empty_value(at: Field<'_>, key: &str, wanted: Type<'_>) -> Proposal {
    let change = Change::new(format!("the empty {} is gone", Value::from(key)), at.remove());
    if matches!(key, "matchLabels" | "matchExpressions") {
        return change.offer("the selector then picks more");
    }
    // An empty selector or rule matches everything, and an absent one may not.
    if *at.json() == "" || matches!(wanted, Type::List(_) | Type::Map(_)) {
        change.propose(Proof::Refused, Strength::Misplaced)
    } else {
        change.offer("an empty map may have been meant")
    }
}

fn unquoted(at: Field<'_>, key: &str, text: &str, wanted: Type<'_>) -> Option<Proposal> {
    let new = yaml::plain(text.trim()).filter(|new| !new.is_null() && wanted.admits(new))?;
    // A leading zero makes an octal number, which only a file mode is meant to be.
    let is_octal = text.len() > 1 && text.starts_with('0') && !text.starts_with("0.");
    let is_mode = key.to_ascii_lowercase().ends_with("mode");
    if is_octal && !is_mode {
        return None;
    }
    if is_mode
        && !is_octal
        && let Some(mode) = as_octal_mode(text.trim())
    {
        let change = Change::new(
            format!("{} is now {mode}, which is 0{text} in octal", Value::from(key)),
            at.replace(mode),
        );
        return Some(change.offer("the digits of a file mode may be meant as octal or as decimal"));
    }
    Some(retyped(at, key, new.to_json()).propose(Proof::Refused, Strength::Misplaced))
}

/// Three digits as `chmod` reads them, if people use such a mode. They write 0644 as 420, too, but
/// no one gives 0420: it lets the group write what the owner cannot.
fn as_octal_mode(digits: &str) -> Option<u32> {
    if digits.len() != 3 {
        return None;
    }
    let mode = u32::from_str_radix(digits, 8).ok()?;
    let (owner, group, others) = (mode >> 6, mode >> 3 & 7, mode & 7);
    if (group | others) & !owner == 0 { Some(mode) } else { None }
}

/// As it was written, so that `on`, `0644` and `1.10` stay what they are.
fn scalar_text(at: Field<'_>) -> Option<String> {
    let (text, _) = at.as_written()?;
    if yaml::plain(text)? == *at.json() { Some(text.to_owned()) } else { None }
}

/// For a file that lacks the `|` before it.
fn as_embedded_text(at: Field<'_>, key: &str) -> Option<Proposal> {
    let (written, margin) = at.as_written()?;
    let text = match margin {
        Some(margin) => unindented(written, margin),
        None => written.to_owned(),
    };
    let change = retyped(at, key, text.into());
    if serde_json::from_str::<Value>(written).is_ok_and(|read| *at.json() == read) {
        Some(change.propose(Proof::Refused, Strength::Misplaced))
    } else {
        Some(change.offer("the lines may be keys that are indented too far"))
    }
}

fn unindented(text: &str, margin: usize) -> String {
    let indentation = " ".repeat(margin);
    text.lines().flat_map(|line| [line.strip_prefix(&indentation).unwrap_or(line), "\n"]).collect()
}
