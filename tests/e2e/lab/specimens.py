"""The objects of specimens.yaml, the places of each API type in them, and the server's word on a changed one."""

import copy
import http.client
import json
import ssl
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import yaml

from lab.cluster import Cluster
from support import ROOT, Object

Path = tuple[str | int, ...]
GONE = object()


@dataclass
class Place:
    whole: Object
    path: Path

    def child(self, *steps: str | int) -> "Place":
        return Place(self.whole, (*self.path, *steps))

    @property
    def value(self) -> Any:
        value = self.whole
        for step in self.path:
            is_there = step in value if isinstance(value, dict) else isinstance(value, list) and step < len(value)
            value = value[step] if is_there else None
        return value

    def changed(self, value: Any) -> Object:
        """A copy of the object with this value here, or without any."""
        whole = holder = copy.deepcopy(self.whole)
        for step in self.path[:-1]:
            holder = holder.setdefault(step, {}) if isinstance(holder, dict) else holder[step]
        if value is not GONE:
            holder[self.path[-1]] = copy.deepcopy(value)
        elif isinstance(holder, dict):
            holder.pop(self.path[-1], None)
        return whole


@cache
def specimens() -> list[Object]:
    # Through JSON, so that an alias shares nothing with its anchor.
    return json.loads(json.dumps(yaml.safe_load((ROOT / "tests/e2e/specimens.yaml").read_text())))


@cache
def schemas() -> dict[str, str]:
    return dict(line.split(" ", 1) for line in (ROOT / "policies/api/schemas.txt").read_text().splitlines())


def typed(place: Place, name: str) -> Iterator[tuple[str, Place]]:
    if name.startswith("["):
        for index in range(len(place.value)):
            yield from typed(place.child(index), name.partition("]")[2])
    elif name in schemas():
        yield name, place
        for field in schemas()[name].split():
            key, inner = field.split("=")
            if (child := place.child(key.rstrip("!|"))).value is not None:
                yield from typed(child, inner)


@cache
def places() -> dict[str, list[Place]]:
    """By the name of a type."""
    found = defaultdict(list)
    for whole in specimens():
        root = Place(whole, ())
        found["object"].append(root)
        for name, place in typed(root, schemas()[f"{whole['apiVersion']}/{whole['kind']}"]):
            found[name].append(place)
    return found


class Judge:
    """Asks for thousands of dry runs over one connection, which kubectl would take minutes for."""

    def __init__(self, cluster: Cluster) -> None:
        config = json.loads(cluster.kubeconfig.read_text())
        server = config["clusters"][0]["cluster"]
        trust = ssl.create_default_context(cafile=server["certificate-authority"])
        trust.check_hostname = False
        self.connection = http.client.HTTPSConnection(urlsplit(server["server"]).netloc, context=trust)
        self.token = config["users"][0]["user"]["token"]
        self.resources: dict[str, list[Object]] = {}

    def call(self, method: str, path: str, body: Object | None = None) -> tuple[int, Object]:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        self.connection.request(method, path, body and json.dumps(body), headers)
        response = self.connection.getresponse()
        return response.status, json.loads(response.read())

    def refusal(self, given: Object) -> str | None:
        """Why the server would not create the object."""
        root = f"/apis/{given['apiVersion']}" if "/" in given["apiVersion"] else "/api/v1"
        if root not in self.resources:
            self.resources[root] = self.call("GET", root)[1]["resources"]
        resource = next(each for each in self.resources[root] if each["kind"] == given["kind"])
        path = f"{root}{'/namespaces/default' if resource['namespaced'] else ''}/{resource['name']}"
        status, answer = self.call("POST", f"{path}?dryRun=All&fieldValidation=Strict", given)
        return answer["message"] if status >= 300 else None
