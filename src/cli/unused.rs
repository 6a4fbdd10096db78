//! The exemptions and rows of the user's that match nothing in the input.

use crate::engine::{Coverage, Plan};
use crate::report::audit::Audit;

pub fn all(plan: &Plan, audit: &Audit<'_>) -> Vec<String> {
    let is_used =
        |uses: &dyn Fn(&Coverage) -> bool| audit.parts_and_remarks().any(|part| uses(&part.outcome.coverage));
    let exemptions = plan
        .exemptions
        .iter()
        .enumerate()
        .filter(|(at, _)| !is_used(&|own| own.used_exemptions.contains(at)));
    let references = plan
        .rows
        .references
        .user_rows()
        .enumerate()
        .filter(|(at, _)| !is_used(&|own| own.used_rows[0].contains(at)));
    let providers = plan
        .rows
        .provides
        .user_rows()
        .enumerate()
        .filter(|(at, _)| !is_used(&|own| own.used_rows[1].contains(at)));
    (exemptions.map(|(_, exemption)| format!("the exemption of {exemption}")))
        .chain(references.map(|(_, row)| format!("the row of {} from \"{}\"", row.policy, row.source)))
        .chain(
            providers
                .filter(|(_, row)| row.from.is_some())
                .map(|(_, row)| format!("the provider row from \"{}\"", row.source)),
        )
        .chain(audit.outcomes().flat_map(|outcome| outcome.coverage.unknown_ids.clone()))
        .collect()
}
