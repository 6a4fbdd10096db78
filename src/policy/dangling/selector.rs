//! A selector that picks nothing, or nothing that it could scrape.

use super::reselect::reselect;
use super::verdict::{Grounds, SELECTOR_HELP, conclude, nowhere, subject};
use crate::facts::{Target, Witness};
use crate::finding::{Finding, Proof, Severity};
use crate::infer::{Guess, selector};
use crate::kube::{Labels, RELEASE_LABELS};
use crate::links::{Absent, Graph, Link, Selected, Speaks, State};

/// A selector that picks more is broad on purpose, so only the port can be wrong.
const MOST_TARGETS_BY_MISTAKE: usize = 16;

pub fn finding<'a>(graph: &'a Graph<'a>, link: &'a Link<'a>, selected: &'a Selected<'a>) -> Option<Finding> {
    if !may_be_at_fault(graph, link) {
        return None;
    }
    let picked_before = graph.selected_before(link);
    let is_proved = link.targets.is_empty()
        && (picked_before.is_some()
            || graph.context.is_complete && !selector::may_select_unseen(graph, selected));
    let Some(guess) = selector::guess(graph, link, selected) else {
        let message = format!("{} selects no pod, unless one gets its labels at run time", subject(link));
        return if is_proved {
            Some(Finding::warning(selected.field, message).help(SELECTOR_HELP))
        } else {
            None
        };
    };
    let noun = if selected.kind == "Pod" { "pod" } else { selected.kind };
    if guess.choice().is_none()
        && let Some(finding) = selects_pods_with_no_service(graph, link, selected)
    {
        return Some(if is_proved { Finding { severity: Severity::Error, ..finding } } else { finding });
    }
    let message = match &guess {
        Guess::None(_) if !is_proved && !is_expected(graph, link, selected) => return None,
        _ if link.targets.is_empty() => format!("{} selects no {noun} {}", subject(link), nowhere(graph)),
        Guess::One(_) => format!("{} selects no {noun} that has its port", subject(link)),
        _ => return None,
    };
    let proof = if is_proved {
        Proof::NoSuchTarget
    } else if !link.targets.is_empty()
        || guess.choice().is_some_and(|choice| names_its_release(selected, choice.meant))
    {
        Proof::ClosedReference
    } else {
        Proof::Absent
    };
    let grounds = Grounds::new(proof, link.row.stakes);
    let severity = if is_proved { Severity::Error } else { Severity::Warning };
    let finding = Finding::new(severity, selected.field, message).because(
        picked_before
            .map(|picked| Witness::new(picked.name_field(), "it selects this in the installed render")),
    );
    Some(conclude(link, finding, guess, grounds, SELECTOR_HELP, |choice| {
        reselect(graph, link, selected, choice.meant)
    }))
}

/// A ServiceMonitor has the labels of a workload's pods, and no Service leads to those.
fn selects_pods_with_no_service<'a>(
    graph: &'a Graph<'a>,
    link: &Link<'a>,
    selected: &Selected<'a>,
) -> Option<Finding> {
    if selected.kind != "Service" || link.row.speaks != Some(Speaks::Metrics) || !link.targets.is_empty() {
        return None;
    }
    let [Target::Pod(pod)] = graph.select("Pod", &selected.selector, &selected.namespaces)[..] else {
        return None;
    };
    let makes_its_own = pod.generated || graph.permission(pod, "create", "services").is_some();
    if makes_its_own || selected.selector.labels.pairs.is_empty() || graph.services_of(pod).next().is_some() {
        return None;
    }
    let message =
        format!("{} has the labels of the pods of {}, but they have no Service", subject(link), pod.owner);
    let finding = Finding::warning(selected.field, message);
    Some(finding.help("turn on the chart's Service for metrics, or scrape the pods with a PodMonitor"))
}

/// It picks nothing, or it is a scrape's, and what it picks has no port for it.
fn may_be_at_fault<'a>(graph: &'a Graph<'a>, link: &Link<'a>) -> bool {
    if link.row.speaks != Some(Speaks::Metrics) {
        return link.state.dangles();
    }
    if link.port_places().is_empty() {
        return false;
    }
    if link.state.dangles() {
        return true;
    }
    link.targets.len() <= MOST_TARGETS_BY_MISTAKE
        && link.ports.iter().all(|port| port.state == State::Broken)
        && !selector::finds_free_metrics(graph, link)
}

/// Whether it looks for something of its own release, rather than, say, the kubelet.
fn is_expected<'a>(graph: &'a Graph<'a>, link: &Link<'a>, selected: &'a Selected<'a>) -> bool {
    if link.row.absent != Absent::Warn || !selected.looks_in(graph.namespace(link.from())) {
        return false;
    }
    let referrers_labels = Labels::of(link.from().labels());
    let mut wanted = selected.selector.labels.pairs.iter();
    if !wanted.any(|(key, value)| RELEASE_LABELS.contains(key) && referrers_labels.get(key) == Some(value)) {
        return false;
    }
    let mut of_its_release =
        graph.pods().iter().filter(|pod| !graph.are_of_two_releases(link.from(), pod.owner));
    of_its_release.any(|pod| selected.looks_in(graph.namespace(pod.owner)))
        && !selector::may_select_unseen(graph, selected)
}

/// Such a selector can only mean an object of that release, which is in sight.
fn names_its_release<'a>(selected: &Selected<'a>, target: Target<'a>) -> bool {
    let mut wanted = selected.selector.labels.pairs.iter();
    wanted.any(|(key, value)| RELEASE_LABELS.contains(key) && target.object().release() == Some(value))
}
