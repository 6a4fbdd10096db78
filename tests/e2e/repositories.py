"""Git repositories of our own, and what kubemend renders from one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from subprocess import CompletedProcess

import yaml

from hosts import write
from support import Object, objects, run

EMPTY = "empty"


@dataclass
class Repository:
    top: Path
    env: Mapping[str, str]

    def __post_init__(self) -> None:
        self.top.mkdir(parents=True, exist_ok=True)
        self.git("init", "--initial-branch=main")
        self.commit()
        self.git("tag", EMPTY)

    def git(self, *args: str) -> str:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
        return run(["git", *identity, *args], cwd=self.top, env=self.env).stdout

    def commit(self) -> None:
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=test")

    def write(self, files: Mapping[str, object]) -> None:
        """A text as it is, a list as documents, and anything else as one document."""
        for name, content in files.items():
            documents = content if isinstance(content, list) else [content]
            write(self.top / name, content if isinstance(content, str) else yaml.safe_dump_all(documents))

    def kubemend(self, command: str, *args: str, path: str = ".") -> CompletedProcess[str]:
        return run(["kubemend", command, "--render", "--offline", path, *args], cwd=self.top, env=self.env, check=False)

    def renders(self) -> dict[str, list[Object]]:
        """By release. Since the first commit, every object is new, so the diff holds all of each."""
        done = self.kubemend("changes", f"--base={EMPTY}", "--fail-on=never")
        assert done.returncode == 0, done.stderr
        renders = {}
        for section in done.stdout.split("\n=== ")[1:]:
            name, *lines = section.splitlines()
            added = ["---" if line.startswith("--- ") else line[1:] for line in lines if line.startswith(("+", "--- "))]
            renders[name] = objects("\n".join(added) + "\n")
        return renders
