//! Which port a reference meant. Each port on offer is weighed by where the written value stands
//! (`misplaced`), by what listens there (`listeners`), by its other callers (`siblings`) and by its `names`.

mod listeners;
mod metrics;
mod misplaced;
mod names;
mod offer;
mod probes;
mod request;
mod scheme;
mod siblings;

use std::rc::Rc;

use foldhash::HashMap;

use super::candidates::{Candidates, Guess};
use super::clue::{Clue, Strength};
use super::veto::Doubt;
use crate::facts::Target;
use crate::kube::Port;
use crate::links::{Graph, Link, PortLink, Reference, State};
use request::{CallPurpose, Request};

pub use metrics::serves_metrics;
pub use offer::Offer;

pub type PortGuess<'a> = Guess<'a, Rc<Offer<'a>>>;

/// All that the guess for a selector's port depends on. The row and the targets are compared by address.
#[derive(PartialEq, Eq, Hash)]
struct SharedQuestion<'a> {
    row: *const Reference,
    targets: *const [Target<'a>],
    port: Port<'a>,
    protocol: &'a str,
    named_tls: Option<bool>,
    path: Option<&'a str>,
}

impl<'a> SharedQuestion<'a> {
    /// `None` unless the request is a monitor's or a policy's, of targets that other links have too.
    fn of(request: &Request<'a>) -> Option<Self> {
        let (link, port) = (request.link, request.port.wanted?);
        let is_by_selector =
            matches!(request.call, CallPurpose::Scrape | CallPurpose::Route) && link.selected().is_some();
        // A number in quotes is its own evidence, which cites the very field.
        let is_quoted_number = port.name().is_some() && port.digits().is_some();
        if !is_by_selector || is_quoted_number || Rc::strong_count(&link.targets) == 1 {
            return None;
        }
        Some(Self {
            row: std::ptr::from_ref(link.row),
            targets: Rc::as_ptr(&link.targets),
            port,
            protocol: request.port.protocol,
            named_tls: request.named_tls,
            path: request.path,
        })
    }
}

/// Guesses ports, and remembers some guesses: many monitors or NetworkPolicies may ask the same of
/// the same large set of targets.
#[derive(Default)]
pub struct Guesser<'a> {
    answers: HashMap<SharedQuestion<'a>, PortGuess<'a>>,
}

impl<'a> Guesser<'a> {
    pub fn guess(
        &mut self,
        graph: &'a Graph<'a>,
        link: &'a Link<'a>,
        port: &'a PortLink<'a>,
    ) -> PortGuess<'a> {
        let request = Request::of(graph, link, port);
        match SharedQuestion::of(&request) {
            Some(key) => self.answers.entry(key).or_insert_with(|| guess(&request)).clone(),
            None => guess(&request),
        }
    }
}

fn guess<'a>(request: &Request<'a>) -> PortGuess<'a> {
    let mut candidates = weigh_offers(request);
    let Some(written_number) = request.port.wanted.and_then(Port::digits) else {
        return candidates.decide();
    };
    if request.port.state == State::Broken {
        return candidates.decide();
    }
    // A number that nothing declares is usually served anyway, above all if a setting has it.
    candidates.require(Strength::Agreement);
    let guess = candidates.decide();
    if guess.choice().is_none() || a_target_may_listen_on(request, written_number) {
        return Guess::None(Vec::new());
    }
    guess
}

fn weigh_offers<'a>(request: &Request<'a>) -> Candidates<'a, Rc<Offer<'a>>> {
    let offers: Vec<Rc<Offer<'a>>> = offer::all(request).into_iter().map(Rc::new).collect();
    let declared_count = offers.iter().filter(|offer| offer.is_declared()).count();
    let mut candidates = Candidates::default();
    for offer in &offers {
        let candidate = candidates.of(Rc::clone(offer));
        misplaced::weigh(request, candidate);
        listeners::weigh(request, candidate);
        siblings::weigh(request, candidate);
        names::weigh(request, candidate, &offers);
        if declared_count == 1 && offer.is_declared() {
            candidate.support(Clue::Only, offer.at);
        }
        if offer.reaches_several_ports_of_a_pod() {
            candidate.doubt(Doubt::ReachesMore);
        }
    }
    candidates
}

fn a_target_may_listen_on(request: &Request<'_>, number: u16) -> bool {
    let mut pods = request.link.targets.iter().flat_map(|target| target.pods());
    pods.any(|pod| request.graph.may_listen_on(pod, number))
}
