"""The faults of a chart itself: templates that crash, values that do nothing, and Secrets that are random."""

import json
import shlex

import pytest
import yaml

from charts import chart
from hosts import replace, with_programs, write
from support import run

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: extra\n"
TOKEN = """\
{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}-shop}
stringData: {token: VALUE}
{{- end }}
"""


@pytest.fixture(params=[3, 4], ids=["helm3", "helm4"])
def check(request, helm_env, tmp_path):
    env = with_programs(helm_env(request.param), tmp_path / "bin", [])
    return lambda *args: run(["kubemend", "check", "--render", *args], env=env, cwd=tmp_path, check=False)


@pytest.fixture
def shop(tmp_path):
    """Healthy under all values."""
    shop = chart(tmp_path / "shop")
    replace(shop / "values.yaml", "port: stale", "port: metrics")
    replace(shop / "templates/deployment.yaml", "}}http{{", "}}web{{")
    return shop


def extend(shop, values, template):
    write(shop / "values.yaml", (shop / "values.yaml").read_text() + values + "\n")
    write(shop / "templates/extra.yaml", template)


def findings(check, *args):
    found = json.loads(check("--format=json", *args).stdout)["findings"]
    return [(each["policy"], each.get("templateFile"), each.get("templateLine")) for each in found], found


def under(switch, text):
    return f"{CONFIG_MAP}{{{{- if {switch} }}}}\n{text}\n{{{{- end }}}}\n"


@pytest.mark.parametrize(
    ("values", "template", "line", "shown_by"),
    [
        (
            "tls: {enabled: false}",
            under(".Values.tls.enabled", "data: {a: {{ .Values.tls.own.name }}}"),
            6,
            "tls.enabled=true",
        ),
        ("kind: plain", under('eq .Values.kind "fancy"', "data: {a: {{ .Values.fancy.name }}}"), 6, "kind=fancy"),
        (
            "annotations: {}",
            under(".Values.annotations", "  annotations:\n    {{ toYaml .Values.annotations }}\n  labels: {}"),
            None,
            "annotations.sample-one=first --set-string=annotations.sample-two=true",
        ),
        (
            "mail: {enabled: false, hosts: [a]}",
            under(".Values.mail.enabled", "data: {a: {{ range .Values.mail.hosts }}{{ .Release.Name }}{{ end }}}"),
            6,
            "mail.enabled=true",
        ),
    ],
)
def test_a_crash_gets_its_line_and_the_smallest_values(check, shop, values, template, line, shown_by):
    extend(shop, values, template)
    places, found = findings(check, "--vary", "shop")
    assert places == [("template-error", "shop/templates/extra.yaml", line)] and " ".join(found[0]["shownBy"]) == shown_by
    assert "cannot render" in check(*shlex.split(found[0]["command"])[3:]).stderr


@pytest.mark.parametrize(
    ("values", "template"),
    [
        ("tls: {enabled: false}", under(".Values.tls.enabled", 'data: {a: {{ required "name it" .Values.tls.name }}}')),
        ("tls: false", under(".Values.tls", "data: {a: {{ .Values.tls.name }}}")),
        (
            "own: {enabled: false, name: ''}",
            "{{- if .Values.own.enabled }}\n" + CONFIG_MAP.replace("extra", "{{ .Values.own.name }}") + "{{- end }}",
        ),
    ],
    ids=["a refusal", "false for a map", "a value to bring along"],
)
def test_what_the_values_are_to_blame_for_is_no_fault(check, shop, values, template):
    extend(shop, values, template)
    done = check("--vary", "--fail-on=warning", "shop")
    assert done.returncode == 0 and "refused setting" in done.stdout, done.stdout


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ("extraEnv: []", "data: {a: x{{ range .Values.extraEnv }}{{ .from.key }}{{ end }}}"),
        ("extraVolumes: []", "data:\n  a: b{{ range .Values.extraVolumes }}\n  {{ .type }}: {{ .name }}{{ end }}"),
        (
            "parts: {}",
            "lists:{{ range $name, $part := .Values.parts }}\n  - name: {{ $name }}{{ toYaml $part | nindent 4 }}{{ end }}",
        ),
        ("image: {digest: null}", '{{ with .Values.image }}{{ include "digest" . }}{{ end }}'),
    ],
    ids=["items with fields", "a field that Kubernetes lacks", "maps beside a key", "a text for a helper"],
)
def test_a_sample_takes_the_shape_that_the_template_reads(check, shop, values, text):
    write(shop / "templates/_digest.tpl", '{{ define "digest" }}data: {a: {{ printf "@%s" (.digest | default "") | quote }}}{{ end }}')
    extend(shop, values, CONFIG_MAP + text + "\n")
    assert findings(check, "--vary", "--select=template-error,template-residue", "shop")[0] == []


def test_a_slip_within_a_commented_example_is_not_the_templates(check, shop):
    policy = """apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shop}
spec:
  podSelector: {matchLabels: {app: shop}}
  ingress:
    - ports: [{port: web}, {port: 9090}]
    {{- with .Values.rules }}{{ toYaml . | nindent 4 }}{{ end }}
"""
    extend(shop, "rules: []\n# - from:\n#     - podSelector:\n#         - matchLabels: {a: b}", policy)
    assert findings(check, "--vary", "--select=misplaced-field", "shop")[0] == []


