//! The exemptions and rows of the user's that match nothing in the input.

use crate::engine::{Coverage, Plan};
use crate::report::audit::Audit;

pub fn all(plan: &Plan, audit: &Audit<'_>) -> Vec<String> {
    let coverages: Vec<&Coverage> = audit.parts_and_remarks().map(|part| &part.outcome.coverage).collect();
    let mut unused = Vec::new();
    for (position, exemption) in plan.exemptions.iter().enumerate() {
        if !coverages.iter().any(|coverage| coverage.used_exemptions.contains(&position)) {
            unused.push(format!("the exemption of {exemption}"));
        }
    }
    for (position, row) in plan.rows.references.user_rows().enumerate() {
        if !coverages.iter().any(|coverage| coverage.used_rows[0].contains(&position)) {
            unused.push(format!("the row of {} from \"{}\"", row.policy, row.source));
        }
    }
    for (position, row) in plan.rows.provides.user_rows().enumerate() {
        if row.from.is_some() && !coverages.iter().any(|coverage| coverage.used_rows[1].contains(&position)) {
            unused.push(format!("the provider row from \"{}\"", row.source));
        }
    }
    unused.extend(audit.outcomes().flat_map(|outcome| outcome.coverage.unknown_ids.clone()));
    unused
}
