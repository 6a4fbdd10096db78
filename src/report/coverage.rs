//! Says what was checked, and what was not.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::audit::Audit;
use super::baseline::{Baseline, Known};
use super::entry::{Entry, count};
use crate::engine::{Coverage, Gap};

const MOST_NAMES: usize = 3;

fn total(audit: &Audit<'_>, part: fn(&Coverage) -> usize) -> usize {
    audit.outcomes().map(|outcome| part(&outcome.coverage)).sum()
}

fn gaps(audit: &Audit<'_>) -> BTreeSet<Gap> {
    let mut gaps = BTreeSet::new();
    for gap in audit.outcomes().flat_map(|outcome| &outcome.coverage.gaps).chain(&audit.gaps) {
        let redaction = audit.redaction();
        gaps.insert(Gap::new(&gap.kind, redaction.value(&gap.name), redaction.sentence(&gap.reason)));
    }
    gaps
}

/// The baseline's entries that no longer occur.
fn stale<'a>(audit: &'a Audit<'_>, entries: &[Entry<'_>]) -> Vec<&'a Known> {
    let found = Baseline::new(entries.iter().map(|entry| entry.identity.clone()));
    let known = audit.baseline.iter().flat_map(|baseline| &baseline.entries);
    known.filter(|known| !found.knows(known)).filter(|known| audit.has_looked_for(known)).collect()
}

pub fn json(audit: &Audit<'_>, entries: &[Entry<'_>]) -> Value {
    json!({
        "objects": audit.object_count(),
        "renders": audit.trials.unwrap_or(audit.parts.len()),
        "followed": total(audit, |own| own.followed),
        "outside": total(audit, |own| own.outside),
        "exempt": total(audit, |own| own.exempt),
        "notChecked": gaps(audit),
        "unused": audit.unused,
        "staleBaseline": stale(audit, entries),
    })
}

/// A sentence.
pub fn counts(audit: &Audit<'_>) -> String {
    let (followed, outside) = (total(audit, |own| own.followed), total(audit, |own| own.outside));
    let exempt = match total(audit, |own| own.exempt) {
        0 => String::new(),
        number => format!(", {} exempt", count(number, "object")),
    };
    format!("{} followed, {outside} outside the input{exempt}.", count(followed, "reference"))
}

/// A line for the gaps, and one for each thing of the user's that matches nothing.
pub fn caveats(audit: &Audit<'_>, entries: &[Entry<'_>]) -> Vec<String> {
    let mut by_kind: BTreeMap<&str, Vec<&Gap>> = BTreeMap::new();
    let gaps = gaps(audit);
    for gap in &gaps {
        by_kind.entry(&gap.kind).or_default().push(gap);
    }
    let listed = by_kind.iter().map(|(kind, gaps)| {
        let mut names: Vec<&str> = gaps.iter().take(MOST_NAMES).map(|gap| gap.name.as_str()).collect();
        names.extend((gaps.len() > MOST_NAMES).then_some("…"));
        format!("{} ({})", count(gaps.len(), kind), names.join(", "))
    });
    let has_unrendered = gaps.iter().any(Gap::is_unrendered);
    let was_rendered =
        !audit.failures.is_empty() || audit.parts.iter().any(|part| part.origin.name.is_some());
    let hint = if has_unrendered && !was_rendered {
        " --render looks into releases and kustomizations."
    } else {
        ""
    };
    let gaps = (!by_kind.is_empty())
        .then(|| format!("Not looked into: {}.{hint}", Vec::from_iter(listed).join(", ")));
    let stale = stale(audit, entries)
        .into_iter()
        .map(|known| format!("No longer found, but in the baseline: {known}"));
    gaps.into_iter()
        .chain(audit.unused.iter().map(|own| format!("Matches nothing: {own}")))
        .chain(stale)
        .collect()
}
