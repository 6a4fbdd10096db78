"""Plays prometheus-operator: turns its custom resources into a container and Prometheus's config."""

from pathlib import Path

from lab import pki
from lab.cert_manager import Secrets
from support import Object

PORT = 9090
PROBES = {"startupProbe": "/-/ready", "readinessProbe": "/-/ready", "livenessProbe": "/-/healthy"}


def generated_container(resource: Object) -> Object:
    """The main container of a Prometheus with web TLS, before `spec.containers` is merged in."""
    port = resource["spec"].get("portName", "web")
    probes = {kind: {"httpGet": {"scheme": "HTTPS", "path": path, "port": port}} for kind, path in PROBES.items()}
    return {"name": "prometheus", "image": "prometheus", "ports": [{"name": port, "containerPort": PORT}]} | probes


def container(resource: Object) -> Object:
    """The main container as operator 0.91 makes it: an override's handler replaces the generated one."""
    merged = generated_container(resource)
    for override in resource["spec"].get("containers", []):
        if override["name"] == merged["name"]:
            for kind in PROBES.keys() & override.keys():
                merged[kind] = override[kind] if "tcpSocket" in override[kind] else merged[kind] | override[kind]
    return merged


def scrape_job(monitor: Object, pod_address: str, secrets: Secrets, folder: Path) -> Object:
    [endpoint] = monitor["spec"]["endpoints"]
    given = endpoint.get("tlsConfig", {})
    tls = {"server_name": given.get("serverName", ""), "insecure_skip_verify": given.get("insecureSkipVerify", False)}
    if ca := given.get("ca", {}).get("secret"):
        tls["ca_file"] = str(pki.write(secrets[ca["name"]], folder) / ca["key"])
    return {
        "job_name": "monitor",
        "scheme": endpoint.get("scheme", "http"),
        "metrics_path": endpoint.get("path", "/metrics"),
        "tls_config": tls,
        "static_configs": [{"targets": [pod_address]}],
    }
