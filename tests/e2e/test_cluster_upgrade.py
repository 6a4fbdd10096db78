"""`helm upgrade` takes each kind of safe repair to a release that was installed without it."""

import re
import shutil
from pathlib import Path

import jsonpatch
import pytest
import yaml

from mended import EXPECTED, is_built_in, pairs
from support import CHART, run


def kinds_of_repair():
    """One fixture for each policy, kind and field that a default run changes."""
    chosen = {}
    for expected in EXPECTED:
        if " unsafe " in expected.with_name("findings.txt").read_text():
            continue
        # These start from their previous render, in test_cluster_updates.py.
        if expected.with_name("previous.yaml").exists():
            continue
        for before, after in pairs(expected):
            if before and is_built_in(before) and is_built_in(after) and before["apiVersion"] == after["apiVersion"]:
                for operation in jsonpatch.make_patch(before, after):
                    field = re.sub(r"/\d+", "", operation["path"])
                    chosen.setdefault((expected.parts[-3], after["kind"], field), (expected, before, after))
    return {f"{path.parts[-3]}/{path.parts[-2]}/{new['kind']}": (old, new) for path, old, new in chosen.values()}


REPAIRS = kinds_of_repair()


def holds(live, wanted):
    if isinstance(wanted, dict):
        return all(holds((live or {}).get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(live or []) == len(wanted) and all(any(holds(own, item) for own in live) for item in wanted)
    # The server drops empty values, and writes quantities as strings.
    return str(live) == str(wanted) or not wanted and not live


@pytest.mark.parametrize("version", [3, 4], ids=["helm3", "helm4"])
@pytest.mark.parametrize("name", REPAIRS)
def test_upgrade_applies_the_repair(name, version, helm_env, cluster, namespace, tmp_path: Path):
    env = helm_env(version) | {"KUBECONFIG": str(cluster.kubeconfig)}
    shutil.copy(CHART / "Chart.yaml", tmp_path)
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/object.yaml").write_text('{{ .Files.Get "object.yaml" }}')

    def placed(each):
        return each | {"metadata": {key: value for key, value in each["metadata"].items() if key != "namespace"}}

    def helm(*args, check=True):
        return run(["helm", f"--namespace={namespace}", *args], env=env, check=check)

    def upgrade(each, check):
        (tmp_path / "object.yaml").write_text(yaml.safe_dump(each))
        return helm("upgrade", "--install", namespace, tmp_path, check=check)

    before, after = map(placed, REPAIRS[name])
    try:
        # What the server rejects was never installed, so its repair is a first install.
        if upgrade(before, check=False).returncode:
            helm("uninstall", namespace, "--ignore-not-found", check=False)
        upgrade(after, check=True)
        live = cluster.get(after["kind"], after["metadata"]["name"], f"--namespace={namespace}")
        assert holds(live, {key: value for key, value in after.items() if key != "stringData"})
    finally:
        helm("uninstall", namespace, "--ignore-not-found", check=False)
