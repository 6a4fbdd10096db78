//! No Prometheus selects a monitor. That shows only when everything is in sight.

use crate::finding::Finding;
use crate::kube::Kind;
use crate::links::Graph;

pub fn check<'a>(graph: &'a Graph<'a>) -> Vec<Finding> {
    // Other agents read the same monitors.
    let has_other_agents =
        !graph.all(Kind::VictoriaMetrics).is_empty() || !graph.all(Kind::Collector).is_empty();
    if !graph.context.is_complete || has_other_agents {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for monitor in graph.all(Kind::Monitor) {
        let key = match monitor.kind_name {
            "ServiceMonitor" => "serviceMonitor",
            "PodMonitor" => "podMonitor",
            _ => continue,
        };
        if !graph.links_to(monitor).any(|link| link.from().kind == Kind::Prometheus) {
            let finding =
                Finding::error(monitor.labels(), format!("no Prometheus selects the {}", monitor.kind_name));
            findings
                .push(finding.help(format!("give it the labels that a Prometheus's {key}Selector asks for")));
        }
    }
    findings
}
