"""`--patches` gives the objects that real Kustomize gives, and fails where it fails.

PATCH_SEED and PATCH_CASES choose other generated cases.
"""

import os
import random
from pathlib import Path

import yaml

from support import ROOT, Object, objects, run, tool

BUILTIN = yaml.safe_load((ROOT / "policies/kustomize/builtin.yaml").read_text())
SEED = int(os.environ.get("PATCH_SEED", "1"))
CASES = int(os.environ.get("PATCH_CASES", "300"))

WORDS = ["a", "b", "c", "d"]
SCALARS = ["x", "y z", "7", "true", 3, False, "one\ntwo"]
SELECTORS = ["a", "!b", "a=x", "a==z", "b!=x", "a in (x, z)", "c notin (z),a", "d>1", "d<3"]
# The lists of the generated objects that are merged, by their first merge key.
MERGE_KEYS = {"containers": "name", "env": "name", "volumes": "name", "volumeMounts": "mountPath"}


class Dumper(yaml.SafeDumper):
    """Writes block scalars as charts do, and no anchors."""

    def ignore_aliases(self, data):
        return True

    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def dump(*documents) -> str:
    return yaml.dump_all(documents, Dumper=Dumper, sort_keys=False)


def both(kubemend: Path, folder: Path, render: list[Object], patches: list[Object]):
    """What kubemend and Kustomize make of a render: its objects, or None for a failure."""
    text = dump(*render).replace(": y z", ': "y z"')
    (folder / "render.yaml").write_text(text)
    (folder / "kustomization.yaml").write_text(
        dump({"resources": ["render.yaml"], "sortOptions": {"order": "fifo"}, "patches": patches})
    )
    options = ["--report-only", "--select=probe-port", "--patches=kustomization.yaml"]
    ours = run([kubemend, *options], stdin=text, cwd=folder, env={}, check=False)
    theirs = run([tool("render", "kustomize"), "build", "."], cwd=folder, check=False)
    assert ours.returncode == 0 or (ours.returncode, ours.stdout) == (2, ""), ours.stderr
    return [objects(done.stdout) if done.returncode == 0 else None for done in (ours, theirs)]


