"""`--render` and `--vary` on charts and kustomizations, with the real Helm 3, Helm 4 and Kustomize."""

import json
import shlex
import shutil

import pytest

from charts import DEPLOYMENT, chart, snapshot
from hosts import CHART, DEMO, EXAMPLES, replace, with_programs, write
from support import run, tool

MONITORED = "--set=metrics.enabled=true,metrics.monitor.enabled=true"


@pytest.fixture(params=[3, 4], ids=["helm3", "helm4"])
def env(request, helm_env, tmp_path_factory):
    return with_programs(
        helm_env(request.param), tmp_path_factory.mktemp("path") / "bin", [tool("render", "kustomize")]
    )


@pytest.fixture
def kubemend_in(env, tmp_path):
    return lambda *args: run(["kubemend", *args], env=env, cwd=tmp_path, check=False)


@pytest.fixture
def findings(kubemend_in):
    return lambda *args: json.loads(kubemend_in("check", "--render", "--format=json", *args).stdout)["findings"]


def test_a_finding_has_its_line_and_the_value_that_fixes_it(kubemend_in, findings, tmp_path):
    before = snapshot(chart(tmp_path / "shop"))
    assert kubemend_in("check", "--render", "shop").returncode == 0
    [found] = findings("shop", MONITORED)
    assert (found["templateFile"], found["templateLine"]) == ("shop/templates/monitor.yaml", 10)
    assert found["fixedBy"] == ["metrics.monitor.port=metrics"]
    text = kubemend_in("check", "--render", "shop", MONITORED).stdout
    assert "shop/templates/monitor.yaml:10" in text and "or set `metrics.monitor.port=metrics`" in text
    github = kubemend_in("check", "--render", "shop", MONITORED, "--format=github").stdout
    assert github.startswith("::error file=shop/templates/monitor.yaml,line=10,")
    [result] = json.loads(kubemend_in("check", "--render", "shop", MONITORED, "--format=sarif").stdout)["runs"][0][
        "results"
    ]
    place = {"artifactLocation": {"uri": "shop/templates/monitor.yaml"}, "region": {"startLine": 10}}
    assert result["locations"][0]["physicalLocation"] == place
    assert snapshot(tmp_path / "shop") == before


def test_of_two_lines_with_one_key_the_branch_that_ran_is_named(findings, tmp_path):
    branches = "{{- if .Values.missing }}\n    - port: other\n{{- else }}\n    - port: stale\n{{- end }}"
    replace(
        chart(tmp_path / "shop") / "templates/monitor.yaml", "    - port: {{ .Values.metrics.monitor.port }}", branches
    )
    [found] = findings("shop", MONITORED)
    assert found["templateLine"] == 13
    # Switching the monitor off would remove the finding too.
    assert "fixedBy" not in found


@pytest.mark.parametrize(("printed", "line"), [("$port | quote", 1), ('$port | replace "a" "e"', None)])
def test_a_variable_leads_to_its_assignment_unless_it_is_changed(findings, tmp_path, printed, line):
    monitor = chart(tmp_path / "shop") / "templates/monitor.yaml"
    replace(monitor, ".Values.metrics.monitor.port", printed)
    write(monitor, '{{- $port := "stale" }}\n' + monitor.read_text())
    assert [each.get("templateLine") for each in findings("shop", MONITORED)] == [line]


def test_a_switch_that_removes_the_faulty_field_is_no_cure(findings, tmp_path):
    deployment = chart(tmp_path / "shop") / "templates/deployment.yaml"
    either = "          {{- if .Values.readinessProbe.off }}\n          tty: true\n          {{- else }}\n"
    replace(deployment, "          readinessProbe:", either + "          readinessProbe:")
    write(deployment, deployment.read_text() + "          {{- end }}\n")
    write(tmp_path / "mine.yaml", "readinessProbe: {'off': false}\nportName: app\n")
    assert [each.get("fixedBy") for each in findings("shop", "-f", "mine.yaml")] == [None]


