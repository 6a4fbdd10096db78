//! Each replica of a webhook server mints a CA of its own, and only one of them is trusted.

use serde_json::json;

use crate::facts::product::{Product, ReplicaCa, SharedSecret, parse_version, split_image};
use crate::facts::settings::Scope;
use crate::facts::{Container, Mount, Pod, Witness};
use crate::finding::{Change, Finding, NEEDS_NAMESPACE, Proof, Proposal, Severity};
use crate::infer::Strength;
use crate::kube::{Kind, Object};
use crate::links::Graph;

const VOLUME: &str = "shared-webhook-ca";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (pod, container) in graph.containers() {
        if !pod.generated
            && replicas(pod.owner) > 1
            && let Some((product, row)) = product_that_mints_a_ca(graph, pod, container)
        {
            findings.extend(check_server(graph, pod, container, product, row));
        }
    }
    findings
}

fn product_that_mints_a_ca<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    container: &Container<'a>,
) -> Option<(&'a Product, &'a ReplicaCa)> {
    let settings = graph.settings(pod, container.field);
    for product in graph.context.products.iter() {
        let Some(row) = product.replica_ca.as_deref() else { continue };
        let scope = Scope::new(&settings, product);
        if product.when.iter().chain(&row.when).all(|when| scope.holds(when)) {
            return Some((product, row));
        }
    }
    None
}

fn replicas<'a>(workload: &'a Object<'a>) -> u64 {
    workload.spec().get("replicas").json().as_u64().unwrap_or(1)
}

fn check_server<'a>(
    graph: &'a Graph<'a>,
    pod: &'a Pod<'a>,
    container: &Container<'a>,
    product: &'a Product,
    row: &'a ReplicaCa,
) -> Option<Finding> {
    let assumed = graph.context.assumptions.get(&product.name).cloned().flatten();
    let version = assumed.or_else(|| parse_version(split_image(container.image()).1?));
    let is_affected = match &row.versions {
        Some(range) => version.map(|version| range.matches(&version)),
        None => Some(true),
    };
    let is_shared_already = row.shared.as_ref().is_some_and(|shared| is_provided(graph, pod, &shared.secret));
    if is_affected == Some(false) || is_shared_already {
        return None;
    }
    let mut witnesses = vec![
        Witness::new(
            container.field.get("image"),
            format!("each pod of {} makes a CA when it starts", product.name),
        )
        .by_row(&product.name),
    ];
    if let Some(resource) = &row.may_create {
        witnesses.push(Witness::new(
            graph.permission(pod, "create", resource)?,
            "this permission switches its webhook on",
        ));
    }
    let at = pod.owner.spec().get("replicas");
    let message = format!(
        "each of the {} replicas generates a CA of its own, so webhook calls fail whenever they reach an untrusted one",
        at.json()
    );
    let finding = Finding::error(at, message).because(witnesses);
    if is_affected.is_none() {
        let help =
            format!("the image's tag shows no version; state it with --assume {}=VERSION", product.name);
        return Some(Finding { severity: Severity::Warning, ..finding }.help(help));
    }
    let mut advice = Vec::new();
    if let Some(shared) = &row.shared {
        if graph.installed().has("cert-manager") {
            return Some(finding.or_help(share(graph, pod, container, shared)));
        }
        advice.push("If cert-manager is installed, pass --assume cert-manager, and all replicas get one CA.");
    }
    advice.extend(row.advice.as_deref());
    let risk = "there is no standby, and calls still fail briefly after a restart";
    let finding = finding.proposing(Change::replacing("replicas", at, 1).offer(risk));
    Some(if advice.is_empty() { finding } else { finding.help(advice.join(" ")) })
}

fn is_provided<'a>(graph: &'a Graph<'a>, pod: &Pod<'a>, secret: &'a str) -> bool {
    let namespace = graph.namespace(pod.owner);
    graph.find(Kind::Secret, namespace, secret).or(graph.writer(namespace, secret)).is_some()
        || Mount::secrets(pod).any(|mount| mount.source_name() == secret)
}

/// The pods read the Secret through the API. The mount only restarts them, and holds them back
/// until it exists; it must not cover the folder that they write their certificate to.
fn share<'a>(
    graph: &Graph<'a>,
    pod: &Pod<'a>,
    container: &Container<'a>,
    shared: &SharedSecret,
) -> Result<Proposal, String> {
    let namespace = graph.namespace(pod.owner).ok_or(NEEDS_NAMESPACE)?;
    let name = format!("{}-webhook-ca", pod.owner.name);
    let mut namesakes = graph.named(&name).iter().filter(|other| graph.are_neighbours(other, pod.owner));
    if namesakes.any(|other| matches!(other.kind, Kind::Issuer | Kind::Certificate))
        || pod.spec.get("volumes").items().any(|volume| volume.get("name").str() == Some(VOLUME))
    {
        return Err(format!(
            "create the Secret \"{}\" yourself: the names that the repair would use are taken",
            shared.secret
        ));
    }
    let certificate = json!({
        "secretName": shared.secret,
        // cert-manager warns of a self-signed certificate with an empty subject.
        "commonName": shared.service,
        // Pods never read it again, so a renewal would split them once more.
        "duration": "87600h",
        "dnsNames": [format!("{}.{namespace}.svc", shared.service)],
        "issuerRef": {"kind": "Issuer", "name": name},
    });
    let mut edits =
        pod.spec.append("volumes", vec![json!({"name": VOLUME, "secret": {"secretName": shared.secret}})]);
    edits.extend(container.field.append(
        "volumeMounts",
        vec![json!({"name": VOLUME, "mountPath": format!("/etc/{VOLUME}"), "readOnly": true})],
    ));
    let change = Change::new(
        format!(
            "all replicas now share the CA in the Secret \"{}\", which cert-manager writes",
            shared.secret
        ),
        edits,
    );
    let metadata = json!({"name": name, "namespace": namespace});
    let additions = vec![
        json!({"apiVersion": "cert-manager.io/v1", "kind": "Issuer", "metadata": metadata, "spec": {"selfSigned": {}}}),
        json!({"apiVersion": "cert-manager.io/v1", "kind": "Certificate", "metadata": metadata, "spec": certificate}),
    ];
    Ok(change
        .adding(additions)
        .noting("The certificate lasts ten years; restart the pods when it is renewed.")
        .propose(Proof::Contradiction, Strength::Chain))
}
