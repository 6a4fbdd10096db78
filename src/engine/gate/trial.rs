//! Makes the edits on a copy of the render, to see what they do to its links, and to ask the fourth
//! question: does the edited part pass `api/`?

use foldhash::{HashMap, HashSet};

use super::links::Comparison;
use super::objection::{Answer, Objection};
use crate::engine::claims::{Claims, Standing};
use crate::finding::Proposal;
use crate::kube::{self, Edit, Object, ObjectId, group};
use crate::links::Graph;
use crate::yaml::Data;

/// Proposals that touch one place need a trial each, and a trial reads the whole render. Only one of
/// them can land in a round, so the later ones may wait.
const MOST_TRIALS: usize = 3;

const UNTRIED: Objection = Objection::Cost("other repairs touch the same place, and must be settled first");
const STILL_REFUSED: Objection = Objection::Cost("the API server would still refuse what it writes");

type Numbered<'p> = (usize, &'p Proposal);

pub fn objections<'a>(before: &'a Graph<'a>, mut waiting: Vec<Numbered<'_>>) -> Vec<(usize, Objection)> {
    let mut objections = Vec::new();
    for _ in 0..MOST_TRIALS {
        if waiting.is_empty() {
            break;
        }
        let (mut claims, mut edits) = (Claims::default(), Vec::new());
        let (mut tried, mut later) = (Vec::<Numbered<'_>>::new(), Vec::new());
        for (number, proposal) in waiting {
            match claims.standing(&proposal.change.edits) {
                Standing::Free => {
                    claims.take(&proposal.change.edits, tried.len());
                    edits.extend(&proposal.change.edits);
                    tried.push((number, proposal));
                }
                Standing::Within(other) if tried[other].1.change.edits == proposal.change.edits => {
                    tried.push((number, proposal))
                }
                _ => later.push((number, proposal)),
            }
        }
        objections.extend(try_together(before, &tried, edits));
        waiting = later;
    }
    objections.extend(waiting.into_iter().map(|(number, _)| (number, UNTRIED)));
    objections
}

fn try_together<'a>(
    before: &'a Graph<'a>,
    tried: &[Numbered<'_>],
    edits: Vec<&Edit>,
) -> Vec<(usize, Objection)> {
    let mut edited: HashMap<ObjectId, Data> = HashMap::default();
    for (id, edits) in group(edits.into_iter().map(|edit| (edit.object, edit))) {
        let mut value = before.objects[id].value.clone();
        // Edits that do not apply are withheld when they land.
        if kube::apply(&mut value, &edits).is_some() {
            edited.insert(id, value);
        }
    }
    let objects: Vec<Object<'_>> =
        before.objects.iter().map(|object| object.copy(edited.get(&object.id))).collect();
    let after = Graph::new(&objects, before.context, before.rows);
    let comparison = Comparison::new(before, &after, edited.keys().copied());
    let refused = refused_parts(&after, &edited);
    let mut objections = Vec::new();
    for &(number, proposal) in tried {
        if let Err(objection) = comparison.allows(proposal).and_then(|()| is_enough(&refused, proposal)) {
            objections.push((number, objection));
        }
    }
    objections
}

/// In the edited objects, each field that `api/` finds fault with, and each map or list around one.
fn refused_parts<'a>(after: &'a Graph<'a>, edited: &HashMap<ObjectId, Data>) -> HashSet<(ObjectId, String)> {
    let mut parts = HashSet::default();
    for departure in after.departures() {
        let place = departure.field().place();
        if edited.contains_key(&place.object) {
            let around = place.pointer.match_indices('/').map(|(end, _)| &place.pointer[..end]);
            parts.extend(around.chain([place.pointer.as_str()]).map(|part| (place.object, part.to_owned())));
        }
    }
    parts
}

fn is_enough(refused: &HashSet<(ObjectId, String)>, proposal: &Proposal) -> Answer {
    let mut written = proposal.change.edits.iter().filter(|edit| edit.value().is_some());
    if written.any(|edit| refused.contains(&(edit.object, edit.path().to_owned()))) {
        return Err(STILL_REFUSED);
    }
    Ok(())
}