class Generator:
    """Renders, and patches that mostly fit them."""

    def __init__(self, seed: str):
        self.random = random.Random(seed)

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def some(self, among: list, least: int = 1) -> list:
        return self.random.sample(among, self.random.randint(least, min(3, len(among))))

    def labels(self) -> Object:
        return {key: self.random.choice(["x", "z", "2"]) for key in self.some(WORDS)}

    def ports(self, key: str) -> list[Object]:
        ports = [{key: number, "name": self.random.choice(WORDS)} for number in self.some([53, 80, 443, 8080])]
        for port in ports:
            if self.chance(0.5):
                port["protocol"] = self.random.choice(["TCP", "TCP", "UDP"])
        return ports

    def container(self, name: str) -> Object:
        optional = {
            "args": self.some(WORDS),
            "env": [{"name": word, "value": self.random.choice(SCALARS)} for word in self.some(WORDS)],
            "ports": self.ports("containerPort"),
            "volumeMounts": [{"mountPath": f"/{word}", "name": "a"} for word in self.some(WORDS)],
            "resources": {"limits": {"cpu": self.random.choice(["1", 2, "100m"])}},
        }
        return {"name": name, "image": self.random.choice(WORDS)} | {
            key: optional[key] for key in self.some(list(optional))
        }

    def pod(self) -> Object:
        return {
            "serviceAccountName": self.random.choice(["web", "api"]),
            "containers": [self.container(name) for name in self.some(WORDS)],
            "volumes": [{"name": word, "configMap": {"name": "web"}} for word in self.some(WORDS)],
            "tolerations": [{"key": word} for word in self.some(WORDS)],
        }

    def object(self, kind: str, name: str, namespace: str | None) -> Object:
        api_version, body = {
            "Deployment": ("apps/v1", {"spec": {"replicas": 1, "template": {"spec": self.pod()}}}),
            "Service": ("v1", {"spec": {"selector": self.labels(), "ports": self.ports("port")}}),
            "ConfigMap": ("v1", {"data": {word: self.random.choice(SCALARS) for word in self.some(WORDS)}}),
            "ServiceAccount": ("v1", {}),
            "ClusterRole": ("rbac.authorization.k8s.io/v1", {"rules": [{"verbs": self.some(WORDS)}]}),
            "Widget": ("example.com/v1", {"spec": self.pod()}),
        }[kind]
        metadata: Object = {"name": name}
        if namespace and kind != "ClusterRole":
            metadata["namespace"] = namespace
        for key, value in [("labels", self.labels()), ("annotations", self.labels()), ("finalizers", self.some(WORDS))]:
            if self.chance(0.5):
                metadata[key] = value
        return {"apiVersion": api_version, "kind": kind, "metadata": metadata} | body

    def render(self) -> list[Object]:
        kinds = ["Deployment", "Service", "ConfigMap", "ServiceAccount", "ClusterRole", "Widget"]
        named = [(kind, name) for kind in kinds for name in ("web", "api") if kind == "Deployment" or self.chance(0.5)]
        return [self.object(kind, name, self.random.choice([None, None, "default", "prod"])) for kind, name in named]

    def target(self, meant: Object) -> Object:
        if self.chance(0.6):
            return {"kind": meant["kind"], "name": meant["metadata"]["name"]}
        choices = {
            "group": ["apps", "app", ".*k8s.io"],
            "version": ["v1", "v1beta1"],
            "name": ["web", "w.*", "we", "web|api"],
            "namespace": ["default", "prod", ".*"],
            "labelSelector": SELECTORS,
            "annotationSelector": SELECTORS,
        }
        keys = self.random.sample(list(choices), self.random.randint(0, 2))
        return {"kind": meant["kind"]} | {key: self.random.choice(choices[key]) for key in keys}

    def thinned(self, value, old, key: str = "", item_key: str = ""):
        """Part of a value, with nulls and directives."""
        if isinstance(value, dict):
            old = old if isinstance(old, dict) else {}
            part = {}
            for name, child in value.items():
                if name in (item_key, "protocol"):
                    part[name] = child
                elif self.chance(0.05):
                    part[name] = None
                elif name in ("spec", "template") or self.chance(0.7):
                    part[name] = self.thinned(child, old.get(name), name)
            if key not in ("labels", "annotations", "metadata") and self.chance(0.12):
                part["$patch"] = self.random.choice(["delete", "delete", "replace", "merge"])
            return part
        if isinstance(value, list) and (key in MERGE_KEYS or key == "ports"):
            first = MERGE_KEYS.get(key) or next(iter(value[0]))
            items = [self.thinned(item, None, "", first) for item in value]
            # Not generated: the directives that Kustomize misreads, which docs/patches.md lists as differences.
            if old and self.chance(0.15):
                items.insert(0, {"$patch": self.random.choice(["replace", "delete"])})
            for item in items:
                if key == "ports" and not old and "protocol" not in item:
                    item.pop("$patch", None)
            return items
        return value

    def strategic_merge(self, meant: Object, is_first: bool) -> Object:
        metadata = meant["metadata"]
        other = self.object(meant["kind"], metadata["name"], metadata.get("namespace"))
        head = {key: other.pop(key) for key in ("apiVersion", "kind")}
        identity = {key: other["metadata"].pop(key) for key in ("name", "namespace") if key in other["metadata"]}
        has_target = self.chance(0.5)
        old = meant if is_first and not has_target else {}
        patch = head | {key: self.thinned(value, old.get(key), key) for key, value in other.items()}
        patch["metadata"] |= identity
        entry: Object = {"target": self.target(meant)} if has_target else {}
        if self.chance(0.08):
            patch["$patch"] = "delete"
        if self.chance(0.1):
            patch["metadata"]["name"] = "renamed"
            entry["options"] = {"allowNameChange": self.chance(0.7)}
        if self.chance(0.05):
            patch["metadata"]["namespace"] = self.random.choice(["default", "prod"])
        return entry | {"patch": dump(patch)}

    def pointer(self, value) -> tuple[str, object]:
        """Mostly to something that is there, which it gives too."""
        pointer = ""
        while isinstance(value, (dict, list)) and value and (pointer.count("/") < 2 or self.chance(0.75)):
            if isinstance(value, list):
                step = self.random.randrange(-1, len(value))
            else:
                step = self.random.choice(list(value))
            pointer, value = f"{pointer}/{step}", value[step]
        return pointer, value

    def operation(self, meant: Object) -> Object:
        if self.chance(0.25):
            path = self.random.choice(["annotations/x~1y", "annotations/a", "labels/a", "name", "finalizers/-"])
            return {"op": self.random.choice(["add", "replace"]), "path": f"/metadata/{path}", "value": "new"}
        body = {key: value for key, value in meant.items() if key in ("spec", "data", "rules")}
        path, value = self.pointer(body or {"spec": 1})
        op = self.random.choice(["add", "replace", "remove", "test", "copy", "move"])
        if op in ("copy", "move"):
            return {"op": op, "from": path, "path": "/moved"}
        if isinstance(value, dict) and self.chance(0.5):
            return {"op": op, "path": f"{path}/extra", "value": self.random.choice([None, *SCALARS])}
        if op != "test" and not isinstance(value, (dict, list)):
            value = "new" if path.endswith(("/name", "Name", "Path")) else self.random.choice(SCALARS)
        elif isinstance(value, dict) and "name" in value:
            value = {"name": "new"}
        return {"op": op, "path": path, "value": value}

    def patches(self, render: list[Object], folder: Path) -> list[Object]:
        patches = []
        for index in range(self.random.randint(1, 3)):
            meant = self.random.choice(render)
            if self.chance(0.6):
                entry = self.strategic_merge(meant, is_first=index == 0)
            else:
                operations = [self.operation(meant) for _ in range(self.random.randint(1, 2))]
                entry = {"target": self.target(meant), "patch": dump(operations)}
            if self.chance(0.2):
                entry["path"] = f"patch-{index}.yaml"
                (folder / entry["path"]).write_text(entry.pop("patch"))
            patches.append(entry)
        return patches


