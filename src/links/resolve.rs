//! Turns the references of one object into links.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashSet;

use super::extract::{self, service_host};
use super::link::{Link, Named, Outside, Selected, State, Wanted};
use super::made::Providers;
use super::reference::{Content, Reference, Speaks, Syntax};
use super::rows::Rows;
use super::table::PROBES;
use super::{members, ports};
use crate::facts::names::{is_identity_label, is_placeholder, is_substituted_later};
use crate::facts::{Datum, Facts, Pod, Target};
use crate::kube::{Cache, Field, Kind, Namespace, Object, ObjectId, Selector};
use crate::yaml::Data;

/// A row, the kind and selector that it asks for, and where it looks.
type Selection<'a> = (*const Reference, &'a str, &'a Data, Vec<Namespace<'a>>);
/// Many links may lead to one large set.
type SharedTargets<'a, Key> = RefCell<Cache<Key, Rc<[Target<'a>]>>>;

pub struct Resolver<'a> {
    facts: &'a Facts<'a>,
    rows: &'a Rows,
    providers: &'a Providers<'a>,
    selected: SharedTargets<'a, Selection<'a>>,
    behind_services: SharedTargets<'a, *const [&'a Pod<'a>]>,
    reached: ports::Reached<'a>,
    no_targets: Rc<[Target<'a>]>,
}

/// Whether an object is of the kind that a row names. A bare name means the kind that we know by it.
pub fn is_of_kind(rows: &Rows, row: &Reference, kind: &str, object: &Object<'_>) -> bool {
    object.kind_name == kind
        && match &row.to.group {
            Some(group) => group == object.group(),
            None => rows.kinds.is_meant_by(kind, object.group()),
        }
}

pub fn select<'a>(
    facts: &'a Facts<'a>,
    kind: &str,
    selector: &Selector<'a>,
    namespaces: &[Namespace<'a>],
) -> Vec<Target<'a>> {
    let mut targets: Vec<Target<'a>> = Vec::new();
    for &namespace in namespaces {
        match kind {
            "Pod" => targets.extend(facts.select_pods(selector, namespace).into_iter().map(Target::Pod)),
            _ => targets.extend(facts.select_services(selector, namespace).into_iter().map(Target::Service)),
        }
    }
    targets.sort_by_key(|target| (target.object().name, target.object().id));
    targets.dedup();
    targets
}

fn new_link<'a>(
    row: &'a Reference,
    at: Field<'a>,
    wanted: Wanted<'a>,
    targets: Rc<[Target<'a>]>,
) -> Link<'a> {
    let (ports, members) = Default::default();
    Link { row, at, wanted, state: State::Resolved, targets, made: None, ports, members }
}

impl<'a> Resolver<'a> {
    pub fn new(facts: &'a Facts<'a>, rows: &'a Rows, providers: &'a Providers<'a>) -> Self {
        Self {
            facts,
            rows,
            providers,
            selected: RefCell::default(),
            behind_services: RefCell::default(),
            reached: RefCell::default(),
            no_targets: Rc::default(),
        }
    }

