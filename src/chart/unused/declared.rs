//! Proposes the keys of a chart's own values.yaml that its templates do not honour.

use serde_json::Value;

use super::keys::{at_another_level, is_for_others, one_slip_from};
use super::suspect::{Inspection, Spot, Unused, Why};
use crate::chart::reading::Read;
use crate::chart::template::{How, ITEM};
use crate::facts::names::words;
use crate::renderers::values::{self, Key};

/// A text with one of these in its name, or as its value, serves as a switch.
const SWITCH_WORDS: [&str; 12] =
    ["enable", "enabled", "disable", "disabled", "use", "create", "true", "false", "yes", "no", "on", "off"];

pub fn suspects(inspection: &Inspection<'_>) -> Vec<Unused> {
    let mut undeclared = Vec::new();
    for key in inspection.reading.keys() {
        if !values::has(&inspection.defaults, key) && !key.iter().any(|step| step == ITEM) {
            undeclared.push(key.clone());
        }
    }
    let mut found = Vec::new();
    add_below(inspection, &undeclared, &[], &mut found);
    for key in &undeclared {
        found.extend(misread(inspection, key));
    }
    for key in inspection.reading.keys().filter(|key| !key.iter().any(|step| step == ITEM)) {
        found.extend(slip_of_default(inspection, key));
    }
    let mut suspects: Vec<Unused> = Vec::new();
    for (key, why) in found {
        if !suspects.iter().any(|earlier| key.starts_with(&earlier.key)) {
            suspects.push(Unused { key, is_given: false, why });
        }
    }
    suspects
}

fn add_below(inspection: &Inspection<'_>, undeclared: &[Key], above: &[String], found: &mut Vec<(Key, Why)>) {
    let reading = inspection.reading;
    for (name, value) in values::get(&inspection.defaults, above).as_object().into_iter().flatten() {
        let key = values::child(above, name);
        if is_for_others(&key) || inspection.chart.has_subchart(&key[0]) || reading.takes_a_map_above(&key) {
            continue;
        }
        if !reading.may_read(&key) {
            let mut siblings = reading.names_below(above);
            siblings.retain(|sibling| !values::has(&inspection.defaults, &values::child(above, sibling)));
            let read = one_slip_from(&key, siblings).or(at_another_level(&key, undeclared));
            found.push((key, Why::Unread(read)));
        } else if let Some(spot) = only_test(inspection, &key, value) {
            found.push((key, Why::OnlyTested(spot)));
        } else {
            add_below(inspection, undeclared, &key, found);
        }
    }
}

/// As in `if .Values.a.labels` before `toYaml .Values.b.labels`.
fn only_test(inspection: &Inspection<'_>, key: &[String], value: &Value) -> Option<Spot> {
    let holds_content = match value {
        Value::Array(_) | Value::Object(_) => true,
        Value::String(text) => {
            let words = words(&format!("{} {text}", key.last()?));
            !SWITCH_WORDS.iter().any(|word| words.contains(*word))
        }
        _ => false,
    };
    let reads = inspection.reading.reads_reaching(key);
    if !holds_content
        || inspection.reading.may_look_up(key)
        || reads.iter().any(|read| read.place.how != How::Tested || read.place.key != key)
    {
        return None;
    }
    own_spot(inspection, reads.first()?)
}

/// `read` is no key of values.yaml, and one slip from one that is.
fn misread(inspection: &Inspection<'_>, read: &[String]) -> Option<(Key, Why)> {
    let length = (1..=read.len()).find(|length| !values::has(&inspection.defaults, &read[..*length]))?;
    let (slip, rest) = read.split_at(length);
    let siblings = values::get(&inspection.defaults, &slip[..length - 1]).as_object()?;
    let meant = [&one_slip_from(slip, siblings.keys())?, rest].concat();
    if !values::has(&inspection.defaults, &meant) || inspection.chart.has_in_a_comment(&slip[length - 1]) {
        return None;
    }
    let spot = own_spot(inspection, inspection.reading.reads_of(read).first()?)?;
    Some((meant, Why::Misread(spot, read.to_vec())))
}

fn slip_of_default(inspection: &Inspection<'_>, key: &Key) -> Option<(Key, Why)> {
    for read in inspection.reading.reads_of(key) {
        let why = match read.place.how {
            How::Fallback => Why::SwappedDefault,
            How::TrueByDefault => Why::TrueByDefault,
            _ => continue,
        };
        return Some((key.clone(), why(own_spot(inspection, read)?)));
    }
    None
}

/// `None` in a subchart, which has maintainers of its own.
fn own_spot(inspection: &Inspection<'_>, read: &Read) -> Option<Spot> {
    let template = read.template.clone()?;
    if !inspection.chart.holder(&template).1.is_empty() {
        return None;
    }
    Some(Spot { template, line: read.place.line })
}
