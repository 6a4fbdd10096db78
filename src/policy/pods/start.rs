//! A workload is accepted, but its pods cannot be created or started.

use crate::api::quantity;
use crate::api::syntax::LONGEST_LABEL;
use crate::facts::{Pod, Witness};
use crate::finding::{Change, Finding, Severity};
use crate::kube::Field;
use crate::links::Graph;

/// A dash and a hash of ten characters follow the name in the label `controller-revision-hash`.
const LONGEST_STATEFUL_SET_NAME: usize = LONGEST_LABEL - 11;
/// A hash is now and then shorter by this much.
const LUCK: usize = 3;
const MEBIBYTE: f64 = 1024.0 * 1024.0;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pod in graph.pods().iter().filter(|pod| !pod.generated) {
        findings.extend(name_too_long(pod));
        for container in pod.all_containers() {
            findings.extend(runs_as_root(pod, container));
            findings.extend(tiny_memory(container, "limits", Severity::Error));
            findings.extend(tiny_memory(container, "requests", Severity::Warning));
        }
    }
    findings
}

fn name_too_long(pod: &Pod<'_>) -> Option<Finding> {
    let (owner, length) = (pod.owner, pod.owner.name.len());
    if owner.kind_name != "StatefulSet" || length <= LONGEST_STATEFUL_SET_NAME {
        return None;
    }
    if owner.awaits_a_value_in(owner.name) {
        return None;
    }
    let severity =
        if length > LONGEST_STATEFUL_SET_NAME + LUCK { Severity::Error } else { Severity::Warning };
    let message = format!(
        "the name has {length} characters, so its pods are refused: their label controller-revision-hash adds up to 11, \
         and may have {LONGEST_LABEL}"
    );
    let help = format!("shorten it to {LONGEST_STATEFUL_SET_NAME}, as with the chart's fullnameOverride");
    Some(Finding::new(severity, owner.name_field(), message).help(help))
}

/// The container's own setting, or else the pod's.
fn security_setting<'a>(pod: &Pod<'a>, container: Field<'a>, key: &str) -> Field<'a> {
    container.at(&["securityContext", key]).present().unwrap_or(pod.spec.at(&["securityContext", key]))
}

fn runs_as_root<'a>(pod: &Pod<'a>, container: Field<'a>) -> Option<Finding> {
    let user = security_setting(pod, container, "runAsUser");
    let non_root = security_setting(pod, container, "runAsNonRoot");
    if user.json().as_u64() != Some(0) || !non_root.is_true() {
        return None;
    }
    let name = container.get("name").json();
    let message =
        format!("container {name} runs as user 0 under runAsNonRoot, so the kubelet does not start it");
    let finding = Finding::error(user, message).because([Witness::new(non_root, "this forbids root")]);
    Some(finding.help("give it another user, or `runAsNonRoot: false` of its own if it must be root"))
}

fn tiny_memory(container: Field<'_>, section: &str, severity: Severity) -> Option<Finding> {
    let memory = container.at(&["resources", section, "memory"]);
    let bytes = quantity::of(memory.json())?;
    if bytes <= 0.0 || bytes >= MEBIBYTE {
        return None;
    }
    let written = memory.text()?;
    let (number, unit) = quantity::split(&written);
    let meaning = match unit {
        "m" => "thousandths of a byte",
        "" => "bytes",
        // Someone who writes 100Ki has chosen it, for a request. No container starts in it.
        _ if severity == Severity::Warning => return None,
        _ => return Some(Finding::error(memory, format!("no container can start in {written} of memory"))),
    };
    // A request of one byte is a way to ask for none.
    if severity == Severity::Warning && unit.is_empty() && bytes <= 1.0 {
        return None;
    }
    let outcome = if severity == Severity::Error { "no container can start" } else { "nothing is reserved" };
    let finding =
        Finding::new(severity, memory, format!("{written} of memory is {number} {meaning}, so {outcome}"));
    let change = Change::replacing("memory", memory, format!("{number}Mi"));
    Some(finding.proposing(change.offer("another unit may have been meant")))
}
