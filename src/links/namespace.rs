//! Infers the release's namespace, where the render leaves no doubt.

use std::collections::{BTreeSet, HashSet};

use super::extract;
use super::reference::Syntax;
use super::rows::Rows;
use crate::facts::names::is_placeholder;
use crate::kube::{Index, Kind, Namespace};

/// One source alone may be the very fault.
const FEWEST_SOURCES: usize = 2;

/// The references that spell out the namespace of an object which has none.
#[derive(Default)]
struct Evidence<'a> {
    /// Each namespace, with the kind of reference that states it.
    statements: BTreeSet<(&'a str, &'a str)>,
    /// The releases of the objects that those references name.
    releases: HashSet<&'a str>,
}

impl<'a> Evidence<'a> {
    fn add(&mut self, index: &Index<'a>, source: &'a str, kind: &str, namespace: &'a str, name: &'a str) {
        let mut there = index.at(Some(namespace), name);
        if there.any(|object| object.kind_name == kind && object.namespace.is_some()) {
            return;
        }
        for object in index.named(name) {
            if object.kind_name == kind && object.namespace.is_none() && !object.is_context {
                self.statements.insert((namespace, source));
                self.releases.extend(object.release());
                return;
            }
        }
    }

    fn add_references(&mut self, index: &Index<'a>, rows: &'a Rows) {
        for object in index.objects.iter().filter(|object| !object.is_context) {
            for row in rows.references.of(object) {
                if !row.can_state_namespace() || row.syntax() == Syntax::Addresses {
                    continue;
                }
                for at in row.places(object) {
                    if let Some(named) = extract::named(index, rows, row, at)
                        && let Some(namespace) = named.stated_namespace
                    {
                        self.add(index, &row.policy, named.kind, namespace, named.name);
                    }
                }
            }
        }
    }

    fn add_certificates(&mut self, index: &Index<'a>) {
        for certificate in index.all(Kind::Certificate) {
            for host in certificate.spec().get("dnsNames").strings() {
                if let Some((Some(namespace), name)) = extract::service_host(host) {
                    self.add(index, "a Certificate's names", "Service", namespace, name);
                }
            }
        }
    }

    /// Another release's workloads can speak for `proposed`, but not against it.
    fn add_workloads(&mut self, index: &Index<'a>, proposed: &str) {
        for workload in index.all(Kind::Workload) {
            let Some(namespace) = workload.namespace else { continue };
            if namespace == proposed
                || workload.release().is_some_and(|release| self.releases.contains(release))
            {
                self.statements.insert((namespace, "a workload"));
            }
        }
    }
}

/// The namespace that several kinds of reference state, if none states another.
pub fn infer<'a>(index: &Index<'a>, rows: &'a Rows) -> Namespace<'a> {
    let mut evidence = Evidence::default();
    evidence.add_references(index, rows);
    evidence.add_certificates(index);
    let &(proposed, _) = evidence.statements.first()?;
    evidence.add_workloads(index, proposed);

    let all_agree = evidence.statements.iter().all(|(namespace, _)| *namespace == proposed);
    if !all_agree || evidence.statements.len() < FEWEST_SOURCES || is_placeholder(proposed) {
        return None;
    }
    Some(proposed)
}
