//! A verified scrape has no `serverName`, or one that the served certificate lacks.

use serde_json::{Value, json};

use super::called_names::lacks_a_called_name;
use crate::facts::names::{self, covers};
use crate::facts::{Role, Service, Target, TargetPort, Witness};
use crate::finding::{Change, Finding, NEEDS_NAMESPACE, Repair};
use crate::infer::{Material, Served, Strength};
use crate::kube::{Field, Kind};
use crate::links::{Authority, Endpoint, Graph};

const NEEDS_CA: &str = "set `tlsConfig.ca` to the certificate's CA, which the render does not determine";
const NO_NAME: &str = "the scrape verifies the certificate against the pod's IP, as it has no serverName";

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    let verified = graph.endpoints().filter(|endpoint| is_verified(graph, *endpoint));
    verified.filter_map(|endpoint| Scrape::of(graph, endpoint)?.check()).collect()
}

fn is_verified<'a>(graph: &Graph<'a>, endpoint: Endpoint<'a>) -> bool {
    let tls = endpoint.at.get("tlsConfig");
    // With no tlsConfig of its own, an endpoint inherits the whole of its class's.
    let settles_it = |class: Field<'a>| {
        class.at(&["tlsConfig", "insecureSkipVerify"]).is_true()
            || class.at(&["tlsConfig", "serverName"]).str().is_some()
    };
    endpoint.uses_tls()
        && !tls.get("insecureSkipVerify").is_true()
        && (tls.exists() || !endpoint.scrape_classes(graph).any(settles_it))
        && !endpoint.is_redirected(graph)
        && !tls.get("serverName").str().is_some_and(names::is_substituted_later)
}

struct Scrape<'a> {
    graph: &'a Graph<'a>,
    endpoint: Endpoint<'a>,
    tls: Field<'a>,
    ports: &'a [TargetPort<'a>],
}

/// A certificate that the scrape meets, and its DNS names.
struct Met<'a> {
    served: Served<'a>,
    names: Vec<String>,
    at: Field<'a>,
}

impl<'a> Scrape<'a> {
    fn of(graph: &'a Graph<'a>, endpoint: Endpoint<'a>) -> Option<Self> {
        let ports = endpoint.scraped;
        (!ports.is_empty()).then(|| Self { graph, endpoint, tls: endpoint.at.get("tlsConfig"), ports })
    }

