//! Bank-Vaults' operator merges `vaultContainerSpec` into its container, field by field.

use serde_json::{Map, Value, json};

use super::change::ProbeChange;
use crate::facts::Probe;
use crate::facts::operator::Installed;
use crate::facts::operator::vault::{OPERATOR, STARTUP_PATH};
use crate::finding::Change;
use crate::kube::{Field, Port};

pub fn change_probes<'a>(
    installed: &Installed<'a>,
    spec: Field<'a>,
    probes: &[Probe<'a>],
    change: ProbeChange<'a>,
    summary: String,
) -> Result<Change, String> {
    let name = match change {
        ProbeChange::Port(Port::Name(name)) => name,
        ProbeChange::Port(Port::Number(number)) => {
            return Err(format!("the operator's probes need a port name; add an entry for {number} to `servicePorts`"));
        }
        _ => return Err("the Vault operator cannot replace its HTTP probes, as it merges `vaultContainerSpec` field by field; \
                         keep its API listener open to clients with no certificate".to_owned()),
    };
    let expected = probes.first().and_then(|probe| probe.port.name()).unwrap_or_default();
    let can_override = installed.is_at_least(OPERATOR, 1, 9);
    if can_override == Some(false) {
        let ports = spec.get("servicePorts");
        let edits = ports.merge(json!({name: null, expected: ports.get(name).json()}));
        let risk = format!(
            "the Services lose the port name \"{name}\", as operators before 1.9 cannot override a probe"
        );
        return Ok(Change::new(format!("the servicePorts entry \"{name}\" is now \"{expected}\""), edits)
            .risking(&risk));
    }
    let mut changes = Map::from_iter([("name".to_owned(), Value::from("vault"))]);
    for probe in probes {
        let is_new = !spec.at(&["vaultContainerSpec", probe.kind]).exists();
        // Before 1.20 there is no startup probe to merge into, so ours must be whole.
        let whole = probe.kind == "startupProbe" && can_override.is_none() && is_new;
        let scheme = if probe.tls { "HTTPS" } else { "HTTP" };
        let changed = if whole {
            json!({"httpGet": {"port": name, "path": STARTUP_PATH, "scheme": scheme}, "periodSeconds": 10, "failureThreshold": 18})
        } else {
            change.patch(probe)
        };
        changes.insert(probe.kind.to_owned(), changed);
    }
    let since = if can_override.is_none() {
        "This works from operator 1.9; older ones ignore vaultContainerSpec. "
    } else {
        ""
    };
    let note =
        format!("{since}A ServiceMonitor that the operator generates keeps the old name \"{expected}\".");
    Ok(Change::new(summary, spec.merge(json!({"vaultContainerSpec": changes}))).noting(note))
}
