"""The API server and Helm judge what kubemend says of upgrades."""

import shutil

import pytest
import yaml

from support import CHART, ROOT, objects, post_renderer, run

EXAMPLES = yaml.safe_load((ROOT / "tests/updates/examples.yaml").read_text())["examples"]
MENDED = sorted(path.parent for path in (ROOT / "fixtures/immutable-field").glob("*/expected.yaml"))
HELMS = pytest.mark.parametrize("version", [3, 4], ids=["helm3", "helm4"])


def merged(target, patch):
    if not isinstance(patch, dict):
        return patch
    result = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        result[key] = merged(result.get(key), value)
    return {key: value for key, value in result.items() if value is not None}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["object"]["kind"])
def test_the_server_gives_each_change_its_verdict(example, cluster, namespace):
    accounts = [{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": n}} for n in ("default", "other")]
    cluster.apply(accounts, namespace)
    installed = merged({"metadata": {"name": namespace}} | example["object"], example.get("installed", {}))
    if installed["kind"] == "CustomResourceDefinition":
        cluster.define(installed)
    else:
        cluster.apply([installed], namespace)
    options = ["--server-side", "--dry-run=server", f"--namespace={namespace}", "--filename=-"]
    for verdict in ("refused", "accepted"):
        for change in example.get(verdict, []):
            answer = cluster.kubectl("apply", *options, given=[merged(installed, change)], check=False)
            assert (answer.returncode == 0) == (verdict == "accepted"), f"{change}: {answer.stderr}"


class Release:
    """A release of a chart that renders whatever it is given."""

    def __init__(self, env, name, folder):
        self.env, self.name, self.chart = env, name, folder / "chart"
        self.previous = folder / "previous.yaml"
        (self.chart / "templates").mkdir(parents=True)
        shutil.copy(CHART / "Chart.yaml", self.chart)
        (self.chart / "templates/all.yaml").write_text('{{ .Files.Get "render.yaml" }}')

    def helm(self, *args, check=True):
        return run(["helm", f"--namespace={self.name}", *args], env=self.env, check=check)

    def upgrade(self, render, *args, check=True):
        (self.chart / "render.yaml").write_text(render.read_text().replace("prod", self.name))
        return self.helm("upgrade", "--install", self.name, self.chart, *args, check=check)

    def upgrade_mended(self, render, *options, check=True):
        self.previous.write_text(self.helm("get", "manifest", self.name).stdout)
        return self.upgrade(render, *post_renderer(f"--previous={self.previous}", *options), check=check)


@pytest.fixture
def release(version, helm_env, cluster, namespace, tmp_path):
    started = Release(helm_env(version) | {"KUBECONFIG": str(cluster.kubeconfig)}, namespace, tmp_path)
    yield started
    started.helm("uninstall", namespace, "--ignore-not-found", check=False)


@HELMS
@pytest.mark.parametrize("fixture", MENDED, ids=lambda path: path.name)
def test_a_mended_upgrade_succeeds_and_so_does_the_next(fixture, version, release, cluster):
    release.upgrade(fixture / "previous.yaml")
    if fixture.name.startswith("mends-null-class"):
        # As a cluster with a default class does.
        patch = '--patch={"spec":{"storageClassName":"standard"}}'
        name = objects((fixture / "previous.yaml").read_text())[0]["metadata"]["name"]
        cluster.kubectl("patch", "pvc", name, f"--namespace={release.name}", "--type=merge", patch)
    assert release.upgrade(fixture / "input.yaml", check=False).returncode != 0
    release.helm("rollback", release.name, "1", check=False)
    options = ["--unsafe-fixes"] if "unsafeFixes" in (fixture / "config.yaml").read_text() else []
    if (fixture.name, version) == ("mends-null-class-installed-so", 3):
        failed = release.upgrade_mended(fixture / "input.yaml", check=False)
        assert failed.returncode != 0 and "Helm 3 clears the class all the same" in failed.stderr
        return
    release.upgrade_mended(fixture / "input.yaml", *options)
    release.upgrade_mended(fixture / "input.yaml", *options)


def is_live(cluster, release, claim):
    found = cluster.get("pvc", f"--namespace={release.name}")["items"]
    return any(each["metadata"]["name"] == claim and "deletionTimestamp" not in each["metadata"] for each in found)


@HELMS
def test_a_claim_survives_a_stopped_upgrade_and_not_a_forced_one(version, release, cluster):
    fixture = ROOT / "fixtures/upgrade-loss/holds-renamed-claim"
    installed = objects((fixture / "previous.yaml").read_text())
    [claim] = [each["metadata"]["name"] for each in installed if each["kind"] == "PersistentVolumeClaim"]
    release.upgrade(fixture / "previous.yaml")
    stopped = release.upgrade_mended(fixture / "input.yaml", check=False)
    assert stopped.returncode != 0 and "upgrade-loss" in stopped.stderr
    assert is_live(cluster, release, claim)
    release.upgrade_mended(fixture / "input.yaml", "--fail-on=never")
    assert not is_live(cluster, release, claim)


@HELMS
def test_helm_keeps_a_claim_that_was_annotated_in_the_cluster(version, release, cluster):
    fixture = ROOT / "fixtures/upgrade-loss/holds-renamed-claim"
    release.upgrade(fixture / "previous.yaml")
    [claim] = [each["metadata"]["name"] for each in cluster.get("pvc", f"--namespace={release.name}")["items"]]
    cluster.kubectl("annotate", "pvc", claim, f"--namespace={release.name}", "helm.sh/resource-policy=keep")
    release.upgrade_mended(fixture / "input.yaml", "--fail-on=never")
    assert is_live(cluster, release, claim)
