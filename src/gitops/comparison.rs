//! What a change does to a repository's clusters: which renders it reaches, and which objects it deletes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::clusters::{Clusters, Member, Pick};
use super::follow::Done;
use super::unit::Unit;
use crate::engine::Plan;
use crate::facts::Context;
use crate::kube::{Object, Render};
use crate::links::outlives_its_release;
use crate::report::audit::Change;

/// An object in a cluster, whichever release renders it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Key {
    cluster: Rc<str>,
    group: String,
    kind: String,
    namespace: Option<String>,
    name: String,
}

impl Key {
    fn of(object: &Object<'_>, cluster: &Rc<str>, namespace: Option<&str>) -> Self {
        let namespace = if object.is_cluster_wide() { None } else { object.namespace.or(namespace) };
        Self {
            cluster: Rc::clone(cluster),
            group: object.group().to_owned(),
            kind: object.kind_name.to_owned(),
            namespace: namespace.map(str::to_owned),
            name: object.name.to_owned(),
        }
    }
}

/// The renders of one revision.
struct Side {
    clusters: Clusters,
    /// By member and object.
    keys: Vec<Vec<Key>>,
}

impl Side {
    /// Whether one of `keys` bears on the render at `place`.
    fn is_near(&self, place: usize, keys: &HashSet<&Key>) -> bool {
        self.clusters.surroundings[place].iter().any(|(member, id)| keys.contains(&self.keys[*member][*id]))
    }

    fn render_or_empty(&self, place: Option<usize>) -> Render {
        match place {
            Some(place) => self.clusters.members[place].render.clone(),
            None => Render::default(),
        }
    }
}

/// A render that the change reaches, by its places in the change and in the base.
#[derive(Clone, Copy)]
pub enum Reached {
    Rendered { head: usize, base: Option<usize> },
    Gone { base: usize },
}

impl Reached {
    pub fn head(self) -> Option<usize> {
        match self {
            Self::Rendered { head, .. } => Some(head),
            Self::Gone { .. } => None,
        }
    }

    pub fn base(self) -> Option<usize> {
        match self {
            Self::Rendered { base, .. } => base,
            Self::Gone { base } => Some(base),
        }
    }
}

/// A repository's renders before and after a change.
pub struct Comparison {
    base: Side,
    head: Side,
    /// For each render of the change, its place in the base.
    pub counterparts: Vec<Option<usize>>,
    installed: HashMap<Key, Pick>,
    deleted: HashSet<Key>,
    /// Those of the base that are no longer rendered, and that nothing prunes.
    left_behind: HashSet<Pick>,
    /// The user's context, without what the change deletes.
    given: Render,
}

/// For each render of the change, the place of the same release in the base.
pub fn counterparts(base: &[Done], head: &[Done]) -> Vec<Option<usize>> {
    let mut places: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
    for (place, Done { unit, .. }) in base.iter().enumerate().rev() {
        places.entry((&unit.cluster, &unit.name)).or_default().push(place);
    }
    head.iter().map(|Done { unit, .. }| places.get_mut(&(&unit.cluster, &unit.name))?.pop()).collect()
}

pub fn are_alike(one: &Done, other: &Done) -> bool {
    let (Ok(render), Ok(other_render)) = (&one.render, &other.render) else { return false };
    one.unit.namespace == other.unit.namespace && render.values().eq(other_render.values())
}

fn keys_of(all: &[Done], plan: &Plan) -> Vec<Vec<Key>> {
    let mut keys = Vec::new();
    for Done { unit, render, .. } in all {
        keys.push(match render {
            Ok(render) => keys_in(render, &unit.cluster, unit.namespace.as_deref(), plan),
            Err(_) => Vec::new(),
        });
    }
    keys
}

fn keys_in(render: &Render, cluster: &str, namespace: Option<&str>, plan: &Plan) -> Vec<Key> {
    let cluster = Rc::from(cluster);
    render.objects(&plan.rows.kinds).iter().map(|object| Key::of(object, &cluster, namespace)).collect()
}

impl Comparison {
    pub fn new(base: &[Done], head: &[Done], plan: &Plan) -> Self {
        let earlier = Side { clusters: Clusters::new(base, Vec::new(), plan), keys: keys_of(base, plan) };
        let mut keys = keys_of(head, plan);
        let (deleted, left_behind) = removals(base, &earlier.keys, head, &keys, plan);
        let mut leftovers = Vec::new();
        for picks in left_behind.chunk_by(|one, other| one.0 == other.0) {
            let render = earlier.clusters.render_of(picks);
            let member = Member { deployer: None, ..Member::of(&base[picks[0].0].unit, render) };
            keys.push(keys_in(&member.render, &member.cluster, None, plan));
            leftovers.push(member);
        }
        let mut installed = HashMap::new();
        for (place, keys) in earlier.keys.iter().enumerate() {
            installed.extend(keys.iter().enumerate().map(|(id, key)| (key.clone(), (place, id))));
        }
        Self {
            head: Side { clusters: Clusters::new(head, leftovers, plan), keys },
            base: earlier,
            counterparts: counterparts(base, head),
            installed,
            given: without(&plan.context.others, &deleted, plan),
            deleted,
            left_behind: left_behind.into_iter().collect(),
        }
    }

