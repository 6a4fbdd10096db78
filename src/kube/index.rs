//! Finds a render's objects by kind, name and namespace.

use std::cell::OnceCell;
use std::hash::Hash;
use std::rc::Rc;

use foldhash::HashMap;

use super::groups::{Groups, group, members};
use super::kinds::Kind;
use super::object::{Object, ObjectId};

/// Most namesakes are the few objects of one application, each of another kind. They need no index.
const FEW_NAMESAKES: usize = 16;

/// An object's namespace. `None` is the release's, when nothing has told us its name.
pub type Namespace<'a> = Option<&'a str>;

/// Where a cluster runs its own parts.
pub const SYSTEM_NAMESPACE: &str = "kube-system";

/// An unknown namespace may be any, so it never proves a reference broken.
pub fn may_be_same(one: Namespace<'_>, other: Namespace<'_>) -> bool {
    one.is_none() || other.is_none() || one == other
}

/// The objects that share an identity, and whether they differ.
type Copies<'a> = (Vec<&'a Object<'a>>, bool);

/// The objects of a render, with tables to look them up. The rarer tables are built on first use.
pub struct Index<'a> {
    pub objects: &'a [Object<'a>],
    pub release_namespace: Namespace<'a>,
    by_kind: Groups<Kind, &'a Object<'a>>,
    by_name: Groups<&'a str, &'a Object<'a>>,
    by_written_identity: OnceCell<Groups<(Namespace<'a>, &'a str), &'a Object<'a>>>,
    by_previous_name: Groups<&'a str, &'a Object<'a>>,
    sorted_names: OnceCell<Vec<&'a str>>,
    copies: OnceCell<HashMap<ObjectId, Rc<Copies<'a>>>>,
}

