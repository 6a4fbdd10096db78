//! The links by which the API server calls a Service: admission webhooks, conversion webhooks and
//! APIServices.

use super::graph::Graph;
use super::link::Link;
use crate::facts::x509::Bundle;
use crate::facts::{Pod, Service, ServicePort, Target, decode_base64};
use crate::kube::{Edit, Field, Object};

/// One webhook or APIService, as a call from the API server to a Service.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub caller: &'a Object<'a>,
    /// The Service that it reaches.
    pub service: Option<&'a Service<'a>>,
    /// Its place is the map that holds `service` and `caBundle`.
    pub link: &'a Link<'a>,
}

impl<'a> Call<'a> {
    pub fn of(link: &'a Link<'a>) -> Option<Self> {
        if !link.row.by_api_server {
            return None;
        }
        Some(Self { caller: link.from(), service: link.target().and_then(Target::service), link })
    }

    pub fn reference(&self) -> Field<'a> {
        self.link.at.get("service")
    }

    pub fn ca_bundle(&self) -> Field<'a> {
        self.link.at.get("caBundle")
    }

    /// `None` if the bundle is empty or holds no certificate.
    pub fn trusted(&self) -> Option<Bundle> {
        Bundle::from_pem(&decode_base64(self.ca_bundle().str()?)?)
    }

    pub fn set_ca_bundle(&self, bundle: Option<String>) -> Vec<Edit> {
        self.link.at.merge(serde_json::json!({"caBundle": bundle}))
    }

    pub fn skips_verification(&self) -> bool {
        self.link.at.get("insecureSkipTLSVerify").is_true()
    }

    /// The Service's port that it reaches.
    pub fn port(&self) -> Option<&'a ServicePort<'a>> {
        let reached = self.link.ports.first()?.reached.first()?;
        let (_, port) = reached.of_service()?;
        Some(port)
    }

    /// The same for two calls that meet the same listener.
    pub fn destination(&self) -> (Option<usize>, Option<u16>) {
        (self.service.map(|service| service.object.id), self.port().map(|port| port.number))
    }

    /// The name that the served certificate must hold, once the reference resolves.
    pub fn host(&self, graph: &Graph<'a>) -> Option<String> {
        let service = self.service?.object;
        let namespace = graph.namespace(service).or(self.link.named()?.stated_namespace)?;
        Some(format!("{}.{namespace}.svc", service.name))
    }
}

impl<'a> Graph<'a> {
    pub fn calls(&'a self) -> impl Iterator<Item = Call<'a>> {
        self.links().iter().filter_map(Call::of)
    }

    pub fn calls_from(&'a self, caller: &Object<'a>) -> Vec<Call<'a>> {
        self.links_from(caller).iter().filter_map(Call::of).collect()
    }

    pub fn calls_to(&'a self, service: &Service<'a>) -> impl Iterator<Item = Call<'a>> + Clone + use<'a> {
        self.links_to(service.object).filter_map(Call::of)
    }

    /// A call that reaches this port of a pod.
    pub fn call_reaching(&'a self, pod: &'a Pod<'a>, port: u16) -> Option<Call<'a>> {
        let mut calls = self.services_of(pod).flat_map(|service| self.calls_to(service));
        calls.find(|call| call.port().and_then(|service_port| pod.resolve(service_port.target)) == Some(port))
    }
}
