//! cert-manager's CA injection is missing, not allowed, or from a CA that does not sign what is
//! served. An annotation that names no object is a dangling link.

use serde_json::{Value, json};

use super::trust::{self, OTHER_INJECTORS};
use crate::facts::names::covers;
use crate::facts::{Datum, Witness};
use crate::finding::{Change, Finding, NEEDS_NAMESPACE, Proof, Proposal};
use crate::infer::object::has_own_bundle;
use crate::infer::{Served, Strength};
use crate::kube::{Field, Kind, Object};
use crate::links::{Authority, Call, Graph, INJECT_FROM, INJECT_FROM_SECRET};

const RETIRED_INJECT_FROM: &str = "certmanager.k8s.io/inject-ca-from";
const ALLOW_DIRECT: &str = "cert-manager.io/allow-direct-injection";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let calls: Vec<Call<'a>> = graph.calls().collect();
    let by_caller = calls.chunk_by(|one, other| one.caller == other.caller);
    by_caller.filter_map(|calls| Injection { graph, caller: calls[0].caller, calls }.check()).collect()
}

/// `metadata` is a Secret's, or a Certificate's `secretTemplate`.
fn allows_direct_injection(metadata: Field<'_>) -> bool {
    metadata.at(&["annotations", ALLOW_DIRECT]).str() == Some("true")
}

/// An object into which a CA may be injected, with its webhooks.
struct Injection<'c, 'a> {
    graph: &'a Graph<'a>,
    caller: &'a Object<'a>,
    calls: &'c [Call<'a>],
}

impl<'a> Injection<'_, 'a> {
    /// The injector obeys the first annotation that is present, in this order.
    fn check(&self) -> Option<Finding> {
        let (from_secret, from) =
            (self.caller.annotation(INJECT_FROM_SECRET), self.caller.annotation(INJECT_FROM));
        if from_secret.exists() {
            self.not_allowed(from_secret)
        } else if from.str().is_some() {
            self.wrong_authority(from, self.graph.injected(self.caller)?)
        } else {
            self.missing().or_else(|| trust::absent(self.graph, self.calls))
        }
    }

    /// Sets `inject-ca-from`, and changes the `other` annotations with it.
    fn aim_at(&self, certificate: &'a Object<'a>, mut other: Value) -> Result<Proposal, String> {
        let target =
            format!("{}/{}", self.graph.namespace(certificate).ok_or(NEEDS_NAMESPACE)?, certificate.name);
        other[INJECT_FROM] = target.as_str().into();
        let edits = self.caller.root().merge(json!({"metadata": {"annotations": other}}));
        Ok(Change::new(format!("the CA is now injected from the Certificate {target}"), edits)
            .propose(Proof::Contradiction, Strength::Chain))
    }

    fn wrong_authority(&self, annotation: Field<'a>, named: &'a Object<'a>) -> Option<Finding> {
        let served = Served::to_all(self.graph, self.calls)?;
        let serving = served.certificate()?;
        if served.strength != Strength::Chain || self.graph.have_one_authority(serving, named) != Some(false)
        {
            return None;
        }
        let message = format!(
            "the CA of {named} is injected, but it does not sign {serving}, which the webhook serves"
        );
        let finding = Finding::error(annotation, message).based_on(Strength::Chain).because([served.witness]);
        // If the named one is for this Service and the served one is not, it is the mount that is in doubt.
        for host in self.calls.iter().filter_map(|call| call.host(self.graph)) {
            if !covers(serving.spec().get("dnsNames").strings(), &host) {
                return Some(finding.help(format!("mount the Secret of {named} instead")));
            }
        }
        Some(finding.or_help(self.aim_at(serving, json!({}))))
    }

    fn missing(&self) -> Option<Finding> {
        let has_other =
            OTHER_INJECTORS.iter().any(|key| self.caller.annotation(key).text().as_deref() == Some("true"));
        if has_other || has_own_bundle(self.calls) {
            return None;
        }
        let retired = self.caller.annotation(RETIRED_INJECT_FROM);
        let served = Served::to_all(self.graph, self.calls);
        let (meant, strength) = if let Some(named) = self.named_by(retired) {
            (named, Strength::Misplaced)
        } else {
            let serving = served.as_ref()?.certificate()?;
            if self.graph.authority(serving) == Authority::Public {
                return None;
            }
            (serving, Strength::Chain)
        };
        let finding = if retired.exists() {
            Finding::error(
                retired,
                "cert-manager has not read certmanager.k8s.io annotations since 0.11, so no CA is injected",
            )
        } else {
            let message =
                format!("the webhook serves {meant}, but nothing injects its CA and there is no caBundle");
            Finding::error(self.caller.name_field(), message)
        };
        let finding = finding.based_on(strength).because(served.map(|served| served.witness));
        Some(finding.or_help(self.aim_at(meant, json!({RETIRED_INJECT_FROM: null}))))
    }

    fn named_by(&self, annotation: Field<'a>) -> Option<&'a Object<'a>> {
        let (namespace, name) = annotation.str()?.split_once('/')?;
        self.graph.find(Kind::Certificate, Some(namespace), name)
    }

    fn not_allowed(&self, annotation: Field<'a>) -> Option<Finding> {
        let mut links = self.graph.links_from(self.caller).iter();
        let link = links.find(|link| link.named().is_some_and(|named| named.field == annotation))?;
        let (source, name) = (link.targets.first()?.object(), link.named()?.name);
        if source.kind == Kind::Secret && allows_direct_injection(source.root().get("metadata")) {
            return None;
        }
        let message =
            format!("the Secret \"{name}\" lacks the annotation {ALLOW_DIRECT}, so no CA is injected");
        let finding = Finding::error(annotation, message);
        if let Some(writer) = self.graph.writer(self.graph.namespace(source), name) {
            let template = writer.spec().get("secretTemplate");
            if allows_direct_injection(template) {
                return None;
            }
            let finding =
                finding.because([Witness::new(template, "this Certificate writes the Secret without it")]);
            return Some(finding.or_help(self.aim_at(writer, json!({INJECT_FROM_SECRET: null}))));
        }
        // An empty Secret is filled, and perhaps annotated, by its controller.
        Datum::find(source, "ca.crt")?.at.str()?;
        let edits = source.root().merge(json!({"metadata": {"annotations": {ALLOW_DIRECT: "true"}}}));
        let change = Change::new("cert-manager may now inject this Secret's ca.crt", edits);
        Some(
            finding
                .because([Witness::new(source.name_field(), "this is the Secret")])
                .proposing(change.propose(Proof::Contradiction, Strength::Chain)),
        )
    }
}
