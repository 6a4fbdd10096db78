"""What `--render` makes of a repository equals what Argo CD's servers and `flux build` make of it."""

import shutil
from pathlib import Path

import pytest
import yaml

from hosts import CHART, EXAMPLES, identity, with_programs
from lab import argocd
from repositories import Repository
from support import assert_chart_is_mended, objects, run, tool

CASES = yaml.safe_load(Path(__file__).with_name("controllers.yaml").read_text())
DESTINATION = {"server": "https://kubernetes.default.svc", "namespace": "shop"}
# A controller marks what it deploys.
MARKS = ("kustomize.toolkit.fluxcd.io/", "argocd.argoproj.io/tracking-id")
CLUSTERS = [
    {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": stage, "labels": {"argocd.argoproj.io/secret-type": "cluster", "stage": stage}},
        "stringData": {"name": f"{stage}-eu", "server": f"https://{stage}.invalid"},
    }
    for stage in ("prod", "staging")
]


@pytest.fixture(scope="module")
def env(helm_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    programs = [tool("render", "kustomize"), tool("render", "yq"), EXAMPLES / "argocd/kubemend-generate"]
    return with_programs(helm_env(3) | {"XDG_CACHE_HOME": str(folder / "cache")}, folder / "bin", programs)


@pytest.fixture(scope="module")
def argo(cluster, env, tmp_path_factory):
    with argocd.start(cluster, tmp_path_factory.mktemp("argocd"), env) as started:
        cluster.apply(CLUSTERS, argocd.NAMESPACE)
        yield started


@pytest.fixture
def repository(env, tmp_path):
    repository = Repository(tmp_path / "repository", env)
    repository.write(CASES["files"] | {".kubemend.yaml": {"exclude": [name.split("/")[0] for name in CASES["files"]]}})
    repository.commit()
    return repository


def comparable(render):
    for each in render:
        for key in ("labels", "annotations"):
            own = {name: value for name, value in each["metadata"].pop(key, {}).items() if not name.startswith(MARKS)}
            each["metadata"] |= {key: own} if own else {}
    assert render
    return sorted(render, key=identity)


def application(name, repository, sources):
    sources = [{"repoURL": f"file://{repository.top}", "targetRevision": "HEAD"} | source for source in sources]
    spec = {"project": "default", "destination": DESTINATION}
    spec |= {"sources": sources} if len(sources) > 1 else {"source": sources[0]}
    metadata = {"name": name, "namespace": argocd.NAMESPACE}
    return {"apiVersion": argocd.API_VERSION, "kind": "Application", "metadata": metadata, "spec": spec}


@pytest.mark.parametrize("name", CASES["flux"])
def test_a_kustomization_equals_flux_build(repository, name):
    spec = CASES["flux"][name] | {"interval": "1m", "prune": True}
    kustomization = {
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
        "kind": "Kustomization",
        "metadata": {"name": name, "namespace": "flux-system"},
        "spec": spec | {"sourceRef": {"kind": "GitRepository", "name": "flux-system"}},
    }
    repository.write({"sync.yaml": kustomization})
    ours = repository.renders()[f"Kustomization flux-system/{name}"]
    flags = ["--dry-run", f"--path={spec['path']}", "--kustomization-file=sync.yaml", "--ignore-paths=none"]
    built = run(
        [tool("controllers", "flux"), "build", "kustomization", name, *flags], cwd=repository.top, env=repository.env
    )
    assert comparable(ours) == comparable(objects(built.stdout))


@pytest.mark.parametrize("name", CASES["argo"])
def test_an_application_equals_the_repo_servers(argo, repository, name):
    own = application(name, repository, CASES["argo"][name])
    repository.write({"application.yaml": own})
    assert comparable(repository.renders()[f"Application argocd/{name}"]) == comparable(argo.manifests(own))


@pytest.mark.parametrize("name", CASES["sets"])
def test_an_application_set_generates_what_argo_cd_does(argo, repository, name):
    text = yaml.safe_dump(CASES["sets"][name], default_flow_style=True, width=10_000)
    spec = yaml.safe_load(text.replace("git: {", f"git: {{repoURL: 'file://{repository.top}', revision: HEAD, "))
    template = application(spec.pop("name"), repository, [{"path": "base"}])
    metadata = {"name": template["metadata"]["name"], "annotations": {"note": spec.pop("note")}}
    spec["template"] = {"metadata": metadata, "spec": template["spec"]}
    own = application(name, repository, [{}]) | {"kind": "ApplicationSet", "spec": spec}
    repository.write({"set.yaml": own, "clusters.yaml": CLUSTERS})

    def essence(applications):
        assert applications
        keys = ("name", "namespace", "labels", "annotations", "finalizers")
        return {
            each["metadata"]["name"]: ([each["metadata"].get(key) for key in keys], each["spec"])
            for each in applications
        }

    assert essence(repository.renders()[f"ApplicationSet argocd/{name}"]) == essence(argo.applications(own))


def test_the_plugin_mends_a_chart_for_the_repo_server(argo, repository):
    shutil.copytree(CHART, repository.top / "demo")
    repository.commit()
    mended = argo.manifests(application("demo", repository, [{"path": "demo", "plugin": {"name": "kubemend"}}]))
    assert_chart_is_mended(mended, "demo", "shop")


@pytest.mark.parametrize("path", ["inflated", "plain", "overlay"])
def test_the_plugin_renders_a_healthy_source_as_argo_cd_does(argo, repository, path):
    by_plugin = argo.manifests(
        application(f"plugin-{path}", repository, [{"path": path, "plugin": {"name": "kubemend"}}])
    )
    assert comparable(by_plugin) == comparable(argo.manifests(application(f"own-{path}", repository, [{"path": path}])))
