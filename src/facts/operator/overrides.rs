//! A generated container's probes, and what the user's overrides in a custom resource make of them.

use crate::facts::probe::{Handler, Probe};
use crate::kube::{Field, Port};

/// The entry of a list of containers that is merged into a generated one; absent if there is none.
pub fn named<'a>(containers: Field<'a>, name: &str) -> Field<'a> {
    containers
        .items()
        .find(|container| container.get("name").str() == Some(name))
        .unwrap_or(containers.get(name))
}

/// A generated probe once the user's override is merged into it. `None` if it no longer is HTTP.
pub fn overridden<'a>(generated: Probe<'a>, container: Field<'a>) -> Option<Probe<'a>> {
    let written = container.get(generated.kind);
    if ["tcpSocket", "grpc", "exec"].iter().any(|handler| written.get(handler).exists()) {
        return None;
    }
    let http = written.get(Handler::Http.key());
    Some(Probe {
        port: http.get("port").port().unwrap_or(generated.port),
        path: http.get("path").str().unwrap_or(generated.path),
        tls: http.get("scheme").str().map_or(generated.tls, |scheme| scheme == "HTTPS"),
        host: http.get("host").str().or(generated.host),
        ..generated
    })
}

/// A plain HTTP probe that an operator derives from the setting `at`.
pub fn http_probe<'a>(kind: &'static str, port: Port<'a>, path: &'a str, at: Field<'a>) -> Probe<'a> {
    Probe { kind, handler: Handler::Http, port, path, tls: false, host: None, at, generated: true }
}
