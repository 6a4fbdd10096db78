"""Each server of tests/products/run.yaml does what its row predicts."""

import json
import os
import sys

import pytest
import yaml

from lab import observe, pki
from support import ROOT, run

TABLE = yaml.safe_load((ROOT / "tests/products/run.yaml").read_text())
EXAMPLES = {f"{row}: {example['about']}": example for row, examples in TABLE.items() for example in examples}
FOLDERS = [ROOT / ".tools" / group / "bin" for group in ("servers", "cluster", "debian")]
ALONE = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]


@pytest.fixture(scope="module")
def certificates():
    return {f"/mnt/tls/{name}": content.decode() for name, content in pki.mint(["server"]).items()}


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_server_does_what_its_row_says(name, certificates):
    example = EXAMPLES[name]
    container, how = example["container"], example.get("run", {})
    expected = {line.split()[0]: line.split()[1:] for line in example["expect"]}
    env = {variable["name"]: variable["value"] for variable in container.get("env", [])}
    given = {
        "command": container.get("command", [how.get("program")]) + container.get("args", []),
        "share": str(ROOT / ".tools/debian/root/usr/share"),
        "first": how.get("first"),
        "env": env | {"HOME": "/mnt", "PATH": os.pathsep.join([*map(str, FOLDERS), os.defpath])},
        "files": example.get("files", {}) | certificates,
        "ports": list(map(int, expected)),
        "otherPorts": how.get("otherPorts", []),
        "path": how.get("path"),
        "prefix": {port: word for port, words in expected.items() for word in words if word.startswith("/")},
    }
    done = run([*ALONE, sys.executable, "-B", observe.__file__], stdin=json.dumps(given))
    seen = json.loads(done.stdout)
    for port, words in expected.items():
        # A row may leave open whether a port is plain.
        if "plain" not in words and "plain" in seen.get(port, []):
            seen[port].remove("plain")
    assert seen == expected, done.stderr[-3000:]


def test_a_row_says_that_it_was_run_if_and_only_if_it_is():
    files = (ROOT / "policies/products").glob("*.yaml")
    rows = [row for file in files for row in yaml.safe_load(file.read_text())["products"]]
    assert {row["name"] for row in rows if "listeners" in row and row["source"].startswith("Run: ")} == set(TABLE)
