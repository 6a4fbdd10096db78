//! The wiring of a render, reduced to what a picture shows.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::audit::Audit;
use super::redact::{Redaction, Voice};
use crate::engine::{Outcome, Plan};
use crate::facts::Target;
use crate::finding::{Finding, Severity};
use crate::kube::{Field, Object, ObjectId};
use crate::links::{Graph, Link, PortLink, State};
use crate::policy::{Mode, dangling};

/// A larger set that several selectors share is drawn once.
const MOST_EDGES_REPEATED: usize = 8;

/// An object in the picture.
#[derive(Default)]
pub struct Node {
    pub kind: String,
    pub name: String,
    /// By the object that they lead to.
    pub edges: BTreeMap<ObjectId, Edge>,
    pub faults: Vec<Fault>,
}

/// All references from one object to another.
#[derive(Default)]
pub struct Edge {
    pub verb: String,
    pub ports: BTreeSet<String>,
    pub is_broken: bool,
}

/// A finding, as it is shown at its object.
#[derive(PartialEq)]
pub struct Fault {
    pub policy: String,
    pub severity: Severity,
    pub message: String,
}

/// Workloads, and every other object that has a reference or a fault.
pub type Wiring = BTreeMap<ObjectId, Node>;

/// Builds the wiring of one render.
struct Builder<'o> {
    outcome: &'o Outcome<'o>,
    redaction: &'o Redaction,
    wiring: Wiring,
    /// The pointers of each object's findings.
    faulty: BTreeMap<ObjectId, Vec<String>>,
}

impl Builder<'_> {
    fn node(&mut self, object: &Object<'_>) -> &mut Node {
        self.wiring.entry(object.id).or_insert_with(|| Node {
            kind: object.kind_name.to_owned(),
            name: self.redaction.value(object.name),
            ..Node::default()
        })
    }

    fn fault(&mut self, object: &Object<'_>, policy: &str, finding: &Finding) {
        self.faulty.entry(object.id).or_default().push(format!("{}/", finding.place.pointer));
        let message = Voice::of(finding, &[], self.outcome, self.redaction).say(&finding.message);
        let fault = Fault { policy: policy.to_owned(), severity: finding.severity, message };
        let faults = &mut self.node(object).faults;
        if !faults.contains(&fault) {
            faults.push(fault);
        }
    }

    fn has_fault_in(&self, field: Field<'_>) -> bool {
        self.faulty.get(&field.object.id).is_some_and(|pointers| {
            let within = format!("{}/", field.place().pointer);
            pointers.iter().any(|pointer| pointer.starts_with(&within))
        })
    }

    fn edge<'a>(&mut self, link: &Link<'a>, target: Target<'a>) {
        let mut ports: Vec<&PortLink<'a>> = link.ports.iter().collect();
        ports.retain(|port| {
            port.reached.is_empty() || port.reached.iter().any(|reached| reached.target == target)
        });
        if ports.is_empty() && !link.ports.is_empty() && link.row.speaks.is_some() {
            return;
        }
        let reference =
            link.named().map(|named| named.field).or(link.selected().map(|selected| selected.field));
        let is_broken = ports.iter().any(|port| port.state == State::Broken || self.has_fault_in(port.at))
            || link.members.iter().any(|member| member.state == State::Broken)
            || reference.is_some_and(|field| self.has_fault_in(field));
        self.node(target.object());
        let redaction = self.redaction;
        let edge = self.node(link.from()).edges.entry(target.object().id).or_default();
        edge.verb = link.row.verb.as_deref().unwrap_or("names").to_owned();
        edge.ports.extend(
            ports
                .iter()
                .filter_map(|port| port.wanted)
                .map(|port| redaction.value(&port.to_string().replace('"', ""))),
        );
        edge.is_broken |= is_broken;
    }
}

/// Of the renders as they came in, side by side.
pub fn of(audit: &Audit<'_>, plan: &Plan) -> Wiring {
    let (mut wiring, mut first) = (Wiring::new(), 0);
    for outcome in audit.outcomes() {
        for (id, node) in of_one(outcome, plan, audit.redaction()) {
            let edges = node.edges.into_iter().map(|(to, edge)| (first + to, edge)).collect();
            wiring.insert(first + id, Node { edges, ..node });
        }
        first += outcome.original.object_count();
    }
    wiring
}

fn of_one(outcome: &Outcome<'_>, plan: &Plan, redaction: &Redaction) -> Wiring {
    let objects = outcome.context.objects(&outcome.original, &plan.rows.kinds);
    let graph = Graph::new(&objects, &outcome.context, &plan.rows);
    let mut builder = Builder { outcome, redaction, wiring: Wiring::new(), faulty: BTreeMap::new() };
    // A link that dangles is marked even if its policy is off.
    let unchecked = dangling::findings(&graph, |id: &str| {
        plan.policies.iter().any(|(policy, mode)| policy.id() == id && *mode == Mode::Off)
    });
    let checked = outcome.verdicts.iter().map(|verdict| (verdict.policy.id(), &verdict.finding));
    for (policy, finding) in checked.chain(unchecked.iter().map(|(policy, finding)| (*policy, finding))) {
        if finding.place.object < outcome.original.object_count()
            && let Some(object) = objects.get(finding.place.object)
        {
            builder.fault(object, policy, finding);
        }
    }
    let running = graph.pods().iter().filter(|pod| !pod.runs_to_completion()).map(|pod| pod.owner);
    for object in running
        .chain(graph.services().iter().map(|service| service.object))
        .filter(|object| !object.is_context)
    {
        builder.node(object);
    }
    // For each large set of targets, the first object that selects it.
    let mut first_selectors: HashMap<Vec<ObjectId>, &Object<'_>> = HashMap::new();
    for link in graph.links().iter().filter(|link| !link.from().is_context) {
        if link.targets.len() > MOST_EDGES_REPEATED {
            let targets = link.targets.iter().map(|target| target.object().id).collect();
            let first = *first_selectors.entry(targets).or_insert(link.from());
            if first != link.from() {
                builder.node(first);
                builder.node(link.from()).edges.entry(first.id).or_default().verb =
                    "selects the same as".to_owned();
                continue;
            }
        }
        for target in link.targets.iter() {
            if target.object() != link.from() && !target.object().is_context {
                builder.edge(link, *target);
            }
        }
    }
    builder.wiring
}