    fn server_name(&self) -> Field<'a> {
        self.tls.get("serverName")
    }

    fn check(&self) -> Option<Finding> {
        let meet = |port: &TargetPort<'a>| {
            let served = Served::on(self.graph, port, Role::Metrics)?;
            let (names, at) = served.material.names(self.graph)?;
            let is_final = !names.iter().any(|name| name.contains('$'));
            is_final.then_some(Met { served, names, at })
        };
        let Some(met) = self.ports.iter().map(meet).collect::<Option<Vec<Met<'a>>>>() else {
            return self.unseen();
        };
        let first = met.first()?;
        let witnesses = [
            first.served.witness.clone(),
            Witness::new(first.at, "these are the names that it is valid for"),
        ];
        let message = match self.server_name().str() {
            // One name cannot fit several Services; if it fits any, it was chosen with care.
            Some(name) if met.iter().any(|met| covers(&met.names, name)) => {
                return self.without_ca(Some(first));
            }
            Some(name) => {
                format!("the scrape verifies the name \"{name}\", which the served certificate lacks")
            }
            None if first.served.material.has_addresses() => return None,
            None => NO_NAME.to_owned(),
        };
        // A webhook's call shows that it is the Certificate that is wrong, and that is mended first.
        if first
            .served
            .certificate()
            .is_some_and(|certificate| lacks_a_called_name(self.graph, certificate, self.ports))
        {
            return None;
        }
        let was_chosen = self.server_name().str().is_some_and(|name| !names::is_placeholder(name));
        let doubt = (was_chosen && first.served.strength >= Strength::Likeness)
            .then_some("the port may serve another certificate than the mounted one");
        Some(
            Finding::error(self.server_name(), message)
                .based_on(first.served.strength)
                .because(witnesses)
                .or_help(self.mend(&met))
                .doubting(doubt),
        )
    }

    fn mend(&self, met: &[Met<'a>]) -> Result<Repair, String> {
        let name =
            self.covered_name(met).ok_or("no DNS name is common to the certificates behind this endpoint")?;
        let (ca, lacks_ca) = match self.has_ca() {
            true => (None, false),
            false => (self.ca_reference(&met[0]), !self.is_public(&met[0])),
        };
        let summary = format!(
            "the scrape now verifies the name \"{name}\"{}",
            if ca.is_some() { ", and trusts its CA" } else { "" }
        );
        let mut changes = json!({"serverName": name});
        if let Some(ca) = &ca {
            changes["ca"] = ca.clone();
        }
        let mut repair = Change::new(summary, self.endpoint.at.merge(json!({"tlsConfig": changes})));
        if lacks_ca && ca.is_none() {
            repair = repair.noting("The scrape also needs a `ca`, which the render does not determine.");
        }
        Ok(if self.tls.exists() || ca.is_some() {
            repair.safe()
        } else {
            repair.unsafe_as("a new tlsConfig stops the endpoint from inheriting a scrape class's")
        })
    }

    /// The Service's own name where it can, or else the certificate's likeliest.
    fn covered_name(&self, met: &[Met<'a>]) -> Option<String> {
        let services: Vec<&Service<'a>> = match self.ports[0].target {
            Target::Service(service) => vec![service],
            other => other.pods().flat_map(|pod| self.graph.services_of(pod)).collect(),
        };
        let hosts = services.iter().flat_map(|service| self.graph.hosts(service.object)).map(String::from);
        let label = self.ports[0].target.object().name;
        let mut listed: Vec<String> = met[0].names.iter().map(|name| name.replacen('*', label, 1)).collect();
        listed.sort_by_key(|name| (name == "localhost", !name.ends_with(".svc")));
        hosts
            .chain(listed)
            .find(|name| !names::is_placeholder(name) && met.iter().all(|met| covers(&met.names, name)))
    }

    fn has_ca(&self) -> bool {
        let names_one = |tls: Field<'a>| {
            tls.get("caFile").str().is_some() || tls.get("ca").entries().any(|(_, source)| source.exists())
        };
        names_one(self.tls)
            || self.tls.exists()
                && self.endpoint.scrape_classes(self.graph).any(|class| names_one(class.get("tlsConfig")))
    }

    fn is_public(&self, met: &Met<'a>) -> bool {
        met.served
            .certificate()
            .is_some_and(|certificate| self.graph.authority(certificate) == Authority::Public)
    }

    /// A monitor can only read Secrets of its own namespace.
    fn ca_reference(&self, met: &Met<'a>) -> Option<Value> {
        let (graph, mount) = (self.graph, &met.served.mount);
        let secret = match &met.served.material {
            Material::Certificate(certificate) => {
                matches!(graph.authority(certificate), Authority::Root(_) | Authority::Private(_))
                    .then_some(mount.source_name())
            }
            Material::Pem { at, chain } => {
                Material::ca_of(at.object, chain).filter(|_| !at.object.awaits_hash()).map(|_| at.object.name)
            }
            Material::OpenShift(_) | Material::Unseen => None,
        }?;
        let (own, theirs) = (graph.namespace(self.endpoint.at.object), graph.namespace(mount.name.object));
        (own == theirs).then(|| json!({"secret": {"name": secret, "key": "ca.crt"}}))
    }

    /// The name is right, but nothing trusts the private CA. A class outside the render may.
    fn without_ca(&self, met: Option<&Met<'a>>) -> Option<Finding> {
        if self.has_ca() {
            return None;
        }
        let ca = met.and_then(|met| self.ca_reference(met));
        // No public CA signs a name inside the cluster.
        let is_private = |name: &str| !name.contains('.') || name.ends_with(".svc") || name.contains(".svc.");
        if ca.is_none() && !self.server_name().str().is_some_and(is_private) {
            return None;
        }
        let finding =
            Finding::error(self.tls, "the scrape names no CA, but the served certificate has a private one");
        let finding = finding.because(met.map(|met| Witness::new(met.at, "this is the served certificate")));
        let names_a_class = self.endpoint.at.object.spec().get("scrapeClass").exists();
        let may_have_ca = ca.is_none() || names_a_class && self.graph.all(Kind::Prometheus).is_empty();
        let change = ca.map(|ca| {
            Change::new("the scrape now trusts the certificate's CA", self.tls.merge(json!({"ca": ca})))
        });
        let repair = change.map(Change::safe).ok_or_else(|| NEEDS_CA.to_owned());
        Some(finding.or_help(repair).doubting(may_have_ca.then_some("its scrape class may supply a CA")))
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
        let service = self.ports[0]
            .target
            .service()
            .filter(|_| self.ports.iter().all(|port| port.target == self.ports[0].target));
        // The control plane's certificates do list their nodes' addresses.
        if service.is_some_and(|service| {
            service.pods.is_empty() && self.graph.namespace(service.object) == Some("kube-system")
        }) {
            return None;
        }
        let guess = || {
            let service = service.ok_or(
                "set serverName to a DNS name of the served certificate, which is not in the render",
            )?;
            let host = self.graph.host(service.object).ok_or(NEEDS_NAMESPACE)?;
            let edits = self.endpoint.at.merge(json!({"tlsConfig": {"serverName": host}}));
            let repair = Change::new(format!("the scrape now verifies the name \"{host}\""), edits);
            Ok(repair
                .unsafe_as("the served certificate is not in the render, so the Service's name is a guess"))
        };
        Some(finding.or_help(guess()))
    }
}
