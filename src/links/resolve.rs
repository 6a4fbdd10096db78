//! Turns the references of one object into links.

use std::cell::{LazyCell, OnceCell, RefCell};
use std::rc::Rc;

use super::definitions;
use super::extract::{self, service_host};
use super::link::{Link, Named, Outside, Selected, State, Wanted};
use super::local_hosts::ConfigUsers;
use super::made::{Made, Providers};
use super::members;
use super::ports::{self, PortCache};
use super::reference::{Content, NameField, Reference, Speaks, Syntax};
use super::rows::Rows;
use super::table::PROBES;
use crate::facts::names::{is_identity_label, is_placeholder, within};
use crate::facts::{Datum, Facts, Pod, Service, Target};
use crate::kube::{
    Cache, Field, Groups, Kind, Labels, Namespace, Object, Selector, is_filled_in_later, may_be_same,
};
use crate::yaml::Data;

/// A row, the kind and selector that it asks for, and where it looks.
type Selection<'a> = (*const Reference, &'a str, &'a Data, Vec<Namespace<'a>>);
/// Many links may lead to one large set.
type SharedTargets<'a, Key> = RefCell<Cache<Key, Rc<[Target<'a>]>>>;
/// What providers make under a host such as `api.shop.svc.cluster.local`: by name, with the namespace.
type MadeHosts<'a> = Groups<&'a str, (&'a str, &'a Made<'a>)>;

/// Makes the links of one render, and keeps the results that several links share.
pub struct Resolver<'a> {
    facts: &'a Facts<'a>,
    rows: &'a Rows,
    providers: &'a Providers<'a>,
    selected: SharedTargets<'a, Selection<'a>>,
    behind_services: SharedTargets<'a, *const [&'a Pod<'a>]>,
    ports: PortCache<'a>,
    made_hosts: OnceCell<MadeHosts<'a>>,
    no_targets: Rc<[Target<'a>]>,
}

/// Whether an object is of the kind that a row names. A bare name means the kind that we know by it.
pub fn is_of_kind(rows: &Rows, row: &Reference, kind: &str, object: &Object<'_>) -> bool {
    if object.kind_name != kind {
        return false;
    }
    match &row.to.group {
        Some(group) => group == object.group(),
        None => rows.kinds.is_meant_by(kind, object.group()),
    }
}

/// The pods or Services that a selector picks, by name.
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
    Link {
        row,
        at,
        wanted,
        state: State::Resolved,
        targets,
        made: None,
        written_alike: None,
        ports: Box::default(),
        members: Box::default(),
        definition: None,
    }
}

impl<'a> Resolver<'a> {
    pub fn new(facts: &'a Facts<'a>, rows: &'a Rows, providers: &'a Providers<'a>) -> Self {
        Self {
            facts,
            rows,
            providers,
            selected: RefCell::default(),
            behind_services: RefCell::default(),
            ports: PortCache::default(),
            made_hosts: OnceCell::new(),
            no_targets: Rc::default(),
        }
    }

    /// Every link, in the order of the objects.
    pub fn all(&self) -> Vec<Link<'a>> {
        let probe_rows: Vec<&'a Reference> = self.rows.references.starting_at(PROBES).collect();
        let mut links = Vec::with_capacity(self.facts.objects.len());
        for object in self.referrers() {
            self.add_references(object, &mut links);
            links.extend(probe_rows.iter().filter_map(|row| self.probes(row, object)));
        }

