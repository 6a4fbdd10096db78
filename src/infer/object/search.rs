//! The search for a named object: where candidates come from, and what holds for all of them.

use crate::facts::Role;
use crate::facts::names::{is_placeholder, words};
use crate::infer::candidates::{Candidates, Guess};
use crate::infer::clue::{Clue, Strength};
use crate::infer::veto::Doubt;
use crate::kube::{Field, Kind, Namespace, may_be_same};
use crate::links::{Graph, Known, Link, Mention, Named, Syntax};

pub struct Search<'a> {
    pub graph: &'a Graph<'a>,
    pub link: &'a Link<'a>,
    pub named: Named<'a>,
    pub candidates: Candidates<'a, Known<'a>>,
}

/// A setting by which a workload is told to keep an object of this kind and name, or a script that creates it.
pub fn tellings<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> impl Iterator<Item = Field<'a>> {
    let kind = named.kind.to_ascii_lowercase();
    let tells = move |mention: &&Mention<'a>| {
        let text = mention.at.str().unwrap_or_default();
        let flag = text.split_once('=').map_or(mention.label, |(flag, _)| flag);
        mention.at.object.kind == Kind::Workload
            && (words(text).contains("create")
                || flag.len() < 64 && flag.replace(['-', '_'], "").to_ascii_lowercase().contains(&kind))
    };
    graph.mentions_of(named.name).iter().filter(tells).map(|mention| mention.at)
}

/// A workload that names the absent object in its settings, and has the right to create it.
pub fn maker_at_run_time<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> bool {
    let resource = format!("{}s", named.kind.to_ascii_lowercase());
    let (nearby, _) = graph.nearby("Pod", named.namespace, &[named.name]);
    let mut pods = nearby.into_iter().filter_map(|known| graph.pod_of(known.object));
    pods.any(|pod| {
        let may_write =
            ["create", "patch", "update"].iter().any(|verb| graph.permission(pod, verb, &resource).is_some());
        let inits = || pod.spec.get("initContainers").items();
        may_write
            && (graph.mentions(pod, named.name)
                || inits().any(|init| graph.settings(pod, init).mentions(named.name)))
    })
}

/// A custom resource with no row, whose name the wanted one starts with.
pub fn maker_may_be_operator<'a>(graph: &'a Graph<'a>, named: Named<'a>) -> bool {
    let stems = named.name.match_indices('-').map(|(end, _)| &named.name[..end]).chain([named.name]);
    stems.flat_map(|stem| graph.at(named.namespace, stem)).any(|object| !graph.rows.describe(object))
}

impl<'a> Search<'a> {
    pub fn new(graph: &'a Graph<'a>, link: &'a Link<'a>, named: Named<'a>) -> Self {
        Self { graph, link, named, candidates: Candidates::default() }
    }

    pub fn is_placeholder(&self) -> bool {
        is_placeholder(self.named.name)
    }