    pub fn all(&self) -> Vec<Link<'a>> {
        let of_probes: Vec<&'a Reference> = self.rows.references.starting_at(PROBES).collect();
        let objects = || self.facts.objects.iter().filter(|object| !self.facts.is_folded(object));
        let rows = |object: &'a Object<'a>, of_texts: bool| {
            self.rows.references.of(object).filter(move |row| (row.syntax() == Syntax::Addresses) == of_texts)
        };
        let mut links = Vec::with_capacity(self.facts.objects.len());
        for object in objects() {
            for row in rows(object, false) {
                let asked = |at: Field<'a>| {
                    Some(self.link(row, at, extract::wanted(self.facts, self.rows, row, at)?))
                };
                links.extend(row.places(object).into_iter().filter_map(asked));
            }
            links.extend(of_probes.iter().filter_map(|row| self.probes(row, object)));
        }
        let in_order = links.len();
        // Nobody in sight calls what a ConfigMap says that no pod uses.
        let targets = links.iter().filter_map(|link| Some(link.target()?.object()));
        let used: HashSet<ObjectId> =
            targets.filter(|own| own.kind == Kind::ConfigMap).map(|own| own.id).collect();
        for object in objects().filter(|object| object.kind != Kind::ConfigMap || used.contains(&object.id)) {
            for row in rows(object, true) {
                for (at, name) in
                    row.places(object).into_iter().flat_map(|at| Some(at).zip(row.to.name.as_ref()))
                {
                    let called = extract::addresses(self.facts, name.at.get(at));
                    links.extend(called.into_iter().map(|named| self.link(row, at, Wanted::Named(named))));
                }
            }
        }
        if links.len() > in_order {
            links.sort_by_cached_key(|link| link.from().id);
        }
        links
    }

    fn probes(&self, row: &'a Reference, owner: &'a Object<'a>) -> Option<Link<'a>> {
        let pod = self.facts.pod_of(owner)?;
        let probes = pod.containers.iter().flat_map(|container| {
            container.probes.iter().map(move |probe| ports::of_probe(self.facts, pod, container, probe))
        });
        Some(Link {
            ports: probes.collect(),
            ..new_link(row, pod.spec, Wanted::Own, [Target::Pod(pod)].into())
        })
    }

    fn link(&self, row: &'a Reference, at: Field<'a>, wanted: Wanted<'a>) -> Link<'a> {
        let mut link = new_link(row, at, wanted, Rc::clone(&self.no_targets));
        let is_optional = link.is_optional();
        match &link.wanted {
            Wanted::Own => link.targets = [self.facts.target(at.object)].into(),
            &Wanted::Named(named) => self.by_name(&mut link, named, is_optional),
            Wanted::Selected(selected) => (link.state, link.targets) = self.by_selector(&link, selected),
        }
        if link.made.is_none() && !link.targets.is_empty() {
            link.ports = ports::resolve(self.facts, &link, &self.reached).into();
        }
        if link.state == State::Outside(Outside::Elsewhere) || self.may_be_a_namesake(&link) {
            let unjudged = link.ports.iter_mut().filter(|port| port.state.dangles());
            unjudged.for_each(|port| port.state = State::Outside(Outside::Elsewhere));
        }
        let is_written_into =
            |named: &Named<'a>| self.providers.write_into(named.kind, named.namespace, named.name);
        let may_have_more = row.member.is_some()
            && (link.state == State::Ambiguous
                || link.made.is_none() && link.named().is_some_and(is_written_into));
        link.members = members::resolve(&link, is_optional, may_have_more).into();
        link
    }

    /// A namespace that a route spells out may not be the release's, while that is unknown.
    fn may_be_a_namesake(&self, link: &Link<'a>) -> bool {
        !link.from().is_cluster_wide()
            && link.named().is_some_and(|named| named.stated_namespace.is_some())
            && link.target().is_some_and(|target| self.facts.namespace(target.object()).is_none())
    }

    fn by_name(&self, link: &mut Link<'a>, named: Named<'a>, is_optional: bool) {
        let (facts, row, Named { kind, name, namespace, .. }) = (self.facts, link.row, named);
        let is_wanted = |object: &Object<'a>| is_of_kind(self.rows, row, kind, object);
        let is_host = row.syntax() == Syntax::ServiceHost;
        if [name, kind].into_iter().chain(named.stated_namespace).any(is_substituted_later) {
            return link.state = State::Outside(Outside::FilledInLater);
        } else if is_host && named.field.str().and_then(service_host).is_none() {
            return link.state = State::Outside(Outside::Elsewhere);
        } else if named.lacks_namespace || named.stated_namespace.is_some_and(is_placeholder) {
            return link.state = State::Broken;
        }
        let found = match row.kustomize {
            true => facts.find_renamed(namespace, name, is_wanted),
            false => facts.find_where(namespace, name, is_wanted),
        };
        let is_hollow = |object: &'a Object<'a>| {
            named.holds == Some(Content::KeyPair) && Datum::all(object).all(|datum| datum.at.str().is_none())
        };
        link.targets = found.map(|object| facts.target(object)).into_iter().collect();
        if let Some(object) = found.filter(|object| !is_hollow(object)) {
            link.state = if facts.has_rival(object) { State::Ambiguous } else { State::Resolved };
        } else if let Some(made) = self.providers.find(kind, namespace, name) {
            (link.made, link.targets) = (Some(made), made.maker.map(Target::Other).into_iter().collect());
        } else if is_optional && named.holds != Some(Content::KeyPair) {
            link.state = State::Outside(Outside::Optional);
        } else {
            link.state = State::Outside(Outside::Absent);
        }
    }

    fn by_selector(&self, link: &Link<'a>, selected: &Selected<'a>) -> (State, Rc<[Target<'a>]>) {
        let Selected { kind, selector, namespaces, .. } = selected;
        let own = self
            .facts
            .service(link.from())
            .filter(|_| link.row.to.labels.is_some() && link.at == link.from().root());
        let targets = match own {
            Some(service) if service.pods.len() <= 1 => {
                service.pods.iter().copied().map(Target::Pod).collect()
            }
            Some(service) => Rc::clone(
                (self.behind_services.borrow_mut().entry(Rc::as_ptr(&service.pods)))
                    .or_insert_with(|| service.pods.iter().copied().map(Target::Pod).collect()),
            ),
            None => {
                let asked = (std::ptr::from_ref(link.row), *kind, selected.field.json(), namespaces.clone());
                let select = || select(self.facts, kind, selector, namespaces).into();
                Rc::clone(self.selected.borrow_mut().entry(asked).or_insert_with(select))
            }
        };
        // It gathers whatever carries a team's label, so what it misses here says nothing.
        let is_cluster_wide = link.row.speaks == Some(Speaks::Metrics)
            && link.row.to.namespaces.as_ref().is_some_and(|path| path.get(link.at).get("any").is_true())
            && !selector.required().any(|(key, _)| is_identity_label(key));
        let state = if is_cluster_wide {
            State::Outside(Outside::Elsewhere)
        } else if !targets.is_empty() {
            State::Resolved
        } else if selector.required().flat_map(|(_, values)| values).any(|value| is_substituted_later(value))
        {
            State::Outside(Outside::FilledInLater)
        } else {
            State::Outside(Outside::Absent)
        };
        (state, targets)
    }
}
