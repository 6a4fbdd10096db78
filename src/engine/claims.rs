//! The parts of objects that edits lay claim to, so that no two which land together touch the same.

use foldhash::{HashMap, HashSet};
use json_patch::PatchOperation;

use crate::kube::{Edit, ObjectId};

/// A subtree, or in a list that others may edit too, the name of an item that is appended.
type Claim<'e> = (ObjectId, &'e str, Option<String>);

#[derive(Default)]
pub struct Claims<'e> {
    /// Each with the number of its holder.
    taken: HashMap<Claim<'e>, usize>,
    /// The subtrees that hold a claim.
    above_taken: HashSet<Claim<'e>>,
}

pub enum Standing {
    Free,
    /// An edit lies in what this holder has claimed.
    Within(usize),
    /// An edit would replace a subtree in which another has a claim.
    Around,
}

impl<'e> Claims<'e> {
    pub fn standing(&self, edits: &'e [Edit]) -> Standing {
        let mut standing = Standing::Free;
        for claim in edits.iter().flat_map(claims) {
            if let Some(holder) = with_ancestors(&claim).iter().find_map(|claim| self.taken.get(claim)) {
                return Standing::Within(*holder);
            }
            if self.above_taken.contains(&claim) {
                standing = Standing::Around;
            }
        }
        standing
    }

    pub fn take(&mut self, edits: &'e [Edit], holder: usize) {
        for claim in edits.iter().flat_map(claims) {
            self.above_taken.extend(with_ancestors(&claim));
            self.taken.insert(claim, holder);
        }
    }

    /// Who has claimed the very list that this edit inserts into or removes from.
    pub fn holder_of_list(&self, edit: &'e Edit) -> Option<usize> {
        self.taken.get(&(edit.object, list_of(edit.path())?, None)).copied()
    }
}

/// Each subtree that holds the claim, from the outermost, and then the claim itself.
fn with_ancestors<'e>(claim: &Claim<'e>) -> Vec<Claim<'e>> {
    let (object, path, appended) = claim;
    let mut all: Vec<Claim<'e>> =
        path.match_indices('/').map(|(end, _)| (*object, &path[..end], None)).collect();
    all.push((*object, path, None));
    if appended.is_some() {
        all.push(claim.clone());
    }
    all
}

/// Inserting into a list or removing from it shifts its items, and so touches all of it. Appending
/// shifts none, so it only collides with an item of the same name.
fn claims(edit: &Edit) -> Vec<Claim<'_>> {
    let mut paths = vec![edit.path()];
    match &edit.operation {
        PatchOperation::Replace(_) => return vec![(edit.object, edit.path(), None)],
        PatchOperation::Move(operation) => paths.insert(0, operation.from.as_str()),
        PatchOperation::Copy(operation) => paths.insert(0, operation.from.as_str()),
        _ => {}
    }
    let appended = match edit.value() {
        Some(item) if edit.path().ends_with("/-") => item.as_str().or(item["name"].as_str()),
        _ => None,
    };
    paths
        .into_iter()
        .map(|path| (edit.object, list_of(path).unwrap_or(path), appended.map(str::to_owned)))
        .collect()
}

/// The list, if the path leads to an item.
pub fn list_of(path: &str) -> Option<&str> {
    let (list, last) = path.rsplit_once('/')?;
    if last == "-" || last.parse::<usize>().is_ok() { Some(list) } else { None }
}
