//! Proposes the user's keys that change nothing.

use std::collections::BTreeSet;

use serde_json::Value;

use super::keys::{at_another_level, is_for_others, one_slip_from};
use super::suspect::{Inspection, Scope, Unused, Why};
use crate::chart::template::Wanted;
use crate::renderers::values::{self, Key};

pub fn suspects(inspection: &Inspection<'_>, scope: Scope) -> Vec<Unused> {
    let mut suspects = Vec::new();
    add_below(inspection, scope, &[], &mut suspects);
    // One finding says all that there is to say about a switch.
    let mut switches = BTreeSet::new();
    suspects.retain(
        |suspect| !matches!(&suspect.why, Why::SwitchedOff(switch) if !switches.insert(switch.clone())),
    );
    suspects
}

fn add_below(inspection: &Inspection<'_>, scope: Scope, above: &[String], suspects: &mut Vec<Unused>) {
    let declared = values::get(&inspection.defaults, above);
    for (name, value) in values::get(&inspection.given, above).as_object().into_iter().flatten() {
        let key = values::child(above, name);
        if is_for_others(&key) || value.is_null() {
            continue;
        }
        let why = match declared.get(name) {
            Some(default) if default == value => None,
            // Below a map that is empty by default, any key may be meant.
            Some(Value::Object(map)) if !map.is_empty() => {
                add_below(inspection, scope, &key, suspects);
                None
            }
            Some(_) if inspection.reading.is_unread(&key) => Some(Why::Unread(None)),
            None if !inspection.reading.may_read(&key) => unknown(inspection, scope, &key),
            _ => switch_that_is_off(inspection, &key).map(Why::SwitchedOff),
        };
        suspects.extend(why.map(|why| Unused { key, is_given: true, why }));
    }
}

fn unknown(inspection: &Inspection<'_>, scope: Scope, key: &[String]) -> Option<Why> {
    let (reading, (name, above)) = (inspection.reading, key.split_last()?);
    let declared =
        values::get(&inspection.defaults, above).as_object().into_iter().flat_map(|map| map.keys());
    let misspelt = one_slip_from(key, declared.chain(reading.names_below(above)));
    if reading.takes_a_map_above(key) && (misspelt.is_none() || reading.mentions(name)) {
        return None;
    }
    if misspelt.is_none() && scope == Scope::Shared {
        return None;
    }
    let keys: Vec<Key> = values::nodes(&inspection.defaults).into_iter().map(|(key, _)| key).collect();
    Some(Why::Unknown(misspelt.or(at_another_level(key, &keys))))
}

/// One that every use of the value lies behind. Whoever switches a part off knows that its values are idle.
fn switch_that_is_off(inspection: &Inspection<'_>, key: &[String]) -> Option<Key> {
    if values::get(&inspection.given, key) == false {
        return None;
    }
    let reads = inspection.reading.reads_reaching(key);
    for condition in reads.first()?.place.conditions.iter() {
        let is_off_by_default = values::get(&inspection.defaults, &condition.key) == false
            && values::get(&inspection.given, &condition.key).is_null();
        if condition.wanted == Wanted::Set
            && is_off_by_default
            && reads.iter().all(|read| read.place.conditions.contains(condition))
        {
            return Some(condition.key.clone());
        }
    }
    None
}
