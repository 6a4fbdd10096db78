//! A port that the target lacks.

use std::collections::BTreeMap;

use super::port_edit;
use super::verdict::{Grounds, conclude, subject};
use crate::api::fields::Stakes;
use crate::facts::names::is_identity_label;
use crate::facts::{Target, Witness};
use crate::finding::{Finding, Proof, Severity};
use crate::infer::port::{Guesser, PortGuess};
use crate::infer::{Guess, settle_rivals};
use crate::kube::ObjectId;
use crate::links::{Graph, Link, PortLink, Speaks, State};
use crate::policy::probes::probed::Probed;
use crate::yaml::steps;

type Dangling<'a> = (&'a Link<'a>, &'a PortLink<'a>);
/// A policy, a target, and for a probe or annotation its own index.
type Contest<'a> = (&'a str, Option<ObjectId>, Option<usize>);

pub fn findings<'a>(graph: &'a Graph<'a>, dangling: Vec<Dangling<'a>>) -> Vec<(&'a str, Finding)> {
    // References of several objects may compete for one target's port. Probes share theirs.
    let mut rivals: BTreeMap<Contest<'a>, Vec<Dangling<'a>>> = BTreeMap::new();
    for (index, (link, port)) in dangling.into_iter().enumerate() {
        let target = link.targets.first().map(|target| target.object().id);
        let alone = if link.row.to.own { Some(index) } else { None };
        rivals.entry((link.row.port_policy(), target, alone)).or_default().push((link, port));
    }
    let (mut findings, mut guesser) = (Vec::new(), Guesser::default());
    for ((policy, ..), rivals) in rivals {
        let guesses =
            rivals.iter().map(|(link, port)| (port.wanted, port.field, guesser.guess(graph, link, port)));
        for ((link, port), guess) in rivals.iter().zip(settle_rivals(guesses.collect())) {
            findings.extend(finding(graph, link, port, guess).map(|finding| (policy, finding)));
        }
    }
    findings
}

fn finding<'a>(
    graph: &'a Graph<'a>,
    link: &'a Link<'a>,
    port: &'a PortLink<'a>,
    mut guess: PortGuess<'a>,
) -> Option<Finding> {
    let is_closed = port.state == State::Broken;
    if guess.choice().is_none() && (!is_closed || is_meant_for_others(graph, link)) {
        return None;
    }
    if is_spare(graph, link, &guess) {
        return None;
    }
    let probed = probed(link, port);
    if let Some(probed) = probed {
        if let Some(swapped) = probed.swapped() {
            return Some(swapped);
        }
        let declared = probed.container.tcp_ports();
        if matches!(&guess, Guess::None(vetoed) if vetoed.is_empty()) && declared.clone().count() > 1 {
            guess = Guess::Several(
                declared.map(|port| Witness::new(port.at, "the container has this port")).collect(),
            );
        }
    }
    // A Service or monitor often keeps a port for a feature that is off, which harms nothing.
    let worked = if is_closed { graph.reached_before(link, port) } else { None };
    let is_fatal = is_closed && (probed.is_some() || link.row.by_api_server || worked.is_some());
    let severity = if is_fatal { Severity::Error } else { Severity::Warning };
    let finding = Finding::new(severity, port.field, message(link, port, probed))
        .because(worked.map(|earlier| Witness::new(earlier.field, "it resolves in the installed render")));
    let proof = if is_closed { Proof::ClosedReference } else { Proof::UndeclaredPort };
    let grounds = Grounds::new(proof, link.row.port_stakes());
    let by_hand = if probed.is_some() {
        "name a port of the container, or give the number that it listens on"
    } else if is_fatal {
        "correct the port, or add it to the target"
    } else {
        "correct the port, add it to the target, or drop this entry if its feature is off"
    };
    Some(conclude(link, finding, guess, grounds, by_hand, |choice| match probed {
        Some(probed) => probed.move_to(graph, choice.meant.number),
        None => port_edit::aim_at(link, port, &choice.meant),
    }))
}

fn probed<'a>(link: &Link<'a>, port: &PortLink<'a>) -> Option<Probed<'a>> {
    let (container, probe) = port.probe?;
    Some(Probed { pod: link.targets.first()?.pod()?, container, probe })
}

/// An allow list may hold more than it needs: the port that was meant as well, or one for a feature that is off.
fn is_spare<'a>(graph: &'a Graph<'a>, link: &Link<'a>, guess: &PortGuess<'a>) -> bool {
    if link.row.port_stakes() != Stakes::Privilege {
        return false;
    }
    let Some(choice) = guess.choice() else {
        return link.ports.iter().any(|port| port.state == State::Resolved);
    };
    let mut callers = choice.meant.ports.iter().flat_map(|port| graph.callers(port));
    callers.any(|(other, _)| other.row.policy == link.row.policy)
}

/// A monitor that selects by a label which many Services share, where all in sight have monitors of their own.
fn is_meant_for_others<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> bool {
    let Some(selected) = link.selected() else { return false };
    if link.row.speaks != Some(Speaks::Metrics)
        || selected.selector.required().any(|(key, _)| is_identity_label(key))
    {
        return false;
    }
    link.targets.iter().all(|target| is_scraped_by_another(graph, link, *target))
}

fn is_scraped_by_another<'a>(graph: &'a Graph<'a>, link: &Link<'a>, target: Target<'a>) -> bool {
    target.ports().flat_map(|port| graph.scrapers(&port)).any(|endpoint| endpoint.at.object != link.from())
}

fn message(link: &Link<'_>, port: &PortLink<'_>, probed: Option<Probed<'_>>) -> String {
    let pointer = port.field.place().pointer;
    let subject = match (probed, pointer.rsplit_once("/metadata/annotations")) {
        (Some(probed), _) => probed.subject(),
        (None, Some((_, key))) => {
            format!("the annotation {} of {}", steps(key).next().unwrap_or_default(), subject(link))
        }
        (None, None) => subject(link),
    };
    let owner = match (link.selected(), link.target()) {
        _ if probed.is_some() => "that container".to_owned(),
        (Some(selected), _) if selected.kind == "Pod" => "any selected pod".to_owned(),
        (Some(selected), _) => format!("any selected {}", selected.kind),
        (None, target) => target.map(|target| target.object().to_string()).unwrap_or_default(),
    };
    let protocol = if port.protocol == "TCP" { String::new() } else { format!("{} ", port.protocol) };
    match port.wanted {
        None => format!("{subject} names no port of {owner}"),
        Some(wanted) if port.state == State::Broken => {
            format!("{subject} names the {protocol}port {wanted}, which is no port of {owner}")
        }
        Some(wanted) => {
            format!("{subject} names {protocol}port {wanted}, but the container listens elsewhere")
        }
    }
}