def test_generated_patches(kubemend, tmp_path):
    changed = refused = 0
    differing = []
    for case in range(CASES):
        generator = Generator(f"{SEED}/{case}")
        folder = tmp_path / str(case)
        folder.mkdir()
        render = generator.render()
        ours, theirs = both(kubemend, folder, render, generator.patches(render, folder))
        if ours != theirs:
            differing.append(str(folder))
        refused += theirs is None
        changed += theirs not in (None, render)
    print(f"{CASES} cases: {changed} change the render, {refused} fail, {len(differing)} differ")
    assert not differing, "\n".join(differing)
    assert changed > CASES / 2
    assert refused > CASES / 50


def with_every_list(type_name: str | None, word: str) -> Object:
    """A value with two items in each merged list: one that all such values share, and its own."""
    value = {}
    for name, field in BUILTIN["types"].get(type_name, {}).items():
        inner = with_every_list(field.get("type"), word)
        keys = field.get("mergeKeys")
        if keys is None:
            value[name] = inner
        elif keys:
            value[name] = [dict.fromkeys(keys, "shared") | inner | {word: "set"}, dict.fromkeys(keys, word)]
        else:
            value[name] = ["shared", word]
    return value


def test_every_merged_list_and_cluster_scoped_kind(kubemend, tmp_path):
    render, patches = [], []
    for api_version, kinds in BUILTIN["kinds"].items():
        for kind, type_name in kinds.items():
            old, new = (
                {"apiVersion": api_version, "kind": kind} | with_every_list(type_name, word) for word in ("old", "new")
            )
            old["metadata"]["name"] = new["metadata"]["name"] = "web"
            if kind in BUILTIN["clusterScoped"].get(api_version, []):
                new["metadata"]["namespace"] = "ignored"
            render.append(old)
            patches.append(new)
    ours, theirs = both(kubemend, tmp_path, render, [{"patch": dump(*patches)}])
    assert len(theirs) == len(render)
    assert ours == theirs


def reference(path: str, kind: str) -> Object:
    """A value that names the object `old` at the path."""
    value: Object | str = "old"
    if path == "roleRef/name":
        return {"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": kind, "name": "old"}}
    if path.endswith(("subjects", "/service", "/configMap")):
        value = {"kind": kind, "name": "old", "namespace": "default"}
    for key in reversed(path.split("/")):
        value = {key.replace("~1", "/"): [value] if key in ("subjects", "resourceNames", "containers") else value}
    return value


def test_every_reference_follows_a_new_name(kubemend, tmp_path):
    # The first version that is listed for a kind counts.
    versions = {kind: version for version, kinds in reversed(BUILTIN["kinds"].items()) for kind in kinds}
    versions |= {"Ingress": "networking.k8s.io/v1"}
    versions |= dict.fromkeys(
        ["ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"], "admissionregistration.k8s.io/v1"
    )
    for kind, referrers in BUILTIN["nameReferences"].items():
        render = [{"apiVersion": versions[kind], "kind": kind, "metadata": {"name": "old"}}]
        for referrer, paths in referrers.items():
            version = "serving.knative.dev/v1" if referrer == "Service" else versions[referrer]
            for index, path in enumerate(paths):
                render.append({"apiVersion": version, "kind": referrer, "metadata": {}} | reference(path, kind))
                render[-1]["metadata"]["name"] = f"referrer-{index}"
        rename = dump([{"op": "replace", "path": "/metadata/name", "value": "new"}])
        ours, theirs = both(kubemend, tmp_path, render, [{"target": {"name": "old"}, "patch": rename}])
        assert all(new != old for new, old in zip(theirs, render, strict=True)), kind
        assert ours == theirs, kind
