//! Says what was checked, and what was not.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::audit::{Audit, COMPLETE, Failure};
use super::baseline::{Baseline, Known};
use super::entry::{Entry, count};
use crate::engine::{Coverage, Gap};

const MOST_NAMES: usize = 3;
const MOST_REASONS: usize = 5;

fn total(audit: &Audit<'_>, part: fn(&Coverage) -> usize) -> usize {
    audit.outcomes().map(|outcome| part(&outcome.coverage)).sum()
}

fn gaps(audit: &Audit<'_>) -> BTreeSet<Gap> {
    let mut gaps = BTreeSet::new();
    for gap in audit.outcomes().flat_map(|outcome| &outcome.coverage.gaps).chain(&audit.gaps) {
        gaps.insert(redacted(audit, gap));
    }
    gaps
}

fn redacted(audit: &Audit<'_>, gap: &Gap) -> Gap {
    Gap::new(&gap.kind, audit.redaction().value(&gap.name), audit.redaction().sentence(&gap.reason))
}

/// Its name and its reason.
pub fn of_failure(audit: &Audit<'_>, failure: &Failure) -> (String, String) {
    (audit.redaction().value(&failure.name), redacted(audit, &failure.gap).reason)
}

/// What could not be rendered: a line for how much, and one for each of the commonest reasons.
pub fn unrendered(audit: &Audit<'_>) -> Vec<String> {
    let (all, new) = (audit.failures.len(), audit.new_failures().count());
    let excuse = if audit.extent.is_change { "not new" } else { "in the baseline" };
    let mut lines = vec![match all - new {
        _ if all == 0 => return Vec::new(),
        0 => format!("{} could not be rendered:", count(all, "source")),
        known => format!("{} could not be rendered, {known} of them {excuse}:", count(all, "source")),
    }];
    let mut by_reason: BTreeMap<(bool, String), Vec<String>> = BTreeMap::new();
    for failure in &audit.failures {
        let (name, reason) = of_failure(audit, failure);
        by_reason.entry((audit.accepts(failure), reason)).or_default().push(name);
    }
    let mut by_reason = Vec::from_iter(by_reason);
    by_reason.sort_by_key(|((is_accepted, _), names)| (*is_accepted, Reverse(names.len())));
    for ((_, reason), names) in by_reason.iter().take(MOST_REASONS) {
        lines.push(format!("- {}: {reason}", some_of(names.iter().map(String::as_str))));
    }
    let more: usize = by_reason.iter().skip(MOST_REASONS).map(|(_, names)| names.len()).sum();
    if more > 0 {
        lines.push(format!("- {more} more, which --format json lists"));
    }
    lines
}

fn some_of<'n>(names: impl Iterator<Item = &'n str>) -> String {
    let mut names = Vec::from_iter(names.take(MOST_NAMES + 1));
    if let Some(last) = names.get_mut(MOST_NAMES) {
        *last = "…";
    }
    names.join(", ")
}

/// The baseline's entries that no longer occur.
fn stale<'a>(audit: &'a Audit<'_>, entries: &[Entry<'_>]) -> Vec<&'a Known> {
    let found = Baseline::new(
        entries.iter().map(|entry| entry.identity.clone()).chain(audit.failures.iter().map(Failure::known)),
    );
    let known = audit.baseline.iter().flat_map(|baseline| &baseline.entries);
    known.filter(|known| !found.knows(known)).filter(|known| audit.has_looked_for(known)).collect()
}

pub fn json(audit: &Audit<'_>, entries: &[Entry<'_>]) -> Value {
    let mut coverage = json!({
        "objects": audit.object_count(),
        "renders": audit.trials.unwrap_or(audit.parts.len()),
        "followed": total(audit, |own| own.followed),
        "outside": total(audit, |own| own.outside),
        "exempt": total(audit, |own| own.exempt),
        "notChecked": gaps(audit),
        "unused": audit.unused,
        "staleBaseline": stale(audit, entries),
    });
    let of_one = |failure: &Failure| {
        let (name, reason) = of_failure(audit, failure);
        json!({"name": name, "reason": reason, "known": audit.accepts(failure)})
    };
    if !audit.failures.is_empty() {
        coverage["notRendered"] = audit.failures.iter().map(of_one).collect();
    }
    coverage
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
    let mut gaps = gaps(audit);
    for failure in &audit.failures {
        gaps.remove(&redacted(audit, &failure.gap));
    }
    let mut incomplete = Vec::new();
    for gap in &gaps {
        if gap.kind == COMPLETE {
            incomplete
                .push(format!("--complete does not hold for the cluster {}, as {}.", gap.name, gap.reason));
        } else {
            by_kind.entry(&gap.kind).or_default().push(gap);
        }
    }
    let listed = by_kind.iter().map(|(kind, gaps)| {
        format!("{} ({})", count(gaps.len(), kind), some_of(gaps.iter().map(|gap| gap.name.as_str())))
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
        .chain(incomplete)
        .chain(audit.unused.iter().map(|own| format!("Matches nothing: {own}")))
        .chain(stale)
        .collect()
}
