"""The protobuf messages, made at import from descriptors in a pool of their own.

Unlike generated code, this asks for no particular protobuf release and cannot clash with a program's own stubs.
"""

from collections.abc import Generator
from importlib.resources import files
from typing import Any, TypeAlias, TypeVar

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

T = TypeVar("T")

Message: TypeAlias = Any

Steps: TypeAlias = Generator[Message, Message, T]
"""An operation that does no I/O, so that both clients can run it.

It yields requests. For each it is sent the response, or has a PairingError raised in it.
"""

_FILES = descriptor_pb2.FileDescriptorSet.FromString(files(__package__).joinpath("descriptors.binpb").read_bytes()).file
_CLASSES = message_factory.GetMessages(_FILES, descriptor_pool.DescriptorPool())
_METHODS = {
    method.input_type[1:]: (f"/{file.package}.{service.name}/{method.name}", _CLASSES[method.output_type[1:]])
    for file in _FILES
    for service in file.service
    for method in service.method
}


def new_request(method: str, **fields: object) -> Message:
    return _CLASSES[f"pairing.v1.{method}Request"](**fields)


def method_of(request: Message) -> tuple[str, Any]:
    """The path of the RPC that takes `request`, and the class of its response."""
    return _METHODS[request.DESCRIPTOR.full_name]
