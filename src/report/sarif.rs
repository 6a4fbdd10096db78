//! SARIF 2.1.0, for code scanning.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::audit::Audit;
use super::coverage;
use super::entry::Entry;
use super::locate::Location;
use crate::policy::Description;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(audit: &Audit<'_>, entries: &[Entry<'_>]) -> String {
    let rules: IndexMap<&str, &Description> =
        entries.iter().map(|entry| (entry.policy(), &*entry.verdict.policy.description)).collect();
    let results: Value =
        entries.iter().map(|entry| result(audit, entry, rules.get_index_of(entry.policy()))).collect();
    let driver = json!({
        "name": "kubemend",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.values().copied().map(rule).collect::<Value>(),
    });
    let caveats = [coverage::unrendered(audit), coverage::caveats(audit, entries)].concat();
    let notifications: Value = caveats.iter().map(|text| json!({"message": message(text)})).collect();
    super::entry::json_text(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "invocations": [{"executionSuccessful": audit.new_failures().next().is_none(), "toolExecutionNotifications": notifications}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    }))
}

fn result(audit: &Audit<'_>, entry: &Entry<'_>, rule_index: Option<usize>) -> Value {
    let mut result = json!({
        "ruleId": entry.policy(),
        "ruleIndex": rule_index,
        "level": entry.severity(),
        "message": message(&entry.full_message()),
        "locations": [location(&entry.at, entry.source())],
        "relatedLocations": related_locations(entry),
        "partialFingerprints": {"kubemend/v1": entry.identity.fingerprint},
    });
    if audit.baseline.is_some() {
        result["baselineState"] = if entry.is_known { "unchanged" } else { "new" }.into();
    }
    result
}

/// The evidence, then the HelmRelease, Kustomization or Application.
fn related_locations(entry: &Entry<'_>) -> Vec<Value> {
    let mut places =
        Vec::from_iter(entry.evidence.iter().map(|(at, says)| (location(at, None), says.clone())));
    if let Some(declared) = &entry.origin.declared_by
        && let Some(file) = &declared.file
    {
        places.push((json!({"physicalLocation": physical(file, declared.line, None)}), declared.to_string()));
    }
    let mut related = Vec::new();
    for (mut place, says) in places {
        place["id"] = (related.len() + 1).into();
        place["message"] = message(&says);
        related.push(place);
    }
    related
}

fn rule(description: &Description) -> Value {
    let help =
        if description.explanation.is_empty() { &description.summary } else { &description.explanation };
    let first_paragraph =
        if *help == description.summary { "" } else { help.split("\n\n").next().unwrap_or_default() };
    let full = format!("{} {first_paragraph}", description.summary);
    json!({
        "id": description.id, "shortDescription": {"text": description.summary},
        "fullDescription": {"text": full.trim().replace('\n', " ")}, "help": {"text": help},
    })
}

/// Even in plain text, SARIF reads `[a](b)` as a link and `{0}` as a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

/// A stream is no file that a viewer could open, so the object's template stands for it.
fn location(at: &Location<'_>, source: Option<(&str, Option<usize>)>) -> Value {
    let physical = match (source, at.template) {
        (Some((file, line)), _) => physical(file, line, None),
        (None, Some(template)) if at.is_in_a_stream() => physical(template, None, None),
        _ => physical(at.file.trim_matches(['<', '>']), Some(at.line), Some(at.column)),
    };
    json!({
        "physicalLocation": physical,
        "logicalLocations": [{"fullyQualifiedName": format!("{}/{}{}", at.object.kind, at.object.name, at.pointer)}],
    })
}

fn physical(file: &str, line: Option<usize>, column: Option<usize>) -> Value {
    let uri = utf8_percent_encode(file.trim_start_matches("./"), ESCAPED_IN_PATHS).to_string();
    let mut physical = json!({"artifactLocation": {"uri": uri}});
    for (key, number) in [("startLine", line), ("startColumn", column)] {
        if let Some(number) = number {
            physical["region"][key] = number.into();
        }
    }
    physical
}
