"""Webhook calls through a real API server, before and after kubemend."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import pytest

from lab import cert_manager, percona_operator, pod, workload
from lab.cluster import Cluster, definition
from lab.process import eventually, free_port
from support import Object, container, find, fixture_input

Render = Callable[..., list[Object]]
UNTRUSTED = "x509: certificate signed by unknown authority"


def create(cluster: Cluster, namespace: str, api_version: str = "v1", kind: str = "ConfigMap") -> str:
    """What kubectl says to creating an object that the namespace's webhook is for."""
    metadata = {
        "generateName": "probe-",
        "namespace": namespace,
        "labels": {"demo.example.com/validated-by": namespace},
    }
    done = cluster.kubectl(
        "create", "--filename=-", given=[{"apiVersion": api_version, "kind": kind, "metadata": metadata}], check=False
    )
    return done.stdout + done.stderr


def expect(call: Callable[[], str], *texts: str) -> None:
    """The API server takes a moment to notice a new configuration."""

    def says_all() -> None:
        answer = call()
        assert all(text in answer for text in texts), answer

    eventually(says_all, seconds=30)


@contextmanager
def deployed(cluster: Cluster, namespace: str, render: list[Object]) -> Iterator[None]:
    """Applies a render of the example chart, and serves its webhook behind its Service."""
    secrets = cert_manager.issue(render)
    cluster.apply(cert_manager.inject(render, secrets), namespace)
    controller = find(render, "Deployment")
    served = workload.mounts(controller, secrets)[workload.flag(container(controller), "--webhook-cert-path")]
    service = cluster.get("service", f"{namespace}-webhook", f"--namespace={namespace}")["spec"]
    with pod.serving(service["clusterIP"], service["ports"][0]["port"], [served]):
        yield


@pytest.fixture
def broken(render_chart: Render, namespace: str) -> list[Object]:
    return render_chart(namespace, f"webhook.servicePort={free_port()}")


def test_injection_aimed_at_nothing(cluster: Cluster, namespace: str, broken: list[Object], mend: Render) -> None:
    call = partial(create, cluster, namespace)
    with deployed(cluster, namespace, broken):
        expect(call, "failed calling webhook", UNTRUSTED)
    with deployed(cluster, namespace, mend(broken)):
        expect(call, "created", pod.ADMITTED)


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"name": "webhook-service"}, 'service "webhook-service" not found'),
        ({"namespace": "system"}, '-webhook" not found'),
        ({"port": 9443}, "no service port 9443 found for service"),
    ],
    ids=["name", "namespace", "port"],
)
def test_wrong_service_reference(
    cluster: Cluster, namespace: str, broken: list[Object], mend: Render, wrong: Object, error: str
) -> None:
    render = mend(broken)
    find(render, "ValidatingWebhookConfiguration")["webhooks"][0]["clientConfig"]["service"] |= wrong
    call = partial(create, cluster, namespace)
    with deployed(cluster, namespace, render):
        expect(call, "failed calling webhook", error)
    with deployed(cluster, namespace, mend(render)):
        expect(call, "created", pod.ADMITTED)


def test_conversion_webhook_on_the_wrong_port(
    cluster: Cluster, namespace: str, broken: list[Object], mend: Render
) -> None:
    """As in the OpenTelemetry operator's chart: the Service's port moved, and the CRD still implies 443."""
    group = f"{namespace}.example.com"
    crd = definition(group, "Collector", ["v1", "v1alpha1"])
    crd["metadata"]["annotations"] = {"cert-manager.io/inject-ca-from": f"{namespace}/{namespace}-webhook"}
    client = {"service": {"name": f"{namespace}-webhook", "namespace": namespace, "path": "/convert"}}
    crd["spec"]["conversion"] = {
        "strategy": "Webhook",
        "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client},
    }
    render = [*mend(broken), crd]
    call = partial(create, cluster, namespace, f"{group}/v1alpha1", "Collector")
    with deployed(cluster, namespace, render):
        expect(call, "conversion webhook for", "no service port 443 found for service")
    with deployed(cluster, namespace, mend(render)):
        expect(call, "created")
        assert cluster.get(f"collectors.v1.{group}", f"--namespace={namespace}")["items"]


@contextmanager
def percona(cluster: Cluster, namespace: str, render: list[Object]) -> Iterator[None]:
    cluster.apply(render, namespace)
    secrets = cert_manager.issue(render)
    operator = find(render, "Deployment")
    # The pods start only if every Secret that they mount gets written.
    workload.mounts(operator, secrets)
    replicas = percona_operator.start_replicas(operator, namespace, secrets)
    port = free_port()
    cluster.kubectl("delete", "service", percona_operator.SERVICE, f"--namespace={namespace}", "--ignore-not-found")
    cluster.apply(percona_operator.register(replicas[0], namespace, port), namespace)
    address = cluster.get("service", percona_operator.SERVICE, f"--namespace={namespace}")["spec"]["clusterIP"]
    with pod.serving(address, port, replicas):
        expect(partial(create, cluster, namespace), "created", pod.ADMITTED)
        yield


@pytest.mark.parametrize(("option", "replicas"), [("--assume=cert-manager", 3), ("--unsafe-fixes", 1)])
def test_replicas_with_different_cas(
    cluster: Cluster, namespace: str, mend: Render, option: str, replicas: int
) -> None:
    render = fixture_input("webhook-replica-ca/mends-percona-with-cert-manager")
    find(render, "ClusterRoleBinding")["subjects"][0]["namespace"] = namespace
    with percona(cluster, namespace, render):
        answers = [create(cluster, namespace) for _ in range(6)]
    # Only the calls that reach the leader, one replica of three, get through.
    assert sum(pod.ADMITTED in answer for answer in answers) == 2, answers
    assert sum(UNTRUSTED in answer and "crypto/rsa: verification error" in answer for answer in answers) == 4, answers

    mended = mend(render, f"--namespace={namespace}", option)
    assert find(mended, "Deployment")["spec"]["replicas"] == replicas
    with percona(cluster, namespace, mended):
        answers = [create(cluster, namespace) for _ in range(6)]
    assert all("created" in answer and pod.ADMITTED in answer for answer in answers), answers