impl<'a> Index<'a> {
    pub fn new(objects: &'a [Object<'a>]) -> Self {
        let renamed =
            objects.iter().flat_map(|object| object.previous_names().map(move |name| (name, object)));
        Self {
            objects,
            release_namespace: None,
            by_kind: group(objects.iter().map(|object| (object.kind, object))),
            by_name: group(objects.iter().map(|object| (object.name, object))),
            by_written_identity: OnceCell::new(),
            by_previous_name: group(renamed),
            sorted_names: OnceCell::new(),
            copies: OnceCell::new(),
        }
    }

    pub fn namespace(&self, object: &Object<'a>) -> Namespace<'a> {
        object.namespace.or(self.release_namespace)
    }

    pub fn are_neighbours(&self, one: &Object<'a>, other: &Object<'a>) -> bool {
        one.is_cluster_wide()
            || other.is_cluster_wide()
            || may_be_same(self.namespace(one), self.namespace(other))
    }

    pub fn all(&self, kind: Kind) -> &[&'a Object<'a>] {
        members(&self.by_kind, &kind)
    }

    /// Of any kind, in any namespace.
    pub fn named(&self, name: &str) -> &[&'a Object<'a>] {
        self.by_name.get(name).map_or(&[], |group| group)
    }

    /// The names that start with `prefix`, in order.
    pub fn names_from(&self, prefix: &str) -> impl Iterator<Item = &'a str> {
        let names = self.sorted_names.get_or_init(|| {
            let mut names: Vec<&'a str> = self.by_name.keys().copied().collect();
            names.sort_unstable();
            names
        });
        names[names.partition_point(|name| *name < prefix)..]
            .iter()
            .copied()
            .take_while(move |name| name.starts_with(prefix))
    }

    /// Objects that had this name until Kustomize changed it.
    pub fn once_named(&self, name: &str) -> &[&'a Object<'a>] {
        self.by_previous_name.get(name).map_or(&[], |group| group)
    }

    /// The objects of any kind that may have this name in this namespace, the surest first.
    pub fn at(
        &self,
        namespace: Namespace<'a>,
        name: &'a str,
    ) -> impl Iterator<Item = &'a Object<'a>> + Clone {
        let namesakes = self.named(name);
        let exact = if namespace.is_some() { self.narrowed(namesakes, namespace, name) } else { &[] };
        let may_be_the_releases = may_be_same(namespace, self.release_namespace);
        let unplaced = if may_be_the_releases { self.narrowed(namesakes, None, name) } else { &[] };
        let placed = if namespace.is_none() { namesakes } else { &[] };
        let exact = exact.iter().filter(move |object| object.namespace == namespace);
        let unplaced = unplaced.iter().filter(|object| object.namespace.is_none());
        let placed = placed.iter().filter(|object| object.namespace.is_some());
        exact.chain(unplaced).chain(placed).copied()
    }

    /// A short list that holds at least those of the namesakes that state this namespace.
    fn narrowed<'s>(
        &'s self,
        namesakes: &'s [&'a Object<'a>],
        namespace: Namespace<'a>,
        name: &'a str,
    ) -> &'s [&'a Object<'a>] {
        if namesakes.len() <= FEW_NAMESAKES {
            return namesakes;
        }
        let index = self.by_written_identity.get_or_init(|| {
            group(self.objects.iter().map(|object| ((object.namespace, object.name), object)))
        });
        members(index, &(namespace, name))
    }

    pub fn find_where(
        &self,
        namespace: Namespace<'a>,
        name: &'a str,
        is_wanted: impl Fn(&Object<'a>) -> bool,
    ) -> Option<&'a Object<'a>> {
        let mut found = self.at(namespace, name).filter(|object| is_wanted(object));
        let first = found.next()?;
        // A hook may share its name with an ordinary object, which is the one that stays.
        Some(found.find(|other| first.is_hook() && !other.is_hook()).unwrap_or(first))
    }

    pub fn find(&self, kind: Kind, namespace: Namespace<'a>, name: &'a str) -> Option<&'a Object<'a>> {
        self.find_where(namespace, name, |object| object.kind == kind)
    }

    /// For the references that Kustomize fixes by itself once every function has run.
    pub fn find_renamed(
        &self,
        namespace: Namespace<'a>,
        name: &'a str,
        is_wanted: impl Fn(&Object<'a>) -> bool,
    ) -> Option<&'a Object<'a>> {
        if let Some(found) = self.find_where(namespace, name, &is_wanted) {
            return Some(found);
        }
        self.once_named(name).iter().copied().filter(|object| is_wanted(object)).find(|object| {
            may_be_same(self.namespace(object), namespace)
                || object.previous_namespaces().any(|previous| Some(previous) == namespace)
        })
    }

    /// Whether another object of the same identity says something else, as when a folder holds two
    /// environments.
    pub fn has_rival(&self, object: &'a Object<'a>) -> bool {
        self.of_identity(object).is_some_and(|(_, differ)| *differ)
    }

    /// Whether it only repeats an earlier object, so that a cluster would hold one of them.
    pub fn is_repeat(&self, object: &'a Object<'a>) -> bool {
        self.of_identity(object).is_some_and(|(copies, differ)| !differ && copies[0] != object)
    }

    /// The objects of its identity in order, or none if it is the only one.
    pub fn copies(&self, object: &'a Object<'a>) -> &[&'a Object<'a>] {
        self.of_identity(object).map_or(&[], |(copies, _)| copies)
    }

    fn of_identity(&self, object: &'a Object<'a>) -> Option<&Copies<'a>> {
        self.identities().get(&object.id).map(Rc::as_ref)
    }

    fn identity(&self, object: &'a Object<'a>) -> impl Hash + Eq + use<'a> {
        let namespace = if object.is_cluster_wide() { None } else { self.namespace(object) };
        (object.name, object.kind_name, object.group(), namespace, object.is_hook())
    }

    fn identities(&self) -> &HashMap<ObjectId, Rc<Copies<'a>>> {
        self.copies.get_or_init(|| {
            let namesakes = self.by_name.iter().filter(|(name, all)| !name.is_empty() && may_repeat(all));
            let suspects = namesakes.flat_map(|(_, all)| all.iter());
            let mut by_object = HashMap::default();
            for copies in group(suspects.map(|object| (self.identity(object), *object))).into_values() {
                if copies.len() == 1 {
                    continue;
                }
                let differ = copies.iter().any(|other| other.value != copies[0].value);
                let shared = Rc::new((copies.into_vec(), differ));
                for copy in &shared.0 {
                    by_object.insert(copy.id, Rc::clone(&shared));
                }
            }
            by_object
        })
    }

    /// In a dump of a cluster, the object of the input that made this one and would undo an edit.
    pub fn owner(&self, object: &'a Object<'a>) -> Option<&'a Object<'a>> {
        if !object.is_owned {
            return None;
        }
        let references = object.root().at(&["metadata", "ownerReferences"]);
        references.items().find_map(|reference| {
            let mut namesakes = self.named(reference.get("name").str()?).iter().copied();
            namesakes.find(|owner| {
                owner.id != object.id
                    && reference.get("kind").str() == Some(owner.kind_name)
                    && self.are_neighbours(owner, object)
            })
        })
    }

    /// Whether its pods are its owner's, as a ReplicaSet's are a Deployment's.
    pub fn is_folded(&self, object: &'a Object<'a>) -> bool {
        object.kind == Kind::Workload && self.owner(object).is_some_and(|owner| owner.kind.has_pods())
    }
}

/// Whether two of these objects of one name may be of one kind too.
fn may_repeat(namesakes: &[&Object<'_>]) -> bool {
    if namesakes.len() > FEW_NAMESAKES {
        return true;
    }
    (1..namesakes.len())
        .any(|at| namesakes[..at].iter().any(|other| other.kind_name == namesakes[at].kind_name))
}
