//! The pods of a render, whether a workload spells them out or an operator will generate them.

use std::cell::OnceCell;

use super::listener::Listener;
use super::probe::{Handler, PROBE_KINDS, Probe};
use crate::kube::{Field, Labels, Object, Port, is_filled_in_later};

/// The labels that a workload's controller puts on its pods.
fn controller_labels(kind: &str) -> &'static [&'static str] {
    match kind {
        "StatefulSet" => &[
            "controller-revision-hash",
            "statefulset.kubernetes.io/pod-name",
            "apps.kubernetes.io/pod-index",
        ],
        "DaemonSet" => &["controller-revision-hash", "pod-template-generation"],
        "Job" | "CronJob" => &[
            "job-name",
            "controller-uid",
            "batch.kubernetes.io/job-name",
            "batch.kubernetes.io/controller-uid",
            "batch.kubernetes.io/job-completion-index",
        ],
        "Pod" => &[],
        // A Rollout may borrow a Deployment's template.
        _ => &["pod-template-hash", "rollouts-pod-template-hash"],
    }
}

/// The pods of one workload or custom resource, which are all alike.
pub struct Pod<'a> {
    pub owner: &'a Object<'a>,
    /// The pod's `spec`, or that of the custom resource which stands for it.
    pub spec: Field<'a>,
    pub labels: Labels<'a>,
    /// Those that keep running, so sidecars too.
    pub containers: Vec<Container<'a>>,
    /// An operator may add containers and ports that we cannot see.
    pub generated: bool,
    /// Each port that a container declares or probes, with that container's index, in order.
    by_port: OnceCell<Vec<(Port<'a>, usize)>>,
    /// The same for the ports on which they listen.
    pub(super) by_listener: OnceCell<Vec<(u16, usize)>>,
}

/// A container that keeps running.
pub struct Container<'a> {
    pub name: &'a str,
    pub field: Field<'a>,
    pub ports: Vec<DeclaredPort<'a>>,
    pub probes: Vec<Probe<'a>>,
    pub(super) listeners: OnceCell<Vec<Listener<'a>>>,
}

/// An item of a container's `ports`.
#[derive(Clone, Copy)]
pub struct DeclaredPort<'a> {
    pub name: Option<&'a str>,
    pub number: u16,
    pub protocol: &'a str,
    pub at: Field<'a>,
}

impl<'a> DeclaredPort<'a> {
    fn read(at: Field<'a>) -> Option<Self> {
        Some(Self {
            name: at.get("name").str(),
            number: at.get("containerPort").port()?.digits()?,
            protocol: at.get("protocol").str().unwrap_or("TCP"),
            at,
        })
    }
}

impl<'a> Container<'a> {
    pub(super) fn read(field: Field<'a>) -> Self {
        let mut probes = Vec::from_iter(PROBE_KINDS.iter().filter_map(|kind| Probe::read(field, kind)));
        probes.shrink_to_fit();
        Self {
            name: field.get("name").str().unwrap_or_default(),
            field,
            ports: field.get("ports").items().filter_map(DeclaredPort::read).collect(),
            probes,
            listeners: OnceCell::new(),
        }
    }

    pub fn tcp_ports(&self) -> impl Iterator<Item = &DeclaredPort<'a>> + Clone {
        self.ports.iter().filter(|port| port.protocol == "TCP")
    }

    pub fn declared(&self, port: Port<'_>) -> Option<&DeclaredPort<'a>> {
        self.ports.iter().find(|declared| port.matches(declared.name, declared.number))
    }

    /// The number that the kubelet calls. It looks a name up in this container alone.
    pub fn resolve(&self, port: Port<'_>) -> Option<u16> {
        match port {
            Port::Number(number) => Some(number),
            name => self.declared(name).map(|declared| declared.number),
        }
    }

    pub fn is_probed_on(&self, number: u16) -> bool {
        self.probes.iter().any(|probe| self.resolve(probe.port) == Some(number))
    }

    /// Those that call the pod's own address.
    fn http_probes_on(&self, number: u16) -> impl Iterator<Item = &Probe<'a>> {
        let http = self.probes.iter().filter(|probe| probe.handler == Handler::Http);
        http.filter(move |probe| probe.host.is_none() && self.resolve(probe.port) == Some(number))
    }

    /// The port by name, if this container has one for it.
    pub fn spell(&self, number: u16) -> Port<'a> {
        let name = self.tcp_ports().filter(|port| port.number == number).find_map(|port| port.name);
        match name {
            Some(name) if self.resolve(Port::Name(name)) == Some(number) => Port::Name(name),
            _ => Port::Number(number),
        }
    }

    /// A name may stand on a port whose number is a placeholder that we cannot read.
    pub fn has_port_named(&self, name: &str) -> bool {
        self.declared(Port::Name(name)).is_some()
            || self.field.get("ports").items().any(|port| port.get("name").str() == Some(name))
    }

    pub fn image(&self) -> &'a str {
        self.field.get("image").str().unwrap_or_default()
    }
}

