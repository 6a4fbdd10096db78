"""The plugin of examples/argocd, called as Argo CD documents it: no shell, no stdin, and its variables."""

import json
import shutil
import subprocess
import threading
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

from hosts import CHART, DEMO, EXAMPLES, data, mended_demo, replace, with_programs, write
from support import ROOT, Object, find, run, tool

ARGOCD = EXAMPLES / "argocd"
PLUGIN = yaml.safe_load((ARGOCD / "plugin.yaml").read_text())
ECHO = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
data:
  values: {{ toJson .Values | quote }}
  kubeVersion: {{ .Capabilities.KubeVersion.Version }}
  monitors: {{ .Capabilities.APIVersions.Has "monitoring.coreos.com/v1/ServiceMonitor" | quote }}
"""


@dataclass
class Sidecar:
    repository: Path
    env: dict[str, str]

    @property
    def app(self) -> Path:
        return self.repository / "apps/demo"

    def generate(self, *parameters: Object, check: bool = True, **variables: str) -> subprocess.CompletedProcess[str]:
        argo = {
            "ARGOCD_APP_NAME": "demo",
            "ARGOCD_APP_NAMESPACE": "prod",
            "ARGOCD_APP_SOURCE_PATH": "apps/demo",
            "ARGOCD_APP_PARAMETERS": json.dumps(parameters or None),
            "KUBE_VERSION": "1.33.2",
            "KUBE_API_VERSIONS": "apps/v1,monitoring.coreos.com/v1,monitoring.coreos.com/v1/ServiceMonitor,v1",
        }
        done = run(PLUGIN["spec"]["generate"]["command"], cwd=self.app, env=self.env | argo | variables, check=check)
        assert not list(Path(self.env["TMPDIR"]).iterdir()), "the command left temporary files"
        return done

    def refuses(self, error: str, *parameters: Object) -> None:
        done = self.generate(*parameters, check=False)
        assert done.returncode != 0
        assert done.stdout == ""
        assert error in done.stderr

    def chart(self, template: str = ECHO, **fields: object) -> None:
        write(self.app / "Chart.yaml", yaml.safe_dump({"apiVersion": "v2", "name": "app", "version": "1.0.0"} | fields))
        write(self.app / "templates/only.yaml", template)

    def values(self, *parameters: Object) -> Object:
        return json.loads(find(data(self.generate(*parameters).stdout), "ConfigMap")["data"]["values"])


@pytest.fixture(params=[3, 4], ids=["helm3", "helm4"])
def sidecar(request, helm_env, tmp_path) -> Sidecar:
    programs = [ARGOCD / "kubemend-generate", tool("render", "kustomize"), tool("render", "yq")]
    env = with_programs(helm_env(request.param), tmp_path / "bin", programs)
    for folder in ("tmp", "repository/apps/demo"):
        (tmp_path / folder).mkdir(parents=True)
    return Sidecar(tmp_path / "repository", env | {"TMPDIR": str(tmp_path / "tmp")})


without_helm = pytest.mark.parametrize("sidecar", [4], ids=["-"], indirect=True)


@pytest.fixture
def chart_repository(helm_env, tmp_path) -> Iterator[str]:
    folder = tmp_path / "served"
    run(["helm", "package", CHART, "--destination", folder], env=helm_env(3))
    run(["helm", "repo", "index", folder], env=helm_env(3))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
        thread.join()


def test_the_example_application_is_mended(sidecar):
    source = yaml.safe_load((ARGOCD / "application.yaml").read_text())["spec"]["source"]
    assert source["plugin"]["name"] == PLUGIN["metadata"]["name"]
    shutil.copytree(ROOT / source["path"], sidecar.app, dirs_exist_ok=True)
    done = sidecar.generate(*source["plugin"]["parameters"])
    assert data(done.stdout) == mended_demo(sidecar.env, "--set=webhook.servicePort=8443")


def test_argos_variables_reach_helm(sidecar):
    sidecar.chart()
    [echo] = data(sidecar.generate(ARGOCD_APP_NAME="team_web", ARGOCD_APP_NAMESPACE="shop").stdout)
    assert echo["metadata"] == {"name": "web", "namespace": "shop"}
    assert echo["data"] == {"values": "{}", "kubeVersion": "v1.33.2", "monitors": "true"}


def test_the_release_can_be_named(sidecar):
    sidecar.chart()
    [echo] = data(sidecar.generate({"name": "release-name", "string": "other"}).stdout)
    assert echo["metadata"]["name"] == "other"


def test_values_are_layered_in_argos_order(sidecar):
    sidecar.chart()
    write(sidecar.app / "first, with a space.yaml", "{a: 1, b: 1, c: 1, d: 1}")
    write(sidecar.repository / "shared/second.yaml", "{b: 2, c: 2, d: 2}")
    values = sidecar.values(
        {"name": "helm-parameters", "map": {"d": "4", "image.pullPolicy": "Always", "hosts": "{x,y}"}},
        {"name": "helm-string-parameters", "map": {"tag": "10"}},
        {"name": "values", "string": "c: 3\nd: 3\n"},
        {"name": "values-files", "array": ["first, with a space.yaml", "../../shared/second.yaml"]},
    )
    assert values == {
        "a": 1,
        "b": 2,
        "c": 3,
        "d": 4,
        "image": {"pullPolicy": "Always"},
        "hosts": ["x", "y"],
        "tag": "10",
    }


def test_a_parameter_stays_text(sidecar):
    sidecar.chart()
    text = "a,b=c $(echo x) `echo y` 'q' \"r\" * #s\nsecond line"
    assert sidecar.values({"name": "helm-parameters", "map": {"note": text, "empty": ""}}) == {
        "note": text,
        "empty": "",
    }


def test_parameters_left_empty_change_nothing(sidecar):
    sidecar.chart()
    announced = [{"name": each["name"]} for each in PLUGIN["spec"]["parameters"]["static"]]
    assert sidecar.generate(*announced).stdout == sidecar.generate().stdout


def test_crds_are_included(sidecar):
    sidecar.chart()
    write(
        sidecar.app / "crds/crd.yaml",
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\n",
    )
    assert find(data(sidecar.generate().stdout), "CustomResourceDefinition", "a")


@pytest.mark.parametrize("state", ["unlocked", "locked", "vendored"])
def test_dependencies_are_fetched_when_missing(sidecar, chart_repository, state):
    sidecar.chart("", dependencies=[{"name": "demo", "version": "0.1.0", "repository": chart_repository}])
    if state != "unlocked":
        run(["helm", "dependency", "update", sidecar.app], env=sidecar.env)
    if state == "locked":
        shutil.rmtree(sidecar.app / "charts")
    if state == "vendored":
        shutil.rmtree(sidecar.repository.parent / "served")
    assert data(sidecar.generate().stdout) == mended_demo(sidecar.env)


def test_a_dependency_in_the_repository_is_used(sidecar):
    shutil.copytree(CHART, sidecar.repository / "charts/demo")
    sidecar.chart("", dependencies=[{"name": "demo", "version": "0.1.0", "repository": "file://../../charts/demo"}])
    assert data(sidecar.generate().stdout) == mended_demo(sidecar.env)


def test_a_missing_dependency_fails(sidecar, chart_repository):
    sidecar.chart(dependencies=[{"name": "absent", "version": "1.0.0", "repository": chart_repository}])
    sidecar.refuses("absent")


def test_a_broken_chart_fails(sidecar):
    sidecar.chart('{{ fail "no such luck" }}')
    sidecar.refuses("no such luck")


@pytest.mark.parametrize("template", ["", "# switched off\n", "apiVersion: v1\nkind: List\nitems: []\n"])
def test_a_chart_without_objects_fails(sidecar, template):
    sidecar.chart(template)
    sidecar.refuses("no objects")


@without_helm
@pytest.mark.parametrize("name", ["absent.yaml", "../../../outside.yaml", "link.yaml"])
def test_a_values_file_must_be_in_the_repository(sidecar, name):
    sidecar.chart()
    (sidecar.app / "link.yaml").symlink_to(write(sidecar.repository.parent / "outside.yaml", "a: 1"))
    sidecar.refuses("not a file in the repository", {"name": "values-files", "array": [name]})


@without_helm
def test_a_misspelt_parameter_fails(sidecar):
    sidecar.chart()
    sidecar.refuses("unknown parameter: value-files", {"name": "value-files", "array": ["prod.yaml"]})


@without_helm
def test_a_kustomization_is_mended(sidecar):
    shutil.copytree(EXAMPLES / "kustomize/base", sidecar.repository / "base")
    write(sidecar.app / "kustomization.yaml", "resources: [../../base]\nnamePrefix: eu-\nnamespace: prod\n")
    webhook = find(data(sidecar.generate().stdout), "ValidatingWebhookConfiguration")
    assert webhook["metadata"]["annotations"] == {"cert-manager.io/inject-ca-from": "prod/eu-serving"}


@without_helm
def test_a_release_name_in_helm_charts_is_no_flag(sidecar):
    write(sidecar.app / "charts/echo/Chart.yaml", "{apiVersion: v2, name: echo, version: 1.0.0}")
    write(sidecar.app / "charts/echo/values.yaml", "{}")
    write(sidecar.app / "kustomization.yaml", "helmCharts: [{name: echo, releaseName: --debug}]")
    sidecar.refuses("a releaseName starts with a dash")


@without_helm
def test_a_broken_kustomization_fails(sidecar):
    write(sidecar.app / "kustomization.yaml", "resources: [absent.yaml]\n")
    sidecar.refuses("absent.yaml")


@without_helm
def test_a_plain_folder_is_one_render(sidecar):
    first, second, *others, last = data(run(["helm", *DEMO], env=sidecar.env).stdout)
    write(sidecar.app / "a.json", json.dumps(first, indent=2))
    write(sidecar.app / "no final newline.yml", yaml.safe_dump(second).rstrip())
    write(sidecar.app / "rest.yaml", yaml.safe_dump_all(others, explicit_start=True))
    write(sidecar.app / "settings.yaml", "not: a manifest\n")
    write(sidecar.app / "deeper/last.yaml", yaml.safe_dump(last))
    assert data(sidecar.generate({"name": "recurse", "string": "true"}).stdout) == mended_demo(sidecar.env)
    assert len(data(sidecar.generate().stdout)) == len(others) + 2


@without_helm
def test_an_empty_or_unreadable_folder_fails(sidecar):
    sidecar.refuses("no objects")
    shutil.copy(EXAMPLES / "kustomize/base/operator.yaml", sidecar.app)
    write(sidecar.app / "torn.yaml", "kind: [Service\n")
    sidecar.refuses("torn.yaml")


@without_helm
def test_the_applications_config_is_read(sidecar):
    shutil.copy(ROOT / "fixtures/probe-port/holds-ambiguous-two-ports/input.yaml", sidecar.app)
    config = write(sidecar.app / ".kubemend.yaml", "failOn: error\nreport: ../../../report.json\n")
    sidecar.refuses("probe-port")
    replace(config, "error", "never")
    assert data(sidecar.generate().stdout) == data((sidecar.app / "input.yaml").read_text())
    assert not (sidecar.repository.parent / "report.json").exists()


def test_the_patch_adds_a_sidecar(tmp_path):
    volumes = [{"name": name, "emptyDir": {}} for name in ("tmp", "var-files", "plugins")]
    pod = {"containers": [{"name": "argocd-repo-server"}], "volumes": volumes}
    server = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "argocd-repo-server"}}
    write(tmp_path / "server.yaml", yaml.safe_dump(server | {"spec": {"template": {"spec": pod}}}))
    shutil.copy(ARGOCD / "repo-server-patch.yaml", tmp_path)
    write(tmp_path / "kustomization.yaml", "resources: [server.yaml]\npatches: [{path: repo-server-patch.yaml}]\n")
    [patched] = data(run([tool("render", "kustomize"), "build", tmp_path]).stdout)
    pod = patched["spec"]["template"]["spec"]
    containers = {each["name"]: each for each in pod["containers"]}
    assert containers.keys() == {"argocd-repo-server", "kubemend"}
    mounted = {each["name"] for each in containers["kubemend"]["volumeMounts"]}
    assert mounted == {each["name"] for each in pod["volumes"]} - {"tmp"}


def test_the_dockerfile_copies_what_the_build_and_the_plugin_need():
    lines = [line.split() for line in (ARGOCD / "Dockerfile").read_text().splitlines() if line.startswith("COPY ")]
    sources = {source for line in lines if not line[1].startswith("--from") for source in line[1:-1]}
    assert all((ROOT / source).exists() for source in sources)
    package = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
    assert {path.lstrip("/") for path in package["include"]} <= sources
    assert f"FROM rust:{package['rust-version']}-" in (ARGOCD / "Dockerfile").read_text()
    assert f"/usr/local/bin/{PLUGIN['spec']['generate']['command'][0]}" in {line[-1] for line in lines}