    /// The referrer's namespace, or for a cluster-wide one the release's.
    fn home(&self) -> Namespace<'a> {
        if self.link.from().is_cluster_wide() {
            self.graph.release_namespace
        } else {
            self.graph.namespace(self.link.from())
        }
    }

    fn can_state_namespace(&self) -> bool {
        let to = &self.link.row.to;
        match self.named.address() {
            Some(address) => address.namespace.is_some(),
            None => to.namespace.is_some() || self.link.row.syntax() != Syntax::Name || to.anywhere,
        }
    }

    /// Whether the reference could be written so as to reach it, within the referrer's release.
    pub fn can_reach(&self, known: Known<'a>) -> bool {
        let Self { graph, link, named, .. } = self;
        let mut kinds =
            link.row.to.kind.iter().flat_map(|kind| &kind.among).map(String::as_str).chain([named.kind]);
        kinds.any(|kind| graph.is_of_kind(link.row, kind, known))
            && (self.can_state_namespace()
                || link.from().is_cluster_wide()
                || may_be_same(known.namespace, self.home()))
            && (known.made.is_some() || known.object != link.from())
            && link.targets.iter().all(|hollow| hollow.object() != known.object)
            && !graph.are_of_two_releases(link.from(), known.object)
            && !graph.names_another_copy(named.name, known.name)
    }

    /// The objects of the wanted kind where the reference looks, and whether that is all of them.
    pub fn nearby(&self) -> (Vec<Known<'a>>, bool) {
        let Self { graph, link, named, .. } = self;
        let names = [named.name, link.from().name];
        let (mut found, mut is_all) = graph.nearby(named.kind, named.namespace, &names);
        // A route that spells out another namespace means to leave its own. A webhook must spell out one.
        let may_be_stale =
            link.from().is_cluster_wide() || named.stated_namespace.is_some_and(is_placeholder);
        if may_be_stale && named.namespace.is_some() && self.home() != named.namespace {
            let (more, all) = graph.nearby(named.kind, self.home(), &names);
            found.extend(more.into_iter().filter(|known| known.namespace != named.namespace));
            is_all &= all;
        }
        found.retain(|known| self.can_reach(*known));
        (found, is_all)
    }

    /// A field that uses it: a link of any kind, or a setting that has its name.
    pub fn user(&self, known: Known<'a>) -> Option<Field<'a>> {
        let mut linked = self
            .graph
            .links_naming(known)
            .filter(|other| other.from().kind != Kind::Binding || known.object.kind == Kind::Role);
        let mentions = self.graph.mentions_of(known.name).iter().map(|mention| mention.at);
        let mut mentions = mentions
            .filter(|at| at.object != known.object && self.graph.are_neighbours(at.object, known.object));
        linked
            .next()
            .and_then(Link::named)
            .map(|named| named.field)
            .or_else(|| mentions.find(|at| at.object.kind != Kind::Workload))
    }

    pub fn wants_role(&self, role: Role) -> bool {
        Role::of(self.named.name) == Some(role)
    }

    pub fn decide(mut self) -> Guess<'a, Known<'a>> {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|candidate| candidate.has(&Clue::ToldToThePods) || self.can_reach(candidate.value));
        let Self { graph, link, named, .. } = self;
        for candidate in candidates.supported() {
            let (known, is_chained) = (candidate.value, candidate.strength() == Some(Strength::Chain));
            if self.is_placeholder()
                && (candidate.has(&Clue::Only) || candidate.strength() == Some(Strength::Agreement))
            {
                candidate.support(Clue::Placeholder, named.field);
            }
            let is_weak = candidate.strength() >= Some(Strength::Agreement);
            let moves = !may_be_same(known.namespace, named.namespace)
                && !named.stated_namespace.is_some_and(is_placeholder);
            let has_left =
                known.object.previous_namespaces().any(|previous| Some(previous) == named.namespace);
            let is_tied = may_be_same(known.namespace, self.home())
                || link.from().release().is_some() && link.from().release() == known.object.release();
            let is_optional = link.is_optional();
            let doubts = [
                (!is_chained && !link.targets.is_empty(), Doubt::FilledByController),
                (!is_chained && is_optional, Doubt::Optional),
                (moves && !has_left && !link.from().is_cluster_wide(), Doubt::LeavesNamespace),
                (
                    moves && !is_chained && (!is_tied || candidate.strength() >= Some(Strength::Likeness)),
                    Doubt::Stranger,
                ),
                (
                    !is_chained && known.name != named.name && maker_may_be_operator(graph, named),
                    Doubt::MadeByOperator,
                ),
                (known.object.is_context && !is_chained, Doubt::Stranger),
                (is_weak && named.address().is_some(), Doubt::OtherRelease),
                (is_weak && tellings(graph, named).next().is_some(), Doubt::MadeByWorkload),
            ];
            doubts.into_iter().filter(|(holds, _)| *holds).for_each(|(_, doubt)| candidate.doubt(doubt));
        }
        candidates.decide()
    }
}
