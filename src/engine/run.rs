//! The rounds of a run.

use anyhow::{Result, bail};
use foldhash::HashMap;
use json_patch::PatchOperation;

use super::outcome::Outcome;
use super::plan::Plan;
use super::verdict::{Fate, Verdict};
use super::{annotate, check, choose, land};
use crate::facts::Context;
use crate::kube::{Place, Render};

/// A policy that mends one place this often is undoing its own work, or another's.
const MAX_MENDS_OF_ONE_PLACE: usize = 8;
const MAX_ROUNDS: usize = 100;

impl Plan {
    pub fn run(&self, original: Render) -> Result<Outcome<'_>> {
        self.run_in(self.context.clone(), original)
    }

    /// Nothing is carried from round to round but the render, so a second run changes nothing.
    pub fn run_in(&self, context: Context, original: Render) -> Result<Outcome<'_>> {
        let (mut verdicts, coverage) = check::with_coverage(self, &context, &original)?;
        let mended = original.clone();
        let mut outcome =
            Outcome { original, mended, verdicts: Vec::new(), annotations: Vec::new(), coverage, context };
        let mut mends: HashMap<(&str, Place), usize> = HashMap::default();
        let mut round = 0;
        loop {
            let chosen = choose::choose(&mut verdicts);
            land::land(&mut outcome.mended, &mut verdicts, &chosen, self.comments)?;
            if verdicts.iter().all(|verdict| verdict.fate != Fate::Mended) {
                outcome.verdicts.extend(verdicts);
                break;
            }
            verdicts.retain(|verdict| verdict.fate == Fate::Mended);
            if verdicts.iter().any(writes) {
                round += 1;
            }
            for Verdict { policy, finding, .. } in verdicts.iter().filter(|verdict| writes(verdict)) {
                let count = mends.entry((policy.id(), finding.place.clone())).or_default();
                *count += 1;
                let undoes_itself = *count > MAX_MENDS_OF_ONE_PLACE && !policy.is_built_in();
                if undoes_itself || round > MAX_ROUNDS {
                    let object = outcome.render_of(finding.place.object).identity(finding.place.object);
                    bail!(
                        "the policy {} never settles: it still finds fault with {object} after {round} rounds of mends; \
                         its repair must make its condition false, and no other policy may undo it",
                        policy.id()
                    );
                }
            }
            outcome.verdicts.extend(verdicts);
            verdicts = check::verdicts(self, &outcome.context, &outcome.mended)?;
        }
        if self.annotates {
            annotate::annotate(&mut outcome, &self.rows.kinds);
        }
        Ok(outcome)
    }
}

/// Removals need no limit: they must come to an end, though a list's next item moves into the same place.
fn writes(verdict: &Verdict<'_>) -> bool {
    verdict.edits().iter().any(|edit| !matches!(edit.operation, PatchOperation::Remove(_)))
}
