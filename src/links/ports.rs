//! Resolves the ports that a link names.

use std::cell::RefCell;
use std::rc::Rc;

use regex::Regex;

use super::link::{Link, Outside, PortLink, State};
use super::reference::{Layer, PortForm, PortRow, Speaks, Takes};
use crate::facts::names::is_substituted_later;
use crate::facts::{Container, Facts, Pod, Probe, Service, Target, TargetPort};
use crate::kube::{Cache, Field, Kind, Port};

/// A shared set of targets, a row, and the port with its protocol and readings.
type Question<'a> = (*const [Target<'a>], *const PortRow, Option<Port<'a>>, &'a str, Vec<(Layer, Port<'a>)>);
/// What each question has come to, as many links may ask the same of a large set.
pub type Reached<'a> = RefCell<Cache<Question<'a>, (State, Rc<[TargetPort<'a>]>)>>;

pub fn resolve<'a>(facts: &'a Facts<'a>, link: &Link<'a>, known: &Reached<'a>) -> Vec<PortLink<'a>> {
    let targets = &link.targets;
    let resolve = |asked: Asked<'a>| {
        if targets.len() == 1 {
            return asked.resolve(facts, targets);
        }
        let readings = asked.port.wanted.into_iter().flat_map(|wanted| asked.readings(wanted)).collect();
        let question = (
            Rc::as_ptr(targets),
            std::ptr::from_ref(asked.row),
            asked.port.wanted,
            asked.port.protocol,
            readings,
        );
        if let Some((state, reached)) = known.borrow().get(&question).cloned() {
            return PortLink { state, reached, ..asked.port };
        }
        let port = asked.resolve(facts, targets);
        known.borrow_mut().insert(question, (port.state, Rc::clone(&port.reached)));
        port
    };
    asked(link, targets).into_iter().map(resolve).collect()
}

fn asked<'a>(link: &Link<'a>, targets: &[Target<'a>]) -> Vec<Asked<'a>> {
    let Some(row) = &link.row.port else { return Vec::new() };
    // A headless Service's name leads to the pods themselves, on any port.
    if link.address().is_some()
        && targets.iter().filter_map(|target| target.service()).any(Service::is_headless)
    {
        return Vec::new();
    }
    link.port_places().into_iter().filter_map(|at| Asked::read(link, row, at)).collect()
}

/// Whether one of the link's ports would resolve on `target`.
pub fn can_reach<'a>(
    facts: &'a Facts<'a>,
    link: &Link<'a>,
    target: Target<'a>,
) -> Option<Vec<TargetPort<'a>>> {
    let mut ports =
        Vec::from_iter(asked(link, &[target]).into_iter().map(|own| own.resolve(facts, &[target])));
    ports.retain(|port| port.state == State::Resolved);
    (!ports.is_empty()).then(|| ports.iter().flat_map(|port| port.reached.iter().copied()).collect())
}

struct Asked<'a> {
    row: &'a PortRow,
    is_scrape: bool,
    port: PortLink<'a>,
}

impl<'a> Asked<'a> {
    fn read(link: &Link<'a>, row: &'a PortRow, at: Field<'a>) -> Option<Self> {
        let in_text = link
            .address()
            .and_then(|address| address.port)
            .map(|port| (row.first_form(), Port::Number(port)));
        let written = in_text.or_else(|| row.forms().find_map(|form| Some((form, form.at.get(at).port()?))));
        let written = match written {
            // Scrape jobs ignore an annotation that is no number.
            Some((form, port)) if form.takes == Takes::Digits => Some((form, form.takes.read(port)?)),
            other => other,
        };
        let own_number = row.own_number.as_ref().and_then(|path| path.get(at).port()?.digits());
        let wanted = written.map(|(_, port)| port).or(own_number.or(row.default).map(Port::Number));
        let is_scrape = link.row.speaks == Some(Speaks::Metrics);
        let form = written.map(|(form, _)| form);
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
        // A scrape that names no port takes them all.
        (wanted.is_some() || row.required || is_scrape && row.each.is_some()).then_some(Self {
            row,
            is_scrape,
            port,
        })
    }

