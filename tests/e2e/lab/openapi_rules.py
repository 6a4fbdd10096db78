"""Derives policies/api/rules/openapi.yaml: the OpenAPI's required fields and enums, where the server enforces them.

It marks many fields as required that have a default, so each is tried wherever the specimens have its type.
"""

import json

from lab.openapi import short
from lab.specimens import GONE, Judge, Place, places

HEAD = """\
# Written by scripts/schemas: what the API server's OpenAPI demands, and the server enforces.
version: 1
rules:
"""
EMPTY = {"string": "", "integer": 0, "boolean": False, "array": []}
NONSENSE = "Nonsense"


def is_always_refused(judge: Judge, fields: list[Place], value: object) -> bool:
    return all(judge.refusal(field.changed(value)) for field in fields)


def rows(judge: Judge, schema: dict, maps: list[Place]) -> list[str]:
    found = []
    for key, field in sorted(schema["properties"].items()):
        fields = [each.child(key) for each in maps]
        if key in schema.get("required", []) and is_always_refused(judge, fields, GONE):
            is_empty_refused = is_always_refused(judge, fields, EMPTY.get(field.get("type"), GONE))
            found.append(f"requires: [{key}]{'' if is_empty_refused else ', evenEmpty: true'}")
        if "enum" in field and is_always_refused(judge, fields, NONSENSE):
            is_empty_refused = is_always_refused(judge, fields, "")
            found.append(f"field: /{key}, oneOf: {json.dumps(field['enum'])}{', evenEmpty: true' * is_empty_refused}")
    return found


def table(judge: Judge) -> str:
    definitions = {}
    for path in judge.call("GET", "/openapi/v3")[1]["paths"]:
        if path.startswith(("api/v", "apis/")) and path.rpartition("/")[2] in ("v1", "v2"):
            definitions |= judge.call("GET", f"/openapi/v3/{path}")[1]["components"]["schemas"]
    text = HEAD
    for name, schema in sorted(definitions.items()):
        if (maps := places().get(short(name))) and (found := rows(judge, schema, maps)):
            text += f"  - of: [{short(name)}]\n    source: /openapi/v3\n    rows:\n"
            text += "".join(f"      - {{{row}}}\n" for row in found)
    return text
