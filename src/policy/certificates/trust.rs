//! Who writes a webhook's caBundle after the install: nobody, or someone whom a placeholder fights.

use crate::facts::{Pod, Witness};
use crate::finding::{Change, Finding, Proof};
use crate::infer::object::has_own_bundle;
use crate::infer::{Served, Strength};
use crate::kube::{Field, Kind, Object, is_filled_in_later, resource_of};
use crate::links::{Call, Graph, INJECT_FROM, INJECT_FROM_SECRET};

/// With one of these, something else than cert-manager's Certificates fills in the bundle.
pub const OTHER_INJECTORS: [&str; 3] = [
    "cert-manager.io/inject-apiserver-ca",
    "service.beta.openshift.io/inject-cabundle",
    "service.alpha.openshift.io/inject-cabundle",
];

pub fn is_injected(call: &Call<'_>) -> bool {
    let mut keys = [INJECT_FROM, INJECT_FROM_SECRET].into_iter();
    keys.any(|key| call.caller.annotation(key).str().is_some_and(|from| from.contains('/')))
}

fn may_write<'a>(graph: &'a Graph<'a>, pod: &Pod<'a>, caller: &Object<'a>) -> bool {
    let resource = format!("{}.{}", resource_of(caller.kind_name), caller.group());
    ["patch", "update"].iter().any(|verb| graph.permission(pod, verb, &resource).is_some())
}

/// By a variable, by OpenShift, or by a controller that may write to the caller.
pub fn gets_its_bundle_later<'a>(graph: &'a Graph<'a>, call: &Call<'a>) -> bool {
    if call.ca_bundle().str().is_some_and(is_filled_in_later) {
        return true;
    }
    let mut annotations = call.caller.root().at(&["metadata", "annotations"]).entries();
    if annotations.any(|(key, value)| key.contains("inject") && value.str() != Some("none")) {
        return true;
    }
    call.service.is_some_and(|service| service.pods.iter().any(|pod| may_write(graph, pod, call.caller)))
}

/// Where a Job is told the caller's name, as one that patches its bundle is.
fn patch_job<'a>(graph: &'a Graph<'a>, caller: &'a Object<'a>) -> Option<Field<'a>> {
    for mention in graph.mentions_of(caller.name) {
        let Some(job) = graph.pod_of(mention.at.object).filter(|pod| pod.runs_to_completion()) else {
            continue;
        };
        if may_write(graph, job, caller) || graph.mentions(job, "patch") {
            return Some(mention.at);
        }
    }
    None
}

/// A bundle that holds no certificate, in an object whose bundle something else writes.
pub fn placeholder<'a>(graph: &'a Graph<'a>, call: &Call<'a>) -> Option<Finding> {
    if is_filled_in_later(call.ca_bundle().str()?) {
        return None;
    }
    let change = Change::new("the placeholder caBundle is gone", call.set_ca_bundle(None));
    if call.caller.kind == Kind::Definition {
        let message = "the caBundle is a placeholder; from Kubernetes 1.31 the CRD is not served until it is replaced, \
                       and upgrades fail once it is";
        let proposal = change.propose(Proof::Contradiction, Strength::Misplaced);
        return Some(Finding::error(call.ca_bundle(), message).proposing(proposal));
    }
    let message =
        "the caBundle is a placeholder, so on each upgrade Helm 3 overwrites the real one, and Helm 4 fails";
    let finding = Finding::warning(call.ca_bundle(), message);
    let mut keys = [INJECT_FROM, INJECT_FROM_SECRET].into_iter().chain(OTHER_INJECTORS);
    if let Some(annotation) =
        keys.find_map(|key| call.caller.mark(key).filter(|value| value.str() != Some("false")))
    {
        let finding = finding.because([Witness::new(annotation, "this has the real one injected")]);
        return Some(finding.proposing(change.propose(Proof::Contradiction, Strength::Misplaced)));
    }
    let job = patch_job(graph, call.caller)?;
    let finding = finding.because([Witness::new(job, "this Job writes the real one")]);
    Some(finding.proposing(change.offer("the Job may need the field to be there")))
}

/// An admission webhook that serves a certificate of the user's, with nothing in sight that could give it a bundle.
pub fn absent<'a>(graph: &'a Graph<'a>, calls: &[Call<'a>]) -> Option<Finding> {
    let caller = calls.first()?.caller;
    if !caller.root().get("webhooks").exists() || has_own_bundle(calls) {
        return None;
    }
    let mut labels = caller.labels().entries();
    if labels.any(|(key, _)| key.contains("inject"))
        || calls.iter().any(|call| gets_its_bundle_later(graph, call))
    {
        return None;
    }
    // Helm 3 keeps a patch Job from a post-renderer, with its role.
    let is_helms = caller.chart_of_template().is_some() || caller.release().is_some();
    if graph.context.may_lack_hooks && is_helms {
        return None;
    }
    let mount = Served::to_all(graph, calls)?.mount;
    if graph.known_as(mount.source_name()).any(|known| known.kind == "Secret")
        || patch_job(graph, caller).is_some()
    {
        return None;
    }
    let resource = resource_of(caller.kind_name);
    for rule in graph.all(Kind::Role).iter().flat_map(|role| role.root().get("rules").items()) {
        let writes = rule.get("verbs").strings().any(|verb| matches!(verb, "patch" | "update" | "*"));
        if writes && rule.get("resources").strings().any(|name| name == resource || name == "*") {
            return None;
        }
    }
    let message = "the webhook has no caBundle, and nothing in the render injects or writes one";
    let finding = Finding::warning(caller.name_field(), message)
        .because([Witness::new(mount.name, "its server's certificate comes from outside the render")]);
    Some(finding.help("set caBundle to the CA of that certificate, or have cert-manager issue and inject it"))
}
