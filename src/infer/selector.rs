//! Which Service or pods a selector meant.

use std::borrow::Cow;

use smol_str::SmolStr;

use super::candidates::{Candidate, Candidates, Guess};
use super::clue::{Clue, Strength};
use super::port::serves_metrics;
use super::veto::{Doubt, Veto};
use crate::facts::{Role, Target, TargetPort, names};
use crate::kube::{Kind, Labels, RELEASE_LABELS};
use crate::links::{Graph, Link, Selected, Speaks, can_reach};

type Label<'a> = (&'a str, Cow<'a, str>);

struct Search<'a> {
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
    let search = Search { graph, link, selected };
    let mut candidates = Candidates::default();
    if link.row.to.namespaces.is_some() {
        search.in_other_namespaces(&mut candidates);
    }
    if selects_by_operators_label(graph, selected) {
        return None;
    }
    let (nearby, is_all) = search.nearby();
    if search.selected.kind == "Pod"
        && !search.is_scrape()
        && nearby.iter().any(|target| search.awaits_labels(*target))
    {
        return None;
    }
    for &target in &nearby {
        search.weigh(candidates.of(target), is_all && nearby.len() == 1);
    }
    // While the selector finds something, the port is the likelier fault.
    if !link.targets.is_empty() {
        candidates.require(Strength::Agreement);
    }
    candidates.supported().for_each(|candidate| search.judge(candidate));
    Some(candidates.decide())
}

/// Whether a scrape's selector finds a metrics port that is free, so that only the port's name can be wrong.
pub fn finds_free_metrics<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> bool {
    let mut ports = link.targets.iter().flat_map(|target| target.ports());
    ports.any(|port| port.role() == Some(Role::Metrics) && graph.scrapers(&port).next().is_none())
}

impl<'a> Search<'a> {
    fn is_scrape(&self) -> bool {
        self.link.row.speaks == Some(Speaks::Metrics)
    }