def test_a_sample_that_lands_in_another_list_is_found(check, shop):
    variables = "env: [{name: A}]\n        {{- with .Values.extraEnv }}{{ toYaml . | nindent 8 }}{{ end }}\n          args:"
    replace(shop / "templates/deployment.yaml", "args:", variables)
    extend(shop, "extraEnv: []", "")
    assert ("missing-field", "shop/templates/deployment.yaml", None) in findings(check, "--vary", "shop")[0]


def test_a_port_that_is_written_out_behind_a_switch_is_found(check, shop):
    replace(shop / "templates/service.yaml", "port: 80,", "port: {{ .Values.frontPort }},")
    ingress = """{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec: {defaultBackend: {service: {name: {{ .Release.Name }}-shop, port: {number: 80}}}}
{{- end }}
"""
    extend(shop, "frontPort: 80\ningress: {enabled: false}", ingress)
    assert findings(check, "--vary", "shop")[0] == [("route-backend", "shop/templates/extra.yaml", 5)]


def test_a_crash_with_the_users_own_values_is_a_finding_too(check, shop):
    extend(shop, "", CONFIG_MAP + "data: {a: {{ .Values.tls.name }}}\n")
    assert findings(check, "--vary", "shop")[0] == [("template-error", "shop/templates/extra.yaml", 5)]
    assert check("--vary", "shop").returncode == 2


def test_a_log_tells_of_a_fault_as_it_is_confirmed_and_the_report_shows_its_line(check, shop):
    extend(shop, "tls: {enabled: false}", under(".Values.tls.enabled", "data: {a: {{ .Values.tls.own.name }}}"))
    done = check("--vary", "shop")
    assert "found error[template-error] in shop/templates/extra.yaml, with tls.enabled=true" in done.stderr
    assert "data: {a: {{ .Values.tls.own.name }}}" in done.stdout


@pytest.mark.parametrize(
    ("values", "text", "path", "advice"),
    [
        ("size: large", 'data: {a: {{ default .Values.size "small" }}}', "size", "are swapped"),
        ("debug: true", "data: {a: {{ .Values.debug | default true | quote }}}", "debug", "takes false for unset"),
        ("notes: {}", "{{ if .Values.notes }}data: {a: b}{{ end }}", "notes", "only test whether it is set"),
        ("", "data: {a: x{{ .Values.moto }}}", "motto", "`.Values.moto`"),
    ],
)
def test_a_template_that_does_not_honour_a_value_gets_its_line(check, shop, values, text, path, advice):
    extend(shop, values, CONFIG_MAP + text + "\n")
    places, found = findings(check, "--vary", "shop")
    assert places == [("unused-value", "shop/templates/extra.yaml", 5)]
    assert found[0]["path"] == f"/values/{path}" and advice in found[0]["help"]


@pytest.mark.parametrize(
    "template",
    [
        "apiVersion: v1\nkind: Secret\nmetadata: {name: extra}\nstringData:\n  a: CRASH\n",
        CONFIG_MAP + "env:\n  - name: DB_PASSWORD\n    value: CRASH\n",
        '{{ define "login" }}\n\nCRASH{{ end }}\n' + CONFIG_MAP + 'data: {a: {{ include "login" . }}}\n',
    ],
    ids=["a Secret", "a variable", "a helper"],
)
def test_a_crashing_line_that_may_hold_a_credential_is_only_cited(check, shop, template):
    extend(shop, "", template.replace("CRASH", '{{ .Values.a.b | default "correct-horse" }}'))
    done = check("--vary", "shop")
    assert "--> shop/templates/extra.yaml:" in done.stdout and "correct-horse" not in done.stdout + done.stderr


def test_a_value_that_no_render_was_left_to_prove_is_named(check, shop):
    assert "1 doubtful value (moto)" in check("--vary", "--max-renders=1", "shop", "--set=moto=a").stdout
    names = [f"size{index:02}" for index in range(13)]
    lines = "".join(f'  {name}: {{{{ default .Values.{name} "small" }}}}\n' for name in names)
    extend(shop, "".join(f"{name}: large\n" for name in names), CONFIG_MAP + "data:\n" + lines)
    assert "1 doubtful value (size12)" in check("--vary", "shop").stdout


def test_a_value_behind_a_switch_names_the_switch(check, shop, tmp_path):
    extend(shop, "mail: {enabled: false, host: a}", under(".Values.mail.enabled", "data: {a: {{ .Values.mail.host }}}"))
    write(tmp_path / "mine.yaml", "mail:\n  host: b\n")
    places, found = findings(check, "shop", "--values=mine.yaml")
    assert (places, found[0]["help"]) == ([("unused-value", "mine.yaml", 2)], "it counts only with `mail.enabled: true`")
    assert findings(check, "shop", "--values=mine.yaml", "--set=mail.enabled=false")[0] == []


