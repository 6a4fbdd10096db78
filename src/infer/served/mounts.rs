//! Which of the Secrets that a pod mounts holds the certificate for one of its ports.

use super::material::Material;
use crate::facts::names::{covers, suggests_tls};
use crate::facts::{Container, Listener, Mount, Pod, PortPurpose, Service, Witness};
use crate::infer::candidates::{Candidate, Candidates, Guess};
use crate::infer::clue::{Clue, Strength};
use crate::infer::veto::Veto;
use crate::kube::{Kind, Object, Port};
use crate::links::Graph;

/// The mounted Secret whose certificate answers on a port, and how sure that is.
#[derive(Clone)]
pub struct Served<'a> {
    pub mount: Mount<'a>,
    pub material: Material<'a>,
    pub strength: Strength,
    pub witness: Witness<'a>,
}

/// A pod's port whose certificate is sought.
pub struct ServingPort<'a> {
    pub graph: &'a Graph<'a>,
    pub pod: &'a Pod<'a>,
    pub number: u16,
    /// The Service through which it is called, if any.
    pub service: Option<&'a Service<'a>>,
    /// What the port is called for, which tells apart the certificates of one pod.
    pub purpose: PortPurpose,
}

/// What the settings of a container's listeners say about one of its mounts.
enum Loading {
    /// The listener on the port loads it.
    OnThisPort,
    /// The listener for this purpose loads it, and has probably left its default port for this one.
    ForThisPurpose,
    /// Another listener loads it, or the listener on the port loads something else.
    NotHere,
    Unknown,
}

impl<'a> ServingPort<'a> {
    pub fn served(&self) -> Option<Served<'a>> {
        let mut mounts: Vec<(Mount<'a>, Material<'a>)> = Vec::new();
        let mut is_loaded_for_purpose = false;
        let mut candidates: Candidates<'a, &'a str> = Candidates::default();
        for container in self.containers() {
            for mount in secrets(self.pod, container) {
                let material = Material::of(self.graph, self.pod, &mount);
                let candidate = candidates.of(mount.source_name());
                match self.loading(container, &mount) {
                    Loading::OnThisPort => candidate.support(Clue::LoadedByListener, mount.name),
                    Loading::ForThisPurpose => {
                        candidate.support(Clue::SpeaksTls, mount.name);
                        is_loaded_for_purpose = true;
                    }
                    Loading::Unknown if may_be_served(&mount, &material) => {}
                    Loading::Unknown | Loading::NotHere => continue,
                }
                self.by_dns_names(candidate, &mount, &material);
                self.by_mounts_names(candidate, &mount);
                candidate.support(Clue::Only, mount.name);
                mounts.push((mount, material));
            }
        }
        let Guess::One(choice) = candidates.decide() else { return None };
        let strength =
            if is_loaded_for_purpose && mounts.len() == 1 { Strength::Chain } else { choice.strength };
        let (mount, material) = mounts.into_iter().find(|(mount, _)| mount.source_name() == choice.meant)?;
        Some(Served { mount, material, strength, witness: choice.witnesses.into_iter().next()? })
    }

    /// The container that is set to listen on the port, or else the one that declares it, or else all.
    fn containers(&self) -> &'a [Container<'a>] {
        for container in &self.pod.containers {
            for listener in self.graph.listeners(self.pod, container) {
                if listener.port == self.number && !listener.by_default && !listener.loopback {
                    return std::slice::from_ref(container);
                }
            }
        }
        for container in &self.pod.containers {
            if container.declared(Port::Number(self.number)).is_some() {
                return std::slice::from_ref(container);
            }
        }
        &self.pod.containers
    }

    fn loading(&self, container: &'a Container<'a>, mount: &Mount<'a>) -> Loading {
        let listeners = self.graph.listeners(self.pod, container);
        if let Some(on_port) = listeners.iter().find(|listener| listener.port == self.number)
            && on_port.certificate.is_some()
        {
            return if loads(on_port, mount) && holds_a_key(mount) {
                Loading::OnThisPort
            } else {
                Loading::NotHere
            };
        }
        match listeners.iter().find(|listener| loads(listener, mount)) {
            Some(loader) if self.may_have_moved_here(loader) => Loading::ForThisPurpose,
            Some(_) => Loading::NotHere,
            None => Loading::Unknown,
        }
    }

    /// A default port that nothing uses was probably moved out of our sight.
    fn may_have_moved_here(&self, listener: &Listener<'a>) -> bool {
        if !listener.by_default || listener.role != Some(self.purpose) {
            return false;
        }
        let default_port = Port::Number(listener.port);
        let mut service_ports = self.graph.services_of(self.pod).flat_map(|service| &service.ports);
        self.pod.declared(default_port).is_none() && !service_ports.any(|port| port.target == default_port)
    }

    fn by_dns_names(
        &self,
        candidate: &mut Candidate<'a, &'a str>,
        mount: &Mount<'a>,
        material: &Material<'a>,
    ) {
        let graph = self.graph;
        let dns_names = material.names(graph).map(|(names, _)| names).unwrap_or_default();
        if let Some(service) = self.service
            && graph.hosts(service.object).iter().any(|host| covers(&dns_names, host))
        {
            candidate.support(Clue::CertificateNamesService, mount.name);
        }
        if self.purpose == PortPurpose::Webhook || graph.call_reaching(self.pod, self.number).is_some() {
            return;
        }
        for service in graph.services_of(self.pod) {
            let is_for_webhooks = graph.calls_to(service).next().is_some();
            if is_for_webhooks && graph.host(service.object).is_some_and(|host| covers(&dns_names, &host)) {
                candidate.veto(Veto::OtherRole(PortPurpose::Webhook), mount.name);
                return;
            }
        }
    }

    fn by_mounts_names(&self, candidate: &mut Candidate<'a, &'a str>, mount: &Mount<'a>) {
        use PortPurpose::{Grpc, Metrics, Webhook, Wire};
        let names = [Some(mount.volume_name), Some(mount.path), Some(mount.source_name())];
        let Some(purpose) = PortPurpose::of_any(names) else { return };
        if purpose == self.purpose {
            candidate.support(Clue::SameRole(purpose), mount.name);
        } else if matches!(purpose, Metrics | Webhook | Grpc | Wire) {
            candidate.veto(Veto::OtherRole(purpose), mount.name);
        }
    }
}

