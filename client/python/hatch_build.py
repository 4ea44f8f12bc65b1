"""Compiles the repository's protos into the descriptor set that the package loads."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DESCRIPTORS = "src/pairing_client/descriptors.binpb"


class CompileProtos(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        root = Path(self.root)
        if (root / "PKG-INFO").exists():  # A source distribution, which has the descriptors and no protos.
            build_data["force_include"][str(root / DESCRIPTORS)] = DESCRIPTORS
            return
        # An editable install reads the package from the source tree.
        output = root / DESCRIPTORS if version == "editable" else Path(self.scratch.name, "descriptors.binpb")
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--include_imports"]
        services = ["pairing/v1/pairing.proto", "pairing/v1/verify.proto"]
        subprocess.run([*protoc, f"--descriptor_set_out={output}", *services], cwd=root / "../../proto", check=True)
        if version != "editable":
            build_data["force_include"][str(output)] = DESCRIPTORS

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