def test_a_value_that_no_line_wrote_gets_the_file_alone(findings, tmp_path):
    monitor = chart(tmp_path / "shop") / "templates/monitor.yaml"
    computed = ' {{ list (omit .Values.metrics.monitor "enabled") | toJson }}'
    replace(monitor, "\n    - port: {{ .Values.metrics.monitor.port }}", computed)
    [found] = findings("shop", MONITORED)
    assert found["templateFile"] == "shop/templates/monitor.yaml" and "templateLine" not in found


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_subchart_under_an_alias(findings, env, tmp_path, is_packed):
    dependency = "dependencies: [{name: shop, version: 1.0.0, alias: store}]"
    write(tmp_path / "mall/Chart.yaml", f"apiVersion: v2\nname: mall\nversion: 1.0.0\n{dependency}\n")
    inner = chart(tmp_path / "mall/charts/shop")
    if is_packed:
        run(["helm", "package", inner, f"--destination={inner.parent}"], env=env)
        shutil.rmtree(inner)
    [found] = [each for each in findings("mall", "--vary") if each["policy"] == "monitor-port"]
    assert found["shownBy"] == ["store.metrics.enabled=true", "store.metrics.monitor.enabled=true"]
    assert (found["template"], found["templateLine"]) == ("mall/charts/store/templates/monitor.yaml", 10)
    assert found.get("templateFile") == (None if is_packed else "mall/charts/shop/templates/monitor.yaml")
    assert found["fixedBy"] == ["store.metrics.monitor.port=metrics"]


def test_vary_reports_each_fault_once_with_a_command_that_shows_it(kubemend_in, findings, tmp_path):
    write(chart(tmp_path / "shop") / "ci/renamed-values.yaml", "portName: app\n")
    (tmp_path / "shop/values.schema.json").unlink()
    replace(tmp_path / "shop/templates/deployment.yaml", 'eq .Values.mode "ha"', "not .Values.mode")
    found = findings("shop", "--vary", "--ignore=unused-value")
    assert found == findings("shop", "--vary", "--ignore=unused-value")
    assert [(each["policy"], each["shownBy"]) for each in found] == [
        ("probe-port", ["--values=shop/ci/renamed-values.yaml"]),
        ("monitor-port", ["metrics.enabled=true", "metrics.monitor.enabled=true"]),
    ]
    for each in found:
        again = kubemend_in(*shlex.split(each["command"])[1:], "--format=json")
        assert [own["fingerprint"] for own in json.loads(again.stdout)["findings"]] == [each["fingerprint"]]


def test_vary_tries_choices_and_other_names(findings, tmp_path):
    route = "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: shop}\nspec:\n  defaultBackend:\n"
    backend = "    service: {name: {{ .Release.Name }}-shop, port: {number: 80}}\n"
    write(chart(tmp_path / "shop") / "templates/route.yaml", route + backend)
    named = '{{ .Values.fullnameOverride | default (print .Release.Name "-shop") }}'
    replace(tmp_path / "shop/templates/service.yaml", "{{ .Release.Name }}-{{ .Chart.Name }}", named)
    shown = {each["policy"]: each["shownBy"] for each in findings("shop", "--vary")}
    assert shown["probe-port"] == ["mode=ha"]
    assert shown["route-backend"] == ["fullnameOverride=fully-renamed"]


def test_vary_stops_at_its_limit_and_says_what_it_left(kubemend_in, tmp_path):
    chart(tmp_path / "shop")
    coverage = json.loads(
        kubemend_in("check", "--render", "--vary", "--max-renders=3", "--format=json", "shop").stdout
    )["coverage"]
    assert coverage["renders"] == 3
    assert "mode=ha" in [gap["name"] for gap in coverage["notChecked"]]


def test_markdown_hides_the_users_values(kubemend_in, tmp_path):
    chart(tmp_path / "shop")
    write(tmp_path / "mine.yaml", "portName: hush-hush\nmotto: top secret\n")
    assert "hush-hush" in kubemend_in("check", "--render", "shop", "-f", "mine.yaml").stdout
    page = kubemend_in("check", "--render", "shop", "-f", "mine.yaml", "--format=markdown").stdout
    assert "kubemend check --render shop --values mine.yaml" in page and "- port: web\n+ port: <hidden>" in page
    assert "hush" not in page and "top secret" not in page


@pytest.mark.parametrize(
    ("args", "message"),
    [(["--set=broken.enabled=true"], "broken needs a licence"), (["--release=--debug"], "release name")],
)
def test_a_failed_render_gives_helms_message(kubemend_in, tmp_path, args, message):
    chart(tmp_path / "shop")
    done = kubemend_in("check", "--render", "shop", *args)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_an_umbrella_chart_gets_its_dependencies_in_a_copy(kubemend_in, tmp_path):
    dependency = "dependencies: [{name: shop, version: 1.0.0, repository: file://../shop}]"
    chart(tmp_path / "shop")
    before = snapshot(
        write(tmp_path / "mall/Chart.yaml", f"apiVersion: v2\nname: mall\nversion: 1.0.0\n{dependency}\n").parent
    )
    done = kubemend_in("check", "--render", "mall", "--set=shop.mode=ha")
    assert done.returncode == 1 and "probe-port" in done.stdout
    assert snapshot(tmp_path / "mall") == before


