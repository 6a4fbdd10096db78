//! Where the certificate in a mounted Secret comes from, and which names it has.

use crate::facts::x509::Bundle;
use crate::facts::{Datum, Mount, Pod, Service, is_loopback};
use crate::kube::{Field, Object};
use crate::links::Graph;

/// The annotations by which a Service asks OpenShift for a Secret with its certificate.
const OPENSHIFT_SERVING_CERT: [&str; 2] = [
    "service.beta.openshift.io/serving-cert-secret-name",
    "service.alpha.openshift.io/serving-cert-secret-name",
];

/// Where a mounted Secret's certificate comes from.
#[derive(Clone)]
pub enum Material<'a> {
    Certificate(&'a Object<'a>),
    Pem {
        at: Field<'a>,
        chain: Bundle,
    },
    /// OpenShift issues it for this Service.
    OpenShift(&'a Service<'a>),
    /// Made at run time, or by another release.
    Unseen,
}

impl<'a> Material<'a> {
    pub fn of(graph: &'a Graph<'a>, pod: &Pod<'a>, mount: &Mount<'a>) -> Material<'a> {
        let secret = mount.source_name();
        if let Some(certificate) = graph.writer(graph.namespace(pod.owner), secret) {
            return Material::Certificate(certificate);
        }
        for service in graph.services_of(pod) {
            if OPENSHIFT_SERVING_CERT.iter().any(|key| service.object.annotation(key).str() == Some(secret)) {
                return Material::OpenShift(service);
            }
        }
        mount.object(graph.sources()).and_then(Self::of_pem).unwrap_or(Material::Unseen)
    }

    /// The certificate in a Secret of the render, if the Secret holds its key too.
    pub fn of_pem(secret: &'a Object<'a>) -> Option<Material<'a>> {
        let datum = Datum::find(secret, "tls.crt").or_else(|| only_certificate(secret))?;
        if !Datum::all(secret).any(|datum| datum.key.to_ascii_lowercase().contains("key")) {
            return None;
        }
        Some(Material::Pem { at: datum.at, chain: Bundle::from_pem(datum.text()?.as_bytes())? })
    }

    /// The `ca.crt` of a Secret, if it verifies `chain`.
    pub fn ca_of(secret: &'a Object<'a>, chain: &Bundle) -> Option<String> {
        let pem = Datum::find(secret, "ca.crt")?.text()?;
        let roots = Bundle::from_pem(pem.as_bytes())?;
        if chain.is_trusted_by(&roots)? { Some(pem.into_owned()) } else { None }
    }

    /// Whether it lists IP addresses that a pod on a node's network may have.
    pub fn has_addresses(&self) -> bool {
        let Self::Certificate(certificate) = self else { return false };
        certificate.spec().get("ipAddresses").strings().any(|address| !is_loopback(address))
    }

    /// Its DNS names, and where they stand. `None` if the render does not show them.
    pub fn names(&self, graph: &Graph<'a>) -> Option<(Vec<String>, Field<'a>)> {
        match self {
            Self::Certificate(certificate) => {
                let names = certificate.spec().get("dnsNames");
                Some((names.strings().map(str::to_owned).collect(), names))
            }
            Self::Pem { at, chain } => Some((chain.dns_names(), *at)),
            Self::OpenShift(service) => {
                let host = graph.host(service.object)?;
                let mut names = vec![host.clone(), host + ".cluster.local"];
                if service.is_headless() {
                    names.extend([format!("*.{}", names[0]), format!("*.{}", names[1])]);
                }
                Some((names, service.object.annotation(OPENSHIFT_SERVING_CERT[0])))
            }
            Self::Unseen => None,
        }
    }
}

/// The one entry of a Secret that is named like a certificate, unless there are several.
fn only_certificate<'a>(secret: &'a Object<'a>) -> Option<Datum<'a>> {
    let mut certificates = Datum::all(secret).filter(|datum| is_named_like_a_certificate(datum.key));
    let first = certificates.next()?;
    if certificates.next().is_none() { Some(first) } else { None }
}

/// Neither a private key nor a CA counts.
fn is_named_like_a_certificate(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    if key.contains("key") || key.starts_with("ca") {
        return false;
    }
    key.contains("crt") || key.contains("cert") || key.ends_with(".pem")
}
