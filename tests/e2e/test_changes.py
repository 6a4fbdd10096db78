"""`--base` and `changes` on a fleet of our own: only what a change breaks, and only what it reaches."""

import json
import shutil

import pytest
import yaml

from charts import snapshot
from hosts import replace, with_programs, write
from repositories import Repository
from support import run, tool

PASSWORD = "correct-horse-battery"
CHART = """\
{{- $name := .Values.name | default .Release.Name }}
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: {{ $name }}, tier: {{ .Values.tier }}}}
  template:
    metadata: {labels: {app: {{ $name }}, tier: {{ .Values.tier }}}}
    spec:
      containers:
        - name: app
          image: example.com/app:1
          env: {{ toJson .Values.env }}
          ports: [{name: web, containerPort: 8080}]
          readinessProbe:
            httpGet:
              port: {{ .Values.probe }}
---
apiVersion: v1
kind: Service
metadata: {name: {{ $name }}}
spec: {selector: {app: {{ $name }}}, ports: [{name: http, port: {{ .Values.port }}, targetPort: web}]}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}}
stringData: {password: {{ .Values.password }}, token: {{ randAlphaNum 24 }}}
"""
DEFINITION = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "queues.example.com"},
    "spec": {
        "group": "example.com",
        "names": {"kind": "Queue", "plural": "queues"},
        "scope": "Namespaced",
        "versions": [
            {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
        ],
    },
}
CALL = {"name": "LEDGER", "value": "http://ledger.shop.svc:80"}


def flux(kind, name, namespace, **spec):
    groups = {"HelmRelease": "helm.toolkit.fluxcd.io/v2", "Kustomization": "kustomize.toolkit.fluxcd.io/v1"}
    api_version = groups.get(kind, "source.toolkit.fluxcd.io/v1")
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}


def release(name, /, namespace="shop", source="flux-system", spec=None, **values):
    reference = {"kind": "GitRepository", "name": source, "namespace": "flux-system"}
    chart = {"spec": {"chart": "charts/app", "sourceRef": reference}}
    return flux("HelmRelease", name, namespace, chart=chart, values=values, **(spec or {}))


def kustomization(name, source="flux-system", **spec):
    spec = {"path": f"./{name}", "prune": True, "sourceRef": {"kind": "GitRepository", "name": source}} | spec
    return flux("Kustomization", name, "flux-system", **spec)


def application(name, finalizers=(), **values):
    source = {"repoURL": "https://git.example/acme/fleet", "path": "charts/app", "helm": {"valuesObject": values}}
    spec = {"source": source, "destination": {"name": "in-cluster", "namespace": "shop"}}
    metadata = {"name": name, "namespace": "argocd", "finalizers": list(finalizers)}
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": metadata, "spec": spec}


@pytest.fixture
def fleet(helm_env, tmp_path):
    counting = f'#!/bin/sh\necho "$@" >>{tmp_path}/helm.log\nexec {tool("helm3", "helm")} "$@"\n'
    write(tmp_path / "helm", counting).chmod(0o755)
    env = helm_env(3) | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    fleet = Repository(
        tmp_path / "fleet", with_programs(env, tmp_path / "bin", [tool("render", "kustomize"), tmp_path / "helm"])
    )
    fleet.git("remote", "add", "origin", "https://git.example/acme/fleet")
    defaults = {"replicas": 1, "tier": "back", "env": [], "probe": "web", "port": 80, "password": "changeme"}
    fleet.write(
        {
            "charts/app/Chart.yaml": {"apiVersion": "v2", "name": "app", "version": "1.0.0"},
            "charts/app/values.yaml": defaults,
            "charts/app/templates/all.yaml": CHART,
            "clusters/prod/apps.yaml": kustomization("apps", dependsOn=[{"name": "infra"}]),
            "clusters/prod/infra.yaml": kustomization("infra"),
            "infra/queues.yaml": DEFINITION,
            "infra/shop.yaml": {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}},
            "apps/orders.yaml": {
                "apiVersion": "example.com/v1",
                "kind": "Queue",
                "metadata": {"name": "orders", "namespace": "shop"},
            },
            "apps/ledger.yaml": release("ledger", password=PASSWORD),
            "apps/web.yaml": release("web", env=[CALL]),
            "apps/mail.yaml": release("mail", "mail"),
        }
    )
    fleet.commit()
    return fleet


