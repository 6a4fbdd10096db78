//! The third question, as far as the links answer it: compared before and after the edits, does one
//! select more, join another, take another's target, or reach other pods?

use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value;

use super::objection::{Answer, Objection};
use crate::facts::TargetPort;
use crate::finding::Proposal;
use crate::infer::Strength;
use crate::kube::{Edit, Field, Kind, ObjectId};
use crate::links::{Graph, Link, PortLink, Reference};
use crate::yaml::{Data, child_pointer};

const SELECTS_MORE: Objection = Objection::Doubt("a selector would pick more than it does");
const JOINS_TWO: Objection = Objection::Doubt("two references that differ would end at one target");
const TAKES_A_TARGET: Objection = Objection::Doubt("another reference of this kind has that target already");
const TAKES_A_PORT: Objection = Objection::Doubt("another reference of this kind has that port already");
const REACHES_OTHERS: Objection = Objection::Doubt("that Service selects the pods of several workloads");
const LEAVES_THE_RELEASE: Objection = Objection::Doubt("the new target belongs to another release");

/// Where a link stands in its object: its row and its pointer.
type LinkPlace = (*const Reference, String);

/// What the edits of one trial do to the links.
pub struct Comparison {
    /// By the object and the pointer that a proposal must touch to be the cause.
    objections: HashMap<(ObjectId, String), Objection>,
}

/// The references that the edits have aimed elsewhere, by their fields, with what each said before.
type Rewritten = HashMap<*const Data, String>;

impl Comparison {
    pub fn new<'b, 'a>(
        before: &'b Graph<'b>,
        after: &'a Graph<'a>,
        edited: impl Iterator<Item = ObjectId>,
    ) -> Self {
        let mut objections = HashMap::default();
        let mut pairs = Vec::new();
        for id in edited {
            pairs.extend(paired(before, after, id));
            if is_selected_by_more(before, after, id) {
                objections.insert((id, String::new()), SELECTS_MORE);
            }
        }
        let mut rivals = Rivals {
            after,
            rewritten: rewritten(&pairs),
            known: HashMap::default(),
            taken: HashMap::default(),
        };
        for (old, new) in pairs {
            if let Err(objection) = target_may_move(old, new, &mut rivals) {
                let at = new.selected().map_or(new.at, |selected| selected.field).place();
                objections.insert((at.object, at.pointer), objection);
            }
            for port in &new.ports {
                if rivals.rewritten.contains_key(&port.field.address()) && rivals.have_port(new, port) {
                    let at = port.field.place();
                    objections.entry((at.object, at.pointer)).or_insert(TAKES_A_PORT);
                }
            }
        }
        Self { objections }
    }

    pub fn allows(&self, proposal: &Proposal) -> Answer {
        for edit in &proposal.change.edits {
            for part in parts_touched(edit) {
                match self.objections.get(&(edit.object, part)) {
                    // The reference named this very port, on the wrong layer or in the wrong field.
                    Some(&TAKES_A_PORT) if proposal.strength == Strength::Misplaced => {}
                    Some(objection) => return Err(objection.clone()),
                    None => {}
                }
            }
        }
        Ok(())
    }
}

/// The pointers of what an edit writes, and of each map or list around that.
fn parts_touched(edit: &Edit) -> Vec<String> {
    let path = edit.path();
    let mut parts: Vec<String> = path.match_indices('/').map(|(end, _)| path[..end].to_owned()).collect();
    let mut open = vec![(path.to_owned(), edit.value())];
    while let Some((part, value)) = open.pop() {
        for (key, child) in value.and_then(Value::as_object).into_iter().flatten() {
            open.push((child_pointer(&part, key), Some(child)));
        }
        parts.push(part);
    }
    parts
}

/// The links of one object that are there both before and after.
fn paired<'b, 'a>(
    before: &'b Graph<'b>,
    after: &'a Graph<'a>,
    id: ObjectId,
) -> Vec<(&'b Link<'b>, &'a Link<'a>)> {
    // One text may hold several addresses, which keep their order.
    let mut old: HashMap<LinkPlace, Vec<&'b Link<'b>>> = HashMap::default();
    for link in before.links_from(&before.objects[id]).iter().rev() {
        old.entry(place_of(link)).or_default().push(link);
    }
    let new = after.links_from(&after.objects[id]).iter();
    new.filter_map(|link| Some((old.get_mut(&place_of(link))?.pop()?, link))).collect()
}

fn place_of(link: &Link<'_>) -> LinkPlace {
    (std::ptr::from_ref(link.row), link.at.place().pointer)
}

fn target_ids(link: &Link<'_>) -> Vec<ObjectId> {
    link.targets.iter().map(|target| target.object().id).collect()
}

