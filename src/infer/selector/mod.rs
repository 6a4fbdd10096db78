//! Which Service or pods a selector meant.

mod labels;
mod operators;

use super::candidates::{Candidate, Candidates, Guess};
use super::clue::{Clue, Strength};
use super::port::serves_metrics;
use super::veto::{Doubt, Veto};
use crate::facts::names::words;
use crate::facts::{PortPurpose, Target, TargetPort};
use crate::kube::{Field, Kind, Labels, Object, RELEASE_LABELS, SYSTEM_NAMESPACE};
use crate::links::{Graph, Link, Selected, Speaks, can_reach};

pub use operators::may_select_unseen;

/// A selector that finds nothing of use, and the render in which to look for what it meant.
struct SelectorSearch<'a> {
    graph: &'a Graph<'a>,
    link: &'a Link<'a>,
    selected: &'a Selected<'a>,
}

/// `None` if the selector may well be right: an operator makes its pods, or they get more labels at run time.
pub fn guess<'a>(
    graph: &'a Graph<'a>,
    link: &'a Link<'a>,
    selected: &'a Selected<'a>,
) -> Option<Guess<'a, Target<'a>>> {
    if operators::selects_by_operators_label(graph, selected)
        || operators::selects_by_name_of_what_is_made(graph, selected)
    {
        return None;
    }
    let search = SelectorSearch { graph, link, selected };
    let (nearby, is_complete) = search.nearby();
    if search.awaits_labels(&nearby) {
        return None;
    }
    let mut candidates = Candidates::default();
    if link.row.to.namespaces.is_some() {
        search.in_other_namespaces(&mut candidates);
    }
    for &target in &nearby {
        search.weigh(candidates.of(target), is_complete && nearby.len() == 1);
    }
    // While the selector finds something, the port is the likelier fault.
    if !link.targets.is_empty() {
        candidates.require(Strength::Agreement);
    }
    for candidate in candidates.supported() {
        search.judge(candidate);
    }
    Some(candidates.decide())
}

/// Whether a scrape's selector finds a metrics port that is free, so that only the port's name can be wrong.
pub fn finds_free_metrics<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> bool {
    let mut ports = link.targets.iter().flat_map(|target| target.ports());
    ports.any(|port| port.role() == Some(PortPurpose::Metrics) && graph.scrapers(&port).next().is_none())
}

impl<'a> SelectorSearch<'a> {
    fn is_scrape(&self) -> bool {
        self.link.row.speaks == Some(Speaks::Metrics)
    }

    fn wanted(&self) -> &'a Labels<'a> {
        &self.selected.selector.labels
    }

