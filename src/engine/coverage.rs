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
            .extend(exemptions.unknown_id(object).map(|own| format!("on {object}, {}", own.message)));
        coverage.gaps.extend(gap(object));
        coverage.used_rows[1].extend(
            graph.rows.provides.of(object).filter_map(|row| graph.rows.provides.place_among_own(row)),
        );
        for link in graph.links_from(object) {
            coverage.used_rows[0].extend(graph.rows.references.place_among_own(link.row));
            // The link from a pod to itself only carries its probes.
            let own = (link.named().is_some() || link.selected().is_some()).then_some(link.state);
            let parts =
                link.ports.iter().map(|port| port.state).chain(link.members.iter().map(|own| own.state));
            for state in parts.chain(own) {
                *if matches!(state, State::Outside(_)) {
                    &mut coverage.outside
                } else {
                    &mut coverage.followed
                } += 1;
            }
            coverage.gaps.extend(absent_settings(link));
        }
    }
    coverage
}

fn gap<'a>(object: &'a Object<'a>) -> Option<Gap> {
    let name = || qualified(object.namespace, object.name);
    if object.is_encrypted {
        return Some(Gap::new("encrypted object", name(), "SOPS has yet to decrypt it"));
    }
    object.row.filter(|row| row.deploys).map(|_| Gap::unrendered(object.kind_name, name()))
}

fn absent_settings(link: &Link<'_>) -> Option<Gap> {
    let named = link.named().filter(|named| named.kind == "ConfigMap")?;
    (link.state == State::Outside(Outside::Absent) && link.from().kind.has_pods()).then(|| {
        Gap::new("absent ConfigMap", qualified(named.namespace, named.name), "its settings are unknown")
    })
}
