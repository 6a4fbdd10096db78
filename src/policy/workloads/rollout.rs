//! A rolling update starts the new pod first, and that pod waits for a claim which the old one holds.

use serde_json::json;

use crate::facts::{Pod, Witness};
use crate::finding::{Change, Finding};
use crate::kube::{Field, Object};
use crate::links::Graph;

const HOSTNAME: &str = "kubernetes.io/hostname";
const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let deployments = graph.pods().iter().filter(|pod| pod.owner.kind_name == "Deployment");
    deployments.filter_map(|pod| check_deployment(graph, pod)).collect()
}

fn check_deployment<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>) -> Option<Finding> {
    let spec = pod.owner.spec();
    let replicas = if spec.get("replicas").exists() { spec.get("replicas").json().as_u64()? } else { 1 };
    if replicas == 0 || !keeps_every_old_pod(spec.get("strategy"), replicas) {
        return None;
    }
    let (claim, mode) = single_writer_claim(graph, pod)?;
    let place = if mode.str() == Some("ReadWriteOncePod") { "" } else { " on another node" };
    let message =
        format!("a rolling update hangs when the new pod starts{place}, as the old one holds {claim}");
    let finding = Finding::warning(spec.get("strategy").present().unwrap_or(pod.owner.name_field()), message)
        .because([Witness::new(mode, "this mode allows one writer")]);
    if replicas > 1 {
        return Some(
            finding.help("several replicas need a ReadWriteMany claim, or a StatefulSet with a claim each"),
        );
    }
    // A count that is left out is set by something else, and the repair only works for one pod.
    if !spec.get("replicas").exists() {
        return Some(finding.help("for a single replica, set maxSurge: 0 and maxUnavailable: 1"));
    }
    // Helm 4 cannot change an installed Deployment to `Recreate`.
    let edits = spec.merge(json!({"strategy": {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}}));
    let change = Change::new("an update now stops the old pod first", edits);
    Some(finding.proposing(change.offer("the application is then down during each update")))
}

/// Whether `maxUnavailable` comes to no pod. A percentage is rounded down, and is 25 by default.
fn keeps_every_old_pod(strategy: Field<'_>, replicas: u64) -> bool {
    if strategy.get("type").str().is_some_and(|kind| kind != "RollingUpdate") {
        return false;
    }
    let rolling = strategy.get("rollingUpdate");
    if rolling.get("maxSurge").text().is_some_and(|surge| surge == "0" || surge == "0%") {
        return false;
    }
    let unavailable = rolling.get("maxUnavailable").text().unwrap_or("25%".into());
    match unavailable.strip_suffix('%') {
        Some(percent) => percent.parse::<u64>().is_ok_and(|percent| percent.saturating_mul(replicas) < 100),
        None => unavailable == "0",
    }
}

/// A claim that the new pod may have to wait for, and its access mode.
fn single_writer_claim<'a>(graph: &'a Graph<'a>, pod: &'a Pod<'a>) -> Option<(&'a Object<'a>, Field<'a>)> {
    for link in graph.links_from(pod.owner) {
        let Some(claim) = link.target().map(|target| target.object()) else { continue };
        let modes = claim.spec().get("accessModes");
        if claim.kind_name != "PersistentVolumeClaim" || modes.strings().any(|mode| mode.ends_with("Many")) {
            continue;
        }
        let Some(mode) = modes.items().next() else { continue };
        if mode.str() == Some("ReadWriteOncePod") || !stays_on_its_node(graph, pod, claim) {
            return Some((claim, mode));
        }
    }
    None
}

fn stays_on_its_node<'a>(graph: &'a Graph<'a>, pod: &Pod<'a>, claim: &'a Object<'a>) -> bool {
    if pod.spec.get("nodeName").exists() || pod.spec.at(&["nodeSelector", HOSTNAME]).exists() {
        return true;
    }
    let affinity = pod.spec.get("affinity");
    let mut companions = affinity.at(&["podAffinity", REQUIRED]).items();
    if companions.any(|term| term.get("topologyKey").str() == Some(HOSTNAME)) {
        return true;
    }
    for term in affinity.at(&["nodeAffinity", REQUIRED, "nodeSelectorTerms"]).items() {
        if term
            .get("matchExpressions")
            .items()
            .any(|expression| expression.get("key").str() == Some(HOSTNAME))
        {
            return true;
        }
    }
    needs_no_attaching(graph, claim)
}

/// A local volume draws its pods to its node, and any node can mount NFS.
fn needs_no_attaching<'a>(graph: &'a Graph<'a>, claim: &'a Object<'a>) -> bool {
    let class = claim.spec().get("storageClassName").str().unwrap_or_default();
    if ["local", "hostpath", "nfs"].iter().any(|word| class.contains(word)) {
        return true;
    }
    let volume_name = claim.spec().get("volumeName").str().unwrap_or(claim.name);
    let mut volumes = graph.named(volume_name).iter().filter(|object| object.kind_name == "PersistentVolume");
    volumes.any(|volume| ["hostPath", "local", "nfs"].iter().any(|key| volume.spec().get(key).exists()))
}
