//! What a run has looked at, and what it could not.

use std::collections::BTreeSet;

use serde::Serialize;

use super::exempt::Exemptions;
use crate::kube::Object;
use crate::links::{Graph, Link, Outside, State};

const UNRENDERED: &str = "not rendered";

#[derive(Debug, Default)]
pub struct Coverage {
    /// References that lead to something in sight, or could only have.
    pub followed: usize,
    pub outside: usize,
    pub exempt: usize,
    pub gaps: Vec<Gap>,
    /// The annotations that exempt an object from no known policy.
    pub unknown_ids: Vec<String>,
    /// By their places in the plan.
    pub used_exemptions: BTreeSet<usize>,
    /// The user's references and providers that some object starts, by their places.
    pub used_rows: [BTreeSet<usize>; 2],
}

/// Something that was not looked into.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Gap {
    pub kind: String,
    pub name: String,
    pub reason: String,
}

impl Gap {
    pub fn new(kind: &str, name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), name: name.into(), reason: reason.into() }
    }

    pub fn unrendered(kind: &str, name: impl Into<String>) -> Self {
        Self::new(kind, name, UNRENDERED)
    }

    pub fn is_unrendered(&self) -> bool {
        self.reason == UNRENDERED
    }
}

pub fn qualified(namespace: Option<&str>, name: &str) -> String {
    namespace.map_or(name.to_owned(), |namespace| format!("{namespace}/{name}"))
}

pub fn of<'a>(graph: &'a Graph<'a>, exemptions: &Exemptions<'_, 'a>) -> Coverage {
    let mut coverage = Coverage::default();
    for object in graph.objects.iter().filter(|object| !object.is_context) {
        coverage.exempt += usize::from(exemptions.touch(object));
        coverage.used_exemptions.extend(exemptions.matching(object).map(|(index, _)| index));
        coverage
            .unknown_ids
            .extend(exemptions.unknown_id(object).map(|warning| format!("on {object}, {}", warning.message)));
        coverage.gaps.extend(gap(object));
        coverage.used_rows[1].extend(
            graph
                .rows
                .provides
                .of(object)
                .filter_map(|row| graph.rows.provides.position_among_user_rows(row)),
        );
        for link in graph.links_from(object) {
            coverage.used_rows[0].extend(graph.rows.references.position_among_user_rows(link.row));
            for state in states(link) {
                if matches!(state, State::Outside(_)) {
                    coverage.outside += 1;
                } else {
                    coverage.followed += 1;
                }
            }
            coverage.gaps.extend(absent_settings(link));
        }
    }
    for unchecked in &graph.api_answer().unchecked {
        let object = &graph.objects[unchecked.object];
        let name = format!("{} {}", object.kind_name, qualified(object.namespace, object.name));
        coverage.gaps.push(Gap::new("CRD rule", name, &unchecked.reason));
    }
    for installed in
        graph.previous.iter().flat_map(|previous| previous.objects).filter(|object| !object.is_context)
    {
        coverage.used_exemptions.extend(exemptions.matching(installed).map(|(index, _)| index));
    }
    coverage
}

/// One for each reference that the link stands for.
fn states(link: &Link<'_>) -> Vec<State> {
    let mut states = Vec::from_iter(link.ports.iter().map(|port| port.state));
    states.extend(link.members.iter().map(|member| member.state));
    // The link from a pod to itself only carries its probes.
    if link.named().is_some() || link.selected().is_some() {
        states.push(link.state);
    }
    states
}

fn gap<'a>(object: &'a Object<'a>) -> Option<Gap> {
    if object.is_encrypted {
        Some(Gap::new(
            "encrypted object",
            qualified(object.namespace, object.name),
            "SOPS has yet to decrypt it",
        ))
    } else if object.row?.deploys {
        Some(Gap::unrendered(object.kind_name, qualified(object.namespace, object.name)))
    } else {
        None
    }
}

fn absent_settings(link: &Link<'_>) -> Option<Gap> {
    let named = link.named()?;
    if named.kind != "ConfigMap"
        || link.state != State::Outside(Outside::Absent)
        || !link.from().kind.has_pods()
    {
        return None;
    }
    Some(Gap::new("absent ConfigMap", qualified(named.namespace, named.name), "its settings are unknown"))
}
