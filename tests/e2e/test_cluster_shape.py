"""The real API server judges the shape policies: what they call rejected is, and their output is not."""

import json

import pytest
import yaml

from mended import EXPECTED, is_accepted, is_built_in, pairs
from support import CHART, run

POLICIES = ["value-type", "misplaced-field", "port-name", "duplicate-entry", "removed-api"]
POLICIES += ["invalid-value", "missing-field", "conflicting-field"]
FIXTURES = {f"{path.parts[-3]}/{path.parts[-2]}": path for path in EXPECTED if path.parts[-3] in POLICIES}


def has_repeated_key(text):
    nodes = list(yaml.compose_all(text))
    while nodes:
        node = nodes.pop()
        if isinstance(node, yaml.SequenceNode):
            nodes += node.value
        elif isinstance(node, yaml.MappingNode):
            if len({key.value for key, _ in node.value}) < len(node.value):
                return True
            nodes += [value for _, value in node.value]
    return False


@pytest.mark.parametrize("name", FIXTURES)
def test_the_input_is_rejected_and_the_output_accepted(cluster, name):
    documents = yaml.safe_load_all(FIXTURES[name].read_text())
    if definitions := [each for each in documents if each and each["kind"] == "CustomResourceDefinition"]:
        cluster.define(*definitions)
    # A monitor's selector may follow a mended label, and with no CRD the server cannot judge it.
    changed = [(before, after) for before, after in pairs(FIXTURES[name]) if definitions or is_built_in(after)]
    assert changed
    # A repeated key is lost in reading the input, so the server never sees it.
    repeats_a_key = has_repeated_key(FIXTURES[name].with_name("input.yaml").read_text())
    for before, after in changed:
        assert repeats_a_key or not is_accepted(cluster, before)
        assert is_accepted(cluster, after)


def test_helm_3_loses_a_variable_whose_repeat_is_dropped(cluster, helm_env, namespace, tmp_path):
    """Why that repair is unsafe."""
    env = helm_env(3) | {"KUBECONFIG": str(cluster.kubeconfig)}
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text((CHART / "Chart.yaml").read_text())
    for each in pairs(FIXTURES["duplicate-entry/mends-equal-variables"])[0]:
        (tmp_path / "templates/object.yaml").write_text(json.dumps(each))
        run(["helm", "upgrade", "--install", namespace, tmp_path, f"--namespace={namespace}"], env=env)
    live = cluster.get("deployment", "shop", f"--namespace={namespace}")
    assert [variable["name"] for variable in live["spec"]["template"]["spec"]["containers"][0]["env"]] == ["OTHER"]