def found(fleet, *args, status=None):
    done = fleet.kubemend("check", "--format=json", *args)
    assert done.stdout, done.stderr
    findings = [each for each in json.loads(done.stdout)["findings"] if not each["known"]]
    errors = any(each["severity"] == "error" for each in findings)
    assert done.returncode == (int(errors) if status is None else status), done.stderr
    return sorted((each["policy"], each["object"]["name"]) for each in findings)


def broken(fleet, *args):
    return found(fleet, "--base=main", *args)


def test_a_value_that_was_misspelt_before_is_not_new(fleet):
    fleet.write({"apps/mail.yaml": release("mail", "mail", replicsa=2)})
    fleet.commit()
    fleet.write({"apps/mail.yaml": release("mail", "mail", replicsa=2, tier="back")})
    assert (found(fleet), broken(fleet)) == ([("unused-value", "app")], [])


def rendered_by_helm(tmp_path):
    log = tmp_path / "helm.log"
    names = sorted(line.split()[-2] for line in log.read_text().splitlines() if line.startswith("template"))
    log.unlink()
    return names


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"apps/ledger.yaml": release("ledger", replicas=2)}, []),
        ({"apps/ledger.yaml": release("ledger", password=PASSWORD, replicsa=2)}, [("unused-value", "app")]),
        ({"apps/ledger.yaml": release("ledger", name="accounts")}, [("service-address", "web")]),
        ({"apps/ledger.yaml": release("ledger", port=81)}, [("service-address", "web")]),
        ({"apps/ledger.yaml": release("ledger", "bank")}, [("service-address", "web")]),
        ({"apps/ledger.yaml": ""}, [("service-address", "web")]),
        ({"apps/ledger.yaml": release("ledger", tier="front")}, [("immutable-field", "ledger")]),
        ({"apps/ledger.yaml": release("books", name="ledger", tier="front")}, [("immutable-field", "ledger")]),
        ({"apps/ledger.yaml": release("books", name="ledger")}, []),
        ({"apps/new.yaml": release("new", probe="http")}, [("probe-port", "new")]),
        ({"apps/new.yaml": release("new", name="web")}, [("duplicate-entry", "web")] * 6),
        ({"apps/new.yaml": release("new", "other", name="web")}, []),
        (
            {"apps/mail.yaml": release("mail", "mail", spec={"dependsOn": [{"name": "web"}]})},
            [("gitops-reference", "mail")],
        ),
        ({"apps/mail.yaml": release("mail", "mail", spec={"dependsOn": [{"name": "web", "namespace": "shop"}]})}, []),
        ({"infra/queues.yaml": ""}, [("upgrade-loss", "queues.example.com")]),
        ({"infra/queues.yaml": "", "apps/queues.yaml": DEFINITION}, []),
        ({"infra/queues.yaml": "", "clusters/prod/infra.yaml": kustomization("infra", prune=False)}, []),
        (
            {"infra/queues.yaml": yaml.safe_dump(DEFINITION).replace("name: v1", "name: v2")},
            [("invalid-value", "orders")],
        ),
        ({"apps/ledger.yaml": "", "clusters/prod/apps.yaml": kustomization("apps", prune=False)}, []),
    ],
)
def test_a_change_gets_the_findings_that_it_brings(fleet, files, expected):
    assert broken(fleet) == []
    fleet.write(files)
    before = snapshot(fleet.top)
    assert [each for each in broken(fleet) if each != ("immutable-field", "queues.example.com")] == expected
    assert snapshot(fleet.top) == before