        // Addresses come last, as those in a ConfigMap count only if something uses it.
        let config_users = ConfigUsers::new(self.rows, &links);
        let count_without_addresses = links.len();
        for object in self.referrers() {
            if object.kind != Kind::ConfigMap || config_users.is_used(object) {
                self.add_addresses(object, &config_users, &mut links);
            }
        }
        if links.len() > count_without_addresses {
            links.sort_by_cached_key(|link| link.from().id);
        }
        definitions::resolve_all(self.facts, &mut links);
        links
    }

    /// A ReplicaSet would only repeat the references of its Deployment.
    fn referrers(&self) -> impl Iterator<Item = &'a Object<'a>> {
        self.facts.objects.iter().filter(|object| !self.facts.is_folded(object))
    }

    fn add_references(&self, object: &'a Object<'a>, links: &mut Vec<Link<'a>>) {
        let replaced_volumes: Vec<Field<'a>> = match self.facts.pod_of(object) {
            Some(pod) => pod.replaced_volumes().collect(),
            None => Vec::new(),
        };
        let first_own = links.len();
        for row in self.rows.references.of(object) {
            if row.syntax() == Syntax::Addresses {
                continue;
            }
            for at in row.places(object) {
                if replaced_volumes.iter().any(|volume| lies_in(at, *volume)) {
                    continue;
                }
                let Some(wanted) = extract::wanted(self.facts, self.rows, row, at) else { continue };
                let Some(path) = &row.to.behind else {
                    links.push(self.link(row, at, wanted));
                    continue;
                };
                if let Some(service) = service_named_by(&links[first_own..], path.get(at)) {
                    links.push(self.link_behind(service, row, at, wanted));
                }
            }
        }
    }

    fn add_addresses(
        &self,
        object: &'a Object<'a>,
        config_users: &ConfigUsers<'a>,
        links: &mut Vec<Link<'a>>,
    ) {
        let local_hosts = LazyCell::new(|| config_users.local_hosts(object));
        for row in self.rows.references.of(object) {
            let Some(name_field @ NameField { syntax: Syntax::Addresses, .. }) = &row.to.name else {
                continue;
            };
            for at in row.places(object) {
                for named in extract::addresses(self.facts, name_field, at) {
                    if !named.address().is_some_and(|address| local_hosts.contains(&address)) {
                        links.push(self.link(row, at, Wanted::Named(named)));
                    }
                }
            }
        }
    }

    /// One link from a pod to itself, with a port for each probe.
    fn probes(&self, row: &'a Reference, owner: &'a Object<'a>) -> Option<Link<'a>> {
        let pod = self.facts.pod_of(owner)?;
        let mut probed = Vec::new();
        for container in &pod.containers {
            for probe in &container.probes {
                probed.push(ports::of_probe(self.facts, pod, container, probe));
            }
        }
        let mut link = new_link(row, pod.spec, Wanted::Referrer, [Target::Pod(pod)].into());
        link.ports = probed.into();
        Some(link)
    }

    /// A selector that picks among the pods of a Service.
    fn link_behind(
        &self,
        service: &Service<'a>,
        row: &'a Reference,
        at: Field<'a>,
        wanted: Wanted<'a>,
    ) -> Link<'a> {
        let mut link = new_link(row, at, wanted, Rc::clone(&self.no_targets));
        if let Wanted::Selected(selected) = &link.wanted {
            let selector = selected.selector.with_keys(|key| row.to.label_of_key(key));
            let pods = service.pods.iter().copied().filter(|pod| selector.matches(&pod.labels));
            link.targets = pods.map(Target::Pod).collect();
            link.state = state_of_selection(&link, &selected.selector);
        }
        self.with_parts(link)
    }

    fn link(&self, row: &'a Reference, at: Field<'a>, wanted: Wanted<'a>) -> Link<'a> {
        let mut link = new_link(row, at, wanted, Rc::clone(&self.no_targets));
        match &link.wanted {
            Wanted::Referrer => link.targets = [self.facts.target(at.object)].into(),
            &Wanted::Named(named) => link.state = self.find_by_name(&mut link, named),
            Wanted::Selected(selected) => {
                link.targets = self.selected_targets(&link, selected);
                link.state = state_of_selection(&link, &selected.selector);
            }
        }
        self.with_parts(link)
    }

    /// Resolves the ports and members of a link that has looked for its targets.
    fn with_parts(&self, mut link: Link<'a>) -> Link<'a> {
        let (row, at) = (link.row, link.at);
        link.state = link.state.silenced_if(row.silent);
        if link.made.is_none() && !link.targets.is_empty() {
            link.ports = ports::resolve(self.facts, &link, &self.ports).into();
        }
        if link.state == State::Outside(Outside::Elsewhere) || self.may_be_a_namesake(&link) {
            for port in &mut link.ports {
                if port.state.dangles() {
                    port.state = State::Outside(Outside::Elsewhere);
                }
            }
        }
        if row.unused_when.as_ref().is_some_and(|when| when.holds(at)) {
            excuse_as_unused(&mut link);
        }
        self.set_aside_what_is_overwritten(&mut link);
        if row.member.is_some() {
            link.members =
                members::resolve(&link, link.is_optional(), self.may_have_more_members(&link)).into();
        }
        link
    }

    /// Where a provider replaces a Service's ports and selector, those that are rendered say nothing.
    fn set_aside_what_is_overwritten(&self, link: &mut Link<'a>) {
        let is_from_one = self.providers.overwrite_any(self.facts, std::iter::once(link.from()));
        if is_from_one && link.state.dangles() && link.named().is_none() {
            link.state = State::Outside(Outside::Unseen);
        }
        let targets = link.targets.iter().map(|target| target.object());
        if is_from_one || self.providers.overwrite_any(self.facts, targets) {
            link.ports = Box::default();
        }
    }

    /// Whether the target has a differing copy, or a provider writes keys into it.
    fn may_have_more_members(&self, link: &Link<'a>) -> bool {
        if link.state == State::Ambiguous {
            return true;
        }
        let Some(named) = link.named() else { return false };
        link.made.is_none() && self.providers.write_into(named.kind, named.namespace, named.name)
    }

    /// A namespace that a route spells out may not be the release's, while that is unknown.
    fn may_be_a_namesake(&self, link: &Link<'a>) -> bool {
        let (Some(named), Some(target)) = (link.named(), link.target()) else { return false };
        !link.from().is_cluster_wide()
            && named.stated_namespace.is_some()
            && self.facts.namespace(target.object()).is_none()
    }

    /// Gives the link its target, if there is one, and returns its state.
    fn find_by_name(&self, link: &mut Link<'a>, named: Named<'a>) -> State {
        if let Some(state) = state_without_lookup(self.facts, link.row, &named) {
            if state == State::Outside(Outside::FilledInLater) {
                link.written_alike = self.find_object(link.row, &named);
            }
            return state;
        }
        let wants_key_pair = named.holds == Some(Content::KeyPair);
        if let Some(object) = self.find_object(link.row, &named) {
            link.targets = [self.facts.target(object)].into();
            // An empty Secret holds no key pair until something fills it.
            let awaits_key_pair = wants_key_pair && Datum::all(object).all(|datum| datum.at.str().is_none());
            if !awaits_key_pair {
                return if self.facts.has_rival(object) { State::Ambiguous } else { State::Resolved };
            }
            if self.providers.only_write_into(named.kind, named.namespace, named.name) {
                return State::Outside(Outside::Unseen);
            }
        }
        if let Some(made) = self.find_made(link.row, &named) {
            link.made = Some(made);
            link.targets = made.maker.map(Target::Other).into_iter().collect();
            return State::Resolved;
        }
        if link.is_optional() && !wants_key_pair {
            return State::Outside(Outside::Optional);
        }
        State::Outside(Outside::Absent)
    }

    fn find_made(&self, row: &Reference, named: &Named<'a>) -> Option<&'a Made<'a>> {
        let found = self.providers.find(named.kind, named.namespace, named.name);
        if found.is_some() || !matches!(row.syntax(), Syntax::ServiceHost | Syntax::Addresses) {
            return found;
        }
        // A host with a dot means the same in every namespace.
        if named.name.contains('.') {
            return self.providers.find(named.kind, None, named.name);
        }
        let made_hosts = self.made_hosts.get_or_init(|| index_made_hosts(self.providers));
        let mut namesakes = made_hosts.get(named.name).into_iter().flatten();
        namesakes.find(|(namespace, _)| may_be_same(Some(namespace), named.namespace)).map(|(_, made)| *made)
    }

    fn find_object(&self, row: &Reference, named: &Named<'a>) -> Option<&'a Object<'a>> {
        let Named { kind, namespace, name, .. } = *named;
        if !row.kustomize {
            return self.facts.find_where(namespace, name, |object| is_of_kind(self.rows, row, kind, object));
        }
        match (kind, &row.to.group) {
            ("ConfigMap", None) => self.facts.sources().find(Kind::ConfigMap, namespace, name),
            ("Secret", None) => self.facts.sources().find(Kind::Secret, namespace, name),
            _ => self.facts.find_renamed(namespace, name, |object| is_of_kind(self.rows, row, kind, object)),
        }
    }

    fn selected_targets(&self, link: &Link<'a>, selected: &Selected<'a>) -> Rc<[Target<'a>]> {
        if let Some(service) = self.facts.service(link.from())
            && self.is_selector_of(service, link.row, selected)
        {
            return self.pods_behind(service);
        }
        let Selected { field, kind, selector, namespaces } = selected;
        let key = (std::ptr::from_ref(link.row), *kind, field.json(), namespaces.clone());
        let mut cache = self.selected.borrow_mut();
        let targets = cache.entry(key).or_insert_with(|| {
            let selector = selector.with_keys(|key| link.row.to.label_of_key(key));
            match *kind {
                "Pod" | "Service" => select(self.facts, kind, &selector, namespaces).into(),
                _ => self.select_objects(link.row, selected, &selector),
            }
        });
        let Some(scope) = extract::namespace_selector(link.row, link.at) else { return Rc::clone(targets) };
        let scope = Selector::of(scope);
        targets
            .iter()
            .copied()
            .filter(|target| may_be_in_scope(self.facts, &scope, target.object()))
            .collect()
    }

    /// For the kinds whose labels have no index, as few rows select them.
    fn select_objects(
        &self,
        row: &Reference,
        selected: &Selected<'a>,
        selector: &Selector<'a>,
    ) -> Rc<[Target<'a>]> {
        let mut targets = Vec::new();
        for object in self.facts.objects {
            if is_of_kind(self.rows, row, selected.kind, object)
                && (object.is_cluster_wide() || selected.looks_in(self.facts.namespace(object)))
                && selector.matches(&Labels::of(object.labels()))
            {
                targets.push(self.facts.target(object));
            }
        }
        targets.into()
    }

    /// Whether a row reads the very selector by which a Service finds its pods.
    fn is_selector_of(&self, service: &Service<'a>, row: &Reference, selected: &Selected<'a>) -> bool {
        if !service.selects_pods() || row.to.labels.is_none() || selected.kind != "Pod" {
            return false;
        }
        selected.field == service.object.spec().get("selector")
            && selected.namespaces == [self.facts.namespace(service.object)]
    }

    fn pods_behind(&self, service: &Service<'a>) -> Rc<[Target<'a>]> {
        let pods = service.pods.iter().copied().map(Target::Pod);
        if service.pods.len() <= 1 {
            return pods.collect();
        }
        let mut cache = self.behind_services.borrow_mut();
        Rc::clone(cache.entry(Rc::as_ptr(&service.pods)).or_insert_with(|| pods.collect()))
    }
}

/// The Service that one of these links has found for a field, if it selects pods.
fn service_named_by<'a>(links: &[Link<'a>], field: Field<'a>) -> Option<&'a Service<'a>> {
    let link = links.iter().find(|link| link.named().is_some_and(|named| named.field == field))?;
    link.target()?.service().filter(|service| service.selects_pods())
}

