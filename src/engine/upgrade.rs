//! Keeps a repair from making an upgrade fail, where the installed render is in sight.

use crate::api::update;
use crate::kube::{self, Edit, Object};
use crate::links::Graph;

/// An installed object that would take the render as it is, or some field of it, and not with these edits.
pub fn refused_after<'a>(graph: &'a Graph<'a>, edits: &[Edit]) -> Option<&'a Object<'a>> {
    for edits in edits.chunk_by(|one, other| one.object == other.object) {
        let object = &graph.objects[edits[0].object];
        let Some(installed) = graph.installed_self(object) else { continue };
        if !edits.iter().any(|edit| update::is_immutable(object, edit.path())) {
            continue;
        }
        let mut value = object.value.clone();
        kube::apply(&mut value, &Vec::from_iter(edits))?;
        let edited = object.copy(Some(&value));
        let (before, after) = (update::refusals(installed, object), update::refusals(installed, &edited));
        if after.iter().any(|refusal| before.iter().all(|known| known.field != refusal.field)) {
            return Some(object);
        }
    }
    None
}