    /// Those that differ, those beside an object that differs, and those that are gone.
    pub fn reached(&self, base: &[Done], head: &[Done]) -> Vec<Reached> {
        let changed = self.changed_objects();
        let mut reached = Vec::new();
        for (place, &earlier) in self.counterparts.iter().enumerate() {
            let is_spared = earlier.is_some_and(|earlier| {
                // A misspelt value leaves the render as it was.
                are_alike(&base[earlier], &head[place])
                    && base[earlier].unit.given_values() == head[place].unit.given_values()
                    && !self.head.is_near(place, &changed)
                    && !self.base.is_near(earlier, &changed)
            });
            if !is_spared && head[place].render.is_ok() {
                reached.push(Reached::Rendered { head: place, base: earlier });
            }
        }
        let paired: HashSet<usize> = self.counterparts.iter().flatten().copied().collect();
        let gone = (0..base.len()).filter(|place| !paired.contains(place) && base[*place].render.is_ok());
        reached.extend(gone.map(|place| Reached::Gone { base: place }));
        reached
    }

    fn changed_objects(&self) -> HashSet<&Key> {
        let mut changed: HashSet<&Key> = self.deleted.iter().collect();
        for (member, keys) in self.head.clusters.members.iter().zip(&self.head.keys) {
            for (id, key) in keys.iter().enumerate() {
                let earlier = self
                    .installed
                    .get(key)
                    .map(|&(place, id)| self.base.clusters.members[place].render.value(id));
                if earlier != Some(member.render.value(id)) {
                    changed.insert(key);
                }
            }
        }
        changed
    }

    pub fn context_before(&self, unit: &Unit, place: usize, plan: &Plan) -> Context {
        let clusters = &self.base.clusters;
        clusters.context(unit, &clusters.surroundings[place], &plan.context.others, plan)
    }

    /// Its previous render holds what its objects were, wherever they were, and those that it has lost.
    pub fn context_after(&self, unit: &Unit, reached: &Reached, plan: &Plan) -> Context {
        let mut previous: Vec<Pick> = Vec::new();
        let (mut around, mut around_before): (&[Pick], &[Pick]) = (&[], &[]);
        if let Some(place) = reached.head() {
            previous.extend(self.head.keys[place].iter().filter_map(|key| self.installed.get(key)));
            around = &self.head.clusters.surroundings[place];
        }
        if let Some(place) = reached.base() {
            let lost = self.base.keys[place].iter().enumerate().filter(|(_, key)| self.deleted.contains(key));
            previous.extend(lost.map(|(id, _)| (place, id)));
            around_before = &self.base.clusters.surroundings[place];
        }
        previous.sort_unstable();
        previous.dedup();
        Context {
            previous: Some(Rc::new(self.base.clusters.render_of(&previous))),
            previous_others: Rc::new(self.base.clusters.render_of(around_before)),
            ..self.head.clusters.context(unit, around, &self.given, plan)
        }
    }

    pub fn change(&self, name: &str, reached: &Reached) -> Change {
        let before = self.base.render_or_empty(reached.base());
        let after = self.head.render_or_empty(reached.head());
        let mut left_behind = Vec::new();
        if let Some(place) = reached.base() {
            left_behind
                .extend((0..before.object_count()).filter(|id| self.left_behind.contains(&(place, *id))));
        }
        Change { release: name.to_owned(), before, after, left_behind }
    }

    pub fn clusters(&self) -> &Clusters {
        &self.head.clusters
    }
}

/// Of the objects that only the base renders, those that are deleted and those that stay in their cluster.
fn removals(
    base: &[Done],
    base_keys: &[Vec<Key>],
    head: &[Done],
    head_keys: &[Vec<Key>],
    plan: &Plan,
) -> (HashSet<Key>, Vec<Pick>) {
    let rendered: HashSet<&Key> = head_keys.iter().flatten().collect();
    let successors: BTreeMap<(&str, &str), &Done> =
        head.iter().map(|done| ((done.unit.cluster.as_str(), done.unit.name.as_str()), done)).collect();
    let clusters: HashSet<&str> = successors.keys().map(|(cluster, _)| *cluster).collect();
    let (mut deleted, mut left_behind) = (HashSet::new(), Vec::new());
    // What declares a release comes before it.
    let mut deleted_deployers: HashSet<(&str, Option<&str>, &str)> = HashSet::new();
    for (place, (Done { unit, render, .. }, keys)) in base.iter().zip(base_keys).enumerate() {
        let Ok(render) = render else { continue };
        if keys.iter().all(|key| rendered.contains(key)) {
            continue;
        }
        let prunes =
            match (successors.get(&(unit.cluster.as_str(), unit.name.as_str())), unit.deployed_by.first()) {
                (Some(successor), _) => successor.render.is_ok() && successor.unit.pruning.prunes,
                (None, Some(deployer)) => {
                    unit.pruning.cascades
                        && deleted_deployers.contains(&(
                            &deployer.kind,
                            deployer.namespace.as_deref(),
                            &deployer.name,
                        ))
                }
                (None, None) => clusters.contains(unit.cluster.as_str()),
            };
        for (object, key) in render.objects(&plan.rows.kinds).iter().zip(keys) {
            if rendered.contains(key) {
                continue;
            }
            if prunes && !outlives_its_release(object) {
                deleted_deployers.insert((&key.kind, key.namespace.as_deref(), &key.name));
                deleted.insert(key.clone());
            } else {
                left_behind.push((place, object.id));
            }
        }
    }
    (deleted, left_behind)
}

/// A dump of the cluster still has what the change deletes, and would hide that.
fn without(given: &Render, deleted: &HashSet<Key>, plan: &Plan) -> Render {
    let any_cluster: Rc<str> = Rc::default();
    let deleted: HashSet<Key> =
        deleted.iter().map(|key| Key { cluster: Rc::clone(&any_cluster), ..key.clone() }).collect();
    let objects = given.objects(&plan.rows.kinds);
    let gone = objects.iter().filter(|object| deleted.contains(&Key::of(object, &any_cluster, None)));
    given.changed(&gone.map(|object| (object.id, None)).collect()).unwrap_or_else(|_| given.clone())
}
