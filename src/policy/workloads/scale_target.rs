//! An autoscaler finds its workload, but under the wrong API group, or competes with its `replicas`.

use crate::facts::Witness;
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::{Kind, Object, split_api_version};
use crate::links::{Graph, Link, ReplicaRange};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for link in graph.links() {
        if let (Some(row), Some(target)) = (&link.row.scales, link.target())
            && target.object().kind == Kind::Workload
        {
            findings.extend(wrong_group(link, row, target.object()));
            findings.extend(competes(link, row, target.object()));
        }
    }
    findings
}

fn wrong_group<'a>(link: &Link<'a>, row: &ReplicaRange, target: &'a Object<'a>) -> Option<Finding> {
    let path = link.row.to.kind.as_ref()?.api_version.as_ref()?;
    let written = path.get(link.at);
    let api_version = written.str().or(row.default_api_version.as_deref()).unwrap_or_default();
    if split_api_version(api_version).0 == target.group() || link.from().awaits_a_value_in(api_version) {
        return None;
    }
    // Clusters that served `extensions` served the same workloads there.
    if target.group() == "extensions" {
        return None;
    }
    let message = format!("the {} looks for {target} in the wrong API group", link.from().kind_name);
    let finding = Finding::error(written, message)
        .based_on(Strength::Misplaced)
        .because([Witness::new(target.root().get("apiVersion"), "this is its API version")]);
    let change = if written.exists() {
        Change::replacing("the apiVersion", written, target.api_version)
    } else {
        Change::new(
            format!("the apiVersion is now \"{}\"", target.api_version),
            path.set(link.at, target.api_version.into()),
        )
    };
    Some(finding.proposing(change.propose(Proof::NoSuchTarget, Strength::Misplaced)))
}

fn competes<'a>(link: &Link<'a>, row: &ReplicaRange, target: &'a Object<'a>) -> Option<Finding> {
    let replicas = target.spec().get("replicas").present()?;
    let count = replicas.json().as_u64();
    // Zero switches an autoscaler off, and in a dump the autoscaler itself has written the count.
    if count == Some(0) || target.is_from_a_dump() {
        return None;
    }
    let (min, max) = (
        row.min.get(link.at).json().as_u64().unwrap_or(row.default_min),
        row.max.get(link.at).json().as_u64(),
    );
    // An autoscaler with no room to move wants the same count.
    if count == Some(min) && count == max {
        return None;
    }
    let message = format!("each upgrade sets replicas back, although {} scales this workload", link.from());
    let change = Change::new(format!("replicas is left to {}", link.from()), replicas.remove());
    let finding = Finding::warning(replicas, message).because([Witness::new(link.at, "this scales it")]);
    Some(finding.proposing(change.offer("the first upgrade without it scales down to one pod for a moment")))
}
