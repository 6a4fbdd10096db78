//! The part of a cluster that bears on one release. Each release is checked with that alone, so a run
//! grows with the number of releases and not with its square.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::graph::Graph;
use super::link::{Link, Named, Outside, State};
use crate::kube::{Kind, Object, ObjectId, may_be_same};

/// Of the users of another release's object, a few show how it is used.
const MOST_EXAMPLES: usize = 16;

/// How far to look from an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Own,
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
    pub fn of(&self, own: Range<ObjectId>) -> Vec<ObjectId> {
        let mut search = Search { graph: self.graph, seen: HashSet::default(), waiting: Vec::new() };
        for object in &self.graph.objects[own.clone()] {
            search.add(object, Role::Own);
            if let Some(definition) = self.definitions.get(&(object.group(), object.kind_name)) {
                search.add_with_copies(definition, Role::Witness);
            }
        }
        for object in &self.standing {
            search.add(object, Role::Witness);
        }
        while let Some((object, role)) = search.waiting.pop() {
            if role == Role::Own || !own.contains(&object.id) {
                search.look_from(object, role);
            }
        }
        let mut found = Vec::from_iter(search.seen.into_iter().map(|(id, _)| id));
        found.retain(|id| !own.contains(id));
        found.sort_unstable();
        found.dedup();
        found
    }
}

struct Search<'a> {
    graph: &'a Graph<'a>,
    seen: HashSet<(ObjectId, Role)>,
    waiting: Vec<(&'a Object<'a>, Role)>,
}

impl<'a> Search<'a> {
    fn add(&mut self, object: &'a Object<'a>, role: Role) {
        if self.seen.insert((object.id, role)) {
            self.waiting.push((object, role));
        }
    }

    fn add_with_copies(&mut self, object: &'a Object<'a>, role: Role) {
        self.add(object, role);
        for copy in self.graph.copies(object).iter().take(MOST_EXAMPLES) {
            self.add(copy, role);
        }
    }

    fn look_from(&mut self, object: &'a Object<'a>, role: Role) {
        let graph = self.graph;
        self.add_namespace(graph.namespace(object));
        if role == Role::Witness {
            return;
        }
        for link in graph.links_from(object) {
            self.follow(link, role);
        }
        if role != Role::Referrer || object.kind == Kind::Service {
            let most = if role == Role::Own { usize::MAX } else { MOST_EXAMPLES };
            for link in graph.links_to(object).take(most) {
                self.add(link.from(), Role::Referrer);
            }
        }
        if role != Role::Referrer {
            self.add_namesakes(object);
        }
    }

    /// Its copies, a Service's Endpoints, and what writes into it.
    fn add_namesakes(&mut self, object: &'a Object<'a>) {
        let graph = self.graph;
        self.add_with_copies(object, Role::Witness);
        for other in graph.at(graph.namespace(object), object.name).take(MOST_EXAMPLES) {
            self.add(other, Role::Witness);
        }
        for made in graph.providers().named(object.name) {
            if let Some(maker) =
                made.maker.filter(|_| may_be_same(made.namespace.as_deref(), graph.namespace(object)))
            {
                self.add(maker, Role::Witness);
            }
        }
    }

    fn add_namespace(&mut self, name: Option<&'a str>) {
        for object in name.into_iter().flat_map(|name| self.graph.named(name)) {
            if object.kind_name == "Namespace" {
                self.seen.insert((object.id, Role::Witness));
                return;
            }
        }
    }

    fn follow(&mut self, link: &'a Link<'a>, role: Role) {
        let is_call = link.address().is_some();
        let next = match (role, link.selected()) {
            (Role::Referrer, Some(_)) => return,
            (Role::Target, _) if is_call => return,
            (Role::Referrer, None) => Role::Witness,
            (_, Some(selected)) if !matches!(selected.kind, "Pod" | "Service") => Role::Witness,
            _ => Role::Target,
        };
        for target in link.targets.iter().map(|target| target.object()).chain(link.written_alike) {
            self.add(target, next);
        }
        if let Some(definition) = &link.definition {
            for field in definition.found.iter().chain(&definition.first_list) {
                self.add(field.object, Role::Witness);
            }
        }
        let finds_nothing = link.targets.is_empty() && link.state != State::Outside(Outside::FilledInLater);
        if role != Role::Own || !finds_nothing || link.made.is_some() {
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
            self.add(known.object, Role::Referrer);
            for user in graph.links_naming(known).take(1) {
                self.add(user.from(), Role::Witness);
            }
        }
        for known in graph.known_as(named.name).take(MOST_EXAMPLES) {
            self.add(known.object, Role::Target);
        }
        for (end, _) in named.name.match_indices('-') {
            graph.at(named.namespace, &named.name[..end]).for_each(|stem| self.add(stem, Role::Witness));
        }
        let resource = named.resource();
        for (index, known) in graph.nearby("Pod", named.namespace, &[named.name]).0.into_iter().enumerate() {
            let Some(pod) = graph.pod_of(known.object) else { continue };
            if graph.may_write(pod, &resource) {
                self.add(known.object, Role::Target);
            } else if index == 0 {
                // It shows that the namespace is in use.
                self.add(known.object, Role::Witness);
            }
        }
        for mention in graph.mentions_of(named.name).iter().take(MOST_EXAMPLES) {
            self.add(mention.at.object, Role::Witness);
        }
    }

    fn add_what_may_be_selected(&mut self, link: &'a Link<'a>) {
        let (graph, Some(selected)) = (self.graph, link.selected()) else { return };
        if let Some(resource) = graph.operator_named_by(selected) {
            self.add(resource, Role::Witness);
        }
        let mut names = vec![link.from().name];
        for (_, value) in &selected.selector.labels.pairs {
            names.push(value);
            graph.known_as(value).take(MOST_EXAMPLES).for_each(|known| self.add(known.object, Role::Witness));
        }
        for &namespace in &selected.namespaces {
            for known in graph.nearby(selected.kind, namespace, &names).0 {
                self.add(known.object, Role::Target);
            }
        }
    }
}
