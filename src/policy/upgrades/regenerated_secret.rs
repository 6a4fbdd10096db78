//! A password or CA has changed, and what uses it will not follow. No finding holds a value.

use serde_json::json;

use crate::facts::names::names_a_credential;
use crate::facts::{Datum, Pod, Witness};
use crate::finding::{Change, Finding, Proposal};
use crate::kube::{Kind, Object, sha256};
use crate::links::{Call, Graph, Link};
use crate::yaml::Data;

const KEEP_IT: &str =
    "set the chart's value, or its existing Secret, so that each render has the installed one";
const RESTART: &str =
    "keep the installed value, or put a checksum of the Secret in the pods' annotations so that they restart";

pub const ID: &str = "regenerated-secret";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for secret in graph.all(Kind::Secret).iter().filter(|secret| !secret.is_context && !secret.is_encrypted) {
        let Some(installed) = graph.installed_self(secret) else { continue };
        for datum in Datum::all(secret) {
            let Some(was) = Datum::find(installed, datum.key) else { continue };
            let has_changed =
                was.text().zip(datum.text()).is_some_and(|(was, is)| was != is && !was.is_empty());
            if !has_changed || datum.at.str().is_some_and(|text| secret.awaits_a_value_in(text)) {
                continue;
            }
            let mut users = graph.links_to(secret).filter(|link| uses_key(link, datum.key));
            if let Some(finding) = users.find_map(|link| left_behind(graph, link, datum)) {
                findings
                    .push(finding.because([Witness::new(was.at, "the earlier render has another value")]));
            }
        }
    }
    findings
}

fn uses_key(link: &Link<'_>, key: &str) -> bool {
    link.members.is_empty() || link.members.iter().any(|member| member.wanted == key)
}

fn left_behind<'a>(graph: &'a Graph<'a>, link: &Link<'a>, datum: Datum<'a>) -> Option<Finding> {
    let pod = graph.pod_of(link.from()).filter(|pod| !pod.runs_to_completion())?;
    let (key, user) = (datum.key, pod.owner);
    let stays_up = !restarts(graph.installed_self(user)?, user);
    let finding = if key == "tls.crt" && stays_up && serves_a_webhook_with_a_new_ca(graph, pod) {
        let message = format!(
            "the webhook gets a new CA and certificate, but {user} is not restarted, and may go on serving the old one"
        );
        Finding::warning(datum.at, message).help(RESTART).proposing(restart(user, datum)?)
    } else if is_a_password(key) && has_storage(pod) {
        let message = format!(
            "\"{key}\" has changed, but {user} may keep the first one in its volume, and then refuses logins"
        );
        Finding::warning(datum.at, message).help(KEEP_IT)
    } else if names_a_credential(key) && is_read_at_start(link) && stays_up {
        let message =
            format!("\"{key}\" has changed, but {user} is not restarted, and its pods keep the old one");
        Finding::warning(datum.at, message).help(RESTART)
    } else {
        return None;
    };
    Some(finding.because([Witness::new(link.named()?.field, "this uses it")]))
}

/// Only for a certificate, which is public. A password's checksum would let any reader of pods guess it.
fn restart<'a>(workload: &'a Object<'a>, certificate: Datum<'a>) -> Option<Proposal> {
    let checksum = &sha256(&certificate.text()?)[..16];
    let annotation =
        json!({"metadata": {"annotations": {"checksum/certificate": format!("sha256-{checksum}")}}});
    let edits = workload.pod_template()?.merge(annotation);
    Some(Change::new("the pods carry a checksum of the certificate", edits).offer("the pods are restarted"))
}

fn serves_a_webhook_with_a_new_ca<'a>(graph: &'a Graph<'a>, pod: &Pod<'a>) -> bool {
    for service in graph.services_of(pod) {
        if graph.calls_to(service).any(|call| trusts_a_new_ca(graph, call)) {
            return true;
        }
    }
    false
}

fn is_a_password(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    names_a_credential(&key) && (key.contains("pass") || key.contains("pwd"))
}

fn has_storage(pod: &Pod<'_>) -> bool {
    pod.owner.spec().get("volumeClaimTemplates").items().next().is_some()
        || pod.volumes().any(|volume| volume.get("persistentVolumeClaim").exists())
}

/// As a variable is. The kubelet updates a mounted file.
fn is_read_at_start(link: &Link<'_>) -> bool {
    link.container_name().is_some()
}

/// By a change to its template, or by a controller that watches its Secrets.
fn restarts<'a>(installed: &'a Object<'a>, workload: &'a Object<'a>) -> bool {
    let mut annotations = workload.root().at(&["metadata", "annotations"]).entries();
    if annotations.any(|(key, _)| key.contains("reloader")) {
        return true;
    }
    let (Some(was), Some(is)) = (installed.pod_template(), workload.pod_template()) else { return true };
    if installed.is_from_a_dump() {
        // The cluster has filled the template in, so only what the render states can be compared.
        return !is_part_of(is.json(), was.json());
    }
    was.json() != is.json()
}

fn is_part_of(part: &Data, whole: &Data) -> bool {
    if part.is_object() {
        part.pairs().iter().all(|(key, value)| is_part_of(value, &whole[key.as_str()]))
    } else if part.is_array() {
        part.items().len() == whole.items().len()
            && part.items().iter().zip(whole.items()).all(|(part, whole)| is_part_of(part, whole))
    } else {
        part.is_null() || part == whole
    }
}

fn trusts_a_new_ca<'a>(graph: &'a Graph<'a>, call: Call<'a>) -> bool {
    let (Some(previous), Some(installed)) = (graph.previous, graph.installed_self(call.caller)) else {
        return false;
    };
    call.ca_bundle().exists()
        && previous.calls_from(installed).iter().all(|was| was.ca_bundle().json() != call.ca_bundle().json())
}
