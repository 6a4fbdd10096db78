"""`kubemend patches`, applied by the real Kustomize, against the filter. Also examples/flux."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest
import yaml

from hosts import CHART, DEMO, EXAMPLES, data, identity, mended_demo, write
from support import ROOT, Object, find, objects, run, tool

FIXTURES = sorted(path.parent for path in ROOT.glob("fixtures/*/*/expected.yaml"))
assert FIXTURES, "no fixture has an expected.yaml"
formats = pytest.mark.parametrize("form", ["kustomize", "flux"])


def patch_list(printed: Object) -> list[Object]:
    """The patches, from either format. Flux puts those of a post-renderer into a kustomization."""
    if "patches" in printed:
        return printed["patches"]
    [post_renderer] = printed["postRenderers"]
    return post_renderer["kustomize"]["patches"]


def build(folder: Path, render: str, patches: list[Object], check: bool = True) -> subprocess.CompletedProcess[str]:
    write(folder / "render.yaml", render)
    write(folder / "kustomization.yaml", yaml.safe_dump({"resources": ["render.yaml"], "patches": patches}))
    return run([tool("render", "kustomize"), "build", folder], check=check)


def patches_for(kubemend: Path, render: str, form: str) -> str:
    return run([kubemend, "patches", f"--format={form}"], stdin=render).stdout


def deployment(name: str, namespace: str | None, probed: str, declared: str = "health") -> str:
    """A Deployment whose probe is broken unless it names the declared port."""
    container = {
        "name": "app",
        "image": "example.com/app:1",
        "ports": [{"name": declared, "containerPort": 8081}],
        "readinessProbe": {"httpGet": {"path": "/", "port": probed}},
    }
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    spec = {"template": {"spec": {"containers": [container]}}}
    return "---\n" + yaml.safe_dump({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec})


def assert_patches_match_filter(kubemend: Path, folder: Path, render: str, form: str) -> None:
    patched = data(build(folder, render, patch_list(yaml.safe_load(patches_for(kubemend, render, form)))).stdout)
    assert patched == data(run([kubemend], stdin=render).stdout)
    assert patched != data(render)


def differences(one: Any, other: Any, path: str = "") -> list[str]:
    if isinstance(one, dict) and isinstance(other, dict):
        return [each for key in one | other for each in differences(one.get(key), other.get(key), f"{path}/{key}")]
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return [each for index, pair in enumerate(zip(one, other)) for each in differences(*pair, f"{path}/{index}")]
    return [] if one == other else [path]


@formats
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_fixture(kubemend, tmp_path, fixture, form):
    options = [
        f"--{name}={fixture / name}.yaml" for name in ("config", "policy") if (fixture / f"{name}.yaml").exists()
    ]
    render = (fixture / "input.yaml").read_text()
    added = tmp_path / "objects.yaml"
    done = run([kubemend, "patches", f"--format={form}", f"--objects={added}", *options], stdin=render)
    plain = build(tmp_path / "plain", render, [], check=False)
    if "Kustomize refuses a repeated key" in done.stderr:
        assert "already defined" in plain.stderr
        return
    patches = patch_list(yaml.safe_load(done.stdout))
    patched = data(build(tmp_path / "patched", f"{render}\n{added.read_text()}", patches).stdout)

    # Kustomize retypes some scalars and drops empty annotations, so the filter's output passes through it too.
    mended = data(build(tmp_path / "mended", run([kubemend, *options], stdin=render).stdout, []).stdout)
    assert mended != data(plain.stdout)
    if ": no patch for " not in done.stderr:
        assert patched == mended
        return

    # What no patch can express must be said, and be of a kind that docs/flux.md lists.
    assert list(map(identity, patched)) == list(map(identity, mended))
    for ours, theirs in zip(patched, mended):
        for path in differences(ours, theirs):
            assert path.endswith("/caBundle") or (form == "flux" and ours["kind"] == "CustomResourceDefinition")
            assert f"{ours['metadata']['name']}: no patch for " in done.stderr


@formats
def test_a_dot_in_a_name_matches_only_a_dot(kubemend, tmp_path, form):
    render = deployment("a.b", "prod", "healthz") + deployment("a-b", "prod", "web", "web")
    assert_patches_match_filter(kubemend, tmp_path, render, form)


@formats
@pytest.mark.parametrize(("broken", "healthy"), [("prod", "test"), (None, "test"), ("prod", None)])
def test_a_namesake_in_another_namespace_is_left(kubemend, tmp_path, form, broken, healthy):
    render = deployment("web", broken, "healthz") + deployment("web", healthy, "web", "web")
    assert_patches_match_filter(kubemend, tmp_path, render, form)


@formats
def test_dollar_values_survive_substitution(kubemend, helm_env, tmp_path, form):
    render = run(["helm", *DEMO], env=helm_env(3)).stdout
    # A variable in a target, in a guard, and in a new value.
    render = render.replace("name: demo-store\n", "name: ${STORE}\n").replace("name: etcd", "name: ${ETCD}")
    render = render.replace(": client", ": ${PORT}").replace("path: /health", "path: /${PREFIX}/health")
    printed = patches_for(kubemend, render, form)
    assert all(name in printed for name in ("STORE", "ETCD", "PORT", "PREFIX"))
    # With no `${` in the text, Flux's postBuild has nothing to replace.
    assert "${" not in printed
    assert_patches_match_filter(kubemend, tmp_path, render, form)


@formats
@pytest.mark.parametrize(("old", "new"), [("port: healthz", "port: admin"), ("name: app", "name: proxy")])
def test_a_guard_fails_the_build_when_the_chart_changes(kubemend, tmp_path, form, old, new):
    render = deployment("web", "prod", "healthz")
    patches = patch_list(yaml.safe_load(patches_for(kubemend, render, form)))
    done = build(tmp_path, render.replace(old, new), patches, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert "test failed" in done.stderr


def test_patches_for_a_renamed_build_work_from_an_outer_kustomization(kubemend, tmp_path):
    def built(folder: str) -> str:
        return run([tool("render", "kustomize"), "build", tmp_path / folder]).stdout

    shutil.copytree(EXAMPLES / "kustomize/base", tmp_path / "base")
    overlay = "resources: [../base]\nnamePrefix: eu-\nnamespace: prod\n"
    write(tmp_path / "overlay/kustomization.yaml", overlay)
    render = built("overlay")
    patches = patches_for(kubemend, render, "kustomize")
    write(tmp_path / "outer/kustomization.yaml", f"resources: [../overlay]\n{patches}")
    assert data(built("outer")) == data(run([kubemend], stdin=render).stdout) != data(render)
    # The trap in docs/flux.md: beside the renaming, no target matches and nothing says so.
    write(tmp_path / "beside/kustomization.yaml", overlay + patches)
    assert built("beside") == render


@formats
def test_a_healthy_render_needs_no_patch(kubemend, form):
    assert patch_list(yaml.safe_load(patches_for(kubemend, deployment("web", "prod", "health"), form))) == []


def test_added_objects_are_named_and_given(kubemend, tmp_path):
    fixture = ROOT / "fixtures/webhook-replica-ca/mends-percona-with-cert-manager"
    command = [kubemend, "patches", "--format=flux", f"--config={fixture}/config.yaml", fixture / "input.yaml"]
    done = run(command)
    assert "no patch can add an object" in done.stderr
    assert "# kind: Certificate" in done.stdout
    run([*command, f"--objects={tmp_path}/added.yaml"])
    added = objects((tmp_path / "added.yaml").read_text())
    assert {(each["kind"], each["metadata"]["namespace"]) for each in added} == {
        ("Issuer", "databases"),
        ("Certificate", "databases"),
    }


@pytest.mark.parametrize("version", [3, 4])
def test_flux_gets_no_patch_for_the_crds_folder(kubemend, helm_env, tmp_path, version):
    render = objects((ROOT / "fixtures/inject-ca/mends-missing-on-conversion-crd/input.yaml").read_text())
    crd = find(render, "CustomResourceDefinition")
    write(tmp_path / "Chart.yaml", "apiVersion: v2\nname: operator\nversion: 1.0.0\n")
    write(tmp_path / "crds/crd.yaml", yaml.safe_dump(crd))
    write(tmp_path / "templates/all.yaml", yaml.safe_dump_all(each for each in render if each is not crd))
    rendered = run(["helm", "template", "operator", tmp_path, "--include-crds"], env=helm_env(version)).stdout
    done = run([kubemend, "patches", "--format=flux"], stdin=rendered)
    assert "crds/" in done.stderr
    assert patch_list(yaml.safe_load(done.stdout)) == []


@pytest.mark.parametrize("version", [3, 4])
def test_the_helm_release_example_mends_the_chart(helm_env, tmp_path, version):
    env = helm_env(version)
    release = yaml.safe_load((EXAMPLES / "flux/helmrelease.yaml").read_text())
    spec = release["spec"]
    chart = ROOT / spec["chart"]["spec"]["chart"]
    render = run(["helm", "template", spec["releaseName"], chart, "-n", release["metadata"]["namespace"]], env=env)
    assert data(build(tmp_path, render.stdout, patch_list(spec)).stdout) == mended_demo(env)


def test_the_ci_route_renders_what_flux_applies(helm_env, tmp_path):
    env = helm_env(4)
    spec = yaml.safe_load((EXAMPLES / "flux/rendered.yaml").read_text())["spec"]
    file = tmp_path / spec["path"] / "all.yaml"
    flag = "--set=controller.replicas=2"
    chart = shutil.copytree(CHART, tmp_path / "chart")
    write(
        chart / "templates/test.yaml",
        "apiVersion: v1\nkind: Pod\nmetadata: {name: t, annotations: {helm.sh/hook: test}}\n",
    )
    run([EXAMPLES / "flux/render", file, spec["targetNamespace"], "demo", chart, flag], env=env)
    assert data(file.read_text()) == mended_demo(env, flag)
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    ("template", "error"), [('{{ fail "no such luck" }}', "no such luck"), ("# off\n", "no objects")]
)
def test_the_ci_route_keeps_the_old_file_on_failure(helm_env, tmp_path, template, error):
    write(tmp_path / "chart/Chart.yaml", (CHART / "Chart.yaml").read_text())
    write(tmp_path / "chart/templates/only.yaml", template)
    file = write(tmp_path / "all.yaml", "old")
    done = run([EXAMPLES / "flux/render", file, "prod", "demo", tmp_path / "chart"], env=helm_env(4), check=False)
    assert done.returncode != 0 and error in done.stderr
    assert file.read_text() == "old"