@pytest.mark.parametrize(
    ("spec", "loses"), [({}, True), ({"deletionPolicy": "Orphan"}, False), ({"prune": False}, False)]
)
def test_a_deleted_kustomization_takes_its_objects_by_its_policy(fleet, spec, loses):
    fleet.write(
        {"clusters/prod/infra.yaml": kustomization("infra", **spec), "clusters/prod/apps.yaml": kustomization("apps")}
    )
    fleet.commit()
    (fleet.top / "clusters/prod/infra.yaml").unlink()
    assert broken(fleet) == [("upgrade-loss", "queues.example.com"), ("upgrade-loss", "shop")] * loses
    assert ("fluxcd.io/prune=disabled" in fleet.kubemend("check", "--base=main").stdout) == loses


@pytest.mark.parametrize("finalizers", [[], ["resources-finalizer.argocd.argoproj.io"]])
def test_a_deleted_application_takes_its_objects_only_with_its_finalizer(fleet, finalizers):
    fleet.write({"apps/ledger.yaml": application("ledger", finalizers)})
    fleet.commit()
    (fleet.top / "apps/ledger.yaml").unlink()
    assert broken(fleet) == [("service-address", "web")] * len(finalizers)
    assert ("nothing prunes it" in fleet.kubemend("changes", "--base=main").stdout) == (not finalizers)


def test_a_root_outside_clusters_is_known_by_its_kustomizations(fleet):
    fleet.git("mv", "clusters/prod", "all")
    fleet.write({"root/root.yaml": kustomization("all")})
    assert found(fleet) == []
    fleet.write({"all/apps.yaml": kustomization("apps", dependsOn=[{"name": "storage"}])})
    assert found(fleet) == [("gitops-reference", "apps")]
    assert "gitops-reference" not in fleet.kubemend("check", path="all/apps.yaml").stdout


def test_the_base_is_where_the_branch_has_left(fleet):
    fleet.git("checkout", "-b", "change")
    fleet.git("checkout", "main")
    fleet.write({"infra/more.yaml": {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "more"}}})
    fleet.commit()
    fleet.git("checkout", "change")
    assert broken(fleet, "--fail-on=warning") == []
    assert "git does not find" in fleet.kubemend("check", "--base=absent").stderr


def test_a_dump_does_not_hide_what_the_change_deletes(fleet, tmp_path):
    service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "ledger", "namespace": "shop"}}
    dump = write(tmp_path / "dump.yaml", yaml.safe_dump(service | {"spec": {"ports": [{"port": 80}]}}))
    (fleet.top / "apps/ledger.yaml").unlink()
    assert broken(fleet, f"--context={dump}") == [("service-address", "web")]


def test_only_what_the_change_reaches_is_rendered_again_and_no_secret_is_kept(fleet, tmp_path):
    values = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "pin", "namespace": "bank"},
        "stringData": {"pin": "x7"},
    }
    from_secret = {"valuesFrom": [{"kind": "Secret", "name": "pin", "valuesKey": "pin", "targetPath": "tier"}]}
    fleet.write({"apps/bank.yaml": [values, release("bank", "bank", spec=from_secret)]})
    fleet.commit()
    assert broken(fleet) == [] and rendered_by_helm(tmp_path) == ["bank", "ledger", "mail", "web"]
    fleet.write({"apps/mail.yaml": release("mail", "mail", replicas=2)})
    assert broken(fleet) == [] and rendered_by_helm(tmp_path) == ["bank", "mail", "mail"]
    kept = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert kept and not [path for path in kept if PASSWORD in path.read_text() or "tier: x7" in path.read_text()]
    for path in kept:
        path.write_text(path.read_text().replace("name: ledger", "name: damaged"))
    fleet.write({"apps/ledger.yaml": release("ledger", port=81)})
    assert broken(fleet) == [("service-address", "web")]


def test_changes_shows_findings_first_and_no_secret(fleet):
    fleet.write({"apps/ledger.yaml": release("ledger", replicas=2, probe="http", password="another-horse-battery")})
    for format_ in ("text", "markdown"):
        done = fleet.kubemend("changes", "--base=main", f"--format={format_}")
        assert done.returncode == 1 and "horse" not in done.stdout + done.stderr
        assert 0 < done.stdout.index("probe-port") < done.stdout.index("-  replicas: 1\n+  replicas: 2\n")
        assert "Secret ledger changes in a hidden value" in done.stdout and "mail" not in done.stdout


