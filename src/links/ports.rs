//! Resolves the ports that a link names.

use std::cell::RefCell;
use std::rc::Rc;

use regex::Regex;

use super::link::{Link, Outside, PortLink, State};
use super::port_row::{Layer, PortForm, PortRow, Takes};
use super::reference::Speaks;
use crate::facts::{Container, Facts, Pod, Probe, Service, Target, TargetPort};
use crate::kube::{Cache, Field, Kind, Port, is_filled_in_later};

/// All that decides which ports of a set of targets are reached.
#[derive(PartialEq, Eq, Hash)]
struct CacheKey<'a> {
    targets: *const [Target<'a>],
    row: *const PortRow,
    wanted: Option<Port<'a>>,
    protocol: &'a str,
    readings: Vec<(Layer, Port<'a>)>,
}

/// What a lookup came to, and the ports that it reached.
type Outcome<'a> = (State, Rc<[TargetPort<'a>]>);

/// Earlier outcomes, as many links may ask the same of one large set of targets.
#[derive(Default)]
pub struct PortCache<'a>(RefCell<Cache<CacheKey<'a>, Outcome<'a>>>);

pub fn resolve<'a>(facts: &'a Facts<'a>, link: &Link<'a>, cache: &PortCache<'a>) -> Vec<PortLink<'a>> {
    let targets = &link.targets;
    let lookups = lookups(link, targets);
    let mut ports = Vec::with_capacity(lookups.len());
    for lookup in lookups {
        let (state, reached) = if targets.len() == 1 {
            lookup.resolve(facts, targets)
        } else {
            let mut outcomes = cache.0.borrow_mut();
            outcomes
                .entry(lookup.cache_key(facts, targets))
                .or_insert_with(|| lookup.resolve(facts, targets))
                .clone()
        };
        ports.push(PortLink { state: state.silenced_if(lookup.row.silent), reached, ..lookup.port });
    }
    ports
}

/// The ports of `target` that the link would reach. `None` if none of its ports would resolve there.
pub fn can_reach<'a>(
    facts: &'a Facts<'a>,
    link: &Link<'a>,
    target: Target<'a>,
) -> Option<Vec<TargetPort<'a>>> {
    let mut all_reached: Option<Vec<TargetPort<'a>>> = None;
    for lookup in lookups(link, &[target]) {
        if let (State::Resolved, reached) = lookup.resolve(facts, &[target]) {
            all_reached.get_or_insert_default().extend(reached.iter());
        }
    }
    all_reached
}

fn lookups<'a>(link: &Link<'a>, targets: &[Target<'a>]) -> Vec<PortLookup<'a>> {
    let Some(row) = &link.row.port else { return Vec::new() };
    // A headless Service's name leads to the pods themselves, on any port.
    if link.address().is_some()
        && targets.iter().any(|target| target.service().is_some_and(Service::is_headless))
    {
        return Vec::new();
    }
    link.port_places().into_iter().filter_map(|at| PortLookup::read(link, row, at)).collect()
}

/// A port as a link asks for it, before it is looked for.
struct PortLookup<'a> {
    row: &'a PortRow,
    is_scrape: bool,
    port: PortLink<'a>,
}

impl<'a> PortLookup<'a> {
    /// `None` if there is nothing to look for at this place.
    fn read(link: &Link<'a>, row: &'a PortRow, at: Field<'a>) -> Option<Self> {
        let (form, wanted) = match written_port(link, row, at) {
            // Scrape jobs ignore an annotation that is no number.
            Some((form, port)) if form.takes == Takes::Digits => (Some(form), Some(form.takes.read(port)?)),
            Some((form, port)) => (Some(form), Some(port)),
            None => (None, default_port(row, at)),
        };
        let is_scrape = link.row.speaks == Some(Speaks::Metrics);
        // A scrape that names no port takes them all.
        let takes_all = is_scrape && row.each.is_some();
        if wanted.is_none() && !row.required && !takes_all {
            return None;
        }
        let port = PortLink {
            at,
            field: form.unwrap_or(row.first_form()).at.get(at),
            form,
            wanted,
            protocol: row.protocol.as_ref().and_then(|path| path.get(at).str()).unwrap_or("TCP"),
            probe: None,
            state: State::Broken,
            reached: Rc::default(),
        };
        Some(Self { row, is_scrape, port })
    }