fn rewritten(pairs: &[(&Link<'_>, &Link<'_>)]) -> Rewritten {
    let mut rewritten = Rewritten::default();
    for (old, new) in pairs {
        if let (Some(was), Some(is)) = (old.named(), new.named())
            && target_ids(old) != target_ids(new)
        {
            rewritten.insert(is.field.address(), was.name.to_owned());
        }
        for (was, is) in old.ports.iter().zip(&new.ports) {
            if was.state.dangles() && was.wanted != is.wanted {
                rewritten.insert(is.field.address(), format!("{:?}", was.wanted));
            }
        }
    }
    rewritten
}

/// Whether new labels have put an object's pods under a selector that had pods of its own.
fn is_selected_by_more<'b, 'a>(before: &'b Graph<'b>, after: &'a Graph<'a>, id: ObjectId) -> bool {
    let (old, new) = (&before.objects[id], &after.objects[id]);
    if before.target(old).labels().pairs == after.target(new).labels().pairs {
        return false;
    }
    for link in after.links_to(new).filter(|link| link.selected().is_some()) {
        let mut earlier = before.links_from(&before.objects[link.from().id]).iter();
        let picked =
            earlier.find(|other| place_of(other) == place_of(link)).map(target_ids).unwrap_or_default();
        if !picked.is_empty() && !picked.contains(&id) {
            return true;
        }
    }
    false
}

fn target_may_move<'a>(old: &Link<'_>, new: &'a Link<'a>, rivals: &mut Rivals<'a>) -> Answer {
    if let (Some(was), Some(is)) = (old.selected(), new.selected()) {
        let is_wider = was.field.json() != is.field.json() && new.targets.len() > old.targets.len();
        return if is_wider && !old.targets.is_empty() { Err(SELECTS_MORE) } else { Ok(()) };
    }
    let (Some(named), Some(&target)) = (new.named(), new.targets.first()) else { return Ok(()) };
    if target_ids(old) == target_ids(new) {
        return Ok(());
    }
    if rivals.after.are_of_two_releases(new.from(), target.object()) {
        return Err(LEAVES_THE_RELEASE);
    }
    if target.service().is_some_and(|service| service.pods.len() > 1) {
        return Err(REACHES_OTHERS);
    }
    for rival in rivals.of_target(new, target.object().id, named.field) {
        if new.is_twin_of(rival) {
            continue;
        }
        if rival.from() == new.from() {
            return Err(JOINS_TWO);
        }
        if new.row.exclusive {
            return Err(TAKES_A_TARGET);
        }
    }
    Ok(())
}

/// Finds the like references that asked for something else, and end where a rewritten one does.
struct Rivals<'a> {
    after: &'a Graph<'a>,
    rewritten: Rewritten,
    /// By target, row and the name that was written, as many references may share one mistake.
    known: HashMap<(ObjectId, *const Reference, Option<String>), Vec<&'a Link<'a>>>,
    /// Likewise whether ports are taken, as many monitors may share one broad selector.
    taken: HashMap<(*const [TargetPort<'a>], *const Reference, Option<String>), bool>,
}

impl<'a> Rivals<'a> {
    fn of_target(&mut self, link: &Link<'a>, target: ObjectId, field: Field<'a>) -> &[&'a Link<'a>] {
        let written = self.rewritten.get(&field.address());
        self.known.entry((target, link.row, written.cloned())).or_insert_with(|| {
            let mut rivals = Vec::new();
            for other in self.after.links_to(&self.after.objects[target]) {
                let (Some(theirs), Some(ours)) = (other.named(), link.named()) else { continue };
                let is_alike =
                    other.row.policy == link.row.policy && other.from().kind_name == link.from().kind_name;
                let ends_there = (theirs.kind, theirs.name) == (ours.kind, ours.name);
                if is_alike && ends_there && self.rewritten.get(&theirs.field.address()) != written {
                    rivals.push(other);
                }
            }
            rivals
        })
    }

    fn have_port(&mut self, link: &Link<'a>, port: &PortLink<'a>) -> bool {
        if !link.row.exclusive && !link.row.port.as_ref().is_some_and(|row| row.exclusive) {
            return false;
        }
        // An Ingress's answer depends on its twins.
        if link.from().kind == Kind::Ingress {
            return self.any_has_port(link, port);
        }
        let written = self.rewritten.get(&port.field.address()).cloned();
        let question = (Rc::as_ptr(&port.reached), std::ptr::from_ref(link.row), written);
        if let Some(&is_taken) = self.taken.get(&question) {
            return is_taken;
        }
        let is_taken = self.any_has_port(link, port);
        self.taken.insert(question, is_taken);
        is_taken
    }

    fn any_has_port(&self, link: &Link<'a>, port: &PortLink<'a>) -> bool {
        let written = self.rewritten.get(&port.field.address());
        for (other, theirs) in port.reached.iter().flat_map(|reached| self.after.callers(reached)) {
            let is_alike = other.row.port_policy() == link.row.port_policy()
                && other.from().kind_name == link.from().kind_name;
            if is_alike && !link.is_twin_of(other) && self.rewritten.get(&theirs.field.address()) != written {
                return true;
            }
        }
        false
    }
}
