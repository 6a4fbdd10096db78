//! The links by which a monitor scrapes.

use super::graph::Graph;
use super::link::{Link, PortLink};
use super::reference::Speaks;
use crate::facts::TargetPort;
use crate::kube::{Field, Kind};

/// One endpoint of a ServiceMonitor or PodMonitor, and the ports that it scrapes.
#[derive(Clone, Copy)]
pub struct Endpoint<'a> {
    pub at: Field<'a>,
    pub scraped: &'a [TargetPort<'a>],
}

impl<'a> Endpoint<'a> {
    pub fn of(link: &Link<'a>, port: &'a PortLink<'a>) -> Option<Self> {
        if link.row.speaks != Some(Speaks::Metrics) || link.from().kind != Kind::Monitor {
            return None;
        }
        Some(Self { at: port.at, scraped: &port.reached })
    }

    pub fn uses_tls(self) -> bool {
        self.at.get("scheme").str().is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"))
    }

    pub fn path(self) -> &'a str {
        self.at.get("path").str().unwrap_or("/metrics")
    }

    pub fn has_client_certificate(self, graph: &'a Graph<'a>) -> bool {
        let mut configs = self.scrape_classes(graph).chain([self.at]).map(|holder| holder.get("tlsConfig"));
        configs.any(|tls| tls.get("cert").exists() || tls.get("certFile").exists())
    }

    /// Whether a relabeling decides its address or scheme, rather than the endpoint's own fields.
    pub fn is_redirected(self, graph: &'a Graph<'a>) -> bool {
        self.relabels(graph, &["__address__", "__scheme__"])
    }

    /// Whether it or its scrape class has a relabeling that writes one of these labels.
    pub fn relabels(self, graph: &'a Graph<'a>, labels: &[&str]) -> bool {
        for holder in self.scrape_classes(graph).chain([self.at]) {
            for rule in holder.get("relabelings").items().chain(holder.get("relabelConfigs").items()) {
                let written = rule.get("targetLabel").str().or(rule.get("target_label").str());
                if written.is_some_and(|label| labels.contains(&label)) {
                    return true;
                }
            }
        }
        false
    }

    /// The classes that the render's Prometheus objects would apply to this endpoint.
    pub fn scrape_classes(self, graph: &'a Graph<'a>) -> impl Iterator<Item = Field<'a>> {
        let definitions = graph.links_from(self.at.object).iter().filter_map(|link| link.definition.as_ref());
        definitions.flat_map(|definition| definition.found.iter().copied())
    }
}

impl<'a> Graph<'a> {
    pub fn endpoints(&'a self) -> impl Iterator<Item = Endpoint<'a>> {
        self.links().iter().flat_map(|link| link.ports.iter().filter_map(|port| Endpoint::of(link, port)))
    }

    pub fn scrapers(&'a self, port: &TargetPort<'a>) -> impl Iterator<Item = Endpoint<'a>> + use<'a> {
        self.callers(port).filter_map(|(link, port)| Endpoint::of(link, port))
    }
}
