//! Services, their ports, and the pods behind them.

use std::rc::Rc;

use super::conventions::PortPurpose;
use super::pod::Pod;
use crate::kube::{Field, Labels, Object, Port, Selector, is_filled_in_later};

/// A Service, with the pods that it selects.
pub struct Service<'a> {
    pub object: &'a Object<'a>,
    pub labels: Labels<'a>,
    pub selector: Selector<'a>,
    pub ports: Vec<ServicePort<'a>>,
    pub pods: Rc<[&'a Pod<'a>]>,
}

/// An item of a Service's `ports`, with its defaults filled in.
#[derive(Clone, Copy)]
pub struct ServicePort<'a> {
    pub name: Option<&'a str>,
    pub number: u16,
    pub target: Port<'a>,
    pub protocol: &'a str,
    pub at: Field<'a>,
}

impl<'a> ServicePort<'a> {
    fn read(at: Field<'a>) -> Option<Self> {
        let number = at.get("port").port()?.digits()?;
        Some(Self {
            name: at.get("name").str(),
            number,
            target: at.get("targetPort").port().unwrap_or(Port::Number(number)),
            protocol: at.get("protocol").str().unwrap_or("TCP"),
            at,
        })
    }

    pub fn role(&self) -> Option<PortPurpose> {
        PortPurpose::of_any([self.name, self.target.name()])
    }
}

impl PartialEq for ServicePort<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl<'a> Service<'a> {
    /// Without its pods, which the caller selects.
    pub(super) fn read(object: &'a Object<'a>) -> Self {
        Self {
            object,
            labels: Labels::of(object.labels()),
            selector: Selector::of_map(object.spec().get("selector")),
            ports: object.spec().get("ports").items().filter_map(ServicePort::read).collect(),
            pods: Rc::default(),
        }
    }

    pub fn selects_pods(&self) -> bool {
        !self.selector.labels.pairs.is_empty() && !self.is_alias()
    }

    /// An ExternalName Service is only a DNS record, which any port can be called through.
    pub fn is_alias(&self) -> bool {
        self.object.spec().get("type").str() == Some("ExternalName")
    }

    /// False if a port's number is a placeholder, so that nothing is proved about its ports.
    pub fn ports_are_known(&self) -> bool {
        let all_were_read = self.ports.len() == self.object.spec().get("ports").items().count();
        let has_later_name = self.ports.iter().filter_map(|port| port.name).any(is_filled_in_later);
        !self.is_alias() && all_were_read && !has_later_name
    }

    pub fn is_headless(&self) -> bool {
        self.object.spec().get("clusterIP").str() == Some("None")
    }

    pub fn tcp_ports(&self) -> impl Iterator<Item = &ServicePort<'a>> + Clone {
        self.ports.iter().filter(|port| port.protocol == "TCP")
    }

    pub fn port(&self, wanted: Port<'_>) -> Option<&ServicePort<'a>> {
        self.tcp_ports().chain(&self.ports).find(|port| wanted.matches(port.name, port.number))
    }

    /// Each pod that a port leads to, and the number there.
    pub fn backends(&self, port: &ServicePort<'a>) -> impl Iterator<Item = (&'a Pod<'a>, u16)> {
        self.pods.iter().filter_map(|pod| Some((*pod, pod.resolve(port.target)?)))
    }

    /// Whether `wanted` is the name or number of the container port behind `port`.
    pub fn leads_to(&self, port: &ServicePort<'a>, wanted: Port<'_>) -> bool {
        port.target == wanted || self.backends(port).any(|(pod, number)| pod.resolve(wanted) == Some(number))
    }
}

impl PartialEq for Service<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.object == other.object
    }
}
