"""Argo CD's API server and repo server, and our plugin's sidecar. No controller runs, so nothing is synced."""

import json
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from lab.cluster import Cluster, definition
from lab.process import LOOPBACK, connect, eventually, free_port, running
from support import ROOT, Object, tool

NAMESPACE = "argocd"
API_VERSION = "argoproj.io/v1alpha1"
KINDS = ("Application", "ApplicationSet", "AppProject")


@dataclass
class ArgoCd:
    cluster: Cluster
    port: int

    def call(self, path: str, body: Object | None = None) -> Object:
        data = json.dumps(body).encode() if body else None
        request = Request(f"http://{LOOPBACK}:{self.port}/api/{path}", data, {"Content-Type": "application/json"})
        try:
            return json.load(build_opener(ProxyHandler({})).open(request, timeout=120))
        except HTTPError as error:
            raise AssertionError(error.read().decode()) from error

    def manifests(self, application: Object) -> list[Object]:
        self.cluster.apply([application], NAMESPACE)
        path = f"v1/applications/{application['metadata']['name']}/manifests"
        return [json.loads(text) for text in eventually(lambda: self.call(path), seconds=10)["manifests"]]

    def applications(self, application_set: Object) -> list[Object]:
        return self.call("v1/applicationsets/generate", {"applicationSet": application_set})["applications"]


def install(cluster: Cluster) -> None:
    cluster.add_namespaces(NAMESPACE)
    cluster.define(*(definition("argoproj.io", kind, ["v1alpha1"]) for kind in KINDS))

    def own(kind: str, name: str, **fields: object) -> Object:
        metadata = {"name": name, "labels": {"app.kubernetes.io/part-of": "argocd"}}
        return {"apiVersion": API_VERSION if kind in KINDS else "v1", "kind": kind, "metadata": metadata, **fields}

    anything = {"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}]}
    cluster.apply(
        [
            own("ConfigMap", "argocd-cm", data={"kustomize.buildOptions": "--enable-helm"}),
            own("ConfigMap", "argocd-rbac-cm"),
            own("Secret", "argocd-secret"),
            own("AppProject", "default", spec=anything),
        ],
        NAMESPACE,
    )


@contextmanager
def start(cluster: Cluster, folder: Path, env: Mapping[str, str]) -> Iterator[ArgoCd]:
    """`env` has the programs that the repo server and the plugin run."""
    install(cluster)
    redis_port, repo_port, port = free_port(), free_port(), free_port()
    shutil.copy(ROOT / "examples/argocd/plugin.yaml", folder)
    with ExitStack() as stack:
        # The path of a socket must be short.
        sockets = Path(stack.enter_context(TemporaryDirectory(prefix="cmp-")))
        env = {
            **{key: value for key, value in env.items() if key == "PATH" or key.startswith(("HELM_", "XDG_"))},
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "KUBECONFIG": str(cluster.kubeconfig),
            "ARGOCD_FAKE_IN_CLUSTER": "true",
            "ARGOCD_GPG_ENABLED": "false",
            "ARGOCD_PLUGINSOCKFILEPATH": str(sockets),
        }

        def serve(name: str, ready: Callable[[], object], *flags: str) -> None:
            command = [tool("controllers", "argocd"), *flags]
            stack.enter_context(running(command, folder / f"{name}.log", ready, env | {"ARGOCD_BINARY_NAME": name}))

        def listening(own_port: int) -> list[str]:
            metrics = [f"--metrics-address={LOOPBACK}", f"--metrics-port={free_port()}"]
            return [f"--address={LOOPBACK}", f"--port={own_port}", f"--redis={LOOPBACK}:{redis_port}", *metrics]

        def has_socket() -> None:
            assert list(sockets.iterdir())

        redis = [tool("servers", "redis-server"), "--bind", LOOPBACK, "--port", str(redis_port), "--save", ""]
        stack.enter_context(running(redis, folder / "redis.log", lambda: connect(redis_port)))
        serve("argocd-cmp-server", has_socket, f"--config-dir-path={folder}")
        serve("argocd-repo-server", lambda: connect(repo_port), *listening(repo_port), "--disable-tls")
        argo = ArgoCd(cluster, port)
        peers = [
            f"--repo-server={LOOPBACK}:{repo_port}",
            "--repo-server-plaintext",
            f"--dex-server={LOOPBACK}:{free_port()}",
        ]
        flags = [f"--namespace={NAMESPACE}", "--insecure", "--disable-auth", *peers]
        serve("argocd-server", lambda: argo.call("version"), *listening(port), *flags)
        yield argo
