"""A real Prometheus, scraping before and after kubemend."""

import json
from collections.abc import Callable
from pathlib import Path

import pytest

from lab import cert_manager, pod, prometheus, prometheus_operator, workload
from lab.cluster import Cluster
from lab.process import LOOPBACK, free_port
from support import Object, container, find, fixture_input, run

Render = Callable[..., list[Object]]


def scrape(render: list[Object], folder: Path) -> Object:
    """What Prometheus makes of the render's ServiceMonitor, against the certificate that the pod serves."""
    secrets = cert_manager.issue(render)
    controller = find(render, "Deployment")
    served = workload.mounts(controller, secrets)[workload.flag(container(controller), "--metrics-cert-path")]
    port = free_port()
    job = prometheus_operator.scrape_job(find(render, "ServiceMonitor"), f"{LOOPBACK}:{port}", secrets, folder / "ca")
    assert not job["tls_config"]["insecure_skip_verify"]
    with pod.serving(LOOPBACK, port, [served]), prometheus.start(folder / "server", job=job) as server:
        return server.scraped_target()


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({}, "because it doesn't contain any IP SANs"),
        ({"ca": None}, "because it doesn't contain any IP SANs"),
        (
            {"serverName": "web-webhook.web.svc"},
            "certificate is valid for web-metrics.web.svc, not web-webhook.web.svc",
        ),
    ],
    ids=["no-server-name", "no-server-name-or-ca", "name-of-the-other-certificate"],
)
def test_the_scrape_comes_up(render_chart: Render, mend: Render, change: Object, error: str, tmp_path: Path) -> None:
    render = render_chart("web")
    [endpoint] = find(render, "ServiceMonitor")["spec"]["endpoints"]
    endpoint["tlsConfig"] = {key: value for key, value in (endpoint["tlsConfig"] | change).items() if value}

    before = scrape(render, tmp_path / "before")
    assert before["health"] == "down" and error in before["lastError"]
    after = scrape(mend(render), tmp_path / "after")
    assert (after["health"], after["lastError"]) == ("up", "")


def policy_for(kubemend: Path, message: str) -> str:
    return run([kubemend, "explain", "--", message], env={}).stdout.splitlines()[0].removeprefix("## ")


def test_a_scrape_below_a_prefix_comes_up(mend: Render, kubemend: Path, tmp_path: Path) -> None:
    render = fixture_input("monitor-path/mends-operators-route-prefix")
    with prometheus.start(tmp_path / "target", flags=["--web.route-prefix=/prom"]) as target:

        def scraped(objects: list[Object], folder: str) -> Object:
            monitor, address = find(objects, "ServiceMonitor"), f"{LOOPBACK}:{target.port}"
            job = prometheus_operator.scrape_job(monitor, address, {}, tmp_path / "ca")
            with prometheus.start(tmp_path / folder, job=job) as server:
                return server.scraped_target()

        assert policy_for(kubemend, scraped(render, "before")["lastError"]) == "monitor-path"
        assert scraped(mend(render), "after")["health"] == "up"


def test_prometheus_takes_the_mended_timeout(mend: Render, kubemend: Path, tmp_path: Path) -> None:
    def start(objects: list[Object], folder: str) -> None:
        [endpoint] = find(objects, "ServiceMonitor")["spec"]["endpoints"]
        job = {"job_name": "a", "scrape_interval": endpoint["interval"], "scrape_timeout": endpoint["scrapeTimeout"]}
        with prometheus.start(tmp_path / folder, job=job):
            pass

    render = fixture_input("monitor-timeout/mends-longer-than-interval")
    with pytest.raises(RuntimeError) as refusal:
        start(render, "before")
    assert policy_for(kubemend, str(refusal.value)) == "monitor-timeout"
    start(mend(render), "after")


def test_a_token_brings_the_scrape_of_a_real_api_server_up(
    cluster: Cluster, mend: Render, kubemend: Path, tmp_path: Path
) -> None:
    """It demands a token as metrics-server does, by the same library."""
    access = json.loads(cluster.kubeconfig.read_text())
    address = access["clusters"][0]["cluster"]["server"].removeprefix("https://")

    def scraped(objects: list[Object], folder: str) -> Object:
        monitor = find(objects, "ServiceMonitor")
        job = prometheus_operator.scrape_job(monitor, address, {}, tmp_path / "ca")
        job |= {"scrape_interval": "3s"}
        if "bearerTokenFile" in monitor["spec"]["endpoints"][0]:
            job["bearer_token"] = access["users"][0]["user"]["token"]
        with prometheus.start(tmp_path / folder, job=job) as server:
            return server.scraped_target()

    render = fixture_input("monitor-auth/holds-another-path-is-allowed")
    assert policy_for(kubemend, scraped(render, "before")["lastError"]) == "monitor-auth"
    assert scraped(mend(render, "--unsafe-fixes"), "after")["health"] == "up"
