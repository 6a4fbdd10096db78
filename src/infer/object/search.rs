//! The search for a named object: where candidates come from, and what holds for all of them.

use super::makers::{maker_may_be_operator, settings_that_ask_for};
use crate::facts::PortPurpose;
use crate::facts::names::is_placeholder;
use crate::infer::candidates::{self, Guess};
use crate::infer::clue::{Clue, Strength};
use crate::infer::veto::Doubt;
use crate::kube::{Field, Kind, Namespace, may_be_same};
use crate::links::{Graph, Known, Link, Named, Syntax};

pub type Candidate<'a> = candidates::Candidate<'a, Known<'a>>;
pub type Candidates<'a> = candidates::Candidates<'a, Known<'a>>;

/// A reference whose name finds no object, and the render in which to look for the one it meant.
#[derive(Clone, Copy)]
pub struct ObjectSearch<'a> {
    pub graph: &'a Graph<'a>,
    pub link: &'a Link<'a>,
    /// The kind, name and namespace that the reference asks for.
    pub named: Named<'a>,
}

impl<'a> ObjectSearch<'a> {
    pub fn is_placeholder(&self) -> bool {
        is_placeholder(self.named.name)
    }

    fn namespace_is_placeholder(&self) -> bool {
        self.named.stated_namespace.is_some_and(is_placeholder)
    }

    pub fn is_named_for(&self, purpose: PortPurpose) -> bool {
        PortPurpose::of(self.named.name) == Some(purpose)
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

    fn can_name_kind_of(&self, known: Known<'a>) -> bool {
        let row = self.link.row;
        let mut other_kinds = row.to.kind.iter().flat_map(|kind| &kind.among);
        other_kinds.any(|kind| self.graph.is_of_kind(row, kind, known))
            || self.graph.is_of_kind(row, self.named.kind, known)
    }

    /// Whether the reference could be written so as to reach it, within the referrer's release.
    pub fn can_reach(&self, known: Known<'a>) -> bool {
        let referrer = self.link.from();
        if !self.can_name_kind_of(known) {
            return false;
        }
        let can_leave_home = self.can_state_namespace() || referrer.is_cluster_wide();
        if !can_leave_home && !may_be_same(known.namespace, self.home()) {
            return false;
        }
        if known.made.is_none() && known.object == referrer {
            return false;
        }
        // The reference leads there now, and finds it empty.
        if self.link.targets.iter().any(|target| target.object() == known.object) {
            return false;
        }
        !self.graph.are_of_two_releases(referrer, known.object)
            && !self.graph.names_another_copy(self.named.name, known.name)
    }

    /// The objects of the wanted kind where the reference looks, and whether that is all of them.
    pub fn nearby(&self) -> (Vec<Known<'a>>, bool) {
        let Self { graph, link, named } = *self;
        let names = [named.name, link.from().name];
        let (mut found, mut is_complete) = graph.nearby(named.kind, named.namespace, &names);
        // A route that spells out another namespace means to leave its own. A webhook must spell out one.
        let namespace_may_be_stale = link.from().is_cluster_wide() || self.namespace_is_placeholder();
        if namespace_may_be_stale && named.namespace.is_some() && self.home() != named.namespace {
            let (at_home, home_is_complete) = graph.nearby(named.kind, self.home(), &names);
            found.extend(at_home.into_iter().filter(|known| known.namespace != named.namespace));
            is_complete &= home_is_complete;
        }
        found.retain(|known| self.can_reach(*known));
        (found, is_complete)
    }

    /// A field that uses it: a link of any kind, or a setting that has its name.
    pub fn user(&self, known: Known<'a>) -> Option<Field<'a>> {
        // A binding uses its role, but not the accounts that it names.
        let mut links = self.graph.links_naming(known);
        let link = links.find(|link| link.from().kind != Kind::Binding || known.object.kind == Kind::Role);
        if let Some(named) = link.and_then(Link::named) {
            return Some(named.field);
        }
        for mention in self.graph.mentions_of(known.name) {
            let object = mention.at.object;
            if object == known.object || object.kind == Kind::Workload {
                continue;
            }
            if self.graph.are_neighbours(object, known.object) {
                return Some(mention.at);
            }
        }
        None
    }

    pub fn decide(&self, mut candidates: Candidates<'a>) -> Guess<'a, Known<'a>> {
        candidates.retain(|candidate| candidate.has(&Clue::ToldToThePods) || self.can_reach(candidate.value));
        for candidate in candidates.supported() {
            let stands_out = candidate.has(&Clue::Only) || candidate.strength() == Some(Strength::Agreement);
            if stands_out && self.is_placeholder() {
                candidate.support(Clue::Placeholder, self.named.field);
            }
            if let Some(doubt) = self.first_doubt(candidate) {
                candidate.doubt(doubt);
            }
        }
        candidates.decide()
    }

    /// Why the reference may be right as it is written, or may mean something else.
    fn first_doubt(&self, candidate: &Candidate<'a>) -> Option<Doubt> {
        let Self { graph, link, named } = *self;
        let known = candidate.value;
        let strength = candidate.strength()?;
        let changes_namespace =
            !may_be_same(known.namespace, named.namespace) && !self.namespace_is_placeholder();
        let is_chained = strength == Strength::Chain;
        if !is_chained && !link.targets.is_empty() {
            return Some(Doubt::FilledByController);
        }
        if !is_chained && link.is_optional() {
            return Some(Doubt::Optional);
        }
        if changes_namespace && !link.from().is_cluster_wide() && !self.was_moved_by_kustomize(known) {
            return Some(Doubt::LeavesNamespace);
        }
        if is_chained {
            return None;
        }
        if changes_namespace && (strength >= Strength::Likeness || !self.belongs_with_referrer(known)) {
            return Some(Doubt::Stranger);
        }
        if known.name != named.name && maker_may_be_operator(graph, named) {
            return Some(Doubt::MadeByOperator);
        }
        if known.object.is_context {
            return Some(Doubt::Stranger);
        }
        if strength == Strength::Misplaced {
            return None;
        }
        if named.address().is_some() {
            return Some(Doubt::OtherRelease);
        }
        if settings_that_ask_for(graph, named).next().is_some() {
            return Some(Doubt::MadeByWorkload);
        }
        None
    }

    /// Whether it used to be in the namespace where the reference looks.
    fn was_moved_by_kustomize(&self, known: Known<'a>) -> bool {
        known.object.previous_namespaces().any(|previous| Some(previous) == self.named.namespace)
    }

    /// By its namespace, or by its release.
    fn belongs_with_referrer(&self, known: Known<'a>) -> bool {
        if may_be_same(known.namespace, self.home()) {
            return true;
        }
        let release = self.link.from().release();
        release.is_some() && release == known.object.release()
    }
}
