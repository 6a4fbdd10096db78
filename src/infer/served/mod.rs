//! Which certificate answers on a port of a pod or Service, or to a call of the API server.

mod material;
mod mounts;

use crate::facts::{PortPurpose, Service, ServicePort, TargetPort};
use crate::kube::Object;
use crate::links::{Call, Graph};
use mounts::ServingPort;

pub use material::Material;
pub use mounts::Served;

impl<'a> Served<'a> {
    /// What every pod behind a Service's port serves, if they agree.
    pub fn through(
        graph: &'a Graph<'a>,
        service: &'a Service<'a>,
        port: &ServicePort<'a>,
        purpose: PortPurpose,
    ) -> Option<Self> {
        Self::common(service.backends(port).map(|(pod, number)| {
            ServingPort { graph, pod, number, service: Some(service), purpose }.served()
        }))
    }

    /// What answers on a port of a Service or of a pod.
    pub fn on(graph: &'a Graph<'a>, port: &TargetPort<'a>, purpose: PortPurpose) -> Option<Self> {
        match port.of_service() {
            Some((service, port)) => Self::through(graph, service, port, purpose),
            None => {
                let pod = port.target.pod()?;
                ServingPort { graph, pod, number: port.number, service: None, purpose }.served()
            }
        }
    }

    /// The certificate that answers a call.
    pub fn to(graph: &'a Graph<'a>, call: Call<'a>) -> Option<Self> {
        Self::through(graph, call.service?, call.port()?, PortPurpose::Webhook)
    }

    /// What the calls meet, if they all meet the same.
    pub fn to_all(graph: &'a Graph<'a>, calls: &[Call<'a>]) -> Option<Self> {
        let mut calls = calls.to_vec();
        calls.dedup_by_key(|call| call.destination());
        Self::common(calls.into_iter().map(|call| Self::to(graph, call)))
    }

    /// The first, if each is known and all come from one Secret.
    fn common(mut served: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        let first = served.next()??;
        for other in served {
            if other?.mount.source_name() != first.mount.source_name() {
                return None;
            }
        }
        Some(first)
    }

    pub fn certificate(&self) -> Option<&'a Object<'a>> {
        match self.material {
            Material::Certificate(certificate) => Some(certificate),
            _ => None,
        }
    }
}
