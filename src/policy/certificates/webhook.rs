//! A caBundle does not verify the serving certificate, the certificate lacks the Service's name,
//! or the bundle is a placeholder.

use base64::Engine;

use super::trust::{self, gets_its_bundle_later, is_injected};
use crate::facts::Witness;
use crate::facts::names::covers;
use crate::facts::x509::Bundle;
use crate::finding::{Change, Finding, Proof};
use crate::infer::{Material, Served, Strength};
use crate::kube::Field;
use crate::links::{Call, Graph};

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let verified = graph.calls().filter(|call| !call.skips_verification());
    verified.flat_map(|call| check_call(graph, &call)).collect()
}

fn check_call<'a>(graph: &'a Graph<'a>, call: &Call<'a>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(signed_for_another(graph, call));
    let trusted = call.trusted();
    let mut has_bundle = trusted.is_some();
    if let Some(served) = Served::to(graph, *call)
        && let Material::Pem { at, chain } = &served.material
    {
        let is_trusted = trusted.as_ref().and_then(|roots| chain.is_trusted_by(roots));
        let (host, names) = (call.host(graph).unwrap_or_default(), chain.dns_names());
        let is_for_service = names.iter().any(|name| name.split('.').next() == host.split('.').next());
        let is_loaded = served.strength == Strength::Chain;
        // With nothing to tie it to this call, it may be a stand-in that a controller replaces.
        let is_tied = is_trusted == Some(true) || is_for_service || is_loaded && is_injected(call);
        if is_tied && !covers(&names, &host) {
            findings.push(lacks_name(call, *at, &host));
        }
        let is_unusable = trusted.is_none() && covers(&names, &host) && !gets_its_bundle_later(graph, call);
        if (is_loaded || is_for_service) && !is_injected(call) && (is_trusted == Some(false) || is_unusable) {
            let finding = untrusted(call, *at, chain);
            has_bundle |= finding.proposal.is_some();
            if has_bundle {
                findings.push(finding);
            }
        }
    }
    if !has_bundle {
        findings.extend(trust::placeholder(graph, call));
    }
    findings
}

/// The server signs its own certificate, for another Service than the one that is called.
fn signed_for_another<'a>(graph: &'a Graph<'a>, call: &Call<'a>) -> Option<Finding> {
    let service = call.service?;
    let (pod, number) = service.backends(call.port()?).next()?;
    let signed = graph.listener(pod, number, false)?.self_signed.as_ref()?;
    let name = signed.service.as_deref().filter(|name| *name != service.object.name)?;
    let message = format!(
        "the webhook's server signs its certificate for the Service \"{name}\", and is called as {}",
        service.object
    );
    let finding = Finding::error(call.reference().get("name"), message).because([signed.witness.clone()]);
    let help = match signed.witness.product {
        Some(product) => {
            format!("give the server this Service's DNS name; `kubemend explain {product}` names the setting")
        }
        None => "give the server this Service's DNS name".to_owned(),
    };
    Some(finding.help(help))
}

fn lacks_name<'a>(call: &Call<'a>, certificate: Field<'a>, host: &str) -> Finding {
    let message =
        format!("the serving certificate is not valid for \"{host}\", the name that the API server verifies");
    Finding::error(certificate, message)
        .because([Witness::new(call.reference(), "this is the call")])
        .help("the chart must sign a certificate with that name as a DNS SAN; a common name is not enough")
}

fn untrusted<'a>(call: &Call<'a>, certificate: Field<'a>, chain: &Bundle) -> Finding {
    let message = match call.ca_bundle().str() {
        Some(_) => "the caBundle does not verify the certificate that the webhook serves",
        None => "there is no caBundle to verify the certificate that the webhook serves",
    };
    let finding = Finding::error(call.ca_bundle(), message)
        .because([Witness::new(certificate, "this is the served certificate")]);
    let Some(pem) = Material::ca_of(certificate.object, chain) else {
        return finding
            .help("the CA that signed it is not in its Secret; the chart must use one CA for both");
    };
    let edits = call.set_ca_bundle(Some(base64::prelude::BASE64_STANDARD.encode(pem)));
    finding.proposing(
        Change::new(format!("the caBundle is now the ca.crt of {}", certificate.object), edits)
            .propose(Proof::Contradiction, Strength::Chain),
    )
}
