//! Which of a round's repairs can land together.

use foldhash::HashMap;
use json_patch::PatchOperation;
use serde_json::Value;

use super::claims::{Claims, Standing, list_of};
use super::{Fate, Verdict};
use crate::kube::{Edit, ObjectId};
use crate::yaml::child_pointer;

/// A verdict whose repair lands this round, with those that ask for the very same edits.
pub struct Chosen {
    pub verdict: usize,
    pub twins: Vec<usize>,
}

/// Of repairs that touch the same subtree or list, the first is chosen; the others are derived
/// again in the next round.
pub fn choose(verdicts: &mut [Verdict<'_>]) -> Vec<Chosen> {
    withhold_contradictions(verdicts);
    let (mut chosen, mut claims) = (Vec::<Chosen>::new(), Claims::default());
    for (index, verdict) in verdicts.iter().enumerate() {
        let Some(repair) = verdict.waiting_repair() else { continue };
        match claims.standing(&repair.edits) {
            Standing::Free => {
                claims.take(&repair.edits, chosen.len());
                chosen.push(Chosen { verdict: index, twins: Vec::new() });
            }
            Standing::Within(earlier) => {
                let other = &verdicts[chosen[earlier].verdict];
                let removes_from_same_list = repair.removes_alone
                    && std::ptr::eq(other.policy, verdict.policy)
                    && claims.holder_of_list(&repair.edits[0]) == Some(earlier);
                if other.waiting_repair().is_some_and(|theirs| theirs.edits == repair.edits) {
                    chosen[earlier].twins.push(index);
                } else if removes_from_same_list {
                    chosen.push(Chosen { verdict: index, twins: Vec::new() });
                }
            }
            Standing::Around => {}
        }
    }
    chosen
}

/// A verdict, and the scalar that its repair writes. `None` removes it.
type Write<'v> = (usize, Option<&'v Value>);

/// Two repairs that want different scalars in one place cannot both be right.
fn withhold_contradictions(verdicts: &mut [Verdict<'_>]) {
    let mut writers: HashMap<(ObjectId, String), Vec<Write<'_>>> = HashMap::default();
    for (index, verdict) in verdicts.iter().enumerate() {
        let Some(repair) = verdict.waiting_repair().filter(|repair| !repair.is_partial) else { continue };
        for edit in &repair.edits {
            for (path, scalar) in scalars_written(edit) {
                writers.entry((edit.object, path)).or_default().push((index, scalar));
            }
        }
    }
    let mut opposed: Vec<(usize, usize)> = Vec::new();
    for writes in writers.values() {
        let (first, first_value) = writes[0];
        let Some(&(other, _)) = writes.iter().find(|(index, value)| *index != first && *value != first_value)
        else {
            continue;
        };
        for &(index, value) in writes {
            opposed.push((index, if value == first_value { other } else { first }));
        }
    }
    opposed.sort_unstable();
    for (index, opponent) in opposed {
        let reason =
            format!("a repair of {} wants another value in the same place", verdicts[opponent].policy.id());
        verdicts[index].fate = Fate::Withheld(reason);
    }
}

/// Maps are looked into, since two repairs may each create one map, for different keys.
fn scalars_written(edit: &Edit) -> Vec<(String, Option<&Value>)> {
    let shifts_items =
        !matches!(edit.operation, PatchOperation::Replace(_)) && list_of(edit.path()).is_some();
    if shifts_items {
        return Vec::new();
    }
    let (mut scalars, mut open) = (Vec::new(), vec![(edit.path().to_owned(), edit.value())]);
    while let Some((path, value)) = open.pop() {
        match value {
            Some(Value::Object(map)) => {
                open.extend(map.iter().map(|(key, value)| (child_pointer(&path, key), Some(value))))
            }
            Some(Value::Array(_)) => {}
            scalar => scalars.push((path, scalar)),
        }
    }
    scalars
}