def test_the_users_value_that_causes_a_fault_comes_first(check, shop, tmp_path):
    replace(shop / "templates/deployment.yaml", "{{ .Values.portName }}\n          readiness", "web\n          readiness")
    write(tmp_path / "mine.yaml", "motto: a\nportName: front\n")
    found = findings(check, "shop", "--values=mine.yaml")[1][0]
    assert (found["causedBy"], found["valuesFile"], found["valuesLine"]) == ("portName", "mine.yaml", 2)
    text = check("shop", "--values=mine.yaml").stdout
    assert text.index("mine.yaml:2") < text.index("shop/templates/deployment.yaml")


def test_set_string_and_kube_version_reach_helm(check, shop):
    extend(shop, "count: a", CONFIG_MAP + "data: {a: {{ toJson .Values.count }}, b: {{ .Capabilities.KubeVersion.Minor }}}\n")
    found = findings(check, "shop", "--set-string=count=1", "--kube-version=1.29")[1]
    assert [(each["path"], each["repair"]["patches"][0]["patch"][-1]["value"]) for each in found] == [("/data/b", "29")]


def test_a_key_of_the_users_that_does_nothing_gets_its_line(check, shop, tmp_path):
    extend(
        shop, "pod: {user: 1}", CONFIG_MAP + "data: {a: {{ toJson .Values.pod | quote }}, b: {{ .Values.hidden }}x}\n"
    )
    write(tmp_path / "mine.yaml", "pod: {group: 2}\nhidden: a\nglobal: {a: 1}\n# metric\nmetric:\n  enabled: true\n")
    places, found = findings(check, "shop", "--values=mine.yaml")
    assert (places, found[0]["help"]) == ([("unused-value", "mine.yaml", 5)], "did you mean `metrics`?")
    write(tmp_path / ".kubemend.yaml", "exempt: [{kind: Values, name: shop}]")
    done = check("shop", "--values=mine.yaml", "--fail-on=warning")
    assert done.returncode == 0 and "Matches nothing" not in done.stdout


def test_the_render_overrules_the_reading_of_templates(check, shop):
    extend(shop, "", CONFIG_MAP + 'data:\n  a: {{ index .Values (print "ti" "tle") }}\n  b: {{ randAlpha 8 }}\n')
    assert [each["path"] for each in findings(check, "shop", "--set=title=a,other=b")[1]] == ["/values/other"]


def test_a_helm_releases_key_gets_its_line(check, shop, tmp_path):
    source = {"chart": "shop", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}
    release = {"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "shop"}}
    text = yaml.safe_dump(release | {"spec": {"chart": {"spec": source}, "values": {"moto": "a", "shared": "b"}}})
    write(tmp_path / "apps/shop.yaml", text)
    assert findings(check, "apps")[0] == [
        ("unused-value", "apps/shop.yaml", text.splitlines().index("    moto: a") + 1)
    ]


def test_a_default_that_no_template_reads_names_the_path_that_is_read(check, shop):
    replace(shop / "templates/deployment.yaml", ".Values.motto", ".Values.moto")
    assert findings(check, "shop")[0] == []
    places, found = findings(check, "--vary", "--select=unused-value", "shop")
    assert places == [("unused-value", "shop/values.yaml", 3)] and ".Values.moto`" in found[0]["help"]
    assert check("--vary", "shop", "--baseline=known.yaml", "--update-baseline").returncode == 0
    assert "No longer found" not in check("shop", "--baseline=known.yaml").stdout


@pytest.mark.parametrize(
    ("value", "name", "expected"),
    [
        ("fixed", "OWN", []),
        ("{{ randAlpha 8 }}", "OWN", ["regenerated-secret"]),
        ('{{ (lookup "v1" "Secret" "" "a").data | default (randAlpha 8) }}', "OWN", []),
        ("fixed", "{{ .Release.Name }}-shop", ["config-reference", "unused-value"]),
    ],
)
def test_a_secret_that_is_random_or_not_replaced(check, shop, value, name, expected):
    extend(shop, "existingSecret: ''", TOKEN.replace("VALUE", value))
    name = name.replace("OWN", '{{ .Values.existingSecret | default (print .Release.Name "-shop") }}')
    variable = f"env: [{{name: TOKEN, valueFrom: {{secretKeyRef: {{key: token, name: {name} }}}}}}]\n          args:"
    replace(shop / "templates/deployment.yaml", "args:", variable)
    replace(
        shop / "templates/deployment.yaml",
        "metadata:\n  name:",
        "metadata:\n  labels: {release: {{ .Release.Name }}}\n  name:",
    )
    assert [policy for policy, *_ in findings(check, "--vary", "shop")[0]] == expected


def test_max_time_ends_the_search_and_names_what_is_left(check, shop):
    extend(shop, "", CONFIG_MAP + "{{- range until 300 }}{{ range until 30000 }}{{ end }}{{ end }}\n")
    coverage = json.loads(check("--vary", "--max-time=1", "--format=json", "shop").stdout)["coverage"]
    assert any("--max-time" in gap["reason"] for gap in coverage["notChecked"])
