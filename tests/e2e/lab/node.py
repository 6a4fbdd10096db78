"""A one-node cluster with a real kubelet, controllers and containerd. It has no kube-proxy and no DNS.

It runs as an unprivileged user in namespaces of its own, so it can change nothing on the machine and reach no
other host. To make those takes root.
"""

import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

from lab.cluster import Cluster
from lab.process import eventually
from support import ROOT, Object, run, tool

FIRST_ID = 100000
PROGRAMS = {
    "cluster": ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubectl"],
    "debian": ["containerd", "containerd-shim-runc-v2", "ctr", "runc"],
}
# One image under several names holds busybox and Prometheus.
BASE, NUMBERED, PROMETHEUS = "lab.test/base:1", "lab.test/base:20240131", "lab.test/prom/prometheus:v2.34.0"


@dataclass
class Node(Cluster):
    pid: int

    def kubectl(self, *args: str, given: Iterable[Object] = (), check: bool = True) -> CompletedProcess[str]:
        command = ["nsenter", f"--target={self.pid}", "--net", tool("cluster", "kubectl"), *args]
        env = {"KUBECONFIG": str(self.kubeconfig), "HOME": str(self.kubeconfig.parent), "PATH": os.defpath}
        return run(command, stdin="\n".join(map(json.dumps, given)), env=env, check=check)


def write_image(path: Path) -> None:
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w", dereference=True) as files:
        for program in (tool("debian", "busybox"), tool("cluster", "prometheus")):
            files.add(program, f"bin/{program.name}")
        for applet in ("sh", "sleep", "httpd", "cat", "mkdir", "wget", "test"):
            link = tarfile.TarInfo(f"bin/{applet}")
            link.type, link.linkname = tarfile.SYMTYPE, "busybox"
            files.addfile(link)
    config = {
        "architecture": "amd64",
        "os": "linux",
        "config": {"Cmd": ["sleep", "86400"], "Env": ["PATH=/bin"]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer.getvalue()).hexdigest()}"]},
    }
    manifest = [{"Config": "config", "RepoTags": [BASE, NUMBERED, PROMETHEUS], "Layers": ["layer"]}]
    parts = {
        "layer": layer.getvalue(),
        "config": json.dumps(config).encode(),
        "manifest.json": json.dumps(manifest).encode(),
    }
    with tarfile.open(path, "w") as image:
        for name, content in parts.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            image.addfile(entry, io.BytesIO(content))


def furnish(folder: Path) -> None:
    """Copies all that the node needs, since its user may not be able to read the checkout."""
    (folder / "bin").mkdir()
    for group, names in PROGRAMS.items():
        for name in names:
            shutil.copy(tool(group, name), folder / "bin")
    shutil.copytree(ROOT / ".tools/debian/root/usr/lib/cni", folder / "plugins")
    shutil.copy(Path(__file__).with_name("node.sh"), folder)
    write_image(folder / "image.tar")
    for path in (folder, *folder.rglob("*")):
        os.chown(path, FIRST_ID, FIRST_ID)


@contextmanager
def start() -> Iterator[Node]:
    assert os.geteuid() == 0, "the node needs root, to map the ids of its user namespace"
    with TemporaryDirectory() as name:
        folder = Path(name)
        furnish(folder)
        # It waits for its ids to be mapped. The script then runs until its stdin closes.
        inside = "read -r; exec unshare --mount --net --uts --pid --fork --kill-child --mount-proc bash node.sh"
        with (folder / "node.log").open("w") as log:
            process = subprocess.Popen(
                ["unshare", "--user", "bash", "-c", inside],
                cwd=folder,
                env={"PATH": os.defpath},
                user=FIRST_ID,
                group=FIRST_ID,
                extra_groups=[],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
        assert process.stdin
        try:
            for ids in ("uid_map", "gid_map"):
                eventually(lambda ids=ids: Path(f"/proc/{process.pid}/{ids}").write_text(f"0 {FIRST_ID} 65536"), 10)
            process.stdin.write(b"\n")
            process.stdin.flush()

            def has_ended_or_is_ready() -> None:
                assert process.poll() is not None or (folder / "ready").exists()

            eventually(has_ended_or_is_ready, seconds=300)
            logs = "\n".join(f"== {log.name}\n{log.read_text()[-1500:]}" for log in folder.glob("*.log"))
            assert process.poll() is None, f"the node did not start:\n{logs}"
            yield Node(folder / "kubeconfig", process.pid)
        finally:
            process.stdin.close()
            try:
                process.wait(timeout=30)
            finally:
                process.kill()
