"""Starts one server and prints what it does on each port. It runs as root, in namespaces that end with it.

Stdin has the `command`, a command to run `first`, its `env`, `files`, the `ports` to wait for, a `path` to ask for,
for each port its expected `prefix`, the `otherPorts` to pass over, and the folder to `share`.
"""

import json
import socket
import ssl
import subprocess
import sys
import time
from pathlib import Path

NOBODY = 65534
LISTENING = "0A"


def listening() -> dict[int, bool]:
    """For each port, whether it is bound to loopback alone."""
    ports: dict[int, bool] = {}
    for table in Path("/proc/net").glob("tcp*"):
        for line in table.read_text().splitlines()[1:]:
            _, local, _, state, *_ = line.split()
            address, port = local.split(":")
            if state == LISTENING:
                ports[int(port, 16)] = ports.get(int(port, 16), True) and address.strip("0") != ""
    return ports


def ask(port: int, tls: bool, path: str) -> bytes:
    """The start of the answer to a client with no certificate."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=5)
    if tls:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = context.wrap_socket(connection)
    with connection:
        # Redis closes the connection at a Host header, and answers a lone line.
        connection.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        return connection.recv(4096)


def status(answer: bytes) -> int | None:
    return int(answer.split()[1]) if answer.startswith(b"HTTP/") else None


def words(port: int, path: str | None, prefix: str) -> list[str]:
    tls = True
    try:
        answer = ask(port, True, prefix + (path or "/"))
    except ssl.SSLError as error:
        if "CERTIFICATE" in str(error):
            return ["tls", "client-certificate"]
        tls = False
    except OSError:
        tls = False
    if not tls:
        try:
            answer = ask(port, False, prefix + (path or "/"))
        except OSError:
            answer = b""
    found = ["tls" if tls else "plain"]
    if b"No required SSL certificate" in answer:
        found.append("client-certificate")
    elif status(answer) == 401 and b"basic" in answer.lower():
        found.append("password")
    elif path and status(answer) in (401, 403):
        found.append("token")
    elif path and status(answer) != 200:
        found.append(f"answers {status(answer)}")
    if prefix and status(ask(port, tls, path or "/")) == 404:
        found.append(prefix)
    return found


def main() -> None:
    given = json.load(sys.stdin)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["mount", "-t", "tmpfs", "none", "/mnt"], check=True)
    # Debian's Alertmanager looks for its templates there.
    subprocess.run(["mount", "--bind", given["share"], "/usr/share"], check=True)
    for name, text in given["files"].items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    how = {"env": given["env"], "cwd": "/mnt", "user": NOBODY, "group": NOBODY, "stdout": sys.stderr}
    if given["first"]:
        subprocess.run(given["first"], check=True, **how)
    server = subprocess.Popen(given["command"], **how)
    deadline = time.monotonic() + 90
    while not set(given["ports"]) <= listening().keys() and server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
    # A port that the row does not expect gets its time to open.
    time.sleep(0.5)
    seen = {}
    for port, is_local in listening().items():
        if port not in given["otherPorts"]:
            seen[port] = ["loopback"] * is_local + words(port, given["path"], given["prefix"].get(str(port), ""))
    json.dump(seen, sys.stdout)


if __name__ == "__main__":
    main()
