"""On a real kubelet, each broken pod shows its symptom, and gets ready once it is mended."""

import json
from pathlib import Path

import pytest
import yaml

from lab import node as lab_node
from lab import pki, prometheus_operator
from lab.process import eventually
from support import find, fixture_input, run

CASES = yaml.safe_load(Path(__file__).with_name("pods.yaml").read_text())
NAMESPACES = {name: f"case-{index}" for index, name in enumerate(CASES)}
OTHERS = "Other faults give that message too:"
CERTIFICATES = {name: content.decode() for name, content in pki.mint(["app"]).items()}


def render(case):
    container = {"name": "app", "image": lab_node.BASE} | case.get("container", {})
    for kind in prometheus_operator.PROBES.keys() & container.keys():
        container[kind] = container[kind] | {"periodSeconds": 2, "timeoutSeconds": 3}
    pod = {"terminationGracePeriodSeconds": 0, "containers": [container]} | case.get("pod", {})
    others = list(case.get("objects", []))
    if "files" in case:
        pod["volumes"] = [{"name": "config", "configMap": {"name": "config"}}]
        files = case["files"] | (CERTIFICATES if "web.yml" in case["files"] else {})
        others.append({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "config"}, "data": files})
    labels = {"app": "app"}
    workload = {
        "apiVersion": "apps/v1",
        "kind": case.get("kind", "Deployment"),
        "metadata": {"name": case.get("name", "app")},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}},
    }
    return json.loads(json.dumps([*others, workload]))


@pytest.fixture(scope="module")
def node():
    """With every case applied, so that they all fail at the same time."""
    with lab_node.start() as started:
        started.add_namespaces(*NAMESPACES.values(), "operator", "rollout")
        for name, case in CASES.items():
            started.apply(render(case), NAMESPACES[name])
        yield started


def await_symptom(node, namespace, symptom):
    """The line of an event or a log that holds it."""

    def look():
        told = [event.get("message", "") for event in node.get("events", f"--namespace={namespace}")["items"]]
        told += node.kubectl("logs", f"--namespace={namespace}", "--selector=app", check=False).stdout.splitlines()
        showing = [line for line in told if symptom in line]
        assert showing, told
        return showing[0]

    return eventually(look, seconds=150)


def ready_pods(node, namespace):
    pods = node.get("pods", f"--namespace={namespace}")["items"]
    ready = {"type": "Ready", "status": "True"}.items()
    return [pod for pod in pods if any(ready <= own.items() for own in pod["status"].get("conditions", []))]


def await_rollout(node, namespace):
    node.kubectl("rollout", "status", "deployment", f"--namespace={namespace}", "--timeout=150s")
    assert ready_pods(node, namespace)


def explained(kubemend, message):
    """The policies that `explain` gives for a message."""
    lines = run([kubemend, "explain", "--", message], env={}).stdout.splitlines()
    others = lines[lines.index(OTHERS) + 2 :] if OTHERS in lines else []
    return [lines[0].removeprefix("## "), *(line.split()[0] for line in others)]


@pytest.mark.parametrize("name", CASES)
def test_the_pod_fails_and_gets_ready_once_mended(name, node, mend, kubemend):
    case, namespace = CASES[name], NAMESPACES[name]
    message = await_symptom(node, namespace, case["symptom"])
    assert not ready_pods(node, namespace)
    if case.get("explained", True):
        assert case["policy"] in explained(kubemend, message), message
    broken = render(case)
    checked = run([kubemend, "check", "--format=json", "-"], stdin=yaml.safe_dump_all(broken), env={}, check=False)
    assert case["policy"] in [finding["policy"] for finding in json.loads(checked.stdout)["findings"]]
    if case.get("mended", True):
        node.apply(mend(broken, *case.get("options", [])), namespace)
        await_rollout(node, namespace)
    node.kubectl("delete", "deployments,statefulsets", "--all", f"--namespace={namespace}", "--wait=false")


def test_an_operators_probes_pass_while_client_certificates_stay_required(node, mend):
    broken = fixture_input("probe-mtls/mends-prometheus-version-given")
    before = find(broken, "Prometheus")
    after = find(mend(broken, "--assume=prometheus-operator=0.91.0"), "Prometheus")
    assert after["spec"]["web"] == before["spec"]["web"]
    server = CASES["a probe has no client certificate"]

    def generated(resource):
        made = prometheus_operator.container(resource) | {"image": lab_node.PROMETHEUS}
        return render(server | {"container": server["container"] | made})

    node.apply(generated(before), "operator")
    await_symptom(node, "operator", "client didn't provide a certificate")
    assert not ready_pods(node, "operator")
    node.apply(generated(after), "operator")
    await_rollout(node, "operator")


def test_an_update_waits_for_the_claim_until_it_is_mended(node, mend, kubemend):
    """One node can only show this with ReadWriteOncePod."""
    storage = {"accessModes": ["ReadWriteOncePod"], "storageClassName": ""}
    volume = storage | {"capacity": {"storage": "1Mi"}, "hostPath": {"path": "/var/lib/data"}}
    node.apply([{"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "disk"}, "spec": volume}])
    request = storage | {"volumeName": "disk", "resources": {"requests": {"storage": "1Mi"}}}

    def release(version):
        claim = {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": request}
        container = {"env": [{"name": "VERSION", "value": version}], "volumeMounts": [{"name": "a", "mountPath": "/a"}]}
        volumes = [{"name": "a", "persistentVolumeClaim": {"claimName": "data"}}]
        objects = render({"objects": [claim], "container": container, "pod": {"volumes": volumes}})
        find(objects, "Deployment")["spec"]["replicas"] = 1
        return objects

    node.apply(release("one"), "rollout")
    await_rollout(node, "rollout")
    node.apply(release("two"), "rollout")
    assert explained(kubemend, await_symptom(node, "rollout", "ReadWriteOncePod")) == ["rollout-deadlock"]
    node.apply(mend(release("two"), "--unsafe-fixes"), "rollout")
    await_rollout(node, "rollout")
