//! The part of a cluster that bears on one release. Each release is checked with that alone, so a run
//! grows with the number of releases and not with its square.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::graph::Graph;
use super::link::{Link, Named, Outside, State};
use crate::kube::{Kind, Object, ObjectId, may_be_same};

/// Of the users of another release's object, a few show how it is used.
const MOST_EXAMPLES: usize = 16;

/// What an object is to the release, which decides how far to look from it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    /// It is one of the objects of the release.
    InRelease,
    /// The release leads to it, so all that decides how it behaves counts too.
    Target,
    /// It leads to the release or to a target.
    Referrer,
    /// Only what it says itself counts.
    Witness,
}

/// What holds for all releases of a cluster.
pub struct Surroundings<'a> {
    graph: &'a Graph<'a>,
    /// What every release depends on with no reference to show it.
    standing: Vec<&'a Object<'a>>,
    /// The CRDs, by group and kind.
    definitions: HashMap<(&'a str, &'a str), &'a Object<'a>>,
}

impl<'a> Surroundings<'a> {
    /// `whole_kinds` are those that the user's policies may look into.
    pub fn new(graph: &'a Graph<'a>, whole_kinds: &[String]) -> Self {
        let mut standing = graph.installed().signs(graph);
        for object in graph.objects {
            let is_standing =
                matches!(
                    object.kind,
                    Kind::Prometheus | Kind::VictoriaMetrics | Kind::Collector | Kind::Grant
                ) || matches!(object.kind_name, "IngressClass" | "MutatingWebhookConfiguration");
            if is_standing || whole_kinds.iter().any(|kind| kind == "*" || kind == object.kind_name) {
                standing.push(object);
            }
        }
        let mut definitions = HashMap::default();
        for &definition in graph.all(Kind::Definition) {
            let spec = definition.spec();
            if let (Some(group), Some(kind)) = (spec.get("group").str(), spec.at(&["names", "kind"]).str()) {
                definitions.insert((group, kind), definition);
            }
        }
        Self { graph, standing, definitions }
    }

    /// For the release that has these objects, in order and without them.
    pub fn of(&self, release: Range<ObjectId>) -> Vec<ObjectId> {
        let mut walk = LinkWalk { graph: self.graph, seen: HashSet::default(), waiting: Vec::new() };
        for object in &self.graph.objects[release.clone()] {
            walk.add(object, Relation::InRelease);
            if let Some(definition) = self.definitions.get(&(object.group(), object.kind_name)) {
                walk.add_with_copies(definition, Relation::Witness);
            }
        }
        for object in &self.standing {
            walk.add(object, Relation::Witness);
        }
        while let Some((object, relation)) = walk.waiting.pop() {
            if relation == Relation::InRelease || !release.contains(&object.id) {
                walk.look_from(object, relation);
            }
        }
        let mut found = Vec::from_iter(walk.seen.into_iter().map(|(id, _)| id));
        found.retain(|id| !release.contains(id));
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Walks the links outwards from one release, and collects the objects that it meets.
struct LinkWalk<'a> {
    graph: &'a Graph<'a>,
    seen: HashSet<(ObjectId, Relation)>,
    waiting: Vec<(&'a Object<'a>, Relation)>,
}

impl<'a> LinkWalk<'a> {
    fn add(&mut self, object: &'a Object<'a>, relation: Relation) {
        if self.seen.insert((object.id, relation)) {
            self.waiting.push((object, relation));
        }
    }

    fn add_with_copies(&mut self, object: &'a Object<'a>, relation: Relation) {
        self.add(object, relation);
        for copy in self.graph.copies(object).iter().take(MOST_EXAMPLES) {
            self.add(copy, relation);
        }
    }

    fn look_from(&mut self, object: &'a Object<'a>, relation: Relation) {
        let graph = self.graph;
        self.add_namespace(graph.namespace(object));
        if relation == Relation::Witness {
            return;
        }
        for link in graph.links_from(object) {
            self.follow(link, relation);
        }
        if relation != Relation::Referrer || object.kind == Kind::Service {
            let most = if relation == Relation::InRelease { usize::MAX } else { MOST_EXAMPLES };
            for link in graph.links_to(object).take(most) {
                self.add(link.from(), Relation::Referrer);
            }
        }
        if relation != Relation::Referrer {
            self.add_namesakes(object);
        }
    }

