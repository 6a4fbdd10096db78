//! What a reference can reach, and the ports there.

use super::conventions::PortPurpose;
use super::pod::{DeclaredPort, Pod};
use super::service::{Service, ServicePort};
use crate::kube::{Field, Labels, Object, Port};

/// An object that a reference reaches, with what we know of its ports.
#[derive(Clone, Copy, PartialEq)]
pub enum Target<'a> {
    Service(&'a Service<'a>),
    Pod(&'a Pod<'a>),
    Other(&'a Object<'a>),
}

/// A port of a Service or of a pod.
#[derive(Clone, Copy)]
pub struct TargetPort<'a> {
    pub target: Target<'a>,
    pub name: Option<&'a str>,
    pub number: u16,
    pub protocol: &'a str,
    pub at: Field<'a>,
}

impl<'a> Target<'a> {
    pub fn object(self) -> &'a Object<'a> {
        match self {
            Self::Service(service) => service.object,
            Self::Pod(pod) => pod.owner,
            Self::Other(object) => object,
        }
    }

    /// The labels that a selector sees.
    pub fn labels(self) -> Labels<'a> {
        match self {
            Self::Pod(pod) => pod.labels.clone(),
            other => Labels::of(other.object().labels()),
        }
    }

    pub fn service(self) -> Option<&'a Service<'a>> {
        match self {
            Self::Service(service) => Some(service),
            _ => None,
        }
    }

    pub fn pod(self) -> Option<&'a Pod<'a>> {
        match self {
            Self::Pod(pod) => Some(pod),
            _ => None,
        }
    }

    /// The pod itself, or those behind the Service.
    pub fn pods(self) -> impl Iterator<Item = &'a Pod<'a>> + Clone {
        self.service().into_iter().flat_map(|service| service.pods.iter().copied()).chain(self.pod())
    }

    pub fn ports(self) -> impl Iterator<Item = TargetPort<'a>> + Clone {
        let service_ports = self.service().into_iter().flat_map(|service| &service.ports);
        let pod_ports = self.pod().into_iter().flat_map(Pod::ports);
        service_ports
            .map(move |port| self.offering(port))
            .chain(pod_ports.map(move |port| self.declaring(port)))
    }

    fn offering(self, port: &ServicePort<'a>) -> TargetPort<'a> {
        TargetPort {
            target: self,
            name: port.name,
            number: port.number,
            protocol: port.protocol,
            at: port.at,
        }
    }

    /// A container's port, as a port of this target.
    pub fn declaring(self, port: &DeclaredPort<'a>) -> TargetPort<'a> {
        TargetPort {
            target: self,
            name: port.name,
            number: port.number,
            protocol: port.protocol,
            at: port.at,
        }
    }

    /// False if it may have ports that we cannot see.
    pub fn ports_are_known(self) -> bool {
        match self {
            Self::Service(service) => service.ports_are_known(),
            Self::Pod(pod) => pod.ports_are_known(),
            Self::Other(_) => false,
        }
    }
}

impl<'a> TargetPort<'a> {
    pub fn of_service(&self) -> Option<(&'a Service<'a>, &'a ServicePort<'a>)> {
        let service = self.target.service()?;
        Some((service, service.ports.iter().find(|port| port.at == self.at)?))
    }

    /// Each pod that answers, and its port.
    pub fn backends(&self) -> Vec<(&'a Pod<'a>, u16)> {
        match self.of_service() {
            Some((service, port)) => service.backends(port).collect(),
            None => self.target.pods().map(|pod| (pod, self.number)).collect(),
        }
    }

    /// Whether `wanted` is the container port behind this one.
    pub fn leads_to(&self, wanted: Port<'_>) -> bool {
        match self.of_service() {
            Some((service, port)) => service.leads_to(port, wanted),
            None => wanted.matches(self.name, self.number),
        }
    }

    /// Its own name, and those of the container ports behind it.
    pub fn names(&self) -> Vec<&'a str> {
        let mut names = Vec::from_iter(self.name);
        if let Some((service, port)) = self.of_service() {
            names.extend(port.target.name());
            for (pod, number) in service.backends(port) {
                names.extend(pod.declared(Port::Number(number)).and_then(|declared| declared.name));
            }
        }
        names
    }

    pub fn role(&self) -> Option<PortPurpose> {
        PortPurpose::of_any(self.names().into_iter().map(Some)).or(PortPurpose::of_number(self.number))
    }
}