    /// The ways in which the field can be read, as one field may take a name on one layer and a number on another.
    fn readings(&self, wanted: Port<'a>) -> impl Iterator<Item = (Layer, Port<'a>)> {
        let PortLink { at, form, .. } = self.port;
        let applies = move |own: &PortForm<'a>| {
            form.is_none_or(|form| form.at == own.at) && own.when.is_none_or(|when| when.holds(at))
        };
        self.row.forms().filter(applies).filter_map(move |form| Some((form.layer, form.takes.read(wanted)?)))
    }

    fn resolve(self, facts: &'a Facts<'a>, targets: &[Target<'a>]) -> PortLink<'a> {
        let ports = || targets.iter().flat_map(|target| target.ports());
        let Some(wanted) = self.port.wanted else {
            let state = if self.row.required { State::Broken } else { State::Resolved };
            let reached = ports().filter(|port| !self.row.required && port.protocol == "TCP").collect();
            return PortLink { state, reached, ..self.port };
        };
        let pattern =
            wanted.name().filter(|name| self.row.pattern && name.contains(['(', '|', '*', '+', '?', '[']));
        let pattern = pattern.and_then(|name| Regex::new(&format!("^(?:{name})$")).ok());
        let reaches = |port: &TargetPort<'a>| match &pattern {
            Some(pattern) => pattern.is_match(port.name.unwrap_or_default()),
            None => self.readings(wanted).any(|(layer, wanted)| self.reaches(layer, wanted, port)),
        };
        let mut reached: Vec<TargetPort<'a>> = ports().filter(reaches).collect();
        if reached.iter().any(|port| port.protocol == self.port.protocol) {
            reached.retain(|port| port.protocol == self.port.protocol);
        }
        let state = if reached.is_empty() { self.unreached(facts, targets, wanted) } else { State::Resolved };
        PortLink { state, reached: reached.into(), ..self.port }
    }

    fn reaches(&self, layer: Layer, wanted: Port<'a>, port: &TargetPort<'a>) -> bool {
        let is_declared = |(pod, number): &(&Pod<'a>, u16)| pod.declared(Port::Number(*number)).is_some();
        match (layer, port.of_service()) {
            (Layer::Service, _) => wanted.matches(port.name, port.number),
            (Layer::TargetPort, own) => own.is_some_and(|(_, own)| own.target == wanted),
            (Layer::Declared, Some((service, _))) => {
                port.leads_to(wanted) && (service.pods.is_empty() || port.backends().iter().any(is_declared))
            }
            // A name finds only a port of the same protocol.
            (_, own) => {
                port.leads_to(wanted)
                    && (own.is_some() || wanted.name().is_none() || port.protocol == self.port.protocol)
            }
        }
    }

    fn unreached(&self, facts: &'a Facts<'a>, targets: &[Target<'a>], wanted: Port<'a>) -> State {
        let pods = || targets.iter().flat_map(|target| target.pods());
        let on_pods =
            self.readings(wanted).find(|(layer, _)| matches!(layer, Layer::Container | Layer::Declared));
        let shows_pods =
            |target: &Target<'a>| target.pods().next().is_some() && target.pods().all(Pod::ports_are_known);
        if wanted.name().is_some_and(is_substituted_later) {
            return State::Outside(Outside::FilledInLater);
        }
        if !targets.iter().all(|target| target.ports_are_known() && (on_pods.is_none() || shows_pods(target)))
        {
            return State::Outside(Outside::Unseen);
        }
        let is_served = match on_pods {
            Some((_, port)) if facts.may_be_injected(port) => return State::Outside(Outside::Unseen),
            // Prometheus also finds the container ports that no Service port leads to.
            Some((Layer::Declared, port)) => pods().any(|pod| pod.declared(port).is_some()),
            Some((_, Port::Number(number)))
                if self.is_scrape || targets.iter().all(|target| target.pod().is_some()) =>
            {
                let is_served = pods().any(|pod| {
                    pod.declared(Port::Number(number)).is_some()
                        || pod.is_probed_on(number)
                        || facts.listeners_on(pod, number).next().is_some()
                });
                return if is_served { State::Resolved } else { State::Outside(Outside::Absent) };
            }
            Some((_, port)) => {
                pods().flat_map(|pod| &pod.containers).any(|container| has_unread_port(container, port))
            }
            None => self.is_scrape && targets.iter().any(|target| has_endpoints_port(facts, *target, wanted)),
        };
        if is_served { State::Resolved } else { State::Broken }
    }
}

/// A name may stand on a port whose number is a placeholder.
fn has_unread_port(container: &Container<'_>, port: Port<'_>) -> bool {
    container.declared(port).is_none() && port.name().is_some_and(|name| container.has_port_named(name))
}

/// Prometheus reads a port's name off the Endpoints, which for a Service with no selector are written by hand.
fn has_endpoints_port<'a>(facts: &Facts<'a>, target: Target<'a>, wanted: Port<'a>) -> bool {
    let Some(service) = target.service().filter(|service| !service.selects_pods()) else { return false };
    let is_its = |endpoints: &&&'a crate::kube::Object<'a>| {
        let owner = endpoints.labels().get("kubernetes.io/service-name").str().unwrap_or(endpoints.name);
        owner == service.object.name && facts.are_neighbours(endpoints, service.object)
    };
    let roots = facts.all(Kind::Endpoints).iter().filter(is_its).map(|endpoints| endpoints.root());
    let mut ports = roots
        .flat_map(|root| root.get("subsets").items().chain([root]))
        .flat_map(|set| set.get("ports").items());
    ports.any(|port| port.get("name").port() == Some(wanted))
}

/// The kubelet looks a name up in the probe's own container.
pub fn of_probe<'a>(
    facts: &'a Facts<'a>,
    pod: &'a Pod<'a>,
    container: &'a Container<'a>,
    probe: &'a Probe<'a>,
) -> PortLink<'a> {
    let has_later_name = || container.ports.iter().filter_map(|port| port.name).any(is_substituted_later);
    let state = match probe.port {
        Port::Name(name) if container.has_port_named(name) => State::Resolved,
        Port::Name(name) if is_substituted_later(name) || has_later_name() => {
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
