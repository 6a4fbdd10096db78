//! How to change the probes that an operator generates, through its custom resource.

mod change;
mod prometheus;
mod vault;

pub use change::ProbeChange;

use serde_json::json;

use crate::facts::{Container, Facts, Pod, Probe};
use crate::finding::Change;
use crate::kube::Kind;

/// The change, with this summary unless something else has to be done instead, or why it cannot be done.
pub fn change_probe<'a>(
    facts: &Facts<'a>,
    pod: &Pod<'a>,
    container: &Container<'a>,
    probe: &Probe<'a>,
    change: ProbeChange<'a>,
    summary: String,
) -> Result<Change, String> {
    if !probe.generated {
        return Ok(change.described(summary, probe.at.merge(change.patch(probe))));
    }
    let mut probes = container.probes.clone();
    probes.retain(|other| other.generated && make_the_same_call(other, probe));
    match pod.owner.kind {
        Kind::Vault => vault::change_probes(facts.installed(), pod.spec, &probes, change, summary),
        // The operator takes a whole probe in place of its own.
        Kind::VictoriaMetrics if matches!(change, ProbeChange::Tcp) => {
            let edits =
                probes.iter().flat_map(|probe| pod.spec.merge(json!({probe.kind: change.patch(probe)})));
            Ok(change.described(summary, edits.collect()))
        }
        Kind::VictoriaMetrics | Kind::Collector => {
            Err("the operator derives this probe from the resource's settings, so change those".to_owned())
        }
        _ => prometheus::change_probes(facts.installed(), pod.spec, container, &probes, change, summary),
    }
}

fn make_the_same_call<'a>(one: &Probe<'a>, other: &Probe<'a>) -> bool {
    (one.port, one.handler, one.tls) == (other.port, other.handler, other.tls)
}
