"""The real API server confirms each row of policies/api/rules/, and kubemend agrees with it.

A row is broken wherever the specimens have its type. The server must accept each specimen, and refuse each broken one.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import Any

import pytest
import yaml

from lab.specimens import GONE, Judge, Place, places, specimens
from support import ROOT, Object, run

SETTINGS = {"field", "where", "when", "unless", "except", "evenEmpty", "liftedIn", "says"}
POLICIES = "invalid-value,missing-field,conflicting-field"
SERVER = (1, 34)
# An object of more bytes is checked by itself.
LARGE = 100_000
# The shortest step outside each syntax.
OUTSIDE = {
    "dns-label": ["a" * 64, "a.b"],
    "dns-subdomain": ["a" * 254, "a_b"],
    "host": ["https://example.com", "a.*.com"],
    "letter-first": ["1st"],
    "no-ip": ["192.0.2.1"],
    "three-words": ["example.com"],
    "not-empty": [""],
    "path-segment": ["a/b", "a%"],
    "label-key": ["a" * 64, "a/b/c", "Example.com/a"],
    "label-value": ["a" * 64, "1+2", "a-"],
    "annotation-key": ["a" * 64, "a b"],
    "data-key": ["a/b", "..a"],
    "variable-name": ["a=b"],
    "identifier": ["1st", "a:b"],
    "header-name": ["X_Probe"],
    "resource-name": ["gpu", "Memory"],
    "port-name": ["8080", "a" * 16, "a--b"],
    "relative-path": ["/a", "a/../b"],
    "absolute-path": ["a"],
    "no-step-back": ["/a/../b"],
    "dns-path": ["check", "/Check", "/a//b"],
    "percentage": ["1", "1.5%"],
    "share": ["1", "101%"],
    "ip": ["example.com", "192.0.2.256"],
    "cidr": ["192.0.2.1", "192.0.2.0/33"],
    "schedule": ["0 0 * * 7", "0 0 0 * * *", "TZ=UTC 0 0 * * *", "@every 1d"],
    "json-map": ["[]", "{"],
    "encoded-json-map": ["W10="],
}
# Each `avoids` is met by one of these.
AVOIDED = ["_sip.example.com", "CAP_SYS_ADMIN", "/a//b"]
# For the fields that no specimen has.
RARE = {
    "ephemeralContainers": [{"name": "debug", "image": "shop"}],
    "successPolicy": {"rules": [{"succeededCount": 1}]},
}


def all_rows() -> Iterator[tuple[list[str], Object]]:
    for file in sorted((ROOT / "policies/api/rules").glob("*.yaml")):
        for group in yaml.safe_load(file.read_text())["rules"]:
            for row in group["rows"]:
                fields = row.get("field", "")
                for field in fields if isinstance(fields, list) else [fields]:
                    yield group["of"], row | {"field": field}


def follow(start: Place, path: str) -> list[Place]:
    """With the places that are not written, but for those behind a `*`."""
    found = [Place(start.whole, ()) if path.startswith("^") else start]
    for step in path.split("/")[1:]:
        if step != "*":
            found = [each.child(step.replace("~1", "/")) for each in found]
        else:
            found = [each.child(key) for each in found for key in keys(each.value)]
    return found


def keys(value: Any) -> list[Any]:
    return list(range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else [])


def holds(start: Place, path: str, wanted: list[Any]) -> bool:
    values = [each.value for each in follow(start, path) if each.value is not None]
    is_set = any(value or value == {} for value in values)
    return any(not is_set if each is None else is_set if each == "*" else each in values for each in wanted)


def applies(row: Object, start: Place) -> bool:
    conditions = [holds(start, *each) for each in row.get("when", {}).items()]
    return all(conditions) and not any(holds(start, *each) for each in row.get("unless", {}).items())


def borrowed(key: str, like: Place) -> Any:
    """A value that the field has in some specimen: in a map of the same type, if there is one."""
    alike = [
        each
        for maps in places().values()
        if any(each.whole is like.whole and each.path == like.path for each in maps)
        for each in maps
    ]
    others = [each for maps in places().values() for each in maps]
    return next((value for each in alike + others if (value := each.child(key).value)), RARE.get(key))


def together(at: Place, changes: dict[str, Any]) -> Object:
    merged = (at.value or {}) | changes
    merged = {key: value for key, value in merged.items() if value is not GONE}
    return at.changed(merged) if at.path else merged


def broken(row: Object, start: Place, at: Place) -> Iterator[Object]:
    """Copies of a specimen in which the value at one place fails the row's demand."""
    [(demand, given)] = [(key, value) for key, value in row.items() if key not in SETTINGS]
    value, values = at.value, []
    if demand == "requires" and value is not None:
        yield from (together(at, {key: GONE}) for key in given)
    elif demand in ("forbids", "hasNoUseFor") and value is not None:
        for key in given:
            yield together(at, {key: value[key] if value.get(key) is not None else borrowed(key, at)})
    elif demand == "atLeastOne" and value is not None:
        whole = at.whole
        for path in given:
            for each in follow(Place(whole, at.path), path.removesuffix("/*")):
                whole = (
                    each.changed(GONE)
                    if each.value is not None or each.path[-1] in keys(Place(whole, each.path[:-1]).value)
                    else whole
                )
        yield whole
    elif demand == "atMostOne" and any(key in (value or {}) for key in given):
        yield from (together(at, {key: borrowed(key, at)}) for key in given if key not in value and borrowed(key, at))
    elif demand in ("ordered", "equal", "mirrored", "disjoint") and isinstance(value, dict):
        one, other = (value.get(key) for key in given[:2])
        if isinstance(other, dict):
            raised = {
                key: "AAAA" if demand == "disjoint" else "9Ti" for key in other if "/" in key or demand != "mirrored"
            }
            yield together(at, {given[0]: (one or {}) | raised})
        elif isinstance(other, int):
            yield together(at, {given[0]: other + 1})
    elif demand == "keys" and value:
        yield from (together(at, {key: next(iter(value.values()))}) for key in OUTSIDE[given])
    elif demand == "mostBytes" and value:
        values = [{"large": Random(0).randbytes(given // 2 + 1).hex()}]
    elif demand == "unique" and value:
        values = [value + value]
    elif demand == "alone" and value:
        values = [[*value, given]]
    elif demand == "longest" and value:
        values = [value[:1] * (given + 1) if isinstance(value, list) else "a" * (given + 1)]
    elif demand == "notAmong" and value:
        values = [each.value for each in follow(start, given)]
    elif demand in ("least", "above", "between") and (value is not None or Place(at.whole, at.path[:-1]).value):
        values = [given[0] - 1, given[1] + 1] if demand == "between" else [given - (demand == "least")]
        values = [each if each or row.get("evenEmpty") else -1 for each in values if abs(each) < 2**31]
    elif demand in ("is", "oneOf", "matches", "avoids", "among", "joins") and value is not None:
        values = OUTSIDE[given] if demand == "is" else AVOIDED if demand == "avoids" else ["No nonsense"]
        values = [*values, ""] if row.get("evenEmpty") and demand != "avoids" else values
    yield from (at.changed(each) for each in values)


def forced(row: Object, start: Place) -> Place:
    """With the first value of each `when` that does not hold, and without the field of each `unless` that does."""
    for path, wanted in row.get("when", {}).items():
        if not holds(start, path, wanted) and (fields := follow(start, path)):
            value = borrowed(fields[0].path[-1], start) if wanted[0] == "*" else wanted[0]
            start = Place(fields[0].changed(GONE if value is None else value), start.path)
    for path, wanted in row.get("unless", {}).items():
        if holds(start, path, wanted):
            start = Place(follow(start, path)[0].changed(GONE), start.path)
    return start


def trials(types: list[str], row: Object) -> list[Object]:
    """From one place of each kind. Only where no specimen meets the row's conditions are they forced."""
    found: list[Object] = []
    for prepare in (lambda start: start, lambda start: forced(row, start)):
        kinds = set()
        for start in (prepare(each) for name in types for each in places().get(name, [])):
            if start.whole["kind"] in kinds:
                continue
            for at in follow(start, row["field"]):
                if all(holds(at, *each) for each in row.get("where", {}).items()):
                    copies = [each for each in broken(row, start, at) if applies(row, Place(each, start.path))]
                    found += copies
                    kinds |= {each["kind"] for each in copies}
        if found:
            break
    return found


def faulted(kubemend: Any, given: list[Object], version: str) -> set[int]:
    """The positions of the objects that get an error. Each has a namespace of its own, so that none is a copy."""
    options = ["--format=json", "--complete", f"--select={POLICIES}", f"--assume=kubernetes={version}"]
    command = [kubemend, "check", *options]
    lines = defaultdict(dict)
    for at, each in enumerate(given):
        apart = each | {"metadata": {"namespace": f"n{at}"} | each.get("metadata", {})}
        line = json.dumps(apart)
        lines[at if len(line) > LARGE else each["kind"]][at] = line
    found = set()
    for batch in lines.values():
        done = run(command, stdin="\n".join(batch.values()), env={}, check=False)
        assert done.returncode < 2, done.stderr
        errors = [each for each in json.loads(done.stdout)["findings"] if each["severity"] == "error"]
        found |= {list(batch)[each["line"] - 1] for each in errors}
    return found


@pytest.fixture
def judge(cluster):
    return Judge(cluster)


def test_the_server_and_kubemend_accept_every_specimen(judge, kubemend):
    assert [reason for each in specimens() if (reason := judge.refusal(each))] == []
    assert faulted(kubemend, specimens(), "1.34") == set()


def test_the_server_and_kubemend_refuse_what_breaks_a_row(judge, kubemend):
    tried = [(f"{types[0]} {row}", row, each) for types, row in all_rows() for each in trials(types, row) or [None]]
    assert [name for name, _, each in tried if each is None] == [], "no specimen has these fields"
    found = faulted(kubemend, [each for _, _, each in tried], "1.34")
    confirmed, wrong = set(), []
    for position, (name, row, each) in enumerate(tried):
        is_refused = judge.refusal(each) is not None
        is_lifted = tuple(map(int, row.get("liftedIn", "9.9").split("."))) <= SERVER
        if is_refused != (position in found) and not ("avoids" in row and is_refused):
            wrong.append(f"{name}: the server {'refuses' if is_refused else 'accepts'} {json.dumps(each)[:300]}")
        if is_refused != is_lifted:
            confirmed.add(name)
    assert wrong == []
    assert {name for name, _, _ in tried} - confirmed == set()