def test_a_comment_fits_githubs_limit(fleet):
    rows = {f"row-{index}": "text " * 10 for index in range(100)}
    maps = [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": f"map-{index}"}, "data": rows}
        for index in range(30)
    ]
    fleet.write({"infra/maps.yaml": maps, "apps/new.yaml": release("new", probe="http")})
    comment = fleet.kubemend("changes", "--base=main", "--format=markdown").stdout
    assert 50_000 < len(comment) <= 65_536 and "probe-port" in comment and "do not fit here" in comment


def test_a_charts_values_file_is_read_at_the_base_too(fleet):
    fleet.write({"prod.yaml": {"tier": "back"}})
    fleet.commit()
    fleet.write({"prod.yaml": {"tier": "front"}})
    done = fleet.kubemend("check", "--base=main", "--values=prod.yaml", path="charts/app")
    assert done.returncode == 1 and "immutable-field" in done.stdout


VENDOR = [
    flux("GitRepository", "vendor", "flux-system", url="https://git.example/vendor/charts"),
    release("theirs", source="vendor", probe="http"),
]


@pytest.mark.parametrize("format_", ["text", "json", "sarif", "github", "junit", "markdown"])
def test_what_is_not_rendered_reaches_each_format_with_its_reason(fleet, format_):
    fleet.write({"apps/vendor.yaml": VENDOR})
    done = fleet.kubemend("check", f"--format={format_}")
    assert done.returncode == 2 and "shop/theirs" in done.stdout and "another git repository" in done.stdout
    assert format_ != "text" or done.stdout.startswith("1 source could not be rendered:\n")


def test_a_known_gap_passes_and_a_new_one_fails(fleet):
    fleet.write({"apps/vendor.yaml": VENDOR})
    assert fleet.kubemend("check", "--base=main").returncode == 2
    assert fleet.kubemend("check", "--baseline=known.yaml", "--update-baseline").returncode == 0
    assert found(fleet, "--baseline=known.yaml") == []
    fleet.commit()
    assert broken(fleet) == []
    assert "--complete does not hold for the cluster clusters/prod" in fleet.kubemend("check", "--complete").stdout
    resource_set = {"apiVersion": "fluxcd.controlplane.io/v1", "kind": "ResourceSet", "metadata": {"name": "tenants"}}
    fleet.write({"legacy/helmfile.yaml": "releases: []\n", "apps/tenants.yaml": resource_set})
    done = fleet.kubemend("check", "--baseline=known.yaml")
    assert done.returncode == 2 and "legacy/helmfile.yaml" in done.stderr and "ResourceSet tenants" in done.stderr
    assert "theirs" not in done.stderr
    fleet.write({".kubemend.yaml": {"exclude": ["legacy"], "exempt": [{"kind": "ResourceSet"}]}})
    (fleet.top / "apps/vendor.yaml").write_text(yaml.safe_dump_all(VENDOR).replace("vendor/charts", "acme/fleet"))
    done = fleet.kubemend("check", "--baseline=known.yaml", "--fail-on=never")
    assert done.returncode == 0 and "No longer found, but in the baseline: not-rendered" in done.stdout


def test_another_repository_is_read_from_its_checkout(fleet):
    shutil.copytree(fleet.top / "charts", fleet.top / "vendor/charts")
    fleet.write(
        {"apps/vendor.yaml": VENDOR, ".kubemend.yaml": {"sources": {"git@git.example:vendor/charts.git": "vendor"}}}
    )
    assert found(fleet) == [("probe-port", "theirs")]
    fleet.write({".kubemend.yaml": {"sources": {"https://git.example/vendor/charts": ".."}}})
    assert "outside the checkout" in fleet.kubemend("check").stderr