    fn cache_key(&self, facts: &Facts<'a>, targets: &Rc<[Target<'a>]>) -> CacheKey<'a> {
        CacheKey {
            targets: Rc::as_ptr(targets),
            row: std::ptr::from_ref(self.row),
            wanted: self.port.wanted,
            protocol: self.port.protocol,
            readings: self.readings(facts),
        }
    }

    /// The ways in which the field can be read, as one field may take a name on one layer and a number on another.
    fn readings(&self, facts: &Facts<'a>) -> Vec<(Layer, Port<'a>)> {
        let Some(wanted) = self.port.wanted else { return Vec::new() };
        let mut readings = Vec::new();
        for form in self.row.forms() {
            let is_other_field = self.port.form.is_some_and(|written| written.at != form.at);
            if is_other_field || !applies(facts, form, self.port.at) {
                continue;
            }
            if let Some(port) = form.takes.read(wanted) {
                readings.push((form.layer, port));
            }
        }
        readings
    }

    fn resolve(&self, facts: &'a Facts<'a>, targets: &[Target<'a>]) -> Outcome<'a> {
        let offered = targets.iter().flat_map(|target| target.ports());
        let Some(wanted) = self.port.wanted else {
            if self.row.required {
                return (State::Broken, Rc::default());
            }
            return (State::Resolved, offered.filter(|port| port.protocol == "TCP").collect());
        };

        let readings = self.readings(facts);
        if self.row.first_form().layer == Layer::Fronting {
            return self.resolve_in_front(facts, targets, &readings);
        }
        let mut reached: Vec<TargetPort<'a>> = match self.pattern(wanted) {
            Some(pattern) => offered.filter(|port| pattern.is_match(port.name.unwrap_or_default())).collect(),
            None => offered
                .filter(|port| readings.iter().any(|&(layer, wanted)| self.reaches(layer, wanted, port)))
                .collect(),
        };
        if reached.is_empty() {
            return (self.state_of_unreached(facts, targets, wanted, &readings), Rc::default());
        }
        if reached.iter().any(|port| port.protocol == self.port.protocol) {
            reached.retain(|port| port.protocol == self.port.protocol);
        }
        (State::Resolved, reached.into())
    }

    /// Looks among the Services that select the target pods. If none is in sight, nothing is known.
    fn resolve_in_front(
        &self,
        facts: &'a Facts<'a>,
        targets: &[Target<'a>],
        readings: &[(Layer, Port<'a>)],
    ) -> Outcome<'a> {
        let mut state = State::Outside(Outside::Unseen);
        let Some(&(layer, wanted)) = readings.first() else { return (state, Rc::default()) };
        let mut reached = Vec::new();
        for pod in targets.iter().filter_map(|target| target.pod()) {
            for service in facts.services_of(pod) {
                reached.extend(
                    Target::Service(service).ports().filter(|port| self.reaches(layer, wanted, port)),
                );
                state = if reached.is_empty() { State::Broken } else { State::Resolved };
            }
        }
        (state, reached.into())
    }

    /// The name as a regular expression, if the row allows one and it looks like one.
    fn pattern(&self, wanted: Port<'a>) -> Option<Regex> {
        let name = wanted.name()?;
        if !self.row.pattern || !name.contains(['(', '|', '*', '+', '?', '[']) {
            return None;
        }
        Regex::new(&format!("^(?:{name})$")).ok()
    }

    fn reaches(&self, layer: Layer, wanted: Port<'a>, port: &TargetPort<'a>) -> bool {
        match (layer, port.of_service()) {
            (Layer::Service, _) => wanted.matches(port.name, port.number),
            (Layer::TargetPort, Some((_, service_port))) => service_port.target == wanted,
            (Layer::Fronting, _) => wanted.matches(port.name, port.number) || port.leads_to(wanted),
            (Layer::TargetPort, None) => false,
            (Layer::Container, Some(_)) => port.leads_to(wanted),
            (Layer::Declared, Some((service, _))) => {
                port.leads_to(wanted) && (service.pods.is_empty() || is_declared_by_a_backend(port))
            }
            // On a pod, a name finds only a port of the same protocol.
            (Layer::Container | Layer::Declared, None) => {
                port.leads_to(wanted) && (wanted.name().is_none() || port.protocol == self.port.protocol)
            }
        }
    }

    /// What follows when no listed port fits. One that is not listed may still answer.
    fn state_of_unreached(
        &self,
        facts: &'a Facts<'a>,
        targets: &[Target<'a>],
        wanted: Port<'a>,
        readings: &[(Layer, Port<'a>)],
    ) -> State {
        if wanted.name().is_some_and(is_filled_in_later) {
            return State::Outside(Outside::FilledInLater);
        }
        if !targets.iter().all(|target| target.ports_are_known()) {
            return State::Outside(Outside::Unseen);
        }
        let on_pods = readings.iter().find(|(layer, _)| matches!(layer, Layer::Container | Layer::Declared));
        if let Some(&(layer, port)) = on_pods {
            return self.state_on_pods(facts, targets, layer, port);
        }
        if self.is_scrape && targets.iter().any(|target| has_endpoints_port(facts, *target, wanted)) {
            return State::Resolved;
        }
        State::Broken
    }

    fn state_on_pods(
        &self,
        facts: &'a Facts<'a>,
        targets: &[Target<'a>],
        layer: Layer,
        port: Port<'a>,
    ) -> State {
        if !targets.iter().all(|target| shows_its_pods_ports(*target)) || facts.may_be_injected(port) {
            return State::Outside(Outside::Unseen);
        }
        let mut pods = targets.iter().flat_map(|target| target.pods());
        if layer == Layer::Declared {
            // Prometheus also finds the container ports that no Service port leads to.
            return if pods.any(|pod| pod.declared(port).is_some()) {
                State::Resolved
            } else {
                State::Broken
            };
        }
        let calls_pods_directly = self.is_scrape || targets.iter().all(|target| target.pod().is_some());
        if calls_pods_directly && let Port::Number(number) = port {
            let is_served = pods.any(|pod| serves(facts, pod, number));
            return if is_served { State::Resolved } else { State::Outside(Outside::Absent) };
        }
        let mut containers = pods.flat_map(|pod| &pod.containers);
        if containers.any(|container| has_unread_port(container, port)) {
            State::Resolved
        } else {
            State::Broken
        }
    }
}

/// Whether the conditions of a form hold at this place.
fn applies<'a>(facts: &Facts<'a>, form: PortForm<'a>, at: Field<'a>) -> bool {
    if form.when.is_some_and(|when| !when.holds(at)) {
        return false;
    }
    let Some(when) = form.when_ingress_class else { return true };
    facts.ingress_classes(at.object).iter().any(|class| when.holds(class.root()))
}

/// The port in the link's address, or else in the first of the row's forms that is written.
fn written_port<'a>(link: &Link<'a>, row: &'a PortRow, at: Field<'a>) -> Option<(PortForm<'a>, Port<'a>)> {
    if let Some(number) = link.address().and_then(|address| address.port) {
        return Some((row.first_form(), Port::Number(number)));
    }
    row.forms().find_map(|form| Some((form, form.at.get(at).port()?)))
}

/// What stands in for a port that is not written, as a Service's `port` does for its `targetPort`.
fn default_port<'a>(row: &PortRow, at: Field<'a>) -> Option<Port<'a>> {
    let offered = row.own_number.as_ref().and_then(|path| path.get(at).port()?.digits());
    offered.or(row.default).map(Port::Number)
}

fn is_declared_by_a_backend(port: &TargetPort<'_>) -> bool {
    port.backends().into_iter().any(|(pod, number)| pod.declared(Port::Number(number)).is_some())
}

fn shows_its_pods_ports(target: Target<'_>) -> bool {
    target.pods().next().is_some() && target.pods().all(Pod::ports_are_known)
}

fn serves<'a>(facts: &'a Facts<'a>, pod: &'a Pod<'a>, number: u16) -> bool {
    pod.declared(Port::Number(number)).is_some()
        || pod.is_probed_on(number)
        || facts.listeners_on(pod, number).next().is_some()
}

/// A name may stand on a port whose number is a placeholder.
fn has_unread_port(container: &Container<'_>, port: Port<'_>) -> bool {
    container.declared(port).is_none() && port.name().is_some_and(|name| container.has_port_named(name))
}

/// Prometheus reads a port's name off the Endpoints, which for a Service with no selector are written by hand.
fn has_endpoints_port<'a>(facts: &Facts<'a>, target: Target<'a>, wanted: Port<'a>) -> bool {
    let Some(service) = target.service() else { return false };
    if service.selects_pods() {
        return false;
    }
    for endpoints in facts.all(Kind::Endpoints) {
        let service_name =
            endpoints.labels().get("kubernetes.io/service-name").str().unwrap_or(endpoints.name);
        if service_name != service.object.name || !facts.are_neighbours(endpoints, service.object) {
            continue;
        }
        // Endpoints list their ports in subsets, and an EndpointSlice at its top.
        for subset in endpoints.root().get("subsets").items().chain([endpoints.root()]) {
            if subset.get("ports").items().any(|port| port.get("name").port() == Some(wanted)) {
                return true;
            }
        }
    }
    false
}

