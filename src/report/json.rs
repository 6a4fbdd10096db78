//! The JSON report. Its fields are a public contract: add to them, never change them.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::audit::Audit;
use super::coverage;
use super::entry::{Entry, identity};
use super::locate::Location;
use crate::engine::{Fate, Repair};
use crate::kube::{Identity, ObjectId};

pub fn render(audit: &Audit<'_>, entries: &[Entry<'_>]) -> String {
    let findings: Vec<Value> = entries.iter().map(finding).collect();
    super::entry::json_text(
        &json!({"version": 1, "findings": findings, "coverage": coverage::json(audit, entries)}),
    )
}

pub fn is_report(head: &str) -> bool {
    head.split_whitespace().collect::<String>().starts_with(r#"{"version":1,"findings":["#)
}

fn located(mut head: Value, at: &Location<'_>, message: &str) -> Value {
    let fields = json!({
        "object": at.object, "path": at.pointer, "file": at.file, "line": at.line, "column": at.column,
        "template": at.template, "message": message,
    });
    if let (Some(head), Value::Object(fields)) = (head.as_object_mut(), fields) {
        head.extend(fields);
    }
    head
}

fn finding(entry: &Entry<'_>) -> Value {
    let finding = &entry.verdict.finding;
    let mut json =
        located(json!({"policy": entry.policy(), "severity": finding.severity}), &entry.at, &entry.message);
    json["evidence"] = entry.evidence.iter().map(|(at, says)| located(json!({}), at, says)).collect();
    json["repair"] = entry.verdict.repair.as_ref().map(|offered| repair(entry, offered)).into();
    json["basis"] = json!(finding.basis);
    json["products"] = json!(finding.products);
    json["help"] = finding.help.as_deref().map(|help| entry.voice.say(help)).into();
    json["fingerprint"] = entry.identity.fingerprint.as_str().into();
    json["known"] = entry.is_known.into();
    let (trace, origin) = (entry.trace, entry.origin);
    let of_render = [
        ("templateFile", json!(trace.file)),
        ("templateLine", json!(trace.line)),
        ("causedBy", json!(entry.caused_by())),
        ("valuesFile", json!(entry.place_of_cause().map(|(file, _)| file))),
        ("valuesLine", json!(entry.place_of_cause().map(|(_, line)| line))),
        ("fixedBy", json!(Some(entry.fixed_by()).filter(|values| !values.is_empty()))),
        ("shownBy", json!(entry.shown_by())),
        ("command", json!(origin.shown_by.as_ref().map(|_| entry.command()))),
        ("declaredBy", json!(origin.declared_by)),
    ];
    for (key, value) in of_render.into_iter().filter(|(_, value)| !value.is_null()) {
        json[key] = value;
    }
    json
}

fn repair(entry: &Entry<'_>, repair: &Repair) -> Value {
    let (voice, fate) = (&entry.voice, &entry.verdict.fate);
    let mut by_id: IndexMap<ObjectId, Vec<Value>> = IndexMap::new();
    for edit in &repair.edits {
        by_id.entry(edit.object).or_default().push(voice.operation(edit));
    }
    // Equal copies of an object get one patch.
    let mut by_object: IndexMap<Identity, Vec<Value>> =
        by_id.into_iter().map(|(id, patch)| (identity(entry.outcome, id, voice.redaction), patch)).collect();
    by_object.extend(repair.additions.iter().map(|object| {
        let object = voice.redaction.object(&object.into());
        (Identity::of(&(&object).into()), vec![json!({"op": "add", "path": "", "value": object})])
    }));
    let withheld = match fate {
        Fate::Mended | Fate::Open => None,
        Fate::NeedsUnsafeFixes => Some("it needs --unsafe-fixes"),
        Fate::ReportOnly => Some("the config sets this policy to `report`"),
        Fate::Withheld(reason) => Some(reason.as_str()),
    };
    let patches: Vec<Value> =
        by_object.into_iter().map(|(object, patch)| json!({"object": object, "patch": patch})).collect();
    json!({
        "safety": repair.safety_word(), "applied": *fate == Fate::Mended, "withheld": withheld.map(|reason| voice.say(reason)),
        "summary": voice.say(&repair.summary), "note": repair.note().map(|note| voice.say(&note)),
        "patches": patches,
    })
}