/// Whether a selector of Namespaces may pick an object's. One that is out of sight may have any labels.
fn may_be_in_scope<'a>(facts: &Facts<'a>, scope: &Selector<'a>, object: &Object<'a>) -> bool {
    let Some(name) = facts.namespace(object) else { return true };
    let Some(namespace) = facts.named(name).iter().find(|named| named.kind_name == "Namespace") else {
        return true;
    };
    let mut labels = Labels::of(namespace.labels());
    labels.pairs.push(("kubernetes.io/metadata.name", name.into()));
    scope.matches(&labels)
}

fn index_made_hosts<'a>(providers: &'a Providers<'a>) -> MadeHosts<'a> {
    let mut by_name = MadeHosts::default();
    for made in providers.all.iter().filter(|made| made.kind == "Service") {
        if let Some((Some(namespace), name)) = service_host(&made.name) {
            by_name.entry(name).or_default().push((namespace, made));
        }
    }
    by_name
}

/// The API server demands a namespace even of a reference that it never follows.
fn excuse_as_unused(link: &mut Link<'_>) {
    if link.state.dangles() && !link.named().is_some_and(|named| named.lacks_namespace) {
        link.state = State::Outside(Outside::Unused);
    }
    for port in &mut link.ports {
        if port.state.dangles() {
            port.state = State::Outside(Outside::Unused);
        }
    }
}

