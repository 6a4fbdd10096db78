"""`--render` on Flux and Argo CD repositories of our own, with a chart repository on loopback."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from charts import chart, snapshot
from hosts import data, replace, with_programs, write
from lab.process import LOOPBACK
from support import run, tool

SHOP = """\
# The shop, for every cluster.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
  namespace: prod
spec:
  chart:
    spec:
      chart: shop
      version: 1.0.0   # pinned
      sourceRef: {kind: HelmRepository, name: charts, namespace: flux-system}
  postRenderers:
    # Ours, by hand.
    - kustomize:
        patches:
          - target: {kind: Service}
            patch: '[{"op": "add", "path": "/spec/type", "value": "NodePort"}]'
  valuesFrom:
    - {kind: ConfigMap, name: shop-values}
  values:
    metrics: {enabled: true}
"""
GATE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: gate, namespace: flux-system}
spec:
  targetNamespace: prod
  chart:
    spec: {chart: ./charts/gate, sourceRef: {kind: GitRepository, name: flux-system}}
  values:
    port: ${SHOP_PORT}
"""
ROUTE = """\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: {{ .Release.Name }}}
spec:
  defaultBackend:
    service: {name: shop-shop, port: {number: {{ .Values.port }}}}
"""
CLUSTER = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {{name: charts, namespace: flux-system}}
spec: {{url: "{url}"}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: apps, namespace: flux-system}}
spec:
  path: ./apps/{name}
  sourceRef: {{kind: GitRepository, name: flux-system}}
  postBuild:
    substitute: {{SHOP_PORT: "80"}}
"""
OVERLAY = """\
resources: [../base]
configMapGenerator:
  - name: shop-values
    namespace: prod
    options: {disableNameSuffixHash: true}
    literals: ["values.yaml=metrics: {monitor: {enabled: true}}"]