/// The kubelet looks a name up in the probe's own container.
pub fn of_probe<'a>(
    facts: &'a Facts<'a>,
    pod: &'a Pod<'a>,
    container: &'a Container<'a>,
    probe: &'a Probe<'a>,
) -> PortLink<'a> {
    let state = match probe.port {
        Port::Name(name) if container.has_port_named(name) => State::Resolved,
        Port::Name(name) if is_filled_in_later(name) || has_port_named_later(container) => {
            State::Outside(Outside::FilledInLater)
        }
        Port::Name(_) => State::Broken,
        port if pod.declared(port).is_some() => State::Resolved,
        _ if !probe.calls_own_pod() => State::Outside(Outside::Elsewhere),
        port if probe.generated || facts.may_be_injected(port) => State::Outside(Outside::Unseen),
        Port::Number(number) if facts.listeners_on(pod, number).next().is_some() => State::Resolved,
        Port::Number(_) => State::Outside(Outside::Absent),
    };
    PortLink {
        at: probe.at,
        field: probe.field("port"),
        form: None,
        wanted: Some(probe.port),
        protocol: "TCP",
        probe: Some((container, probe)),
        state,
        reached: Rc::default(),
    }
}

fn has_port_named_later(container: &Container<'_>) -> bool {
    container.ports.iter().filter_map(|port| port.name).any(is_filled_in_later)
}
