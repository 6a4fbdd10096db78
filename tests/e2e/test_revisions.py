"""What Flux and Argo CD would really render: a source's pinned revision, the upgrade, and the cluster's APIs."""

import json

import pytest

from charts import snapshot
from hosts import replace, with_programs, write
from support import run, tool

URL = "https://git.example/acme/fleet.git"
DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: shop
          image: example.com/shop:1.0
          ports: [{name: web, containerPort: 8080}]
          readinessProbe:
            httpGet:
              port: PORT
"""
SOURCE = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: own, namespace: prod}
spec: {url: "URL", ref: REF}
---
"""
RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: prod}
spec:
  chart:
    spec: {chart: charts/shop, sourceRef: {kind: GitRepository, name: own}}
"""
KUSTOMIZATION = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: prod}
spec: {path: ./plain, sourceRef: {kind: GitRepository, name: own}}
"""
APPLICATION = """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  destination: {namespace: prod}
  source: {repoURL: "git@git.example:acme/fleet", path: plain, targetRevision: REF}
"""
TEMPLATE = "charts/shop/templates/deployment.yaml"


@pytest.fixture
def env(helm_env, tmp_path):
    return with_programs(helm_env(3), tmp_path / "bin", [tool("render", "kustomize")])


@pytest.fixture
def top(tmp_path):
    """The probe is broken at the tag v1.0.0, and right in the working tree."""
    top = tmp_path / "fleet"
    write(top / "charts/shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")
    for file in (TEMPLATE, "plain/deployment.yaml"):
        write(top / file, DEPLOYMENT.replace("PORT", "http"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.test"]
    for command in ("init", f"remote add origin {URL}", "add .", "commit -m first", "tag v1.0.0"):
        run([*git, *command.split()], cwd=top)
    for file in (TEMPLATE, "plain/deployment.yaml"):
        replace(top / file, "port: http", "port: web")
    return top


def deploy(top, declaration, ref, url=URL):
    source = "" if declaration == APPLICATION else SOURCE
    return write(top / "clusters/prod/shop.yaml", (source + declaration).replace("URL\"", f'{url}"').replace("REF", ref))


def kubemend(env, top, *args):
    return run(["kubemend", *args, "--render", "--offline", "clusters"], env=env, cwd=top, check=False)


def policies(env, top):
    return [each["policy"] for each in json.loads(kubemend(env, top, "check", "--format=json").stdout)["findings"]]


@pytest.mark.parametrize(
    ("declaration", "pinned", "branch"),
    [
        (RELEASE, "{tag: v1.0.0}", "{branch: main}"),
        (KUSTOMIZATION, '{branch: main, commit: "HASH"}', "{name: refs/heads/main}"),
        (APPLICATION, "v1.0.0", "main"),
        (APPLICATION, '"HASH"', "HEAD"),
    ],
)
def test_a_pinned_source_is_read_at_its_revision(env, top, declaration, pinned, branch):
    deploy(top, declaration, pinned.replace("HASH", run(["git", "rev-parse", "HEAD"], cwd=top).stdout.strip()))
    before = snapshot(top)
    assert policies(env, top) == ["probe-port"]
    assert "kubemend-" not in kubemend(env, top, "check").stdout, "a temporary folder is named"
    assert snapshot(top) == before
    deploy(top, declaration, branch)
    assert policies(env, top) == []


@pytest.mark.parametrize(
    ("declaration", "ref", "url", "reason"),
    [
        (RELEASE, "{tag: v0.9.0}", URL, "pinned to v0.9.0, which git does not find here"),
        (RELEASE, '{semver: "1.x"}', URL, "the newest tag of 1.x"),
        (RELEASE, "{branch: main}", "https://git.example/vendor/fleet.git", "another git repository"),
        (APPLICATION, "v0.9.0", URL, "pinned to v0.9.0"),
    ],
)
def test_a_source_that_is_not_here_is_named(env, top, declaration, ref, url, reason):
    deploy(top, declaration, ref, url)
    done = kubemend(env, top, "check")
    assert done.returncode == 2 and reason in done.stderr


def test_patches_are_written_for_the_pinned_chart(env, top):
    file = deploy(top, RELEASE, "{tag: v1.0.0}")
    kubemend(env, top, "patches", "--write")
    assert "kubemend/v1" in file.read_text()
    assert kubemend(env, top, "check").returncode == 0


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        (".Release.IsUpgrade", "needs other patches on an upgrade"),
        ('.Capabilities.APIVersions.Has "example.com/v1"', "in a cluster with the API example.com/v1"),
        ('and (.Capabilities.APIVersions.Has "a.example/v1") (.Capabilities.APIVersions.Has "b.example/v2/B")', "all"),
    ],
)
def test_a_patch_that_fits_only_some_renders_is_not_written(env, top, condition, reason):
    file = deploy(top, RELEASE, "{branch: main}")
    replace(top / TEMPLATE, "port: web", f"port: {{{{ if {condition} }}}}web{{{{ else }}}}http{{{{ end }}}}")
    said = kubemend(env, top, "patches", "--write").stderr
    assert "is left as it is" in said and reason in said
    assert "kubemend/v1" not in file.read_text()


def test_an_api_that_only_adds_an_object_does_not_stop_the_patch(env, top):
    file = deploy(top, RELEASE, "{branch: main}")
    replace(top / TEMPLATE, "port: web", "port: http")
    extra = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: extra}\n"
    asks = '{{ if .Capabilities.APIVersions.Has "example.com/v1" }}\n'
    write(top / "charts/shop/templates/extra.yaml", asks + extra + "{{ end }}\n")
    kubemend(env, top, "patches", "--write")
    assert "kubemend/v1" in file.read_text()


@pytest.mark.parametrize(("version", "found"), [("1.21.0", []), ("1.20.0", ["probe-port"])])
def test_a_chart_finds_the_built_in_kinds_of_the_assumed_version(env, top, version, found):
    deploy(top, RELEASE, "{branch: main}")
    has_budget = '(.Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget")'
    replace(top / TEMPLATE, "port: web", f'port: {{{{ ternary "web" "http" {has_budget} }}}}')
    done = kubemend(env, top, "check", "--format=json", f"--assume=kubernetes={version}")
    assert [each["policy"] for each in json.loads(done.stdout)["findings"]] == found
