"""A real Kubernetes API server on loopback. It validates and admits objects, but has no node to run them on."""

import json
import secrets
import ssl
import urllib.error
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from programs import PATIENCE_SECONDS, free_addresses, make_certificate, running, wait_for


class KubernetesApi:
    def __init__(self, directory: Path, cleanup: ExitStack) -> None:
        self._address, etcd, etcd_peer = free_addresses(3)
        self._token = secrets.token_hex()
        certificate, key = make_certificate(directory, "api")
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate)),
        )
        tokens = directory / "tokens.csv"
        tokens.write_text(f"{self._token},test,test,system:masters\n")

        etcd_flags = {
            "data-dir": directory / "etcd",
            "listen-client-urls": f"http://{etcd}",
            "advertise-client-urls": f"http://{etcd}",
            "listen-peer-urls": f"http://{etcd_peer}",
        }
        api_flags = {
            "etcd-servers": f"http://{etcd}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self._address.split(":")[1],
            "tls-cert-file": certificate,
            "tls-private-key-file": key,
            "token-auth-file": tokens,
            "service-account-issuer": "test",
            "service-account-key-file": certificate,
            "service-account-signing-key-file": key,
            # The first refuses a loopback address, and the second waits for a controller that is not running.
            "endpoint-reconciler-type": "none",
            "disable-admission-plugins": "ServiceAccount",
        }
        for program, flags in ("etcd", etcd_flags), ("kube-apiserver", api_flags):
            cleanup.enter_context(running(program, *(f"--{name}={value}" for name, value in flags.items())))
        wait_for("the API server to start", lambda: self._request("/readyz"))

    def create(self, collection: str, resource: Any) -> None:
        """Raises ValueError if the server refuses the resource, or any field of it."""
        try:
            self._request(f"{collection}?fieldValidation=Strict", json.dumps(resource).encode())
        except urllib.error.HTTPError as error:
            raise ValueError(json.load(error)["message"]) from None

    def _request(self, path: str, body: bytes | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"https://{self._address}{path}", body, headers)
        with self._opener.open(request, timeout=PATIENCE_SECONDS) as response:
            return bytes(response.read())
