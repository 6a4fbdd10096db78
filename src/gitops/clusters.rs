//! The renders of each cluster together, and what each of them gets to see of the others.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::follow::Done;
use super::unit::Unit;
use crate::engine::Plan;
use crate::facts::{Context, GitOps};
use crate::kube::{Identity, ObjectId, Render, group};
use crate::links::{Graph, Surroundings};

/// One object of a cluster: the index of its member, and its id in that member's render.
pub type Pick = (usize, ObjectId);

/// A render that is in a cluster.
pub struct Member {
    pub cluster: String,
    pub render: Render,
    pub namespace: Option<String>,
    pub deployer: Option<Identity>,
}

/// How much of a cluster is in sight.
#[derive(Default)]
struct Visibility {
    /// Its releases that were not rendered.
    unrendered: usize,
    /// Some of those may declare further releases.
    hides_releases: bool,
    has_root: bool,
}

/// Every render of a repository, each beside the others of its cluster.
pub struct Clusters {
    /// One for each `Done`, in their order, and then those that were added.
    pub members: Vec<Member>,
    /// For each member, the objects of others that bear on it.
    pub surroundings: Vec<Vec<Pick>>,
    visibilities: HashMap<String, Visibility>,
}

impl Member {
    pub fn of(unit: &Unit, render: Render) -> Self {
        let deployer = unit.deployed_by.first().cloned();
        Self { cluster: unit.cluster.clone(), render, namespace: unit.namespace.clone(), deployer }
    }
}

impl Clusters {
    pub fn new(all: &[Done], more: Vec<Member>, plan: &Plan) -> Self {
        let mut visibilities: HashMap<String, Visibility> = HashMap::new();
        let mut members = Vec::new();
        for done in all {
            members.push(Member::of(&done.unit, done.render.as_ref().ok().cloned().unwrap_or_default()));
            let visibility = visibilities.entry(done.unit.cluster.clone()).or_default();
            let is_release =
                done.unit.deployed_by.first().is_some_and(|deployer| deployer.kind == "HelmRelease");
            visibility.unrendered += usize::from(done.render.is_err()) + done.exempt;
            visibility.hides_releases |= done.render.is_err() && !is_release || done.exempt > 0;
            visibility.has_root |= done.unit.is_root;
        }
        members.extend(more);
        let mut surroundings = vec![Vec::new(); members.len()];
        for places in
            group(members.iter().enumerate().map(|(place, member)| (&member.cluster, place))).into_values()
        {
            if places.len() > 1 {
                for (place, picks) in places.iter().zip(surroundings_within(&members, &places, plan)) {
                    surroundings[*place] = picks;
                }
            }
        }
        Self { members, surroundings, visibilities }
    }

    /// The picks must be in order.
    pub fn render_of(&self, picks: &[Pick]) -> Render {
        let mut render = Render::default();
        for picks in picks.chunk_by(|one, other| one.0 == other.0) {
            let Member { render: source, namespace, deployer, .. } = &self.members[picks[0].0];
            render.include(source, picks.iter().map(|(_, id)| *id), namespace.as_deref(), deployer.as_ref());
        }
        render
    }

    /// `given` is the user's own context.
    pub fn context(&self, unit: &Unit, picks: &[Pick], given: &Render, plan: &Plan) -> Context {
        let mut others = self.render_of(picks);
        others.include(given, 0..given.object_count(), None, None);
        let visibility = self.visibilities.get(&unit.cluster);
        let all_are_rendered = self.unrendered_in(&unit.cluster) == 0;
        Context {
            namespace: unit.namespace.clone().or(plan.context.namespace.clone()),
            others: Rc::new(others),
            is_complete: plan.context.is_complete && all_are_rendered,
            gitops: GitOps {
                deployers: unit.deployed_by.clone(),
                all_are_rendered,
                all_are_declared: visibility
                    .is_some_and(|visibility| visibility.has_root && !visibility.hides_releases),
            },
            ..plan.context.clone()
        }
    }

    pub fn unrendered_in(&self, cluster: &str) -> usize {
        self.visibilities.get(cluster).map_or(0, |visibility| visibility.unrendered)
    }
}

/// For the members at these places, which make up one cluster.
fn surroundings_within(members: &[Member], places: &[usize], plan: &Plan) -> Vec<Vec<Pick>> {
    let (mut whole, mut picks) = (Render::default(), Vec::new());
    let mut ranges: Vec<Range<ObjectId>> = Vec::new();
    for &place in places {
        let Member { render, namespace, .. } = &members[place];
        whole.include(render, 0..render.object_count(), namespace.as_deref(), None);
        ranges.push(picks.len()..picks.len() + render.object_count());
        picks.extend((0..render.object_count()).map(|id| (place, id)));
    }
    let objects = whole.objects(&plan.rows.kinds);
    let graph = Graph::new(&objects, &plan.context, &plan.rows);
    let surroundings = Surroundings::new(&graph, &plan.whole_kinds);
    ranges.into_iter().map(|range| surroundings.of(range).into_iter().map(|id| picks[id]).collect()).collect()
}
