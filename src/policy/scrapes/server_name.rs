//! A verified scrape has no `serverName`, or one that the served certificate lacks.

use serde_json::{Value, json};

use super::listeners;
use crate::api::fields::Stakes;
use crate::facts::names::{self, covers};
use crate::facts::{PortPurpose, Service, Target, TargetPort, Witness};
use crate::finding::{Aim, Change, Finding, NEEDS_NAMESPACE, Proof, Proposal, TargetOrigin};
use crate::infer::{Material, Served, Strength};
use crate::kube::{Field, Kind, is_filled_in_later};
use crate::links::{Authority, Endpoint, Graph};
use crate::policy::certificates::called_names::lacks_a_called_name;

const NEEDS_CA: &str = "set `tlsConfig.ca` to the certificate's CA, which the render does not determine";
const NO_NAME: &str = "the scrape verifies the certificate against the pod's IP, as it has no serverName";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for endpoint in graph.endpoints() {
        if !endpoint.scraped.is_empty() && is_verified(graph, endpoint) {
            let scrape =
                Scrape { graph, endpoint, tls: endpoint.at.get("tlsConfig"), ports: endpoint.scraped };
            findings.extend(scrape.check());
        }
    }
    findings
}

/// Whether the scrape verifies its server by a name that we can read, or by none.
fn is_verified<'a>(graph: &'a Graph<'a>, endpoint: Endpoint<'a>) -> bool {
    let tls = endpoint.at.get("tlsConfig");
    if !endpoint.uses_tls() || tls.get("insecureSkipVerify").is_true() || endpoint.is_redirected(graph) {
        return false;
    }
    // With no tlsConfig of its own, an endpoint inherits the whole of its class's.
    if !tls.exists() && endpoint.scrape_classes(graph).any(settles_the_name) {
        return false;
    }
    !tls.get("serverName").str().is_some_and(is_filled_in_later)
}

fn settles_the_name(class: Field<'_>) -> bool {
    class.at(&["tlsConfig", "insecureSkipVerify"]).is_true()
        || class.at(&["tlsConfig", "serverName"]).str().is_some()
}

pub fn names_a_ca(tls: Field<'_>) -> bool {
    tls.get("caFile").str().is_some() || tls.get("ca").entries().any(|(_, source)| source.exists())
}

/// No public CA signs such a name.
fn is_inside_the_cluster(name: &str) -> bool {
    !name.contains('.') || name.ends_with(".svc") || name.contains(".svc.")
}

/// The scrape speaks TLS already, and the certificate shows that its pod does too.
fn proposal(change: Change, certificate: &ServerCertificate<'_>) -> Proposal {
    let aim = Aim {
        stakes: Stakes::Scrape,
        clues: Vec::new(),
        origin: TargetOrigin::Rendered,
        speaks_protocol: true,
        is_unused: false,
    };
    Proposal { aim: Some(aim), ..change.propose(Proof::Contradiction, certificate.served.strength) }
}

/// An endpoint that verifies the certificates on the ports that it reaches.
struct Scrape<'a> {
    graph: &'a Graph<'a>,
    endpoint: Endpoint<'a>,
    tls: Field<'a>,
    ports: &'a [TargetPort<'a>],
}

/// A certificate that the scrape meets, and its DNS names.
struct ServerCertificate<'a> {
    served: Served<'a>,
    names: Vec<String>,
    at: Field<'a>,
}