"""


@pytest.fixture(params=[3, 4], ids=["helm3", "helm4"])
def env(request, helm_env, tmp_path):
    own = helm_env(request.param) | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NO_PROXY": LOOPBACK}
    return with_programs(own, tmp_path / "bin", [tool("render", "kustomize")])


@pytest.fixture
def url(env, tmp_path):
    """Serves shop 1.0.0, and 2.0.0, whose monitor is right and whose probe is not."""
    served = tmp_path / "served"
    newer = chart(tmp_path / "2", version="2.0.0")
    replace(newer / "values.yaml", "port: stale", "port: metrics")
    replace(newer / "values.yaml", "mode: single", "mode: ha")
    run(["helm", "package", chart(tmp_path / "1"), newer, f"--destination={served}"], env=env)
    run(["helm", "repo", "index", served], env=env)
    with ThreadingHTTPServer((LOOPBACK, 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://{LOOPBACK}:{server.server_port}"
        server.shutdown()


def test_a_chart_is_taken_by_its_repository_as_helm_takes_it(env, url, tmp_path):
    def policies(*args):
        done = run(["kubemend", "check", "--render", "--format=json", *args], env=env, cwd=tmp_path, check=False)
        return [each["policy"] for each in json.loads(done.stdout)["findings"]]

    assert policies("shop", f"--repo={url}") == ["probe-port"]
    assert policies("shop", f"--repo={url}", "--version=1.0.0") == []
    assert policies(f"{url}/shop-2.0.0.tgz") == ["probe-port"]
    run(["helm", "repo", "add", "ours", url], env=env)
    assert policies("ours/shop", "--version=2.0.0") == ["probe-port"]


@pytest.fixture
def repository(url, tmp_path):
    top = tmp_path / "repository"
    write(top / ".git/config", '[remote "origin"]\n\turl = git@example.com:us/fleet.git\n')
    write(top / "apps/base/shop.yaml", SHOP)
    write(top / "apps/base/gate.yaml", GATE)
    write(top / "apps/base/kustomization.yaml", "resources: [shop.yaml, gate.yaml]\n")
    write(top / "charts/gate/Chart.yaml", "apiVersion: v2\nname: gate\nversion: 1.0.0\n")
    write(top / "charts/gate/templates/route.yaml", ROUTE)
    for name in ("east", "west"):
        write(top / f"clusters/{name}/apps.yaml", CLUSTER.format(name=name, url=url))
        write(top / f"apps/{name}/kustomization.yaml", OVERLAY)
    return top


@pytest.fixture
def kubemend_in(env, repository):
    return lambda command, *args: run(
        ["kubemend", command, "--render", ".", *args], env=env, cwd=repository, check=False
    )


def summary(done):
    found = json.loads(done.stdout)["findings"]
    return [
        (each["declaredBy"]["cluster"], each["object"]["name"], each["policy"]) for each in found if not each["known"]
    ]


def assert_patches_equal_the_filter(env, repository, tmp_path, source, *flags):
    def built(render, post_renderers):
        for each in post_renderers:
            write(tmp_path / "build/render.yaml", render)
            write(
                tmp_path / "build/kustomization.yaml",
                yaml.safe_dump({"resources": ["render.yaml"], **each["kustomize"]}),
            )
            render = run(["kustomize", "build", tmp_path / "build"], env=env).stdout
        return render

    users, ours = yaml.safe_load((repository / "apps/base/shop.yaml").read_text())["spec"]["postRenderers"]
    values = "--set=metrics.enabled=true,metrics.monitor.enabled=true"
    render = built(run(["helm", "template", "shop", source, "-n", "prod", values], env=env).stdout, [users])
    mended = data(run(["kubemend", "-n", "prod", *flags], stdin=render, env=env).stdout)
    assert data(built(render, [ours])) == mended != data(render)


def test_from_the_first_audit_to_a_chart_upgrade(kubemend_in, env, repository, tmp_path):
    shop = repository / "apps/base/shop.yaml"
    audit = kubemend_in("check", "--format=json")
    stale = [(f"clusters/{name}", "shop-shop", "monitor-port") for name in ("east", "west")]
    assert (audit.returncode, summary(audit)) == (1, stale), audit.stderr
    first = json.loads(audit.stdout)["findings"][0]
    assert (first["declaredBy"]["file"], first["declaredBy"]["line"]) == ("apps/base/shop.yaml", 5)
    assert (first["template"], first["templateLine"]) == ("shop/templates/monitor.yaml", 10)

    assert kubemend_in("check", "--baseline=known.yaml", "--update-baseline").returncode == 0
    assert kubemend_in("check", "--baseline=known.yaml", "--offline").returncode == 0
    # The route is in one release and its Service in another.
    replace(repository / "clusters/west/apps.yaml", '"80"', '"81"')
    broken = kubemend_in("check", "--baseline=known.yaml", "--format=json", "--fail-on=warning")
    assert (broken.returncode, summary(broken)) == (1, [("clusters/west", "prod-gate", "route-backend")])
    replace(repository / "clusters/west/apps.yaml", '"81"', '"80"')

    assert kubemend_in("patches", "--check").returncode == 1 and shop.read_text() == SHOP
    assert kubemend_in("patches", "--write").returncode == 0
    head, _, tail = SHOP.partition("  valuesFrom:")
    assert shop.read_text().startswith(head) and shop.read_text().endswith(tail)
    assert_patches_equal_the_filter(env, repository, tmp_path, tmp_path / "1")
    assert kubemend_in("patches", "--check").returncode == 0
    mended = kubemend_in("check", "--baseline=known.yaml")
    assert mended.returncode == 0 and mended.stdout.count("No longer found") == 2

    replace(shop, "version: 1.0.0", "version: 2.0.0")
    stale = kubemend_in("patches", "--check")
    assert stale.returncode == 1 and "are stale" in stale.stderr
    assert kubemend_in("patches", "--write", "--annotate").returncode == 0
    assert_patches_equal_the_filter(env, repository, tmp_path, tmp_path / "2", "--annotate")

    replace(shop, "metrics: {enabled: true}", "mode: single")
    assert kubemend_in("patches", "--write").returncode == 0
    assert shop.read_text() == SHOP.replace("1.0.0", "2.0.0").replace("metrics: {enabled: true}", "mode: single")


def test_a_release_that_fails_is_named_and_the_rest_are_checked(kubemend_in, repository):
    patch = "patches: [{target: {name: shop}, patch: '- {op: add, path: /spec/values/broken, value: {enabled: true}}'}]"
    write(repository / "apps/west/kustomization.yaml", OVERLAY + patch)
    done = kubemend_in("check", "--format=json")
    assert (done.returncode, summary(done)) == (2, [("clusters/east", "shop-shop", "monitor-port")])
    assert "cannot render HelmRelease prod/shop of clusters/west" in done.stderr and "needs a licence" in done.stderr
    gap = {"kind": "HelmRelease", "name": "prod/shop of clusters/west", "reason": "helm failed"}
    assert json.loads(done.stdout)["coverage"]["notChecked"] == [gap]
    before = snapshot(repository)
    assert kubemend_in("patches", "--write").returncode == 2 and snapshot(repository) == before


def test_offline_names_the_command_that_it_does_not_run(kubemend_in, url):
    done = kubemend_in("check", "--offline")
    assert done.returncode == 2 and f"`helm pull --repo={url} --version=1.0.0 -- shop`" in done.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("apps/west/kustomization.yaml", "enabled: true", "enabled: false", "needs other patches"),
        ("apps/base/shop.yaml", "  values:", "    - {kind: Secret, name: sealed}\n  values:", "Secret prod/sealed"),
        (
            "apps/base/kustomization.yaml",
            "resources:",
            "patches: [{target: {name: shop}, patch: '- {op: add, path: /spec/postRenderers, value: [{}]}'}]\nresources:",
            "an overlay sets its postRenderers",
        ),
    ],
)
def test_a_patch_that_may_not_fit_the_cluster_is_not_written(kubemend_in, repository, file, old, new, reason):
    replace(repository / file, old, new)
    before = snapshot(repository)
    assert reason in kubemend_in("patches", "--write").stderr
    assert snapshot(repository) == before


def test_a_bootstrapped_cluster_is_rendered_once(kubemend_in, repository):
    sync = CLUSTER.format(name="", url="").partition("---\n")[2].replace("name: apps", "name: flux-system")
    write(repository / "clusters/east/flux-system/sync.yaml", sync.replace("./apps/", "./clusters/east"))
    write(repository / "clusters/east/flux-system/kustomization.yaml", "resources: [sync.yaml]\n")
    assert [cluster for cluster, *_ in summary(kubemend_in("check", "--format=json"))] == [
        "clusters/east",
        "clusters/west",
    ]


def test_argo_cd_applications(env, url, tmp_path):
    def application(name, **spec):
        destination = {"server": "https://kubernetes.default.svc", "namespace": "prod"}
        head = {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name}}
        write(top / f"apps/{name}.yaml", yaml.safe_dump(head | {"spec": {"destination": destination, **spec}}))

    top, git = tmp_path / "fleet", "https://example.com/us/fleet.git"
    write(top / ".git/config", f'[remote "origin"]\n\turl = {git}\n')
    write(top / "values/shop.yaml", "metrics: {enabled: true}\n")
    helm = {
        "valueFiles": ["$values/values/shop.yaml"],
        "parameters": [{"name": "metrics.monitor.enabled", "value": "true"}],
    }
    remote = {"repoURL": url, "chart": "shop", "targetRevision": "1.0.0", "helm": helm}
    application("shop", sources=[remote, {"repoURL": git, "ref": "values"}])
    dependency = f"dependencies: [{{name: shop, version: 1.0.0, repository: '{url}'}}]"
    write(top / "mall/Chart.yaml", f"apiVersion: v2\nname: mall\nversion: 1.0.0\n{dependency}\n")
    application("mall", source={"repoURL": git, "path": "mall", "helm": {"valuesObject": {"shop": {"mode": "ha"}}}})
    for name in ("plain", "built"):
        write(
            top / f"{name}/route.yaml", ROUTE.replace("{{ .Release.Name }}", name).replace("{{ .Values.port }}", "81")
        )
    write(top / "built/kustomization.yaml", "resources: [route.yaml]\n")
    application("plain", source={"repoURL": git, "path": "plain"})
    application("built", source={"repoURL": git, "path": "built", "kustomize": {"namePrefix": "eu-"}})
    application("theirs", source={"repoURL": "https://example.com/them/other.git", "path": "plain"})
    application("root", source={"repoURL": git, "path": "apps"})
    before = snapshot(top)
    done = run(["kubemend", "check", "--render", ".", "--format=json"], env=env, cwd=top, check=False)
    assert [own[1:] for own in summary(done)] == [
        ("eu-built", "route-backend"),
        ("mall-shop", "probe-port"),
        ("plain", "route-backend"),
        ("shop-shop", "monitor-port"),
    ]
    assert (
        done.returncode == 2 and "Application prod/theirs of apps: its source is another git repository" in done.stderr
    )
    assert snapshot(top) == before


def test_one_clusters_folder_is_written_only_if_the_others_agree(env, repository):
    def write_east():
        return run(["kubemend", "patches", "--render", "--write", "clusters/east"], env=env, cwd=repository).stderr

    replace(repository / "apps/west/kustomization.yaml", "enabled: true", "enabled: false")
    assert "of clusters/west needs other patches" in write_east()
    assert (repository / "apps/base/shop.yaml").read_text() == SHOP
    replace(repository / "apps/west/kustomization.yaml", "enabled: false", "enabled: true")
    assert "updated the patches" in write_east()


def test_a_comment_on_an_empty_list_outlasts_our_entry(kubemend_in, repository):
    head, tail = SHOP.partition("  postRenderers:")[0], SHOP[SHOP.index("  valuesFrom:") :]
    shop = write(repository / "apps/base/shop.yaml", f"{head}  postRenderers: [] # none yet\n{tail}")
    kubemend_in("patches", "--write")
    assert "  postRenderers: # none yet\n    - kustomize:\n" in shop.read_text()
    replace(shop, "metrics: {enabled: true}", "metrics: {enabled: false}")
    kubemend_in("patches", "--write")
    assert shop.read_text() == f"{head}  postRenderers: [] # none yet\n{tail.replace('true', 'false')}"


def test_values_files_replace_the_charts_own(kubemend_in, repository):
    replace(repository / "charts/gate/templates/route.yaml", ".Values.port", ".Values.own | default 81")
    write(repository / "charts/gate/values.yaml", "own: 80\n")
    write(repository / "prod.yaml", "other: 1\n")
    assert "route-backend" not in kubemend_in("check").stdout
    replace(repository / "apps/base/gate.yaml", "./charts/gate,", "./charts/gate, valuesFiles: [./prod.yaml],")
    assert "route-backend" in kubemend_in("check").stdout


def test_a_repository_with_a_login_in_its_url_is_pulled(kubemend_in, repository):
    for name in ("east", "west"):
        replace(repository / f"clusters/{name}/apps.yaml", "http://", "http://bot:made-up@")
    done = kubemend_in("check", "--format=json")
    assert (done.returncode, len(summary(done))) == (1, 2), done.stderr
