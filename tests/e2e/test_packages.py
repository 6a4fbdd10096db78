"""Every way to get the binary: cargo, scripts/package, pre-commit's hooks and the GitHub Action."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from charts import chart
from hosts import DEMO, data, mended_demo, replace, write
from repositories import EMPTY, Repository
from support import QUICK_BUILD, ROOT, run, tool

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}


@pytest.fixture(scope="module")
def render(helm_env) -> str:
    return run(["helm", *DEMO], env=helm_env(3)).stdout


@pytest.fixture
def clone(tmp_path) -> Path:
    """The last commit, as a user gets it."""
    run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"])
    return tmp_path / "clone"


@pytest.fixture
def assert_mends_alone(helm_env, render, tmp_path):
    def check(binary: Path) -> None:
        (tmp_path / "alone").mkdir()
        alone = shutil.copy(binary, tmp_path / "alone")
        done = run([alone, "--namespace=prod"], stdin=render, cwd=tmp_path / "alone", env={})
        assert data(done.stdout) == mended_demo(helm_env(3))
        assert "probe-mtls" in run([alone, "explain"], cwd=tmp_path / "alone", env={}).stdout

    return check


def cargo(*arguments: str | Path, cwd: Path) -> None:
    run(["cargo", *arguments, "--locked"], cwd=cwd, env=os.environ | QUICK_BUILD)


def test_cargo_installs_from_the_package(clone, tmp_path, assert_mends_alone):
    # The install below is the build that `cargo package` would verify with.
    cargo("package", "--no-verify", f"--target-dir={tmp_path}/packed", cwd=clone)
    [crate] = tmp_path.glob("packed/package/*.crate")
    (tmp_path / "unpacked").mkdir()
    # With the package's fixed dates, cargo could take an earlier run's build for current.
    run(["tar", "-xmzf", crate, "-C", tmp_path / "unpacked"])
    [source] = (tmp_path / "unpacked").iterdir()
    shutil.rmtree(clone)
    cargo("install", "--path", source, "--root", tmp_path / "root", cwd=tmp_path)
    shutil.rmtree(source)
    assert_mends_alone(tmp_path / "root/bin/kubemend")


def test_cargo_installs_from_a_git_url(clone, tmp_path, assert_mends_alone):
    cargo("install", "--git", clone.as_uri(), "kubemend", "--root", tmp_path / "root", cwd=tmp_path)
    shutil.rmtree(clone)
    assert_mends_alone(tmp_path / "root/bin/kubemend")


def package(binary: Path, folder: Path, check: bool = True) -> subprocess.CompletedProcess[str]:
    return run([ROOT / "scripts/package", folder], env=os.environ | {"KUBEMEND_BIN": str(binary)}, check=check)


@pytest.fixture(scope="module")
def dist(kubemend, tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("packages") / "dist here"
    package(kubemend, folder)
    return folder


def test_the_checksums_cover_both_archives(dist):
    [sums] = dist.glob("*.sha256")
    listed = {name: digest for digest, name in map(str.split, sums.read_text().splitlines())}
    assert listed == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in dist.glob("*gz")}
    assert len(listed) == 2


def test_the_release_archive_holds_the_binary_and_completions(dist, tmp_path, assert_mends_alone):
    [archive] = dist.glob("*.tar.gz")
    run(["tar", "-xzf", archive, "-C", tmp_path])
    folder = tmp_path / archive.name.removesuffix(".tar.gz")
    assert_mends_alone(folder / "kubemend")
    for name in ("_kubemend", "kubemend.fish"):
        assert "unsafe-fixes" in (folder / "completions" / name).read_text()
    complete = (
        'source "$1"; COMP_WORDS=(kubemend pat); COMP_CWORD=1; _kubemend kubemend pat kubemend; echo "${COMPREPLY[@]}"'
    )
    assert run(["bash", "-c", complete, "bash", folder / "completions/kubemend.bash"]).stdout == "patches\n"


def test_the_plugin_installs_from_its_tarball_with_no_build(dist, helm_env, tmp_path):
    [tarball] = dist.glob("*.tgz")
    helm = shutil.which("helm", path=helm_env(4)["PATH"])
    # Neither cargo nor another kubemend can be found.
    env = helm_env(4) | {"HELM_DATA_HOME": str(tmp_path / "data"), "PATH": str(tmp_path / "nothing")}
    run([helm, "plugin", "install", tarball, "--verify=false"], env=env)
    done = run([helm, *DEMO, "--post-renderer=kubemend", "--post-renderer-args=--namespace=prod"], env=env)
    assert data(done.stdout) == mended_demo(helm_env(4))


def fresh_package(folder):
    run([ROOT / "scripts/package", folder], env=os.environ | QUICK_BUILD | {"KUBEMEND_BIN": ""})
    [archive] = folder.glob("*.tar.gz")
    run(["tar", "-xzf", archive, "-C", folder, "--strip-components=1"])
    return folder / "kubemend"


def assert_static(binary):
    headers = run(["readelf", "--program-headers", "--dynamic", binary]).stdout
    assert "LOAD" in headers and "INTERP" not in headers and "NEEDED" not in headers


def test_a_fresh_package_needs_no_c_library(tmp_path):
    binary = fresh_package(tmp_path)
    assert_static(binary)
    if os.uname().machine == "x86_64":
        assert "DYN" in run(["readelf", "--file-header", binary]).stdout
    assert "probe-mtls" in run([binary, "explain"], env={}).stdout


def test_a_flag_is_refused(tmp_path):
    done = run([ROOT / "scripts/package", "--pgo", tmp_path / "dist"], check=False)
    assert done.returncode == 2 and "usage" in done.stderr
    assert not (tmp_path / "dist").exists()


def test_a_binary_of_another_version_is_not_packed(tmp_path):
    other = write(tmp_path / "kubemend", "#!/bin/sh\necho kubemend 99.0.0\n")
    done = package(other, tmp_path / "dist", check=False)
    assert done.returncode == 1 and "99.0.0" in done.stderr
    assert not (tmp_path / "dist").exists()


def test_the_pre_commit_hooks_check_and_mend_a_folder(helm_env, render, tmp_path):
    def hook(name: str) -> subprocess.CompletedProcess[str]:
        assert HOOKS[name]["pass_filenames"] is False and re.search(HOOKS[name]["files"], "deploy/demo.yaml")
        return run(
            [*shlex.split(HOOKS[name]["entry"]), *HOOKS[name]["args"]], cwd=tmp_path, env=helm_env(3), check=False
        )

    file = write(tmp_path / "deploy/demo.yaml", render)
    found = hook("kubemend-check")
    assert found.returncode == 1 and "probe-port" in found.stdout
    assert hook("kubemend-fix").returncode == 0
    assert data(file.read_text()) == mended_demo(helm_env(3))
    assert hook("kubemend-check").returncode == 0


def action(workspace: Path, source: Path = ROOT, **inputs: str) -> subprocess.CompletedProcess[str]:
    """Runs the steps as a runner does, up to the first that fails."""
    assert inputs.keys() <= ACTION["inputs"].keys()
    added = write(workspace / ".runner/path", "")
    runner = {"RUNNER_TEMP": str(added.parent), "GITHUB_PATH": str(added), "GITHUB_ACTION_PATH": str(source)}
    for step in ACTION["runs"]["steps"]:
        assert "${{" not in step["run"], "an input in the script's text would be run as code"
        env = os.environ | QUICK_BUILD | runner
        env["PATH"] = ":".join([*added.read_text().splitlines(), env["PATH"]])
        for variable, expression in step["env"].items():
            [name] = re.findall(r"^\$\{\{ inputs\.([\w-]+) \}\}$", expression)
            env[variable] = inputs.get(name, ACTION["inputs"][name].get("default", ""))
        script = write(added.parent / "step.sh", step["run"])
        done = run(["bash", "--noprofile", "--norc", "-eo", "pipefail", script], cwd=workspace, env=env, check=False)
        if done.returncode != 0:
            break
    return done


def test_the_action_builds_with_cargo_from_its_path(clone, render, tmp_path, assert_mends_alone):
    write(tmp_path / "work/demo.yaml", render)
    done = action(tmp_path / "work", clone, paths="demo.yaml")
    assert done.returncode == 1 and done.stdout.count("::error file=demo.yaml,") == 4, done.stderr
    shutil.rmtree(clone)
    assert_mends_alone(tmp_path / "work/.runner/kubemend/bin/kubemend")


def test_the_action_and_the_hook_render_with_a_baseline(kubemend, helm_env, monkeypatch, tmp_path):
    env = helm_env(3)
    monkeypatch.setenv("PATH", env["PATH"])
    chart(tmp_path / "shop")
    inputs = {"binary": str(kubemend), "paths": "shop"}
    assert action(tmp_path, **inputs, render="true").returncode == 0
    done = action(tmp_path, **inputs, vary="true")
    assert done.returncode == 1 and "::error file=shop/templates/monitor.yaml,line=10," in done.stdout
    hook = [*shlex.split(HOOKS["kubemend-check"]["entry"]), "--render", "--vary", "--baseline=known.yaml", "shop"]
    run([*hook, "--update-baseline"], cwd=tmp_path, env=env)
    run(hook, cwd=tmp_path, env=env)
    assert action(tmp_path, **inputs, vary="true", baseline="known.yaml").returncode == 0


def test_the_action_reports_only_what_is_new_since_its_base(kubemend, helm_env, monkeypatch, tmp_path):
    env = helm_env(3)
    monkeypatch.setenv("PATH", env["PATH"])
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    repository = Repository(tmp_path / "repository", env)
    replace(chart(repository.top / "shop") / "values.yaml", "mode: single", "mode: ha")
    repository.commit()
    for base, status in (("main", 0), (EMPTY, 1)):
        assert action(repository.top, binary=str(kubemend), paths="shop", base=base).returncode == status


def test_the_actions_inputs_stay_text(kubemend, render, tmp_path):
    first, second = "--odd $(echo name) *.yaml", "a folder"
    head, separator, tail = render.partition("---\n# Source: demo/templates/store.yaml")
    write(tmp_path / first, head)
    write(tmp_path / second / "rest.yaml", separator + tail)
    write(tmp_path / "my config.yaml", "ignore: [inject-ca]\n")
    inputs = {
        "binary": str(kubemend),
        "paths": f"{first}\n\n{second}\n",
        "namespace": "prod",
        "config": "my config.yaml",
    }
    done = action(tmp_path, **inputs, **{"fail-on": "never"})
    assert done.returncode == 0, done.stderr
    assert f"::error file={first}," in done.stdout and f"::error file={second}/rest.yaml," in done.stdout
    assert "inject-ca" not in done.stdout


def test_the_action_passes_a_healthy_render_and_refuses_no_paths(kubemend, render, tmp_path):
    write(tmp_path / "demo.yaml", run([kubemend], stdin=render).stdout)
    done = action(tmp_path, binary=str(kubemend), paths="demo.yaml")
    assert (done.returncode, done.stdout) == (0, "")
    done = action(tmp_path, binary=str(kubemend), paths=" \n")
    assert done.returncode == 2 and "paths input is empty" in done.stdout
