"""The manual's commands print what it says, and the files that it quotes are current."""

import re
import shutil

import pytest

from hosts import with_programs
from support import ROOT, run, tool

GENERATED = {"followed.md", "options.md", "policies.md"}
# Its measures need data that is not in the repository.
WITHOUT_A_COMMAND = {"accuracy.md"}
PAGES = [
    ROOT / "README.md",
    *sorted(page for page in ROOT.glob("docs/*.md") if page.name not in GENERATED | WITHOUT_A_COMMAND),
]
SESSION = re.compile(r"```console\n(.*?)```", re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# A code block is a quote when the line before it ends with a link to a file and a colon.
QUOTE = re.compile(r"\]\(\.\./([^)]+)\):\n\n```yaml\n(.*?)```", re.DOTALL)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    top = tmp_path_factory.mktemp("checkout")
    for folder in ["examples", "policies/examples", "fixtures/monitor-path"]:
        shutil.copytree(ROOT / folder, top / folder)
    for command in (["init"], ["add", "."], ["commit", "--message=examples"]):
        run(["git", "-c", "user.name=test", "-c", "user.email=test@example.test", *command], cwd=top)
    return top


def pattern(shown):
    """An ellipsis stands for any lines, or within a line for any text."""
    lines = [r"(?:.*\n)*" if line == "…" else re.escape(line).replace("…", ".*") + "\n" for line in shown.splitlines()]
    return "".join(lines)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_print_what_is_shown(page, checkout, helm_env, tmp_path):
    programs = [tool("render", name) for name in ("kustomize", "helmfile", "yq")]
    env = with_programs(helm_env(3) | {"XDG_CACHE_HOME": str(tmp_path)}, tmp_path / "bin", programs)
    commands = COMMAND.findall("".join(SESSION.findall(page.read_text())))
    assert commands
    for command, shown in commands:
        script = "exec 2>&1\n" + command.replace("cargo run -q", "kubemend")
        printed = run(["bash", "-c", script], env=env, cwd=checkout, check=False).stdout
        assert re.fullmatch(pattern(shown), printed), f"$ {command}\n{printed}"


def test_quotes_are_current():
    quotes = [quote for page in PAGES for quote in QUOTE.findall(page.read_text())]
    assert quotes
    for path, quote in quotes:
        assert (ROOT / path).read_text() == quote, f"the manual quotes an old {path}"