def test_a_folder_of_charts_and_archives_gives_a_render_each(kubemend_in, env, tmp_path):
    chart(tmp_path / "charts/--odd, $(name)")
    run(["helm", "package", chart(tmp_path / "other", "other"), f"--destination={tmp_path}/charts"], env=env)
    report = json.loads(kubemend_in("check", "--render", "charts", "--set=mode=ha", "--format=json").stdout)
    assert report["coverage"]["renders"] == 2
    lines = [(each["template"], each["templateLine"]) for each in report["findings"]]
    assert lines == [(f"{name}/templates/deployment.yaml", DEPLOYMENT.count("\n")) for name in ("shop", "other")]


@pytest.mark.parametrize("command", ["diff", "graph", "patches"])
def test_other_commands_equal_the_pipe(kubemend_in, env, command):
    piped = run(["kubemend", command, "-n", "prod"], stdin=run(["helm", *DEMO], env=env).stdout, env=env, check=False)
    rendered = kubemend_in(command, "--render", CHART, "--release=demo", "-n", "prod")
    assert (rendered.returncode, rendered.stdout.replace(f"<render of {CHART}>", "<stdin>")) == (
        piped.returncode,
        piped.stdout,
    )


def test_a_kustomization_points_into_its_base(findings, tmp_path):
    write(tmp_path / "base/web.yaml", (EXAMPLES / "broken.yaml").read_text())
    write(tmp_path / "base/kustomization.yaml", "resources: [web.yaml]\n")
    write(tmp_path / "prod/kustomization.yaml", "resources: [../base]\nnamespace: prod\nnamePrefix: eu-\n")
    [found] = [each for each in findings("prod") if each["policy"] == "probe-port"]
    assert found["templateFile"] == "base/web.yaml"
    assert (tmp_path / "base/web.yaml").read_text().splitlines()[found["templateLine"] - 1].strip() == "port: http"


def test_a_kustomizations_plugin_is_not_run(kubemend_in, tmp_path):
    write(tmp_path / "spy", f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n").chmod(0o755)
    function = "{config.kubernetes.io/function: 'exec: {path: ./spy}'}"
    write(
        tmp_path / "spy.yaml",
        f"apiVersion: example.com/v1\nkind: Spy\nmetadata: {{name: spy, annotations: {function}}}\n",
    )
    write(tmp_path / "kustomization.yaml", "transformers: [spy.yaml]\n")
    assert kubemend_in("check", "--render", ".").returncode == 2
    assert not (tmp_path / "ran").exists()


def test_values_reach_a_template_as_they_do_from_helms_own_flags(kubemend_in, env, tmp_path):
    described = "{{ define `all` }}{{ range $k, $v := . }}{{ $k }}={{ kindOf $v }}:{{ $v }} {{ end }}{{ end }}"
    write(chart(tmp_path / "shop") / "templates/fail.yaml", described + "{{ fail (include `all` .Values.given) }}")
    write(tmp_path / "mine.yaml", "given: {list: [{a: 1}], gone: 1}\n---\ngiven: {second: document}\n")
    settings = r"given.big=12345678,given.zero=007,given.on=TRUE,given.a\.b=x\,y,given.list[0].b=2,given.l={1,b},given.e="
    flags = ["--values=mine.yaml", f"--set={settings}", "--set=given.gone=null"]
    direct = run(["helm", "template", "shop", *flags], env=env, cwd=tmp_path, check=False).stderr
    [described] = [line for line in direct.splitlines() if "big=int64:12345678" in line]
    assert described.strip() in kubemend_in("check", "--render", "shop", *flags).stderr


def test_a_transformer_that_a_build_makes_reads_nothing_outside(env, tmp_path):
    outside = write(tmp_path / "outside.yaml", "kind: Deployment\n")
    config = "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: a}\n"
    patch = [{"target": {"name": "a"}, "patch": json.dumps([{"op": "add", "path": "/path", "value": str(outside)}])}]
    write(tmp_path / "repository/made/config.yaml", config)
    write(tmp_path / "repository/made/kustomization.yaml", json.dumps({"resources": ["config.yaml"], "patches": patch}))
    write(tmp_path / "repository/kustomization.yaml", "transformers: [made]\n")
    done = run(["kubemend", "check", "--render", "."], env=env, cwd=tmp_path / "repository", check=False)
    assert done.returncode == 2 and "which is outside the checkout" in done.stderr