    /// The ports that it would reach on `target`. `None` if it would be of no use there.
    fn reach(&self, target: Target<'a>) -> Option<Vec<TargetPort<'a>>> {
        let needs_none =
            self.link.row.port.as_ref().is_none_or(|row| !self.is_scrape() && row.own_number.is_none());
        let shows_none =
            !self.is_scrape() && (target.ports().next().is_none() || self.link.port_places().is_empty());
        can_reach(self.graph, self.link, target).or((needs_none || shows_none).then(Vec::new))
    }

    fn is_of_this_release(&self, target: Target<'a>) -> bool {
        let mut stated =
            self.selected.selector.labels.pairs.iter().filter(|(key, _)| RELEASE_LABELS.contains(key));
        stated.any(|(_, value)| target.object().release() == Some(value))
            || !self.graph.are_of_two_releases(self.link.from(), target.object())
    }

    /// The same labels in another namespace may as well be another release's, or the cluster's own.
    fn in_other_namespaces(&self, candidates: &mut Candidates<'a, Target<'a>>) {
        let Self { graph, link, selected } = *self;
        let names_release = selected.selector.required().any(|(key, _)| RELEASE_LABELS.contains(&key));
        let states_namespaces =
            link.row.to.namespaces.as_ref().is_some_and(|path| path.get(link.at).exists());
        for target in graph.select(selected.kind, &selected.selector, &[None]) {
            let object = target.object();
            let is_at_home = graph.are_neighbours(object, link.from())
                && !selected.namespaces.contains(&Some("kube-system"));
            if (names_release || !states_namespaces || is_at_home)
                && self.is_of_this_release(target)
                && self.reach(target).is_some_and(|ports| self.claim(&ports).is_none())
            {
                let candidate = candidates.of(target);
                candidate.support(Clue::LabelsElsewhere, object.name_field());
                let is_tied = object.release().is_some()
                    || object.name == link.from().name
                    || graph.namespace(object) == graph.release_namespace;
                if !names_release && !is_at_home && !is_tied {
                    candidate.doubt(Doubt::Stranger);
                }
            }
        }
    }

    /// What it could be of use on, where it looks, and whether that is all there is.
    fn nearby(&self) -> (Vec<Target<'a>>, bool) {
        let Self { graph, link, selected } = *self;
        let values = selected.selector.labels.pairs.iter().map(|(_, value)| value.as_ref());
        let names: Vec<&str> = values.chain([link.from().name]).collect();
        let by_expressions = selected.selector.with_labels(Labels::default());
        let (mut targets, mut is_all) = (Vec::new(), true);
        for &namespace in &selected.namespaces {
            let (known, all) = graph.nearby(selected.kind, namespace, &names);
            targets.extend(
                known
                    .into_iter()
                    .filter(|known| known.made.is_none())
                    .map(|known| graph.target(known.object)),
            );
            is_all &= all;
        }
        targets.retain(|&target| {
            !matches!(target, Target::Other(_))
                && (target.object() == link.from() || !graph.is_repeat(target.object()))
                && !target.pod().is_some_and(|pod| pod.is_passing() && pod.owner != link.from())
                && (link.from().kind != Kind::Workload || target.object() == link.from())
                && self.is_of_this_release(target)
                && by_expressions.matches(&target.labels())
                && self.reach(target).is_some()
        });
        (targets, is_all)
    }

    /// A label such as a leader's may be set at run time.
    fn awaits_labels(&self, target: Target<'a>) -> bool {
        let (wanted, own) = (&self.selected.selector.labels.pairs, target.labels());
        let differing: Vec<&Label<'a>> =
            wanted.iter().filter(|(key, value)| own.get(key) != Some(value)).collect();
        differing.len() < wanted.len() && !differing.iter().any(|(key, _)| names::is_identity_label(key))
    }

    /// An endpoint that already scrapes one of these ports.
    fn claim(&self, ports: &[TargetPort<'a>]) -> Option<crate::kube::Field<'a>> {
        ports
            .iter()
            .filter(|_| self.is_scrape())
            .find_map(|port| self.graph.scrapers(port).next())
            .map(|other| other.at)
    }

    fn weigh(&self, candidate: &mut Candidate<'a, Target<'a>>, is_sole: bool) {
        let Self { graph, link, selected } = *self;
        let (target, selector) = (candidate.value, &selected.selector);
        let (object, labels) = (target.object(), target.labels());
        let at = object.name_field();
        // Another monitor's target is off limits even to strong evidence: pods' labels are often shared.
        if self.reach(target).is_some_and(|ports| self.claim(&ports).is_some()) {
            return;
        }
        let mut server_names =
            link.port_places().into_iter().map(|place| place.at(&["tlsConfig", "serverName"]));
        if let Some(name) =
            server_names.find(|name| name.str().and_then(|name| name.split('.').next()) == Some(object.name))
        {
            candidate.support(Clue::ServerName, name);
        }
        let governing = object.spec().get("serviceName");
        if link.from().kind == Kind::Service && governing.str() == Some(link.from().name) {
            candidate.support(Clue::GoverningService, governing);
        }
        let mut with_annotations = labels.clone();
        with_annotations.pairs.extend(Labels::of(object.root().at(&["metadata", "annotations"])).pairs);
        if selector.matches(&with_annotations) {
            candidate.support(Clue::LabelsAsAnnotations, at);
        } else if self.matches_other_layer(target) {
            candidate
                .support(if link.targets.is_empty() { Clue::LabelsOfOtherLayer } else { Clue::SamePods }, at);
        }
        if link.targets.iter().flat_map(|own| own.pods()).any(|pod| target.pods().any(|own| own == pod)) {
            candidate.support(Clue::SamePods, at);
        }
        if object == link.from() {
            // Pods also keep away from those of other applications.
            let mut wanted = selector.labels.pairs.iter();
            if wanted.any(|(key, value)| labels.get(key) == Some(value)) {
                candidate.support(Clue::OwnPods, at);
            }
        } else if object.name == link.from().name {
            candidate.support(Clue::ReferrersName, at);
        }
        let shows_its_port =
            link.from().kind != Kind::Service || self.reach(target).is_some_and(|ports| !ports.is_empty());
        if let Some(percent) =
            self.nearness(&labels).filter(|_| shows_its_port && (is_sole || !self.is_scrape()))
        {
            candidate.support(Clue::NearLabels, at);
            candidate.support(Clue::LikeName(percent), at);
        }
        let rival =
            graph.links_to(object).find(|other| !self.is_scrape() && other.row.policy == link.row.policy);
        if let Some(rival) = rival.filter(|_| candidate.strength() == Some(Strength::Likeness)) {
            candidate.veto(Veto::Claimed, rival.at);
        }
    }

    fn matches_other_layer(&self, target: Target<'a>) -> bool {
        let selector = &self.selected.selector;
        match target {
            Target::Pod(pod) => {
                selector.matches(&Labels::of(pod.owner.labels()))
                    || self.is_scrape()
                        && self.graph.services_of(pod).any(|service| selector.matches(&service.labels))
            }
            _ => target.pods().next().is_some() && target.pods().all(|pod| selector.matches(&pod.labels)),
        }
    }

    /// How alike the labels are, in percent, if each is missing or nearly the same. A label with
    /// quite another value more likely marks a sibling component that is off.
    fn nearness(&self, own: &Labels<'a>) -> Option<u32> {
        let wanted = &self.selected.selector.labels.pairs;
        let has_some =
            wanted.iter().any(|(key, value)| own.get(key) == Some(value) && !RELEASE_LABELS.contains(key));
        let nearness = |(key, value): &Label<'a>| match own.get(key) {
            Some(same) if same == value => Some(100),
            Some(other) if !RELEASE_LABELS.contains(key) && differs_in_one_word(other, value, own) => {
                Some(names::likeness(other, value))
            }
            Some(_) => None,
            None if own.has_value(value) => Some(90),
            None => (has_some && !self.is_scrape()).then_some(0),
        };
        wanted.iter().map(nearness).sum::<Option<u32>>()?.checked_div(wanted.len() as u32)
    }

    fn judge(&self, candidate: &mut Candidate<'a, Target<'a>>) {
        let (target, wanted) = (candidate.value, &self.selected.selector.labels.pairs);
        candidate.fits =
            self.reach(target).is_some_and(|ports| ports.iter().any(|port| serves_metrics(self.graph, port)));
        let own = target.labels();
        let differs = |(key, value): &Label<'a>| own.get(key).is_some_and(|own| own != value);
        if target.pod().is_some()
            && self.is_scrape()
            && candidate.strength() >= Some(Strength::Agreement)
            && wanted.iter().any(differs)
        {
            candidate.doubt(Doubt::PodsAtRunTime);
        }
        if may_select_unseen(self.graph, self.selected) {
            candidate.doubt(Doubt::MadeByOperator);
        }
    }
}

/// Such as `cnpg.io/cluster: db`, beside a resource `db` of the group `postgresql.cnpg.io`.
fn selects_by_operators_label<'a>(graph: &'a Graph<'a>, selected: &Selected<'a>) -> bool {
    selected.selector.labels.pairs.iter().any(|(key, value)| {
        let domain = key.split_once('/').map(|(domain, _)| domain);
        let mut resources =
            graph.named(value).iter().filter(|object| selected.looks_in(graph.namespace(object)));
        domain.is_some_and(|domain| {
            resources.any(|object| object.kind == Kind::Custom && object.group().ends_with(domain))
        })
    })
}

/// Whether a selector names a custom resource beside it, of which an operator may make what it selects.
pub fn may_select_unseen<'a>(graph: &'a Graph<'a>, selected: &'a Selected<'a>) -> bool {
    // Every object of a release carries its name, which its custom resource often has too.
    let telling = selected.selector.labels.pairs.iter().filter(|(key, _)| !RELEASE_LABELS.contains(key));
    let mut namesakes = telling
        .flat_map(|(_, value)| selected.namespaces.iter().flat_map(|&namespace| graph.at(namespace, value)));
    namesakes.any(|object| object.kind == Kind::Custom && graph.rows.may_run_pods(object))
}

/// `thanos-sidecar` and `thanos-discovery` do. `loki-ruler` and `loki-querier` do not: they share
/// only what other labels say too, and name sibling components.
fn differs_in_one_word(own: &str, wanted: &str, labels: &Labels<'_>) -> bool {
    let others = labels.pairs.iter().filter(|(_, value)| value != own);
    let common: Vec<SmolStr> = others.flat_map(|(_, value)| names::words(value)).collect();
    let (own, wanted) = (names::words(own), names::words(wanted));
    let shared: Vec<&SmolStr> = own.intersection(&wanted).collect();
    let is_close = shared.len() == wanted.len()
        || shared.len() + 1 == wanted.len() && (shared.len() > 1 || shared.len() == own.len());
    is_close && shared.iter().any(|word| !common.contains(word))
}