fn lies_in<'a>(field: Field<'a>, ancestor: Field<'a>) -> bool {
    within(&field.place().pointer, &ancestor.place().pointer).is_some()
}

/// The state of a name that it is no use to look for.
fn state_without_lookup<'a>(facts: &Facts<'a>, row: &Reference, named: &Named<'a>) -> Option<State> {
    let parts = [named.name, named.kind, named.stated_namespace.unwrap_or_default()];
    if parts.into_iter().any(is_filled_in_later) {
        return Some(State::Outside(Outside::FilledInLater));
    }
    if row.syntax() == Syntax::ServiceHost
        && is_outside_the_cluster(facts, named.field.str().unwrap_or_default())
    {
        return Some(State::Outside(Outside::Elsewhere));
    }
    if named.lacks_namespace || named.stated_namespace.is_some_and(is_placeholder) {
        return Some(State::Broken);
    }
    None
}

fn is_outside_the_cluster<'a>(facts: &Facts<'a>, host: &'a str) -> bool {
    service_host(host).is_none() && extract::namespace_of_half_host(facts, host).is_none()
}

fn state_of_selection(link: &Link<'_>, selector: &Selector<'_>) -> State {
    if scrapes_the_whole_cluster(link, selector) {
        return State::Outside(Outside::Elsewhere);
    }
    if !link.targets.is_empty() {
        return State::Resolved;
    }
    let mut values = selector.required().flat_map(|(_, values)| values);
    if values.any(|value| is_filled_in_later(value)) {
        return State::Outside(Outside::FilledInLater);
    }
    State::Outside(Outside::Absent)
}

/// Such a monitor gathers whatever carries a team's label, so what it misses here says nothing.
fn scrapes_the_whole_cluster(link: &Link<'_>, selector: &Selector<'_>) -> bool {
    let Some(namespaces) = &link.row.to.namespaces else { return false };
    link.row.speaks == Some(Speaks::Metrics)
        && namespaces.get(link.at).get("any").is_true()
        && !selector.required().any(|(key, _)| is_identity_label(key))
}