    /// The ports that it would reach on `target`. `None` if it would be of no use there.
    fn reach(&self, target: Target<'a>) -> Option<Vec<TargetPort<'a>>> {
        match can_reach(self.graph, self.link, target) {
            Some(ports) => Some(ports),
            None if self.needs_a_port_on(target) => None,
            None => Some(Vec::new()),
        }
    }

    /// A scrape always does. A Service does if both it and the target list ports.
    fn needs_a_port_on(&self, target: Target<'a>) -> bool {
        let Some(row) = &self.link.row.port else { return false };
        if self.is_scrape() {
            return true;
        }
        row.own_number.is_some() && target.ports().next().is_some() && !self.link.port_places().is_empty()
    }

    /// Whether this is a scrape, and another endpoint already scrapes one of the ports.
    fn are_taken(&self, ports: &[TargetPort<'a>]) -> bool {
        self.is_scrape() && ports.iter().any(|port| self.graph.scrapers(port).next().is_some())
    }

    fn is_of_this_release(&self, target: Target<'a>) -> bool {
        for (key, value) in &self.wanted().pairs {
            if RELEASE_LABELS.contains(key) && target.object().release() == Some(value) {
                return true;
            }
        }
        !self.graph.are_of_two_releases(self.link.from(), target.object())
    }

    /// The same labels in another namespace may as well be another release's, or the cluster's own.
    fn in_other_namespaces(&self, candidates: &mut Candidates<'a, Target<'a>>) {
        let Self { graph, link, selected } = *self;
        let names_release = selected.selector.required().any(|(key, _)| RELEASE_LABELS.contains(&key));
        let states_namespaces =
            link.row.to.namespaces.as_ref().is_some_and(|path| path.get(link.at).exists());
        let watches_the_cluster = selected.namespaces.contains(&Some(SYSTEM_NAMESPACE));
        for target in graph.select(selected.kind, &selected.selector, &[None]) {
            let object = target.object();
            let is_at_home = !watches_the_cluster && graph.are_neighbours(object, link.from());
            let is_ours = names_release || is_at_home;
            if (states_namespaces && !is_ours) || !self.is_of_this_release(target) {
                continue;
            }
            if self.reach(target).is_none_or(|ports| self.are_taken(&ports)) {
                continue;
            }
            let candidate = candidates.of(target);
            candidate.support(Clue::LabelsElsewhere, object.name_field());
            if !is_ours && !self.is_tied_to_release(object) {
                candidate.doubt(Doubt::Stranger);
            }
        }
    }

    fn is_tied_to_release(&self, object: &'a Object<'a>) -> bool {
        object.release().is_some()
            || object.name == self.link.from().name
            || self.graph.namespace(object) == self.graph.release_namespace
    }

    /// What it could be of use on, where it looks, and whether that is all there is.
    fn nearby(&self) -> (Vec<Target<'a>>, bool) {
        let Self { graph, link, selected } = *self;
        let mut names: Vec<&str> = self.wanted().pairs.iter().map(|(_, value)| value.as_ref()).collect();
        names.push(link.from().name);
        let expressions = selected.selector.with_labels(Labels::default());
        let mut targets = Vec::new();
        let mut is_complete = true;
        for &namespace in &selected.namespaces {
            let (found, found_all) = graph.nearby(selected.kind, namespace, &names);
            is_complete &= found_all;
            for known in found.into_iter().filter(|known| known.made.is_none()) {
                let target = graph.target(known.object);
                if self.may_select(target)
                    && expressions.matches(&target.labels())
                    && self.reach(target).is_some()
                {
                    targets.push(target);
                }
            }
        }
        (targets, is_complete)
    }

    fn may_select(&self, target: Target<'a>) -> bool {
        if matches!(target, Target::Other(_)) {
            return false;
        }
        let referrer = self.link.from();
        if target.object() != referrer {
            // Only its own pods are guessed for a workload.
            if referrer.kind == Kind::Workload || self.graph.is_repeat(target.object()) {
                return false;
            }
            if target.pod().is_some_and(|pod| pod.runs_to_completion()) {
                return false;
            }
        }
        self.is_of_this_release(target)
    }

    /// A label such as a leader's may be set at run time.
    fn awaits_labels(&self, nearby: &[Target<'a>]) -> bool {
        if self.selected.kind != "Pod" || self.is_scrape() {
            return false;
        }
        nearby.iter().any(|target| labels::may_match_later(self.wanted(), &target.labels()))
    }

    fn weigh(&self, candidate: &mut Candidate<'a, Target<'a>>, is_sole: bool) {
        let target = candidate.value;
        let ports = self.reach(target).unwrap_or_default();
        // Another monitor's target is off limits even to strong evidence: pods' labels are often shared.
        if self.are_taken(&ports) {
            return;
        }
        self.by_chain(candidate);
        self.by_misplaced_labels(candidate);
        self.by_agreement(candidate);
        let misses_its_port = self.link.from().kind == Kind::Service && ports.is_empty();
        if !misses_its_port && (is_sole || !self.is_scrape()) {
            self.by_near_labels(candidate);
        }
        if self.is_scrape() || candidate.strength() != Some(Strength::Likeness) {
            return;
        }
        let mut others = self.graph.links_to(target.object());
        if let Some(rival) = others.find(|other| other.row.policy == self.link.row.policy) {
            candidate.veto(Veto::Claimed, rival.at);
        }
    }

    /// A second reference joins the two: a monitor's `serverName`, or a StatefulSet's `serviceName`.
    fn by_chain(&self, candidate: &mut Candidate<'a, Target<'a>>) {
        let (object, referrer) = (candidate.value.object(), self.link.from());
        if let Some(server_name) = self.server_name_of(object) {
            candidate.support(Clue::ServerName, server_name);
        }
        let service_name = object.spec().get("serviceName");
        if referrer.kind == Kind::Service && service_name.str() == Some(referrer.name) {
            candidate.support(Clue::GoverningService, service_name);
        }
    }

    fn server_name_of(&self, object: &Object<'a>) -> Option<Field<'a>> {
        for endpoint in self.link.port_places() {
            let server_name = endpoint.at(&["tlsConfig", "serverName"]);
            if server_name.str().and_then(|host| host.split('.').next()) == Some(object.name) {
                return Some(server_name);
            }
        }
        None
    }

    fn by_misplaced_labels(&self, candidate: &mut Candidate<'a, Target<'a>>) {
        let target = candidate.value;
        let at = target.object().name_field();
        let annotations = Labels::of(target.object().root().at(&["metadata", "annotations"]));
        let mut with_annotations = target.labels();
        with_annotations.pairs.extend(annotations.pairs);
        if self.selected.selector.matches(&with_annotations) {
            candidate.support(Clue::LabelsAsAnnotations, at);
        } else if self.matches_other_layer(target) {
            let clue = if self.link.targets.is_empty() { Clue::LabelsOfOtherLayer } else { Clue::SamePods };
            candidate.support(clue, at);
        }
    }

    /// For pods, the labels of their workload or Service. For a Service, those of its pods.
    fn matches_other_layer(&self, target: Target<'a>) -> bool {
        let selector = &self.selected.selector;
        let Target::Pod(pod) = target else {
            return target.pods().next().is_some() && target.pods().all(|pod| selector.matches(&pod.labels));
        };
        if selector.matches(&Labels::of(pod.owner.labels())) {
            return true;
        }
        self.is_scrape() && self.graph.services_of(pod).any(|service| selector.matches(&service.labels))
    }

    fn by_agreement(&self, candidate: &mut Candidate<'a, Target<'a>>) {
        let target = candidate.value;
        let (object, referrer) = (target.object(), self.link.from());
        let at = object.name_field();
        let mut selected_pods = self.link.targets.iter().flat_map(|selected| selected.pods());
        if selected_pods.any(|selected| target.pods().any(|pod| pod == selected)) {
            candidate.support(Clue::SamePods, at);
        }
        if object == referrer {
            // Pods also keep away from those of other applications.
            if labels::share_one(self.wanted(), &target.labels()) {
                candidate.support(Clue::OwnPods, at);
            }
        } else if object.name == referrer.name {
            candidate.support(Clue::ReferrersName, at);
        }
    }

    fn by_near_labels(&self, candidate: &mut Candidate<'a, Target<'a>>) {
        let target = candidate.value;
        if !self.is_scrape() && self.is_for_another_component(target) {
            return;
        }
        let may_lack_some = !self.is_scrape();
        if let Some(percent) = labels::nearness(self.wanted(), &target.labels(), may_lack_some) {
            candidate.support(Clue::NearLabels, target.object().name_field());
            candidate.support(Clue::LikeName(percent), target.object().name_field());
        }
    }

    /// As `shop-pooler` is, which selects `component: pooler`, beside the workload `shop`.
    fn is_for_another_component(&self, target: Target<'a>) -> bool {
        let labels = target.labels();
        let (referrers_words, targets_words) = (words(self.link.from().name), words(target.object().name));
        for (_, value) in self.wanted().pairs.iter().filter(|(_, value)| !labels.has_value(value)) {
            if words(value).iter().any(|word| referrers_words.contains(word) && !targets_words.contains(word))
            {
                return true;
            }
        }
        false
    }

    fn judge(&self, candidate: &mut Candidate<'a, Target<'a>>) {
        let target = candidate.value;
        let ports = self.reach(target).unwrap_or_default();
        candidate.fits = ports.iter().any(|port| serves_metrics(self.graph, port));
        let scrapes_pods = self.is_scrape() && target.pod().is_some();
        let is_weak = candidate.strength() >= Some(Strength::Agreement);
        if scrapes_pods && is_weak && labels::contradict(self.wanted(), &target.labels()) {
            candidate.doubt(Doubt::PodsAtRunTime);
        }
        if may_select_unseen(self.graph, self.selected) {
            candidate.doubt(Doubt::MadeByOperator);
        }
    }
}
