//! prometheus-operator merges `spec.containers` into the containers that it generates.

use serde_json::{Map, Value, json};

use super::change::ProbeChange;
use crate::facts::operator::Installed;
use crate::facts::operator::prometheus::{OPERATOR, RELOADER_PORT};
use crate::facts::{Container, Probe};
use crate::finding::Change;
use crate::kube::{Edit, Field, Kind};

const RELOADS_STILL_FAIL: &str =
    "Config reloads still fail, as the reloader has no client certificate either";
const PROMETHEUS_CAN_RELOAD: &str = ", and `reloadStrategy: ProcessSignal` does not help. Prometheus 3 can reload itself \
    with `enableFeatures: [auto-reload-config]`; otherwise restart the pods after each change.";

pub fn change_probes<'a>(
    installed: &Installed<'a>,
    spec: Field<'a>,
    container: &Container<'a>,
    probes: &[Probe<'a>],
    change: ProbeChange<'a>,
    summary: String,
) -> Result<Change, String> {
    if spec.get("listenLocal").is_true() {
        return Err("with `listenLocal` the operator's probes call localhost over plain HTTP, and nothing listens on the pod's \
                    address; drop `listenLocal` or `web.tlsConfig`, or override the probes with `exec`".to_owned());
    }
    let asked = change.described(summary, write(spec, container, probes, |probe| with_port(change, probe)));
    if !matches!(change, ProbeChange::Tcp) {
        return Ok(asked);
    }
    let cure = if spec.object.kind == Kind::Alertmanager {
        "; restart the pods after each change."
    } else {
        PROMETHEUS_CAN_RELOAD
    };
    let reloads = format!("{RELOADS_STILL_FAIL}{cure}");
    match (installed.is_at_least(OPERATOR, 0, 91), installed.is_at_least(OPERATOR, 0, 71)) {
        (Some(true), _) => Ok(asked.noting(reloads)),
        (None, _) => Ok(asked.noting(reloads).risking(
            "before 0.91, prometheus-operator makes an invalid StatefulSet of this override, and then deletes the existing \
             one; state the version with --assume prometheus-operator=VERSION",
        )),
        (_, Some(true)) => Err(format!(
            "prometheus-operator 0.71 to 0.90 rejects a TCP override, and its reloader demands client certificates too; \
             upgrade to 0.91 or later, or aim the probes at a plain HTTP sidecar. {reloads}"
        )),
        _ => {
            let to_reloader = json!({"httpGet": {"scheme": "HTTP", "port": RELOADER_PORT, "path": "/metrics"}});
            let edits = write(spec, container, probes, |_| to_reloader.clone());
            let summary = format!("the generated probes now call the config reloader on port {RELOADER_PORT}");
            let risk = format!("the probes then say nothing about {} itself; prometheus-operator 0.91 would allow TCP probes", container.name);
            Ok(Change::new(summary, edits).noting(reloads).risking(&risk))
        }
    }
}

/// Puts a patch for each probe into the container's entry in `spec.containers`.
fn write<'a>(
    spec: Field<'a>,
    container: &Container<'a>,
    probes: &[Probe<'a>],
    patch: impl Fn(&Probe<'a>) -> Value,
) -> Vec<Edit> {
    let mut changes = Map::from_iter([("name".to_owned(), container.name.into())]);
    for probe in probes {
        changes.insert(probe.kind.to_owned(), patch(probe));
    }
    match container.field.present() {
        Some(entry) => entry.merge(changes.into()),
        None => spec.append("containers", vec![changes.into()]),
    }
}

/// The CRD rejects an httpGet with no port.
fn with_port(change: ProbeChange<'_>, probe: &Probe<'_>) -> Value {
    let mut patch = change.patch(probe);
    if let Some(http) = patch["httpGet"].as_object_mut() {
        http.entry("port").or_insert(probe.port.json());
    }
    patch
}