fn loads(listener: &Listener<'_>, mount: &Mount<'_>) -> bool {
    listener.certificate.as_deref().is_some_and(|path| mount.provides(path))
}

/// The Secrets that a container mounts, or else those that an init container hands on, as a keystore say.
fn secrets<'a>(pod: &Pod<'a>, container: &Container<'a>) -> Vec<Mount<'a>> {
    let mut mounts = Mount::all(pod, container.field);
    mounts.retain(|mount| mount.kind == Kind::Secret);
    if mounts.iter().any(|mount| suggests_tls(mount.source_name()) || suggests_tls(mount.path)) {
        return mounts;
    }
    for (_, mount) in Mount::handed_to(pod, container.field) {
        if mount.kind == Kind::Secret {
            mounts.push(mount);
        }
    }
    mounts
}

/// A certificate that is mounted without its key is only there to be trusted.
fn holds_a_key(mount: &Mount<'_>) -> bool {
    let Some(keys) = mount.picked_keys() else { return true };
    keys.iter().any(|key| !key.ends_with(".crt") && !key.starts_with("ca"))
}

fn may_be_served<'a>(mount: &Mount<'a>, material: &Material<'a>) -> bool {
    let names = format!("{} {} {}", mount.source_name(), mount.volume_name, mount.path).to_ascii_lowercase();
    if !holds_a_key(mount) || names.contains("client") {
        return false;
    }
    match material {
        Material::Certificate(certificate) => is_for_a_server(certificate),
        Material::Unseen => suggests_tls(&names),
        Material::Pem { .. } | Material::OpenShift(_) => true,
    }
}

fn is_for_a_server<'a>(certificate: &'a Object<'a>) -> bool {
    let spec = certificate.spec();
    let only_signs = spec.get("isCA").is_true() && !spec.get("dnsNames").exists();
    if only_signs {
        return false;
    }
    let usages: Vec<&str> = spec.get("usages").strings().collect();
    usages.contains(&"server auth") || !usages.contains(&"client auth")
}
