"""Runs programs on loopback, and waits for what they do."""

import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"
# Only there to end a hang. No test depends on how long a step takes.
PATIENCE_SECONDS = 60


def run(*command: str | Path) -> str:
    """Returns the standard output of a command that must succeed."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    if result.returncode != 0:
        raise RuntimeError(f"{command[0]} exited with {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


@contextmanager
def running(*command: str | Path, stdout: int | None = None) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdout=stdout) as process:
        try:
            yield process
        finally:
            process.kill()


def free_addresses(count: int) -> list[str]:
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"127.0.0.1:{each.getsockname()[1]}" for each in sockets]


def get(address: str, path: str) -> str:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address}{path}", timeout=PATIENCE_SECONDS) as response:
        return str(response.read().decode())


def wait_for(what: str, attempt: Callable[[], T]) -> T:
    """Returns the first true result of `attempt`, which may fail to connect until then."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    last_error = None
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except OSError as error:
            last_error = error
        time.sleep(0.1)
    raise TimeoutError(f"gave up waiting for {what}") from last_error


def make_certificate(directory: Path, name: str) -> tuple[Path, Path]:
    """Returns a self-signed certificate for 127.0.0.1, and its key."""
    certificate, key = directory / f"{name}.crt", directory / f"{name}.key"
    run(
        *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"),
        *("-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key),
    )
    return certificate, key
