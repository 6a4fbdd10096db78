//! Gives an Ingress the backends of `networking.k8s.io/v1`: all of them, or none.

use serde_json::{Value, json};

use crate::kube::{Edit, Field, Port};

const OLD_BACKEND_FIELDS: [&str; 2] = ["serviceName", "servicePort"];

/// The fields of an Ingress's `spec` that only the beta versions have.
pub fn old_fields(spec: Field<'_>) -> Vec<Field<'_>> {
    let mut fields = Vec::from_iter(spec.get("backend").present());
    for backend in paths(spec).map(|path| path.get("backend")).chain([spec.get("defaultBackend")]) {
        fields.extend(OLD_BACKEND_FIELDS.iter().filter_map(|key| backend.get(key).present()));
    }
    fields
}

fn paths(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    spec.get("rules").items().flat_map(|rule| rule.at(&["http", "paths"]).items())
}

/// The edits, or why some part cannot be converted.
pub fn converted(spec: Field<'_>) -> Result<Vec<Edit>, &'static str> {
    if !has_lists_of_paths(spec) {
        return Err("its rules are no list of hosts, each with a list of paths");
    }
    let mut edits = match (spec.get("backend").present(), spec.get("defaultBackend").present()) {
        (Some(_), Some(_)) => return Err("it has both a backend and a defaultBackend"),
        (Some(old), None) => spec.merge(json!({"backend": null, "defaultBackend": new_backend(old)?})),
        (None, Some(default)) => with_new_backend(default)?,
        (None, None) => Vec::new(),
    };
    for path in paths(spec) {
        edits.extend(with_new_backend(path.get("backend"))?);
        if !path.get("pathType").exists() {
            edits.extend(path.merge(json!({"pathType": "ImplementationSpecific"})));
        }
    }
    Ok(edits)
}

fn has_lists_of_paths(spec: Field<'_>) -> bool {
    let rules = spec.get("rules");
    if rules.exists() && !rules.json().is_array() {
        return false;
    }
    rules.items().all(|rule| {
        rule.json().is_object()
            && (!rule.get("http").exists() || rule.at(&["http", "paths"]).json().is_array())
    })
}

fn with_new_backend(backend: Field<'_>) -> Result<Vec<Edit>, &'static str> {
    let new = new_backend(backend)?;
    Ok(if *backend.json() == new { Vec::new() } else { backend.replace(new) })
}

fn new_backend(old: Field<'_>) -> Result<Value, &'static str> {
    let mut keys: Vec<&str> = old.entries().filter(|(_, value)| value.exists()).map(|(key, _)| key).collect();
    keys.sort_unstable();
    match keys[..] {
        ["service" | "resource"] => return Ok(old.json().to_json()),
        ["serviceName", "servicePort"] => {}
        ["serviceName"] => return Err("a backend has no servicePort"),
        _ => return Err("a backend is not just a serviceName and a servicePort"),
    }
    let written = old.get("servicePort").port().ok_or("a servicePort is no port")?;
    let port = match written.digits().map_or(written, Port::Number) {
        Port::Name(name) if old.object.awaits_a_value_in(name) => {
            return Err("a servicePort is filled in later, as a name or a number");
        }
        Port::Name(name) => json!({"name": name}),
        Port::Number(number) => json!({"number": number}),
    };
    Ok(json!({"service": {"name": old.get("serviceName").json(), "port": port}}))
}
