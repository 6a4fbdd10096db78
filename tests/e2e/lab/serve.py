"""For scripts/bench: a cluster with a render's CRDs and namespaces. It prints its kubeconfig, and ends with stdin."""

import sys
import tempfile
from pathlib import Path

from lab.cluster import start
from support import objects

if __name__ == "__main__":
    render = objects(Path(sys.argv[1]).read_text())
    with tempfile.TemporaryDirectory() as folder, start(Path(folder)) as cluster:
        cluster.add_namespaces(*{"shop", *(each["metadata"].get("namespace") or "shop" for each in render)})
        definitions = [each for each in render if each["kind"] == "CustomResourceDefinition"]
        for command in (["apply", "--server-side", "--force-conflicts"], ["wait", "--for=condition=Established"]):
            cluster.kubectl(*command, "--filename=-", given=definitions, check=False)
        print(cluster.kubeconfig, flush=True)
        sys.stdin.read()
