import re

import grpc


class PairingError(Exception):
    """A call failed. `reason`, such as "NOT_ON_CURVE", is None if the failure is not pairingd's own."""

    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        # Only field names may come first, since gRPC's own messages hold the like of "last error: UNKNOWN: ".
        found = re.match(r"(?:[a-z][\w.\[\]]*: )+([A-Z][A-Z_]+): ", message)
        self.reason: str | None = found[1] if found else None

    def __str__(self) -> str:
        return f"{self.code.name}: {self.message}"


class InvalidInputError(PairingError, ValueError):
    """The server refused an input. The message names its field."""


def error_for(code: grpc.StatusCode, message: str | None) -> PairingError:
    kind = InvalidInputError if code == grpc.StatusCode.INVALID_ARGUMENT else PairingError
    return kind(code, message or "")