impl<'a> Scrape<'a> {
    fn server_name(&self) -> Field<'a> {
        self.tls.get("serverName")
    }

    /// `None` unless every port's certificate is in sight, with its final names.
    fn certificates(&self) -> Option<Vec<ServerCertificate<'a>>> {
        let mut certificates = Vec::new();
        for port in self.ports {
            let served = Served::on(self.graph, port, PortPurpose::Metrics)?;
            let (names, at) = served.material.names(self.graph)?;
            if names.iter().any(|name| at.object.awaits_a_value_in(name)) {
                return None;
            }
            certificates.push(ServerCertificate { served, names, at });
        }
        Some(certificates)
    }

    fn check(&self) -> Option<Finding> {
        if let Some(listener) = listeners::common(self.graph, self.ports, listeners::is_self_signed) {
            let message = "the scrape verifies a certificate that the server signs for itself, which no CA or name will fit";
            let finding =
                Finding::warning(self.tls, message).because([listener.self_signed.as_ref()?.witness.clone()]);
            return Some(
                finding.help("give the server a certificate, and the scrape its `ca` and `serverName`"),
            );
        }
        let Some(certificates) = self.certificates() else { return self.unseen() };
        let first = certificates.first()?;
        let message = match self.server_name().str() {
            // One name cannot fit several Services; if it fits any, it was chosen with care.
            Some(name) if certificates.iter().any(|certificate| covers(&certificate.names, name)) => {
                return self.without_ca(Some(first));
            }
            Some(name) => {
                format!("the scrape verifies the name \"{name}\", which the served certificate lacks")
            }
            None if first.served.material.has_addresses() => return None,
            None => NO_NAME.to_owned(),
        };
        // A webhook's call shows that it is the Certificate that is wrong, and that is mended first.
        if let Some(certificate) = first.served.certificate()
            && lacks_a_called_name(self.graph, certificate, self.ports)
        {
            return None;
        }
        let finding = Finding::error(self.server_name(), message)
            .based_on(first.served.strength)
            .because([
                first.served.witness.clone(),
                Witness::new(first.at, "these are the names that it is valid for"),
            ])
            .or_help(self.mend(&certificates));
        let was_chosen = self.server_name().str().is_some_and(|name| !names::is_placeholder(name));
        if was_chosen && first.served.strength >= Strength::Likeness {
            return Some(finding.doubting("the port may serve another certificate than the mounted one"));
        }
        Some(finding)
    }

    fn mend(&self, certificates: &[ServerCertificate<'a>]) -> Result<Proposal, String> {
        let name = self.covered_name(certificates).ok_or(
            "give the certificates behind this endpoint a DNS name in common, and set serverName to it",
        )?;
        let mut summary = format!("the scrape now verifies the name \"{name}\"");
        let mut tls = json!({"serverName": name});
        let ca = if self.has_ca() { None } else { self.ca_reference(&certificates[0]) };
        if let Some(ca) = &ca {
            summary.push_str(", and trusts its CA");
            tls["ca"] = ca.clone();
        }
        let mut change = Change::new(summary, self.endpoint.at.merge(json!({"tlsConfig": tls})));
        if ca.is_none() && !self.has_ca() && !self.is_public(&certificates[0]) {
            change = change.noting("The scrape also needs a `ca`, which the render does not determine.");
        }
        if ca.is_none() && !self.tls.exists() {
            change = change.risking("a new tlsConfig stops the endpoint from inheriting a scrape class's");
        }
        Ok(proposal(change, &certificates[0]))
    }

    /// The Service's own name where it can, or else the certificate's likeliest.
    fn covered_name(&self, certificates: &[ServerCertificate<'a>]) -> Option<String> {
        let target = self.ports[0].target;
        let services: Vec<&Service<'a>> = match target {
            Target::Service(service) => vec![service],
            other => other.pods().flat_map(|pod| self.graph.services_of(pod)).collect(),
        };
        let hosts = services.iter().flat_map(|service| self.graph.hosts(service.object)).map(String::from);
        let mut listed: Vec<String> =
            certificates[0].names.iter().map(|name| name.replacen('*', target.object().name, 1)).collect();
        listed.sort_by_key(|name| (name == "localhost", !name.ends_with(".svc")));
        let mut usable = hosts.chain(listed).filter(|name| !names::is_placeholder(name));
        usable.find(|name| certificates.iter().all(|certificate| covers(&certificate.names, name)))
    }

    fn has_ca(&self) -> bool {
        let mut classes = self.endpoint.scrape_classes(self.graph);
        names_a_ca(self.tls) || self.tls.exists() && classes.any(|class| names_a_ca(class.get("tlsConfig")))
    }

    fn is_public(&self, certificate: &ServerCertificate<'a>) -> bool {
        certificate
            .served
            .certificate()
            .is_some_and(|object| self.graph.authority(object) == Authority::Public)
    }

    /// What `tlsConfig.ca` should be.
    fn ca_reference(&self, certificate: &ServerCertificate<'a>) -> Option<Value> {
        let (graph, mount) = (self.graph, &certificate.served.mount);
        let secret = match &certificate.served.material {
            Material::Certificate(object) => match graph.authority(object) {
                Authority::Root(_) | Authority::Private(_) => mount.source_name(),
                Authority::Public | Authority::Unknown => return None,
            },
            Material::Pem { at, chain }
                if Material::ca_of(at.object, chain).is_some() && !at.object.awaits_hash() =>
            {
                at.object.name
            }
            _ => return None,
        };
        // A monitor can only read Secrets of its own namespace.
        if graph.namespace(self.endpoint.at.object) != graph.namespace(mount.name.object) {
            return None;
        }
        Some(json!({"secret": {"name": secret, "key": "ca.crt"}}))
    }

    /// The name is right, but nothing trusts the private CA. A class outside the render may.
    fn without_ca(&self, certificate: Option<&ServerCertificate<'a>>) -> Option<Finding> {
        const CLASS_MAY_HAVE_CA: &str = "its scrape class may supply a CA";
        if self.has_ca() {
            return None;
        }
        let finding =
            Finding::error(self.tls, "the scrape names no CA, but the served certificate has a private one")
                .because(
                    certificate
                        .map(|certificate| Witness::new(certificate.at, "this is the served certificate")),
                );
        let Some(ca) = certificate.and_then(|certificate| self.ca_reference(certificate)) else {
            if !self.server_name().str().is_some_and(is_inside_the_cluster) {
                return None;
            }
            return Some(finding.help(NEEDS_CA).doubting(CLASS_MAY_HAVE_CA));
        };
        let change =
            Change::new("the scrape now trusts the certificate's CA", self.tls.merge(json!({"ca": ca})));
        let finding = finding.proposing(proposal(change, certificate?));
        let names_a_class = self.endpoint.at.object.spec().get("scrapeClass").exists();
        if names_a_class && self.graph.all(Kind::Prometheus).is_empty() {
            return Some(finding.doubting(CLASS_MAY_HAVE_CA));
        }
        Some(finding)
    }

    /// With no certificate in sight, only the lack of a real name can be told.
    fn unseen(&self) -> Option<Finding> {
        let message = match self.server_name().str() {
            Some(name) if names::is_placeholder(name) => {
                format!("the scrape verifies the name \"{name}\", which is a placeholder")
            }
            Some(_) => return self.without_ca(None),
            None => NO_NAME.to_owned(),
        };
        let finding = Finding::warning(self.server_name(), message);
        let Some(service) = self.sole_service() else {
            return Some(
                finding.help(
                    "set serverName to a DNS name of the served certificate, which is not in the render",
                ),
            );
        };
        // The control plane's certificates do list their nodes' addresses.
        if service.pods.is_empty() && self.graph.namespace(service.object) == Some("kube-system") {
            return None;
        }
        let Some(host) = self.graph.host(service.object) else { return Some(finding.help(NEEDS_NAMESPACE)) };
        let edits = self.endpoint.at.merge(json!({"tlsConfig": {"serverName": host}}));
        let change = Change::new(format!("the scrape now verifies the name \"{host}\""), edits);
        let risk = "the served certificate is not in the render, so the Service's name is a guess";
        Some(finding.proposing(change.offer(risk)))
    }

    fn sole_service(&self) -> Option<&'a Service<'a>> {
        let first = self.ports[0].target;
        if self.ports.iter().all(|port| port.target == first) { first.service() } else { None }
    }
}
