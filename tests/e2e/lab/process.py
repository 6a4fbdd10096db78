"""Starts servers on free loopback ports, and always stops them."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
_handed_out: set[int] = set()


def free_port() -> int:
    while True:
        with socket.create_server((LOOPBACK, 0)) as probe:
            port = probe.getsockname()[1]
        # A port that was handed out looks free until its server starts.
        if port not in _handed_out:
            _handed_out.add(port)
            return port


def eventually[T](attempt: Callable[[], T], seconds: float = 60) -> T:
    """Repeats `attempt` until its assertions hold, and at the deadline raises the last failure."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(AssertionError, OSError):
            return attempt()
        time.sleep(0.2)
    return attempt()


def connect(port: int) -> None:
    socket.create_connection((LOOPBACK, port), timeout=5).close()


@contextmanager
def running(
    args: Iterable[str | Path], log: Path, ready: Callable[[], object], env: Mapping[str, str] | None = None
) -> Iterator[None]:
    """Runs a server, with its output in `log`, from when `ready` stops failing until the block ends."""
    with log.open("w") as output:
        # Not our environment: a proxy setting would send loopback calls elsewhere.
        server = subprocess.Popen(
            list(args), env=env or {}, cwd=log.parent, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        try:
            eventually(lambda: server.poll() is not None or ready(), seconds=120)
            assert server.poll() is None, f"exited with {server.returncode}"
        except (AssertionError, OSError) as error:
            raise RuntimeError(f"{log.stem} did not start:\n{log.read_text()[-4000:]}") from error
        yield
    finally:
        # Its state is thrown away, so a slow graceful stop would buy nothing.
        server.kill()
        server.wait()
