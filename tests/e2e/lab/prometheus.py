"""A real Prometheus."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from lab.process import LOOPBACK, connect, eventually, free_port, running
from support import Object, tool


@dataclass
class Prometheus:
    port: int
    log: Path

    def scraped_target(self) -> Object:
        """The state of its one target, once that has been scraped."""

        def ask() -> Object:
            with closing(HTTPConnection(LOOPBACK, self.port, timeout=5)) as connection:
                connection.request("GET", "/api/v1/targets")
                response = connection.getresponse()
                assert response.status == 200
                targets = json.load(response)["data"]["activeTargets"]
            assert len(targets) == 1 and targets[0]["health"] != "unknown"
            return targets[0]

        return eventually(ask)


@contextmanager
def start(folder: Path, *, job: Object | None = None, flags: Iterable[str] = ()) -> Iterator[Prometheus]:
    """`job` is a scrape config."""
    folder.mkdir(parents=True)
    server = Prometheus(free_port(), folder / "prometheus.log")
    (folder / "prometheus.yml").write_text(
        json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": [job] if job else []})
    )
    command = [
        tool("cluster", "prometheus"),
        f"--web.listen-address={LOOPBACK}:{server.port}",
        *flags,
    ]

    def ready() -> None:
        assert "Server is ready" in server.log.read_text()
        connect(server.port)

    with running(command, server.log, ready):
        yield server
