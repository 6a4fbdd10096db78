//! Which of a round's repairs can land together.

use foldhash::{HashMap, HashSet};
use json_patch::PatchOperation;

use super::{Fate, Verdict};
use crate::kube::{Edit, ObjectId};

/// A verdict whose repair lands this round, with those that ask for the very same edits.
pub struct Chosen {
    pub verdict: usize,
    pub twins: Vec<usize>,
}

/// What an edit lays claim to: a subtree, or in a list that others may edit too, the name of an item that it appends.
type Claim<'e> = (ObjectId, &'e str, Option<String>);

/// Of repairs that touch the same subtree or list, the first is chosen; the others are derived
/// again in the next round.
pub fn choose(verdicts: &mut [Verdict<'_>]) -> Vec<Chosen> {
    withhold_contradictions(verdicts);
    let mut chosen: Vec<Chosen> = Vec::new();
    let mut touched: HashMap<Claim<'_>, usize> = HashMap::default();
    let mut above_touched: HashSet<Claim<'_>> = HashSet::default();
    for (index, verdict) in verdicts.iter().enumerate() {
        let Some(repair) = verdict.waiting_repair() else { continue };
        let claims: Vec<Claim<'_>> = repair.edits.iter().flat_map(claims).collect();
        let overlapping = claims.iter().flat_map(ancestors).find_map(|claim| touched.get(&claim).copied());
        if let Some(earlier) = overlapping {
            let other = &verdicts[chosen[earlier].verdict];
            let Some(theirs) = other.waiting_repair() else { continue };
            if theirs.edits == repair.edits {
                chosen[earlier].twins.push(index);
            } else if repair.removes_alone
                && std::ptr::eq(other.policy, verdict.policy)
                && touched.get(&claims[0]) == Some(&earlier)
                && list_of(repair.edits[0].path()).is_some()
            {
                chosen.push(Chosen { verdict: index, twins: Vec::new() });
            }
        } else if !claims.iter().any(|claim| above_touched.contains(claim)) {
            above_touched.extend(claims.iter().flat_map(ancestors));
            touched.extend(claims.into_iter().map(|claim| (claim, chosen.len())));
            chosen.push(Chosen { verdict: index, twins: Vec::new() });
        }
    }
    chosen
}

/// The claim itself, and each subtree that holds it.
fn ancestors<'e>(claim: &Claim<'e>) -> impl Iterator<Item = Claim<'e>> + use<'e> {
    let (object, path) = (claim.0, claim.1);
    let above = path.match_indices('/').map(move |(end, _)| &path[..end]).chain([path]);
    above.map(move |path| (object, path, None)).chain(claim.2.is_some().then(|| claim.clone()))
}

/// Inserting into a list or removing from it shifts its items, and so touches all of it. Appending
/// shifts none, so it only collides with an item of the same name.
fn claims(edit: &Edit) -> impl Iterator<Item = Claim<'_>> {
    let from = match &edit.operation {
        PatchOperation::Move(operation) => Some(operation.from.as_str()),
        PatchOperation::Copy(operation) => Some(operation.from.as_str()),
        _ => None,
    };
    let keeps_places = matches!(edit.operation, PatchOperation::Replace(_));
    let appended = edit
        .value()
        .filter(|_| edit.path().ends_with("/-"))
        .and_then(|item| item.as_str().or(item["name"].as_str()));
    from.into_iter().chain([edit.path()]).map(move |path| {
        (edit.object, list_of(path).filter(|_| !keeps_places).unwrap_or(path), appended.map(str::to_owned))
    })
}

fn list_of(path: &str) -> Option<&str> {
    path.rsplit_once('/')
        .filter(|(_, last)| *last == "-" || last.parse::<usize>().is_ok())
        .map(|(list, _)| list)
}

/// A verdict, and the scalar that its repair writes. `None` removes it.
type Write<'v> = (usize, Option<&'v serde_json::Value>);

/// Two repairs that want different scalars in one place cannot both be right.
fn withhold_contradictions(verdicts: &mut [Verdict<'_>]) {
    let mut writers: HashMap<(ObjectId, String), Vec<Write<'_>>> = HashMap::default();
    for (index, verdict) in verdicts.iter().enumerate() {
        for edit in verdict
            .waiting_repair()
            .filter(|repair| !repair.is_partial)
            .into_iter()
            .flat_map(|repair| &repair.edits)
        {
            let inserts =
                !matches!(edit.operation, PatchOperation::Replace(_)) && list_of(edit.path()).is_some();
            let mut open = vec![(edit.path().to_owned(), edit.value())];
            while let Some((path, value)) = open.pop().filter(|_| !inserts) {
                match value {
                    // Two repairs may each create one map, for different keys.
                    Some(serde_json::Value::Object(map)) => open.extend(
                        map.iter().map(|(key, value)| (crate::yaml::child_pointer(&path, key), Some(value))),
                    ),
                    Some(serde_json::Value::Array(_)) => {}
                    scalar => writers.entry((edit.object, path)).or_default().push((index, scalar)),
                }
            }
        }
    }
    let mut opposed: Vec<(usize, usize)> = Vec::new();
    for writes in writers.values() {
        let first = writes[0];
        if let Some(other) = writes.iter().find(|(index, value)| *index != first.0 && *value != first.1) {
            opposed.extend(
                writes
                    .iter()
                    .map(|(index, value)| (*index, if *value == first.1 { other.0 } else { first.0 })),
            );
        }
    }
    opposed.sort_unstable();
    for (index, opponent) in opposed {
        let reason =
            format!("a repair of {} wants another value in the same place", verdicts[opponent].policy.id());
        verdicts[index].fate = Fate::Withheld(reason);
    }
}