def test_committed_files_do_not_pass_for_a_git_repository(fleet):
    fleet.git("tag", "v1.0.0")
    fleet.git("clone", "--bare", ".", "vendor")
    pinned = flux(
        "GitRepository", "vendor", "flux-system", url="https://git.example/vendor/charts", ref={"tag": "v1.0.0"}
    )
    fleet.write(
        {"apps/vendor.yaml": [pinned, VENDOR[1]], ".kubemend.yaml": {"sources": {pinned["spec"]["url"]: "vendor"}}}
    )
    assert "pinned to v1.0.0, which git does not find" in fleet.kubemend("check").stderr
    fleet.write({".kubemend.yaml": {"sources": {pinned["spec"]["url"]: "."}}})
    assert found(fleet) == [("probe-port", "theirs")]


def test_a_root_chart_is_rendered_for_each_environment(fleet):
    shutil.copytree(fleet.top / "charts/app", fleet.top / "root")
    environments = {
        "east": {"chart": "root", "namespace": "east"},
        "west": {"chart": "root", "values": ["west.yaml"], "release": "base"},
    }
    fleet.write({"west.yaml": {"probe": "http"}, ".kubemend.yaml": {"environments": environments}})
    assert found(fleet) == [("probe-port", "base")]
    assert "chart root of west" in fleet.kubemend("check", path="root").stdout


def test_an_exemption_covers_all_that_its_kustomization_leads_to(fleet):
    fleet.write({"apps/new.yaml": release("new", probe="http")})
    for name, expected in (("apps", []), ("infra", [("probe-port", "new")])):
        fleet.write(
            {".kubemend.yaml": {"exempt": [{"kind": "Kustomization", "name": name, "policies": ["probe-port"]}]}}
        )
        assert found(fleet) == expected


def test_a_field_that_is_not_followed_is_named(fleet):
    fleet.write({"apps/new.yaml": release("new", spec={"upgrade": {"preserveValues": True}})})
    assert "1 field (spec.upgrade.preserveValues of HelmRelease shop/new" in fleet.kubemend("check").stdout


def test_the_users_own_value_gets_its_line_and_no_patch(fleet):
    fleet.write({"apps/new.yaml": release("new", probe="http")})
    line = (fleet.top / "apps/new.yaml").read_text().splitlines().index("    probe: http") + 1
    before = snapshot(fleet.top)
    assert (
        f"its own value probe is at fault; mend that in apps/new.yaml:{line}"
        in fleet.kubemend("patches", "--write").stderr
    )
    assert snapshot(fleet.top) == before
    fleet.write({"apps/new.yaml": release("new")})
    replace(fleet.top / "charts/app/values.yaml", "probe: web", "probe: http")
    assert "updated the patches of HelmRelease shop/new" in fleet.kubemend("patches", "--write").stderr


@pytest.mark.parametrize(
    ("target", "inline", "expected"),
    [
        ("probe", {"probe": "web"}, []),
        ("probe", {}, [("probe-port", "new")]),
        ("deep.probe", {"deep": {"probe": "web"}}, [("probe-port", "new")]),
    ],
)
def test_a_target_path_beats_only_a_nested_inline_value(fleet, target, inline, expected):
    replace(
        fleet.top / "charts/app/templates/all.yaml", ".Values.probe", "(.Values.deep).probe | default .Values.probe"
    )
    values = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "port", "namespace": "shop"},
        "data": {"port": "http"},
    }
    spec = {"valuesFrom": [{"kind": "ConfigMap", "name": "port", "valuesKey": "port", "targetPath": target}]}
    fleet.write({"apps/new.yaml": [values, release("new", spec=spec, **inline)]})
    assert found(fleet) == expected


def test_a_kustomization_is_built_through_its_links(fleet):
    fleet.write(
        {"shared/new.yaml": release("new", probe="http"), "shared/kustomization.yaml": {"resources": ["new.yaml"]}}
    )
    fleet.write({"apps/kustomization.yaml": {"resources": ["linked", "file.yaml"]}})
    (fleet.top / "apps/linked").symlink_to("../shared")
    (fleet.top / "apps/file.yaml").symlink_to("mail.yaml")
    run(["git", "rm", "apps/web.yaml", "apps/ledger.yaml"], cwd=fleet.top)
    assert found(fleet) == [("probe-port", "new")]
