//! What the probe policies share.

use serde_json::json;

use super::overrides::{ProbeChange, change_probe};
use crate::facts::{Container, Facts, Handler, Listener, Pod, Probe};
use crate::finding::{Change, Finding, Proof};
use crate::infer::Strength;
use crate::kube::Port;

/// A probe, with the container and the pod that it checks.
#[derive(Clone, Copy)]
pub struct Probed<'a> {
    pub pod: &'a Pod<'a>,
    pub container: &'a Container<'a>,
    pub probe: &'a Probe<'a>,
}

/// The probes that call their own pod, each with its port's number.
pub fn all<'a>(facts: &'a Facts<'a>) -> Vec<(Probed<'a>, u16)> {
    let mut found = Vec::new();
    for (pod, container) in facts.containers() {
        for probe in container.probes.iter().filter(|probe| probe.calls_own_pod()) {
            if let Some(port) = container.resolve(probe.port) {
                found.push((Probed { pod, container, probe }, port));
            }
        }
    }
    found
}

/// Those of them that speak HTTP or gRPC.
pub fn speaking<'a>(facts: &'a Facts<'a>) -> Vec<(Probed<'a>, u16)> {
    let mut found = all(facts);
    found.retain(|(probed, _)| probed.probe.handler != Handler::Tcp);
    found
}

impl<'a> Probed<'a> {
    /// What would answer this probe on `port`.
    pub fn listener_on(self, facts: &'a Facts<'a>, port: u16) -> Option<&'a Listener<'a>> {
        facts.listener(self.pod, port, self.probe.calls_loopback())
    }

    /// Whether a probe could be sent to this listener, without showing a number from a Secret.
    pub fn can_call(self, listener: &Listener<'a>) -> bool {
        let is_reachable =
            if self.probe.calls_loopback() { listener.answers_on_loopback() } else { !listener.loopback };
        is_reachable && self.pod.may_show(listener)
    }

    /// Such as `readinessProbe of container "web"`.
    pub fn subject(self) -> String {
        format!("{} of container \"{}\"", self.probe.label(), self.container.name)
    }

    /// `outcome` completes a sentence that starts with the probe.
    pub fn change(self, facts: &Facts<'a>, change: ProbeChange<'a>, outcome: &str) -> Result<Change, String> {
        change_probe(
            facts,
            self.pod,
            self.container,
            self.probe,
            change,
            format!("{} {outcome}", self.probe.label()),
        )
    }

    pub fn move_to(self, facts: &Facts<'a>, number: u16) -> Result<Change, String> {
        // gRPC probes take no names.
        let port = if self.probe.handler == Handler::Grpc {
            Port::Number(number)
        } else {
            self.container.spell(number)
        };
        self.change(
            facts,
            ProbeChange::Port(port),
            &format!("now calls port {port}, not {}", self.probe.port),
        )
    }

    /// The finding, if its path stands where its port belongs, and the reverse.
    pub fn swapped(self) -> Option<Finding> {
        let Self { container, probe, .. } = self;
        let path = probe.port.name()?;
        if !path.starts_with('/') || probe.generated {
            return None;
        }
        let written = probe.field("path").port()?;
        let port = match written.digits() {
            Some(number) => Port::Number(number),
            None if container.declared(written).is_some() => written,
            None => return None,
        };
        let edits = probe.at.merge(json!({"httpGet": {"path": path, "port": port.json()}}));
        let change =
            Change::new(format!("{} now has its path and port the right way round", probe.kind), edits);
        let finding =
            Finding::error(probe.field("port"), format!("{} has its path and port swapped", self.subject()));
        Some(
            finding
                .based_on(Strength::Misplaced)
                .proposing(change.propose(Proof::Refused, Strength::Misplaced)),
        )
    }
}