    /// Its copies, a Service's Endpoints, and what writes into it.
    fn add_namesakes(&mut self, object: &'a Object<'a>) {
        let graph = self.graph;
        self.add_with_copies(object, Relation::Witness);
        for other in graph.at(graph.namespace(object), object.name).take(MOST_EXAMPLES) {
            self.add(other, Relation::Witness);
        }
        for made in graph.providers().named(object.name) {
            if let Some(maker) = made.maker
                && may_be_same(made.namespace.as_deref(), graph.namespace(object))
            {
                self.add(maker, Relation::Witness);
            }
        }
    }

    fn add_namespace(&mut self, name: Option<&'a str>) {
        for object in name.into_iter().flat_map(|name| self.graph.named(name)) {
            if object.kind_name == "Namespace" {
                self.seen.insert((object.id, Relation::Witness));
                return;
            }
        }
    }

    fn follow(&mut self, link: &'a Link<'a>, relation: Relation) {
        let is_call = link.address().is_some();
        let next = match (relation, link.selected()) {
            (Relation::Referrer, Some(_)) => return,
            (Relation::Target, _) if is_call => return,
            (Relation::Referrer, None) => Relation::Witness,
            (_, Some(selected)) if !matches!(selected.kind, "Pod" | "Service") => Relation::Witness,
            _ => Relation::Target,
        };
        for target in link.targets.iter().map(|target| target.object()).chain(link.written_alike) {
            self.add(target, next);
        }
        if let Some(definition) = &link.definition {
            for field in definition.found.iter().chain(&definition.first_list) {
                self.add(field.object, Relation::Witness);
            }
        }
        let finds_nothing = link.targets.is_empty() && link.state != State::Outside(Outside::FilledInLater);
        if relation != Relation::InRelease || !finds_nothing || link.made.is_some() {
            return;
        }
        if let Some(named) = link.named() {
            self.add_what_may_be_meant(link, *named);
        }
        if link.state.dangles() {
            self.add_what_may_be_selected(link);
        }
    }

    /// The candidates for a name that finds nothing, and whatever may make its target at run time.
    fn add_what_may_be_meant(&mut self, link: &'a Link<'a>, named: Named<'a>) {
        let graph = self.graph;
        let names = [named.name, link.from().name];
        for known in graph.nearby(named.kind, named.namespace, &names).0 {
            self.add(known.object, Relation::Referrer);
            for user in graph.links_naming(known).take(1) {
                self.add(user.from(), Relation::Witness);
            }
        }
        for known in graph.known_as(named.name).take(MOST_EXAMPLES) {
            self.add(known.object, Relation::Target);
        }
        for (end, _) in named.name.match_indices('-') {
            for stem in graph.at(named.namespace, &named.name[..end]) {
                self.add(stem, Relation::Witness);
            }
        }
        let resource = named.resource();
        for (index, known) in graph.nearby("Pod", named.namespace, &[named.name]).0.into_iter().enumerate() {
            let Some(pod) = graph.pod_of(known.object) else { continue };
            if graph.may_write(pod, &resource) {
                self.add(known.object, Relation::Target);
            } else if index == 0 {
                // It shows that the namespace is in use.
                self.add(known.object, Relation::Witness);
            }
        }
        for mention in graph.mentions_of(named.name).iter().take(MOST_EXAMPLES) {
            self.add(mention.at.object, Relation::Witness);
        }
    }

    fn add_what_may_be_selected(&mut self, link: &'a Link<'a>) {
        let (graph, Some(selected)) = (self.graph, link.selected()) else { return };
        if let Some(resource) = graph.operator_named_by(selected) {
            self.add(resource, Relation::Witness);
        }
        let mut names = vec![link.from().name];
        for (_, value) in &selected.selector.labels.pairs {
            names.push(value);
            for known in graph.known_as(value).take(MOST_EXAMPLES) {
                self.add(known.object, Relation::Witness);
            }
        }
        for &namespace in &selected.namespaces {
            for known in graph.nearby(selected.kind, namespace, &names).0 {
                self.add(known.object, Relation::Target);
            }
        }
    }
}