impl<'a> Pod<'a> {
    pub(super) fn read(owner: &'a Object<'a>) -> Option<Self> {
        let template = owner.pod_template()?;
        let spec = template.get("spec");
        let sidecars = spec.get("initContainers").items().filter(|init| is_sidecar(*init));
        let running = spec.get("containers").items().chain(sidecars);
        let labels = Labels {
            runtime_keys: controller_labels(owner.kind_name),
            ..Labels::of(template.at(&["metadata", "labels"]))
        };
        let containers = running.map(Container::read).collect();
        Some(Self { generated: false, ..Self::generated(owner, spec, labels, containers) })
    }

    pub(super) fn generated(
        owner: &'a Object<'a>,
        spec: Field<'a>,
        labels: Labels<'a>,
        containers: Vec<Container<'a>>,
    ) -> Self {
        Self {
            owner,
            spec,
            labels,
            containers,
            generated: true,
            by_port: OnceCell::new(),
            by_listener: OnceCell::new(),
        }
    }

    /// Those that may declare or probe a port.
    pub fn containers_with(&self, port: Port<'_>) -> impl Iterator<Item = &Container<'a>> {
        // Most pods have one container, and need no index.
        let (sole, indexed) = match self.containers.as_slice() {
            [sole] => (Some(sole), &[][..]),
            _ => (None, self.index_entries(port)),
        };
        sole.into_iter().chain(indexed.iter().map(|(_, index)| &self.containers[*index]))
    }

    fn index_entries(&self, wanted: Port<'_>) -> &[(Port<'a>, usize)] {
        let by_port = self.by_port.get_or_init(|| self.index_ports());
        let start = by_port.partition_point(|(port, _)| *port < wanted);
        let end = by_port.partition_point(|(port, _)| *port <= wanted);
        &by_port[start..end]
    }

    fn index_ports(&self) -> Vec<(Port<'a>, usize)> {
        let mut all = Vec::new();
        for (index, container) in self.containers.iter().enumerate() {
            for port in &container.ports {
                all.push((Port::Number(port.number), index));
                if let Some(name) = port.name {
                    all.push((Port::Name(name), index));
                }
            }
            for probe in &container.probes {
                if let Some(number) = container.resolve(probe.port) {
                    all.push((Port::Number(number), index));
                }
            }
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn is_probed_on(&self, number: u16) -> bool {
        self.containers_with(Port::Number(number)).any(|container| container.is_probed_on(number))
    }

    pub fn ports(&self) -> impl Iterator<Item = &DeclaredPort<'a>> + Clone {
        self.containers.iter().flat_map(|container| &container.ports)
    }

    pub fn declared(&self, port: Port<'_>) -> Option<&DeclaredPort<'a>> {
        self.containers_with(port).find_map(|container| container.declared(port))
    }

    /// The number that a Service's target leads to.
    pub fn resolve(&self, port: Port<'_>) -> Option<u16> {
        match port {
            Port::Number(_) if self.containers.is_empty() => None,
            Port::Number(number) => Some(number),
            name => self.declared(name).map(|declared| declared.number),
        }
    }

    /// False if an operator may add ports, or if one's name is yet to be filled in.
    pub fn ports_are_known(&self) -> bool {
        !self.generated && !self.ports().filter_map(|port| port.name).any(is_filled_in_later)
    }

    /// Whether a listener's number can be written out without giving away a Secret's value.
    pub fn may_show(&self, listener: &Listener<'a>) -> bool {
        !listener.from_secret || self.declared(Port::Number(listener.port)).is_some()
    }

    /// As written, with the init containers.
    pub fn all_containers(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        self.spec.get("initContainers").items().chain(self.spec.get("containers").items())
    }

    /// The volumes of the template that the pods get.
    pub fn volumes(&self) -> impl Iterator<Item = Field<'a>> {
        self.spec.get("volumes").items().filter(|volume| !self.is_replaced(*volume))
    }

    /// Those that they never get.
    pub fn replaced_volumes(&self) -> impl Iterator<Item = Field<'a>> {
        self.spec.get("volumes").items().filter(|volume| self.is_replaced(*volume))
    }

    /// A StatefulSet's claim template takes the place of the volume of its name.
    fn is_replaced(&self, volume: Field<'a>) -> bool {
        let Some(name) = volume.get("name").str() else { return false };
        let mut templates = self.owner.spec().get("volumeClaimTemplates").items();
        templates.any(|template| template.at(&["metadata", "name"]).str() == Some(name))
    }

    pub fn annotations(&self) -> Field<'a> {
        self.owner.pod_template().unwrap_or(self.owner.root()).at(&["metadata", "annotations"])
    }

    pub fn http_probes_on(&self, number: u16) -> impl Iterator<Item = &Probe<'a>> {
        self.containers_with(Port::Number(number)).flat_map(move |container| container.http_probes_on(number))
    }

    /// Jobs and hooks often share a release's labels, but no Service is meant for them.
    pub fn runs_to_completion(&self) -> bool {
        match self.owner.kind_name {
            "Job" | "CronJob" => true,
            "Pod" => self.owner.is_hook(),
            _ => false,
        }
    }
}

fn is_sidecar(init_container: Field<'_>) -> bool {
    init_container.get("restartPolicy").str() == Some("Always")
}

impl PartialEq for Pod<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.owner == other.owner
    }
}
