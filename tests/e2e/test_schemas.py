"""The embedded tables of fields, required fields and enums are the real API server's."""

import os

from lab import openapi, openapi_rules
from lab.specimens import Judge
from support import ROOT


def assert_current(name, derived):
    if os.environ.get("UPDATE_SCHEMAS"):
        (ROOT / name).write_text(derived)
    assert (ROOT / name).read_text() == derived, f"{name} is stale: run scripts/schemas"


def test_the_table_is_current(cluster):
    assert_current("policies/api/schemas.txt", openapi.table(cluster))


def test_the_required_fields_and_enums_are_current(cluster):
    assert_current("policies/api/rules/openapi.yaml", openapi_rules.table(Judge(cluster)))
